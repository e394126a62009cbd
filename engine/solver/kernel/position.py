"""The search's own board, which moves change in place."""

from __future__ import annotations

from collections.abc import Sequence

import cython

from ...board import Board
from ...errors import InputError
from .bits import ALL_CARDS, BASES, BLACKS, CODES, LANE, REDS, bit, first, scramble, size
from .native import Cards, Const, Int, Row, Table
from .piles import BELOW, HASH, STAGE, TAKES, TOP, Piles

# A move's source and target are each the slot of a pile, or one of these.
CELL = cython.declare(Const, 10)
FOUNDATION = cython.declare(Const, 11)
# A noted move is the card that leads it, and then these fields.
SOURCE = cython.declare(Const, 6)
TARGET = cython.declare(Const, 10)
COUNT = cython.declare(Const, 14)
SUITS = cython.declare(Const, 18)  # two bits for each card after the first


def check_cards(board: Board) -> tuple[int, int]:
    """The cards on the `lower` and the `higher` foundations, as a `Position` has them.

    Raises `InputError` if the board could overrun the kernel's tables, which are not checked.
    """
    lower: Cards = 0
    higher: Cards = 0
    suit: Int
    rules = board.rules
    shape = len(board.piles), len(board.cells), len(board.foundations)
    if shape != (rules.piles, rules.cells, 4):
        raise InputError("cannot search a board that has the wrong places", "Check the board.")
    for suit, heights in enumerate(board.foundations):
        if not 0 <= min(heights) <= heights[0] <= 13:
            raise InputError(f"cannot search foundations of {heights} cards", "Check the board.")
        lower |= bit(min(heights) + 1) - 1 << 16 * suit
        higher |= bit((heights[0] if rules.decks == 2 else 13) + 1) - 1 << 16 * suit
    once: Cards = higher
    twice: Cards = lower
    for cards in (*board.piles, filter(None, board.cells)):
        for card in cards:
            met: Cards = bit(CODES[card])
            if twice & met:
                raise InputError(f"cannot search a board with a {card} too many", "Check the deck.")
            once, twice = once | met, twice | once & met
    return lower, higher


