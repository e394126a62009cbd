"""Doublet Cell, where piles are never built: whether it can be won, and with how few lifts.

Lifting a card later never takes more room, counting cells and empty piles together. So lifts can
wait until a card under them goes home, the foundations decide which cards have left their piles,
and there are at most 14^4 positions.
"""

import cython

from ...board import Board
from ...rules import Rules
from ..budget import Budget, OutOfBudgetError
from .bits import ALL_CARDS, BASES, CODES, LANE, LOW_32, bit, first, size
from .meter import Meter
from .native import Cards, Const, Int, Table, Table32
from .position import check_cards

STRANDED = cython.declare(Const, 64)  # the toll for a card left out: more than all lifts together
DEAL = cython.declare(Const, 4096)  # more than any toll


@cython.cclass
class Digger:
    """A position is the cards `home`, with the bases, and those `lying` where they began."""

    meter: Meter
    slots: Int
    cells: Int
    home: Cards
    lying: Cards
    bottoms: Cards
    highest: Cards  # the cards that were home in any position
    above: Table  # for each card, those that began above it
    tolls: Table32  # by the foundations' heights; each is added to the `stamp` of its deal
    stamp: Int

    def __init__(self, rules: Rules, budget: Budget) -> None:
        self.meter, self.slots, self.cells = Meter(budget), rules.piles, rules.cells
        self.above, self.tolls = self.meter.table("q", 64, 3), self.meter.table("i", 14**4, 1)
        self.home = self.lying = self.bottoms = self.highest = 0
        self.stamp = DEAL

    def run(self, board: Board) -> bool:
        """Whether the board can be won. Raises `OutOfBudgetError`."""
        card: Int
        self.home = check_cards(board)[0]
        for pile in filter(None, board.piles):
            others = self.lying
            for card in map(CODES.__getitem__, reversed(pile)):
                self.above[card, 0] = self.lying ^ others
                self.lying |= bit(card)
            self.bottoms |= bit(CODES[pile[0]])
        with self.meter, cython.nogil:
            toll = self.toll(self.home, self.lying)
        if toll < 0:
            raise OutOfBudgetError
        return toll < STRANDED

    def reached(self) -> tuple[int, int]:
        """As `BestFirst.reached`."""
        return self.highest, ALL_CARDS | BASES

    def scan(self, number: Int, end: Int) -> int:
        """The first deal from `number` that can be won, or `end`, at most 500,000 deals on."""
        with self.meter, cython.nogil:
            while number < end:
                self._deal(number)
                if self.toll(BASES, ALL_CARDS) < STRANDED:
                    break
                number += 1
        return number

    @cython.cfunc
    def _deal(self, number: Int) -> None:
        """Shuffle as `deals.shuffle` does, in spare columns of `above`. A board takes longer."""
        state, mask = number & LOW_32, 0xFFFF if number >> 32 else 0x7FFF
        offset = 1 if number >> 32 else 0x8000 if number >> 31 else 0
        for at in range(52):
            self.above[at, 1] = 16 * (at & 3) + (at >> 2) + 1
        for at in range(52):
            state = 214013 * state + 2531011 & LOW_32
            drawn = ((state >> 16 & mask) + offset) % (52 - at)
            self.above[at, 2], self.above[drawn, 1] = self.above[drawn, 1], self.above[51 - at, 1]
        self.bottoms, self.stamp = 0, self.stamp + DEAL
        for slot in range(self.slots):
            cards = 0
            at = 51 - (51 - slot) % self.slots
            while at >= 0:
                self.above[self.above[at, 2], 0] = cards
                cards, at = cards | bit(self.above[at, 2]), at - self.slots
            self.bottoms |= bit(self.above[slot, 2])

    @cython.cfunc
    def choices(self, home: Cards, lying: Cards) -> Cards:
        """The cards that there is room to send home next; only one, if it is uncovered."""
        places = self.cells + self.slots - size(self.bottoms & lying) if self.cells else 0
        room, wanted = places - size(ALL_CARDS & ~home & ~lying), home + BASES & ALL_CARDS
        found = 0
        while wanted:
            card, wanted = first(wanted), wanted & wanted - 1
            lifts = size(self.above[card, 0] & lying)
            if not lifts:
                return bit(card)
            if lifts <= room:
                found |= bit(card)
        return found

    @cython.cfunc
    def toll(self, home: Cards, lying: Cards) -> Int:
        """The least that any play pays in lifts and `STRANDED` cards; -1 if the budget ends."""
        row = 0
        for suit in range(4):
            row = 14 * row + size(home >> 16 * suit & LANE) - 1
        if self.tolls[row, 0] >= self.stamp:
            return self.tolls[row, 0] - self.stamp
        if not self.meter.spend():
            return -1
        self.highest |= home
        least, cards = STRANDED * size(ALL_CARDS & ~home), self.choices(home, lying)
        while cards:
            card, cards = first(cards), cards & cards - 1
            covers = self.above[card, 0] & lying
            rest = self.toll(home | bit(card), lying & ~covers & ~bit(card))
            if rest < 0:
                return -1
            least = min(least, size(covers) + rest)
        self.tolls[row, 0] = self.stamp + least
        return least
