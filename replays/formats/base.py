"""The interface that every file format is read through."""

from collections.abc import Callable, Sequence
from pathlib import Path

import attrs

from ..report import Report

# A file's line: its number, counted from 1, and its text without the line ending.
Row = tuple[int, str]


@attrs.frozen(kw_only=True)
class ReadOptions:
    """What a file does not say for itself. `format` overrides detection."""

    variant: str | None = None
    cells: int | None = None
    deal: int | None = None
    board: Path | None = None
    format: str | None = None
    reading: str | None = None


@attrs.frozen(kw_only=True)
class Format:
    """A kind of file.

    `recognises` looks at a file's first lines. `starts_game` is made afresh for each file, and
    then asked of each line in turn whether a new game begins there. `read` audits one game's
    lines; whatever is wrong with them is a fault in its report, not an exception.
    """

    name: str
    recognises: Callable[[Sequence[str]], bool]
    starts_game: Callable[[], Callable[[str], bool]]
    read: Callable[[Sequence[Row], ReadOptions], Report]
