"""The table's inks. They are styles rather than CSS because every card mixes several."""

from enum import Enum, auto
from functools import cache

from rich.style import Style

from ...engine import Suit


class Tone(Enum):
    """Why a card or an empty place looks as it does."""

    PLAIN = auto()
    # Every other covered card is shaded, since a row each leaves no room for edges.
    SHADED = auto()
    MOVED = auto()
    HELD = auto()
    LIT = auto()
    EMPTY = auto()
    EMPTY_LIT = auto()


FELT = "#14532d"
_PAPER = {
    Tone.PLAIN: "#ffffff",
    Tone.SHADED: "#e4e4e4",
    Tone.MOVED: "#d7efff",
    Tone.HELD: "#ffd75f",
    Tone.LIT: "#afffaf",
    # Dark enough to differ from the felt in 256 colours too.
    Tone.EMPTY: "#0a2e19",
    Tone.EMPTY_LIT: "#3f9f5a",
}
# Two reds and two blacks: at this size a shape alone is slow to read.
_INK = {
    Suit.CLUBS: "#003f87",
    Suit.DIAMONDS: "#c24a00",
    Suit.HEARTS: "#d70026",
    Suit.SPADES: "#121212",
}
_ON_FELT = {Tone.HELD: "#ffd75f", Tone.LIT: "#afffaf", Tone.MOVED: "#d7efff"}
_EMPTY = (Tone.EMPTY, Tone.EMPTY_LIT)


@cache
def paper(tone: Tone, suit: Suit | None, colour: bool) -> Style:
    """Print on a card; with no suit, the faint marks on a card or in an empty place."""
    if not colour:
        return Style(reverse=tone not in (Tone.HELD, *_EMPTY), bold=tone in (Tone.HELD, Tone.LIT))
    faint = {Tone.EMPTY: "#4f9468", Tone.EMPTY_LIT: "#ffffff"}.get(tone, "#a8a8a8")
    ink = faint if suit is None else _INK[suit]
    return Style(color=ink, bgcolor=_PAPER[tone], bold=suit is not None)


@cache
def rim(tone: Tone, colour: bool, over: Tone | None = None) -> Style:
    """The half blocks at a card's head and foot, on the table or `over` another card."""
    return Style(color=_PAPER[tone], bgcolor=_PAPER[over] if over else FELT) if colour else Style()


@cache
def felt(tone: Tone, colour: bool) -> Style:
    """The bare table, and labels on it."""
    style = Style(color=_ON_FELT.get(tone, "#8fc7a3"), bgcolor=FELT) if colour else Style()
    return style + Style(bold=tone in _ON_FELT)
