"""Moves with no header: a text record's, unless they go better as another program's."""

from collections.abc import Sequence
from contextlib import suppress

import attrs

from ....engine import Status
from ...auditing.report import RecordError, Report
from ...read_options import ReadOptions
from .. import formats
from ..parsing.interface import MAX_TEXT_BYTES, FileLine, Format
from ..parsing.words import holds_moves


def _read_as(name: str, rows: Sequence[FileLine], options: ReadOptions) -> Report:
    return attrs.evolve(formats()[name].read(rows, options), format=name)


def _read(rows: Sequence[FileLine], options: ReadOptions) -> Report:
    if options.reading:
        return _read_as("standard", rows, options)
    reports = [_read_as("text", rows, options)]
    for name in ("fc-solve", "standard"):
        if reports[-1].fault or reports[-1].status is not Status.WON:
            with suppress(RecordError):
                reports.append(_read_as(name, rows, options))
    return max(reports, key=_merit)


def _recognises(head: Sequence[str]) -> bool:
    # A sentence may follow the last move on its line.
    return any(holds_moves(text) or holds_moves(text.partition(". ")[0]) for text in head)


def _merit(report: Report) -> tuple[int, int]:
    """A win beats a legal game, which beats the fault that comes latest."""
    if report.fault:
        return 0, report.fault.move or 0
    return 1, report.status is Status.WON


FORMATS = (
    Format(
        name="moves",
        order=80,
        recognises=_recognises,
        last_resort=True,
        read=_read,
        max_bytes=MAX_TEXT_BYTES,
    ),
)
