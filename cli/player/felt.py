"""The felt and the cards on it: their colours, their layout, and what the mouse does to them."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from math import ceil

import attrs
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ...engine import Board, Card, Move, Place, Rules, Suit
from ...engine.places import CELLS, HOME, PILES
from ...replays.front import wording
from .words import pip

# Colours. They are Rich styles rather than CSS, because every card mixes several.


class Tone(Enum):
    """Why a card or an empty place looks as it does."""

    PLAIN = auto()
    # A covered card may get only one row, with no edge, so every other one is shaded.
    SHADED = auto()
    MOVED = auto()
    HELD = auto()
    LIT = auto()
    STUCK = auto()
    EMPTY = auto()
    EMPTY_LIT = auto()


FELT = "#14532d"
_PAPER = {
    Tone.PLAIN: "#ffffff",
    Tone.SHADED: "#e4e4e4",
    Tone.MOVED: "#d7efff",
    Tone.HELD: "#ffd75f",
    Tone.LIT: "#afffaf",
    Tone.STUCK: "#ffafaf",
    # Dark enough to differ from the felt in 256 colours too.
    Tone.EMPTY: "#0a2e19",
    Tone.EMPTY_LIT: "#3f9f5a",
}
# Each suit has a colour of its own, since at this size their shapes are hard to tell apart.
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
    """The style of a card's text; with no suit, of its edge or of an empty place."""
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


# Layout

_NARROWEST_CARD = 3
# A table with this many rows gets wider cards.
_TALL_TABLE = 44
# The shortest card that is drawn with a body, and how many cards a pile is given room to gain.
_FULL_HEIGHT, _GROWTH = 3, 2


@attrs.frozen
class Layout:
    """Each region is a slot's card, with its label in the row above.

    A pile's region runs to the foot of the table. Its top card is up to `card_height` rows, and
    each covered card `step`. `homes` goes suit by suit.
    """

    piles: tuple[Region, ...]
    cells: tuple[Region, ...]
    homes: tuple[Region, ...]
    home_label: Region
    card_height: int
    step: int


@lru_cache(maxsize=64)
def lay_out(rules: Rules, size: Size, tallest: int) -> Layout:
    """Cells and home go above the piles if they fit there, and otherwise to their left."""
    # Leave room for piles to grow, so that the table does not change shape at every move.
    grown = ceil(52 * rules.decks / rules.piles) + _GROWTH
    usual = max(tallest, grown)
    slots = rules.cells + 4 * rules.decks
    if slots <= rules.piles:
        width, pitch = _widths(size, rules.piles)
        height = _height(width)
        # Allow for very tall piles, or the layout would flip as they grow and shrink.
        if size.height >= height + 3 + max(tallest, grown + 10):
            return _above(rules, size, usual, width, pitch)
    return _beside(rules, size, usual)


