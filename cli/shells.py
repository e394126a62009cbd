"""Doing on Windows what other systems' shells and pipes do for a program."""

import errno
import os
import sys
from collections.abc import Iterable


def with_wildcards(words: Iterable[str]) -> list[str]:
    """Files for each `*` and `?`, which Windows leaves to the program. No match leaves the word."""
    if sys.platform == "win32":
        return [file for word in words for file in _matches(word) or [word]]
    return list(words)


def _matches(word: str) -> list[str]:
    from glob import glob

    if not {"*", "?"} & set(word):
        return []
    # On Windows `[` is no wildcard, and nor is the `?` that starts a long path: `\\?\C:`.
    drive, rest = os.path.splitdrive(word)
    root = drive + rest[: len(rest) - len(rest.lstrip("\\/"))]
    pattern = word.removeprefix(root).replace("[", "[[]")
    return sorted(root + file for file in glob(pattern, root_dir=root or None))  # noqa: PTH207


def is_closed_pipe(error: BaseException | None) -> bool:
    """Windows calls a write to a closed pipe an invalid argument."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (invalid and sys.platform == "win32")
