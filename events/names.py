"""Names for lines, games and players: which are allowed, and the automatic ones."""

import re
from collections.abc import Callable, Container, Mapping
from itertools import count

from ..engine import InputError
from ..engine.wording import quote
from .limits import MAX_NAME, check_text

# Spelt out rather than `isprintable`, whose answer changes with Python's Unicode tables.
UNUSABLE_IN_NAME = re.compile("[:@#/\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def check_name(name: str) -> None:
    """Raise `InputError` unless a game or a line can be called this."""
    if found := UNUSABLE_IN_NAME.search(name):
        why = f"it holds {found.group()!r}"
    elif not name.strip(". "):
        why = "it is blank"
    elif name != name.strip():
        why = "it starts or ends with a space"
    elif name.startswith("-"):
        why = "it starts with a dash, like an option"
    elif len(name) > MAX_NAME:
        why = "it is too long"
    else:
        return
    raise InputError(
        f"{quote(name)} cannot be a name: {why}",
        f"A name has 1 to {MAX_NAME} characters, and none of : @ # /",
    )


def free_line_name(name: str, taken: Container[str]) -> str:
    """`name` if it is free, else the first of `name-2`, `name-3`, ... that is."""
    if name not in taken:
        return name
    return next(new for n in count(2) if (new := _suffixed(name, n)) not in taken)


def name_by_author(label: str, author: str | None, owners: Mapping[str, str | None]) -> str:
    """`label` if it is free; `label (author)` if it is someone else's; and else with a suffix."""
    if label in owners and author is not None and owners[label] != author:
        tag = f" ({UNUSABLE_IN_NAME.sub('_', author)[: MAX_NAME // 2]})"
        label = label.removesuffix(tag)[: MAX_NAME - len(tag)] + tag
    return free_line_name(label, owners)


def check_player(name: str) -> None:
    """Raise `InputError` unless a player can be called this."""
    check_text(name)
    if not name.strip() or len(name) > MAX_NAME or "\n" in name:
        raise InputError(
            f"{quote(name)} cannot be a player's name",
            f"Give 1 to {MAX_NAME} characters on one line.",
        )


def default_game_name(variant: str, deal: int | None) -> str:
    return f"{variant}-{deal or 'custom'}"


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
