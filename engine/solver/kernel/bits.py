"""Cards as numbers, and sets of them as bits.

A card is `16 * suit + rank`, and 0 is no card. So each suit has a lane of 16 bits in a set, and
shifting a set by one changes the rank of all its cards.
"""

import cython

from ...cards import DECK
from .native import Cards, Const, Int

KING = cython.declare(Const, 13)
LANE = cython.declare(Const, 0xFFFF)
# Rank 0 of each suit. Multiplying a lane by these copies it to their suits.
BASES = cython.declare(Const, 0x0001_0001_0001_0001)
BLACKS = cython.declare(Const, 0x0001_0000_0000_0001)
REDS = cython.declare(Const, 0x0000_0001_0001_0000)
ALL_CARDS = cython.declare(Const, 0x3FFE_3FFE_3FFE_3FFE)
LOW_32 = cython.declare(Const, 0xFFFF_FFFF)
_PAIRS = cython.declare(Const, 0x5555_5555_5555_5555)
_FOURS = cython.declare(Const, 0x3333_3333_3333_3333)
_EIGHTS = cython.declare(Const, 0x0F0F_0F0F_0F0F_0F0F)
_BYTES = cython.declare(Const, 0x0101_0101_0101_0101)

CODES = {card: 16 * card.suit + card.rank for card in DECK}
CARDS = {code: card for card, code in CODES.items()}


@cython.cfunc
def bit(card: Int) -> Cards:
    one = 1
    return one << card


@cython.cfunc
def lower_in_suit(card: Int) -> Cards:
    return bit(card) - bit(card & 48)


@cython.cfunc
def size(cards: Cards) -> Int:
    """How many cards a set has. C compilers know this sum, and make it one instruction."""
    if not cython.compiled:
        return cards.bit_count()
    bits: cython.ulonglong = cards
    bits -= bits >> 1 & _PAIRS
    bits = (bits & _FOURS) + (bits >> 2 & _FOURS)
    return ((bits + (bits >> 4)) & _EIGHTS) * _BYTES >> 56


@cython.cfunc
def first(cards: Cards) -> Int:
    """The card with the lowest number in a set that is not empty."""
    return size(~cards & cards - 1)


@cython.cfunc
def scramble(value: Int) -> Int:
    """A hash of 46 bits, so that many can be added up."""
    value = value % 2_147_483_629 * 1_327_217_885
    return (value ^ value >> 29) % 2_147_483_587 * 1_911_520_717 >> 16
