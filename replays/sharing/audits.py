"""Auditing many games, as a stream, on one core or several."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import attrs

from ...engine import InputError
from ...engine.arguments import explains_arguments
from ..auditing.report import Report, report_on, with_history
from ..formats.reading import pipeline
from ..formats.reading.records import Record
from ..games.findings import Check
from ..games.past import log_as_of, split_when
from ..games.refs import as_file
from ..library.library import Library
from ..read_options import ReadOptions
from ..workers import in_order
from .targets import StoredRows, Target, anywhere, audit_target, in_library

# Enough lines to be worth sending to another process, and few enough to keep memory flat.
_BATCH_LINES = 2000
_BATCH_GAMES = 50


@explains_arguments
def audit(
    *targets: str | Path,
    library: Library | None = None,
    options: ReadOptions | None = None,
    jobs: int = 1,
) -> Iterator[Report]:
    """A report on each game in these files and folders, in order. Changes nothing.

    With a `library`, a target may be a stored game, and no target at all means every one.
    A bad game gives a report with a fault, and does not stop the others. After every stored
    game, damage to the file that none of them has shown raises `DatabaseError`.

    `jobs` worker processes share the files. They never run your script again, so it needs no
    `__main__` guard.

    >>> [report] = audit(bundled_games()["doublet-cell-win"])
    >>> report.verdict, str(report.status), report.moves
    ('legal', 'won', 85)
    """
    options = options or ReadOptions()
    pipeline.check_options(options)
    pipeline.check_files(*targets)
    if jobs < 1:
        raise InputError(f"cannot run {jobs} jobs", "Give a number from 1 up.")
    if library and not targets:
        return _then_the_file(library, _reports(in_library(library), options, jobs))
    found = (one for target in targets for one in games_in(library, target, options))
    return _reports(found, options, jobs)


def games_in(library: Library | None, target: str | Path, options: ReadOptions) -> Iterator[Target]:
    """As `anywhere`, but `TARGET@{WHEN}` gives each sound game as it then stood."""
    name, when = (target, None) if as_file(str(target)) else split_when(str(target))
    if when is None:
        yield from anywhere(library, target, options)
        return
    for whole in (audit_target(found, options) for found in anywhere(library, name, options)):
        if whole.fault:
            yield whole
            continue
        past = log_as_of(whole.game().log, when)
        state = past.state
        report = with_history(report_on(state.start, state.board, state.at, "legal"), state)
        source = f"{whole.source}@{{{state.seq}}}"
        yield attrs.evolve(report, source=source, format=whole.format, content=past)


def _then_the_file(library: Library, reports: Iterator[Report]) -> Iterator[Report]:
    shown = False
    for report in reports:
        shown = shown or bool(report.fault and report.fault.rule is Check.CUT_OFF)
        yield report
    if not shown:
        library.repository().check()


def _reports(found: Iterable[Target], options: ReadOptions, jobs: int) -> Iterator[Report]:
    if jobs == 1:
        return (audit_target(target, options) for target in found)
    # A worker could not read the board again if it came down a pipe.
    handed = pipeline.with_board_read(options)
    batches = in_order(partial(_audit_all, options=handed), _batches(found), jobs)
    return (report for batch in batches for report in batch)


def _batches(found: Iterable[Target]) -> Iterator[list[Target]]:
    batch: list[Target] = []
    lines = 0
    for target in found:
        batch.append(target)
        if isinstance(target, StoredRows):
            lines += len(target.entries)
        elif isinstance(target, Record):
            lines += len(target.rows)
        if lines >= _BATCH_LINES or len(batch) >= _BATCH_GAMES:
            yield batch
            batch, lines = [], 0
    if batch:
        yield batch


def _audit_all(batch: list[Target], options: ReadOptions) -> list[Report]:
    return [attrs.evolve(audit_target(target, options), content=None) for target in batch]
