"""Laying a picture out: the table, the notes on it, and the caption under it.

A scene is a list of pieces, each a little SVG at a whole pixel. A still picture joins them, and an
animation draws each only once and pastes it into every frame that has it.
"""

from collections.abc import Iterable, Iterator
from html import escape
from math import ceil

import attrs

from ....engine import Board, Card, Move, Place, Status, Suit, legality
from ....engine.places import CELLS, HOME, PILES
from ....engine.wording import plural
from ... import wording
from ...games.game import Position
from . import art, lettering, words

WIDTH = 800
CAPTION_HEIGHT = 62
_MARGIN = 18
_LABEL = 22
GOLD, RING_EDGE, _LABEL_COLOUR = "#ffd35c", "#6b4b00", "#f0f8f2"
_NOTE_SIZE, _NOTE_LINE, _NOTE_LINES = 16, 22, 4


@attrs.frozen
class Piece:
    """The markup has its origin at `x`, `y`, and strays at most a few pixels from its box."""

    markup: str
    x: int
    y: int
    width: int
    height: int


def document(pieces: Iterable[Piece], width: int, height: int, title: str = "") -> str:
    body = "\n".join(f'<g transform="translate({p.x} {p.y})">{p.markup}</g>' for p in pieces)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
        f' width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">\n'
        f"<title>{escape(words.printable(title), quote=False)}</title>\n"
        f"<defs>\n{art.definitions(body)}\n</defs>\n{body}\n</svg>\n"
    )


def render(svg: str) -> bytes:
    """As a PNG."""
    import resvg_py

    return resvg_py.svg_to_bytes(svg, skip_system_fonts=True)


def felt(height: int) -> Piece:
    markup = (
        '<radialGradient id="cardlog-felt" cy=".35" r=".95">'
        f'<stop offset=".2" stop-color="{art.colour("felt")}"/>'
        f'<stop offset="1" stop-color="{art.colour("felt-edge")}"/></radialGradient>'
        f'<rect width="{WIDTH}" height="{height}" fill="url(#cardlog-felt)"/>'
    )
    return Piece(markup, 0, 0, WIDTH, height)


