"""What short moves leave open: which moves were left out, and how long a run is."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import attrs

from ...engine import AmbiguousMoveError, Board, Card, Move, Refusal, Suit
from ...engine.board import AnyBoard, ScratchBoard
from ...engine.legality import goes_home, is_won, judge, run_length
from ...engine.notation import ByPlace, Request
from ...engine.places import CELLS, HOME, PILES
from ..auditing.referee import Automatic, Playable, refused
from ..games.findings import Check, Fault
from .lexer import as_move, unreadable_move
from .written import Reading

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
class Convention:
    """How one author or program shortens a solution."""

    meaning: str
    # Whether a card that can go home does so unwritten.
    goes_unwritten: Callable[[AnyBoard, Card], bool] | None = None
    # How many cards go onto an empty pile.
    run: Literal["one", "cells", "longest"] = "cells"

    def automatic(self, board: AnyBoard) -> ByPlace | None:
        """The next move that the author would have left out."""
        if goes := self.goes_unwritten:
            for slot, pile in enumerate(board.piles):
                if pile and goes_home(board, pile[-1]) and goes(board, pile[-1]):
                    return ByPlace(PILES[slot], HOME)
            for slot, card in enumerate(board.cells):
                if card and goes_home(board, card) and goes(board, card):
                    return ByPlace(CELLS[slot], HOME)
        return None

    def with_count(self, board: AnyBoard, request: Request) -> Request:
        """The request with the length of its run, where the ranks leave that open."""
        if self.run == "longest" or not isinstance(request, ByPlace) or not is_open(board, request):
            return request
        most = 1 if self.run == "one" else board.cells.count(None) + 1
        count = min(run_length(board, board.piles[request.source.slot]), most)
        return ByPlace(request.source, request.target, count)

    def follow(self, words: Sequence[str], board: ScratchBoard) -> Iterator[Playable]:
        """The written moves with their counts, and the automatic ones, as far as the win."""
        for index, word in enumerate(words):
            if is_won(board):
                slips = (n for n in range(index, len(words)) if not as_move(words[n]))
                yield from (attrs.evolve(unreadable_move(words[n]), move=n + 1) for n in slips)
                return
            request = as_move(word)
            yield self.with_count(board, request) if request else word
            while unwritten := self.automatic(board):
                yield Automatic(unwritten)


def is_open(board: AnyBoard, request: ByPlace) -> bool:
    """Whether a request goes from a pile onto an empty pile, with no count."""
    source, target, piles = request.source, request.target, board.piles
    between_piles = source.is_pile and target.is_pile and max(source.slot, target.slot) < len(piles)
    return request.count is None and between_piles and not piles[target.slot]


_LONGEST = "the longest legal run goes onto an empty pile"
HORNE = Convention("automatic moves left out, by Horne's rule", _horne)
EVERY_MOVE = Convention("every move is written")
EAGER = Convention("every card that can go home does so unwritten", lambda board, card: True)
ONE_CARD = Convention("every move is written, and is of one card", run="one")
_RAYMOND = Convention("automatic moves left out, by Raymond's rule", _raymond)


def _with_longest_run(way: Convention) -> Convention:
    return Convention(f"{way.meaning}, and {_LONGEST}", way.goes_unwritten, "longest")


# In the order that they are tried when none is chosen.
CONVENTIONS = {
    "horne": HORNE,
    "every-move": EVERY_MOVE,
    "raymond": _RAYMOND,
    "longest-run": _with_longest_run(HORNE),
    "single-cards": ONE_CARD,
    "every-move-longest-run": _with_longest_run(EVERY_MOVE),
    "raymond-longest-run": _with_longest_run(_RAYMOND),
}


def standard_readings(chosen: str | None) -> list[Reading]:
    """The reading of standard notation that is chosen, or else all of them."""
    if chosen:
        return [Reading(follow=CONVENTIONS[chosen].follow, name=chosen, format="standard")]
    return [
        Reading(way.meaning, way.follow, name=name, format="standard")
        for name, way in CONVENTIONS.items()
    ]


SEARCH_BUDGET = 300_000


def fc_solve_readings(moves: Sequence[ByPlace | Fault | str]) -> list[Reading]:
    """If any move has a count, a move without one moves one card. If none has, runs are sought."""
    singly = Reading(follow=_singly, format="fc-solve")
    if any(isinstance(move, ByPlace) and move.count for move in map(by_place, moves)):
        return [singly]
    searched = Reading(
        "the run lengths, found by search",
        choices=_run_lengths,
        budget=SEARCH_BUDGET,
        seeks_a_win=True,
        format="fc-solve",
    )
    return [attrs.evolve(singly, must_win=True), searched]


def by_place(move: ByPlace | Fault | str) -> ByPlace | Fault:
    if not isinstance(move, str):
        return move
    if isinstance(request := as_move(move), ByPlace):
        return request
    return unreadable_move(move, "fc-solve writes source then destination: 3a, 10h, 26v2.")


def _singly(moves: Sequence[ByPlace | Fault | str], board: ScratchBoard) -> Iterator[Playable]:
    for move in map(by_place, moves):
        yield move if isinstance(move, Fault) else ONE_CARD.with_count(board, move)


def _run_lengths(board: Board, written: ByPlace | Fault | str) -> Sequence[Move | Fault]:
    """What a move may mean, the longest run first."""
    move = by_place(written)
    if isinstance(move, Fault):
        return [move]
    if is_open(board, move):
        lengths = range(run_length(board, board.cards_at(move.source)), 0, -1)
        runs = [judge(board, move.source, move.target, length) for length in lengths]
        if legal := [run for run in runs if isinstance(run, Move)]:
            return legal
    try:
        ruling = judge(board, move.source, move.target, move.count)
    except AmbiguousMoveError as error:
        return [Fault(Check.AMBIGUOUS_MOVE, error.message, hint=error.hint)]
    return [refused(board, move, ruling) if isinstance(ruling, Refusal) else ruling]
