"""The rows of the move list: a line's moves, with its notes and the lines that leave it."""

import textwrap
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import chop_cells

from ...replays import Line
from ..terminal import plain
from .words import signed


class MoveRow(NamedTuple):
    """Move `at`; or, below that move, one row of a `note` or a `fork` into another line."""

    at: int
    note: str | None = None
    fork: Line | None = None


class MoveRows:
    """Only notes and forks are listed. Moves are counted, so a long line costs nothing more."""

    def __init__(self, lines: Sequence[Line], name: str, width: int) -> None:
        by_name = {line.name: line for line in lines}
        shared = dict(_ancestry(by_name, name))
        below: defaultdict[int, list[MoveRow]] = defaultdict(list)
        for owner, last in shared.items():
            for note in by_name[owner].comments:
                if note.at <= last:
                    parts = _wrap(signed(note), width)
                    below[note.at] += [MoveRow(note.at, note=part) for part in parts]
        for line in lines:
            leaves = line.name in shared or line.forks_at <= shared.get(line.parent or "", -1)
            if leaves and line.name != name:
                at = shared.get(line.name, line.forks_at)
                below[at].append(MoveRow(at, fork=line))
        self._extras = [row for at in sorted(below) for row in below[at]]
        self._places = [row.at + 1 + index for index, row in enumerate(self._extras)]
        self.height = by_name[name].length + 1 + len(self._extras)

    def row(self, y: int) -> MoveRow:
        above = bisect_right(self._places, y)
        return (
            self._extras[above - 1]
            if above and self._places[above - 1] == y
            else MoveRow(y - above)
        )

    def y_of(self, at: int) -> int:
        return at + bisect_left(self._extras, at, key=lambda row: row.at)


def _ancestry(lines: dict[str, Line], name: str) -> Iterator[tuple[str, int]]:
    """A line and each that it descends from, with how many of its moves they share."""
    line, shared = lines[name], lines[name].length
    yield name, shared
    while line.parent is not None:
        line, shared = lines[line.parent], min(shared, line.forks_at)
        yield line.name, shared


@lru_cache(maxsize=4096)
def _wrap(text: str, width: int) -> list[str]:
    rows = (row for part in text.splitlines() for row in textwrap.wrap(part, width))
    # textwrap counts characters, and some take two columns.
    return [piece for row in rows for piece in chop_cells(plain(row), width)]
