"""The solver: a win, a proof that there is none, or an honest `unknown`."""

from .budget import Budget, Solution, Verdict
from .verdicts import guess, judge_deal, search

__all__ = ["Budget", "Solution", "Verdict", "guess", "judge_deal", "search"]
