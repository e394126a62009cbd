"""Saving a file whole or not at all."""

import os
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...engine import InputError
from ...engine.errors import give


def save(path: Path, parts: Iterable[str | bytes], *, overwrite: bool = False) -> None:
    """Write to a file, a device or a pipe."""
    if is_stream(path):
        with _explained(path):
            write(path, parts)
    else:
        with drafting(path, overwrite=overwrite) as draft:
            write(draft, parts)


def is_stream(path: Path) -> bool:
    with _explained(path):
        return path.is_char_device() or path.is_fifo()


@contextmanager
def drafting(path: Path, *, overwrite: bool, mode: int = 0o666) -> Iterator[Path]:
    """A file to fill beside `path` and then move into place, so a failure leaves what was there.

    A new file has at most the permissions `mode`, and one that is replaced keeps its own.
    """
    with _explained(path):
        if path.is_dir():
            raise InputError(f"{path} is a folder", "Name a file in it.")
        if os.path.lexists(path) and not overwrite:
            raise InputError(
                f"{path} already exists", "Choose another name, or replace it.", give("overwrite")
            )
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".cardlog-{secrets.token_hex(4)}.tmp")
        kept = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        draft.touch((mode if kept is None else kept) | 0o600, exist_ok=False)
        try:
            yield draft
            flush_to_disk(draft, os.O_RDWR)
            _replace(target, draft, path)
        finally:
            draft.unlink(missing_ok=True)
    if kept is not None:
        # FAT and many network shares refuse this.
        with suppress(OSError):
            target.chmod(kept)
    # A rename is durable only once its folder is synced, which not every system can do.
    with suppress(OSError):
        flush_to_disk(target.parent, os.O_RDONLY)


def _replace(target: Path, draft: Path, named: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError:
        # The draft shows that the folder is writable. Windows replaces no file that is open.
        raise InputError(
            f"cannot replace {named}: it is open in another program, or protected",
            "Close it there, as in Excel, and try again; or choose another name.",
        ) from None


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}",
            "Check that its folder exists, is writable and has room.",
        ) from None


def write(path: Path, parts: Iterable[str | bytes]) -> None:
    """Text is written as UTF-8. Bytes are refused if the file is a terminal."""
    with path.open("wb") as file:
        for part in parts:
            if isinstance(part, bytes) and file.isatty():
                raise InputError(f"{path} is a terminal, and this format is binary", "Name a file.")
            file.write(part if isinstance(part, bytes) else part.encode())


def flush_to_disk(path: Path, flags: int) -> None:
    handle = os.open(path, flags)
    try:
        os.fsync(handle)
        if sys.platform == "darwin":
            import fcntl

            # On macOS, fsync leaves data in the drive's cache. Not every file system can flush it.
            with suppress(OSError):
                fcntl.fcntl(handle, fcntl.F_FULLFSYNC)
    finally:
        os.close(handle)
