"""The solver: a win, a proof that there is none, or an honest `unknown`."""

# Every name is imported for others to use.
# mypy: implicit-reexport
# ruff: noqa: F401

from .budget import Budget, Kernel, Solution, Verdict
from .difficulty import Difficulty, Grade, grade
from .kernels import available_kernels, choose_kernel
from .lines import as_single_moves
from .par import find_par
from .verdicts import guess, is_stuck, judge_deal, search, winnable_deals
from .why import Why
