"""The solver: a win, a proof that there is none, or an honest `unknown`."""

from ..board import Board, apply_moves
from ..deals import deal
from ..moves import Status, legal_moves, safe_moves, status
from ..requests import play
from ..rules import find_variant
from . import best_first, digging
from .budget import Budget, OutOfBudgetError, Solution, Verdict
from .weights import Weights

__all__ = ["Budget", "Solution", "Verdict", "search"]


def search(board: Board, budget: Budget) -> Solution:
    """Search until there is a verdict or the budget is spent."""
    opening = safe_moves(board)
    start = apply_moves(board, opening)
    try:
        if digging.suits(board.rules):
            rest = digging.search(start, budget.spend)
        else:
            rest = best_first.search(start, Weights(), budget)
    except OutOfBudgetError:
        return Solution(Verdict.UNKNOWN, (), budget.spent)
    if rest is None:
        return Solution(Verdict.UNWINNABLE, (), budget.spent)
    moves = (*opening, *rest)
    if status(play(board, *moves)) is not Status.WON:
        raise AssertionError("the solver's line does not win")
    return Solution(Verdict.WINNABLE, moves, budget.spent)


def shorten(board, moves, stop):
    return moves


def guess(board, earlier):
    return next(legal_moves(board), None)


def steer_clear(board, moves, earlier, stop):
    return moves


def judge_deal(variant: str, number: int, cells: int | None, budget: Budget) -> Verdict:
    """A numbered deal's verdict."""
    rules = find_variant(variant).with_cells(cells)
    if digging.suits(rules) and not digging.can_win_deal(rules, number):
        return Verdict.UNWINNABLE
    return search(deal(variant, number, cells), budget).verdict
