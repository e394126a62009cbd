"""Copying a whole database while it is in use."""

from pathlib import Path

from ...engine import InputError
from ...engine.arguments import explains_arguments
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
            return len(existing(copy).catalog.names())
