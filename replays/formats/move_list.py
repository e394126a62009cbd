"""Moves with no header: a text record's, unless they win only as another program's."""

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
    plain = _read_as(text.FORMAT, rows, options)
    if plain.fault or plain.status is not Status.WON:
        for kind in (fc_solve.FORMAT, standard.FORMAT):
            with suppress(RecordError):
                report = _read_as(kind, rows, options)
                if not report.fault and report.status is Status.WON:
                    return report
    return plain


FORMAT = Format(
    name="moves",
    recognises=lambda head: any(map(holds_moves, head)),
    read=_read,
    max_bytes=MAX_TEXT_BYTES,
)
