"""Cards that have been picked up. The engine says where they may go."""

import attrs

from ...engine import Board, Card, Move, Place, Refusal, RefusedError, decide, legal_moves
from ...engine.legality import check_pick_up, run_length
from ...engine.notation import ByPlace
from ...engine.places import CELLS, HOME
from ...replays.front import wording
from .words import reason


@attrs.frozen
class Hand:
    """The top `count` cards of `source`, or with no count as many as the destination takes.

    From home it is `card`, or with none whichever card the destination takes.
    """

    board: Board
    source: Place
    count: int | None
    # Every legal move from the source, whatever its length.
    _moves: tuple[Move, ...]
    card: Card | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        if self.source is HOME:
            return (self.card,) if self.card else ()
        count = self.count or max((move.count for move in self._moves), default=1)
        return self.board.cards_at(self.source)[-count:]

    @property
    def targets(self) -> tuple[Place, ...]:
        if self.source is HOME:
            return tuple(dict.fromkeys(move.target for move in self._moves))
        places = (HOME, *self.board.places)
        return tuple(place for place in places if isinstance(self._ruling(place), Move))

    def move_to(self, target: Place) -> Move:
        """Raises `RefusedError` if the cards may not go there."""
        ruling = self._ruling(target)
        if isinstance(ruling, Refusal):
            raise RefusedError(reason(ruling))
        return ruling

    def move_away(self) -> Move:
        """The move that a double click means: home, or else to a cell."""
        if HOME in self.targets or not self.source.is_pile:
            return self.move_to(HOME)
        if self.board.cells and not self.board.empty_cells:
            top = self.board.cards_at(self.source)[-1]
            raise RefusedError(f"{wording.face(top)} cannot go home, and no cell is empty")
        return self.move_to((self.board.empty_cells or CELLS)[0])

    def resized(self, change: int) -> "Hand":
        """With more or fewer cards of the run."""
        longest = (
            run_length(self.board, self.board.cards_at(self.source)) if self.source.is_pile else 1
        )
        return attrs.evolve(self, count=max(1, min(longest, len(self.cards) + change)))

    def _ruling(self, target: Place) -> Move | Refusal:
        if self.card:
            return decide(self.board, Move(HOME, target, (self.card,)))
        # Players often point at just the top card of a run. Onto a card, as much goes as fits.
        by_ranks = self.count == 1 and target.is_pile and self.board.cards_at(target)
        return decide(self.board, ByPlace(self.source, target, None if by_ranks else self.count))


def pick_up(
    board: Board, source: Place, count: int | None = None, card: Card | None = None
) -> Hand:
    """Raises `RefusedError` if there is nothing to take there."""
    if refusal := check_pick_up(board, source, count or 1):
        raise RefusedError(reason(refusal))
    moves = (m for m in legal_moves(board) if m.source is source and card in (None, m.cards[0]))
    return Hand(board, source, count, tuple(moves), card)
