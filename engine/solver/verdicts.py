"""Choosing the search for a board, and having the ordinary rules accept what it finds."""

from collections.abc import Iterable, Iterator, Sequence

import attrs

from ..board import Board, Move, apply_moves
from ..deals import check_deal, lay_out
from ..errors import InputError
from ..house_rules import HouseRules, with_house_rules
from ..moves import safe_moves
from ..requests import play
from ..rules import Rules
from ..variants import Variant, find_variant
from . import compiled, digging
from .budget import Budget, Kernel, OutOfBudgetError, Solution, Verdict
from .kernels import choose_kernel
from .lines import check_win
from .par import find_par
from .python.best_first import Search
from .python.digging import can_win_deal, order_home
from .why import Why, explain_loss

# A win; or for a loss, the reason if it was asked for.
_Found = list[Move] | Why | None


def search(
    board: Board,
    budget: Budget,
    *,
    shorten: bool = False,
    explain: bool = False,
    avoid: Iterable[Board] = (),
) -> Solution:
    """Search until there is a verdict or the budget is spent, with the budget's kernel.

    `shorten` passes a win through `find_par`, whose positions are not counted. `explain` gives a
    loss its `why`. With boards to `avoid`, `unwinnable` says only that no win avoids them, and
    has no `why`.
    """
    kernel, avoid = choose_kernel(budget.kernel), tuple(avoid)
    explain = explain and not avoid
    found: _Found = None
    try:
        if digging.is_exact(board.rules):
            found = _dig(board, budget, kernel, explain)
        else:
            if kernel is Kernel.COMPILED:
                found = _search_compiled(board, budget, avoid, explain)
                if found is None and avoid:
                    # It lifts cards in one order only, and another might get round those boards.
                    kernel = Kernel.PYTHON
            if kernel is Kernel.PYTHON:
                found = _search_in_python(board, budget, avoid, explain)
    except OutOfBudgetError:
        return Solution(Verdict.UNKNOWN, (), budget.spent, kernel)
    if not isinstance(found, list):
        return Solution(Verdict.UNWINNABLE, (), budget.spent, kernel, why=found)
    check_win(board, found)
    if not shorten:
        return Solution(Verdict.WINNABLE, tuple(found), budget.spent, kernel)
    effort = Budget(None, budget.stop, budget.memory, kernel=kernel)
    return attrs.evolve(find_par(board, found, effort, avoid=avoid), positions=budget.spent)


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
    if _is_dug(row, rules) and not any(_scan(rules, number, number, budget.kernel)):
        return Verdict.UNWINNABLE
    return search(lay_out(row, rules, number), budget).verdict


def winnable_deals(
    variant: str | Variant,
    first: int,
    last: int,
    cells: int | None = None,
    *,
    house_rules: HouseRules | None = None,
    kernel: str | None = None,
) -> Iterator[int]:
    """Every deal of a range that can be won, where `digging.is_exact` and no cell starts full.

    It is much faster than judging each, as it makes a board only for those that can.
    """
    row = find_variant(variant)
    rules = with_house_rules(row, cells, house_rules)
    if not _is_dug(row, rules):
        raise InputError(f"deals of {row.title} cannot be scanned", "Judge them one by one.")
    for number in _scan(rules, first, last, kernel):
        if search(lay_out(row, rules, number), Budget(kernel=kernel)).moves:
            yield number


def guess(board: Board, avoid: Iterable[Board] = ()) -> Move | None:
    """The move that looks best without any search, unless all lead to boards to `avoid`."""
    move = next(iter(safe_moves(board)), None) or Search(board, avoid).guess()
    if move:
        play(board, move)
    return move


def _is_dug(variant: Variant, rules: Rules) -> bool:
    return not variant.dealt_cells and digging.is_exact(rules)


def _scan(rules: Rules, first: int, last: int, kernel: str | None) -> Iterator[int]:
    check_deal(first)
    check_deal(last)
    if choose_kernel(kernel) is Kernel.PYTHON:
        return (n for n in range(first, last + 1) if can_win_deal(rules, n))
    return compiled.scan(rules, first, last)


def _dig(board: Board, budget: Budget, kernel: Kernel, explain: bool) -> _Found:
    opening = safe_moves(board)
    start = apply_moves(board, opening)
    if kernel is Kernel.PYTHON:
        order = order_home(start, budget.spend)
    else:
        order = compiled.order_home(start, budget)
    if order is not None:
        return opening + digging.dig_out(start, order)
    return explain_loss(board, *digging.furthest(board)) if explain else None


def _search_compiled(board: Board, budget: Budget, avoid: Sequence[Board], explain: bool) -> _Found:
    answer = compiled.find_line(board, budget, avoid, explain)
    line = compiled.read_line(answer.line)
    if answer.wins:
        return line
    return explain_loss(board, line, answer.heights) if explain else None


def _search_in_python(
    board: Board, budget: Budget, avoid: Sequence[Board], explain: bool
) -> _Found:
    opening = safe_moves(board)
    finder = Search(apply_moves(board, opening), avoid)
    if finder.find_win(budget):
        return opening + finder.moves()
    if not explain:
        return None
    line, heights = finder.furthest()
    return explain_loss(board, opening + line, heights)
