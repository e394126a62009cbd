"""How a format is written."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NoReturn

import attrs

from ...engine import InputError
from ...engine.errors import give
from ..games.game import Game, Position


def not_text(*_: object) -> NoReturn:
    raise InputError("this format is binary, so it needs a file", "Name one.", give("file"))


@attrs.frozen(kw_only=True)
class Writer:
    """How a format is written. A file with one of the `extensions` gets it by default.

    `write` is given a position. It writes the line up to there, or else the `whole_game`. If a
    file can hold several games, `followed` makes one game's text ready for another after it.
    `caveats` says what a reader of the file will not learn from it. Lists go by `order`.

    A file has its `heading` only once. A game's text that may be too large to hold also comes in
    `pieces`, without that. A format that is not text has no `write`: it can `fill` an empty file
    with any number of games.
    """

    write: Callable[[Position], str] = not_text
    order: int = 100
    extensions: tuple[str, ...] = ()
    whole_game: bool = False
    followed: Callable[[str], str] | None = None
    caveats: Callable[[Position], Iterable[str]] = lambda position: ()
    heading: str = ""
    pieces: Callable[[Game], Iterator[str]] | None = None
    fill: Callable[[Path, Iterable[Game]], None] | None = None
