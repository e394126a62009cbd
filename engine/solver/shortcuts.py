"""Stretches of a line whose end can be reached in fewer single moves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

import attrs

from ..board import Board, Move, apply_moves
from ..moves import expand
from ..places import Place
from ..requests import play
from .direct import direct_way

LONGEST_STRETCH = 16
_MOST_PLACINGS = 200


@attrs.frozen
class Shortcut:
    """A better way than `moves[start:end]`, by `saved` single moves.

    Played after `start` moves, `better` reaches the very position after `end`, so the line can
    go on from there. It is empty if the stretch ends where it began.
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
    met = {start: 0}
    # For each position, the shortcuts before it that save most, and then mark fewest moves.
    best: list[tuple[int, int, tuple[Shortcut, ...]]] = [(0, 0, ())]
    for end in range(1, len(boards)):
        ways: dict[int, list[Move] | None] = {
            begin: direct_way(
                boards[begin], boards[end], moves[begin:end], costs[end] - costs[begin] - 1
            )
            for begin in _beginnings(moves, end, longest)
        }
        if boards[end] in met:
            ways[met[boards[end]]] = []
        met[boards[end]] = end
        choices = [best[-1]]
        for begin, rough in ways.items():
            way = None if rough is None else _in_place(boards[begin], rough, boards[end])
            if way is not None:
                found = Shortcut(begin, end, tuple(way), costs[end] - costs[begin] - len(way))
                saved, unmarked, before = best[begin]
                choices.append((saved + found.saved, unmarked - (end - begin), (*before, found)))
        best.append(max(choices, key=lambda choice: choice[:2]))
    return list(best[-1][2])


def _in_place(start: Board, way: Sequence[Move], goal: Board) -> list[Move] | None:
    """The same way, through whichever empty cells and piles make it end exactly on `goal`."""
    waiting: list[tuple[Board, dict[Place, Place], list[Move]]] = [(start, {}, [])]
    for _ in range(_MOST_PLACINGS):
        if not waiting:
            break
        board, swapped, made = waiting.pop()
        if len(made) == len(way):
            if board == goal:
                return made
            continue
        move = way[len(made)]
        source, target = (swapped.get(place, place) for place in (move.source, move.target))
        empty = board.empty_cells if target.is_cell else board.empty_piles
        choices = empty if target in empty else (target,)
        # Tried first: where the card ends up, and then places that end up empty.
        ranked = sorted(
            choices, key=lambda to: (move.cards[0] in goal.cards_at(to), not goal.cards_at(to))
        )
        for chosen in ranked:
            other = next((old for old, new in swapped.items() if new is chosen), chosen)
            step = Move(source, chosen, move.cards)
            swaps = swapped | {other: target, move.target: chosen}
            waiting.append((apply_moves(board, (step,)), swaps, [*made, step]))
    return None


def _beginnings(moves: Sequence[Move], end: int, longest: int) -> Iterator[int]:
    """Stretches worth trying: their first and last moves each take a card that moves twice."""
    moved = Counter(moves[end - 1].cards)
    for begin in reversed(range(max(end - longest, 0), end - 1)):
        moved.update(moves[begin].cards)
        if all(any(moved[card] > 1 for card in moves[at].cards) for at in (begin, end - 1)):
            yield begin
