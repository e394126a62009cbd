"""Exporting to a file, in any format, whole or not at all."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import attrs

from ...engine import InputError
from ...events.storage.repository import StoredLog
from ...events.storage.sqlite_file import side_file
from ..formats import writers
from ..games.game import Game, Position, log_of
from ..library.library import Library
from .backups import spare_the_database
from .exports import Exported, Tell, choose_format, export_games, export_texts
from .saving import drafting, is_stream, save

T = TypeVar("T")


class NotWrittenError(InputError):
    """The file would have been empty, or have replaced one that may be more complete."""


def export_to(
    what: Game | Position | Library,
    path: str | Path,
    format: str | None = None,
    *,
    overwrite: bool = False,
    salvage: bool = False,
    tell: Tell | None = None,
) -> int:
    """Write a game, or all of a library's, and return how many. The format goes by the extension.

    A game that cannot be written ends the export, unless there is a function to `tell` of each
    game instead. With `salvage`, a library's damaged games give their sound parts.
    """
    path = Path(path)
    format = choose_format(format, path)
    _spare_the_source(what, path)
    tally = _Tally(path, tell)
    if fill := writers()[format].fill:
        _check_for_database(path, format)
        games = export_games(what, salvage, tally.count)
        with drafting(path, overwrite=overwrite) as draft:
            fill(draft, tally.checked(games))
    else:
        texts = export_texts(what, format, salvage, tally.count)
        save(path, tally.checked(texts), overwrite=overwrite)
    return tally.written


@attrs.define
class _Tally:
    path: Path
    tell: Tell | None
    written: int = 0
    left_out: int = 0

    def count(self, part: Exported) -> None:
        if self.tell:
            self.tell(part)
        elif part.left_out and part.error:
            raise part.error
        self.left_out += part.left_out
        self.written += not part.left_out

    def checked(self, content: Iterable[T]) -> Iterator[T]:
        """The content, and then an error if the file is not worth keeping."""
        yield from content
        if not self.written:
            raise NotWrittenError(f"{self.path} was not written: there is no game for it")
        if self.left_out and self.path.is_file():
            raise NotWrittenError(
                f"{self.path} was not written: it may hold games that these lack",
                "Choose a new file.",
            )


def _spare_the_source(what: Game | Position | Library, path: Path) -> None:
    if isinstance(what, Library):
        spare_the_database(what, path)
        return
    log = log_of(what if isinstance(what, Game) else what.game)
    if isinstance(log, StoredLog) and (database := log.repository.connection.path):
        spare_the_database(Library(database), path)


def _check_for_database(path: Path, format: str) -> None:
    if is_stream(path):
        raise InputError(f"{path} is not a file", f"Name a file for format {format}.")
    # SQLite would play an earlier database's side file into the new one.
    if any(side_file(path, suffix).exists() for suffix in ("wal", "journal")):
        raise InputError(f"{path} is a database in use", "Close it, or choose another file.")
