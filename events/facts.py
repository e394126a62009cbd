"""Facts: what a game's copies tell each other, named as every copy names it.

Each fact has a `key` that says what it is about. Of two facts with one key, the higher `rank`
holds. So a union of facts is the same in any order, and copies that have heard the same agree.
Where anyone is looking, what the solver has shown, and what a line is called here are no facts.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, takewhile
from typing import Any, TypeVar

import attrs

from ..engine import Move
from .lines import line_ends, tips_by_key
from .names import is_provisional
from .notes import revision_of
from .people import NOBODY, Author, Signature, in_order
from .positions import DEAL, PositionId, PositionIds
from .state import LineEnd, LineKey, State
from .tallies import Tally
from .tree import ROOT
from .types import Event, Glyph, Help, Mark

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

    @property
    def signature(self) -> Signature:
        """Whose fact it is."""
        by: Signature | Author = self.line.owner if hasattr(self, "line") else self.by  # type: ignore[attr-defined]
        return by.signature if isinstance(by, Author) else by


@attrs.frozen
class Alias(Fact):
    """Whoever signs as `by` also signed as `was`."""

    by: Signature
    was: Signature
    version: int

    @property
    def key(self) -> Hashable:
        return Alias, self.by, self.was

    @property
    def rank(self) -> tuple[Any, ...]:
        return (self.version,)


@attrs.frozen
class MoveMade(Fact):
    """Someone played the move from the position `before` to `on`, first at `time`."""

    before: PositionId
    on: PositionId
    move: Move
    by: Author
    time: int = 0
    auto: bool = False
    version: int = 0

    @property
    def key(self) -> Hashable:
        return MoveMade, self.on, self.by

    @property
    def rank(self) -> tuple[Any, ...]:
        return self.version, _earliness(self.time)


@attrs.frozen
class HadHelp(Fact):
    """The solver helped a person with the move that leads to a position."""

    on: PositionId
    by: Signature
    help: Help

    @property
    def key(self) -> Hashable:
        return HadHelp, self.on, self.by

    @property
    def rank(self) -> tuple[Any, ...]:
        return (self.help == "hint",)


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
    by: Signature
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
    """What a note said after `version` edits. It stands unless it has a tombstone."""

    on: PositionId
    id: str
    by: Signature
    text: str
    version: int = 0
    time: int = 0

    @property
    def key(self) -> Hashable:
        owner = None if is_provisional(self.id) else self.by
        return NoteText, self.on, self.id, owner, revision_of(self.version, self.text)

    @property
    def rank(self) -> tuple[Any, ...]:
        return _earliness(self.time), self.by != NOBODY, in_order(self.by)


@attrs.frozen
class NoteTombstone(Fact):
    """A note's text with this revision was replaced or withdrawn."""

    on: PositionId
    id: str
    by: Signature
    revision: str


@attrs.frozen
class MarkClaim(Fact):
    """Someone's review marked some moves, or withdrew that mark."""

    on: PositionId
    since: PositionId
    mark: Mark
    by: Signature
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

    by: Signature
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
    by: Signature
    id: str


@attrs.frozen
class Totals(Fact):
    """A person has at least these counts, though not all that makes them up is known."""

    by: Signature
    takebacks: int
    hints: int


@attrs.frozen
class Resignation(Fact):
    by: Signature


def _earliness(time: int) -> tuple[bool, int]:
    """Ranks a known time above 0, which is unknown, and an earlier time above a later."""
    return time > 0, -time


