"""Copying a database into a new file while others write to it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from .connection import Connection
from .failures import failure, is_damage
from .rescue.repair import is_damaged
from .sqlite_file import connect_durably


def copy_database(source: Connection, file: Path) -> None:
    """Fill an empty file with the database as it is at one moment.

    Raises `OSError` if the file cannot be written, and `CorruptPageError` if the source is damaged.
    """
    if not source.read(lambda sqlite: _copy(sqlite, file)):
        raise failure(source.path, "CORRUPT")


def _copy(source: sqlite3.Connection, file: Path) -> bool:
    """Returns whether the copy is sound."""
    file.write_bytes(b"")  # this may be a second try
    try:
        with closing(connect_durably(file)) as copy:
            source.backup(copy)
        with closing(connect_durably(file)) as copy:
            # Out of WAL mode it needs no side files, and any WAL found beside it is not its own.
            copy.execute("PRAGMA journal_mode = DELETE")
            return not is_damaged(copy)
    except sqlite3.Error as error:
        if is_damage(error):
            return False
        raise OSError(0, str(error)) from None
