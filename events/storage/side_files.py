"""The `-wal` file beside a database: opening by any path, and telling whether it belongs there."""

import os
import sqlite3
import warnings
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

from .repair import first_fault, page_image

_MODE_IN_HEADER, _WAL_MODE = 18, 2
_CHAINS = "SELECT CAST(game AS BLOB), max(seq), count(*), hash FROM events GROUP BY game"


def uri_of(path: str, query: str = "") -> str:
    """SQLite gets the path as the system spells it, so UNC and `\\\\?\\` paths work too."""
    return f"file:{quote(os.fsencode(path), safe='')}?{query}"


def side_file(path: Path, suffix: str) -> Path:
    return Path(f"{os.path.realpath(path)}-{suffix}")


def set_aside_stale_wal(path: Path) -> None:
    """SQLite would write a leftover WAL into whatever file is there, even a restored backup."""
    wal = side_file(path, "wal")
    with suppress(OSError, sqlite3.Error):
        left, file = wal.stat(), path.stat()
        # Only a checkpoint or a restore touches the file after the WAL's last write.
        if not left.st_size or max(file.st_mtime_ns, file.st_ctime_ns) < left.st_mtime_ns:
            return
        # Another process may have got here first, and begun a WAL that is not stale.
        if _is_stale(path) and _version(wal.stat()) == _version(left):
            kept = wal.replace(side_file(path, "wal.stale"))
            side_file(path, "shm").unlink(missing_ok=True)
            warnings.warn(
                f"{wal.name} was left by an earlier {path.name}; it is set aside as {kept.name}",
                stacklevel=2,
            )


def _version(found: os.stat_result) -> tuple[int, ...]:
    return found.st_ino, found.st_size, found.st_mtime_ns


def _is_stale(path: Path) -> bool:
    """Whether the file is sound alone, and the WAL is no continuation of it."""
    # Neither of these can checkpoint.
    with closing(_reader(path, "immutable=1")) as alone:
        if first_fault(alone):
            return False
        ends = [(game, last, digest) for game, last, _, digest in alone.execute(_CHAINS)]
        mode = page_image(alone)[_MODE_IN_HEADER : _MODE_IN_HEADER + 1]
        # So it is with every file that `backup` makes.
        if mode and mode[0] != _WAL_MODE:
            return True
        gaps = _gaps(alone)
    with closing(_reader(path, "mode=ro")) as joined:
        joined.execute("BEGIN")
        held = "SELECT hash FROM events WHERE game = CAST(? AS TEXT) AND seq = ?"
        return bool(
            first_fault(joined)
            or _gaps(joined) > gaps
            or any(joined.execute(held, end[:2]).fetchone() != end[2:] for end in ends)
        )


def _gaps(sqlite: sqlite3.Connection) -> int:
    return sum(last != count for _, last, count, _ in sqlite.execute(_CHAINS))


def _reader(path: Path, query: str) -> sqlite3.Connection:
    return sqlite3.connect(uri_of(str(path.absolute()), query), uri=True, isolation_level=None)
