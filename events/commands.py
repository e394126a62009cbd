"""The commands: what can be asked of a game. `decide` grants or refuses each.

Like events, they name a position by its node. Left out, it is where the player stands.
"""

import attrs

from ..engine import Board, Move
from .facts import Facts
from .merge import Stance
from .state import MarkKey
from .types import Event, Glyph, Mark, Moved


@attrs.frozen
class Start:
    """Begin a game on this board, which `variant` and `deal` must describe truly."""

    variant: str
    deal: int | None
    board: Board
    player: str | None = None


@attrs.frozen
class By:
    """Carry out a command as this player."""

    player: str | None
    command: "Command"


@attrs.frozen
class PlayMove:
    """Play a move: short for `PlayMoves` with one."""

    move: str | Move
    auto: bool = False


@attrs.frozen
class PlayMoves:
    """Play several moves, or none if any is illegal. With `auto`, safe cards then go home."""

    moves: tuple[str | Move, ...]
    auto: bool = False


@attrs.frozen
class Graft:
    """Play moves taken from another line. Those that were automatic there stay so."""

    moves: tuple[Moved, ...]


@attrs.frozen
class Undo:
    """Take back moves, each with the automatic moves that it set off."""

    count: int = 1


@attrs.frozen
class Redo:
    """Play undone moves again, each with the automatic moves that it set off."""

    count: int = 1


@attrs.frozen
class Branch:
    """Start a line at a position, and stand on it."""

    name: str
    node: int | None = None


@attrs.frozen
class Switch:
    """Stand at a position of a line; by default, where that line was left."""

    line: str
    node: int | None = None


@attrs.frozen
class AddLine:
    """Keep moves from a position as a new line, without going there. A taken name gets a suffix."""

    name: str
    moves: tuple[str | Move, ...]
    node: int | None = None
    solver: bool = False


@attrs.frozen
class RenameLine:
    """Give a line that is yours or nobody's another name."""

    line: str
    name: str


@attrs.frozen
class DeleteLine:
    """Take a line out of view: yours or the solver's in every copy, and another's in this one.

    Notes that no other line shows go out of view with it, and none is withdrawn.
    """

    line: str


@attrs.frozen
class RestoreLine:
    """Bring back the deleted line with this label or id; as your own, if its owner deleted it."""

    line: str


@attrs.frozen
class PromoteLine:
    """Make a line `main` in this copy. The old one takes another name."""

    line: str


@attrs.frozen
class SetGlyph:
    """Give your opinion of the move that leads to a position, or with None withdraw it."""

    glyph: Glyph | None
    node: int | None = None


@attrs.frozen
class AddNote:
    """Attach a comment to a position. `time` is when it was written, in Unix seconds."""

    text: str
    node: int | None = None
    time: int | None = None


@attrs.frozen
class EditNote:
    """Change the text of a note that is yours or nobody's, unless it is no longer as it `was`.

    With no `was`, it applies whatever the note says.
    """

    id: str
    text: str
    was: str | None = None


@attrs.frozen
class DeleteNote:
    """Withdraw a note that is yours or nobody's, unless it is no longer as it `was`.

    With no `was`, it applies whatever the note says.
    """

    id: str
    was: str | None = None


@attrs.frozen
class TakeHint:
    """Be shown a move, which is then marked if you play it there."""

    move: Move
    node: int | None = None


@attrs.frozen
class TakeVerdicts:
    """Be shown which moves can still win, so that any move you play there is marked."""

    node: int | None = None


@attrs.frozen
class TakeLine:
    """Be shown the solver's moves from a position, which are then marked if you play them."""

    moves: tuple[Move, ...]
    node: int | None = None


@attrs.frozen
class WithdrawMark:
    """Take away a mark that a review has disproved, whoever made it."""

    mark: MarkKey


@attrs.frozen
class AddMark:
    """Mark the moves from `since` up to `node`. The `better` ones prove it, and are not kept.

    `winning` and `losing` are the verdicts of single choices at `since`, and are kept.
    """

    mark: Mark
    node: int
    since: int
    better: tuple[Move, ...]
    winning: tuple[Move, ...] = ()
    losing: tuple[Move, ...] = ()


@attrs.frozen
class Resign:
    """Give the game up. Playing on to a win still makes it won."""


@attrs.frozen
class Extend:
    """Take the events that follow ours in an audited copy; all of them, if the game is new here."""

    events: tuple[Event, ...]


@attrs.frozen
class Merge:
    """Add the facts that only an audited copy has, and perhaps `stand` where it stands."""

    new: Facts
    stand: Stance | None = None


Command = (
    Start
    | By
    | PlayMove
    | PlayMoves
    | Graft
    | Undo
    | Redo
    | Branch
    | Switch
    | AddLine
    | RenameLine
    | DeleteLine
    | RestoreLine
    | PromoteLine
    | SetGlyph
    | AddNote
    | EditNote
    | DeleteNote
    | TakeHint
    | TakeVerdicts
    | TakeLine
    | AddMark
    | WithdrawMark
    | Resign
    | Extend
    | Merge
)
