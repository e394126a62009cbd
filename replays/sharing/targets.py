"""Finding the games to audit or import: in files, in folders, and in the database."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO

import attrs

from ...engine import InputError, Remedy
from ...events.chain.hash_chain import Entry
from ...events.storage import Summary
from ..auditing.check_log import check_log
from ..auditing.report import Report
from ..formats.reading import pipeline
from ..formats.reading.records import Record
from ..formats.reading.verdict import held_to_options
from ..games.findings import Check, Fault
from ..games.refs import as_file
from ..library.library import Library, every_game, file_meant, find
from ..read_options import ReadOptions


@attrs.frozen
class StoredRows:
    """A stored game's rows, unchecked; `torn` if the database could not give them all."""

    summary: Summary
    entries: list[Entry]
    torn: bool


# A game that is ready to be audited, in any process; or already a report that there is none.
Target = Record | StoredRows | Report


def in_files(path: str | Path | IO[bytes], options: ReadOptions) -> Iterator[Target]:
    """The games in a stream, a file, `FILE#3`, `-` or a folder, which is read in order of name."""
    if not isinstance(path, str | os.PathLike):
        yield from pipeline.find_records(path, options)
        return
    file, number = as_file(str(path)) or (str(path), None)
    if number is not None:
        records = pipeline.find_records(file, options)
        chosen: list[Target] = list(islice(records, number - 1, number)) if number else []
        yield from chosen or [_missing(str(path), InputError(f"{file} has no game {number}"))]
    elif os.path.isdir(file):  # noqa: PTH112 (Path.is_dir raises on odd names)
        yield from _in_folder(file, options)
    else:
        yield from pipeline.find_records(file, options)


def _in_folder(folder: str, options: ReadOptions) -> Iterator[Target]:
    found, refused = False, list[OSError]()
    for root, folders, files in os.walk(folder, onerror=refused.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(files):
            path = Path(root, name)
            # Reading a pipe or a device that happens to lie here could wait for ever.
            if not name.startswith(".") and (path.is_file() or not path.exists()):
                found = True
                yield from pipeline.find_records(path, options)
    for error in refused:
        yield _missing(error.filename, InputError(f"cannot read the folder: {error.strerror}"))
    if not found and not refused:
        yield _missing(folder, InputError("the folder holds no files"))


def anywhere(library: Library | None, target: str | Path, options: ReadOptions) -> Iterator[Target]:
    """As `in_files`, but text may also be a stored game's name or id prefix."""
    if (
        library is None
        or not isinstance(target, str)
        or "/" in target
        or file_meant(library, target)
    ):
        yield from in_files(target, options)
        return
    try:
        yield stored(library, find(library, target))
    except InputError as error:
        yield _missing(target, error)


def in_library(library: Library) -> Iterator[Target]:
    """Every stored game, hidden or not."""
    return (stored(library, summary) for summary in every_game(library))


def stored(library: Library, summary: Summary) -> StoredRows:
    return StoredRows(summary, *library.repository().unchecked_entries(summary.game))


def audit_target(
    found: Target, options: ReadOptions, salvage: bool = False, *, may_differ: bool = False
) -> Report:
    """Audit one game. One that contradicts the options is refused, unless it `may_differ`."""
    if isinstance(found, Report):
        return found
    if isinstance(found, Record):
        return pipeline.audit_record(found, options, may_differ=may_differ)
    summary = found.summary

    def ending(sound: Sequence[Entry]) -> Fault | None:
        message = f"the events after {len(sound):,} are gone or unreadable"
        if found.torn and len(sound) == summary.events > 0:
            message = "its events are whole, but lie behind a damaged page"
        elif not found.torn and len(sound) >= summary.events:
            return None
        return Fault(Check.CUT_OFF, message, remedy=Remedy("salvage", (summary.name,)))

    report = check_log(summary.game, summary.name, found.entries, ending=ending, salvage=salvage)
    warnings = report.warnings
    listed = (summary.variant, summary.deal, summary.status, summary.moves)
    up_to_date = not (report.fault or salvage) and len(found.entries) == summary.events
    if up_to_date and listed != (report.variant, report.deal, report.status, report.moves):
        warnings += ("the list of games is wrong about this one, until the database is reindexed",)
    if not may_differ:
        report = held_to_options(report, pipeline.with_board_read(options))
    return attrs.evolve(report, source=summary.name, format="database", warnings=warnings)


def _missing(source: str, error: InputError) -> Report:
    fault = Fault(Check.UNREADABLE_FILE, error.message, hint=error.hint, remedy=error.remedy)
    return Report(verdict="unreadable", source=source, fault=fault)
