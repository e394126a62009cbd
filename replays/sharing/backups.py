"""Copying a whole database while it is in use."""

from contextlib import suppress
from pathlib import Path

from ...engine import InputError
from ...engine.arguments import explains_arguments
from ...events import DamagedGameError, DatabaseError
from ...events.storage import size_of
from ..library.library import Library, existing
from .overwriting import spare_a_database_in_use, spare_the_database
from .saving import drafting, is_stream


@explains_arguments
def backup(library: Library, path: str | Path, *, overwrite: bool = False) -> int:
    """Copy the database as it is at one moment, and return how many games the copy holds.

    Others may write meanwhile. A damaged database is refused, so that it replaces no good backup.
    """
    path = Path(path)
    repository = existing(library)
    spare_the_database(library, path)
    if is_stream(path):
        raise InputError(f"{path} is not a file", "A backup is a database, so name a file for it.")
    spare_a_database_in_use(path)
    if overwrite and repository.missing and size_of(path):
        raise InputError(
            f"{library.path} is an empty file, so it will not replace {path}",
            "If it had games, restore them from that backup. Otherwise choose another file.",
        )
    # Whoever may not read the database may not read its copy.
    mode = library.path.stat().st_mode if library.path and library.path.exists() else 0o666
    with drafting(path, overwrite=overwrite, mode=mode & 0o666) as draft:
        repository.copy_to(draft)
        with Library(draft, readonly=True) as copy:
            if size_of(path):
                _spare_sound_games(path, _damaged_games(copy))
            return len(existing(copy).catalog.names())


def _damaged_games(library: Library) -> dict[str, str]:
    """The name of each game that fails its hash chain, by its id."""
    repository, damaged = library.repository(), {}
    for summary in repository.catalog.summaries():
        try:
            repository.load(summary)
        except DamagedGameError:
            damaged[summary.game] = summary.name
    return damaged


def _spare_sound_games(path: Path, damaged: dict[str, str]) -> None:
    """Raise `InputError` if the file is a backup that has one of these games whole."""
    for game, name in damaged.items():
        with suppress(DatabaseError, DamagedGameError), Library(path, readonly=True) as old:
            if summary := old.repository().catalog.by_id(game):
                old.repository().load(summary)
                raise InputError(
                    f"game {name} is damaged here, and whole in {path}",
                    "Keep that backup, and choose another file.",
                )
