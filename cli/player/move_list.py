"""The move list: a line's moves, with its notes and the lines that leave it."""

import textwrap
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from rich.cells import chop_cells
from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ...engine import Status
from ...replays import Line, Position
from ...replays.front import wording
from ..terminal import plain
from .words import one_line, pip, signed

# Pieces of text, each with the name of its style.
Parts = list[tuple[str, str]]

_NOTE_INDENT = " │ "
# The rows kept in view above and below the current move.
_CONTEXT = 3


class MoveRow(NamedTuple):
    """Move `at`; or, below that move, one row of a `note` or a `fork` into another line."""

    at: int
    note: str | None = None
    fork: Line | None = None


class MoveRows:
    """What is on each row. Only notes and forks are held, so a long line costs no more."""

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
        is_extra = above and self._places[above - 1] == y
        return self._extras[above - 1] if is_extra else MoveRow(y - above)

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


class MoveList(ScrollView, can_focus=False):
    """Draws only the rows in view."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"moves--{part}" for part in ("move", "faint", "red", "note", "fork", "blunder", "current")
    }

    class Chosen(Message):
        def __init__(self, line: str, at: int) -> None:
            super().__init__()
            self.line, self.at = line, at

    def __init__(self, position: Position, lines: Sequence[Line]) -> None:
        super().__init__()
        self._position, self._lines = position, lines
        self._blunder: int | None = None
        self._moves: LRUCache[int, Parts] = LRUCache(512)
        self._list()

    def show(self, position: Position, lines: Sequence[Line], blunder: int | None) -> None:
        relist = lines is not self._lines or position.line != self._position.line
        if not relist and position is self._position and blunder == self._blunder:
            return
        self._position, self._lines, self._blunder = position, lines, blunder
        if relist:
            self._list()
        self._follow()
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual can miss out the first Resize, so the size is checked at each drawing instead.
        if self._fitted != self.size:
            self._list()
            self._follow()
        return super().render_lines(crop)

    def on_click(self, event: events.Click) -> None:
        y = event.y + self.scroll_offset.y
        if event.widget is not self or y >= self._rows.height:
            return
        at, _, fork = self._rows.row(y)
        if fork:
            self.post_message(self.Chosen(fork.name, min(at + 1, fork.length)))
        else:
            self.post_message(self.Chosen(self._position.line, at))

    def render_line(self, y: int) -> Strip:
        y, base = y + self.scroll_offset.y, self.rich_style
        if y >= self._rows.height:
            return Strip.blank(self.size.width, base)
        row = self._rows.row(y)
        parts, current = self._parts(row), None
        if row == MoveRow(self._position.at):
            parts = [("▸", "move"), *parts[1:]]
            current = self.get_component_rich_style("moves--current")
        segments = [
            Segment(text, current or self.get_component_rich_style(f"moves--{kind}"))
            for text, kind in parts
        ]
        return Strip(segments).adjust_cell_length(self.size.width, current or base)

    def _list(self) -> None:
        self._fitted = self.size
        room = max(8, self._fitted.width - len(_NOTE_INDENT) - 1)
        self._rows = MoveRows(self._lines, self._position.line, room)
        # The position last drawn. Rows are drawn in order, so the next is only a step from it.
        self._reader = self._position
        self._moves.clear()
        self.virtual_size = Size(0, self._rows.height)

    def _follow(self) -> None:
        """Scroll just enough to show the current move among its neighbours."""
        y, height = self._rows.y_of(self._position.at), self.size.height
        margin = min(_CONTEXT, height // 3)
        top = min(max(self.scroll_offset.y, y + margin + 1 - height), y - margin)
        self.scroll_to(y=max(0, top), animate=False, immediate=True, force=True)

    def _parts(self, row: MoveRow) -> Parts:
        if row.note is not None:
            return [(_NOTE_INDENT, "faint"), (row.note, "note")]
        if row.fork:
            result = "" if row.fork.status is Status.PLAYING else f" {row.fork.status}"
            name = Text(one_line(row.fork.name))
            name.truncate(max(1, self._fitted.width - 4 - len(result)), overflow="ellipsis")
            return [(" ╰ ", "faint"), (name.plain, "fork"), (result, "faint")]
        if row.at not in self._moves:
            self._moves[row.at] = self._move(row.at)
        parts = self._moves[row.at]
        if row.at == self._blunder:
            return [*parts[:-1], (f" {wording.MARK_SIGNS['losing']}", "blunder")]
        return parts

    def _move(self, at: int) -> Parts:
        if abs(self._position.at - at) < abs(self._reader.at - at):
            self._reader = self._position
        position = self._reader = self._reader.seek(at)
        digits = max(3, len(str(position.length)))
        number = [(" ", "move"), (f"{at or '':>{digits}} ", "faint")]
        if not (move := position.move):
            return [*number, ("the deal", "faint")]
        card, ink = move.cards[0], "faint" if position.auto else "move"
        label = wording.rank(card) + pip(card.suit, self.app.no_color)
        more = f"+{move.count - 1}" if move.count > 1 else ""
        more = "auto" if position.auto else position.help or more
        glyphs = "".join(f" {glyph}" for glyph in dict.fromkeys(g.glyph for g in position.glyphs))
        more = more.rjust(11 - len(position.notation or "") - len(glyphs))
        sign = wording.MARK_SIGNS.get(position.mark or "")
        roomy = self._fitted.width > digits + 18
        return [
            *number,
            (f"{label:>3} ", "red" if card.red else ink),
            (f"{position.notation}", ink),
            (glyphs, "note"),
            (f" {sign}", "blunder") if sign else (more if roomy else "", "faint"),
        ]
