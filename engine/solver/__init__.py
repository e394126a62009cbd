"""The solver: a win, a proof that there is none, or an honest `unknown`."""

from .budget import Budget, Kernel, Solution, Verdict
from .kernels import available_kernels, choose_kernel
from .verdicts import guess, judge_deal, search, winnable_deals

__all__ = [
    "Budget",
    "Kernel",
    "Solution",
    "Verdict",
    "available_kernels",
    "choose_kernel",
    "guess",
    "judge_deal",
    "search",
    "winnable_deals",
]
