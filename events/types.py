"""The events. Each says what happened, and none is ever changed.

A position is named by its node: the `seq` of the event that first reached it.
"""

import attrs

from ..engine import Board, Move


@attrs.frozen
class Started:
    """A game's first event. The board is the truth; `variant`, `deal` and `house_rules` are labels.

    House rules are spelt as in `empty-pile=kings, from-home=yes`.
    """

    variant: str
    deal: int | None
    board: Board
    player: str | None = None
    date: str | None = None
    house_rules: str | None = None


@attrs.frozen
class Moved:
    """A move at the tip of the current line, or before it the line's next move again."""

    move: Move
    auto: bool = False


@attrs.frozen
class Undone:
    """The current line now stands at an earlier position."""

    to: int


@attrs.frozen
class Redone:
    """The current line now stands at a later position."""

    to: int


@attrs.frozen
class Forked:
    """The current line now ends where it stands. The line `kept` takes over its old tip.

    `kept` is None when another line already holds those moves.
    """

    kept: str | None


@attrs.frozen
class Branched:
    """A new line ends at a position, and is the current line."""

    line: str
    to: int


@attrs.frozen
class Switched:
    """A line is the current line, and stands at one of its positions."""

    line: str
    to: int


@attrs.frozen
class Renamed:
    """A line has a new name."""

    line: str
    name: str


@attrs.frozen
class Noted:
    """A position has a comment."""

    on: int
    text: str


@attrs.frozen
class Named:
    """On the shelf: a game has this name here. The first one for a game adds it."""

    game: str
    name: str


@attrs.frozen
class Selected:
    """On the shelf: this is the game last played."""

    game: str


@attrs.frozen
class Hidden:
    """On the shelf: a game is left out of lists, or is back in them."""

    game: str
    hidden: bool


Event = Started | Moved | Undone | Redone | Forked | Branched | Switched | Renamed | Noted
ShelfEvent = Named | Selected | Hidden

# These words are stored in every log, so they never change.
TAGS: dict[type[Event | ShelfEvent], str] = {
    Started: "started",
    Moved: "moved",
    Undone: "undone",
    Redone: "redone",
    Forked: "forked",
    Branched: "branched",
    Switched: "switched",
    Renamed: "renamed",
    Noted: "noted",
    Named: "named",
    Selected: "selected",
    Hidden: "hidden",
}
