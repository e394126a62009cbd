"""Merging a copy of a game: the union of both copies' lines, moves and notes, by identity.

A union is the same in any order, so copies that have all heard from each other agree. What
arrives is said in its author's voice, with the same events as when it was first played.
"""

import attrs

from .commands import Merge
from .evolve import evolve
from .identities import derived_note_id, make_id, provisional
from .names import name_by_author
from .pairing import pair_lines, pair_nodes
from .state import LineState, NoteState, State
from .tree import ROOT, Author
from .types import (
    Branched,
    Counted,
    Deleted,
    Dropped,
    Edited,
    Event,
    Noted,
    Renamed,
    Resigned,
    Signed,
    Switched,
)


def merge(ours: State, command: Merge) -> tuple[Event, ...]:
    """The events that add what only the copy has, and leave the player where they stand."""
    union = _Union(ours, command.copy, command.by_name)
    # A record with no player says nothing of who made the moves that we have.
    credit = not command.by_name or command.copy.start.player is not None
    if credit:
        union.take_plays()
    union.carry_on_lines()
    union.take_renames()  # before new lines, which may want the names that this frees
    union.add_lines()
    union.take_renames()
    if credit:
        union.take_plays()
    union.take_notes()
    union.take_marks()
    union.take_tallies()
    union.stand_again()
    union.drop_lines()
    union.tidy_names()
    if command.follow:
        union.follow()
    return tuple(union.events)


