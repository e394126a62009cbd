"""Copying a whole database while it is in use."""

import os
from pathlib import Path

from ...engine import InputError
from ...events.storage import side_file, size_of
from ..library.library import Library, existing
from .saving import drafting, is_stream


def backup(library: Library, path: str | Path, *, overwrite: bool = False) -> int:
    """Copy the database as it is at one moment, and return how many games the copy holds.

    Others may write meanwhile. A damaged database is refused, so that it replaces no good backup.
    """
    path = Path(path)
    repository = existing(library)
    spare_the_database(library, path)
    if is_stream(path):
        raise InputError(f"{path} is not a file", "A backup is a database, so name a file for it.")
    if overwrite and side_file(path, "wal").exists():
        raise InputError(f"{path} is a database in use", "Close it, or choose another file.")
    if overwrite and repository.missing and size_of(path):
        raise InputError(
            f"{library.path} is an empty file, so it will not replace {path}",
            "If it had games, restore them from that backup. Otherwise choose another file.",
        )
    with drafting(path, overwrite=overwrite) as draft:
        repository.copy_to(draft)
        with Library(draft, readonly=True) as copy:
            return len(existing(copy).catalog.names())


def spare_the_database(library: Library, path: Path) -> None:
    """Raise `InputError` if writing to `path` would replace one of the library's own files."""
    sides = (side_file(library.path, suffix) for suffix in ("wal", "shm", "journal"))
    for own in (library.path, *sides):
        try:
            # Names that differ only in case are one file on macOS and Windows.
            same = own.samefile(path)
        except OSError:
            same = os.path.realpath(own) == os.path.realpath(path)
        if same:
            raise InputError(f"{path} is the database itself", "Choose another file.")
