"""Holding games to the transcripts that were kept of them."""

import os
import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Literal, NamedTuple

import attrs

from ..engine import CardlogError, InputError
from ..engine.arguments import explains_arguments
from ..engine.errors import explaining_os_errors
from .auditing.report import Report
from .library.library import Library
from .read_options import ReadOptions
from .sharing.audits import audit
from .sharing.exports import export
from .sharing.saving import save

_EXTENSION = ".transcript"
_BOARD_ROW = re.compile(r" +(?:home|cells|[0-9]+) \|")


@attrs.frozen
class Snapshot:
    """How the game in `source` compares with the transcript in `file`.

    One that failed has the first `difference`, and one that was refused has the `error`.
    """

    source: str
    file: Path
    outcome: Literal["passed", "failed", "missing", "written", "refused"]
    difference: str | None = None
    error: CardlogError | None = None


@explains_arguments
def snapshot(
    *targets: str | Path,
    library: Library | None = None,
    folder: str | Path = "__snapshots__",
    update: bool = False,
    options: ReadOptions | None = None,
) -> Iterator[Snapshot]:
    """Hold each game that `audit` finds in the targets to its transcript in a folder.

    With `update`, those that are missing or differ are written. A game that fails its audit is
    refused, and does not stop the others.
    """
    holders: dict[Path, str] = {}
    for report in audit(*targets, library=library, options=options):
        source, file = report.source, _file_for(report, Path(folder))
        if report.fault and source.endswith(_EXTENSION) and source not in map(str, targets):
            continue  # a folder of games may hold their snapshots too
        try:
            holder = holders.setdefault(file, source)
            if os.path.realpath(holder) != os.path.realpath(source):
                raise InputError(f"{holder} and {source} would share {file}", "Rename one.")
            yield _hold(source, export(report.game(), "transcript"), file, update)
        except CardlogError as error:
            yield Snapshot(source, file, "refused", error=error)


def _file_for(report: Report, folder: Path) -> Path:
    """A file goes by its path from beside the folder, which is the same from wherever it is run."""
    name = Path(report.source)
    if report.format != "database":
        ours, theirs = Path(os.path.realpath(folder)).parent, Path(os.path.realpath(name))
        above = (one for one in theirs.parents if ours.is_relative_to(one))
        name = theirs.relative_to(next(above, theirs.anchor))
    return folder / f"{name}{_EXTENSION}"


def _hold(source: str, received: str, file: Path, update: bool) -> Snapshot:
    with explaining_os_errors(f"cannot use {file}", "Choose another folder."):
        kept = file.read_text("utf-8-sig", "replace") if file.exists() else None
        if update:
            file.parent.mkdir(parents=True, exist_ok=True)
    if kept == received:
        return Snapshot(source, file, "passed")
    if update:
        save(file, [received], overwrite=True)
        return Snapshot(source, file, "written")
    if kept is None:
        return Snapshot(source, file, "missing")
    return Snapshot(source, file, "failed", "\n".join(first_difference(kept, received)))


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


def first_difference(snapshot: str, received: str) -> Iterator[str]:
    """The rows of a report on where two transcripts first differ, with both boards."""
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
