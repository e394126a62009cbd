"""Choosing the search for a board, and having the ordinary rules accept what it finds."""

from collections.abc import Iterable, Iterator, Sequence

from ..board import Board, Move, ScratchBoard, apply_moves
from ..deals import check_deal, lay_out
from ..errors import InputError
from ..house_rules import HouseRules, with_house_rules
from ..legality import check_move, is_won
from ..moves import safe_moves
from ..requests import play
from ..rules import Rules
from ..variants import Variant, find_variant
from . import compiled, digging
from .best_first import Search
from .budget import Budget, Kernel, OutOfBudgetError, Solution, Verdict
from .kernels import choose_kernel
from .weights import Weights

_WEIGHTS = Weights()
_SHORTENING_POSITIONS = 3000
_COMPILED_SHORTENS_FURTHER = 12  # times, and is still the quicker


def search(
    board: Board,
    budget: Budget,
    *,
    shorten: bool = False,
    avoid: Iterable[Board] = (),
    weights: Weights = _WEIGHTS,
) -> Solution:
    """Search until there is a verdict or the budget is spent, with the budget's kernel.

    The positions that it takes to `shorten` a win are not counted. With boards to `avoid`,
    `unwinnable` says only that no win avoids them. `weights` are the Python kernel's.
    """
    kernel, avoid = choose_kernel(budget.kernel), tuple(avoid)
    shortening = _SHORTENING_POSITIONS if shorten else 0
    moves: Sequence[Move] | None = None
    try:
        if digging.is_exact(board.rules):
            moves = _dig(board, budget, kernel)
        else:
            if kernel is Kernel.COMPILED:
                moves = _search_compiled(board, budget, shortening, avoid)
                if moves is None and avoid:
                    # It lifts cards in one order only, and another might get round those boards.
                    kernel = Kernel.PYTHON
            if kernel is Kernel.PYTHON:
                moves = _search_in_python(board, budget, shortening, avoid, weights)
    except OutOfBudgetError:
        return Solution(Verdict.UNKNOWN, (), budget.spent, kernel)
    verdict = Verdict.UNWINNABLE if moves is None else Verdict.WINNABLE
    return Solution(verdict, tuple(moves or ()), budget.spent, kernel)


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
    move = next(iter(safe_moves(board)), None) or Search(board, _WEIGHTS, avoid).guess()
    if move:
        play(board, move)
    return move


def _is_dug(variant: Variant, rules: Rules) -> bool:
    return not variant.dealt_cells and digging.is_exact(rules)


def _scan(rules: Rules, first: int, last: int, kernel: str | None) -> Iterator[int]:
    check_deal(first)
    check_deal(last)
    if choose_kernel(kernel) is Kernel.PYTHON:
        return (n for n in range(first, last + 1) if digging.can_win_deal(rules, n))
    return compiled.scan(rules, first, last)


def _dig(board: Board, budget: Budget, kernel: Kernel) -> list[Move] | None:
    opening = safe_moves(board)
    start = apply_moves(board, opening)
    if kernel is Kernel.PYTHON:
        order = digging.order_home(start, budget.spend)
    else:
        order = compiled.order_home(start, budget)
    return None if order is None else _accepted(board, opening + digging.dig_out(start, order))


def _search_compiled(
    board: Board, budget: Budget, shortening: int, avoid: Sequence[Board]
) -> list[Move] | None:
    line = compiled.find_line(board, budget, shortening * _COMPILED_SHORTENS_FURTHER, avoid)
    return None if line is None else _accepted(board, compiled.read_line(line))


def _search_in_python(
    board: Board, budget: Budget, shortening: int, avoid: Sequence[Board], weights: Weights
) -> list[Move] | None:
    opening = safe_moves(board)
    finder = Search(apply_moves(board, opening), weights, avoid)
    if not finder.find_win(budget):
        return None
    if shortening:
        finder.shorten(Budget(shortening, budget.stop, budget.memory))
    return _accepted(board, opening + finder.moves())


def _accepted(board: Board, moves: list[Move]) -> list[Move]:
    """The moves, once the ordinary rules have seen them win."""
    scratch = ScratchBoard(board)

    def judged() -> Iterator[Move]:
        for move in moves:
            if refusal := check_move(scratch, move):
                raise AssertionError(f"the solver's line is illegal: {refusal.message}")
            yield move

    scratch.apply(judged())
    if not is_won(scratch):
        raise AssertionError("the solver's line does not win")
    return moves