@cython.cclass
class Position:
    """A board with no order among its cells.

    One deck is played as two, with the higher foundations full. The foundations' sets include the
    `BASES`, so adding those to a set gives the cards that it wants next.
    """

    piles: Piles
    layout: Row  # the pile in each slot
    lower: Cards  # on each suit's lower foundation
    higher: Cards
    in_cells: Cards
    twice_in_cells: Cards
    avoided: Table  # the keys of positions that a move must not reach
    avoids: Int  # how many there are
    trespassed: cython.bint  # a move has reached one since the last `copy`
    made: list[int] | None  # if it is a list, each move is noted in it

    def __init__(self, piles: Piles, board: Board | None = None) -> None:
        self.piles, self.layout, self.made = piles, [0] * 10, None
        self.lower = self.higher = self.in_cells = self.twice_in_cells = self.avoids = 0
        self.trespassed = False
        slot: Int
        if board is not None:
            self.lower, self.higher = check_cards(board)
            for slot, pile in enumerate(board.piles):
                top: Int = 0
                for card in pile:
                    top = piles.stack(top, CODES[card])
                self.layout[slot] = top
            for card in filter(None, board.cells):
                self._put_in_cell(CODES[card])

    def avoid(self, boards: Sequence[Board]) -> None:
        at: Int
        if boards:
            self.avoided, self.avoids = self.piles.meter.table("q", len(boards), 1), len(boards)
            for at, board in enumerate(boards):
                self.avoided[at, 0] = Position(self.piles, board).key()

    @cython.cfunc
    def copy(self, other: Position) -> None:
        """Become the same as `other`."""
        for slot in range(10):
            self.layout[slot] = other.layout[slot]
        self.lower, self.higher, self.trespassed = other.lower, other.higher, False
        self.in_cells, self.twice_in_cells = other.in_cells, other.twice_in_cells

    @cython.cfunc
    def top(self, slot: Int) -> Int:
        return self.piles.rows[self.layout[slot], TOP]

    @cython.cfunc
    def wanted(self) -> Cards:
        return (self.lower + BASES | self.higher + BASES) & ALL_CARDS

    @cython.cfunc
    def free_cells(self) -> Int:
        return self.piles.cells - size(self.in_cells) - size(self.twice_in_cells)

    @cython.cfunc
    def cards_out(self) -> Int:
        return size(ALL_CARDS & ~self.lower) + size(ALL_CARDS & ~self.higher)

    @cython.cfunc
    def key(self) -> Int:
        """A hash, whatever the order of the piles. The cells hold what is nowhere else."""
        return self._hash(HASH)

    @cython.cfunc
    def stage(self) -> Int:
        """A hash of what is left to dig."""
        return self._hash(STAGE)

    @cython.cfunc
    def _hash(self, column: Int) -> Int:
        total = scramble(self.lower ^ self.higher + BASES)
        for slot in range(self.piles.slots):
            total += self.piles.rows[self.layout[slot], column]
        return total

    @cython.cfunc
    def move(self, source: Int, target: Int, card: Int, count: Int) -> None:
        """Move `count` cards, led by `card`, and trust that they may."""
        moved, pile = bit(card), self.layout[source] if source < CELL else 0
        if source < CELL:
            for _ in range(count):
                self.layout[source] = self.piles.rows[self.layout[source], BELOW]
        elif source == CELL:
            self.in_cells ^= moved & ~self.twice_in_cells
            self.twice_in_cells &= ~moved
        else:
            self.higher ^= moved & ~self.lower
            self.lower &= ~moved

        if target == FOUNDATION:
            self.lower |= moved & self.higher
            self.higher |= moved
        elif target == CELL:
            self._put_in_cell(card)
        elif count == 1:
            self.layout[target] = self.piles.stack(self.layout[target], card)
        else:
            self.layout[target] = self.piles.carry(pile, count, self.layout[target])
        if self.avoids or self.made is not None:
            self._watch(source, target, card, count)

    @cython.cfunc
    def _put_in_cell(self, card: Int) -> None:
        self.twice_in_cells |= self.in_cells & bit(card)
        self.in_cells |= bit(card)

    @cython.cfunc
    def _watch(self, source: Int, target: Int, card: Int, count: Int) -> None:
        key = self.key() if self.avoids else 0
        for at in range(self.avoids):
            self.trespassed |= self.avoided[at, 0] == key
        if self.made is not None:
            suits, pile = 0, self.layout[target] if count > 1 else 0
            for _ in range(count - 1):
                suits = suits << 2 | self.piles.rows[pile, TOP] >> 4
                pile = self.piles.rows[pile, BELOW]
            move = card | source << SOURCE | target << TARGET | count << COUNT | suits << SUITS
            with cython.gil:
                self.made.append(move)

    @cython.cfunc
    def send_safe_cards(self) -> None:
        """Nothing needs a safe card, so any win still works with its other moves struck out."""
        while True:
            safe = self._safe_cards()
            for slot in range(self.piles.slots):
                if safe >> self.top(slot) & 1:
                    self.move(slot, FOUNDATION, self.top(slot), 1)
                    break
            else:
                if not safe & self.in_cells:
                    return
                self.move(CELL, FOUNDATION, first(safe & self.in_cells), 1)

    @cython.cfunc
    def _safe_cards(self) -> Cards:
        """The rule of `moves.is_safe`, for all cards at once."""
        lower = self.lower
        if not self.piles.on_black:
            return lower + BASES
        black, red = lower & lower >> 48 & LANE, lower >> 16 & lower >> 32 & LANE
        if self.piles.on_black == BASES:
            black = red = black & red
        if self.piles.from_home:
            black, red = black & (red << 1 | 1), red & (black << 1 | 1)
        return lower + BASES & ((red << 1 | 7) * BLACKS | (black << 1 | 7) * REDS)

    @cython.cfunc
    def empty_cells(self) -> Int:
        """Move cards from the cells to any piles that take them, and count the moves.

        Each can be taken back, so it loses no win, and it spares the search every position that
        differs only by it.
        """
        moves = 0
        for slot in range(self.piles.slots):
            while fits := self.in_cells & self.piles.rows[self.layout[slot], TAKES]:
                self.move(CELL, slot, first(fits), 1)
                moves += 1
        return moves
