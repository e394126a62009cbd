"""A line of progress on standard error, for long runs that a person is watching."""

import sys
import time
from typing import Self

from .terminal import folded, obeys_escapes, room

_INTERVAL = 0.2
_ERASE = "\r\x1b[K"


class Progress:
    """Call `clear` before printing a result, and `update` after it."""

    def __init__(self) -> None:
        self._watched = obeys_escapes(sys.stderr)
        self._due = time.monotonic() + _INTERVAL
        self._text = ""
        self._showing = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._erase()

    def update(self, text: str) -> None:
        if not self._watched:
            return
        if (now := time.monotonic()) >= self._due:
            self._due, self._text, self._showing = now + _INTERVAL, text, False
        if self._text and not self._showing:
            sys.stdout.flush()
            # Only one row can be erased again.
            self._show(folded(self._text, room(sys.stderr) - 1)[0])

    def clear(self) -> None:
        """Make way for a result, if it is going to the same screen."""
        if sys.stdout.isatty():
            self._erase()

    def _erase(self) -> None:
        if self._showing:
            self._show("")

    def _show(self, row: str) -> None:
        print(_ERASE + row, end="", file=sys.stderr, flush=True)
        self._showing = bool(row)
