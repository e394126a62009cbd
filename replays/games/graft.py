"""Playing another line's moves here, by following the cards rather than the places."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import attrs

from ...engine import Board, Card, Move, Place, Refusal
from ...engine.board import apply_moves
from ...engine.notation import ByCard
from ...engine.places import HOME
from ...engine.requests import outcomes
from ...events import Moved
from ...events.types import Help
from .position import LinePosition, shared_moves


@attrs.frozen
class Stop:
    """The other line's move that no longer works: its number, its notation, and why."""

    number: int
    notation: str
    refusal: Refusal


def default_start(here: LinePosition, source: LinePosition) -> int:
    """Where the rest of `source` begins: after the move that was changed, if one was."""
    start = shared_moves(here.moves, source.moves)
    return min(start + (here.at > start), source.at)


def follow(
    board: Board, steps: Iterator[LinePosition], help_with: Callable[[LinePosition], Help | None]
) -> tuple[list[Moved], Stop | None]:
    """The moves between `steps`, made on another board for as long as they are legal."""
    played: list[Moved] = []
    for before, after in pairwise(steps):
        assert after.move and after.notation
        if _already_done(board, before.board, after.board, after.move):
            continue
        move = _counterpart(board, before.board, after.move)
        if isinstance(move, Refusal):
            return played, Stop(after.at, after.notation, move)
        played.append(Moved(move, after.auto and bool(played), help_with(after)))
        board = apply_moves(board, (move,))
    return played, None


def _already_done(ours: Board, before: Board, after: Board, move: Move) -> bool:
    """Whether the card has left where it lay for them, and lies as their move leaves it."""
    if move.source.is_cell and move.target.is_cell:
        return True

    def lies_as_in(theirs: Board, place: Place) -> bool:
        below = theirs.cards_at(place)[: -move.count][-1:]
        counts = [_count(board, move.cards[0], place, below) for board in (ours, theirs)]
        return counts[0] >= counts[1]

    return lies_as_in(after, move.target) and not lies_as_in(before, move.source)


def _count(board: Board, card: Card, kind: Place, below: tuple[Card, ...]) -> int:
    """How many of a card's twins are in a cell, on the card `below` in a pile, or home."""
    if kind.is_cell:
        return board.cells.count(card)
    if kind.is_pile:
        spots = ((pile, n) for pile in board.piles for n, at in enumerate(pile) if at is card)
        return sum(pile[:n][-1:] == below for pile, n in spots)
    return sum(top >= card.rank for top in board.foundations[card.suit])


def _counterpart(ours: Board, theirs: Board, move: Move) -> Move | Refusal:
    card, target = move.cards[0], move.target
    # Left unsaid, a twin in play would be moved instead.
    from_home = move.source is HOME and card in ours.cards_at(HOME)
    if target.is_pile and (pile := theirs.cards_at(target)):
        request = ByCard(card, pile[-1], from_home)
    elif target.is_pile and target not in ours.empty_piles:
        request = ByCard(card, "empty", from_home)
    elif target.is_cell and target not in ours.empty_cells:
        request = ByCard(card, "cell", from_home)
    else:
        request = ByCard(card, target, from_home)

    def alike(here: Place, there: Place) -> tuple[bool, bool]:
        return ours.cards_at(here) == theirs.cards_at(there), here is there

    rulings = outcomes(ours, request)
    legal = [ruling for ruling in rulings if isinstance(ruling, Move)]
    # Of twins, take the one that lies as theirs did.
    return max(
        legal,
        key=lambda twin: (alike(twin.source, move.source), alike(twin.target, target)),
        default=rulings[0],
    )
