"""`events_for`: the events that say some facts in a log. A merge says those that it lacks.

First each fact is written in its author's name. Then the lines of this copy are brought into
step with what all its facts now come to. Nothing here moves the player, unless asked to.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import attrs

from . import types
from .evolve import evolve
from .facts import AnyFact, Fact, Facts, with_positions
from .lines import Identity, Lines, identities, line_ends, tips_by_key
from .names import MAIN, is_provisional, name_by_author, suffixed, without_author
from .notes import NoteKey, Register, revision_of
from .people import Author, People
from .positions import PositionId, PositionIds
from .state import LineEnd, LineKey, State
from .tallies import Tally
from .tree import ROOT


class Stance(NamedTuple):
    """Where a player stands, as any copy would name it: `at` a position of a line."""

    line: LineKey
    tip: PositionId
    at: PositionId


def stance(state: State) -> Stance:
    ids, line = PositionIds(state.tree), state.lines[state.line]
    return Stance(line.key, ids[line.tip], ids[line.cursor])


def events_for(state: State, new: Facts, stand: Stance | None = None) -> tuple[types.Event, ...]:
    """The events that add facts which a state lacks, and perhaps `stand` the player somewhere."""
    log = _Log(state, new, stand)
    lines = Lines(log.state)
    wanted = lines.to_show([*line_ends(state), *new.ends(log.nodes)])
    _bring_into_step(log, lines.identify(wanted), wanted, _names_here(state, lines, wanted))
    if stand:
        _stand(log, stand)
    log.sign(state.writer)
    return tuple(log.events)


def log_of_facts(
    start: types.Started, known: Facts, stand: Stance, writer: Author | None = None
) -> tuple[types.Event, ...]:
    """A whole log that says these facts, and nothing of how they came about.

    It ends with the signature of its `writer`, if one is given.
    """
    log = _Log(evolve(None, start), known, stand)
    lines = Lines(log.state)
    wanted = lines.to_show(known.ends(log.nodes))
    # So that lines keep their order, the `main` that a game begins with stays only if it is first.
    names = _names_here(log.before, lines, wanted[:1])
    _bring_into_step(log, lines.identify(wanted), wanted, names)
    _stand(log, stand)
    log.sign(writer or log.state.writer)
    return start, *log.events


class _Log:
    """The `events` written so far, which lead from the state `before` to `state`.

    It begins with all that `new` facts say but where lines reach, which depends on all together.
    """

    def __init__(self, state: State, new: Facts, stand: Stance | None) -> None:
        self.before, self.state, self.events = state, state, list[types.Event]()
        self.nodes = PositionIds(state.tree).find([*new.positions, *(stand[1:] if stand else ())])
        self._note_ids = {(key.on, key.id) for key in state.notes}
        for alias in new.of(types.Aliased):
            self.say(alias.event, alias.by)
        self._say_moves(new)
        for fact in new:
            if not isinstance(
                fact.event, types.Aliased | types.Moved | types.Reached | types.Counted
            ):
                self._say_fact(fact)
        # After the take-backs and help, which may already add up to them.
        for totals in new.of(types.Counted):
            self._say_totals(totals.event, totals.by)

    def sign(self, by: Author) -> None:
        if by != self.state.writer:
            self.say(types.signing(by))

    def say(self, event: types.Event, by: Author | None = None) -> None:
        self.sign(by or self.state.writer)
        self.events.append(event)
        self.state = evolve(self.state, event)

    def _tally(self, by: Author) -> Tally:
        return self.state.tallies.get(by.signature) or Tally()

    def _say_moves(self, new: Facts) -> None:
        helps = {(fact.position, fact.by): fact.event.help for fact in new.of(types.Helped)}

        def say(play: Fact[types.Moved], to: PositionId) -> None:
            moved, help = play.event, helps.get((to, play.by))
            on = self.nodes[moved.on or ROOT]
            self.say(attrs.evolve(moved, on=on, help=help, time=moved.time or 0), play.by)
            self.nodes.setdefault(to, self.state.seq)

        repeated = []
        for play in new.of(types.Moved):
            if (to := play.position) in self.nodes:
                repeated.append(play)
            else:
                say(play, to)
        # By author, so that each signs once.
        for play in sorted(repeated, key=lambda play: str(play.by)):
            say(play, play.position)

    def _say_fact(self, fact: AnyFact) -> None:
        by, state = fact.by, self.state
        match event := with_positions(fact.event, self.nodes):
            case types.Helped(on, help) if self._tally(by).helped.get(on) == help:
                pass
            # A version below 0 is a guess, for a line that has no other label.
            case types.Labelled() if (
                event.version < 0 and not state.labels_of(LineKey(by, event.id)).is_empty
            ):
                pass
            case types.Noted():
                self._say_note(event, by)
            case types.Deleted():
                self._say_tombstone(event, by)
            case _:
                self.say(event, by)

    def _say_note(self, note: types.Noted, by: Author) -> None:
        id, time = note.id or "", note.time or 0
        known = self.state.notes.get(NoteKey.of(note.on, id, by.signature)) or Register()
        if known.is_gone(revision := revision_of(note.version, note.text)):
            return
        self._note_ids.add((note.on, id))
        if revision not in known.texts or (known.time or 0, known.by) != (time, by.signature):
            self.say(attrs.evolve(note, time=time), by)

    def _say_tombstone(self, tombstone: types.Deleted, by: Author) -> None:
        on, id = tombstone.on, tombstone.id
        known = self.state.notes.get(NoteKey.of(on, id, by.signature))
        # Nobody withdraws another's note, as they would seem to if theirs has the same id.
        if known.is_gone(tombstone.revision or "") if known else (on, id) in self._note_ids:
            return
        self._note_ids.add((on, id))
        # A provisional note is no one's, so its tombstone needs no signature.
        self.say(tombstone, None if is_provisional(id) else by)

    def _say_totals(self, totals: types.Counted, by: Author) -> None:
        tally = self._tally(by)
        highest = max(tally.takebacks, totals.takebacks), max(tally.hints, totals.hints)
        if highest != (tally.takebacks, tally.hints):
            self.say(types.Counted(*highest), by)


def _bring_into_step(
    log: _Log, now: dict[LineEnd, Identity], wanted: Sequence[LineEnd], names: dict[LineEnd, str]
) -> None:
    """Remove, rename, carry on and add lines until they are the `wanted` ones.

    Those that this copy has already, in whole or in part, have their `names`.
    """
    state, new_names = log.state, _new_names(log.before, log.state.people, names, wanted, now)
    kept = set(names.values())
    for name in state.oldest_first:
        if name not in kept and name != state.line:
            log.say(types.Removed(name))
    # The current line can go only once there is another to stand on.
    must_leave = state.line not in kept
    _give_names(log, {old: new_names[end] for end, old in names.items()}, set(new_names.values()))
    for end in wanted:
        name = new_names[end]
        if end not in names or log.state.lines[name].tip != end.tip:
            log.say(types.Reached(name, end.tip, end.key.id), end.key.owner)
    if must_leave:
        leaving = log.state.line
        log.say(types.Switched(*_heir(log.state, leaving, log.before.writer)))
        log.say(types.Removed(leaving))


def _give_names(log: _Log, renames: dict[str, str], needed: set[str]) -> None:
    """Rename lines, and leave no `needed` name with a line that is not to have it."""
    spare = (
        name
        for n in count(2)
        if (name := suffixed(MAIN, n)) not in needed and name not in log.state.lines
    )
    if log.state.line in needed and log.state.line not in renames:
        log.say(types.Renamed(log.state.line, next(spare), version=0))
    waiting = []
    for old, new in renames.items():
        if old != new:
            # Two lines may be swapping names, so one goes by a spare name until the other has left.
            step = next(spare) if new in log.state.lines else new
            log.say(types.Renamed(old, step, version=0))
            waiting += [(step, new)] if step != new else []
    for step, new in waiting:
        log.say(types.Renamed(step, new, version=0))


def _names_here(state: State, lines: Lines, wanted: Sequence[LineEnd]) -> dict[LineEnd, str]:
    tips = {key: lines.in_order(nodes) for key, nodes in tips_by_key(wanted).items()}
    names: dict[LineEnd, str] = {}
    for name, line in state.oldest_first.items():
        if tip := lines.first_through(line.owned, tips.get(line.key, [])):
            names.setdefault(LineEnd(line.key, tip), name)
    return names


def _new_names(
    before: State,
    people: People,
    names: dict[LineEnd, str],
    wanted: Sequence[LineEnd],
    now: dict[LineEnd, Identity],
) -> dict[LineEnd, str]:
    """A line keeps its name while its label stays. Any other takes its label, if that is free."""
    was = {name: identity.label for name, identity in identities(before).items()}
    owner = {end: people.resolve(end.key.owner.signature) for end in wanted}

    def keeps(end: LineEnd, name: str) -> bool:
        # One that was promoted to `main` here stays so, whatever its owner calls it.
        if name == MAIN and was[name] != MAIN:
            return True
        called = before.people.resolve(end.key.owner.signature)
        is_stale = called != owner[end] and without_author(name, called) != name
        return was[name] == now[end].label and not is_stale

    new_names = {end: name for end, name in names.items() if keeps(end, name)}
    owners = {name: owner[end] for end, name in new_names.items()}
    unnamed = [end for end in wanted if end not in new_names]
    for end in unnamed:
        if now[end].label not in owners:
            new_names[end], owners[now[end].label] = now[end].label, owner[end]
    for end in unnamed:
        if end not in new_names:
            new_names[end] = name_by_author(now[end].label, owner[end], owners)
            owners[new_names[end]] = owner[end]
    return new_names


def _heir(state: State, leaving: str, you: Author) -> tuple[str, int]:
    """Where to stand instead of on a line that is going: as near as another line comes.

    That is its owner's line that took over its moves, or else one of yours, or else any.
    """
    old, tree = state.lines[leaving], state.tree
    way = [ROOT, *tree.path(old.cursor)]

    def stance_on(name: str) -> tuple[bool, bool, int, int, str]:
        line = state.lines[name]
        shared = bisect_left(way, True, key=lambda node: not tree.leads_to(node, line.tip))
        is_heir = state.may_change(old.owner.signature, line.owner.signature)
        took_over = (
            is_heir and line.owner.solver == old.owner.solver and tree.leads_to(old.tip, line.tip)
        )
        is_yours = not line.owner.solver and state.may_change(line.owner.signature, you.signature)
        return took_over, is_yours, shared, -line.born, name

    *_, shared, _, name = max(stance_on(name) for name in state.lines if name != leaving)
    return name, way[shared - 1]


def _stand(log: _Log, stand: Stance) -> None:
    """Stand there, unless this copy has more of that line and so the stance is out of date."""
    state, tip, at = log.state, log.nodes[stand.tip], log.nodes[stand.at]
    ends_there = [
        (line.key != stand.line, line.born, name)
        for name, line in state.lines.items()
        if line.tip == tip and state.is_same(line.owner, stand.line.owner)
    ]
    if ends_there and (min(ends_there)[-1], at) != (state.line, state.cursor):
        log.say(types.Switched(min(ends_there)[-1], at))
