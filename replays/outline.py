"""A game's lines, arranged by where each leaves another."""

from bisect import bisect_left
from collections import defaultdict

import attrs

from ..engine import Status, status
from ..events.boards import boards_at
from ..events.history import History
from ..events.tree import ROOT


@attrs.frozen
class Line:
    """A line of play. It shares its first `forks_at` moves with the older line `parent`.

    It stands `at` a move and ends after `length`, with `status`. `notes` pairs move numbers with
    texts, and leaves out those on the moves that it shares.
    """

    name: str
    parent: str | None
    forks_at: int
    length: int
    at: int
    status: Status
    current: bool
    notes: tuple[tuple[int, str], ...]


class _Claims:
    """Which line reached each node first, kept as runs of nodes."""

    def __init__(self, history: History, first_line: str) -> None:
        self._tree = history.tree
        self._runs: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
        self._runs[ROOT].append((ROOT, first_line))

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

    def owner(self, node: int) -> str:
        runs = self._runs[self._tree.stretch(node).first]
        return runs[bisect_left(runs, (node, ""))][1]


def outline(history: History) -> list[Line]:
    """Every line, oldest first. Passes each move of the game once."""
    depth, first = history.tree.depth, next(iter(history.lines))
    claims = _Claims(history, first)
    forks = {name: claims.claim(line.tip, name) for name, line in history.lines.items()}
    notes: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for node in sorted(history.notes):
        notes[claims.owner(node)] += [(depth(node), text) for text in history.notes[node]]
    boards = boards_at(history, (line.tip for line in history.lines.values()))
    return [
        Line(
            name,
            None if name == first else claims.owner(forks[name]),
            depth(forks[name]),
            depth(tip),
            depth(cursor),
            status(boards[tip]),
            name == history.line,
            tuple(notes[name]),
        )
        for name, (tip, cursor) in history.lines.items()
    ]