class _Union:
    """`state` is ours after the `events` so far. `nodes` and `lines` give ours for theirs."""

    def __init__(self, ours: State, theirs: State, by_name: bool) -> None:
        self.before, self.state, self.theirs, self.by_name = ours, ours, theirs, by_name
        self.events: list[Event] = []
        self.nodes = pair_nodes(ours, theirs)
        # A line is followed by its `born`, which a rename does not change.
        pairs = pair_lines(ours, theirs, self.nodes, by_name)
        self.lines = {their_name: ours.lines[name].born for their_name, name in pairs.items()}
        self._names = {line.born: name for name, line in ours.lines.items()}

    def take_plays(self) -> None:
        """For moves that both have: who else played them, and with what help."""
        missing = [
            (author, node, moved)
            for their_node, node in self.nodes.items()
            if node != ROOT
            for author, moved in self.theirs.tree.plays(their_node).items()
            if (own := self.state.tree.plays(node).get(author)) is None
            or (moved.help and not own.help)
        ]
        for author, node, moved in sorted(missing, key=lambda play: (str(play[0]), play[1])):
            state = self.state
            line = state.line if state.tree.leads_to(node, state.tip) else state.line_through(node)
            self._stand(line, state.tree.parent(node))
            self._say(moved, author)

    def carry_on_lines(self) -> None:
        for their_name, born in self.lines.items():
            name, theirs = self._names[born], self.theirs.lines[their_name]
            tip = self.state.lines[name].tip
            if (depth := self.state.tree.depth(tip)) < self.theirs.tree.depth(theirs.tip):
                self._stand(name, tip)
                self._play(theirs, self.theirs.tree.ancestor(theirs.tip, depth))

    def add_lines(self) -> None:
        new = {name: line for name, line in self.theirs.oldest_first.items() if self._is_new(name)}
        # Their labels are reserved, so that no suffix takes the place of a name that is free.
        wanted = {line.label: line.owner.name for line in new.values()}
        for their_name, line in new.items():
            start, name = line.tip, line.label
            while start not in self.nodes:
                start = self.theirs.tree.parent(start)
            if name in self.state.lines:
                name = name_by_author(name, line.owner.name, wanted | self.state.owners)
            id = (
                provisional(make_id(self.theirs.board_at(line.tip), name))
                if self.by_name
                else line.id
            )
            label = None if name == line.label else line.label
            self._say(Branched(name, self.nodes[start], id, label), line.owner)
            self.lines[their_name], self._names[self.state.seq] = self.state.seq, name
            self._play(line, start)

    def _is_new(self, their_name: str) -> bool:
        line = self.theirs.lines[their_name]
        # A reply has an empty `main` beside the line that it is about.
        unused = line.tip == ROOT and line.born == 1 and self.by_name
        tip = self.nodes.get(line.tip)
        let_go = tip is not None and self._was_dropped(line.id, tip)
        return not (their_name in self.lines or unused or let_go)

    def _play(self, line: LineState, after: int) -> None:
        for node in self.theirs.tree.path(line.tip, after):
            # The solver's plays follow later, lest a person seem to have taken its moves.
            author, moved = self.theirs.tree.play(node, line.owner)
            self._say(moved, author)
            self.nodes[node] = self.state.cursor

    def take_renames(self) -> None:
        theirs = self.theirs
        for naming, _ in sorted(theirs.namings.items(), key=lambda pair: pair[1]):
            renamed = (
                self._names[born]
                for their_name, born in self.lines.items()
                if (line := theirs.lines[their_name]).id == naming.id
                and theirs.tree.leads_to(naming.on, line.tip)
            )
            if (old := next(renamed, None)) is None:
                continue
            line, on, name = self.state.lines[old], self.nodes[naming.on], old
            if naming._replace(id=line.id, on=on) in self.state.namings:
                continue
            is_later = (naming.version, naming.label) > (line.version, line.label)
            if is_later and naming.label != line.label:
                others = {other: by for other, by in self.state.owners.items() if other != old}
                name = name_by_author(naming.label, line.owner.name, others)
            self._rename(Renamed(old, name, naming.label, on, naming.version))

    def take_notes(self) -> None:
        for notes in self.theirs.notes_by_node.values():
            for note in notes:
                self._take_note(note._replace(on=self.nodes[note.on]))
        for node, id in sorted(key for key, note in self.theirs.notes.items() if note is None):
            key = self.nodes[node], id
            if key not in self.state.notes:
                self._say(Deleted(*key))
            elif own := self.state.notes[key]:
                self._say(Deleted(*key), Author(own.by))

    def _take_note(self, note: NoteState) -> None:
        key, author = (note.on, note.id), Author(note.by)
        own = self.state.notes.get(key)
        if key not in self.state.notes and not self._make_way(note):
            return
        older = own and note.time and note.time < (own.time or note.time + 1)
        if key not in self.state.notes or older:
            self._say(Noted(note.on, note.text, note.id, note.time), author)
        own = self.state.notes[key]
        if own and (note.version, note.text) > (own.version, own.text):
            self._say(Edited(note.on, note.id, note.text, note.version), author)

    def _make_way(self, note: NoteState) -> bool:
        """Whether to take a note. A record's copy of one gives way to the real one."""
        for own in self.before.notes_by_node.get(note.on, ()):
            # A record does not say whose each of its notes is.
            if own.text == note.text and (self.by_name or own.by == note.by):
                if self.by_name or self._is_from_a_record(note):
                    return False
                if self._is_from_a_record(own) and self.state.notes[own.on, own.id]:
                    self._say(Deleted(own.on, own.id))
        return True

    def _is_from_a_record(self, note: NoteState) -> bool:
        board, depth = self.state.board_at(note.on), self.state.tree.depth(note.on)
        return note.time is None and note.id == derived_note_id(board, depth, note.by, note.text)

    def take_marks(self) -> None:
        for mark in sorted(self.theirs.marks, key=attrs.astuple):
            ours = attrs.evolve(mark, on=self.nodes[mark.on], since=self.nodes[mark.since])
            if ours not in self.state.marks:
                self._say(ours)

    def take_tallies(self) -> None:
        """Undos are not copied, so each count is the higher of the two copies'."""
        names = {*self.state.results.tallies, *self.theirs.results.tallies}
        for name in sorted(names, key=str):
            old, theirs, now = (
                s.results.tally(name) for s in (self.before, self.theirs, self.state)
            )
            if theirs.resigned and not now.resigned:
                self._say(Resigned(), Author(name))
            counts = max(old.takebacks, theirs.takebacks), max(old.hints, theirs.hints)
            if counts != (now.takebacks, now.hints):
                self._say(Counted(*counts), Author(name))

    def stand_again(self) -> None:
        """Put each line back where it stood; one that stood at its tip stays at its tip."""
        current = self.before.lines[self.before.line]
        for old in self.before.oldest_first.values():
            line = self.state.lines[name := self._names[old.born]]
            node = line.tip if old.cursor == old.tip else old.cursor
            if old is not current and line.cursor != node:
                self._stand(name, node)
        self._stand(self._names[current.born], current.cursor)

    def drop_lines(self) -> None:
        """Let go of what their forks let go, unless no other line here holds its moves."""
        for id, their_tip in sorted(self.theirs.dropped):
            tip = self.nodes[their_tip]
            for name, line in self.state.oldest_first.items():
                if line.id == id and self.state.tree.leads_to(line.tip, tip):
                    self._drop(name, line, tip)
            if (id, tip) not in self.state.dropped:
                self._say(Dropped(id, tip))

    def _drop(self, name: str, line: LineState, tip: int) -> None:
        state = self.state
        others = {other: each for other, each in state.oldest_first.items() if other != name}
        holders = [
            other for other, each in others.items() if state.tree.leads_to(line.tip, each.tip)
        ]
        if not holders:
            return
        heir = next((other for other, each in others.items() if each.label == name), None)
        if name == state.line:
            self._stand(heir if heir in holders else holders[0], line.cursor)
        self._say(Dropped(line.id, tip, name))
        del self._names[line.born]
        if heir:
            self._rename(Renamed(heir, name, version=0))

    def _was_dropped(self, id: str, tip: int) -> bool:
        ends = (end for dropped, end in self.state.dropped if dropped == id)
        return any(self.state.tree.leads_to(tip, end) for end in ends)

    def follow(self) -> None:
        """Stand where they stand, unless we have more of that line, and so theirs is older."""
        name = self._names.get(self.lines.get(self.theirs.line, 0))
        if name and self.state.lines[name].tip == self.nodes[self.theirs.tip]:
            self._stand(name, self.nodes[self.theirs.cursor])

    def tidy_names(self) -> None:
        """A line that had to take a number gives it up, if the merge has freed its own name."""
        if not self.events:
            return
        for _ in range(2):  # a rename may free the name that an older line wants
            for name, line in self.state.oldest_first.items():
                numbered = name.removeprefix(f"{line.label}-").isdecimal()
                if numbered and line.label not in self.state.lines:
                    self._rename(Renamed(name, line.label, version=0))

    def _rename(self, event: Renamed) -> None:
        self._say(event)
        self._names[self.state.lines[event.name].born] = event.name

    def _stand(self, name: str, node: int) -> None:
        if (name, node) != (self.state.line, self.state.cursor):
            self._say(Switched(name, node))

    def _say(self, event: Event, author: Author | None = None) -> None:
        if author and author != self.state.writer:
            self._say(Signed(*author))
        self.events.append(event)
        self.state = evolve(self.state, event)
