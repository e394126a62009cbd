"""Facts: what a game's copies tell each other. A set of them is a state-based CRDT.

A fact is an event and its author, with position ids where a stored event has nodes. Its `key`
says what it is about, and of two facts with one key the higher `rank` holds. So the union of two
sets is the same in any order and however often it is taken, and copies that have heard the same
agree. Where anyone is looking, what the solver has shown, and a line's name here are no facts.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, takewhile
from typing import Any, Generic, TypeVar, assert_never

import attrs

from . import types
from .lines.ends import discarded, line_ends, tips_by_key
from .names import is_provisional
from .notes import revision_of
from .people import NOBODY, Author, Signature, id_in, in_order, name_in
from .positions import PositionId, PositionIds, id_after
from .state import LineEnd, LineKey, State
from .tallies import Tally
from .tree import ROOT

# The events that can be facts. A merge writes these, and the rest stay in their own log.
FactEvent = (
    types.Aliased
    | types.Moved
    | types.Helped
    | types.Reached
    | types.LetGo
    | types.Labelled
    | types.Discarded
    | types.Glyphed
    | types.Noted
    | types.Deleted
    | types.Marked
    | types.LeftOff
    | types.TookBack
    | types.Counted
    | types.Resigned
)
E = TypeVar("E", bound=FactEvent)
E_co = TypeVar("E_co", bound=FactEvent, covariant=True)

# An event's fields that name a position.
_POSITION_FIELDS = "on", "to", "since"


@attrs.frozen(weakref_slot=False)
class Fact(Generic[E_co]):
    """An event as any copy would have it, and its author. A line's author is its owner."""

    by: Author
    event: E_co

    @property
    def key(self) -> Hashable:
        return _key_and_rank(self)[0]

    @property
    def rank(self) -> tuple[Any, ...]:
        return _key_and_rank(self)[1]

    @property
    def position(self) -> PositionId:
        """The position that it is about: for a move, where that leads; if none, the deal."""
        event = self.event
        if isinstance(event, types.Moved):
            return id_after(event.on or ROOT, event.move)
        return event.to if isinstance(event, types.Reached) else getattr(event, "on", ROOT)

    @property
    def positions(self) -> set[PositionId]:
        """All the positions that it mentions."""
        return {self.position, *(getattr(self.event, name, ROOT) for name in _POSITION_FIELDS)}

    @property
    def line(self: Fact[types.Reached | types.LetGo | types.Labelled | types.Discarded]) -> LineKey:
        """The line that it is about."""
        return LineKey(self.by, self.event.id)


AnyFact = Fact[FactEvent]


def _key_and_rank(fact: AnyFact) -> tuple[Hashable, tuple[Any, ...]]:
    """The merge rules. A rank that begins with a version or a turn is last-writer-wins."""
    by, event = fact.by, fact.event
    kind: type = type(event)
    match event:
        case types.Moved():
            return (by, event.on, event.move), (event.version, _earliness(event.time))
        case types.Aliased(was, version, player_id):
            return (kind, by, was, player_id), (version,)
        case types.Helped(on, help):
            return (kind, by, on), (help == "hint",)
        case types.Reached(id=id) | types.LetGo(id=id):
            # To have been let go at a position outranks having only reached it.
            return (types.Reached, by, id, fact.position), (kind is types.LetGo,)
        case types.Labelled(id, on, version, label):
            # A label of None is a tombstone.
            return (kind, by, id, on, version), (label is None, label or "")
        case types.Discarded(id=id, on=on):
            return (kind, by, id, on), (event.version, event.restored)
        case types.Glyphed(on, glyph, version):
            return (kind, by, on), (version, glyph or "")
        case types.Noted(on, text, id, time, version):
            # Each revision has a key of its own, so texts written in two copies both stay.
            owner = None if is_provisional(id or "") else by
            rank = _earliness(time), by.signature != NOBODY, in_order(by.signature)
            return (kind, owner, on, id, revision_of(version, text)), rank
        case types.Marked(on, since, mark, saved, version, withdrawn):
            tie_break = in_order(by.signature), str((event.winning, event.losing))
            return (kind, on, since, mark), (version, saved, withdrawn, tie_break)
        case types.LeftOff(on, turn):
            return (kind, by), (turn, on)
        case types.Deleted() | types.TookBack() | types.Counted() | types.Resigned():
            # A grow-only set: these are known or not, and never revised.
            return fact, ()
        case _:
            assert_never(event)


