"""Comparing two positions, and the lines that lead to them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import attrs

from ...engine import Board, Card, Move, Place, expand, safe_moves
from ...engine.arguments import explains_arguments
from ...engine.board import apply_moves, locate_cards, unordered
from ...engine.cards import DECK
from ...engine.legality import is_won
from ...engine.places import PLACES
from .fingerprint import Fingerprint, fingerprint
from .game import Position
from .position import shared_moves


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
class Span:
    """A line's moves `first` to `last`. If there are none, `last` is the one before `first`."""

    first: int
    last: int
    single_moves: int


@attrs.frozen
class Divergence:
    """The different ways that two lines take from one position that they share to the next."""

    left: Span
    right: Span


@attrs.frozen
class Diff:
    """How two positions differ. `left` and `right` are the moves after the `common` ones.

    It is the `same_line` if the moves differ at most in which empty cell or pile they use, or in
    how they are written: runs as single moves, or automatic moves in another order.
    `stretches` holds each `Divergence`. Cells and piles may be in any order where lines meet.
    """

    same_deal: bool
    common: int
    left: tuple[Move, ...]
    right: tuple[Move, ...]
    changed: tuple[Change, ...]
    elsewhere: tuple[Elsewhere, ...]
    meeting: Meeting | None
    same_line: bool = False
    stretches: tuple[Divergence, ...] = ()


@explains_arguments
def diff(left: Position, right: Position) -> Diff:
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
    trails = (_Trail(left, common), _Trail(right, common)) if same_deal else None
    changes = (Change(p, left.board.cards_at(p), right.board.cards_at(p)) for p in PLACES.values())
    return Diff(
        same_deal,
        common,
        tuple(ours[common:]),
        tuple(theirs[common:]),
        tuple(change for change in changes if change.left != change.right),
        _elsewhere(left.board, right.board),
        _meeting(*trails) if trails else None,
        same_deal and (ours == theirs or _same_line(left, right)),
        tuple(_stretches(*trails)) if trails else (),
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


def _same_line(left: Position, right: Position) -> bool:
    def of(end: Position) -> Fingerprint:
        return fingerprint(end.seek(0).board, end.moves, any(step.auto for step in end.steps()))

    return unordered(left.board) == unordered(right.board) and of(left).same_as(of(right))


class _Trail:
    """The positions from `start` to `end`, as hashes so that very long lines fit in memory."""

    def __init__(self, end: Position, start: int) -> None:
        self.end, self.start = end, start
        board = end.seek(start).board
        self.shapes, self._singles = [hash(unordered(board))], [0]
        for move in end.moves[start:]:
            self._singles.append(self._singles[-1] + len(expand(board, move)))
            board = apply_moves(board, (move,))
            self.shapes.append(hash(unordered(board)))

    def span(self, after: int, to: int) -> Span:
        """The moves between two indexes of `shapes`."""
        singles = self._singles[to] - self._singles[after]
        return Span(self.start + after + 1, self.start + to, singles)


def _stretches(left: _Trail, right: _Trail) -> Iterator[Divergence]:
    met = [(0, 0)]
    while following := _next_meeting(left.shapes, right.shapes, *met[-1]):
        # While one line waits, all the other's detours are one stretch.
        if len(met) > 1 and any(old == new for old, new in zip(met[-2], following, strict=True)):
            met.pop()
        met.append(following)
    for (i, j), (k, m) in pairwise(met):
        ours, theirs = left.span(i, k), right.span(j, m)
        if (k - i, m - j, ours.single_moves) != (1, 1, theirs.single_moves):
            yield Divergence(ours, theirs)


def _next_meeting(left: list[int], right: list[int], i: int, j: int) -> tuple[int, int] | None:
    """Both go on a step at a time until one treads where the other has, so the cost is linear."""
    ours, theirs = {left[i]: i}, {right[j]: j}
    while i + 1 < len(left) or j + 1 < len(right):
        i, j = i + 1, j + 1
        if left[i : i + 1] == right[j : j + 1]:
            return i, j
        if i < len(left):
            if left[i] in theirs:
                return i, theirs[left[i]]
            ours.setdefault(left[i], i)
        if j < len(right):
            if right[j] in ours:
                return ours[right[j]], j
            theirs.setdefault(right[j], j)
    return None


def _meeting(ours: _Trail, theirs: _Trail) -> Meeting | None:
    left, right, common = ours.end, theirs.end, ours.start
    if left.at == right.at == common:
        return None
    if ours.shapes[-1] == theirs.shapes[-1] and not is_won(left.board):
        return Meeting(left.at, right.at, left.board == right.board)
    seen = {shape: at for at, shape in enumerate(ours.shapes[1:], common + 1)}
    for at in range(right.at, common, -1):
        there = seen.get(theirs.shapes[at - common])
        if there and not _as_good_as_won(board := left.seek(there).board):
            return Meeting(there, at, board == right.seek(at).board)
    return None


def _as_good_as_won(board: Board) -> bool:
    return is_won(apply_moves(board, safe_moves(board)))
