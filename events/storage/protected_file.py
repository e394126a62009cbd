"""Reading a database that we may not write, while its owner may be writing to it.

SQLite's locks need the `-wal` and `-shm` files. We cannot make them, or would make them so that
the owner could not write to them. So unless the owner has them, we read with no lock, and read
again if the file has changed meanwhile.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from .failures import failure, kind_of
from .rescue.leftovers import has_live_wal
from .sqlite_file import connect, side_file

T = TypeVar("T")


def is_protected(path: Path) -> bool:
    """Whether there is a file that we may not write, or may not put side files beside."""
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a folder we may not enter)
        return False
    return not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK))


class ProtectedFile:
    """It is opened by the first `read`, and again after each change that we had no lock against."""

    def __init__(self, path: Path, timeout: float) -> None:
        self._path, self._wal, self._timeout = path, side_file(path, "wal"), timeout
        self._sqlite = connect(None)
        self._opened_at: object = None
        self._watching = True
        self.openings = 0

    def close(self) -> None:
        self._sqlite.close()
        self._watching = False

    def read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        """What `query` finds in the file as it is at one moment. It may be run several times."""
        deadline = time.monotonic() + self._timeout
        while True:
            before = self._stamp()
            try:
                if self._watching and before != self._opened_at:
                    self._reopen()
                    self._opened_at = before
                found = query(self._sqlite)
                if self._undisturbed_since(before):
                    return found
            except sqlite3.DatabaseError as error:
                if kind_of(error) != "BUSY" and self._undisturbed_since(before):
                    raise
            if time.monotonic() > deadline:
                raise failure(self._path, "BUSY")
            time.sleep(0.001)

    def rows(self, sql: str, parameters: Sequence[object]) -> Iterator[Any]:
        """A query's rows, and then its error if it met one. All are read before any is given."""
        found: list[Any] = []

        def collect(sqlite: sqlite3.Connection) -> None:
            found.clear()
            found.extend(sqlite.execute(sql, parameters))

        try:
            self.read(collect)
        except sqlite3.DatabaseError:
            yield from found
            raise
        yield from found

    def _reopen(self) -> None:
        self._sqlite.close()
        self._sqlite, self._opened_at = connect(self._path, "immutable=1"), None
        self.openings += 1
        if has_live_wal(self._path):
            self._sqlite.close()
            # No waiting: an owner who holds the lock may be about to delete the WAL.
            self._sqlite = connect(self._path, "mode=ro", wait=0)
            self._sqlite.execute("PRAGMA user_version").fetchall()
            # That took a lock, which keeps the WAL there until we close.
            self._watching = False

    def _undisturbed_since(self, stamp: object) -> bool:
        return not self._watching or self._stamp() == stamp

    def _stamp(self) -> object:
        """A value that changes whenever anyone writes."""
        return _stamp_of(self._path), _stamp_of(self._wal)


def _stamp_of(file: Path) -> tuple[int, ...]:
    try:
        found = file.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns
