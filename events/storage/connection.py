"""Opening the database safely, taking turns at it, and explaining its failures."""

import os
import sqlite3
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlite_utils import Database

from ..errors import CorruptPageError, DatabaseError
from .schema import APPLICATION_ID, FORMAT_VERSION, migrations

T = TypeVar("T")

TIMEOUT = 15.0
# SQLite waits in short spells and we loop, so that Ctrl-C is heard and no writer starves.
_SPELL = 0.2
_SMALLEST_PAGE = 512
_IN_MEMORY = "file::memory:"

_FAILURES = {
    "BUSY": ("is locked by another program", "Nothing was changed. Close it, or try again."),
    "READONLY": ("is read-only", "Nothing was changed. Make the file and its folder writable."),
    "FULL": ("cannot grow: the disk is full", "Nothing was changed. Free some space."),
    "IOERR": ("cannot be read or written", "The disk may be full or failing; check it."),
    "CANTOPEN": ("cannot be opened", "Check that its folder exists and that you may use it."),
    "NOTADB": ("is not a cardlog database", "Give `path=` another path; this file was left alone."),
    "CORRUPT": (
        "is damaged or cut short",
        "Keep a copy of it. Then restore a backup, or rescue its rows with sqlite3's `.recover`.",
    ),
}


class Connection:
    """A cardlog database. With no path, or none to be found or made, an empty one in memory."""

    def __init__(
        self, path: Path | None, *, readonly: bool, create: bool, timeout: float = TIMEOUT
    ) -> None:
        self.path, self.readonly, self._timeout = path, False, timeout
        exists = bool(path and os.path.lexists(path))
        self.missing = bool(path and (readonly or not create) and not exists)
        protected = bool(path and exists and _inspect(path))
        try:
            self._open(None if self.missing else path, readonly, protected)
        except sqlite3.Error as error:
            raise self.explain(error) from None
        self.readonly = readonly or protected or self.missing

    def _open(self, path: Path | None, readonly: bool, protected: bool) -> None:
        uri = path.absolute().as_uri() if path else _IN_MEMORY
        if path and (readonly or protected):
            # Else SQLite would fail to make its side files, or leave them behind read-only.
            still = protected and not _wal(path).exists()
            if self._connect(f"{uri}?{'immutable=1' if still else 'mode=ro'}"):
                return
            self.close()
            self.missing, uri = True, _IN_MEMORY
        version = self._connect(uri)
        try:
            self._patiently(self.db.enable_wal)
            self.db.execute("PRAGMA synchronous = FULL")
            if version < FORMAT_VERSION:
                with self.transaction():
                    # Someone else may have got here first.
                    if self._version() < FORMAT_VERSION:
                        migrations.apply(self.db)
        except BaseException:
            self.close()
            raise

    def _connect(self, uri: str) -> int:
        self._sqlite = sqlite3.connect(
            uri, uri=True, timeout=min(_SPELL, self._timeout), isolation_level=None
        )
        try:
            self.db = Database(self._sqlite, execute_plugins=False, recursive_triggers=False)
            version = self._patiently(self._version)
            if self.path and uri != _IN_MEMORY:
                self._check_length(self.path)
            return version
        except BaseException:
            self._sqlite.close()
            raise

    def _version(self) -> int:
        """The file's format version, or 0 if it is empty. Refuses files that are not for us."""
        owner, version, tables = self._sqlite.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if owner != APPLICATION_ID and (owner or version or tables):
            raise _failure(self.path, "NOTADB")
        if version > FORMAT_VERSION:
            raise DatabaseError(
                f"{self.path} is in format {version}, from a newer cardlog;"
                f" this one reads format {FORMAT_VERSION}",
                "Upgrade cardlog; the file was left alone.",
            )
        return int(version)

    def _check_length(self, path: Path) -> None:
        """SQLite pads a last page that was cut short with zeros, and says nothing."""
        wal = _wal(path)
        # While the WAL holds pages, a crash or another writer may have left the file so.
        if path.stat().st_size % self.row("PRAGMA page_size")[0] and not (
            wal.exists() and wal.stat().st_size
        ):
            raise _failure(path, "CORRUPT")

    def _patiently(self, attempt: Callable[[], T]) -> T:
        deadline = time.monotonic() + self._timeout
        while True:
            try:
                return attempt()
            except sqlite3.OperationalError as error:
                if _kind(error) != "BUSY" or time.monotonic() > deadline:
                    raise
                time.sleep(0.001)

    def close(self) -> None:
        self._sqlite.close()

    def explain(self, error: sqlite3.Error) -> DatabaseError:
        """SQLite's complaint in a player's words."""
        if _kind(error) in _FAILURES:
            return _failure(self.path, _kind(error))
        return DatabaseError(
            f"{self.path} cannot be used: {error}", "If it was edited, try `cardlog reindex`."
        )

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Raise whatever SQLite complains of as a `DatabaseError`."""
        try:
            yield
        except sqlite3.Error as error:
            raise self.explain(error) from None

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. A writer holds the lock from the start, so what it reads stays true."""
        if write and self.readonly:
            raise _failure(self.path, "READONLY")
        sqlite = self._sqlite
        try:
            if sqlite.in_transaction:
                yield
                return
            try:
                self._patiently(lambda: sqlite.execute("BEGIN IMMEDIATE" if write else "BEGIN"))
                yield
                sqlite.commit()
            finally:
                if sqlite.in_transaction:
                    sqlite.rollback()
        except sqlite3.Error as error:
            raise self.explain(error) from None

    def rows(self, sql: str, *parameters: object) -> Iterator[Any]:
        """A query's rows, streamed."""
        try:
            # Not the cursor itself: an abandoned generator would close it, perhaps too late.
            yield from iter(self._sqlite.execute(sql, parameters).fetchone, None)
        except sqlite3.Error as error:
            raise self.explain(error) from None

    def row(self, sql: str, *parameters: object) -> Any:
        """Run a statement, and return its first row or None."""
        try:
            return self._sqlite.execute(sql, parameters).fetchone()
        except sqlite3.Error as error:
            raise self.explain(error) from None


def _failure(path: Path | None, kind: str) -> DatabaseError:
    what, hint = _FAILURES[kind]
    error = CorruptPageError if kind == "CORRUPT" else DatabaseError
    return error(f"{path or 'the database'} {what}", hint)


def _wal(path: Path) -> Path:
    return Path(f"{path.resolve()}-wal")


def _inspect(path: Path) -> bool:
    """Refuse what SQLite would misjudge, and say whether the file is write-protected."""
    try:
        found = path.stat()
    except OSError:
        return False
    if not stat.S_ISREG(found.st_mode) or 0 < found.st_size < _SMALLEST_PAGE:
        raise _failure(path, "NOTADB")
    return not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK))


def _kind(error: sqlite3.Error) -> str:
    """`BUSY` for SQLITE_BUSY and each of its extended codes."""
    return f"{getattr(error, 'sqlite_errorname', '')}_".split("_")[1]
