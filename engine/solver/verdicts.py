"""Choosing the search for a board, and having the ordinary rules accept what it finds."""

from collections.abc import Iterable

from ..board import Board, Move, apply_moves
from ..deals import lay_out
from ..house_rules import HouseRules, with_house_rules
from ..moves import Status, safe_moves, status
from ..requests import play
from ..variants import Variant, find_variant
from . import digging
from .best_first import Search
from .budget import Budget, OutOfBudgetError, Solution, Verdict
from .weights import Weights

_WEIGHTS = Weights()
_SHORTENING_POSITIONS = 3000


def search(
    board: Board,
    budget: Budget,
    *,
    shorten: bool = False,
    avoid: Iterable[Board] = (),
    weights: Weights = _WEIGHTS,
) -> Solution:
    """Search until there is a verdict or the budget is spent.

    To `shorten` a win takes up to 3,000 more positions, which are not counted. With boards to
    `avoid`, `unwinnable` says only that no win avoids them.
    """
    opening = safe_moves(board)
    start, rest = apply_moves(board, opening), None
    try:
        if digging.is_exact(board.rules):
            rest = digging.search(start, budget.spend)
        elif (finder := Search(start, weights, avoid)).find_win(budget):
            if shorten:
                finder.shorten(Budget(_SHORTENING_POSITIONS, budget.stop, budget.memory))
            rest = finder.moves()
    except OutOfBudgetError:
        return Solution(Verdict.UNKNOWN, (), budget.spent)
    if rest is None:
        return Solution(Verdict.UNWINNABLE, (), budget.spent)
    moves = (*opening, *rest)
    if status(play(board, *moves)) is not Status.WON:
        raise AssertionError("the solver's line does not win")
    return Solution(Verdict.WINNABLE, moves, budget.spent)


def judge_deal(
    variant: str | Variant,
    number: int,
    cells: int | None,
    budget: Budget,
    *,
    house_rules: HouseRules | None = None,
) -> Verdict:
    """A numbered deal's verdict."""
    row = find_variant(variant)
    rules = with_house_rules(row, cells, house_rules)
    all_in_piles = not row.dealt_cells
    if all_in_piles and digging.is_exact(rules) and not digging.can_win_deal(rules, number):
        return Verdict.UNWINNABLE
    return search(lay_out(row, rules, number), budget).verdict


def guess(board: Board, avoid: Iterable[Board] = ()) -> Move | None:
    """The move that looks best without any search, unless all lead to boards to `avoid`."""
    move = next(iter(safe_moves(board)), None) or Search(board, _WEIGHTS, avoid).guess()
    if move:
        play(board, move)
    return move
