"""Saving a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from ...engine import InputError


def save(path: Path, parts: Iterable[str], *, overwrite: bool = False) -> None:
    """Write beside `path` and then move into place, so that a failure leaves what was there."""
    try:
        if path.is_char_device() or path.is_fifo():
            _write(path, parts, "w")
            return
        if path.is_dir():
            raise InputError(f"{path} is a folder", "Name a file in it.")
        if os.path.lexists(path) and not overwrite:
            raise InputError(f"{path} already exists", "Choose another name, or pass `overwrite=`.")
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".cardlog-{secrets.token_hex(4)}.tmp")
        try:
            _write(draft, parts, "x")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror}",
            "Check that its folder exists, is writable and has room.",
        ) from None


def _write(path: Path, parts: Iterable[str], mode: str) -> None:
    with path.open(mode, encoding="utf-8", newline="") as file:
        file.writelines(parts)
        if mode == "x":
            file.flush()
            os.fsync(file.fileno())
