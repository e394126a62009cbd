"""The events. Each says what happened, and none is ever changed.

A position is named by its node: the `seq` of the event that first reached it. Most events act
where the player stands. Those that a merge writes say where they act, and move nobody.
"""

import re
from collections.abc import Iterable
from typing import Literal, get_args

import attrs

from ..engine import Board, Move
from .people import Author, Signature, id_in, name_in, signature_of

Help = Literal["hint", "solver"]
Mark = Literal["losing", "wasted"]
Glyph = Literal["!", "!!", "!?", "?!", "?", "??"]


@attrs.frozen
class Started:
    """A game's first event. The board is the truth; an audit holds the other fields to it.

    House rules are serialised as `empty-pile=kings, from-home=yes`. With `solver`, the game is a
    solver's output, and no person began it. A `player` with no name has a `player_id`.
    """

    variant: str
    deal: int | None
    board: Board
    player: str | None = None
    date: str | None = None
    house_rules: str | None = None
    solver: bool = False
    player_id: str | None = None


@attrs.frozen
class Signed:
    """From here on, `by` is writing; or the `solver` is, for them.

    Someone with no name has a `player_id`. Until the first of these events, the writer is the
    player who started the game.
    """

    by: str | None
    solver: bool = False
    player_id: str | None = None


@attrs.frozen
class Aliased:
    """The writer is also whoever signed as `was`, or as `player_id`.

    The alias with the highest `version` says what that person is called.
    """

    was: str | None
    version: int
    player_id: str | None = None


@attrs.frozen
class Moved:
    """A move where the current line stands: a new one at its tip, or else its next move again.

    `help` says that the solver had shown it, and `solver` that the solver made it. A move from
    another copy was played `on` a position, at `time` (0 if unknown), and changes no line. Its
    `version` counts how often its player has played it again with another `auto`.
    """

    move: Move
    auto: bool = False
    help: Help | None = None
    solver: bool = False
    on: int | None = None
    time: int | None = None
    version: int = 0


@attrs.frozen
class Hinted:
    """The writer was shown this move at a position."""

    on: int
    move: Move


@attrs.frozen
class Shown:
    """The writer was shown the solver's `moves` from a position; with none, each move's verdict."""

    on: int
    moves: tuple[Move, ...] = ()


@attrs.frozen
class Helped:
    """In another copy, the writer had help with the move that leads to a position."""

    on: int
    help: Help


@attrs.frozen
class Undone:
    """The current line now stands at an earlier position."""

    to: int


@attrs.frozen
class Redone:
    """The current line now stands at a later position."""

    to: int


@attrs.frozen
class TookBack:
    """The writer took a move back: by the moves just played, or else in another copy."""

    id: str


@attrs.frozen
class Counted:
    """The writer has this many take-backs and hints, by a source that gives only totals."""

    takebacks: int
    hints: int


@attrs.frozen
class LeftOff:
    """The line that the writer last moved on ends at a position. `turn` counts their play."""

    on: int
    turn: int


@attrs.frozen
class Resigned:
    """The writer gave the game up."""


@attrs.frozen
class Forked:
    """The current line now ends where it stands. The line `kept` takes over its old tip.

    `kept` is None when another line already holds those moves. An id stays with its moves, so
    the line that was cut has the new `id`.
    """

    kept: str | None
    id: str | None = None


@attrs.frozen
class Branched:
    """A new line of the writer's, or of the `solver`'s, ends at a position and is now current.

    `line` is its name here. `label` is what its owner calls it, if that differs.
    """

    line: str
    to: int
    id: str | None = None
    label: str | None = None
    solver: bool = False


@attrs.frozen
class Switched:
    """A line is the current line, and stands at one of its positions."""

    line: str
    to: int


@attrs.frozen
class Renamed:
    """A line has a new name here. With a `version` above 0, that is its label in every copy.

    Merges in format 2 also gave that `label` apart from the name, and the tip it was given `on`.
    """

    line: str
    name: str
    label: str | None = None
    on: int | None = None
    version: int | None = None


@attrs.frozen
class Reached:
    """In another copy, the writer's line with this `id` ends at `to`. Here it is called `line`."""

    line: str
    to: int
    id: str


@attrs.frozen
class Labelled:
    """In another copy, the writer gave a label to their line `id` through a position.

    The highest `version` holds. A label of None is a tombstone for one that was replaced.
    """

    id: str
    on: int
    version: int
    label: str | None


@attrs.frozen
class LetGo:
    """In another copy, the writer's line `id` ended at a position, and a fork did not keep it."""

    id: str
    on: int


