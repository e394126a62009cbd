"""Opening the database safely, taking turns at it, and explaining its failures."""

import os
import random
import sqlite3
import stat
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from sqlite_utils import Database

from ...engine import Remedy
from ...engine.errors import give
from ..errors import CorruptPageError, DatabaseError
from . import repair
from .schema import APPLICATION_ID, FORMAT_VERSION, migrations
from .side_files import set_aside_stale_wal, side_file, uri_of

T = TypeVar("T")

TIMEOUT = 15.0
# SQLite waits in short spells and we loop, so that Ctrl-C is heard and no writer starves.
_SPELL = 0.2
_SMALLEST_PAGE = 512
_IN_MEMORY = "file::memory:"
_LEAST_SQLITE = (3, 24)
_WAL_LIMIT = 4 << 20
UNCHANGED = "Nothing was changed."

_FAILURES: dict[str, tuple[str, str] | tuple[str, str, Remedy]] = {
    "BUSY": ("is locked by another program", f"{UNCHANGED} Close it, or try again."),
    "READONLY": ("is read-only", f"{UNCHANGED} Make the file and its folder writable."),
    "FULL": ("cannot grow: the disk is full", f"{UNCHANGED} Free some space."),
    "IOERR": ("cannot be read or written", "The disk may be full or failing; check it."),
    "CANTOPEN": ("cannot be opened", "Check that its folder exists and that you may use it."),
    "NOTADB": (
        "is not a cardlog database",
        "This file was left alone; choose another.",
        give("path"),
    ),
    "OTHER_THREAD": (
        "was opened in another thread, which alone can use this library and its games",
        f"{UNCHANGED} Give each thread a `Library` of its own; they can share the file.",
    ),
    "CLOSED": ("was closed after this game was read", "Ask the library for the game again."),
    "CORRUPT": (
        "is damaged or cut short",
        "Keep a copy of it. If reindexing does not cure it, restore a backup or salvage the games.",
        Remedy("reindex"),
    ),
}


