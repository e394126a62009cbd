"""The state: all that a game's events add up to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

import attrs
from rpds import HashTrieMap, HashTrieSet

from ..engine import Board, InputError, Remedy
from ..engine.wording import near_miss, quote
from .names import MAIN, is_provisional, make_id
from .tallies import Tally
from .tree import Author, Tree
from .types import Glyph, Hinted, Mark, Marked, Shown, Started

# The id of the line that every game begins with.
MAIN_ID = make_id(MAIN)

_LINES_LISTED = 10
_NO_PART = Tally()


class LineKey(NamedTuple):
    """What every copy knows a line by. With its owner in it, nobody can name another's line."""

    owner: Author
    id: str


class LineState(NamedTuple):
    """A line ends at the node `tip`, and stands at `cursor`. The event `born` made it.

    Its owner took it as far as `owned`. That is its tip, unless a log shows someone else
    carrying it on, which `decide` does not allow.
    """

    tip: int
    cursor: int
    born: int
    id: str
    owner: Author
    owned: int

    @property
    def key(self) -> LineKey:
        return LineKey(self.owner, self.id)

    @property
    def end(self) -> LineEnd:
        return LineEnd(self.key, self.tip)


class LineEnd(NamedTuple):
    """One line. Copies may have carried a key on in different ways, each to a tip of its own."""

    key: LineKey
    tip: int


class Deletion(NamedTuple):
    """Whether a line is deleted, after `version` changes of mind."""

    version: int = 0
    holds: bool = False


class NoteKey(NamedTuple):
    """What every copy knows a note by. A provisional note's `owner` is None: it is anyone's."""

    on: int
    id: str
    owner: str | None

    @staticmethod
    def of(on: int, id: str, by: str | None) -> NoteKey:
        return NoteKey(on, id, None if is_provisional(id) else by)


class NoteState(NamedTuple):
    """A note on the node `on`, after `version` edits. The event `changed` gave it its text."""

    on: int
    id: str
    text: str
    by: str | None
    time: int | None
    born: int
    changed: int
    version: int = 0

    @property
    def key(self) -> NoteKey:
        return NoteKey.of(self.on, self.id, self.by)


class MarkKey(NamedTuple):
    on: int
    since: int
    mark: Mark


# The labels that a line has been given, by the node it passed and the version. None is withdrawn.
Labels: TypeAlias = "HashTrieMap[tuple[int, int], str | None]"


