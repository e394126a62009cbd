"""How a format is written."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NoReturn

import attrs

from ...engine import Board, InputError
from ...engine.errors import give
from ..games.game import Game, Position

# Files that go beside another, each as its name and content.
Attachments = Iterator[tuple[str, bytes]]


def not_text(*_: object) -> NoReturn:
    raise InputError("this format is binary, so it needs a file", "Name one.", give("file"))


@attrs.frozen(kw_only=True)
class Writer:
    """How a format is written. Most need only `write`; a binary one has another way instead."""

    # The text of the line up to a position, or else of its `whole_game`.
    write: Callable[[Position], str] = not_text
    whole_game: bool = False
    # Its place in lists of formats.
    order: int = 100
    # A file with one of these gets this format by default.
    extensions: tuple[str, ...] = ()
    # What a reader of the file will not learn from it.
    caveats: Callable[[Position], Iterable[str]] = lambda position: ()

    # For a file of several games: one game's text, made ready for another after it.
    followed: Callable[[str], str] | None = None
    # What a file begins with, once, however many games it holds.
    heading: str = ""
    # A game's text without the heading, in pieces, if it may be too large to hold.
    pieces: Callable[[Game], Iterator[str]] | None = None
    # Fills an empty database with any number of games.
    fill: Callable[[Path, Iterable[Game]], None] | None = None

    # Draws one position, or a bare board.
    picture: Callable[[Position | Board], str | bytes] | None = None
    # Draws the line from a move number up to a position. Gives the file, and its caveats.
    animate: Callable[[Position, int], tuple[bytes, Iterable[str]]] | None = None
    # The text for a file with the given stem, and the pictures that it links to.
    illustrate: Callable[[Position, str], tuple[str, Attachments]] | None = None

    @property
    def binary(self) -> bool:
        return self.write is not_text