class Connection:
    """A cardlog database. With no path, or none to be found or made, an empty one in memory.

    With `cut_short`, a reader makes do with the pages that a file still has.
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
        self.path, self.readonly, self._timeout = path, False, timeout
        self._cut_short, self._thread = cut_short, threading.get_ident()
        self._cursors: WeakSet[sqlite3.Cursor] = WeakSet()
        # The file and its WAL, while this connection is one that can move the one into the other.
        self._file = self._wal = ""
        exists = bool(path and os.path.lexists(path))
        self.missing = bool(path and (readonly or not create) and not exists)
        protected = bool(path and exists and _inspect(path))
        if path and exists and not protected:
            set_aside_stale_wal(path)
        try:
            self._open(None if self.missing else path, readonly, protected)
        except sqlite3.Error as error:
            raise self.explain(error) from None
        self.readonly = readonly or protected or self.missing

    def _open(self, path: Path | None, readonly: bool, protected: bool) -> None:
        file, wal = (str(path.absolute()), str(side_file(path, "wal"))) if path else ("", "")
        if path and (readonly or protected):
            # Not `ro`: only a connection that may write can empty the WAL as it closes.
            mode = "mode=rw"
            if protected or self._cut_short:
                # Else SQLite would fail to make its side files, or leave them behind read-only.
                mode = "mode=ro" if Path(wal).exists() else "immutable=1"
            if self._connect(uri_of(file, mode)):
                self._sqlite.execute("PRAGMA query_only = ON")
                self._file, self._wal = (file, wal) if mode == "mode=rw" else ("", "")
                return
            self.close()
            self.missing, file, wal = True, "", ""
        version = self._connect(uri_of(file) if file else _IN_MEMORY)
        self._file, self._wal = file, wal
        try:
            self._patiently(self.db.enable_wal)
            self.db.execute(f"PRAGMA journal_size_limit = {_WAL_LIMIT}")
            if version < FORMAT_VERSION:
                try:
                    self._migrate()
                except CorruptPageError:
                    self.mend()
                    self._migrate()
        except BaseException:
            self.close()
            raise

    def _migrate(self) -> None:
        with self.transaction():
            # Someone else may have got here first.
            if (version := self._version()) < FORMAT_VERSION:
                repair.restore_migrations(self.db, version)
                migrations.apply(self.db)

    def _new_sqlite(self, uri: str, timeout: float = _SPELL) -> sqlite3.Connection:
        sqlite = sqlite3.connect(
            uri, uri=True, timeout=min(timeout, self._timeout), isolation_level=None
        )
        try:
            # On macOS a plain sync stops at the drive's cache.
            sqlite.execute("PRAGMA fullfsync = ON")
            sqlite.execute("PRAGMA wal_autocheckpoint = 0")  # see `_checkpoint`
            if self._cut_short:
                # SQLite then overlooks that the header counts more pages than there are.
                sqlite.execute("PRAGMA writable_schema = ON")
            self._patiently(lambda: sqlite.execute("PRAGMA synchronous = FULL"))
        except BaseException:
            sqlite.close()
            raise
        return sqlite

    def _another(self, timeout: float = _SPELL) -> closing[sqlite3.Connection]:
        return closing(self._new_sqlite(uri_of(self._file, "mode=rw"), timeout))

    def _connect(self, uri: str) -> int:
        self._sqlite = self._reads = self._new_sqlite(uri)
        try:
            self.db = Database(self._sqlite, execute_plugins=False, recursive_triggers=False)
            version = self._patiently(self._version)
            if self.path and uri != _IN_MEMORY and not self._cut_short:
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
        wal = side_file(path, "wal")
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
        """The last connection to close moves the WAL into the file, which is then whole."""
        if threading.get_ident() != self._thread:
            raise _failure(self.path, "OTHER_THREAD")
        # A half-read query would put that off until it was collected.
        while self._cursors:
            with suppress(sqlite3.ProgrammingError):  # its connection is closed already
                self._cursors.pop().close()
        self._sqlite.close()
        # Two that close at the same moment each leave it to the other.
        for _ in range(3):
            if self._wal_size() is None:
                break
            time.sleep(random.uniform(0, 0.002))
            with suppress(sqlite3.Error), self._another() as again:
                again.execute("PRAGMA user_version").fetchall()
        self._file = self._wal = ""

    def _wal_size(self) -> int | None:
        try:
            return os.stat(self._wal).st_size  # noqa: PTH116 (this runs before every write)
        except OSError:
            return None

    def _checkpoint(self) -> None:
        """Move a long WAL into the file, so that the next writer starts it afresh.

        In SQLite before 3.51.3, a checkpoint that runs while another process starts the WAL
        afresh can lose that one's commit. SQLite's own take no lock against it, so ours are used.
        """
        self._patiently(lambda: self._sqlite.execute("BEGIN IMMEDIATE"))
        try:
            # If the file cannot take them, the pages are safe where they are.
            with suppress(sqlite3.OperationalError), self._another() as other:
                other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        finally:
            self._sqlite.rollback()

    def is_damaged(self) -> bool:
        """Whether anything is wrong with the file's structure. Reads every page."""
        with self.explained():
            return bool(self._patiently(lambda: repair.first_fault(self._sqlite)))

    def check(self) -> None:
        """Raise `CorruptPageError` if the file is damaged."""
        if self.is_damaged():
            raise _failure(self.path, "CORRUPT")

    def mend(self) -> None:
        """Be rid of damage outside the events. The catalog must then be rebuilt."""
        with self.explained():
            for step in (repair.discard_all_but_events, repair.compact):
                # A connection would not notice its own edit of the schema.
                with self._another(self._timeout) as other:
                    step(other)
        with self.transaction():
            repair.restore_migrations(self.db, self._version())

    def revision(self) -> tuple[int, int]:
        """It changes whenever anyone commits, through this connection or another."""
        return self.row("PRAGMA data_version")[0], self._sqlite.total_changes

    def page_image(self) -> bytes:
        return repair.page_image(self._sqlite)

    def copy_to(self, file: Path) -> None:
        """Make a new file a whole database, as this one is at one moment. Writers need not wait."""
        try:
            with closing(self._new_sqlite(uri_of(str(file.absolute())))) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                self._sqlite.backup(copy)
            with closing(self._new_sqlite(uri_of(str(file.absolute())))) as copy:
                # Out of WAL mode it needs no side files, and none can be taken for its own.
                copy.execute("PRAGMA journal_mode = DELETE")
                damaged = repair.first_fault(copy)
        except sqlite3.Error as error:
            if repair.is_damage(error):
                raise self.explain(error) from None
            raise OSError(0, str(error)) from None
        if damaged:
            raise _failure(self.path, "CORRUPT")

    def explain(self, error: sqlite3.Error) -> DatabaseError:
        """SQLite's complaint in a player's words."""
        if isinstance(error, sqlite3.ProgrammingError):
            if threading.get_ident() != self._thread:
                return _failure(self.path, "OTHER_THREAD")
            if "closed" in str(error):
                return _failure(self.path, "CLOSED")
        if _kind(error) in _FAILURES:
            return _failure(self.path, _kind(error))
        return DatabaseError(
            f"{self.path} cannot be used: {error}", "It may have been edited.", Remedy("reindex")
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
                if write and (self._wal_size() or 0) > _WAL_LIMIT:
                    self._checkpoint()
                self._patiently(lambda: sqlite.execute("BEGIN IMMEDIATE" if write else "BEGIN"))
                yield
                if write:
                    sqlite.commit()
            finally:
                if sqlite.in_transaction:
                    sqlite.rollback()
        except sqlite3.Error as error:
            raise self.explain(error) from None

    @contextmanager
    def transaction_despite_damage(self) -> Iterator[None]:
        """A transaction in which `row` and `rows` read through another connection.

        SQLite will not commit one that has itself met a damaged page.
        """
        if self._sqlite.in_transaction or not self._file:
            with self.transaction():
                yield
            return
        with self.transaction(), self._another() as self._reads:
            try:
                yield
            finally:
                self._reads = self._sqlite

    def rows(self, sql: str, *parameters: object) -> Iterator[Any]:
        """A query's rows, streamed."""
        try:
            cursor = self._reads.execute(sql, parameters)
            self._cursors.add(cursor)
            # Not the cursor itself: an abandoned generator would close it, perhaps too late.
            yield from iter(cursor.fetchone, None)
        except sqlite3.Error as error:
            raise self.explain(error) from None

    def row(self, sql: str, *parameters: object) -> Any:
        """Run a statement, and return its first row or None."""
        try:
            return self._reads.execute(sql, parameters).fetchone()
        except sqlite3.Error as error:
            raise self.explain(error) from None


def _failure(path: Path | None, kind: str) -> DatabaseError:
    what, hint, *remedy = _FAILURES[kind]
    error = CorruptPageError if kind == "CORRUPT" else DatabaseError
    return error(f"{path or 'the database'} {what}", hint, *remedy)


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
