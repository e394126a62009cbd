"""A game's lines, arranged by where each leaves another."""

from bisect import bisect_left
from collections import defaultdict

import attrs

from ...engine import Status, status
from ...events import State
from ...events.tree import ROOT, Tree
from ...events.types import Mark
from .notes import Note, public_note


@attrs.frozen
class Line:
    """A line of play. It shares its first `forks_at` moves with the older line `parent`.

    It stands `at` a move and ends after `length`, with `status`. `notes` pairs move numbers with
    texts, and leaves out those on the moves that it shares; `comments` gives the same in full.
    It is `by` a person, or the `solver` made it for them. It is `new` if the latest import brought
    it or carried it on. `marks` gives the first and last move of each marked stretch, and its mark.
    """

    name: str
    parent: str | None
    forks_at: int
    length: int
    at: int
    status: Status
    current: bool
    notes: tuple[tuple[int, str], ...]
    comments: tuple[Note, ...] = ()
    by: str | None = None
    solver: bool = False
    new: bool = False
    marks: tuple[tuple[int, int, Mark], ...] = ()


class _Claims:
    """Which line reached each node first, kept as runs of nodes."""

    def __init__(self, tree: Tree, first_line: str) -> None:
        self._tree = tree
        self._runs: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
        self._runs[tree.stretch(ROOT).first].append((ROOT, first_line))

    def claim(self, node: int, line: str) -> int:
        """Give `line` the unclaimed nodes up to `node`, and return the last one already claimed."""
        while True:
            stretch = self._tree.stretch(node)
            runs = self._runs[stretch.first]
            reached = runs[-1][0] if runs else 0
            if node > reached:
                runs.append((node, line))
            if reached:
                return min(node, reached)
            node = stretch.parent

    def claimant(self, node: int) -> str:
        runs = self._runs[self._tree.stretch(node).first]
        return runs[bisect_left(runs, (node, ""))][1]


def outline(state: State, arrived: range) -> list[Line]:
    """Every line, oldest first. The events that `arrived` are those of the latest import."""
    tree, lines = state.tree, state.oldest_first
    first = next(iter(lines))
    claims = _Claims(tree, first)
    forks = {name: claims.claim(line.tip, name) for name, line in lines.items()}
    notes: defaultdict[str, list[Note]] = defaultdict(list)
    for node, there in state.notes_by_node.items():
        notes[claims.claimant(node)] += [public_note(state, note, arrived) for note in there]
    marks: defaultdict[str, set[tuple[int, int, Mark]]] = defaultdict(set)
    # A stretch is marked again if a later review saves more of it.
    for one in state.marks:
        first_move, last_move = tree.depth(one.since) + 1, tree.depth(one.on)
        marks[claims.claimant(one.on)].add((first_move, last_move, one.mark))
    return [
        Line(
            name=name,
            parent=None if name == first else claims.claimant(forks[name]),
            forks_at=tree.depth(forks[name]),
            length=tree.depth(line.tip),
            at=tree.depth(line.cursor),
            status=status(state.board_at(line.tip)),
            current=name == state.line,
            notes=tuple((note.at, note.text) for note in notes[name]),
            comments=tuple(notes[name]),
            by=line.owner.name,
            solver=line.owner.solver,
            new=line.born in arrived or line.tip in arrived,
            marks=tuple(sorted(marks[name])),
        )
        for name, line in lines.items()
    ]
