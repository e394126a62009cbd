"""The state: all that a game's events add up to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType

import attrs
from rpds import HashTrieMap, HashTrieSet

from ..engine import Board, InputError
from ..engine.wording import near_miss, quote
from .tree import ROOT, Tree
from .types import Noted, Started

MAIN = "main"
_LINES_LISTED = 10


@attrs.frozen
class LineState:
    """A line ends at the node `tip`, and stands at `cursor`.

    The event `born` made it, which was a `Branched` or else a fork or the start.
    """

    tip: int
    cursor: int
    born: int
    branched: bool = False


_AT_THE_START = HashTrieMap({MAIN: LineState(ROOT, ROOT, born=1)})


@attrs.frozen
class State:
    """A game after `seq` events. The player stands on `line`, and sees `board`.

    Its collections are persistent: the next state shares them, and changes nothing in them.
    """

    start: Started
    board: Board
    tree: Tree
    seq: int = 1
    line: str = MAIN
    # Every leaf of the tree is some line's tip.
    lines: HashTrieMap[str, LineState] = _AT_THE_START
    former_names: HashTrieSet[str] = attrs.Factory(HashTrieSet)
    notes: HashTrieMap[int, Noted] = attrs.Factory(HashTrieMap)
    undos: int = 0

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
    def notes_by_node(self) -> Mapping[int, tuple[str, ...]]:
        """Each position's notes, oldest first."""
        texts: defaultdict[int, list[str]] = defaultdict(list)
        for _, note in sorted(self.notes.items()):
            texts[note.on].append(note.text)
        return MappingProxyType({node: tuple(found) for node, found in texts.items()})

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
