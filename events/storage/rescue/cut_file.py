"""Files that have lost their end, as when a copy was interrupted."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import DatabaseError
from ..sqlite_file import side_file, size_of
from .loose_pages import page_size

_HEADER_SIZE = 100
_PAGE_COUNT = slice(28, 32)


def ends_mid_page(sqlite: sqlite3.Connection, path: Path) -> bool:
    """SQLite notices missing pages, but silently fills a partial last page with zeros."""
    [[size]] = sqlite.execute("PRAGMA page_size").fetchall()
    # An unfinished checkpoint leaves the same sign, but then the WAL still has the page.
    return bool(size_of(path) % size and not size_of(side_file(path, "wal")))


@contextmanager
def padded_copy(path: Path) -> Iterator[Path]:
    """A temporary copy with zeros for the lost end. SQLite opens that, and finds damaged pages."""
    from tempfile import TemporaryDirectory  # slow to load, and seldom needed

    with TemporaryDirectory(prefix="cardlog-") as folder:
        copy = Path(folder, path.name)
        try:
            shutil.copyfile(path, copy)
            if size_of(wal := side_file(path, "wal")):
                shutil.copyfile(wal, side_file(copy, "wal"))
            with copy.open("rb") as file:
                header = file.read(_HEADER_SIZE)
            size = page_size(header)
            pages = max(int.from_bytes(header[_PAGE_COUNT]), (size_of(copy) + size - 1) // size)
            os.truncate(copy, pages * size)
        except OSError as error:
            raise DatabaseError(
                f"cannot copy {path} to {folder}, to salvage it: {error.strerror}",
                "Free some space there, or set TMPDIR to another folder.",
            ) from None
        yield copy