class Table:
    """Cells on the left and foundations on the right, in one or two rows, over the piles.

    Piles are never squeezed: the picture grows with them, so that every card can be read.
    """

    def __init__(self, board: Board) -> None:
        self.board = board
        self.piles, cells, self.decks = len(board.piles), len(board.cells), board.rules.decks
        homes = len(Suit) * self.decks
        self.rows = 1 if cells + homes <= len(PILES) else 2
        self.cells_across, self.homes_across = ceil(cells / self.rows), homes // self.rows
        self.columns = max(self.piles, self.cells_across + self.homes_across, 8)
        self.card_width = 70 if self.columns > 8 else 80
        self.scale = self.card_width / 100
        self.card_height, self.fan = round(140 * self.scale), round(art.STRIP * self.scale)

    @property
    def height(self) -> int:
        if legality.is_won(self.board):
            return self._corner(PILES[0])[1] + self.card_height + 210
        tallest = max(4, *map(len, self.board.piles))
        return self._corner(PILES[0], tallest - 1)[1] + self.card_height + _MARGIN

    def pieces(self, move: Move | None) -> Iterator[Piece]:
        """The board, with a ring round the cards of the last `move`, and their source lit."""
        board = self.board
        for place in board.places:
            x, y = self._corner(place)
            yield self._label(place, x, y, lit=move is not None and place == move.source)
            if not (cards := board.cards_at(place)):
                yield self._slot("", x, y)
            for depth, card in enumerate(cards):
                kind = "card" if depth == len(cards) - 1 else "covered"
                yield self._card(f"{kind}-{card}", *self._corner(place, depth))
        yield self._home_label()
        for suit in Suit:
            for deck, top in enumerate(board.foundations[suit]):
                x, y = self._home_corner(suit, deck)
                if top:
                    yield self._card(f"card-{Card.of(top, suit)}", x, y)
                else:
                    yield self._slot(art.pip(suit, 50, 70, 46), x, y)
        if move:
            yield self._ring(*self._top_cards(move), move.count)

    def victory(self, text: str, height: int) -> Piece:
        """A fan of kings and a word, on the empty felt of a table that is `height` high."""
        fan = ""
        for suit, angle in zip("CDSH", (-24, -8, 8, 24), strict=True):
            place = f"translate(400 190) rotate({angle}) translate(-35 -186) scale(.7)"
            fan += art.use(f"card-K{suit}", place)
        top = self._corner(PILES[0])[1] + self.card_height
        markup = fan + lettering.centred(text, WIDTH / 2, 156, 26, "#fff", bold=True)
        return Piece(markup, 0, (top + height - 160) // 2, WIDTH, 164)

    def _grid(self, column: float, row: int) -> tuple[int, int]:
        pitch = (WIDTH - 2 * _MARGIN - self.card_width) / (self.columns - 1)
        return round(_MARGIN + column * pitch), 8 + _LABEL + row * (self.card_height + _LABEL + 4)

    def _corner(self, place: Place, depth: int = 0) -> tuple[int, int]:
        if place in CELLS:
            row, column = divmod(place.slot, self.cells_across)
            return self._grid(column, row)
        x, y = self._grid((self.columns - self.piles) / 2 + place.slot, self.rows)
        return x, y + 6 + depth * self.fan

    def _home_corner(self, suit: Suit, deck: int) -> tuple[int, int]:
        column, row = divmod(suit * self.decks + deck, self.rows)
        return self._grid(self.columns - self.homes_across + column, row)

    def _top_cards(self, move: Move) -> tuple[int, int]:
        board, place = self.board, move.target
        if place != HOME:
            return self._corner(place, len(board.cards_at(place)) - move.count)
        card = move.cards[0]
        # Of two foundations that are level, the first was there already.
        deck = max(n for n, top in enumerate(board.foundations[card.suit]) if top == card.rank)
        return self._home_corner(card.suit, deck)

    def _card(self, name: str, x: int, y: int) -> Piece:
        markup = art.use(name, f"scale({self.scale})")
        return Piece(markup, x, y, self.card_width, self.card_height)

    def _slot(self, sign: str, x: int, y: int) -> Piece:
        markup = (
            f'<g transform="scale({self.scale})"><rect width="100" height="140" rx="7.5"'
            ' fill-opacity=".12" stroke="#fff" stroke-opacity=".25" stroke-width="1.4"/>'
            f'<g fill="#fff" fill-opacity=".22">{sign}</g></g>'
        )
        return Piece(markup, x, y, self.card_width, self.card_height)

    def _label(self, place: Place, x: int, y: int, *, lit: bool) -> Piece:
        badge = f'<rect width="28" height="17" rx="8.5" fill="{GOLD}"/>' if lit else ""
        name = lettering.centred(place, 14, 13, 14, "#222" if lit else _LABEL_COLOUR, lit)
        return Piece(badge + name, x + self.card_width // 2 - 14, y - _LABEL + 1, 28, 17)

    def _home_label(self) -> Piece:
        """A bracket over the foundations, which look like cells once they have cards."""
        x, y = self._home_corner(Suit.CLUBS, 0)
        width = WIDTH - _MARGIN - x
        middle = width // 2
        markup = (
            f'<path d="M2.5 14V8.5H{middle - 26}M{middle + 26} 8.5H{width - 2.5}V14"'
            ' fill="none" stroke="#fff" stroke-opacity=".45"/>'
        ) + lettering.centred("home", middle, 13, 14, _LABEL_COLOUR)
        return Piece(markup, x, y - _LABEL + 1, width, 17)

    def _ring(self, x: int, y: int, cards: int) -> Piece:
        height = self.card_height + (cards - 1) * self.fan
        size = f'width="{self.card_width + 2}" height="{height + 0.5}"'
        box = f'x="-1" y=".5" {size} rx="6" fill="none"'
        markup = (
            f'<rect {box} stroke="{RING_EDGE}" stroke-width="5"/>'
            f'<rect {box} stroke="{GOLD}" stroke-width="3.5"/>'
        )
        return Piece(markup, x, y, self.card_width, height)


@attrs.frozen
class Scene:
    """A board and its last move. One of a `position` has a caption, and perhaps notes."""

    board: Board
    position: Position | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, what: Position | Board, *, notes: bool = True) -> "Scene":
        if isinstance(what, Board):
            return cls(what)
        return cls(what.board, what, _note_lines(what) if notes else ())

    @property
    def height(self) -> int:
        return Table(self.board).height + self._below

    @property
    def _notes_height(self) -> int:
        return len(self.notes) * _NOTE_LINE + 16 + _MARGIN if self.notes else 0

    @property
    def _below(self) -> int:
        return self._notes_height + (CAPTION_HEIGHT if self.position else 0)

    def pieces(self, height: int) -> Iterator[Piece]:
        """All but the felt, for a picture that is at least as high as this scene needs."""
        table, position = Table(self.board), self.position
        yield from table.pieces(position.move if position else None)
        if legality.is_won(self.board):
            text = f"Won in {plural(position.at, 'move')}" if position else "Won"
            yield table.victory(text, height - self._below)
        if self.notes:
            yield _notes(self.notes, height - self._below, self._notes_height - _MARGIN)
        if position:
            yield Piece(_caption(position), 0, height - CAPTION_HEIGHT, WIDTH, CAPTION_HEIGHT)


def note_texts(position: Position) -> list[str]:
    return [f"{note.by}: {note.text}" if note.by else note.text for note in position.comments]


def _note_lines(position: Position) -> tuple[str, ...]:
    lines: list[str] = []
    for text in note_texts(position):
        if len(lines) == _NOTE_LINES:
            return (*lines[:-1], lines[-1].removesuffix("…") + "…")
        room = WIDTH - 2 * _MARGIN - 30
        lines += lettering.wrap(text, _NOTE_SIZE, room, _NOTE_LINES - len(lines))
    return tuple(lines)


def _notes(lines: Iterable[str], y: int, height: int) -> Piece:
    width = WIDTH - 2 * _MARGIN
    markup = (
        f'<rect width="20" height="{height}" rx="6" fill="{art.colour("amber")}"/>'
        f'<rect x="5" width="20" height="{height}" fill="{art.colour("note")}"/>'
        f'<rect x="5" width="{width - 5}" height="{height}" rx="6" fill="{art.colour("note")}"/>'
    )
    for number, line in enumerate(lines):
        markup += lettering.draw(line, 17, 24 + number * _NOTE_LINE, _NOTE_SIZE, art.colour("text"))
    return Piece(markup, _MARGIN, y, width, height)


# Some text, its colour, and whether it is bold.
_Run = tuple[str, str, bool]


def _move_runs(position: Position) -> Iterator[_Run]:
    text, move = art.colour("text"), position.move
    if move is None:
        yield "The deal", text, True
        return
    yield f"{position.at}. ", text, True
    yield wording.face(move.cards[0]), art.ink(move.cards[0].suit), True
    if move.count > 1:
        yield " down to ", text, False
        yield wording.face(move.cards[-1]), art.ink(move.cards[-1].suit), True
    yield f" {words.way(move)}", text, False
    # Signs alone, each once: the caption has no room for names.
    if glyphs := dict.fromkeys(one.glyph for one in position.glyphs):
        yield f" {' '.join(glyphs)}", text, True
    if position.mark:
        sign, meaning = wording.MARK_SIGNS[position.mark], words.MARK_MEANINGS[position.mark]
        colour = art.colour("red" if position.mark == "losing" else "amber")
        yield f"  {sign} ", colour, True
        yield meaning, colour, False


def _caption(position: Position) -> str:
    parts = [f'<rect width="{WIDTH}" height="{CAPTION_HEIGHT}" fill="{art.colour("page")}"/>']
    left: float = _MARGIN
    for text, colour, bold in _move_runs(position):
        parts.append(lettering.draw(text, left, 29, 18, colour, bold))
        left += lettering.width(text, 18, bold)
    if position.status != Status.PLAYING:
        parts.append(_result_badge(position.status))
    board, faint = position.board, art.colour("faint")
    count = f"{board.cards_home} of {52 * board.rules.decks} cards home"
    left = WIDTH - _MARGIN - lettering.width(count, 14)
    parts.append(lettering.draw(count, left, 51, 14, faint))
    for line in lettering.wrap(subtitle(position), 14, left - 2 * _MARGIN, 1):
        parts.append(lettering.draw(line, _MARGIN, 51, 14, faint))
    return "".join(parts)


def _result_badge(result: Status) -> str:
    colour, word = art.colour("green" if result == Status.WON else "red"), result.title()
    x = WIDTH - _MARGIN - 54
    badge = f'<rect x="{x}" y="11" width="54" height="22" rx="11" fill="{colour}"/>'
    return badge + lettering.centred(word, x + 27, 27, 14, "#fff", bold=True)


def subtitle(position: Position) -> str:
    """Such as `FreeCell deal 1 · move 3 of 80 by north`."""
    if not position.at:
        return wording.start_title(position.game.start)
    move = f"move {position.at} of {position.length} {words.credit(position)}"
    return f"{wording.start_title(position.game.start)} · {move.rstrip()}"
