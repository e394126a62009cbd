"""SQLite's file and the `-wal` beside it: connecting, waiting for locks, and checkpoints.

A commit is appended to the WAL. A checkpoint later moves it into the file itself.
"""

import os
import random
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from .failures import kind_of

T = TypeVar("T")

# SQLite waits only this long for a lock, and `patiently` tries again. So Ctrl-C is heard, and a
# writer that has waited long is as likely to get the lock as one that has just come.
SHORT_WAIT = 0.2
WAL_LIMIT = 4 << 20


def uri_of(path: str, query: str = "") -> str:
    """SQLite gets the path as the system spells it, so UNC and `\\\\?\\` paths work too."""
    return f"file:{quote(os.fsencode(path), safe='')}?{query}"


def side_file(path: Path, suffix: str) -> Path:
    """SQLite keeps its side files beside the real file, not beside a link to it."""
    return Path(f"{os.path.realpath(path)}-{suffix}")


def size_of(file: Path) -> int:
    """A file's size, or 0 if there is none."""
    try:
        return file.stat().st_size
    except OSError:
        return 0


def connect(path: Path | None, query: str = "", wait: float = SHORT_WAIT) -> sqlite3.Connection:
    """A connection that has read nothing yet. With no path, to a new database in memory."""
    uri = uri_of(str(path.absolute()), query) if path else "file::memory:"
    return sqlite3.connect(uri, uri=True, timeout=wait, isolation_level=None)


def connect_durably(
    path: Path | None, query: str = "", wait: float = SHORT_WAIT
) -> sqlite3.Connection:
    """A connection whose commits and checkpoints survive a power cut."""
    sqlite = connect(path, query, wait)
    try:
        # On macOS a plain sync stops at the drive's cache.
        sqlite.execute("PRAGMA fullfsync = ON")
        sqlite.execute("PRAGMA wal_autocheckpoint = 0")  # see `checkpoint`
        sqlite.execute(f"PRAGMA journal_size_limit = {WAL_LIMIT}")
        sqlite.execute("PRAGMA synchronous = FULL")
    except BaseException:
        sqlite.close()
        raise
    return sqlite


def patiently(attempt: Callable[[], T], timeout: float) -> T:
    """Try until nobody else holds the lock that is needed, or `timeout` seconds have passed."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            return attempt()
        except sqlite3.OperationalError as error:
            if kind_of(error) != "BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.001)


def checkpoint(path: Path) -> None:
    """Move the WAL into the file. The caller holds the write lock, on another connection.

    In SQLite before 3.51.3, a checkpoint that runs while another process starts the WAL afresh
    can lose that one's commit. Automatic checkpoints take no lock against this, so they are off.
    """
    # If the file cannot grow, the commits are still safe in the WAL.
    with suppress(sqlite3.OperationalError), closing(connect_durably(path, "mode=rw")) as sqlite:
        sqlite.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def make_whole(path: Path) -> None:
    """After closing, see that the WAL is moved into the file, unless others still use it.

    The last connection to close does that, but two that close together each leave it to the other.
    """
    for _ in range(3):
        if not side_file(path, "wal").exists():
            return
        time.sleep(random.uniform(0, 0.002))
        with suppress(sqlite3.Error):
            connect_durably(path, "mode=rw").close()
