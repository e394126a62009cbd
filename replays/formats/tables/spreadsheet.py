"""Rows as CSV that a spreadsheet can open without running anybody's text."""

import csv
from collections.abc import Iterable
from types import SimpleNamespace

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """A CSV file, or the start of one. None is empty, and text is made `inert`."""
    # Without a byte order mark, Excel misreads UTF-8.
    return "\ufeff" + inert_csv_rows(map(inert, row) for row in rows)


def inert_csv_rows(rows: Iterable[Iterable[object]]) -> str:
    """Further rows, whose text is inert already."""
    lines: list[str] = []
    # Rows end in \n, but the writer quotes a cell that holds \r only if its rows end in \r too.
    csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n").writerows(rows)
    return "".join([f"{line[:-2]}\n" for line in lines])


def inert(cell: object) -> object:
    """Text that would be a formula gets a `'` in front."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
