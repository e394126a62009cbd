"""Choosing the search for a board, and having the ordinary rules accept what it finds."""

from collections.abc import Iterable, Iterator

import attrs

from ..board import Board, Move
from ..cards import DECK
from ..deals import check_deal, lay_out
from ..errors import InputError
from ..house_rules import HouseRules, with_house_rules
from ..moves import safe_moves
from ..requests import play
from ..rules import Rules
from ..variants import Variant, find_variant
from .budget import Budget, OutOfBudgetError, Solution, Verdict
from .kernels import choose_kernel, is_dug, load, weights
from .lines import check_win
from .par import PAR_POSITIONS, find_par
from .why import explain_loss

_DEALS_A_SCAN = 100_000


def search(
    board: Board,
    budget: Budget,
    *,
    shorten: bool = False,
    explain: bool = False,
    avoid: Iterable[Board] = (),
) -> Solution:
    """Search until there is a verdict or the budget is spent, with the budget's kernel.

    `shorten` passes a win through `find_par`, which may spend the limit again, uncounted. `explain`
    gives a loss its `why`. With boards to `avoid`, `unwinnable` says only that no win avoids them,
    and has no `why`.
    """
    kernel, rules, avoid = choose_kernel(budget.kernel), board.rules, tuple(avoid)
    explain = explain and not avoid
    try:
        if is_dug(rules):
            finder = load(kernel).Digger(rules, budget)
            wins = finder.run(board)
            line = load(kernel).dig_line(finder, board, False) if wins or explain else []
        else:
            finder = load(kernel).BestFirst(board, weights(kernel, rules), budget, avoid)
            wins = finder.run()
            line = finder.line() if wins or explain else []
    except OutOfBudgetError:
        return Solution(Verdict.UNKNOWN, (), budget.spent, kernel)
    if not wins:
        why = explain_loss(board, line, *finder.reached()) if explain else None
        return Solution(Verdict.UNWINNABLE, (), budget.spent, kernel, why=why)
    check_win(board, line)
    if not shorten:
        return Solution(Verdict.WINNABLE, tuple(line), budget.spent, kernel)
    is_limited = budget.limit is not None and not is_dug(rules)
    limit = min(budget.limit or 0, PAR_POSITIONS[rules.decks]) if is_limited else None
    par = find_par(board, line, attrs.evolve(budget, limit=limit, spent=0), avoid=avoid)
    return attrs.evolve(par, positions=budget.spent)


def is_stuck(board: Board, budget: Budget) -> bool:
    """Whether it is proven, within the budget, that no play gets more cards home."""
    finder = load(budget.kernel).BestFirst(board, weights(budget.kernel, board.rules), budget)
    try:
        return not finder.run(len(DECK) * board.rules.decks - board.cards_home - 1)
    except OutOfBudgetError:
        return False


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
    if _can_scan(row, rules) and not any(_scan(rules, number, number, budget.kernel)):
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
    """Every deal of a range that can be won, where `is_dug` and no cell starts full.

    It is much faster than judging each, as it makes a board only for those that can.
    """
    row = find_variant(variant)
    rules = with_house_rules(row, cells, house_rules)
    if not _can_scan(row, rules):
        raise InputError(f"deals of {row.title} cannot be scanned", "Judge them one by one.")
    for number in _scan(rules, first, last, kernel):
        if search(lay_out(row, rules, number), Budget(kernel=kernel)).moves:
            yield number


def guess(board: Board, avoid: Iterable[Board] = (), *, kernel: str | None = None) -> Move | None:
    """The move that looks best without any search, unless all lead to boards to `avoid`."""
    move = next(iter(safe_moves(board)), None)
    if move := move or load(kernel).Player(board, avoid=tuple(avoid)).guess():
        play(board, move)
    return move


def _can_scan(variant: Variant, rules: Rules) -> bool:
    return not variant.dealt_cells and is_dug(rules)


def _scan(rules: Rules, first: int, last: int, kernel: str | None) -> Iterator[int]:
    check_deal(first)
    check_deal(last)
    while first <= last:
        end = min(first + _DEALS_A_SCAN, last + 1)
        first = load(kernel).Digger(rules, Budget()).scan(first, end)
        if first < end:
            yield first
            first += 1
