"""Facts: what a game's copies tell each other, named as every copy names it.

Each fact has a `key` that says what it is about. Of two facts with one key, the higher `rank`
holds. So a union of facts is the same in any order, and copies that have heard the same agree.
Where anyone is looking, and what a line is called here, are no facts.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import attrs

from ..engine import Move
from .lines import line_ends, position_ids
from .names import is_provisional
from .state import LineKey, State
from .tallies import Tally
from .tree import ROOT, Author
from .types import Glyph, Help, Hinted, Mark, Shown

# A hash of the moves that lead to a position from the deal.
PositionId = bytes
DEAL: PositionId = b""

F = TypeVar("F", bound="Fact")


@attrs.frozen
class Fact:
    """By default a fact is its own key: it is known or not, and never revised."""

    @property
    def key(self) -> Hashable:
        return self

    @property
    def rank(self) -> tuple[Any, ...]:
        return ()


@attrs.frozen
class MoveMade(Fact):
    """Someone played the move from the position `before` to `on`. The earliest time holds."""

    before: PositionId
    on: PositionId
    move: Move
    by: Author
    time: int = 0
    auto: bool = False

    @property
    def key(self) -> Hashable:
        return MoveMade, self.on, self.by

    @property
    def rank(self) -> tuple[Any, ...]:
        return _earliness(self.time)


@attrs.frozen
class HadHelp(Fact):
    """The solver helped a person with the move that leads to a position."""

    on: PositionId
    by: str | None
    help: Help

    @property
    def key(self) -> Hashable:
        return HadHelp, self.on, self.by

    @property
    def rank(self) -> tuple[Any, ...]:
        return (self.help == "hint",)


@attrs.frozen
class WasShown(Fact):
    """The solver showed a person something at a position. In `what`, that is the root."""

    on: PositionId
    by: str | None
    what: Hinted | Shown


@attrs.frozen
class LineReach(Fact):
    """A line reached a position; and there, perhaps, a fork let it go."""

    line: LineKey
    on: PositionId
    let_go: bool = False

    @property
    def key(self) -> Hashable:
        return LineReach, self.line, self.on

    @property
    def rank(self) -> tuple[Any, ...]:
        return (self.let_go,)


@attrs.frozen
class LineLabel(Fact):
    """A line through a position was given a label. Once withdrawn, it is None for good."""

    line: LineKey
    on: PositionId
    version: int
    label: str | None

    @property
    def key(self) -> Hashable:
        return LineLabel, self.line, self.on, self.version

    @property
    def rank(self) -> tuple[Any, ...]:
        return self.label is None, self.label or ""


@attrs.frozen
class LineDeletion(Fact):
    """The line that ends at a position is deleted, or is back."""

    line: LineKey
    on: PositionId
    version: int
    holds: bool

    @property
    def key(self) -> Hashable:
        return LineDeletion, self.line, self.on

    @property
    def rank(self) -> tuple[Any, ...]:
        return self.version, not self.holds


@attrs.frozen
class Opinion(Fact):
    """A person's glyph for the move that leads to a position. None is no longer any."""

    on: PositionId
    by: str | None
    glyph: Glyph | None
    version: int = 0

    @property
    def key(self) -> Hashable:
        return Opinion, self.on, self.by

    @property
    def rank(self) -> tuple[Any, ...]:
        return self.version, self.glyph or ""


@attrs.frozen
class NoteText(Fact):
    """What a note says after `version` edits. Once deleted, it is None for good."""

    on: PositionId
    id: str
    by: str | None
    text: str | None = None
    version: int = 0
    time: int = 0

    @property
    def key(self) -> Hashable:
        return NoteText, self.on, self.id, None if is_provisional(self.id) else self.by

    @property
    def rank(self) -> tuple[Any, ...]:
        if self.text is None:
            return (True,)
        return False, self.version, self.text, _earliness(self.time), self.by or ""


@attrs.frozen
class MarkClaim(Fact):
    """Someone's review marked some moves, or withdrew that mark."""

    on: PositionId
    since: PositionId
    mark: Mark
    by: str | None
    saved: int
    version: int
    withdrawn: bool
    winning: tuple[Move, ...] = ()
    losing: tuple[Move, ...] = ()

    @property
    def key(self) -> Hashable:
        return MarkClaim, self.on, self.since, self.mark

    @property
    def rank(self) -> tuple[Any, ...]:
        verdicts = str((self.winning, self.losing))
        return self.version, self.saved, self.withdrawn, self.by or "", verdicts


@attrs.frozen
class LastLine(Fact):
    """The line that a person last moved on ends at a position, `depth` moves from the deal."""

    by: str | None
    on: PositionId
    turn: int
    depth: int

    @property
    def key(self) -> Hashable:
        return LastLine, self.by

    @property
    def rank(self) -> tuple[Any, ...]:
        return self.turn, self.depth, self.on


