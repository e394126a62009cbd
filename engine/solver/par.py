"""Par: the shortest win that can be found, beside a length that no win can be under."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

import attrs

from ..board import Board, Move, apply_moves
from ..cards import DECK, Card
from ..errors import InputError
from ..legality import is_won
from ..moves import safe_moves
from ..requests import play
from ..rules import Runs
from . import compiled, digging
from .budget import Budget, Kernel, OutOfBudgetError, Solution, Verdict
from .kernels import choose_kernel
from .lines import as_single_moves, check_win
from .python.best_first import Search

# Positions for a budget with no limit of its own.
_COMPILED_POSITIONS = {1: 50_000, 2: 90_000}  # by decks
_PYTHON_POSITIONS = 3000
_DIGGING_POSITIONS = 200_000
_DIGGING_BYTES = 2000  # for each position, rounded up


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
    kernel, avoid = choose_kernel(budget.kernel), tuple(avoid)
    if not is_won(play(board, *win)):
        raise InputError("the line to shorten does not win", "Give every move up to the win.")
    best = as_single_moves(board, win)
    at_least = len(DECK) * board.rules.decks - board.cards_home + _blockers(board)
    if len(best) > at_least:
        effort = attrs.evolve(budget, limit=_limit(board, budget, kernel))
        found, bound = _shorten(board, best, effort, kernel, avoid, prove)
        budget.spent = effort.spent
        check_win(board, found)
        best, at_least = min(best, as_single_moves(board, found), key=len), max(at_least, bound)
    return Solution(Verdict.WINNABLE, tuple(best), budget.spent, kernel, len(best), at_least)


def _limit(board: Board, budget: Budget, kernel: Kernel) -> int:
    if digging.is_exact(board.rules):
        most = budget.spent + min(_DIGGING_POSITIONS, budget.memory // _DIGGING_BYTES)
        return most if budget.limit is None else min(budget.limit, most)
    if budget.limit is not None:
        return budget.limit
    if kernel is Kernel.PYTHON:
        return budget.spent + _PYTHON_POSITIONS
    return budget.spent + _COMPILED_POSITIONS[board.rules.decks]


def _shorten(
    board: Board,
    win: list[Move],
    budget: Budget,
    kernel: Kernel,
    avoid: Sequence[Board],
    prove: bool,
) -> tuple[list[Move], int]:
    """A win, which may be no better, and a bound, which may be 0."""
    if digging.is_exact(board.rules):
        with suppress(OutOfBudgetError):
            shortest = digging.shortest(board, budget.spend)
            return shortest, len(shortest)
        return win, 0
    if kernel is Kernel.PYTHON:
        opening = safe_moves(board)
        finder = Search(apply_moves(board, opening), avoid)
        return opening + finder.moves() if finder.find_short_win(budget) else win, 0
    return compiled.shorten(board, win, budget, avoid, prove)


def _blockers(board: Board) -> int:
    """Moves that every win makes, to get cards off lower ones of their suits.

    The last copy of a card to go home waits for every lower card. So a card that covers a lower
    one must move if it is the last, and so must one of two twins that both cover one.
    """
    rules, spots = board.rules, defaultdict[Card, list[tuple[int, int]]](list)
    for slot, pile in enumerate(board.piles):
        leader = 0
        for at, card in enumerate(pile):
            if not (at and rules.runs is Runs.FREE and rules.builds_on(card, pile[at - 1])):
                leader = at  # a free run may take all its cards away in one move
            if any(under.suit is card.suit and under.rank < card.rank for under in pile[:at]):
                spots[card].append((slot, leader))
    moves, counted = 0, set[tuple[int, int]]()
    for card, choices in sorted(spots.items(), key=lambda item: len(item[1])):
        copies_out = sum(height < card.rank for height in board.foundations[card.suit])
        if len(choices) == copies_out and counted.isdisjoint(choices):
            moves += 1
            counted.update(choices)
    return moves