# Without slots, which would make each of its many fields slower to set.
@attrs.frozen(slots=False)
class State:
    """A game after `seq` events. The player stands on `line`, and sees `board`.

    Its collections are persistent: the next state shares them, and changes nothing in them.
    """

    start: Started
    board: Board
    tree: Tree
    # By their names in this copy. Every leaf of the tree is the tip of one, or of a deleted one.
    lines: HashTrieMap[str, LineState]
    labels: HashTrieMap[LineKey, Labels]
    # Whose the next event is.
    writer: Author
    line: str = MAIN
    seq: int = 1
    # Each line that a fork did not keep, with its tip.
    let_go: HashTrieSet[LineEnd] = attrs.Factory(HashTrieSet)
    # Lines that are deleted in every copy, and those of others that are hidden only in this one.
    deleted: HashTrieMap[LineEnd, Deletion] = attrs.Factory(HashTrieMap)
    hidden: HashTrieSet[LineEnd] = attrs.Factory(HashTrieSet)
    # A deleted note is None, so that no copy can bring it back.
    notes: HashTrieMap[NoteKey, NoteState | None] = attrs.Factory(HashTrieMap)
    # The notes that went with a deleted line, by node, author and text. They are no facts.
    set_aside: HashTrieMap[tuple[int, str | None, str], NoteState] = attrs.Factory(HashTrieMap)
    # For each node, each person's glyph with its version.
    glyphs: HashTrieMap[int, HashTrieMap[str | None, tuple[int, Glyph | None]]] = attrs.Factory(
        HashTrieMap
    )
    # The latest word on each mark, and who gave it.
    marks: HashTrieMap[MarkKey, tuple[Marked, str | None]] = attrs.Factory(HashTrieMap)
    # What the solver has shown, and to whom.
    shown: HashTrieSet[tuple[Hinted | Shown, str | None]] = attrs.Factory(HashTrieSet)
    tallies: HashTrieMap[str | None, Tally] = attrs.Factory(HashTrieMap)

    @property
    def cursor(self) -> int:
        """The node where the player stands."""
        return self.lines[self.line].cursor

    @property
    def tip(self) -> int:
        """The node where the current line ends."""
        return self.lines[self.line].tip

    @property
    def at(self) -> int:
        """How many moves lead to where the player stands."""
        return self.tree.depth(self.cursor)

    @property
    def oldest_first(self) -> dict[str, LineState]:
        """The lines, in the order they were made."""
        return dict(sorted(self.lines.items(), key=lambda named: named[1].born))

    @property
    def trunk_first(self) -> dict[str, LineState]:
        """The lines as they are listed: `main`, which the others leave, and then oldest first."""
        return ({MAIN: self.lines[MAIN]} if MAIN in self.lines else {}) | self.oldest_first

    @property
    def out_of_view(self) -> list[LineEnd]:
        """The lines that are deleted or hidden."""
        deleted = {end for end, deletion in self.deleted.items() if deletion.holds}
        return sorted(deleted.union(self.hidden), key=str)

    @property
    def owners(self) -> dict[str, str | None]:
        """Whose each line is, by its name."""
        return {name: line.owner.name for name, line in self.lines.items()}

    @cached_property
    def notes_by_node(self) -> Mapping[int, tuple[NoteState, ...]]:
        """Each position's notes, oldest first."""
        found: defaultdict[int, list[NoteState]] = defaultdict(list)
        for note in sorted(
            filter(None, self.notes.values()), key=lambda note: (note.time or 0, note.born)
        ):
            found[note.on].append(note)
        return MappingProxyType({node: tuple(notes) for node, notes in sorted(found.items())})

    @property
    def standing_marks(self) -> dict[MarkKey, str | None]:
        """The marks that have not been withdrawn, each with its author."""
        return {key: by for key, (marked, by) in sorted(self.marks.items()) if not marked.withdrawn}

    def tally(self, name: str | None) -> Tally:
        return self.tallies.get(name) or _NO_PART

    def glyph_by(self, node: int, by: str | None) -> tuple[int, Glyph | None]:
        """A person's glyph for a move, after its version."""
        given = self.glyphs.get(node)
        return (given.get(by) if given else None) or (0, None)

    def glyphs_on(self, node: int) -> dict[str | None, Glyph]:
        given = sorted((self.glyphs.get(node) or {}).items(), key=lambda one: one[0] or "")
        return {by: glyph for by, (_, glyph) in given if glyph}

    def may_change(self, owner: str | None) -> bool:
        """What has a name on it is changed by that person alone, and the rest by any writer."""
        return owner in (None, self.writer.name)

    def board_at(self, node: int) -> Board:
        return self.board if node == self.cursor else self.tree.board(node)

    def find_line(self, name: str) -> LineState:
        """Raises `InputError`, with the names that there are, if there is no such line."""
        if name not in self.lines:
            names = list(self.oldest_first)
            listed = ", ".join(names[:_LINES_LISTED]) + (", ..." if names[_LINES_LISTED:] else ".")
            guess = near_miss(name, names)
            raise InputError(
                f"there is no line {quote(name)}", f"{guess or ''} The lines are {listed}".lstrip()
            )
        return self.lines[name]

    def line_through(self, node: int) -> str:
        """The first line that passes a node. Raises `InputError` if only deleted ones do."""
        for name, line in self.trunk_first.items():
            if self.tree.leads_to(node, line.tip):
                return name
        raise InputError("that position is on a deleted line", "Restore the line first.")

    def is_held(self, node: int) -> bool:
        """Whether some line passes a node."""
        ends_there = (line.tip == node for line in self.lines.values())
        return bool(self.tree.children(node)) or any(ends_there)

    def find_note(self, id: str) -> NoteState:
        """The note whose id is this, or starts with it. Raises `InputError` unless there is one."""
        start = id.strip().lower()
        found = [
            note for note in self.notes.values() if note and start and note.id.startswith(start)
        ]
        if len({note.id for note in found}) != 1:
            problem = "more than one note's id starts with" if found else "there is no note"
            raise InputError(f"{problem} {quote(id)}", remedy=Remedy("list-lines"))
        return min(found, key=lambda note: (not self.may_change(note.key.owner), note.born))

    def writers_note(self, on: int, id: str) -> NoteState | None:
        """The note with this id that the writer may change, if there is one."""
        own = NoteKey(on, id, self.writer.name)
        return self.notes.get(own if own in self.notes else NoteKey(on, id, None))
