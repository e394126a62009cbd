"""Side files left by a crash. SQLite writes them into whatever file is there, unasked.

That is right for the database that they came from. But a backup may have been restored since,
which makes the WAL *stale*; or the database may not be ours to touch.
"""

import os
import sqlite3
import warnings
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from ...chain.hash_chain import link
from ...errors import DatabaseError
from ..failures import is_damage, kind_of
from ..schema import format_of
from ..sqlite_file import connect, side_file, size_of
from .loose_pages import page_image
from .repair import is_damaged

# Byte 18 of a database is 1 unless it is in WAL mode.
_JOURNAL_MODE, _NOT_WAL = slice(18, 19), b"\x01"
# With `max`, SQLite takes `hash` from the row that has the highest `seq`.
_CHAINS = (
    "SELECT CAST(game AS BLOB), max(seq), count(*), CAST(hash AS BLOB)"
    " FROM events WHERE typeof(game) = 'text' AND typeof(seq) = 'integer' GROUP BY game"
)


def examine(path: Path) -> None:
    """Before a database is opened: refuse one that is not ours, and set a stale WAL aside."""
    wal = side_file(path, "wal")
    if size_of(wal) or size_of(side_file(path, "journal")):
        _refuse_unless_ours(path)
    if not size_of(wal):
        return
    if not size_of(path):
        _set_aside(path)
        return
    # `keeper` is closed last and cannot write, so neither of them moves the WAL into the file.
    with closing(connect(path, "mode=ro")) as keeper, closing(connect(path, "mode=rw")) as joined:
        try:
            # A WAL that is in use is never stale, and one may have gone while we waited.
            if _lock_others_out(joined) and size_of(wal) and _is_stale(path, joined):
                _set_aside(path)
            else:
                format_of(joined, path)
        finally:
            if size_of(wal):
                _hand_over(joined, keeper)


def has_live_wal(path: Path) -> bool:
    """For a reader who cannot set a stale WAL aside: whether there is one that is not stale."""
    if not (size_of(side_file(path, "wal")) and size_of(path)):
        return False
    _refuse_unless_ours(path)
    with closing(connect(path, "mode=ro", wait=0)) as joined:
        joined.execute("BEGIN")
        return not _is_stale(path, joined)


def _refuse_unless_ours(path: Path) -> None:
    """Judge by the file alone, which is read with no lock and so touches nothing."""
    try:
        with closing(connect(path, "immutable=1")) as alone:
            format_of(alone, path)
    except sqlite3.DatabaseError as error:
        # In the middle of a checkpoint, a file of ours can look damaged without its WAL.
        if kind_of(error) == "NOTADB":
            raise


def _lock_others_out(sqlite: sqlite3.Connection) -> bool:
    """Take the whole database, unless another connection has it open."""
    try:
        # Read first: a connection that starts out exclusive can never share again.
        sqlite.execute("PRAGMA user_version").fetchall()
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return True  # nobody can be using what cannot be opened
        raise
    sqlite.executescript("PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE")
    try:
        sqlite.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if kind_of(error) != "BUSY":
            raise
        sqlite.execute("PRAGMA locking_mode = NORMAL")
        return False
    return True


def _hand_over(holder: sqlite3.Connection, keeper: sqlite3.Connection) -> None:
    """Give up the exclusive lock, and have `keeper` take a shared one. Each needs a read."""
    holder.rollback()
    holder.execute("PRAGMA locking_mode = NORMAL")
    for sqlite in (holder, keeper):
        with suppress(sqlite3.DatabaseError):
            sqlite.execute("PRAGMA user_version").fetchall()


def _set_aside(path: Path) -> None:
    wal = side_file(path, "wal")
    names = (f"wal.stale-{number}" if number > 1 else "wal.stale" for number in count(1))
    kept = next(file for name in names if not (file := side_file(path, name)).exists())
    try:
        kept.touch(wal.stat().st_mode & 0o777 | 0o600)
        kept.write_bytes(wal.read_bytes())
    except OSError as error:
        kept.unlink(missing_ok=True)
        raise DatabaseError(
            f"{wal} was left by an earlier {path.name}, and cannot be set aside: {error.strerror}",
            "Move it to another folder.",
        ) from None
    # Renaming would not do: a connection that has it open would still write it into the file.
    os.truncate(wal, 0)
    with suppress(OSError):  # Windows deletes no file that is open
        side_file(path, "shm").unlink(missing_ok=True)
        wal.unlink()
    warnings.warn(
        f"{wal.name} was left by an earlier {path.name}; it is set aside as {kept.name}",
        stacklevel=2,
    )


def _is_stale(path: Path, joined: sqlite3.Connection) -> bool:
    """Whether the file is sound alone, and is no longer so when `joined` with the WAL."""
    try:
        with closing(connect(path, "immutable=1")) as alone:
            # Such as a backup: it has never had a WAL.
            if page_image(alone)[_JOURNAL_MODE] == _NOT_WAL:
                return True
            if is_damaged(alone):
                return False
            ends = [(game, last, digest) for game, last, _, digest in alone.execute(_CHAINS)]
            incomplete = _incomplete_chains(alone)
    except sqlite3.DatabaseError:
        return False  # a new database has even its tables in the WAL
    try:
        return (
            is_damaged(joined)
            or not _incomplete_chains(joined) <= incomplete
            or not all(_carries_on(joined, *end) for end in ends)
        )
    except sqlite3.DatabaseError as error:
        # A plain ERROR here is a missing table: the WAL is another program's.
        if is_damage(error) or kind_of(error) == "ERROR":
            return True
        raise


def _incomplete_chains(sqlite: sqlite3.Connection) -> set[bytes]:
    """Those with a gap, or with another number of events than the catalog has counted."""
    counted: dict[bytes, int] = {}
    with suppress(sqlite3.OperationalError):  # there is no catalog
        counted.update(sqlite.execute("SELECT CAST(game AS BLOB), events FROM games WHERE events"))
    incomplete = {
        game
        for game, last, events, _ in sqlite.execute(_CHAINS)
        if counted.pop(game, events) != events or last != events
    }
    return incomplete | counted.keys()


def _carries_on(sqlite: sqlite3.Connection, game: bytes, seq: int, digest: bytes) -> bool:
    """Whether a chain still has the event that it ended with, and any next one is linked to it."""
    rows = sqlite.execute(
        "SELECT CAST(hash AS BLOB), time, CAST(type AS BLOB), CAST(body AS BLOB) FROM events"
        " WHERE game = CAST(? AS TEXT) AND seq BETWEEN ? AND ? ORDER BY seq",
        (game, seq, seq + 1),
    ).fetchall()
    return [row[0] for row in rows] == [digest] + [
        link(digest, time, tag.decode(errors="replace"), body.decode(errors="replace"))
        for _, time, tag, body in rows[1:]
    ]
