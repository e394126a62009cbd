"""What captions and articles say of a game."""

import re

from ....engine import Move, Status
from ....engine.places import HOME
from ... import wording
from ...games.game import Game, Position
from ...games.outline import Line

MARK_MEANINGS = {"losing": "This move lost the game.", "wasted": "There is a shorter way."}

# XML forbids most of these, and the rest would reorder the text that follows them.
_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", "\n".join(text.splitlines()))


def ending(game: Game, line: Line) -> str:
    if line.status is not Status.PLAYING:
        return line.status
    tally = game.state.tally(game.state.lines[line.name].owner.signature)
    return "resigned" if tally.resigned and not (tally.wins or line.solver) else "unfinished"


def way(move: Move) -> str:
    """Such as `from pile 2 to cell a`, or `home from pile 2`."""
    return f"home from {move.source.label}" if move.target is HOME else wording.route(move)


def glyphs(position: Position) -> str:
    """What people think of the last move, such as `!? by north, ? by south`. It may be empty."""
    return ", ".join(f"{one.glyph} by {one.by}" if one.by else one.glyph for one in position.glyphs)


def credit(position: Position) -> str:
    """Who played the last move, such as `by north (hint)`. It may be empty."""
    if position.help == "solver":
        return "by the solver"
    words = [position.by and f"by {position.by}", position.help and f"({position.help})"]
    return " ".join(filter(None, words))
