"""The upcaster: it reads the events of older formats as today's.

Format 1 and records have no ids, so every copy derives them alike. Each old event becomes
exactly one new one, which keeps the numbers of positions. What is stored never changes.
`Dropped`, a few old fields and unsigned play stay as they are, and `evolve` applies them.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from attrs import evolve as replace

from . import types
from .errors import BadEventError
from .evolve import copied_note_id
from .facts import AnyFact, Facts
from .fold import fold
from .lines.identity import identities, next_version
from .names import MAIN, id_on, make_id, provisional_id
from .notes import EVERY_REVISION
from .people import name_in
from .positions import PositionIds
from .state import MAIN_ID, LineKey, State

_NUMBERED = re.compile(".+-[0-9]+")
_SOLVERS_NAME = re.compile("(solution|rescue)(-[0-9]+)*")


def upcast(
    events: Sequence[types.Event], times: Callable[[], Sequence[int]], state: State | None = None
) -> tuple[types.Event, ...]:
    """Return events that follow `state` in today's form. `times` gives the time of each."""
    if not any(_is_old(event) for event in events if type(event) is not types.Moved):
        return tuple(events)
    upcaster = _Upcaster(list(events), times())
    done = 0
    # An event that makes no sense is left as it is, for the caller's own fold to report.
    with suppress(BadEventError):
        for index, event in enumerate(events):
            if _is_old(event):
                state, done = fold(upcaster.events[done:index], state), index
                upcaster.events[index] = upcaster.convert(index, state)
    return tuple(upcaster.events)


def line_id(stored: str) -> str:
    """Upcast a line's id. Format 2 wrote `=name` for format 1's, and `?id` for a record's."""
    if stored.startswith("="):
        return make_id(stored[1:])
    return provisional_id(stored) if stored.startswith("?") else stored


def is_old_news(new: Facts, copy: State, ours: State) -> bool:
    """Whether all that an old `copy` adds to ours is what its own release's merge left out.

    That merge took a copy's moves, lines, notes and counts, but not their ids or times. So a file
    that was merged then still has facts that we lack, though nobody could see them arrive.
    """
    nodes = PositionIds(ours.tree).find(new.positions)
    labels = {*ours.lines, *(identity.label for identity in identities(ours).values())}
    # Release 1 passed over a line with no new move if its name was a numbered one, or taken.
    new_names = {
        copy.lines[name].key
        for name, (_, label) in identities(copy).items()
        if labels.isdisjoint((name, label)) and not _NUMBERED.fullmatch(name)
    }
    notes = {(note.on, note.id): note for note in ours.all_notes}

    def is_known(fact: AnyFact) -> bool:
        by, node = fact.by, nodes.get(fact.position)
        match fact.event:
            case _ if node is None:
                return False
            case types.Moved():
                return by.signature is None or by in ours.tree.plays(node)
            case types.Reached(id=id) | types.LetGo(id=id) | types.Labelled(id=id):
                return LineKey(by, id) in ours.labels or LineKey(by, id) not in new_names
            case types.Noted(id=str(id), text=text):
                return (node, id) in notes and notes[node, id].text == text
            case types.Deleted(id=id, revision=revision):
                return revision != EVERY_REVISION or (node, id) not in notes
            case types.Marked(since=since, mark=mark):
                return (node, nodes.get(since), mark) in ours.marks
            case types.Resigned():
                return False
        return True

    has_counts = all(
        ours.tally(name).takebacks >= len(tally.takeback_ids)
        and ours.tally(name).hints >= len(tally.helped)
        for name, tally in copy.tallies.items()
    )
    return has_counts and all(map(is_known, new))


def _is_old(event: types.Event) -> bool:
    match event:
        case types.Branched(id=None) | types.Forked(id=None) | types.Renamed(version=None):
            return True
        case types.Noted():
            return event.id is None or event.time is None
        case types.Deleted(with_line=True) | types.Edited(replaces=None):
            return True
        case types.Branched(id=str(id)):
            return line_id(id) != id
    return False


