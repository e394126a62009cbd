"""The fewest cards that must be lifted if cells never run out: a bound for a game of two decks.

Which twin goes home first makes this a search of its own, by iterative deepening. Suits taken apart
need no more lifts than they do together, so single suits bound pairs of them, and pairs all four.
"""

import cython

from ...board import Board
from .bits import ALL_CARDS, BASES, CODES, bit, first, lower_in_suit, scramble, size
from .meter import Meter
from .native import Cards, Const, Int, Table
from .position import check_cards

AT_LEAST = cython.declare(Const, 4)  # the cache's columns, after those of a state
AT_MOST = cython.declare(Const, 5)
TOO_MANY = cython.declare(Const, 255)
VISITS_A_POSITION = cython.declare(Const, 8)
CLUBS = cython.declare(Const, 0x3FFE)


@cython.cclass
class Lifter:
    """A state is the cards that still lie in their piles, and the two sets of foundations.

    Of two twins that lie, one is among the `ones` and the other among the `twos`. A card that
    neither lies nor is home is loose, and can go home whenever it is wanted.
    """

    meter: Meter
    above: Table  # for each card of the ones, and 64 rows on of the twos: the ones and twos on it
    cache: Table
    visits: Int
    ended: cython.bint

    def __init__(self, meter: Meter) -> None:
        slots = 2 ** min((16 * meter.left()).bit_length(), 19)
        self.above, self.cache = meter.table("q", 128, 2), meter.table("q", slots, AT_MOST + 1)
        self.meter, self.visits, self.ended = meter, 0, False

    def fewest(self, board: Board) -> int:
        """The fewest lifts, or as near to that from below as the meter allows."""
        lower: Cards
        higher: Cards
        ones: Cards = 0
        twos: Cards = 0
        lower, higher = check_cards(board)
        for pile in board.piles:
            other_ones, other_twos = ones, twos
            for card in map(CODES.__getitem__, reversed(pile)):
                row: Int = card + 64 if ones & bit(card) else card
                self.above[row, 0], self.above[row, 1] = ones ^ other_ones, twos ^ other_twos
                ones, twos = ones | bit(card), twos | ones & bit(card)
        with cython.nogil:
            lifts = self._deepen(ones, twos, lower, higher, ALL_CARDS)
        return int(lifts)

    @cython.cfunc
    def _deepen(self, ones: Cards, twos: Cards, lower: Cards, higher: Cards, suits: Cards) -> Int:
        """The fewest lifts if all but these `suits` were home."""
        ones, twos, gone = ones & suits, twos & suits, ALL_CARDS & ~suits
        limit = 0
        while (bound := self._within(ones, twos, lower | gone, higher | gone, limit)) > limit:
            limit = bound
        return limit

    @cython.cfunc
    def _apart(self, ones: Cards, twos: Cards, lower: Cards, higher: Cards, limit: Int) -> Int:
        """The best bound from two halves of the suits that still lie, or the first over `limit`."""
        bases = ((ones | twos) + ALL_CARDS) >> 14 & BASES
        base, others, best = bases & -bases, bases & bases - 1, 0
        while others and best <= limit:
            half = CLUBS * (base | others & -others if size(bases) > 2 else base)
            lifts = self._deepen(ones, twos, lower, higher, half)
            best = max(best, lifts + self._deepen(ones, twos, lower, higher, ALL_CARDS ^ half))
            others &= others - 1
        return best

    @cython.cfunc
    def _within(self, ones: Cards, twos: Cards, lower: Cards, higher: Cards, limit: Int) -> Int:
        """An answer over `limit` is a proven bound. Any other means that so many lifts may do."""
        # Sending home a free card that a lower foundation wants never costs a lift.
        while True:
            wanted = lower + BASES & ALL_CARDS
            sent = wanted & _loose(ones, twos, higher)
            if not sent:
                free_ones = self._uncovered(wanted & ones, 0, ones, twos)
                free_twos = self._uncovered(wanted & twos & ~free_ones, 64, ones, twos)
                ones, twos, sent = ones ^ free_ones, twos ^ free_twos, free_ones | free_twos
            if not sent:
                break
            lower, higher = lower | sent & higher, higher | sent
        if not ones | twos:
            return 0

        key = scramble(ones ^ scramble(twos)) + scramble(lower ^ higher + BASES)
        row = key & len(self.cache) - 1
        at_least, at_most = self.cache[row, AT_LEAST], self.cache[row, AT_MOST]
        other = self.cache[row, 0] ^ ones | self.cache[row, 1] ^ twos
        if other | self.cache[row, 2] ^ lower | self.cache[row, 3] ^ higher:
            at_least, at_most = self._apart(ones, twos, lower, higher, limit), TOO_MANY
        if at_least <= limit < at_most:
            self.visits += 1
            self.ended |= self.visits % VISITS_A_POSITION == 0 and not self.meter.spend()
            best = 0 if self.ended else self._branch(ones, twos, lower, higher, limit)
            if self.ended:
                return 0
            at_least, at_most = (best, at_most) if best > limit else (at_least, best)
        self.cache[row, 0], self.cache[row, 1], self.cache[row, 2] = ones, twos, lower
        self.cache[row, 3], self.cache[row, AT_LEAST] = higher, at_least
        self.cache[row, AT_MOST] = at_most
        return at_least if at_least > limit else at_most

    @cython.cfunc
    def _branch(self, ones: Cards, twos: Cards, lower: Cards, higher: Cards, limit: Int) -> Int:
        """As `_within`, over each card that could be the next to go straight home.

        Loose cards go to a higher foundation only to let one that lies follow them. And if a lower
        foundation wants a card that lies above another, digging for the upper is never worse.
        """
        ladder = higher | _loose(ones, twos, higher)  # adding the bases carries to its top
        cards, best = (
            (lower + BASES | (ladder + BASES ^ ladder) & ~higher) & (ones | twos),
            TOO_MANY,
        )
        while cards and best > limit:
            card, cards = first(cards), cards & cards - 1
            low, high = lower | bit(card) & higher, higher | bit(card) | lower_in_suit(card)
            for twin in range(2):
                one, two = 0 if twin else ones & bit(card), twos & bit(card) if twin else 0
                on_one = ones & self.above[64 * twin + card, 0]
                on_two = twos & self.above[64 * twin + card, 1]
                if one | two and best > limit and not (on_one | on_two) & lower + BASES:
                    lifts, one, two = size(on_one) + size(on_two), one | on_one, two | on_two
                    if lifts <= limit:
                        lifts += self._within(ones ^ one, twos ^ two, low, high, limit - lifts)
                    best = min(best, lifts)
        return best

    @cython.cfunc
    def _uncovered(self, cards: Cards, offset: Int, ones: Cards, twos: Cards) -> Cards:
        found = 0
        while cards:
            row = offset + first(cards)
            if not self.above[row, 0] & ones | self.above[row, 1] & twos:
                found |= cards & -cards
            cards &= cards - 1
        return found


@cython.cfunc
def _loose(ones: Cards, twos: Cards, higher: Cards) -> Cards:
    """The cards with a loose copy; it is wrong for those that have both copies home."""
    return ALL_CARDS & (~(ones | twos) | ~higher & ~(ones & twos))
