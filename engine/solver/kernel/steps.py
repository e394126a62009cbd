"""Steps: a move, with the lifts that uncover its cards and its target.

A lift, from a pile to a cell, is no step by itself. Take any win, and put off each lift until the
card or its pile is next used. That only leaves more cells free, and makes no more moves. So steps
keep a shortest win, if cards go singly. If any win will do, a card can take its run along, since
that could still be lifted off afterwards.
"""

import cython

from .bits import ALL_CARDS, BASES, KING, bit, first
from .native import Cards, Const, Int, Table
from .piles import BELOW, TAKES, TOP, Piles
from .position import CELL, COUNT, FOUNDATION, SOURCE, TARGET, Position

# A step starts as a noted move does. Its count is 0 if the card comes by way of a cell.
LIFTS = cython.declare(Const, 18)  # from the source
CLEARS = cython.declare(Const, 22)  # lifts from the target
LONG_SHOT = cython.declare(Const, 26)  # it seldom helps: it breaks a run, or digs deep to a pile


@cython.cfunc
def take_step(position: Position, step: Int) -> Int:
    """Make a step's moves, and then the safe ones, and return the cost.

    A cost counts single moves, less the one move home that each card makes in any win.
    """
    source, lifts = step >> SOURCE & 15, step >> LIFTS & 15
    target, clears, count = step >> TARGET & 15, step >> CLEARS & 15, step >> COUNT & 15
    for _ in range(lifts):
        position.move(source, CELL, position.top(source), 1)
    for _ in range(clears):
        position.move(target, CELL, position.top(target), 1)
    position.move(source if count else CELL, target, step & 63, count or 1)
    position.send_safe_cards()
    return lifts + clears + (target != FOUNDATION) + (source == FOUNDATION)


@cython.cclass
class Steps:
    """Lists the steps from a position: each card that can be uncovered, to each such spot."""

    piles: Piles
    singly: cython.bint  # a run moves as one only where it could not be carried card by card
    bare_lifts: cython.bint  # a lift is a step too, as its order matters among boards to avoid
    found: Table
    count: Int
    free: Int  # empty cells
    reach: Int  # the most lifts for a step to a pile
    spare: Int  # empty piles that can help to carry a run
    uncovered: Cards  # those that lifts can uncover; card 0 stands for an empty pile
    spots: Table  # for each of those: how many spots it has, then each one's part of a step

    def __init__(self, piles: Piles, singly: bool = False, bare_lifts: bool = False) -> None:
        self.piles, self.singly, self.bare_lifts = piles, singly, bare_lifts
        # Any card or foundation, with its run or without, to any holder, pile, cell or home.
        most = (52 * piles.decks + 8) * 2 * (4 * piles.decks + piles.slots + 2)
        self.found, self.spots = piles.meter.table("q", most, 1), piles.meter.table("q", 64, 11)

    @cython.cfunc
    def find(self, position: Position, most_lifts: Int) -> Int:
        """Fill `found`, and count it. It may lack steps to a pile with over `most_lifts`."""
        self.count, self.free = 0, position.free_cells()
        self.reach = min(self.free, most_lifts)
        self._find_spots(position)
        wanted, cards = position.wanted(), position.in_cells
        while cards:
            card, cards = first(cards), cards & cards - 1
            if wanted & bit(card):
                self._add(card | CELL << SOURCE | FOUNDATION << TARGET)
            self._try_card(card, CELL, 0, 0, 0)
        for slot in range(self.piles.slots):
            self._try_pile(slot, position.layout[slot], wanted)
        cards = (position.lower + BASES >> 1) & ALL_CARDS
        if self.piles.decks == 2:
            cards |= (position.higher + BASES >> 1) & ALL_CARDS
        while cards and self.piles.from_home:
            card, cards = first(cards), cards & cards - 1
            if self.free:
                self._add(card | FOUNDATION << SOURCE | CELL << TARGET | 1 << COUNT)
            self._try_card(card, FOUNDATION, 0, 1, 0)
        return self.count

    @cython.cfunc
    def _find_spots(self, position: Position) -> None:
        self.uncovered = empty = 0
        for slot in range(self.piles.slots):
            empty += not position.layout[slot]
        self.spare = empty if self.piles.takes_any else 0
        for slot in range(self.piles.slots):
            pile = position.layout[slot]
            for clears in range(self.reach + 1):
                card = self.piles.rows[pile, TOP]
                # Empty piles are all alike, and while there is one, no other needs clearing.
                if card or not (empty and (clears or self.uncovered & 1)):
                    count = self.spots[card, 0] * (self.uncovered >> card & 1) + 1
                    self.spots[card, 0] = count
                    self.spots[card, count] = slot << TARGET | clears << CLEARS
                    self.uncovered |= bit(card)
                if not card:
                    break
                pile = self.piles.rows[pile, BELOW]

    @cython.cfunc
    def _try_pile(self, slot: Int, pile: Int, wanted: Cards) -> None:
        if pile and self.free and self.bare_lifts:
            self._add(self.piles.rows[pile, TOP] | slot << SOURCE | CELL << TARGET | 1 << COUNT)
        depth, run = 0, 1
        while pile and depth + 1 - run <= self.free:
            card, below = self.piles.rows[pile, TOP], self.piles.rows[pile, BELOW]
            if wanted & bit(card) and depth <= self.free:
                self._add(
                    card | slot << SOURCE | FOUNDATION << TARGET | depth << LIFTS | 1 << COUNT
                )
            if self.singly and run > 1 and depth <= self.reach:
                self._try_card(card, slot, depth, 1, below)
            if depth + 1 - run <= self.reach and (
                run == 1 or not self.singly or self.piles.free_runs
            ):
                self._try_card(card, slot, depth + 1 - run, run, below)
            run = run + 1 if self.piles.rows[below, TAKES] & bit(card) else 1
            depth, pile = depth + 1, below

    @cython.cfunc
    def _try_card(self, card: Int, source: Int, lifts: Int, count: Int, below: Int) -> None:
        """Try each spot for a card that leads `count`, under `lifts`, on the pile `below`."""
        step = card | source << SOURCE
        if below and self.piles.rows[below, TAKES] & bit(card):
            step |= 1 << LONG_SHOT
        holders = self.piles.holders(bit(card)) & self.uncovered
        while holders:
            self._try_spots(first(holders), step, lifts, count, self.spare)
            holders &= holders - 1
        if self.uncovered & 1 and self.piles.starters & bit(card) and (below or source >= CELL):
            if not self.piles.from_cell_only:
                self._try_spots(0, step, lifts, count, max(self.spare - 1, 0))
            elif source != FOUNDATION:
                self._try_spots(0, step, lifts + count, 0, 0)

    @cython.cfunc
    def _try_spots(self, holder: Int, step: Int, lifts: Int, count: Int, spare: Int) -> None:
        for at in range(self.spots[holder, 0]):
            spot = self.spots[holder, at + 1]
            clears = spot >> CLEARS
            if spot >> TARGET & 15 == step >> SOURCE & 15:
                if clears > lifts + count:  # further down its own pile, by way of a cell
                    self._add(step | spot | 1 << LONG_SHOT)
            elif (room := self.free - lifts - clears) >= 0:
                is_carried = count <= room + 1 << spare
                if count <= (1 if self.singly else KING) if is_carried else self.piles.free_runs:
                    deep = lifts + clears > 1
                    self._add(step | spot | lifts << LIFTS | count << COUNT | deep << LONG_SHOT)

    @cython.cfunc
    def _add(self, step: Int) -> None:
        self.found[self.count, 0] = step
        self.count += 1
