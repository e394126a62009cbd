"""The ways to read standard notation: which moves were left out, and how long a run is."""

from collections.abc import Callable

import attrs

from ....engine import Board, Card, Suit
from ....engine.board import AnyBoard
from ....engine.legality import goes_home, run_length
from ....engine.notation import ByPlace, Request
from ....engine.places import CELLS, HOME, PILES

_RED, _BLACK = (Suit.DIAMONDS, Suit.HEARTS), (Suit.CLUBS, Suit.SPADES)


def _lowest(board: AnyBoard, red: bool) -> int:
    one, other = _RED if red else _BLACK
    return min(board.foundations[one][-1], board.foundations[other][-1])


def _horne(board: AnyBoard, card: Card) -> bool:
    return card.rank <= 2 or _lowest(board, not card.red) >= card.rank - 1


def _raymond(board: AnyBoard, card: Card) -> bool:
    return _horne(board, card) or (
        _lowest(board, not card.red) >= card.rank - 2 and _lowest(board, card.red) >= card.rank - 3
    )


@attrs.frozen
class Reading:
    """`goes` says whether a card that can go home does so unwritten."""

    name: str
    meaning: str
    goes: Callable[[AnyBoard, Card], bool] | None
    longest: bool = False

    def automatic(self, board: AnyBoard) -> ByPlace | None:
        """The next move that the author would have left out."""
        if goes := self.goes:
            for slot, pile in enumerate(board.piles):
                if pile and goes_home(board, pile[-1]) and goes(board, pile[-1]):
                    return ByPlace(PILES[slot], HOME)
            for slot, card in enumerate(board.cells):
                if card and goes_home(board, card) and goes(board, card):
                    return ByPlace(CELLS[slot], HOME)
        return None

    def with_count(self, board: Board, request: Request) -> Request:
        """The request with the length of its run, where the ranks leave that open."""
        if self.longest or not is_open(board, request):
            return request
        assert isinstance(request, ByPlace)
        count = min(run_length(board, board.cards_at(request.source)), len(board.empty_cells) + 1)
        return ByPlace(request.source, request.target, count)


def is_open(board: Board, request: Request | None) -> bool:
    """Whether a request goes from a pile onto an empty pile, with no count."""
    return (
        isinstance(request, ByPlace)
        and request.count is None
        and request.source.is_pile
        and request.target.is_pile
        and not board.cards_at(request.target)
    )


_LONGEST = "the longest legal run goes onto an empty pile"
HORNE = Reading("horne", "automatic moves left out, by Horne's rule", _horne)
EVERY_MOVE = Reading("every-move", "every move is written", None)
EAGER = Reading("eager", "every card that can go home does so unwritten", lambda board, card: True)
_RAYMOND = Reading("raymond", "automatic moves left out, by Raymond's rule", _raymond)
# In the order they are tried when none is chosen.
USUAL = (
    HORNE,
    EVERY_MOVE,
    _RAYMOND,
    Reading("longest-run", f"{HORNE.meaning}, and {_LONGEST}", _horne, longest=True),
)
_MIXED = tuple(
    Reading(f"{way.name}-longest-run", f"{way.meaning}, and {_LONGEST}", way.goes, longest=True)
    for way in (EVERY_MOVE, _RAYMOND)
)
READINGS = {reading.name: reading for reading in (*USUAL, *_MIXED)}
