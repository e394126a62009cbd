"""Comparing two positions, and the lines that lead to them."""

from collections import Counter, defaultdict

import attrs

from ...engine import Board, Card, Move, Place, safe_moves
from ...engine.board import apply_moves, locate_cards, unordered
from ...engine.cards import DECK
from ...engine.legality import is_won
from ...engine.places import PLACES
from .fingerprint import Fingerprint, fingerprint
from .position import LinePosition, shared_moves


@attrs.frozen
class Change:
    """A place that holds different cards; for home, the foundations' top cards."""

    place: Place
    left: tuple[Card, ...]
    right: tuple[Card, ...]


@attrs.frozen
class Elsewhere:
    """A card that lies in different places. With twins, each side may list two."""

    card: Card
    left: tuple[Place, ...]
    right: tuple[Place, ...]


@attrs.frozen
class Meeting:
    """The move numbers at which two routes last show the same board.

    `exact` is false if it is the same only up to the order of cells and piles. All wins end
    alike, so neither a win nor the last run of cards going home makes a meeting.
    """

    left: int
    right: int
    exact: bool


@attrs.frozen
class Diff:
    """How two positions differ. `left` and `right` are the moves after the `common` ones.

    It is the `same_line` if the moves differ at most in which empty cell or pile they use, or in
    how they are written: runs as single moves, or automatic moves in another order.
    """

    same_deal: bool
    common: int
    left: tuple[Move, ...]
    right: tuple[Move, ...]
    changed: tuple[Change, ...]
    elsewhere: tuple[Elsewhere, ...]
    meeting: Meeting | None
    same_line: bool = False


def diff(left: LinePosition, right: LinePosition) -> Diff:
    """Compare any two positions, of one game or of two.

    >>> game = Library(":memory:").new("freecell", 1)
    >>> first, second = game.move("1a 2b").position, game.move("3b", at=1).position
    >>> found = diff(first, second)
    >>> found.common, [change.place for change in found.changed]
    (1, ['2', '3', 'b'])
    """
    same_deal = left.seek(0).board == right.seek(0).board
    ours, theirs = left.moves, right.moves
    common = shared_moves(ours, theirs) if same_deal else 0
    changes = (Change(p, left.board.cards_at(p), right.board.cards_at(p)) for p in PLACES.values())
    return Diff(
        same_deal,
        common,
        tuple(ours[common:]),
        tuple(theirs[common:]),
        tuple(change for change in changes if change.left != change.right),
        _elsewhere(left.board, right.board),
        _meeting(left, right, common) if same_deal else None,
        same_deal and (ours == theirs or _same_line(left, right)),
    )


def _elsewhere(left: Board, right: Board) -> tuple[Elsewhere, ...]:
    ours, theirs = Counter(locate_cards(left)), Counter(locate_cards(right))
    sides: defaultdict[Card, tuple[list[Place], list[Place]]] = defaultdict(lambda: ([], []))
    for side, only_here in enumerate((ours - theirs, theirs - ours)):
        for card, place in only_here.elements():
            sides[card][side].append(place)
    return tuple(
        Elsewhere(card, tuple(sides[card][0]), tuple(sides[card][1]))
        for card in DECK
        if card in sides
    )


def _same_line(left: LinePosition, right: LinePosition) -> bool:
    def of(end: LinePosition) -> Fingerprint:
        return fingerprint(end.seek(0).board, end.moves, any(step.auto for step in end.steps()))

    return unordered(left.board) == unordered(right.board) and of(left).same_as(of(right))


def _meeting(left: LinePosition, right: LinePosition, common: int) -> Meeting | None:
    if left.at == right.at == common:
        return None
    if unordered(left.board) == unordered(right.board) and not is_won(left.board):
        return Meeting(left.at, right.at, left.board == right.board)
    if common in (left.at, right.at):
        return None
    # Hashes rather than boards, so that very long lines fit in memory.
    seen = {hash(unordered(step.board)): step.at for step in left.steps(common + 1)}
    for step in right.steps(right.at, common + 1):
        shape = unordered(step.board)
        at = seen.get(hash(shape))
        if at and unordered(board := left.seek(at).board) == shape and not _as_good_as_won(board):
            return Meeting(at, step.at, board == step.board)
    return None


def _as_good_as_won(board: Board) -> bool:
    return is_won(apply_moves(board, safe_moves(board)))
