"""`events_for`: the events that say some facts in a log. A merge says those that it lacks.

First each fact is written in its author's name. Then the lines of this copy are brought into
step with what all its facts now come to. Nothing here moves the player, unless asked to.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import attrs

from .evolve import evolve
from .facts import (
    Fact,
    Facts,
    HadHelp,
    LastLine,
    LineLabel,
    LineReach,
    MarkClaim,
    NoteText,
    Played,
    PositionId,
    Resignation,
    TakeBack,
    Totals,
    WasShown,
)
from .lines import Identity, LineEnd, Lines, identities, line_ends, position_ids, tips_by_key
from .names import MAIN, name_by_author, suffixed
from .state import LineKey, NoteKey, State
from .tree import Author
from .types import (
    Counted,
    Deleted,
    Edited,
    Event,
    Helped,
    Labelled,
    LeftOff,
    LetGo,
    Marked,
    Moved,
    Noted,
    Reached,
    Removed,
    Renamed,
    Resigned,
    Signed,
    Started,
    Switched,
    TookBack,
)


class Stance(NamedTuple):
    """Where a player stands, as any copy would name it: `at` a position of a line."""

    line: LineKey
    tip: PositionId
    at: PositionId


def stance(state: State) -> Stance:
    ids, line = position_ids(state.tree), state.lines[state.line]
    return Stance(line.key, ids[line.tip], ids[line.cursor])


def events_for(state: State, new: Facts, stand: Stance | None = None) -> tuple[Event, ...]:
    """The events that add facts which a state lacks, and perhaps `stand` the player somewhere."""
    log = _Log(state)
    log.say_facts(new)
    lines = Lines(log.state)
    wanted = lines.to_show([*line_ends(state), *log.ends(new)])
    _bring_into_step(log, lines.identify(wanted), wanted, _names_here(state, lines, wanted))
    if stand:
        _stand(log, stand)
    return tuple(log.events)


def log_of_facts(start: Started, known: Facts, stand: Stance) -> tuple[Event, ...]:
    """A whole log that says these facts, and nothing of how they came about."""
    log = _Log(evolve(None, start))
    log.say_facts(known)
    lines = Lines(log.state)
    wanted = lines.to_show(log.ends(known))
    # So that lines keep their order, the `main` that a game begins with stays only if it is first.
    names = _names_here(log.before, lines, wanted[:1])
    _bring_into_step(log, lines.identify(wanted), wanted, names)
    _stand(log, stand)
    return start, *log.events


class _Log:
    """The `events` written so far, which lead from the state `before` to `state`."""

    def __init__(self, state: State) -> None:
        self.before, self.state, self.events = state, state, list[Event]()
        self.nodes = {id: node for node, id in position_ids(state.tree).items()}
        self._note_ids = {(key.on, key.id) for key in state.notes}

    def say(self, event: Event, by: Author | None = None) -> None:
        if by and by != self.state.writer:
            self.say(Signed(*by))
        self.events.append(event)
        self.state = evolve(self.state, event)

    def ends(self, new: Facts) -> list[LineEnd]:
        """Where the lines of some facts reach, and those that forks have let go."""
        reached = [LineEnd(fact.line, self.nodes[fact.on]) for fact in new.of(LineReach)]
        return [*reached, *(LineEnd(*end) for end in sorted(self.state.let_go, key=str))]

    def say_facts(self, new: Facts) -> None:
        """All but where lines reach, which depends on all the facts together."""
        self._say_moves(new)
        for fact in new:
            self._say_fact(fact)
        # After the take-backs and help, which may already add up to them.
        for totals in new.of(Totals):
            self._say_totals(totals)

    def _say_moves(self, new: Facts) -> None:
        helps = {(fact.on, Author(fact.by)): fact.help for fact in new.of(HadHelp)}

        def say(play: Played) -> None:
            on, help = self.nodes[play.before], helps.get((play.on, play.by))
            self.say(Moved(play.move, play.auto, help, on=on, time=play.time), play.by)
            self.nodes.setdefault(play.on, self.state.seq)

        repeated = []
        for play in new.of(Played):
            if play.on in self.nodes:
                repeated.append(play)
            else:
                say(play)
        # By author, so that each signs once.
        for play in sorted(repeated, key=lambda play: str(play.by)):
            say(play)

    def _say_fact(self, fact: Fact) -> None:
        nodes = self.nodes
        match fact:
            case HadHelp(on, by, help) if self.state.tally(by).helped.get(nodes[on]) != help:
                self.say(Helped(nodes[on], help), Author(by))
            case WasShown(on, by, what):
                self.say(attrs.evolve(what, on=nodes[on]), Author(by))
            case LineReach(line, on, let_go=True):
                self.say(LetGo(line.id, nodes[on]), line.owner)
            # A version below 0 is a guess, for a line that has no other label.
            case LineLabel(line, on, version, label) if (
                version >= 0 or line not in self.state.labels
            ):
                self.say(Labelled(line.id, nodes[on], version, label), line.owner)
            case NoteText():
                self._say_note(fact)
            case MarkClaim(on, since, mark, by, saved, version, withdrawn):
                marked = Marked(nodes[on], nodes[since], mark, saved, version, withdrawn)
                self.say(marked, Author(by))
            case LastLine(by, on, turn):
                self.say(LeftOff(nodes[on], turn), Author(by))
            case TakeBack(by, id):
                self.say(TookBack(id), Author(by))
            case Resignation(by):
                self.say(Resigned(), Author(by))

    def _say_note(self, fact: NoteText) -> None:
        on, by = self.nodes[fact.on], Author(fact.by)
        key = NoteKey.of(on, fact.id, fact.by)
        known = self.state.notes.get(key)
        if key in self.state.notes and not known:
            return
        is_anothers = not known and (on, fact.id) in self._note_ids
        self._note_ids.add((on, fact.id))
        if fact.text is None:
            # Nobody withdraws another's note, as they would seem to if theirs has the same id.
            if not is_anothers:
                self.say(Deleted(on, fact.id), by)
            return
        if not known or (known.time or 0, known.by) != (fact.time, fact.by):
            self.say(Noted(on, fact.text, fact.id, fact.time), by)
        has = (known.version, known.text) if known else (0, fact.text)
        if has != (fact.version, fact.text):
            self.say(Edited(on, fact.id, fact.text, fact.version), by)

    def _say_totals(self, totals: Totals) -> None:
        tally = self.state.tally(totals.by)
        highest = max(tally.takebacks, totals.takebacks), max(tally.hints, totals.hints)
        if highest != (tally.takebacks, tally.hints):
            self.say(Counted(*highest), Author(totals.by))


def _bring_into_step(
    log: _Log, now: dict[LineEnd, Identity], wanted: Sequence[LineEnd], names: dict[LineEnd, str]
) -> None:
    """Remove, rename, carry on and add lines until they are the `wanted` ones.

    Those that this copy has already, in whole or in part, have their `names`.
    """
    state, new_names = log.state, _new_names(log.before, names, wanted, now)
    kept, taken = set(names.values()), set(new_names.values())
    for name in state.oldest_first:
        if name not in kept and name != state.line:
            log.say(Removed(name))
    # A line whose name goes to another steps aside first, as two lines may be swapping names.
    aside, spare = dict[str, str](), _spare_names(taken | set(state.lines))
    stays = {name for end, name in names.items() if new_names[end] == name}
    for name in log.state.oldest_first:
        if name in taken and name not in stays:
            aside[name] = next(spare)
            log.say(Renamed(name, aside[name], version=0))
    leaving = None if state.line in kept else log.state.line

    for end in wanted:
        name = new_names[end]
        if end in names and (old := aside.get(names[end], names[end])) != name:
            log.say(Renamed(old, name, version=0))
        if end not in names or log.state.lines[name].tip != end.tip:
            log.say(Reached(name, end.tip, end.key.id), end.key.owner)
    if leaving:
        log.say(Switched(*_heir(log.state, leaving)))
        log.say(Removed(leaving))


def _names_here(state: State, lines: Lines, wanted: Sequence[LineEnd]) -> dict[LineEnd, str]:
    tips = {key: lines.in_order(nodes) for key, nodes in tips_by_key(wanted).items()}
    names: dict[LineEnd, str] = {}
    for name, line in state.oldest_first.items():
        if tip := lines.first_through(line.owned, tips.get(line.key, [])):
            names.setdefault(LineEnd(line.key, tip), name)
    return names


def _new_names(
    before: State,
    names: dict[LineEnd, str],
    wanted: Sequence[LineEnd],
    now: dict[LineEnd, Identity],
) -> dict[LineEnd, str]:
    """A line keeps its name while its label stays. Any other takes its label, if that is free."""
    was = identities(before)
    new_names = {end: name for end, name in names.items() if was[name].label == now[end].label}
    owners = {name: end.key.owner.name for end, name in new_names.items()}
    unnamed = [end for end in wanted if end not in new_names]
    for end in unnamed:
        if now[end].label not in owners:
            new_names[end], owners[now[end].label] = now[end].label, end.key.owner.name
    for end in unnamed:
        if end not in new_names:
            new_names[end] = name_by_author(now[end].label, end.key.owner.name, owners)
            owners[new_names[end]] = end.key.owner.name
    return new_names


def _spare_names(taken: set[str]) -> Iterator[str]:
    return (name for number in count() if (name := suffixed(MAIN, f"0{number}")) not in taken)


def _heir(state: State, leaving: str) -> tuple[str, int]:
    """Where to stand instead of on a line that is going: there still, on its owner's other line."""
    old = state.lines[leaving]
    through = [
        (line.owner != old.owner, line.born, name)
        for name, line in state.lines.items()
        if name != leaving and state.tree.leads_to(old.cursor, line.tip)
    ]
    return min(through)[-1], old.cursor


def _stand(log: _Log, stand: Stance) -> None:
    """Stand there, unless this copy has more of that line and so the stance is out of date."""
    state, tip, at = log.state, log.nodes[stand.tip], log.nodes[stand.at]
    ends_there = [
        (line.key != stand.line, line.born, name)
        for name, line in state.lines.items()
        if (line.owner, line.tip) == (stand.line.owner, tip)
    ]
    if ends_there and (min(ends_there)[-1], at) != (state.line, state.cursor):
        log.say(Switched(min(ends_there)[-1], at))
