"""A board drawn as rows of text, remembering what lies under each point."""

from collections import defaultdict

import attrs
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Offset, Region, Size
from textual.strip import Strip

from ...engine import Board, Card, Move, Place, Suit
from ...engine.places import CELLS, HOME, PILES
from .layout import lay_out
from .palette import Tone, felt, paper, rim
from .words import pip, rank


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
class Scene:
    """A board, with the cards to pick out on it and the places to light."""

    board: Board
    last: Move | None = None
    source: Place | None = None
    held: tuple[Card, ...] = ()
    lit: tuple[Place, ...] = ()
    banner: str = ""


class Picture:
    def __init__(self, scene: Scene, size: Size, colour: bool) -> None:
        self._scene, self._size, self._colour = scene, size, colour
        self._rows: defaultdict[int, dict[int, Segment]] = defaultdict(dict)
        # Later ones lie on top.
        self.spots: list[tuple[Region, Spot]] = []
        board = scene.board
        self._layout = layout = lay_out(board.rules, size, max(map(len, board.piles)))
        for place, region in zip(CELLS, layout.cells, strict=False):
            self._cell(place, region)
        self._home()
        for place, region in zip(PILES, layout.piles, strict=False):
            self._pile(place, region)
        if scene.banner:
            first, last = layout.piles[0], layout.piles[-1]
            text, y = scene.banner.center(last.right - first.x), first.y + first.height // 2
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
        scene, text, tone = self._scene, "home" if place is HOME else place, Tone.PLAIN
        if place is scene.source:
            text, tone = f"[{text}]", Tone.HELD
        elif place in scene.lit:
            text, tone = f"▼{text}", Tone.LIT
        elif scene.last and place is scene.last.source:
            tone = Tone.MOVED
        x, style = area.x + (area.width - len(text)) // 2, felt(tone, self._colour)
        # Where a label is longer than its key, the key is underlined.
        key = {"10": "0", "h": "h"}.get(place)
        for offset, letter in enumerate(text):
            self._put(x + offset, area.y, letter, style + Style(underline=letter == key))
        self.spots.append((area, Spot(place)))

    def _tone(self, place: Place, count: int) -> Tone:
        """The tone of the card that is `count` from the top of a pile or cell."""
        scene = self._scene
        if place is scene.source and count <= len(scene.held):
            return Tone.HELD
        if count == 1 and place in scene.lit:
            return Tone.LIT
        if scene.last and place is scene.last.target and count <= scene.last.count:
            return Tone.MOVED
        return Tone.PLAIN

    def _cell(self, place: Place, area: Region) -> None:
        self._label(place, Region(area.x, area.y - 1, area.width, 1))
        if card := self._scene.board.cells[place.slot]:
            self._card(card, area, self._tone(place, 1))
        else:
            self._empty(area, place in self._scene.lit)
        self.spots.append((area, Spot(place, 1 if card else None)))

    def _home(self) -> None:
        scene, areas = self._scene, iter(self._layout.homes)
        self._label(HOME, self._layout.home_label)
        going = scene.held[-1] if HOME in scene.lit else None
        came = scene.last.cards[0] if scene.last and scene.last.target is HOME else None
        for suit in Suit:
            for height in scene.board.foundations[suit]:
                area, card, tone = next(areas), height and Card.of(height, suit), Tone.PLAIN
                if going and (going.suit, going.rank) == (suit, height + 1):
                    tone, going = Tone.LIT, None
                elif scene.source is HOME and (card,) == scene.held:
                    tone = Tone.HELD
                elif card == came:
                    tone, came = Tone.MOVED, None
                if card:
                    self._card(card, area, tone)
                else:
                    self._empty(area, tone is Tone.LIT, pip(suit, not self._colour))
                self.spots.append((area, Spot(HOME, card=card or None)))

    def _pile(self, place: Place, area: Region) -> None:
        cards, step = self._scene.board.piles[place.slot], self._layout.step
        (x, y, width, room), height = area, self._layout.card_height
        self._label(place, Region(x, y - 1, width, 1))
        self.spots.append((area, Spot(place)))
        if not cards:
            lit = place in self._scene.lit
            if step > 1 and self._colour:
                self._edge(Region(x, y, width, 1), Tone.EMPTY_LIT if lit else Tone.EMPTY, None)
            self._empty(Region(x, y + step - 1, width, height), lit)
        elif len(cards) > room:
            folded, cards = cards[: 1 - room], cards[1 - room :]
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
        index, rows = rank(card) + symbol, [" " * width] * max(1, area.height - 1)
        rows[len(rows) // 2] = symbol.center(width)
        # On a small card a second index would read as a second card.
        rows[-1] = f"{index if len(rows) > 2 else symbol} ".rjust(width)
        rows[0] = (f" {index}" if width > 4 else index.rjust(3)).ljust(width)
        self._slab(area, rows, tone, card.suit)
        if tone is Tone.HELD and not self._colour:
            self._put(area.x - 1, area.y, "▸", felt(tone, self._colour))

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
