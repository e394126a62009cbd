"""Cards that cannot go straight home, however much room there is. Each costs a win a move.

This is the bound of Paul and Helmert's "Optimal Solitaire Game Solutions Using A* Search and
Deadlock Analysis", made quick enough to work out for every position met.
"""

import cython

from .bits import ALL_CARDS, KING, LANE, LOW_32, bit, first, lower_in_suit, scramble, size
from .native import Cards, Const, Int, Table, Table32
from .piles import BELOW, HELD, LOWEST, TAKES, TOP, Piles
from .position import Position

# A pile's row. A blocker lies above a lower card of its suit.
ONCE = cython.declare(Const, 0)  # its blockers
TWICE = cython.declare(Const, 1)  # those of which it has both copies
REST = cython.declare(Const, 2)  # with one deck, the pile without them
BLOCKED = cython.declare(Const, 3)  # for each of them, the highest of those lower cards
COVERS = cython.declare(Const, 4)  # its cards that lie above a lower one of any suit
GUIDE = cython.declare(Const, 5)  # what it adds to the score
MOST_VISITS = cython.declare(Const, 20_000)


@cython.cclass
class Blockers:
    """The blockers of the position last counted, and a row beside each of the piles."""

    piles: Piles
    rows: Table
    known: Int
    cards: Cards
    certain: Int  # how many of them must move
    finds_deadlocks: cython.bint  # only with one deck, and where each move takes one card
    tangles: Table32  # a cache: ten piles without their blockers, and their deadlocks
    above: Table  # for each card of a tangle, those above it
    visits: Int

    def __init__(self, piles: Piles) -> None:
        self.piles, self.known = piles, 1
        self.rows, self.above = piles.meter.table("q", 1, GUIDE + 1), piles.meter.table("q", 64, 1)
        self.finds_deadlocks = piles.decks == 1 and not piles.free_runs
        slots = 2 ** min(piles.meter.left().bit_length(), 16) if self.finds_deadlocks else 1
        self.tangles = piles.meter.table("i", slots, 11)

    @cython.cfunc
    def count(self, position: Position) -> Int:
        """How many blockers must move.

        The last copy of a card to go home waits for every lower card. So a blocker must move if
        its twin is home, and so must one of two twins that both block.
        """
        while self.known < self.piles.count:
            if not self._learn(self.known):
                return 0
        self.cards = twice = 0
        for slot in range(self.piles.slots):
            pile = position.layout[slot]
            twice |= self.rows[pile, TWICE] | self.cards & self.rows[pile, ONCE]
            self.cards |= self.rows[pile, ONCE]
        self.certain = size(twice | self.cards & position.higher)
        return self.certain

    @cython.cfunc
    def score(self, position: Position) -> Int:
        """What the blockers, once counted, add to the position's score."""
        score, on_firsts = self.piles.weights.blocker * self.certain, 0
        once = twice = 0
        for slot in range(self.piles.slots):
            pile = position.layout[slot]
            score += self.rows[pile, GUIDE]
            on_firsts += size(self.rows[pile, BLOCKED] & ~position.higher)
            once, twice = once | self.rows[pile, COVERS], twice | once & self.rows[pile, COVERS]
        score += self.piles.weights.covers_last * size(twice | once & position.higher)
        twins = self.cards & ~position.higher
        score += self.piles.weights.blocks_first * on_firsts
        score += self.piles.weights.twin_blocker * size(twins)
        score += self.piles.weights.twin_in_cell * size(twins & position.in_cells)
        return score + self.piles.weights.second_card * size(ALL_CARDS & ~position.lower)

    @cython.cfunc
    def _learn(self, pile: Int) -> cython.bint:
        if pile == len(self.rows):
            with cython.gil:
                self.piles.meter.attempt(self._grow)
        if self.piles.meter.failed:
            return False
        card, below = self.piles.rows[pile, TOP], self.piles.rows[pile, BELOW]
        for column in range(GUIDE + 1):
            self.rows[pile, column] = self.rows[below, column]
        over = (card & 15) - self.piles.rows[below, LOWEST]
        self.rows[pile, COVERS] |= bit(card) * (over > 0)
        score = self.piles.weights.covers_king * (below != 0 and card & 15 == KING)
        if blocked := self.piles.rows[below, HELD] & lower_in_suit(card):
            score += self.piles.weights.blocker_wait * (card - first(blocked))
            while blocked & blocked - 1:
                blocked &= blocked - 1
            self.rows[pile, BLOCKED] |= blocked
            # A free run goes in one move, so only its leader counts.
            if not (self.piles.free_runs and self.piles.rows[below, TAKES] & bit(card)):
                self.rows[pile, TWICE] |= self.rows[pile, ONCE] & bit(card)
                self.rows[pile, ONCE] |= bit(card)
        else:
            score += self.piles.weights.covers * (over > 0)
            score += self.piles.weights.covers_far * (over > 3)
            if self.finds_deadlocks:
                self.rows[pile, REST] = self.piles.stack(self.rows[pile, REST], card)
        self.rows[pile, GUIDE] += score
        self.known += 1
        return True

    def _grow(self) -> None:
        self.rows = self.piles.meter.table("q", len(self.piles.rows), GUIDE + 1, self.rows)

    @cython.cfunc
    def deadlocks(self, position: Position, at_least: Int, at_most: Int) -> Int:
        """How many other cards must move, as suits wait for each other in a circle.

        The closer the bounds that are known for that number, the quicker this is.
        """
        if not self.finds_deadlocks or self.piles.meter.failed:
            return 0
        if at_least >= at_most:
            return at_most
        key = differences = 0
        for slot in range(self.piles.slots):
            key = (key * 1_000_003 + self.rows[position.layout[slot], REST]) & LOW_32
        row = scramble(key) & len(self.tangles) - 1
        for slot in range(self.piles.slots):
            differences |= self.tangles[row, slot] ^ self.rows[position.layout[slot], REST]
        if differences:
            lying = 0
            for slot in range(self.piles.slots):
                self.tangles[row, slot] = pile = self.rows[position.layout[slot], REST]
                cards = self.piles.rows[pile, HELD]
                lying |= cards
                while pile:
                    self.above[self.piles.rows[pile, TOP], 0] = cards ^ self.piles.rows[pile, HELD]
                    pile = self.piles.rows[pile, BELOW]
            self.visits = 0
            self.tangles[row, 10] = self._untangle(lying, at_least, at_most)
        return self.tangles[row, 10]

    @cython.cfunc
    def _untangle(self, lying: Cards, fewest: Int, most: Int) -> Int:
        """How few of the `lying` cards to lift for the rest to go straight home, or else `most`.

        It is known to be no less than `fewest`. Given up, it answers too few: still a bound.
        """
        wanted = suit = stuck = 0
        while stuck < 4:
            own = lying & (LANE >> 1) << 16 * suit
            while own and not self.above[first(own), 0] & lying:
                lying, own, stuck = lying ^ own & -own, own & own - 1, 0
            wanted, suit, stuck = wanted | own & -own, suit + 1 & 3, stuck + 1
        self.visits += 1
        if not lying or self.visits > MOST_VISITS:
            return 0
        cards = wanted & lying
        while cards and most > max(fewest, 1):
            covers, cards = self.above[first(cards), 0] & lying, cards & cards - 1
            lifts = size(covers)
            # If one wanted card lies above another, digging for the upper one is never worse.
            if lifts < most and not covers & wanted:
                most = lifts + self._untangle(lying & ~covers, fewest - lifts, most - lifts)
        return most
