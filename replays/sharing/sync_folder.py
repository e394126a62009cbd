"""The files of a shared folder: their names, and listing, writing and removing them.

A file's name says its game, who wrote it and what it holds, so no two writers ever give one name
different contents.
"""

import os
import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ...engine import InputError
from ...events.storage import Repository
from .saving import flush_to_disk

# A sync service may add words to the name of a copy that it makes.
_NAME = re.compile(r"([0-9a-f]{16})-([0-9a-f]{12})-[0-9a-f]{12}.*\.cardlog")
# iCloud leaves this in place of a file that it has not downloaded.
_PLACEHOLDER = re.compile(r"\.(.*\.cardlog)\.icloud", re.IGNORECASE)


def game_in(name: str) -> str:
    """Return the game's id in a file's name; empty unless a sync wrote the file."""
    return found[1] if (found := _NAME.fullmatch(name)) else ""


def writer_in(name: str) -> str:
    """Return the writer's id in a file's name; empty unless a sync wrote the file."""
    return found[2] if (found := _NAME.fullmatch(name)) else ""


def writer_ids(repository: Repository, folder: Path) -> list[str]:
    """This writer's id, and then the one that release 3 gave it.

    Eight digits are for the database and its path, so a backup that is put in its place knows its
    files. Four are for this very file and this copy of the folder, since git cannot merge two
    successors of one file.
    """
    path = repository.path.resolve() if repository.path and not repository.missing else None
    inode = path and path.stat().st_ino

    def digits(database: str, copy: str) -> str:
        first, second = (sha256(os.fsencode(part)).hexdigest() for part in (database, copy))
        return first[:8] + second[:4]

    ours = digits(f"{repository.whoami.database} {path}", f"{inode} {folder}")
    return [ours, digits(f"{path} {inode}", str(folder))]


class Folder:
    """`stamps` has each name in it. A stamp changes with its file, and is empty if that is none."""

    def __init__(self, path: Path) -> None:
        self.path, self.stamps = path, dict[str, str]()
        try:
            with os.scandir(path) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):  # it went while we looked
                        is_file = entry.is_file(follow_symlinks=False)
                        self.stamps[entry.name] = _stamp(entry.stat()) if is_file else ""
        except FileNotFoundError:
            raise InputError(
                f"there is no folder {path}",
                "Check the path, and that its drive is plugged in. A new one must be made first.",
            ) from None
        except NotADirectoryError:
            raise InputError(f"{path} is not a folder", "Name the folder that is shared.") from None
        except OSError as error:
            raise InputError(f"cannot read the folder {path}: {error.strerror}") from None
        placeholders = filter(None, map(_PLACEHOLDER.fullmatch, self.stamps))
        self.not_downloaded = {found[1] for found in placeholders} - self.stamps.keys()

    @property
    def logs(self) -> set[str]:
        named = (name for name in self.stamps if name.lower().endswith(".cardlog"))
        return {name for name in named if not name.startswith(".")} | self.not_downloaded

    def check_outside(self, database: Path) -> None:
        """Raise `InputError` if the database is in the folder."""
        for parent in Path(os.path.realpath(database)).parents:
            with suppress(OSError):
                if parent.samefile(self.path):
                    raise InputError(
                        f"{self.path} holds the database, {database}",
                        "A database is damaged by being synced. Keep it outside the shared folder.",
                    )

    def write(self, game: str, writer: str, rows: Iterable[str], sound: Iterable[str]) -> str:
        """Add a file, whole or not at all, unless it is among the `sound` ones. Returns its name.

        Unlike `save`, this never follows a link that stands at the path. Raises `OSError`.
        """
        draft, content = self.path / f".{writer}-{secrets.token_hex(4)}.tmp", sha256()
        try:
            with draft.open("xb") as file:
                for row in map(str.encode, rows):
                    file.write(row)
                    content.update(row)
            name = f"{game}-{writer}-{content.hexdigest()[:12]}.cardlog"
            if name not in (*sound, *self.not_downloaded):
                flush_to_disk(draft, os.O_RDWR)
                self.stamps[name] = _stamp(draft.replace(self.path / name).lstat())
        finally:
            draft.unlink(missing_ok=True)
        return name

    def remove(self, name: str) -> bool:
        """Returns False if it is protected, or open in another program."""
        # So that its successor survives a power cut. Not every system can flush a folder.
        with suppress(OSError):
            flush_to_disk(self.path, os.O_RDONLY)
        try:
            (self.path / name).unlink(missing_ok=True)
        except OSError:
            return False
        return True

    def remove_drafts(self, writer: str) -> None:
        """Those that a killed sync left."""
        for name in self.stamps:
            if name.startswith(f".{writer}-") and name.endswith(".tmp"):
                self.remove(name)


def _stamp(stat: os.stat_result) -> str:
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
