"""The merge: writing facts into a log as events, each under its author's signature.

First come the facts themselves. Then this copy's lines are reconciled with what all its facts now
come to. Nothing here moves the player, unless it is given a `Stance` or their line has gone.
"""

from typing import NamedTuple

import attrs

from . import types
from .draft import Draft
from .evolve import evolve
from .facts import AnyFact, Fact, Facts, with_positions
from .lines import line_ends
from .lines.reconcile import reconcile
from .names import is_provisional
from .notes import NoteKey, Register, revision_of
from .people import Author
from .positions import PositionId, PositionIds
from .state import LineKey, State
from .tree import ROOT

_WRITTEN_APART = types.Aliased | types.Moved | types.Reached | types.Counted


class Stance(NamedTuple):
    """Where a player stands, as any copy would name it: `at` a position of a line."""

    line: LineKey
    tip: PositionId
    at: PositionId


def stance(state: State) -> Stance:
    """Return where the player stands, as any copy would name it."""
    ids, line = PositionIds(state.tree), state.lines[state.line]
    return Stance(line.key, ids[line.tip], ids[line.cursor])


def events_for(state: State, new: Facts, stand: Stance | None = None) -> tuple[types.Event, ...]:
    """Return the events that add `new` facts to a state, and perhaps `stand` the player."""
    draft = _MergeDraft(state, new, stand)
    reconcile(draft, state, [*line_ends(state), *new.ends(draft.nodes)])
    if stand:
        _stand(draft, stand)
    draft.sign(state.writer)
    return tuple(draft.events)


def log_of_facts(
    start: types.Started, known: Facts, stand: Stance, writer: Author | None = None
) -> tuple[types.Event, ...]:
    """Return a whole log that holds these facts, and nothing of how they came about.

    It ends with the signature of its `writer`, if one is given.
    """
    state = evolve(None, start)
    draft = _MergeDraft(state, known, stand)
    reconcile(draft, state, known.ends(draft.nodes), is_new_log=True)
    _stand(draft, stand)
    draft.sign(writer or draft.state.writer)
    return start, *draft.events


class _MergeDraft(Draft):
    """A draft that begins with the `new` facts, all but where lines reach, which `reconcile` adds.

    `nodes` has the node of each position that they mention.
    """

    def __init__(self, state: State, new: Facts, stand: Stance | None) -> None:
        super().__init__(state, evolve)
        self.nodes = PositionIds(state.tree).find([*new.positions, *(stand[1:] if stand else ())])
        self._note_ids = {(key.on, key.id) for key in state.notes}
        for alias in new.of(types.Aliased):
            self.write(alias.event, alias.by)
        self._write_moves(new)
        for fact in new:
            if not isinstance(fact.event, _WRITTEN_APART):
                self._write_fact(fact)
        # After the take-backs and help, which may already add up to them.
        for totals in new.of(types.Counted):
            self._write_totals(totals.event, totals.by)

    def _write_moves(self, new: Facts) -> None:
        helps = {(fact.position, fact.by): fact.event.help for fact in new.of(types.Helped)}

        def write(play: Fact[types.Moved], to: PositionId) -> None:
            moved, help = play.event, helps.get((to, play.by))
            on = self.nodes[moved.on or ROOT]
            self.write(attrs.evolve(moved, on=on, help=help, time=moved.time or 0), play.by)
            self.nodes.setdefault(to, self.state.seq)

        repeated = []
        for play in new.of(types.Moved):
            if (to := play.position) in self.nodes:
                repeated.append(play)
            else:
                write(play, to)
        # By author, so that each signs once.
        for play in sorted(repeated, key=lambda play: str(play.by)):
            write(play, play.position)

    def _write_fact(self, fact: AnyFact) -> None:
        by, state = fact.by, self.state
        match event := with_positions(fact.event, self.nodes):
            case types.Helped(on, help) if state.tally_under(by.signature).helped.get(on) == help:
                pass
            # A version below 0 is a guess, for a line that has no other label.
            case types.Labelled() if (
                event.version < 0 and not state.labels_of(LineKey(by, event.id)).is_empty
            ):
                pass
            case types.Noted():
                self._write_note(event, by)
            case types.Deleted():
                self._write_tombstone(event, by)
            case _:
                self.write(event, by)

    def _write_note(self, note: types.Noted, by: Author) -> None:
        id, time = note.id or "", note.time or 0
        known = self.state.notes.get(NoteKey.of(note.on, id, by.signature)) or Register()
        if known.is_gone(revision := revision_of(note.version, note.text)):
            return
        self._note_ids.add((note.on, id))
        if revision not in known.texts or (known.time or 0, known.by) != (time, by.signature):
            self.write(attrs.evolve(note, time=time), by)

    def _write_tombstone(self, tombstone: types.Deleted, by: Author) -> None:
        on, id = tombstone.on, tombstone.id
        known = self.state.notes.get(NoteKey.of(on, id, by.signature))
        # Nobody withdraws another's note, as they would seem to if theirs has the same id.
        if known.is_gone(tombstone.revision or "") if known else (on, id) in self._note_ids:
            return
        self._note_ids.add((on, id))
        # A provisional note is no one's, so its tombstone needs no signature.
        self.write(tombstone, None if is_provisional(id) else by)

    def _write_totals(self, totals: types.Counted, by: Author) -> None:
        tally = self.state.tally_under(by.signature)
        highest = max(tally.takebacks, totals.takebacks), max(tally.hints, totals.hints)
        if highest != (tally.takebacks, tally.hints):
            self.write(types.Counted(*highest), by)


def _stand(draft: _MergeDraft, stand: Stance) -> None:
    """Stand there, unless this copy has more of that line and so the stance is out of date."""
    state, tip, at = draft.state, draft.nodes[stand.tip], draft.nodes[stand.at]
    ends_there = [
        (line.key != stand.line, line.born, name)
        for name, line in state.lines.items()
        if line.tip == tip and state.is_same(line.owner, stand.line.owner)
    ]
    if ends_there and (min(ends_there)[-1], at) != (state.line, state.cursor):
        draft.write(types.Switched(min(ends_there)[-1], at))
