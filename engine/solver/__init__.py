"""The solver: a win, a proof that there is none, or an honest `unknown`."""

from .budget import Budget, Kernel, Solution, Verdict
from .kernels import available_kernels, choose_kernel
from .par import find_par
from .verdicts import guess, judge_deal, search, winnable_deals
from .why import Why

__all__ = [
    "Budget",
    "Kernel",
    "Solution",
    "Verdict",
    "Why",
    "available_kernels",
    "choose_kernel",
    "find_par",
    "guess",
    "judge_deal",
    "search",
    "winnable_deals",
]
