"""What stays the same in a line, whatever its notation and whichever empty places it used."""

from collections.abc import Iterable

import attrs

from ...engine import Board, Move, expand
from ...engine.board import ScratchBoard
from ...engine.places import HOME


@attrs.frozen
class Fingerprint:
    """A line from a given deal, in `singles` moves of one card.

    `exact` is a hash of those moves, and `loose` one that ignores the order of cards that go home
    in a row. Like any hash, they mean nothing to another process.
    """

    singles: int
    exact: int
    loose: int
    has_automatic: bool

    def same_as(self, other: "Fingerprint") -> bool:
        # The order of automatic moves is that of a program or a notation, not the player's.
        any_order = self.has_automatic or other.has_automatic
        return self.loose == other.loose and (any_order or self.exact == other.exact)


def fingerprint(start: Board, moves: Iterable[Move], has_automatic: bool) -> Fingerprint:
    """The fingerprint of legal moves. A pile is known by the cards in it, and all cells are alike.

    >>> from cardlog.engine import deal, decide
    >>> board = deal("freecell", 1)
    >>> a, b, other = (fingerprint(board, [decide(board, m)], False) for m in ("1a", "1b", "2a"))
    >>> a.same_as(b), a.same_as(other)
    (True, False)
    """
    board = ScratchBoard(start)
    piles, singles, exact, loose = board.piles, 0, 0, 0
    for written in moves:
        parts = (written,) if len(written.cards) == 1 else expand(board.freeze(), written)
        for move in parts:
            source, target = move.source, move.target
            taken = piles[source.slot] if source.is_pile else source.is_cell
            step = hash(
                (move.cards, taken, piles[target.slot] if target.is_pile else target.is_cell)
            )
            exact = hash((exact, step))
            loose = loose + step if target is HOME else hash((loose, step))
            # A free run with no room stays whole, but costs what it would through cells.
            singles += 2 * len(move.cards) - 1
            board.apply((move,))
    return Fingerprint(singles, exact, loose, has_automatic)
