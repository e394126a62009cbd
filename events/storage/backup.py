"""Copying a database into a new file while others write to it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from .failures import is_damage
from .rescue.repair import is_damaged
from .sqlite_file import connect_durably


def copy_database(source: sqlite3.Connection, file: Path) -> bool:
    """Fill a file, and return whether the copy is sound. Raises `OSError` if that fails."""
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
