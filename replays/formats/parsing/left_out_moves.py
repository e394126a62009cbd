"""The ways to read standard notation: which moves were left out, and how long a run is."""

from collections.abc import Callable

import attrs

from ....engine import Board, Card, Suit
from ....engine.legality import goes_home, run_length
from ....engine.notation import ByPlace, Request
from ....engine.places import HOME


def _lowest(board: Board, red: bool) -> int:
    return min(board.foundations[suit][-1] for suit in Suit if suit.red == red)


def _horne(board: Board, card: Card) -> bool:
    return card.rank <= 2 or _lowest(board, not card.red) >= card.rank - 1


def _raymond(board: Board, card: Card) -> bool:
    return _horne(board, card) or (
        _lowest(board, not card.red) >= card.rank - 2 and _lowest(board, card.red) >= card.rank - 3
    )


@attrs.frozen
class Reading:
    """`goes` says whether a card that can go home does so unwritten."""

    name: str
    meaning: str
    goes: Callable[[Board, Card], bool] | None
    longest: bool = False

    def automatic(self, board: Board) -> ByPlace | None:
        """The next move that the author would have left out."""
        if self.goes:
            for place in board.places:
                cards = board.cards_at(place)
                if cards and goes_home(board, cards[-1]) and self.goes(board, cards[-1]):
                    return ByPlace(place, HOME)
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
