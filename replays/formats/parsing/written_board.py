"""Cards as a file lays them out, before it is known which game they belong to."""

import re
from collections.abc import Iterator, Sequence

import attrs

from ....engine import Board, Card, Suit
from ....engine.cards import RANKS, find_card
from ....engine.wording import quote
from .interface import FileLine, malformed
from .words import WORD

Pile = tuple[Card, ...]

FOUNDATIONS = re.compile(r"\s*(?:foundations?|founds?)\s*:", re.I)
FREECELLS = re.compile(r"\s*(?:free ?cells?|fc)\s*:", re.I)
PILE = re.compile(r"\s*:")
SLOT = 4  # how many characters fc-solve prints for a cell or a column

_HEIGHTS = {"0": 0, "1": 1, "10": 10} | {rank: n for n, rank in enumerate(RANKS, 1)}
_EMPTY = re.compile(r"[-*_.\u2010-\u2014]{1,3}")


@attrs.define
class WrittenBoard:
    """`cells` lists those shown; `cell_count` is set when the file also shows how many there are.

    `home` has a suit and a height for each foundation named.
    """

    line: int | None = None
    piles: list[Pile] = attrs.Factory(list)
    cells: list[Card | None] = attrs.Factory(list)
    home: list[tuple[Suit, int]] = attrs.Factory(list)
    cell_count: int | None = None
    assumed: list[str] = attrs.Factory(list)
    # Whether the cells stood in fc-solve's slots, so that each card's cell is known.
    slotted: bool = True
    named: set[str] = attrs.Factory(set)

    @staticmethod
    def of(board: Board) -> "WrittenBoard":
        home = [(suit, height) for suit in Suit for height in board.foundations[suit] if height]
        return WrittenBoard(None, list(board.piles), list(board.cells), home)

    @property
    def cards_home(self) -> int:
        return sum(height for _, height in self.home)

    @property
    def cards(self) -> int:
        held = len(self.cells) - self.cells.count(None)
        return sum(map(len, self.piles)) + held + self.cards_home

    @property
    def decks(self) -> int:
        return 2 if self.cards > 78 else 1

    def foundations(self, decks: int) -> tuple[tuple[int, ...], ...]:
        """Heights as a `Board` holds them, with more than `decks` for a suit that has more."""
        found = [
            sorted((n for s, n in self.home if s is suit and n), reverse=True) for suit in Suit
        ]
        return tuple((*heights, *[0] * (decks - len(heights))) for heights in found)

    def take(self, row: FileLine) -> bool:
        """Add a line if it is the foundations, the cells or a pile with its colon."""
        line, text = row
        if match := PILE.match(text):
            self.piles.append(cards_in(line, text, match.end()))
        elif match := FOUNDATIONS.match(text):
            self._once("foundations", line)
            self.home += foundations_in(line, text, match.end())
        elif match := FREECELLS.match(text):
            self._once("cells", line)
            self._take_cells(line, text, match.end())
        else:
            return False
        self.line = self.line or line
        return True

    def _once(self, what: str, line: int) -> None:
        if what in self.named:
            raise malformed(f"the {what} are given twice", line, hint="A board has one such line.")
        self.named.add(what)

    def _take_cells(self, line: int, text: str, start: int) -> None:
        words = list(WORD.finditer(text, start))
        shown = [card_or_gap(line, word) for word in words]
        self.slotted = all((word.end() - start) % SLOT == 0 for word in words)
        if not self.slotted:
            self.cells = shown
            return
        self.cells = [None] * ((words[-1].end() - start) // SLOT if words else 0)
        for word, card in zip(words, shown, strict=True):
            self.cells[(word.end() - start) // SLOT - 1] = card
        slots, over = divmod(len(text) - start, SLOT)
        if None in shown:
            self.cell_count = len(self.cells)
        elif not over and slots > len(self.cells):
            self.cells += [None] * (slots - len(self.cells))


def card_at(line: int | None, word: str, column: int | None = None) -> Card:
    if card := find_card(word):
        return card
    hint = "Write cards like AS, TD, 10D or 7♣."
    raise malformed(f"{quote(word)} is not a card", line, column, hint)


def is_gap(word: str) -> bool:
    """Whether a word marks a place with no card."""
    return bool(_EMPTY.fullmatch(word))


def card_or_gap(line: int, word: re.Match[str]) -> Card | None:
    return None if is_gap(word[0]) else card_at(line, word[0], word.start() + 1)


def cards_in(line: int, text: str, start: int = 0) -> Pile:
    words = WORD.finditer(text, start)
    return tuple(find_card(word[0]) or card_at(line, word[0], word.start() + 1) for word in words)


def foundations_in(line: int, text: str, start: int = 0) -> Iterator[tuple[Suit, int]]:
    for word in WORD.finditer(text, start):
        suit, _, rank = word[0].upper().replace("\u2013", "-").partition("-")
        if (ace := find_card("A" + suit)) and rank in _HEIGHTS:
            yield ace.suit, _HEIGHTS[rank]
        elif top := find_card(word[0]):
            yield top.suit, top.rank
        elif not is_gap(word[0]):
            raise malformed(
                f"cannot read {quote(word[0])} as a foundation",
                line,
                word.start() + 1,
                "Write each as its suit and top rank, like H-0 C-A D-T.",
            )


def usual_piles(decks: int, shown: Sequence[object]) -> int:
    """How many piles a board must have, when no variant is named."""
    return 10 if decks == 2 or len(shown) > 8 else 8
