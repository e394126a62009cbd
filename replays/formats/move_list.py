"""Moves with no header: a text record's, unless they go better as another program's."""

from collections.abc import Sequence
from contextlib import suppress

import attrs

from ...engine import Status
from ..report import Report
from . import fc_solve, standard, text
from .base import MAX_TEXT_BYTES, Format, ReadOptions, RecordError, Row
from .words import holds_moves


def _read_as(kind: Format, rows: Sequence[Row], options: ReadOptions) -> Report:
    return attrs.evolve(kind.read(rows, options), format=kind.name)


def _read(rows: Sequence[Row], options: ReadOptions) -> Report:
    if options.reading:
        return _read_as(standard.FORMAT, rows, options)
    reports = [_read_as(text.FORMAT, rows, options)]
    for kind in (fc_solve.FORMAT, standard.FORMAT):
        if reports[-1].fault or reports[-1].status is not Status.WON:
            with suppress(RecordError):
                reports.append(_read_as(kind, rows, options))
    return max(reports, key=_merit)


def _merit(report: Report) -> tuple[int, int]:
    """A win beats a legal game, which beats the fault that comes latest."""
    if report.fault:
        return 0, report.fault.move or 0
    return 1, report.status is Status.WON


FORMAT = Format(
    name="moves",
    recognises=lambda head: any(map(holds_moves, head)),
    read=_read,
    max_bytes=MAX_TEXT_BYTES,
)
