"""Automatic names for lines and games."""

import re
from collections.abc import Callable, Container
from itertools import count

from ..events import Started
from ..events.limits import MAX_NAME

_NUMBERED = re.compile(r"(.+)-(?:[2-9]|[1-9][0-9]+)")


def stem(name: str) -> str | None:
    """The name from which this one would have been made automatically: `main` for `main-2`."""
    found = _NUMBERED.fullmatch(name)
    return found[1] if found else None


def free_line_name(name: str, taken: Container[str]) -> str:
    """`name` if it is free, else the first of `name-2`, `name-3`, ... that is."""
    if name not in taken:
        return name
    return next(new for n in count(2) if (new := _suffixed(name, n)) not in taken)


def default_game_name(start: Started) -> str:
    return f"{start.variant}-{start.deal or 'custom'}"


def free_game_name(name: str, game: str, is_taken: Callable[[str], object]) -> str:
    """`name` if it is free, else with a suffix."""
    if not is_taken(name):
        return name
    # Past a few namesakes, counting up would make a large import quadratic.
    for suffix in (*range(2, 10), game[:6]):
        if not is_taken(new := _suffixed(name, suffix)):
            return new
    return next(new for n in count(10) if not is_taken(new := _suffixed(name, n)))


def _suffixed(name: str, suffix: object) -> str:
    return f"{name[: MAX_NAME - len(str(suffix)) - 1]}-{suffix}"