@attrs.frozen
class TakeBack(Fact):
    by: str | None
    id: str


@attrs.frozen
class Totals(Fact):
    """A person has at least these counts, though not all that makes them up is known."""

    by: str | None
    takebacks: int
    hints: int


@attrs.frozen
class Resignation(Fact):
    by: str | None


def _earliness(time: int) -> tuple[bool, int]:
    """Ranks a known time above 0, which is unknown, and an earlier time above a later."""
    return time > 0, -time


class Facts:
    """A set of facts, one for each key. A move comes after the move that leads to it."""

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self._by_key: dict[Hashable, Fact] = {}
        for fact in facts:
            if self._lacks(fact):
                self._by_key[fact.key] = fact

    def _lacks(self, fact: Fact) -> bool:
        known = self._by_key.get(fact.key)
        return known is None or fact.rank > known.rank

    def __iter__(self) -> Iterator[Fact]:
        return iter(self._by_key.values())

    def __len__(self) -> int:
        return len(self._by_key)

    def __or__(self, other: Facts) -> Facts:
        return Facts((*self, *other))

    def __sub__(self, other: Facts) -> Facts:
        """Those that would be news to `other`."""
        return Facts(filter(other._lacks, self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Facts) and not (self - other or other - self)

    def of(self, kind: type[F]) -> list[F]:
        return [fact for fact in self if isinstance(fact, kind)]


def facts(state: State, times: Sequence[int]) -> Facts:
    """All that a copy knows. `times` has the time of each of its events, in order."""
    ids = position_ids(state.tree)
    tallies = sorted(state.tallies.items(), key=lambda named: named[0] or "")
    return Facts(
        (
            *_plays(state, ids, times),
            *_lines(state, ids),
            *_remarks(state, ids),
            *(fact for name, tally in tallies for fact in _tally(state, ids, name, tally)),
        )
    )


# Each sorts what it takes from a hashed collection, so that a game always exports the same bytes.


def _plays(state: State, ids: dict[int, PositionId], times: Sequence[int]) -> Iterator[Fact]:
    tree = state.tree
    for node in tree.nodes():
        before = ids[tree.parent(node)]
        for by, (moved, seq) in sorted(tree.plays(node).items(), key=lambda play: play[1].seq):
            yield MoveMade(before, ids[node], moved.move, by, times[seq - 1], moved.auto)


def _lines(state: State, ids: dict[int, PositionId]) -> Iterator[Fact]:
    for key, tip in (*line_ends(state), *state.out_of_view):
        yield LineReach(key, ids[tip])
    for (key, tip), deletion in sorted(state.deleted.items(), key=str):
        yield LineDeletion(key, ids[tip], *deletion)
    for key, tip in sorted(state.let_go, key=str):
        yield LineReach(key, ids[tip], let_go=True)
    for key, labels in sorted(state.labels.items(), key=lambda one: str(one[0])):
        for on, version in sorted(labels):
            yield LineLabel(key, ids[on], version, labels[on, version])


def _remarks(state: State, ids: dict[int, PositionId]) -> Iterator[Fact]:
    for notes in state.notes_by_node.values():
        for note in notes:
            yield NoteText(ids[note.on], note.id, note.by, note.text, note.version, note.time or 0)
    for on, id, by in sorted((key for key, note in state.notes.items() if not note), key=str):
        yield NoteText(ids[on], id, by)
    for on in sorted(state.glyphs):
        for by, (version, glyph) in sorted(state.glyphs[on].items(), key=str):
            yield Opinion(ids[on], by, glyph, version)
    for (on, since, mark), (one, by) in sorted(state.marks.items()):
        said = one.saved, one.version, one.withdrawn, one.winning, one.losing
        yield MarkClaim(ids[on], ids[since], mark, by, *said)
    for what, by in sorted(state.shown, key=str):
        yield WasShown(ids[what.on], by, attrs.evolve(what, on=ROOT))


def _tally(
    state: State, ids: dict[int, PositionId], by: str | None, tally: Tally
) -> Iterator[Fact]:
    if tally.left_off != ROOT:
        yield LastLine(by, ids[tally.left_off], tally.turn, state.tree.depth(tally.left_off))
    yield from (HadHelp(ids[node], by, help) for node, help in sorted(tally.helped.items()))
    yield from (TakeBack(by, id) for id in sorted(tally.takeback_ids))
    if (tally.takebacks, tally.hints) != (len(tally.takeback_ids), len(tally.helped)):
        yield Totals(by, tally.takebacks, tally.hints)
    if tally.resigned:
        yield Resignation(by)
