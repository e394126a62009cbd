"""Rows as CSV that a spreadsheet can open without running anybody's text."""

import csv
import io
from collections.abc import Iterable

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A CSV file, or the start of one. Without a byte order mark, Excel misreads UTF-8."""
    return "\ufeff" + csv_rows(rows)


def csv_rows(rows: Iterable[Iterable[object]]) -> str:
    """The rows as CSV. None is empty, and text that would be a formula gets a `'` in front."""
    return "".join(map(_csv_row, rows))


def _csv_row(row: Iterable[object]) -> str:
    text = io.StringIO()
    # Rows end in \n, but the writer quotes a cell that holds \r only if its rows end in \r too.
    csv.writer(text, lineterminator="\r\n").writerow(map(_inert, row))
    return text.getvalue().removesuffix("\r\n") + "\n"


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
