"""What captions and articles say of a game."""

import re

from ....engine import VARIANTS, Card, Move, Status
from ....engine.wording import plural
from ...games.game import Game, Position
from ...games.outline import Line
from .art import rank_of

# A mark is what a review proved, so its sign is none of the glyphs that give an opinion.
MARKS = {"losing": ("x", "This move lost the game."), "wasted": ("~", "There is a shorter way.")}

# XML forbids most of these, and the rest would reorder the text that follows them.
_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    return _CONTROLS.sub("\ufffd", "\n".join(text.splitlines()))


def title(game: Game) -> str:
    """Such as `FreeCell deal 7 with 1 cell`."""
    start = game.start
    variant, cells = VARIANTS.get(start.variant), start.board.rules.cells
    words = [variant.title if variant else start.variant]
    if start.deal is not None:
        words.append(f"deal {start.deal}")
    if variant and cells != variant.rules.cells:
        words.append(f"with {plural(cells, 'cell')}")
    if start.house_rules:
        words.append(f"({start.house_rules})")
    return " ".join(words)


def ending(game: Game, line: Line) -> str:
    if line.status is not Status.PLAYING:
        return line.status
    tally = game.state.tally(game.state.lines[line.name].owner.signature)
    return "resigned" if tally.resigned and not (tally.wins or line.solver) else "unfinished"


def face(card: Card) -> str:
    return rank_of(card) + card.suit.symbol


def way(move: Move) -> str:
    """Such as `from pile 2 to cell a`."""
    source, target = move.source.label, move.target.label
    return f"home from {source}" if target == "home" else f"from {source} to {target}"


def glyphs(position: Position) -> str:
    """What people think of the last move, such as `!? by north, ? by south`. It may be empty."""
    return ", ".join(f"{one.glyph} by {one.by}" if one.by else one.glyph for one in position.glyphs)


def credit(position: Position) -> str:
    """Who played the last move, such as `by north (hint)`. It may be empty."""
    if position.help == "solver":
        return "by the solver"
    words = [position.by and f"by {position.by}", position.help and f"({position.help})"]
    return " ".join(filter(None, words))