class _Upcaster:
    """Some old events only make sense with those that follow, so it has them all."""

    def __init__(self, events: list[types.Event], times: Sequence[int]) -> None:
        self.events, self._times = events, times
        self._edited = {event.id for event in events if isinstance(event, types.Edited)}
        self._last_noted: dict[tuple[int, str], int] = {}
        self._deletions: dict[tuple[int, str], list[int]] = {}
        for index, event in enumerate(events):
            if isinstance(event, types.Noted):
                self._last_noted[event.on, event.text] = index
            elif isinstance(event, types.Deleted):
                self._deletions.setdefault((event.on, event.id), []).append(index)
        # For each event, the first after it that is neither a move nor a new line.
        self._next_other = [len(events)] * len(events)
        for index in reversed(range(len(events) - 1)):
            adds = isinstance(events[index + 1], types.Moved | types.Branched)
            self._next_other[index] = self._next_other[index + 1] if adds else index + 1
        self._adding_until = 0

    def convert(self, index: int, state: State) -> types.Event:
        """Upcast the event at `index`, which meets `state`."""
        match event := self.events[index]:
            case types.Branched(id=None):
                return self._branched(event, index, state)
            case types.Branched(id=str(id)):
                # Lines that format 2 merged from format 1 may share an id, so they count as
                # a record's do. Only `main` is known for sure.
                is_main = line_id(id) == MAIN_ID and (event.label or event.line) == MAIN
                return replace(event, id=MAIN_ID if is_main else provisional_id(id, event.line))
            case types.Forked():
                return replace(event, id=id_on(state.board, state.seq, state.line))
            case types.Renamed(line) if line in state.lines:
                return replace(event, version=next_version(state, state.lines[line].key))
            case types.Noted(on) if on in state.tree:
                return self._noted(event, index, state)
            case types.Edited(on, id, text, version) if version > 0 and (
                key := state.writers_note(on, id)
            ):
                # It replaced whatever the note said, which a merge may have given this version too.
                rivals = (
                    one
                    for one, old in state.notes[key].texts.items()
                    if old.version >= version and old.text != text
                )
                return replace(event, replaces=next(rivals, str(version - 1)))
            case types.Deleted(on, id):
                # Format 3 wrote the note again if its line was restored.
                key = state.writers_note(on, id)
                texts = [one.text for one in state.notes[key].texts.values()] if key else []
                is_back = any(self._last_noted.get((on, text), 0) > index for text in texts)
                return replace(event, with_line=not is_back)
        return event

    def _branched(self, event: types.Branched, index: int, state: State) -> types.Branched:
        name, moves = event.line, self._moves_added_whole(index, state)
        # Release 1 saved the solver's lines in one step, under one of two names.
        solver = bool(moves and _SOLVERS_NAME.fullmatch(name))
        for at in moves if solver else ():
            if isinstance(moved := self.events[at], types.Moved):
                self.events[at] = replace(moved, solver=True)
        if moves and not solver:
            # Its merges added other copies' lines so, which may yet arrive under their own ids.
            return replace(event, id=provisional_id(name, state.seq))
        is_taken = (state.writer._replace(solver=solver), make_id(name)) in state.labels
        return replace(
            event, id=make_id(name, state.seq) if is_taken else make_id(name), solver=solver
        )

    def _moves_added_whole(self, index: int, state: State) -> range:
        """Return the indexes of a line's moves, if it was added in one step and not by hand.

        Such a step adds one or more lines, and within the second switches back to where it began.
        """
        events, end = self.events, self._next_other[index]
        back = types.Switched(state.line, state.cursor)
        if events[end : end + 1] == [back] and self._times[end] == self._times[index]:
            self._adding_until = end
        last = index + 1
        while last < self._adding_until and isinstance(events[last], types.Moved):
            last += 1
        return range(index + 1, last)

    def _noted(self, event: types.Noted, index: int, state: State) -> types.Noted:
        on, text = event.on, event.text
        derived = id_on(
            state.board_at(on), state.tree.depth(on), name_in(state.writer.signature), text
        )
        if event.id is None:
            return replace(event, id=derived, time=event.time or self._times[index])
        if event.id != derived or derived in self._edited:
            return event
        # Format 2 merged this note from a record, and deleted it if the real one arrived.
        id = copied_note_id(state.tree, on, text)
        for at in self._deletions.get((on, derived), ()):
            self.events[at] = types.Deleted(on, id)
        return replace(event, id=id)
