"""Snapshot tests of games. It needs the extra `snapshots`, so no other module imports it."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from .games.game import Game, Position
from .sharing.exports import export

__all__ = ["ReplaySnapshot"]

_BOARD_ROW = re.compile(r" +(?:home|cells|[0-9]+) \|")


class ReplaySnapshot(SingleFileSnapshotExtension):
    """Keeps a game's transcript in a file: `assert game == snapshot.use_extension(ReplaySnapshot)`.

    A failure shows the first move that differs, with both boards.
    """

    file_extension = "transcript"
    _write_mode = WriteMode.TEXT

    def serialize(self, data: object, **_: Any) -> str:
        if not isinstance(data, Game | Position):
            raise TypeError(
                f"ReplaySnapshot takes a Game or a Position, not a {type(data).__name__}."
                " Use read_game to get the game in a file."
            )
        return export(data, "transcript")

    def diff_lines(self, serialized_data: str | bytes, snapshot_data: str | bytes) -> Iterator[str]:
        report = list(_first_difference(str(snapshot_data), str(serialized_data)))
        # By default pytest cuts an explanation to 8 lines, but shows all that was printed.
        print("\n".join(report))
        return iter(report)


class _Block(NamedTuple):
    """Part of a transcript, with the line of play that it is in and the board as it then stands."""

    line: str
    words: list[str]
    board: list[str]


def _blocks(transcript: str) -> Iterator[_Block]:
    line, board = "", list[str]()
    for block in transcript.removesuffix("\n").split("\n\n"):
        rows = block.split("\n")
        if rows[0] == "Results":
            line, board = "", []
        elif rows[0].startswith("Line "):
            line = rows[0].removeprefix("Line ")
        board = [row for row in rows if _BOARD_ROW.match(row)] or board
        yield _Block(line, [row for row in rows if not _BOARD_ROW.match(row)], board)


def _first_difference(snapshot: str, received: str) -> Iterator[str]:
    pairs = zip_longest(_blocks(snapshot), _blocks(received), fillvalue=_Block("", [], []))
    different = next((pair for pair in pairs if pair[0] != pair[1]), None)
    if different is None:
        yield "The games are the same, but the snapshot's file has been edited."
        return
    old, new = different
    yield f"The first difference is {_where(old, new)}:"
    for sign, block, other in (("-", old, new), ("+", new, old)):
        shared = set(other.words)
        yield from (f"{sign} {row.strip()}" for row in block.words if row not in shared)
    if old.board or new.board:
        width = max(map(len, [*old.board, " " * 20])) + 2
        yield f"{'  - snapshot':{width}}    + received"
        for left, right in zip_longest(old.board, new.board, fillvalue=""):
            yield f"{left:{width}}{'  ' if left == right else '<>'}{right}"


def _where(old: _Block, new: _Block) -> str:
    headings = [row for block in (old, new) for row in block.words[:1]]
    for heading in headings:
        if heading.startswith("Move "):
            return f"at {heading.partition(':')[0].lower()} of line {old.line or new.line}"
    if any(heading.startswith("Line ") for heading in headings):
        return "where a line begins"
    if old.line:
        return f"at the end of line {old.line}"
    return "in the results" if "Results" in headings else "at the start"
