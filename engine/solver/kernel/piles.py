"""Interned piles: each different pile is described once, and then known by its number."""

import cython

from ...rules import Build, EmptyPile, Rules, Runs
from ..budget import OutOfBudgetError
from .bits import ALL_CARDS, BASES, BLACKS, KING, LANE, REDS, bit, lower_in_suit, scramble, size
from .meter import Meter
from .native import Cards, Const, Int, Table
from .weights import Weights

TOP = cython.declare(Const, 0)
BELOW = cython.declare(Const, 1)  # the pile without its top card
TAKES = cython.declare(Const, 2)  # the cards that may go on it, and could come off again
HASH = cython.declare(Const, 3)
STAGE = cython.declare(Const, 4)  # a hash of the pile up to its last gap, which building keeps
SCORE = cython.declare(Const, 5)
LEADER = cython.declare(Const, 6)  # the card that leads its top run, as a set, if it covers any
HELD = cython.declare(Const, 7)  # its cards
NEAR = cython.declare(Const, 8)  # eight columns: its top card, its top two cards, and so on
ABOVE = cython.declare(Const, 16)  # one of the piles that have one card more
BESIDE = cython.declare(Const, 17)  # the next of those that have the same pile below
LOAD = cython.declare(Const, 18)  # what one more card adds to the score
LOWEST = cython.declare(Const, 19)  # its lowest rank
GAPS = cython.declare(Const, 20)  # how many of its cards do not build on the one under them


@cython.cclass
class Piles:
    """A search's rules and weights, and a trie of the piles that it has met. Pile 0 is empty."""

    meter: Meter
    weights: Weights
    rows: Table
    count: Int
    decks: Int
    slots: Int
    cells: Int
    takes_any: cython.bint
    from_cell_only: cython.bint
    from_home: cython.bint
    free_runs: cython.bint
    starters: Cards  # those that may go on an empty pile
    own_suit: Cards  # all cards, if piles are built in suit
    on_black: Cards  # the bases of the suits that build on any black one
    on_red: Cards

    def __init__(self, rules: Rules, weights: Weights, meter: Meter) -> None:
        self.meter, self.weights = meter, weights
        self.decks, self.slots, self.cells = rules.decks, rules.piles, rules.cells
        self.from_home, self.free_runs = rules.from_home, rules.runs is Runs.FREE
        self.takes_any = rules.empty_pile is EmptyPile.ANY
        self.from_cell_only = rules.empty_pile is EmptyPile.FROM_CELL
        kings = BASES << KING if rules.empty_pile is EmptyPile.KINGS else 0
        self.starters = ALL_CARDS if self.takes_any or self.from_cell_only else kings
        self.own_suit = ALL_CARDS if rules.build is Build.SAME_SUIT else 0
        self.on_black = self.on_red = BASES if rules.build is Build.ANY_SUIT else 0
        if rules.build is Build.ALTERNATE_COLOURS:
            self.on_black, self.on_red = REDS, BLACKS
        self.rows, self.count = meter.table("q", 256 * self.decks, GAPS + 1), 1
        self.rows[0, TAKES], self.rows[0, LOWEST], self.rows[0, LOAD] = kings, KING, weights.card

    @cython.cfunc
    def holders(self, cards: Cards) -> Cards:
        """The cards that any of these builds on."""
        return self._in_fitting_suits(cards) << 1 & ALL_CARDS

    @cython.cfunc
    def guests(self, cards: Cards) -> Cards:
        """The cards that build on any of these."""
        return self._in_fitting_suits(cards) >> 1 & ALL_CARDS

    @cython.cfunc
    def _in_fitting_suits(self, cards: Cards) -> Cards:
        black, red = (cards | cards >> 48) & LANE, (cards >> 16 | cards >> 32) & LANE
        return cards & self.own_suit | black * self.on_black | red * self.on_red

    @cython.cfunc
    def stack(self, below: Int, card: Int) -> Int:
        """The pile that has `card` on the pile `below`."""
        pile = self.rows[below, ABOVE]
        while pile and self.rows[pile, TOP] != card:
            pile = self.rows[pile, BESIDE]
        return pile or self._add(below, card)

    @cython.cfunc
    def carry(self, source: Int, count: Int, target: Int) -> Int:
        """The pile that has the top `count` cards of `source` on `target`."""
        if count > 1:
            target = self.carry(self.rows[source, BELOW], count - 1, target)
        return self.stack(target, self.rows[source, TOP])

    @cython.cfunc
    def _add(self, below: Int, card: Int) -> Int:
        if self.count == len(self.rows):
            with cython.gil:
                self.meter.attempt(self._grow)
            if self.meter.failed:
                return 0
        pile, self.count, rank = self.count, self.count + 1, card & 15
        is_gap = below != 0 and not self.rows[below, TAKES] & bit(card)
        self.rows[pile, TOP], self.rows[pile, BELOW] = card, below
        self.rows[pile, TAKES], self.rows[pile, HASH] = self.guests(bit(card)), scramble(pile)
        self.rows[pile, STAGE] = self.rows[pile, HASH] if is_gap else self.rows[below, STAGE]
        self.rows[pile, SCORE] = self.rows[below, SCORE] + self._score(below, card, is_gap)
        self.rows[pile, LEADER] = bit(card) if is_gap else self.rows[below, LEADER]
        self.rows[pile, HELD], self.rows[pile, NEAR] = self.rows[below, HELD] | bit(card), bit(card)
        for depth in range(7):
            self.rows[pile, NEAR + depth + 1] = self.rows[below, NEAR + depth] | bit(card)
        self.rows[pile, BESIDE], self.rows[below, ABOVE] = self.rows[below, ABOVE], pile
        self.rows[pile, LOAD] = self.rows[below, LOAD] + self.weights.burial * (KING - rank) // KING
        self.rows[pile, LOWEST] = min(self.rows[below, LOWEST], rank)
        self.rows[pile, GAPS] = self.rows[below, GAPS] + is_gap
        return pile

    @cython.cfunc
    def _score(self, below: Int, card: Int, is_gap: cython.bint) -> Int:
        """What a card adds to the score of the pile `below`."""
        held, score = self.rows[below, HELD], self.rows[below, LOAD]
        blocked = size(held & lower_in_suit(card))
        if not below:
            return score + self.weights.pile + self.weights.pile_rank * (KING - (card & 15))
        if not is_gap:
            return score + self.weights.run_over_suit * (blocked > 0)
        score += self.weights.gap - self.weights.gap_relief * self.rows[below, GAPS]
        score += self.weights.over_ranks * max((card & 15) - self.rows[below, LOWEST], 0)
        score += self.weights.over_suit * (blocked > 0) + self.weights.over_both * (blocked > 1)
        return score + self.weights.buries_holder * (held & self.holders(bit(card)) != 0)

    def _grow(self) -> None:
        if self.count == 2**16:  # a `Store` has 16 bits for a pile
            raise OutOfBudgetError
        self.rows = self.meter.table("q", 2 * self.count, GAPS + 1, self.rows)