@attrs.frozen
class Discarded:
    """The line `id` of `by`'s, or of the solver's for them, which ends `on` a position, is deleted.

    With `restored` it is back. The highest `version` holds. If the line is another
    person's, this counts only in the copy where it was written.
    """

    id: str
    by: str | None
    on: int
    version: int
    solver: bool = False
    restored: bool = False
    player_id: str | None = None


@attrs.frozen
class Removed:
    """A line is no longer shown in this copy: it is deleted, or another holds its moves."""

    line: str


@attrs.frozen
class Dropped:
    """What `Removed` was in format 2. Without a `line`, it changes nothing."""

    id: str
    to: int
    line: str | None = None


@attrs.frozen
class Noted:
    """A position has a comment of the writer's, first written at `time` (0 if unknown).

    One from another copy has had `version` edits, and may be a further text of a known note.
    """

    on: int
    text: str
    id: str | None = None
    time: int | None = None
    version: int = 0


@attrs.frozen
class Edited:
    """A note has this text after `version` edits, in place of the revision that it `replaces`."""

    on: int
    id: str
    text: str
    version: int
    replaces: str | None = None


@attrs.frozen
class Deleted:
    """A tombstone for a note's text with this `revision`; or before format 4, for every text.

    Format 3 withdrew notes `with_line`, to write them again if that line was restored.
    """

    on: int
    id: str
    with_line: bool = False
    revision: str | None = None


@attrs.frozen
class Glyphed:
    """The writer's opinion of the move that leads to a position. The highest `version` holds."""

    on: int
    glyph: Glyph | None
    version: int = 0


@attrs.frozen
class Marked:
    """The writer's review found the moves from position `since` up to `on` losing, or wasted.

    A better way spares `saved` single moves. If a later review disproves the mark, it is given
    again as `withdrawn`, with a higher `version`. Of the moves that could have been played in
    place of a losing one, some were found `winning` and some `losing`.
    """

    on: int
    since: int
    mark: Mark
    saved: int = 0
    version: int = 0
    withdrawn: bool = False
    winning: tuple[Move, ...] = ()
    losing: tuple[Move, ...] = ()


# The shelf is the database's own chain of events: metadata about its games, never exported.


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
class Read:
    """On the shelf: what the latest import brought to a game has been looked at."""

    game: str


@attrs.frozen
class Reviewed:
    """On the shelf: a review here found your win of a game this many single moves over par."""

    game: str
    over_par: int


@attrs.frozen
class Shared:
    """On the shelf: a game with no starting time came as a copy, and not as a record."""

    game: str


@attrs.frozen
class Introduced:
    """In a chain of its own: who plays in this database from now on. None has no name.

    Each signature that they `were` is theirs too. `database` is the id of this file and its copies.
    """

    player: str | None
    were: tuple[str, ...] = ()
    database: str | None = None


@attrs.frozen
class Proved:
    """In a chain beside the game's: a review in this database has checked one of its marks."""

    on: int
    since: int
    mark: Mark


Event = (
    Started
    | Signed
    | Aliased
    | Moved
    | Hinted
    | Shown
    | Helped
    | Undone
    | Redone
    | TookBack
    | Counted
    | LeftOff
    | Resigned
    | Forked
    | Branched
    | Switched
    | Renamed
    | Reached
    | Labelled
    | LetGo
    | Discarded
    | Removed
    | Dropped
    | Noted
    | Edited
    | Deleted
    | Glyphed
    | Marked
)
ShelfEvent = Named | Selected | Hidden | Received | Read | Reviewed | Shared
AnyEvent = Event | ShelfEvent | Introduced | Proved

# An event is stored under its class's name, as `took-back` for `TookBack`. So never rename one.
TAGS: dict[type[AnyEvent], str] = {
    kind: "-".join(re.findall("[A-Z][a-z]*", kind.__name__)).lower() for kind in get_args(AnyEvent)
}


def starter(start: Started) -> Author:
    return Author(signature_of(start.player, start.player_id), start.solver)


def started_by(start: Started, by: Signature) -> Started:
    return attrs.evolve(start, player=name_in(by), player_id=id_in(by))


def signing(author: Author) -> Signed:
    return Signed(name_in(author.signature), author.solver, id_in(author.signature))


def signers(events: Iterable[Event]) -> set[Signature]:
    """Return the signature of each `Signed` among these events."""
    return {signature_of(one.by, one.player_id) for one in events if isinstance(one, Signed)}
