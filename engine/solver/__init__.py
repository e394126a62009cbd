"""The solver: a win, a proof that there is none, or an honest `unknown`."""

from .budget import Budget, Kernel, Solution, Verdict
from .difficulty import Difficulty, Grade, grade
from .kernels import available_kernels, choose_kernel
from .lines import as_single_moves
from .par import find_par
from .verdicts import guess, is_stuck, judge_deal, search, winnable_deals
from .why import Why

__all__ = [
    "Budget",
    "Difficulty",
    "Grade",
    "Kernel",
    "Solution",
    "Verdict",
    "Why",
    "as_single_moves",
    "available_kernels",
    "choose_kernel",
    "find_par",
    "grade",
    "guess",
    "is_stuck",
    "judge_deal",
    "search",
    "winnable_deals",
]
