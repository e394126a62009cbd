"""What an export or a backup refuses to write over, even when it is told to overwrite."""

import os
from contextlib import suppress
from pathlib import Path

from ...engine import InputError, Remedy
from ...events import DatabaseError, Edited, Glyphed, Moved, Noted, decide
from ...events.chain.file_log import FileLog
from ...events.storage import StoredLog, side_file
from ..games.game import Game
from ..library.library import Library
from ..read_options import ReadOptions
from . import targets
from .arrivals import merge_of

_PLAY = (Moved, Noted, Edited, Glyphed)


def spare_the_database(exported: Game | Library, path: Path) -> None:
    """Refuse to write over the database that the games come from, or over its side files."""
    if isinstance(exported, Library):
        database: Path | None = exported.path
    else:
        database = exported.log.repository.path if isinstance(exported.log, StoredLog) else None
    if database is None:
        return
    for own in (database, *(side_file(database, suffix) for suffix in ("wal", "shm", "journal"))):
        try:
            # Names that differ only in case are one file on macOS and Windows.
            same = own.samefile(path)
        except OSError:
            same = os.path.realpath(own) == os.path.realpath(path)
        if same:
            raise InputError(f"{path} is the database itself", "Choose another file.")


def spare_a_database_in_use(path: Path) -> None:
    """SQLite would apply the old database's journal to the new one, and so corrupt it."""
    if any(side_file(path, suffix).exists() for suffix in ("wal", "journal")):
        raise InputError(f"{path} is a database in use", "Close it, or choose another file.")


def spare_unread_play(exported: Game | Library, path: Path) -> None:
    """Refuse to write over a copy of a stored game that has moves or remarks which it lacks."""
    if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
        return
    for record in targets.in_files(path.absolute(), ReadOptions()):
        report = targets.audit_target(record, ReadOptions())
        if report.fault or not isinstance(theirs := report.game().log, FileLog):
            continue
        if ours := _stored_copy(exported, theirs.id):
            merge, _ = merge_of(ours, [theirs], ours.repository.signature)
            if any(isinstance(one, _PLAY) for one in decide(ours.state, merge)):
                raise InputError(
                    f"{path} has moves or notes of {ours.name} that would be lost",
                    "Take them in first, or choose another file.",
                    Remedy("import"),
                )


def _stored_copy(exported: Game | Library, game: str) -> StoredLog | None:
    if isinstance(exported, Game):
        return exported.log if isinstance(exported.log, StoredLog) and exported.id == game else None
    with suppress(DatabaseError):  # the export itself reports damage
        if summary := exported.repository().catalog.by_id(game):
            return exported.repository().load(summary)
    return None
