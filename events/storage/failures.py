"""Why a database cannot be used, in a player's words."""

import sqlite3
from pathlib import Path

from ...engine import Remedy
from ...engine.errors import give
from ..errors import CorruptPageError, DatabaseError, ReadOnlyError

UNCHANGED = "Nothing was changed."

# By SQLite's name for the failure, or one of our own: what the file does, a hint, and a remedy.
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
    "CORRUPT_PAST_MENDING": (
        "is damaged or cut short",
        "Keep a copy of it. Restore a backup, or salvage the games.",
        Remedy("salvage"),
    ),
    "CORRUPT_PAST_SALVAGE": (
        "is damaged at its very start, so no game can be found in it",
        "Keep a copy of it, and restore a backup.",
    ),
}


def failure(path: Path | None, kind: str) -> DatabaseError:
    what, hint, *remedy = _FAILURES[kind]
    kinds = {"CORRUPT": CorruptPageError, "READONLY": ReadOnlyError}
    error = kinds.get(kind.partition("_")[0], DatabaseError)
    return error(f"{path or 'the database'} {what}", hint, *remedy)


def explain(path: Path | None, error: sqlite3.Error) -> DatabaseError:
    if isinstance(error, sqlite3.ProgrammingError):
        # Python's own complaints have no code.
        if "same thread" in str(error):
            return failure(path, "OTHER_THREAD")
        if "closed" in str(error):
            return failure(path, "CLOSED")
    if kind_of(error) in _FAILURES:
        return failure(path, kind_of(error))
    return DatabaseError(
        f"{path} cannot be used: {error}", "It may have been edited.", Remedy("reindex")
    )


def kind_of(error: sqlite3.Error) -> str:
    """`BUSY` for SQLITE_BUSY and each of its extended codes, and so on."""
    name: str = getattr(error, "sqlite_errorname", "")
    return name.removeprefix("SQLITE_").partition("_")[0]


def is_damage(error: sqlite3.Error) -> bool:
    return kind_of(error) in ("CORRUPT", "NOTADB")