def _earliness(time: int | None) -> tuple[bool, int]:
    """Rank a known time above an unknown one, and an earlier time above a later."""
    time = time or 0
    return time > 0, -time


def with_positions(event: E, new: PositionIds | Mapping[PositionId, int]) -> E:
    """Return an event with its positions renamed: from nodes to ids, or from ids to nodes."""
    fields: dict[str, Any] = {
        name: new[getattr(event, name)] for name in _POSITION_FIELDS if hasattr(event, name)
    }
    return attrs.evolve(event, **fields)


def alias(by: Signature, was: Signature, version: int) -> Fact[types.Aliased]:
    """Return the fact that whoever signs as `by` also signed as `was`."""
    return Fact(Author(by), types.Aliased(name_in(was), version, id_in(was)))


def reach(line: LineKey, to: PositionId) -> Fact[types.Reached]:
    """Return the fact that a line reached a position. It has no name, which each copy chooses."""
    return Fact(line.owner, types.Reached("", to, line.id))


class Facts:
    """A set of facts, one for each key. A move comes after the move that leads to it.

    `a | b` merges two sets, and `a - b` has those of `a` that would be news to `b`.
    """

    def __init__(self, facts: Iterable[AnyFact] = ()) -> None:
        self._by_key: dict[Hashable, AnyFact] = {}
        for fact in facts:
            known = self._by_key.setdefault(key := fact.key, fact)
            if known is not fact and fact.rank > known.rank:
                self._by_key[key] = fact

    def __iter__(self) -> Iterator[AnyFact]:
        return iter(self._by_key.values())

    def __contains__(self, fact: AnyFact) -> bool:
        key, rank = _key_and_rank(fact)
        known = self._by_key.get(key)
        return known is not None and known.rank >= rank

    def __len__(self) -> int:
        return len(self._by_key)

    def __or__(self, other: Facts) -> Facts:
        return Facts((*self, *other))

    def __sub__(self, other: Facts) -> Facts:
        return Facts(fact for fact in self if fact not in other)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Facts) and not (self - other or other - self)

    @property
    def positions(self) -> set[PositionId]:
        """All the positions that they mention."""
        return {id for fact in self for id in fact.positions}

    def of(self, *kinds: type[E]) -> list[Fact[E]]:
        """Return those whose event is of one of these kinds, in order."""
        return [fact for fact in self if isinstance(fact.event, kinds)]  # type: ignore[misc]

    def ends(self, nodes: Mapping[PositionId, int]) -> list[LineEnd]:
        """Return where they say that lines reach, given the node of each position."""
        reaches: list[Fact[types.Reached | types.LetGo]] = self.of(types.Reached, types.LetGo)
        return [LineEnd(fact.line, nodes[fact.position]) for fact in reaches]


def facts(state: State, times: Sequence[int], nodes: Iterable[int] | None = None) -> Facts:
    """Return all that a copy knows, or that with the plays of only some `nodes`.

    `times` has the time of each of its events, in order.
    """
    ids, nodes = PositionIds(state.tree), state.tree.nodes() if nodes is None else nodes
    return Facts(with_aliases(state, chain(plays(state, times, nodes, ids), others(state, ids))))


