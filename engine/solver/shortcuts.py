"""Stretches of a line whose end can be reached in fewer single moves."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate

import attrs

from ..board import Board, Move, unordered
from ..moves import expand
from ..requests import play
from .direct import direct_way

LONGEST_STRETCH = 16


@attrs.frozen
class Shortcut:
    """A better way than `moves[start:end]`, by `saved` single moves.

    Played after `start` moves, `better` reaches the position after `end`, up to the order of
    piles and cells. It is empty if the stretch ends where it began.
    """

    start: int
    end: int
    better: tuple[Move, ...]
    saved: int


def find_shortcuts(
    start: Board, moves: Sequence[Move], longest: int = LONGEST_STRETCH
) -> list[Shortcut]:
    """Shortcuts that do not overlap, in order. Raises `IllegalMoveError` if the line is not legal.

    Each is proven, but some may be missed. Only a circle is found in more than `longest` moves.
    """
    boards = list(accumulate(moves, play, initial=start))
    singles = (len(expand(board, move)) for board, move in zip(boards, moves, strict=False))
    costs = list(accumulate(singles, initial=0))
    met: dict[Hashable, int] = {unordered(start): 0}
    # For each position, the shortcuts before it that save most, and then mark fewest moves.
    best: list[tuple[int, int, tuple[Shortcut, ...]]] = [(0, 0, ())]
    for end in range(1, len(boards)):
        ways: dict[int, list[Move] | None] = {
            begin: direct_way(
                boards[begin], boards[end], moves[begin:end], costs[end] - costs[begin] - 1
            )
            for begin in _beginnings(moves, end, longest)
        }
        if (position := unordered(boards[end])) in met:
            ways[met[position]] = []
        met[position] = end
        choices = [best[-1]]
        for begin, way in ways.items():
            if way is not None:
                found = Shortcut(begin, end, tuple(way), costs[end] - costs[begin] - len(way))
                saved, unmarked, before = best[begin]
                choices.append((saved + found.saved, unmarked - (end - begin), (*before, found)))
        best.append(max(choices, key=lambda choice: choice[:2]))
    return list(best[-1][2])


def _beginnings(moves: Sequence[Move], end: int, longest: int) -> Iterator[int]:
    """Stretches worth trying: their first and last moves each take a card that moves twice."""
    moved = Counter(moves[end - 1].cards)
    for begin in reversed(range(max(end - longest, 0), end - 1)):
        moved.update(moves[begin].cards)
        if all(any(moved[card] > 1 for card in moves[at].cards) for at in (begin, end - 1)):
            yield begin
