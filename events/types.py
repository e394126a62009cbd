"""The events. Each says what happened, and none is ever changed.

A position is named by its node: the `seq` of the event that first reached it.

Ids, and some other fields that format 2 added to older events, are left out of `==`, so that
`Noted(2, "text")` still equals the stored event, as it did in release 1.
"""

from typing import Literal

import attrs

from ..engine import Board, Move

Help = Literal["hint", "solver"]
Mark = Literal["losing", "wasted"]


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
class Signed:
    """From here on, `by` is writing; or the `solver` is, for them. None is anonymous.

    Until the first of these, the writer is the player who started the game.
    """

    by: str | None
    solver: bool = False


@attrs.frozen
class Moved:
    """A move at the tip of the current line, or before it the line's next move again.

    `help` says that a person took it from a hint, or from a line of the solver's.
    """

    move: Move
    auto: bool = False
    help: Help | None = None


@attrs.frozen
class Hinted:
    """The writer was shown this move at a position."""

    on: int
    move: Move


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

    `kept` is None when another line already holds those moves. An identity goes with its moves,
    so the line that was cut has the new `id`.
    """

    kept: str | None
    id: str | None = attrs.field(default=None, eq=False)


@attrs.frozen
class Branched:
    """A new line of the writer's ends at a position, and is the current line.

    `label` is what its author called it, if that name was taken here.
    """

    line: str
    to: int
    id: str | None = attrs.field(default=None, eq=False)
    label: str | None = attrs.field(default=None, eq=False)


@attrs.frozen
class Dropped:
    """Another copy let the line `id` go at position `to`, as other lines held its moves.

    If it was still a `line` here, that is removed.
    """

    id: str
    to: int
    line: str | None = None


@attrs.frozen
class Switched:
    """A line is the current line, and stands at one of its positions."""

    line: str
    to: int


@attrs.frozen
class Renamed:
    """A line has a new name.

    It is the line's rename number `version`; with none, or 0, it does not travel. If it comes from
    another copy, it was to `label`, when the line ended at position `on`.
    """

    line: str
    name: str
    label: str | None = None
    on: int | None = None
    version: int | None = attrs.field(default=None, eq=False)


@attrs.frozen
class Noted:
    """A position has a comment of the writer's, first written at `time`."""

    on: int
    text: str
    id: str | None = attrs.field(default=None, eq=False)
    time: int | None = attrs.field(default=None, eq=False)


@attrs.frozen
class Edited:
    """A note has other text. Its edits are counted by `version`."""

    on: int
    id: str
    text: str
    version: int


@attrs.frozen
class Deleted:
    """A note is withdrawn, for good."""

    on: int
    id: str


@attrs.frozen
class Marked:
    """A review proved the moves from position `since` up to `on` to be losing, or wasted.

    `saved` is how many single moves a better way spares.
    """

    on: int
    since: int
    mark: Mark
    saved: int = 0


@attrs.frozen
class Counted:
    """After a merge: the writer has this many take-backs and hints, by the copy that knew most."""

    takebacks: int
    hints: int


@attrs.frozen
class Resigned:
    """The writer gave the game up."""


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


@attrs.frozen
class Received:
    """On the shelf: a game's events after `seq` number `after`, up to `to`, came by an import."""

    game: str
    after: int
    to: int


@attrs.frozen
class Introduced:
    """In a chain of its own: who plays in this database from now on."""

    player: str | None


Event = (
    Started
    | Signed
    | Moved
    | Hinted
    | Undone
    | Redone
    | Forked
    | Branched
    | Dropped
    | Switched
    | Renamed
    | Noted
    | Edited
    | Deleted
    | Marked
    | Counted
    | Resigned
)
ShelfEvent = Named | Selected | Hidden | Received
AnyEvent = Event | ShelfEvent | Introduced

# These words are stored in every log, so they never change.
TAGS: dict[type[AnyEvent], str] = {
    Started: "started",
    Signed: "signed",
    Moved: "moved",
    Hinted: "hinted",
    Undone: "undone",
    Redone: "redone",
    Forked: "forked",
    Branched: "branched",
    Dropped: "dropped",
    Switched: "switched",
    Renamed: "renamed",
    Noted: "noted",
    Edited: "edited",
    Deleted: "deleted",
    Marked: "marked",
    Counted: "counted",
    Resigned: "resigned",
    Named: "named",
    Selected: "selected",
    Hidden: "hidden",
    Received: "received",
    Introduced: "introduced",
}


def fits_format_1(event: Event) -> bool:
    """Whether the first format could say this. A log of only such events is written in it."""
    match event:
        case Moved(help=None) | Undone() | Redone() | Switched() | Renamed(version=None):
            return True
        case Started(house_rules=None) | Forked(id=None) | Branched(id=None) | Noted(id=None):
            return True
    return False