def shared_start(
    events: Sequence[types.Event],
    times: Sequence[int],
    other: Sequence[types.Event],
    its_times: Sequence[int],
) -> int:
    """Count the events that two logs begin with in common."""
    pairs = zip(zip(events, times, strict=True), zip(other, its_times, strict=True), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def nodes_apart(state: State, other: State, shared: int) -> Iterator[int]:
    """Yield the nodes whose plays may differ in a copy that has the same first `shared` events."""
    replayed = {*state.tree.replayed, *other.tree.replayed}
    return (node for node in state.tree.nodes() if node > shared or node in replayed)


def with_aliases(state: State, some: Iterable[AnyFact]) -> Iterator[AnyFact]:
    """Yield some facts of a state, and then the aliases of their authors."""
    people, signatures = state.people, set[Signature]()
    for fact in some:
        signatures.add(fact.by.signature)
        yield fact
    concerned = set(map(people.resolve, signatures))
    for (was, by), version in sorted(people.aliases.items(), key=str):
        if people.resolve(by) in concerned:
            yield alias(by, was, version)


# Each sorts what it takes from a hashed collection, so that a game always exports the same bytes.


def plays(
    state: State, times: Sequence[int], nodes: Iterable[int], ids: PositionIds
) -> Iterator[Fact[types.Moved]]:
    """Yield each author's play of the moves that lead to these nodes."""
    tree = state.tree
    for node in nodes:
        on = ids[tree.parent(node)]
        in_turn = sorted(tree.plays(node).items(), key=lambda one: one[1].seq)
        for by, (moved, seq, version) in in_turn:
            time = times[seq - 1]
            yield Fact(by, types.Moved(moved.move, moved.auto, on=on, time=time, version=version))


def others(state: State, ids: PositionIds) -> Iterator[AnyFact]:
    """Yield every fact of a state but the plays and the aliases."""
    tallies = (_tally(state.tallies[by], Author(by)) for by in sorted(state.tallies, key=in_order))
    for fact in chain(_lines(state), _remarks(state), *tallies):
        yield Fact(fact.by, with_positions(fact.event, ids))


# The facts from these three still name positions by their nodes.


def _lines(state: State) -> Iterator[AnyFact]:
    tips = tips_by_key(ends := list(line_ends(state)))
    # Where a line was once deleted is no longer where it ends, if it has been carried on.
    for key, tip in state.out_of_view:
        if not any(state.tree.leads_to(tip, later) for later in tips.get(key, ())):
            ends.append(LineEnd(key, tip))
    yield from (reach(key, tip) for key, tip in ends)
    for end, deletion in sorted(state.deleted.items(), key=str):
        yield Fact(end.key.owner, discarded(end, deletion.version, not deletion.holds))
    for key, tip in sorted(state.let_go, key=str):
        yield Fact(key.owner, types.LetGo(key.id, tip))
    for key, labels in sorted(state.labels.items(), key=lambda one: str(one[0])):
        for on, version in sorted([*labels.standing, *labels.tombstones]):
            label = labels.standing.get((on, version))
            yield Fact(key.owner, types.Labelled(key.id, on, version, label))


def _remarks(state: State) -> Iterator[AnyFact]:
    for note in sorted(state.all_notes, key=lambda note: note.on):
        noted = types.Noted(note.on, note.text, note.key.id, note.time, note.version)
        yield Fact(Author(note.by), noted)
    for key in sorted(state.notes, key=str):
        for revision in state.notes[key].tombstones:
            yield Fact(Author(key.owner), types.Deleted(key.on, key.id, revision=revision))
    for on in sorted(state.glyphs):
        for by, (version, glyph) in sorted(state.glyphs[on].items(), key=str):
            yield Fact(Author(by), types.Glyphed(on, glyph, version))
    for _, (marked, by) in sorted(state.marks.items()):
        yield Fact(Author(by), marked)


def _tally(tally: Tally, by: Author) -> Iterator[AnyFact]:
    if tally.left_off != ROOT:
        yield Fact(by, types.LeftOff(tally.left_off, tally.turn))
    yield from (Fact(by, types.Helped(*helped)) for helped in sorted(tally.helped.items()))
    yield from (Fact(by, types.TookBack(id)) for id in sorted(tally.takeback_ids))
    if (tally.takebacks, tally.hints) != (len(tally.takeback_ids), len(tally.helped)):
        yield Fact(by, types.Counted(tally.takebacks, tally.hints))
    if tally.resigned:
        yield Fact(by, types.Resigned())
