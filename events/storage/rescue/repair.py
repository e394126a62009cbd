"""Finding damage in a file, and getting rid of any that is not in its events."""

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from ..failures import failure, is_damage
from ..schema import migrations
from ..sqlite_file import connect_durably, patiently, uri_of

# These can be made again, so they are not worth copying.
_DISPOSABLE = ("games", "seen_files", migrations.migrations_table)


class _EventsDamagedError(Exception):
    """What must be kept cannot all be read."""


def is_damaged(sqlite: sqlite3.Connection) -> bool:
    """Whether anything is wrong with the file's structure. Reads every page."""
    try:
        return sqlite.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return True
        raise


def mend(path: Path, timeout: float) -> None:
    """Copy the events to a fresh database, and write that over the file in one transaction.

    A damaged table cannot be dropped, as that reads its pages. If events are damaged too, the file
    is left as it is, so that salvage can search its pages.
    """
    deadline, filled = time.monotonic() + timeout, False

    def after_each_page(status: int, remaining: int, total: int) -> None:
        nonlocal filled
        if status == sqlite3.SQLITE_BUSY:
            if time.monotonic() > deadline:
                raise failure(path, "BUSY")
        elif not filled:
            # SQLite holds the file's write lock from the first page on. Copying the events only
            # now means that no other writer's commit can come between, and be lost.
            _copy_tables(fresh)
            filled = True

    with (
        closing(patiently(lambda: connect_durably(path, "mode=rw"), timeout)) as file,
        # With no name it is a temporary file, which SQLite deletes.
        closing(sqlite3.connect("", uri=True, isolation_level=None)) as fresh,
        suppress(_EventsDamagedError),
    ):
        for setting in ("page_size", "application_id"):
            [[value]] = file.execute(f"PRAGMA {setting}").fetchall()
            fresh.execute(f"PRAGMA {setting} = {value}")
        fresh.execute("ATTACH ? AS old", [uri_of(str(path), "mode=ro")])
        # A second page, so that writing the first does not finish the job.
        fresh.executescript("CREATE TABLE main.spare (x); DROP TABLE main.spare")
        fresh.backup(file, pages=1, progress=after_each_page, sleep=0.001)


def _copy_tables(fresh: sqlite3.Connection) -> None:
    """Fill `fresh` from the database attached to it. Triggers come last, so none is set off."""
    kept = fresh.execute(
        "SELECT type, name, sql FROM old.sqlite_master"
        " WHERE tbl_name NOT IN (?, ?, ?) AND name NOT GLOB 'sqlite_*' ORDER BY type != 'table'",
        _DISPOSABLE,
    ).fetchall()
    try:
        for kind, name, sql in kept:
            fresh.execute(sql)
            if kind == "table":
                table = '"' + name.replace('"', '""') + '"'
                fresh.execute(f"INSERT INTO main.{table} SELECT * FROM old.{table}")
    except sqlite3.DatabaseError as error:
        if is_damage(error) or isinstance(error, sqlite3.IntegrityError):
            raise _EventsDamagedError from None
        raise
    # Read under the lock, as another writer may have migrated the file while we waited.
    [[version]] = fresh.execute("PRAGMA old.user_version").fetchall()
    fresh.execute(f"PRAGMA main.user_version = {version}")
