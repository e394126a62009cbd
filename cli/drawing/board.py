"""A board as it lies on a table."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import zip_longest

import typer

from ...engine import Board, Card, Move, Place, Suit
from ...engine.places import HOME
from ...replays.front import wording
from ..terminal import dim, has_unicode, pad, screen_width, visible_width

# A card to mark: its place, and its index in that pile or, at home, among the foundations.
Highlight = tuple[Place, int]


def face(card: Card) -> str:
    """A card within a sentence."""
    return _coloured(card, _name(card, has_unicode()))


def faces(cards: Iterable[Card]) -> str:
    return " ".join(map(face, cards))


def _name(card: Card, unicode: bool) -> str:
    return wording.face(card) if unicode else wording.rank(card) + card.suit.letter


def _coloured(card: Card, text: str, marked: bool = False) -> str:
    if not (card.red or marked):
        return text
    return typer.style(text, fg="red" if card.red else None, reverse=marked or None)


def top_marks(board: Board, place: Place, count: int) -> set[Highlight]:
    """The top cards of a pile or cell, or the place itself if it is empty."""
    if place is HOME:
        return set()
    size = max(len(board.cards_at(place)), 1)
    return {(place, index) for index in range(max(size - count, 0), size)}


def card_marks(board: Board, cards: Collection[Card]) -> set[Highlight]:
    """These cards, and their twins, wherever they lie in piles and cells."""
    return {
        (place, index)
        for place in board.places
        for index, card in enumerate(board.cards_at(place))
        if card in cards
    }


def landed(board: Board, move: Move | None) -> set[Highlight]:
    """The cards that a move has just put down."""
    if move is None:
        return set()
    if move.target is not HOME:
        return top_marks(board, move.target, move.count)
    # With two decks a suit has two foundations: mark the last that has this card on top.
    card = move.cards[0]
    heights = board.foundations[card.suit]
    last = max((deck for deck, top in enumerate(heights) if top == card.rank), default=0)
    return {(HOME, card.suit * len(heights) + last)}


@cache
def _slot(card: Card | None, otherwise: str, marked: bool, narrow: bool, unicode: bool) -> str:
    """A card in five columns, `[10H]` if marked; or on a narrow board in four, `10H*`."""
    name = _name(card, unicode) if card else otherwise
    text = f"{name:>3}"
    if marked:
        text = f"{text}*" if narrow else f"[{text}]"
    if name:
        text = _coloured(card, text, marked) if card else dim(text)
    return text if marked else f"{text} " if narrow else f" {text} "


def _row(slots: Iterable[str]) -> str:
    return "".join(slots).rstrip(" ")


class _Painter:
    """Draws the parts of one board."""

    def __init__(self, marks: Collection[Highlight], narrow: bool) -> None:
        self.marks, self.narrow, self.unicode = marks, narrow, has_unicode()
        self.dot = "·" if self.unicode else "."

    def slot(self, mark: Highlight | None, card: Card | None, empty: str) -> str:
        return _slot(card, empty, mark in self.marks, self.narrow, self.unicode)

    def places(self, board: Board, places: Sequence[Place], across: int) -> Iterator[str]:
        """Cells or piles, in as many blocks as it takes to have no more than `across` in each."""
        for first in range(0, len(places), across):
            block = places[first : first + across]
            yield _row(self.slot(None, None, place) for place in block)
            rows = list(zip_longest(*map(board.cards_at, block))) or [(None,) * len(block)]
            for index, cards in enumerate(rows):
                empty, pairs = "" if index else self.dot, zip(block, cards, strict=True)
                yield _row(self.slot((place, index), card, empty) for place, card in pairs)

    def home(self, board: Board, across: int) -> list[str]:
        tops = [(suit, top) for suit in Suit for top in board.foundations[suit]]
        slots = [
            self.slot(
                (HOME, index),
                Card.of(top, suit) if top else None,
                self.dot + (suit.symbol if self.unicode else suit.letter),
            )
            for index, (suit, top) in enumerate(tops)
        ]
        rows = (_row(slots[first : first + across]) for first in range(0, len(slots), across))
        return [dim(" home" if self.narrow else "  home"), *rows]


def draw_board(board: Board, marks: Collection[Highlight] = (), narrow: bool = False) -> list[str]:
    """Cells and home above the piles. A narrow board leaves room for another beside it."""
    width = screen_width()
    narrow = narrow or 5 * len(board.piles) > width
    painter = _Painter(marks, narrow)
    piles, cells = board.places[: len(board.piles)], board.places[len(board.piles) :]
    across = width // (4 if narrow else 5)
    top = list(painter.places(board, cells, min(across, len(piles)) if narrow else across))
    home = painter.home(board, across)
    if cells and not narrow and 5 * (len(cells) + 4 * board.rules.decks) <= width:
        top = side_by_side(top, home, 5 * len(cells))
    else:
        top += home
    return [*top, "", *painter.places(board, piles, across)]


def side_by_side(left: Sequence[str], right: Sequence[str], width: int) -> list[str]:
    """Two blocks of lines, the second starting at column `width` or as soon after as it can."""
    width = max(width, *map(visible_width, left)) if left else width
    return [
        (pad(one, width) + other).rstrip(" ")
        for one, other in zip_longest(left, right, fillvalue="")
    ]
