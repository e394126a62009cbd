"""The state: all that a game's events add up to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

import attrs
from rpds import HashTrieMap, HashTrieSet

from ..engine import Board, InputError, Move, Remedy
from ..engine.wording import near_miss, quote
from .results import NO_RESULTS, Results
from .tree import Author, Tree
from .types import Marked, Started

MAIN = "main"
_LINES_LISTED = 10


class LineState(NamedTuple):
    """A line ends at the node `tip`, and stands at `cursor`. The event `born` made it.

    `id` and `owner` are the same in every copy of the game. So is `label`, its name after
    `version` renames, though a copy in which that is taken calls the line something else.
    """

    tip: int
    cursor: int
    born: int
    id: str
    owner: Author
    label: str
    version: int = 0


class Naming(NamedTuple):
    """A rename as it travels: that of whichever line with this `id` passes the node `on`."""

    id: str
    on: int
    version: int
    label: str


class NoteState(NamedTuple):
    """A note on the node `on`, after `version` edits, the last at `seq` number `changed`."""

    on: int
    id: str
    text: str
    by: str | None
    time: int | None
    born: int
    changed: int
    version: int = 0


# Without slots, which would make each of its many fields slower to set.
@attrs.frozen(slots=False)
class State:
    """A game after `seq` events. The player stands on `line`, and sees `board`.

    Its collections are persistent: the next state shares them, and changes nothing in them.
    """

    start: Started
    board: Board
    tree: Tree
    # Every leaf of the tree is some line's tip.
    lines: HashTrieMap[str, LineState]
    line: str = MAIN
    seq: int = 1
    signed: Author | None = None
    # By node and id. A deleted note is None, so that no copy can bring it back.
    notes: HashTrieMap[tuple[int, str], NoteState | None] = attrs.Factory(HashTrieMap)
    # Each rename, with its `seq`; and the id and tip of each line that a fork let go.
    namings: HashTrieMap[Naming, int] = attrs.Factory(HashTrieMap)
    dropped: HashTrieSet[tuple[str, int]] = attrs.Factory(HashTrieSet)
    # Who was shown which move at which node.
    hints: HashTrieSet[tuple[str | None, int, Move]] = attrs.Factory(HashTrieSet)
    marks: HashTrieSet[Marked] = attrs.Factory(HashTrieSet)
    results: Results = NO_RESULTS

    @property
    def writer(self) -> Author:
        """Whose the next event is. Format 1 signs nothing: there the line tells the solver."""
        return self.signed or Author(self.start.player, self.lines[self.line].owner.solver)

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

    @cached_property
    def notes_by_node(self) -> Mapping[int, tuple[NoteState, ...]]:
        """Each position's notes, oldest first."""
        found: defaultdict[int, list[NoteState]] = defaultdict(list)
        for note in sorted(
            filter(None, self.notes.values()), key=lambda note: (note.time or 0, note.born)
        ):
            found[note.on].append(note)
        return MappingProxyType({node: tuple(notes) for node, notes in sorted(found.items())})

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
        """The oldest line that passes a node."""
        lines = self.oldest_first.items()
        return next(name for name, line in lines if self.tree.leads_to(node, line.tip))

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
        return min(found)

    @property
    def owners(self) -> dict[str, str | None]:
        """Whose each line is, by its name."""
        return {name: line.owner.name for name, line in self.lines.items()}
