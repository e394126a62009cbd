"""The 52 cards."""

from enum import IntEnum
from typing import NoReturn

from .errors import InputError
from .wording import quote

RANKS = "A23456789TJQK"
KING = 13


class Suit(IntEnum):
    """A suit; its value is its index in `Board.foundations`."""

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    @property
    def letter(self) -> str:
        return "CDHS"[self]

    @property
    def symbol(self) -> str:
        return "♣♦♥♠"[self]

    @property
    def red(self) -> bool:
        return self in (Suit.DIAMONDS, Suit.HEARTS)


class Card(str):
    """A card, which is also its own spelling: `Card("10♦") == "TD"`.

    Its `rank` is 1 to 13. There is one object for each card, so twins are the same object.
    """

    __slots__ = ("rank", "red", "suit")
    rank: int
    suit: Suit
    red: bool

    def __new__(cls, text: str) -> "Card":
        card = find_card(text)
        if card is None:
            raise InputError(f"{quote(text)} is not a card", "Write cards like AS, TD, 10D or 7♣.")
        return card

    @staticmethod
    def of(rank: int, suit: Suit) -> "Card":
        """The card of a rank (1 to 13) and suit."""
        if not 1 <= rank <= KING:
            raise InputError(f"there is no card of rank {rank}", "Ranks run from 1 to 13.")
        return DECK[(rank - 1) * 4 + suit]

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("cards are immutable")

    def __reduce__(self) -> tuple[type["Card"], tuple[str]]:
        return Card, (str(self),)


def _mint(rank: int, suit: Suit) -> Card:
    card = str.__new__(Card, RANKS[rank - 1] + suit.letter)
    for name, value in (("rank", rank), ("suit", suit), ("red", suit.red)):
        object.__setattr__(card, name, value)
    return card


DECK = tuple(_mint(rank, suit) for rank in range(1, KING + 1) for suit in Suit)

_BY_SPELLING: dict[str, Card] = {card: card for card in DECK}
# Phones add a variation selector after a suit symbol.
_SUIT_LETTERS = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")


def find_card(text: str) -> Card | None:
    """The card that `text` spells in any accepted way, or None."""
    return _BY_SPELLING.get(text) or _BY_SPELLING.get(
        text.upper().translate(_SUIT_LETTERS).replace("10", "T")
    )