def _widths(size: Size, columns: int) -> tuple[int, int]:
    """A card's width, and the distance from one column to the next."""
    widest = 9 if size.height >= _TALL_TABLE else 7
    # Margins are given up before cards get narrower than four.
    fits = max((size.width - 4) // columns, min(5, (size.width - 2) // columns))
    pitch = max(_NARROWEST_CARD + 1, min(fits, widest + 2))
    return min(widest, pitch - 1), pitch


def _height(width: int) -> int:
    return 2 if width < 5 else 3 if width < 7 else 4 if width < 9 else 6


def _piles(rules: Rules, size: Size, at: Offset, width: int, pitch: int) -> tuple[Region, ...]:
    rows = max(2, size.height - at.y)
    return tuple(Region(at.x + pitch * slot, at.y, width, rows) for slot in range(rules.piles))


def _step(pile: Region, cards: int, height: int) -> int:
    """The rows for each covered card: two if that many cards still fit."""
    return 2 if height >= _FULL_HEIGHT and 2 * cards - 1 + height <= pile.height else 1


def _above(rules: Rules, size: Size, usual: int, width: int, pitch: int) -> Layout:
    height = _height(width)
    left = max(1, (size.width - pitch * (rules.piles - 1) - width) // 2)
    row = [Region(left + pitch * slot, 2, width, height) for slot in range(rules.piles)]
    # When the cells and home fill the row between them, push them apart to leave a gap.
    nudge = min(left - 1, 2) if rules.cells + 4 * rules.decks == rules.piles else 0
    cells = tuple(slot.translate((-nudge, 0)) for slot in row[: rules.cells])
    homes = tuple(slot.translate((nudge, 0)) for slot in row[-4 * rules.decks :])
    piles = _piles(rules, size, Offset(left, height + 3), width, pitch)
    label = Region(homes[0].x, 1, homes[-1].right - homes[0].x, 1)
    return Layout(piles, cells, homes, label, height, _step(piles[0], usual, height))


def _beside(rules: Rules, size: Size, usual: int) -> Layout:
    width, pitch = _widths(size, rules.piles + 2)
    spare = size.width - pitch * (rules.piles + 1) - width
    gap = max(0, min(spare - 2, pitch // 2 + 1))
    left, top = max(0, (spare - gap) // 2), 1 if size.height >= 28 else 0
    cell_rows, home_rows = ceil(rules.cells / 2), 2 * rules.decks
    height = _height(width)
    # The tallest cells and foundations that fit beside the piles.
    choices = [(h, h) for h in (6, 4, 3, 2) if h <= height] + [(1, 2)]
    cell, home = next(
        (
            (cell, home)
            for cell, home in choices
            if top + cell_rows * (cell + 1) + 1 + home_rows * home <= size.height
        ),
        (1, 1),
    )

    def grid(count: int, y: int, rows: int, apart: int) -> tuple[Region, ...]:
        return tuple(
            Region(left + pitch * (slot % 2), y + apart * (slot // 2), width, rows)
            for slot in range(count)
        )

    y = top + cell_rows * (cell + 1)
    if cell_rows and y + 1 + home_rows * home < size.height:
        y += 1  # there is room for a blank row between the cells and home
    piles = _piles(rules, size, Offset(left + 2 * pitch + gap, top + 1), width, pitch)
    return Layout(
        piles,
        grid(rules.cells, top + 1, cell, cell + 1),
        grid(2 * home_rows, y + 1, home, home),
        Region(left, y, pitch + width, 1),
        height,
        _step(piles[0], usual, height),
    )


# Drawing


@attrs.frozen
class Spot:
    """A place, and how many cards lie from the one pointed at to its top; None off the cards.

    `folded` are the cards that a pile too tall for the table has no room to show. At home,
    `card` is the one pointed at.
    """

    place: Place
    count: int | None = None
    folded: tuple[Card, ...] = ()
    card: Card | None = None


@attrs.frozen
class LitBoard:
    """A board, with the cards to pick out on it and the places to light."""

    board: Board
    last: Move | None = None
    source: Place | None = None
    held: tuple[Card, ...] = ()
    lit: tuple[Place, ...] = ()
    banner: str = ""
    stuck: tuple[Card, ...] = ()


class Picture:
    """A board drawn as rows of text, remembering what lies under each point."""

    def __init__(self, shown: LitBoard, size: Size, colour: bool) -> None:
        self._shown, self._size, self._colour = shown, size, colour
        self._rows: defaultdict[int, dict[int, Segment]] = defaultdict(dict)
        # Where two areas overlap, the later one is on top.
        self.spots: list[tuple[Region, Spot]] = []
        board = shown.board
        self._layout = layout = lay_out(board.rules, size, max(map(len, board.piles)))
        for place, region in zip(CELLS, layout.cells, strict=False):
            self._cell(place, region)
        self._home()
        for place, region in zip(PILES, layout.piles, strict=False):
            self._pile(place, region)
        if shown.banner:
            first, last = layout.piles[0], layout.piles[-1]
            text, y = shown.banner.center(last.right - first.x), first.y + first.height // 2
            self._put(first.x, y, text, felt(Tone.HELD, colour))

    def spot_at(self, point: Offset) -> Spot | None:
        return next((spot for area, spot in reversed(self.spots) if area.contains(*point)), None)

    def row(self, y: int) -> Strip:
        bare, segments, reached = felt(Tone.PLAIN, self._colour), [], 0
        for x, segment in sorted(self._rows[y].items()):
            segments += [Segment(" " * (x - reached), bare), segment]
            reached = x + len(segment.text)
        return Strip(segments, reached).adjust_cell_length(self._size.width, bare)

    def _put(self, x: int, y: int, text: str, style: Style) -> None:
        if x >= 0:
            self._rows[y][x] = Segment(text, style)

    def _label(self, place: Place, area: Region) -> None:
        shown, text, tone = self._shown, "home" if place is HOME else place, Tone.PLAIN
        if place is shown.source:
            text, tone = f"[{text}]", Tone.HELD
        elif place in shown.lit:
            text, tone = f"▼{text}", Tone.LIT
        elif shown.last and place is shown.last.source:
            tone = Tone.MOVED
        x, style = area.x + (area.width - len(text)) // 2, felt(tone, self._colour)
        # Where a label is longer than its key, the key is underlined.
        key = {"10": "0", "h": "h"}.get(place)
        for offset, letter in enumerate(text):
            self._put(x + offset, area.y, letter, style + Style(underline=letter == key))
        self.spots.append((area, Spot(place)))

    def _tone(self, place: Place, count: int) -> Tone:
        """The tone of the card that is `count` from the top of a pile or cell."""
        shown = self._shown
        if place is shown.source and count <= len(shown.held):
            return Tone.HELD
        if shown.board.cards_at(place)[-count] in shown.stuck:
            return Tone.STUCK
        if count == 1 and place in shown.lit:
            return Tone.LIT
        if shown.last and place is shown.last.target and count <= shown.last.count:
            return Tone.MOVED
        return Tone.PLAIN

    def _cell(self, place: Place, area: Region) -> None:
        self._label(place, Region(area.x, area.y - 1, area.width, 1))
        if card := self._shown.board.cells[place.slot]:
            self._card(card, area, self._tone(place, 1))
        else:
            self._empty(area, place in self._shown.lit)
        self.spots.append((area, Spot(place, 1 if card else None)))

    def _home(self) -> None:
        shown, areas = self._shown, iter(self._layout.homes)
        self._label(HOME, self._layout.home_label)
        going = shown.held[-1] if HOME in shown.lit else None
        came = shown.last.cards[0] if shown.last and shown.last.target is HOME else None
        for suit in Suit:
            for height in shown.board.foundations[suit]:
                area, card, tone = next(areas), height and Card.of(height, suit), Tone.PLAIN
                if going and (going.suit, going.rank) == (suit, height + 1):
                    tone, going = Tone.LIT, None
                elif shown.source is HOME and (card,) == shown.held:
                    tone = Tone.HELD
                elif card == came:
                    tone, came = Tone.MOVED, None
                if card:
                    self._card(card, area, tone)
                else:
                    self._empty(area, tone is Tone.LIT, pip(suit, not self._colour))
                self.spots.append((area, Spot(HOME, card=card or None)))

    def _pile(self, place: Place, area: Region) -> None:
        cards, step = self._shown.board.piles[place.slot], self._layout.step
        (x, y, width, room), height = area, self._layout.card_height
        self._label(place, Region(x, y - 1, width, 1))
        self.spots.append((area, Spot(place)))
        if not cards:
            lit = place in self._shown.lit
            if step > 1 and self._colour:
                self._edge(Region(x, y, width, 1), Tone.EMPTY_LIT if lit else Tone.EMPTY, None)
            self._empty(Region(x, y + step - 1, width, height), lit)
        elif len(cards) > room:
            shown = room - 1  # the first row counts the cards that do not fit
            folded, cards = cards[:-shown], cards[-shown:]
            self._put(x, y, f"+{len(folded)}".center(width), paper(Tone.EMPTY, None, self._colour))
            self.spots.append((Region(x, y, width, 1), Spot(place, None, folded)))
            y += 1
        for index, card in enumerate(cards):
            count, top = len(cards) - index, y
            tone = self._tone(place, count)
            if step > 1:
                self._edge(
                    Region(x, y, width, 1), tone, self._tone(place, count + 1) if index else None
                )
                y += 1
            elif tone is Tone.PLAIN and count % 2 == 0:
                tone = Tone.SHADED
            rows = min(height, area.bottom - y) if count == 1 else 1
            self._card(card, Region(x, y, width, rows), tone)
            y += rows
            self.spots.append((Region(x, top, width, y - top), Spot(place, count)))

    def _edge(self, area: Region, tone: Tone, over: Tone | None) -> None:
        """The row where a card begins: a line if the one beneath looks the same."""
        if over is tone or (not self._colour and (over or tone is Tone.HELD)):
            self._put(area.x, area.y, "─" * area.width, paper(tone, None, self._colour))
        else:
            self._put(area.x, area.y, "▄" * area.width, rim(tone, self._colour, over))

    def _card(self, card: Card, area: Region, tone: Tone) -> None:
        symbol, width = pip(card.suit, not self._colour), area.width
        index, rows = wording.rank(card) + symbol, [" " * width] * max(1, area.height - 1)
        rows[len(rows) // 2] = symbol.center(width)
        # A small card shows its rank only once, or it would look like two cards.
        rows[-1] = f"{index if len(rows) > 2 else symbol} ".rjust(width)
        rows[0] = (f" {index}" if width > 4 else index.rjust(3)).ljust(width)
        self._slab(area, rows, tone, card.suit)
        if tone is Tone.HELD and not self._colour:
            self._put(area.x - 1, area.y, "▸", felt(tone, self._colour))
        if tone is Tone.STUCK:
            self._put(area.x - 1, area.y, "✗", felt(Tone.HELD, self._colour))

    def _empty(self, area: Region, lit: bool, mark: str = "") -> None:
        rows = [(" " if self._colour else "░") * area.width] * area.height
        if mark:
            rows[max(0, area.height - 2) // 2] = mark.center(area.width, rows[0][0])
        self._slab(area, rows, Tone.EMPTY_LIT if lit else Tone.EMPTY, None)

    def _slab(self, area: Region, rows: list[str], tone: Tone, suit: Suit | None) -> None:
        """Rows of a card. Its last is a half block, which parts it from whatever lies below."""
        body = max(1, area.height - 1)
        for offset, text in enumerate(rows[:body]):
            self._put(area.x, area.y + offset, text, paper(tone, suit, self._colour))
        solid = self._colour or (suit is not None and tone is not Tone.HELD)
        if body < area.height and solid:
            self._put(area.x, area.y + body, "▀" * area.width, rim(tone, self._colour))


class Felt(Widget):
    """Shows a board, and reports clicks and drags."""

    @dataclass
    class Touched(Message):
        """`spot` is None on the bare table. A `drag` begins there, and ends with a click."""

        spot: Spot | None
        double: bool = False
        drag: bool = False

    def __init__(self, shown: LitBoard) -> None:
        super().__init__()
        self._shown = shown
        self._drawn: tuple[object, Picture] | None = None
        self._pressed: Spot | None = None

    def show(self, shown: LitBoard) -> None:
        if shown != self._shown:
            self._shown, self._drawn = shown, None
            self.refresh()

    @property
    def picture(self) -> Picture:
        size = self.size
        if not self._drawn or self._drawn[0] != size:
            self._drawn = size, Picture(self._shown, size, not self.app.no_color)
        return self._drawn[1]

    def render_line(self, y: int) -> Strip:
        return self.picture.row(y)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = self.picture.spot_at(event.offset)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._drag_to(self.picture.spot_at(event.offset))

    def on_click(self, event: events.Click) -> None:
        spot = self.picture.spot_at(event.offset)
        self._drag_to(spot)
        self._pressed = None
        self.post_message(self.Touched(spot, double=event.chain > 1))

    def _drag_to(self, spot: Spot | None) -> None:
        start = self._pressed
        if start and (start.count or start.card) and spot and spot.place is not start.place:
            self._pressed = None
            self.post_message(self.Touched(start, drag=True))
