"""What the last sync found in each folder, so that the next need read only what has changed.

This is a cache: losing it costs only time. Its table is made when first needed.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import DatabaseError
from .connection import Connection


class Seen(NamedTuple):
    """A file that was taken in whole. Its `stamp` changes whenever the file does.

    `games` gives, by id, how many events each of its games had here when the folder last had all
    that they say; or 0 if that is not known.
    """

    stamp: str
    games: dict[str, int]


def recall(connection: Connection, folder: Path) -> dict[str, Seen]:
    """Return the folder's files by name; nothing, if the cache is absent or damaged."""
    query = "SELECT CAST(files AS BLOB) FROM seen_files WHERE folder = ?"
    with suppress(DatabaseError, ValueError, TypeError, AttributeError):
        [text] = connection.row(query, os.fsencode(folder))
        return {name: Seen(stamp, dict(games)) for name, (stamp, games) in json.loads(text).items()}
    return {}


def remember(connection: Connection, folder: Path, files: dict[str, Seen]) -> None:
    if connection.readonly:
        return
    key = os.fsencode(folder)
    with connection.transaction():
        connection.db.execute("CREATE TABLE IF NOT EXISTS seen_files (folder BLOB, files TEXT)")
        connection.db.execute("DELETE FROM seen_files WHERE folder = ?", [key])
        connection.db.execute("INSERT INTO seen_files VALUES (?, ?)", [key, json.dumps(files)])
