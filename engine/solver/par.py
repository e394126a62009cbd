"""Par: the shortest win that can be found, beside a length that no win can be under."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import attrs

from ..board import Board, Move
from ..cards import DECK
from ..errors import InputError
from ..legality import is_won
from ..requests import play
from .budget import Budget, Kernel, OutOfBudgetError, Solution, Verdict
from .kernels import choose_kernel, is_dug, load, weights
from .lines import as_single_moves, check_win

PAR_POSITIONS = {1: 50_000, 2: 150_000}  # by decks
_UNCOMPILED_SHARE = 10  # it gets one position in so many, which takes seconds and not minutes
_DIGGING_POSITIONS = 200_000
_DIGGING_BYTES = 3000  # for each position, rounded up


def find_par(
    board: Board,
    win: Sequence[Move],
    budget: Budget,
    *,
    avoid: Iterable[Board] = (),
    prove: bool = True,
) -> Solution:
    """A win of no more single moves than `win`, with `single_moves` and a proven `at_least`.

    It searches as many positions as the budget has left, or with no limit a standard number.
    However soon the budget ends, the answer is true. A hint needs no good bound, and is quicker if
    it does not `prove` one.

    Raises `IllegalMoveError` if `win` is not legal, and `InputError` if it does not win.
    """
    kernel = choose_kernel(budget.kernel)
    if not is_won(play(board, *win)):
        raise InputError("the line to shorten does not win", "Give every move up to the win.")
    best = found = as_single_moves(board, win)
    at_least = len(DECK) * board.rules.decks - board.cards_home
    effort = attrs.evolve(budget, limit=_limit(board, budget, kernel, prove))
    with suppress(OutOfBudgetError):
        if is_dug(board.rules):
            digger = load(kernel).Digger(board.rules, effort)
            digger.run(board)
            found = load(kernel).dig_line(digger, board, True)
            at_least = len(found)
        else:
            guide = weights(kernel, board.rules, shortening=True)
            found, cost = load(kernel).Beam(board, best, guide, effort, tuple(avoid)).run(prove)
            at_least += cost
    budget.spent = effort.spent
    check_win(board, found)
    best = min(best, as_single_moves(board, found), key=len)
    return Solution(Verdict.WINNABLE, tuple(best), budget.spent, kernel, len(best), at_least)


def _limit(board: Board, budget: Budget, kernel: Kernel, prove: bool) -> int:
    if is_dug(board.rules):
        most = budget.spent + min(_DIGGING_POSITIONS, budget.memory // _DIGGING_BYTES)
        return most if budget.limit is None else min(budget.limit, most)
    if budget.limit is not None:
        return budget.limit
    standard = PAR_POSITIONS[board.rules.decks] // (1 if prove else 3)
    return budget.spent + standard // (1 if kernel is Kernel.COMPILED else _UNCOMPILED_SHARE)
