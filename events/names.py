"""Names and ids for lines, notes, games and players: which are allowed, and how they are made."""

import json
import re
from collections.abc import Callable
from hashlib import sha256
from itertools import count
from unicodedata import normalize

from ..engine import Board, InputError
from ..engine.wording import quote
from .limits import MAX_NAME, check_text

MAIN = "main"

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


def composed(text: str) -> str:
    """Normalise to NFC: a Mac's file names split off an accent, and a keyboard does not."""
    return normalize("NFC", text)


def make_id(*parts: object) -> str:
    """Hash some values to eight hexadecimal digits."""
    return sha256(json.dumps(parts).encode()).hexdigest()[:8]


def id_on(board: Board, *parts: object) -> str:
    """Make an id for something that happened on this board."""
    return make_id(board.piles, board.cells, *parts)


def provisional_id(*parts: object) -> str:
    """Make the id of a record's line or note, which gives way if the real one arrives."""
    return "r" + make_id(*parts)[1:]


def is_provisional(id: str) -> bool:
    return id.startswith("r")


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
    """Return `name` if it is free, or else with a suffix that makes it so."""
    if not is_taken(name):
        return name
    # Counting up past thousands of namesakes would make a large import slow, so try the id first.
    for suffix in (*range(2, 10), game[:6]):
        if not is_taken(new := suffixed(name, suffix)):
            return new
    return next(new for n in count(10) if not is_taken(new := suffixed(name, n)))


def suffixed(name: str, suffix: object) -> str:
    return f"{name[: MAX_NAME - len(str(suffix)) - 1]}-{suffix}"
