"""An open database: its transactions and its queries."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from sqlite_utils import Database

from ..errors import CorruptPageError, DatabaseError
from . import schema, sqlite_file
from .failures import explain, failure
from .protected_file import ProtectedFile, is_protected
from .rescue import cut_file, leftovers, repair
from .sqlite_file import SHORT_WAIT, connect_durably, patiently, side_file, size_of

T = TypeVar("T")

TIMEOUT = 15.0
_LEAST_SQLITE = (3, 24)
_SMALLEST_PAGE = 512


class Connection:
    """A cardlog database, in memory if there is no path.

    A file that is absent or empty, and is not to be made, is `missing`, and reads as having no
    games. With `cut_short`, a file that has lost its end is read as far as it goes.
    """

    def __init__(
        self,
        path: Path | None,
        *,
        readonly: bool,
        create: bool,
        timeout: float = TIMEOUT,
        cut_short: bool = False,
    ) -> None:
        if sqlite3.sqlite_version_info < _LEAST_SQLITE:
            raise DatabaseError(
                f"this Python has SQLite {sqlite3.sqlite_version}, and cardlog needs 3.24",
                "Install cardlog with a newer Python.",
            )
        self.path, self._timeout, self._thread = path, timeout, threading.get_ident()
        self.missing = bool(path and (readonly or not create) and not os.path.lexists(path))
        self.readonly = False
        self._to_close = ExitStack()
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        self._protected: ProtectedFile | None = None
        self._wal: Path | None = None
        try:
            self._open(None if self.missing else path, readonly, cut_short)
        except BaseException as error:
            self.close()
            if isinstance(error, CorruptPageError):
                kind = "CORRUPT_PAST_SALVAGE" if cut_short else "CORRUPT_PAST_MENDING"
                raise failure(path, kind) from None
            raise

    def _open(self, path: Path | None, readonly: bool, cut_short: bool) -> None:
        with self.explained():
            if path:
                _refuse_if_plainly_no_database(path)
                if cut_short:
                    path = self._to_close.enter_context(cut_file.padded_copy(path))
                self._open_file(path, readonly)
                version = self.read(lambda sqlite: schema.format_of(sqlite, self.path))
                if self.read(lambda sqlite: cut_file.ends_mid_page(sqlite, path)):
                    raise failure(path, "CORRUPT")
                if not (readonly or self._protected):
                    self._make_writable(version)
                    return
                if version:
                    self.readonly = True
                    return
                self.close()
                self.missing, self._protected = True, None
            self._connect(None)
            self._make_writable(0)
            self.readonly = readonly or self.missing

    def _open_file(self, path: Path, readonly: bool) -> None:
        if is_protected(path):
            self._protected = ProtectedFile(path, self._timeout)
            self._to_close.callback(self._protected.close)
            return
        patiently(lambda: leftovers.examine(path), self._timeout)
        # Even a reader opens it `rw`, as only then can it move the WAL into the file on closing.
        self._connect(path, "mode=rw" if readonly else "mode=rwc")
        self._sqlite.execute(f"PRAGMA query_only = {readonly}")
        self._file, self._wal = path.absolute(), side_file(path, "wal")

    def _connect(self, path: Path | None, query: str = "") -> None:
        wait = min(SHORT_WAIT, self._timeout)
        self._sqlite = patiently(lambda: connect_durably(path, query, wait), self._timeout)
        self._to_close.callback(self._sqlite.close)
        self._reader = self._sqlite
        self.db = Database(self._sqlite, execute_plugins=False, recursive_triggers=False)

    def _make_writable(self, version: int) -> None:
        patiently(self.db.enable_wal, self._timeout)
        if version < schema.FORMAT_VERSION:
            try:
                with self.transaction():
                    schema.migrate(self.db, self.path)
            except CorruptPageError:
                self.mend()
                with self.transaction():
                    schema.migrate(self.db, self.path)

    def close(self) -> None:
        if threading.get_ident() != self._thread:
            raise failure(self.path, "OTHER_THREAD")
        # A half-read query would keep the file open.
        while self._cursors:
            with suppress(sqlite3.ProgrammingError):  # its connection is closed already
                self._cursors.pop().close()
        self._to_close.close()
        if self._wal:
            sqlite_file.make_whole(self._file)
        self._wal = None

    def temporary(self) -> "Connection":
        """Open an empty database in memory, which is closed when this one is."""
        return self._to_close.enter_context(closing(Connection(None, readonly=False, create=True)))

    def check(self) -> None:
        """Raise `CorruptPageError` if any page is damaged."""
        if self.read(repair.is_damaged):
            raise failure(self.path, "CORRUPT")

    def mend(self) -> None:
        """Be rid of damage outside the events. The catalog must then be rebuilt."""
        with self.explained():
            repair.mend(self._file, self._timeout)

    def revision(self) -> tuple[int, int]:
        """Return a value that changes with each commit, through this connection or another."""
        [by_others] = self.row("PRAGMA data_version")
        protected = self._protected
        return by_others, protected.openings if protected else self._sqlite.total_changes

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Raise whatever SQLite complains of as a `DatabaseError`."""
        try:
            yield
        except sqlite3.Error as error:
            raise explain(self.path, error) from None

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. A writer holds the lock from the start, so what it reads stays true."""
        if write and self.readonly:
            raise failure(self.path, "READONLY")
        try:
            if self._protected or self._sqlite.in_transaction:
                yield
                return
            try:
                self._begin(write)
                yield
                if write:
                    self._sqlite.commit()
            finally:
                if self._sqlite.in_transaction:
                    self._sqlite.rollback()
        except sqlite3.Error as error:
            raise explain(self.path, error) from None

    def _begin(self, write: bool) -> None:
        begin = partial(self._sqlite.execute, "BEGIN IMMEDIATE" if write else "BEGIN")
        patiently(begin, self._timeout)
        if write and self._wal and size_of(self._wal) > sqlite_file.WAL_LIMIT:
            sqlite_file.checkpoint(self._file)
            # Only a transaction that begins after the checkpoint starts the WAL afresh.
            self._sqlite.rollback()
            patiently(begin, self._timeout)

    @contextmanager
    def transaction_despite_damage(self) -> Iterator[None]:
        """A transaction whose queries go through a second connection.

        SQLite will not commit a transaction that has itself read a damaged page.
        """
        if not self._wal or self._sqlite.in_transaction:
            with self.transaction():
                yield
            return
        with self.transaction(), closing(connect_durably(self._file, "mode=rw")) as self._reader:
            try:
                yield
            finally:
                self._reader = self._sqlite

    def read(self, query: Callable[[sqlite3.Connection], T]) -> T:
        """Run a function that reads the database. It must be safe to run again."""
        with self.explained():
            if self._protected:
                return self._protected.read(query)
            return patiently(lambda: query(self._reader), self._timeout)

    def row(self, sql: str, *parameters: object) -> Any:
        """Run a statement, and return its first row or None."""
        if self._protected:
            return self.read(lambda sqlite: sqlite.execute(sql, parameters).fetchone())
        try:
            return self._reader.execute(sql, parameters).fetchone()
        except sqlite3.Error as error:
            raise explain(self.path, error) from None

    def rows(self, sql: str, *parameters: object) -> Iterator[Any]:
        """Yield a query's rows. Those before a damaged page come before its `CorruptPageError`."""
        with self.explained():
            if self._protected:
                yield from self._protected.rows(sql, parameters)
                return
            cursor = self._reader.execute(sql, parameters)
            self._cursors.add(cursor)
            # `yield from cursor` would close it when this generator is collected, which fails
            # if the connection has been closed by then.
            yield from iter(cursor.fetchone, None)


def _refuse_if_plainly_no_database(path: Path) -> None:
    """SQLite would wait for ever on a pipe, and would write over a file of one byte."""
    with suppress(OSError):
        if path.exists() and (not path.is_file() or 0 < size_of(path) < _SMALLEST_PAGE):
            raise failure(path, "NOTADB")