def positions_in(fact: Fact) -> tuple[PositionId, ...]:
    if isinstance(fact, MoveMade):
        return fact.on, fact.before
    return (fact.on, fact.since) if isinstance(fact, MarkClaim) else (getattr(fact, "on", DEAL),)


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

    def __contains__(self, fact: Fact) -> bool:
        return not self._lacks(fact)

    def __len__(self) -> int:
        return len(self._by_key)

    def __or__(self, other: Facts) -> Facts:
        return Facts((*self, *other))

    def __sub__(self, other: Facts) -> Facts:
        """Those that would be news to `other`."""
        return Facts(filter(other._lacks, self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Facts) and not (self - other or other - self)

    @property
    def positions(self) -> set[PositionId]:
        """All that they mention."""
        return {id for fact in self for id in positions_in(fact)}

    def of(self, kind: type[F]) -> list[F]:
        return [fact for fact in self if isinstance(fact, kind)]


def facts(state: State, times: Sequence[int], nodes: Iterable[int] | None = None) -> Facts:
    """All that a copy knows, or that with the plays of only some `nodes`.

    `times` has the time of each of its events, in order.
    """
    ids, nodes = PositionIds(state.tree), state.tree.nodes() if nodes is None else nodes
    return Facts(with_aliases(state, chain(plays(state, times, nodes, ids), others(state, ids))))


def shared_start(
    events: Sequence[Event], times: Sequence[int], other: Sequence[Event], its_times: Sequence[int]
) -> int:
    """How many events two logs begin with in common."""
    pairs = zip(zip(events, times, strict=True), zip(other, its_times, strict=True), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def nodes_apart(state: State, other: State, shared: int) -> Iterator[int]:
    """The nodes whose plays may differ in a copy that has the same first `shared` events."""
    replayed = {*state.tree.replayed, *other.tree.replayed}
    return (node for node in state.tree.nodes() if node > shared or node in replayed)


def with_aliases(state: State, some: Iterable[Fact]) -> Iterator[Fact]:
    """Some facts of a state, and then the aliases of the people whose they are."""
    people, signatures = state.people, set[Signature]()
    for fact in some:
        signatures.add(fact.signature)
        yield fact
    concerned = set(map(people.resolve, signatures))
    for (was, by), version in sorted(people.aliases.items(), key=str):
        if people.resolve(by) in concerned:
            yield Alias(by, was, version)


# Each sorts what it takes from a hashed collection, so that a game always exports the same bytes.


def plays(
    state: State, times: Sequence[int], nodes: Iterable[int], ids: PositionIds
) -> Iterator[MoveMade]:
    """Each play of the moves that lead to these nodes."""
    tree = state.tree
    for node in nodes:
        before, on = ids[tree.parent(node)], ids[node]
        for by, (moved, seq, version) in sorted(
            tree.plays(node).items(), key=lambda one: one[1].seq
        ):
            yield MoveMade(before, on, moved.move, by, times[seq - 1], moved.auto, version)


def others(state: State, ids: PositionIds) -> Iterator[Fact]:
    """Every fact but the plays and the aliases."""
    yield from _lines(state, ids)
    yield from _remarks(state, ids)
    for by in sorted(state.tallies, key=in_order):
        yield from _tally(state, ids, by, state.tallies[by])


def _lines(state: State, ids: PositionIds) -> Iterator[Fact]:
    tips = tips_by_key(ends := list(line_ends(state)))
    # Where a line was once deleted is no longer where it ends, if it has been carried on.
    for key, tip in state.out_of_view:
        if not any(state.tree.leads_to(tip, later) for later in tips.get(key, ())):
            ends.append(LineEnd(key, tip))
    yield from (LineReach(key, ids[tip]) for key, tip in ends)
    for (key, tip), deletion in sorted(state.deleted.items(), key=str):
        yield LineDeletion(key, ids[tip], *deletion)
    for key, tip in sorted(state.let_go, key=str):
        yield LineReach(key, ids[tip], let_go=True)
    for key, labels in sorted(state.labels.items(), key=lambda one: str(one[0])):
        for on, version in sorted([*labels.standing, *labels.withdrawn]):
            yield LineLabel(key, ids[on], version, labels.standing.get((on, version)))


def _remarks(state: State, ids: PositionIds) -> Iterator[Fact]:
    for note in sorted(state.all_notes, key=lambda note: note.on):
        yield NoteText(ids[note.on], note.key.id, note.by, note.text, note.version, note.time or 0)
    for key in sorted(state.notes, key=str):
        for revision in state.notes[key].tombstones:
            yield NoteTombstone(ids[key.on], key.id, key.owner, revision)
    for on in sorted(state.glyphs):
        for by, (version, glyph) in sorted(state.glyphs[on].items(), key=str):
            yield Opinion(ids[on], by, glyph, version)
    for (on, since, mark), (one, by) in sorted(state.marks.items()):
        said = one.saved, one.version, one.withdrawn, one.winning, one.losing
        yield MarkClaim(ids[on], ids[since], mark, by, *said)


def _tally(state: State, ids: PositionIds, by: Signature, tally: Tally) -> Iterator[Fact]:
    if tally.left_off != ROOT:
        yield LastLine(by, ids[tally.left_off], tally.turn, state.tree.depth(tally.left_off))
    yield from (HadHelp(ids[node], by, help) for node, help in sorted(tally.helped.items()))
    yield from (TakeBack(by, id) for id in sorted(tally.takeback_ids))
    if (tally.takebacks, tally.hints) != (len(tally.takeback_ids), len(tally.helped)):
        yield Totals(by, tally.takebacks, tally.hints)
    if tally.resigned:
        yield Resignation(by)
