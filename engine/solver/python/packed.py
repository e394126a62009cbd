"""The search's own board: small, hashable, and blind to the order of piles and cells."""

from collections.abc import Iterable

import attrs

from ...board import Board, Move, apply_moves
from ...cards import DECK, KING, Card, Suit
from ...moves import safe_moves
from ...places import CELLS, HOME, PILES
from ...rules import Build, Rules

# Piles by number, sorted; the cards in cells, sorted; four bits for each foundation's height.
PackedBoard = tuple[tuple[int, ...], bytes, int]

# A step is `count << 10 | source << 5 | target`. Piles are 0 to 9, in the position's order,
# and cells follow as sources, then foundations. Several cards `TO_CELLS` are lifted one by one.
FROM_CELL, FROM_HOME, TO_CELLS, TO_HOME = 10, 22, 30, 31
STEP_BITS = 14
ONE = 1 << 10
ALL_HOME = 0xDDDDDDDD


@attrs.frozen
class Weights:
    """How promising a position looks; the lowest score is tried first.

    Weights never change a proof, but the player that grades deals goes by them too.
    """

    # What a position costs.
    card: int = 30  # each card that is not home
    pile: int = 430  # each pile that is not empty
    gap: int = 248  # each card that does not build on the one under it
    gap_relief: int = 16  # less for each gap already in its pile
    over_ranks: int = 10  # each rank by which such a card is above its pile's lowest
    run_over_suit: int = 48  # each card that builds, but above a lower card of its suit
    burial: int = 7  # each card above an ace; less above higher cards
    dig: int = 32  # each card above one that a foundation wants
    cell: int = 222  # each card in a cell
    cell_rank: int = 10  # each rank of that card
    tight: int = 390  # each empty cell or pile fewer than four

    # What a step costs.
    split: int = 256  # breaking a run
    idle: int = 270  # lifting a card to a cell with nothing of use under it
    stall: int = 48  # each position already tried that had the same cards left to dig

    # What a step earns.
    home: int = 187  # sending a card home
    follow: int = 322  # going on with the pile that the last step took from
    deep: int = 211  # each card after the first that is lifted to a cell
    frees_wanted: int = 425  # uncovering a card that can go home
    frees_mover: int = 355  # uncovering one that can go on another pile
    frees_cell: int = 285  # uncovering one that can hold a card from a cell
    frees_run: int = 212  # uncovering one that can hold a pile's top run


def code(card: Card) -> int:
    return card.suit << 4 | card.rank


# For each card, a bit for each lower card of its suit.
LOWER = [(1 << card) - (1 << (card & 48)) for card in range(64)]


class PileTable:
    """One search's rules and scores, and every pile it has met; pile 0 is the empty one."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.weights = weights = Weights()
        # For each card, a bit for each card that it builds on, and for each that builds on it.
        self.holders, self.guests = [0] * 64, [0] * 64
        for card in DECK:
            for higher in DECK[4 * card.rank : 4 * card.rank + 4]:
                if rules.builds_on(card, higher):
                    self.holders[code(card)] |= 1 << code(higher)
                    self.guests[code(higher)] |= 1 << code(card)
        in_cell = weights.card + weights.cell
        self.cell_cost = [in_cell + weights.cell_rank * (card & 15) for card in range(64)]
        self.tight = [weights.tight * max(4 - room, 0) for room in range(32)]
        # What is known of each pile, in lists because the search reads little else.
        self.cards = [b""]
        self.top = [0]
        self.below = [0]  # the pile without its top card
        self.run = [0]  # the length of its top run
        self.held = [0]  # a bit for each of its cards
        self.lowest = [KING]
        self.load = [weights.card]  # what one more card on it costs
        self.gaps = [0]  # how many cards do not build on the one under them
        self.cost = [0]
        self.stage = [0]  # a hash of the pile up to its last gap; building leaves it alone
        self._above: dict[int, int] = {}
        self._numbers: dict[tuple[Card, ...], int] = {}
        self._wants: dict[int, tuple[int, int]] = {}

    def pack(self, board: Board) -> PackedBoard:
        piles = sorted(map(self._number, board.piles))
        cells = sorted(code(card) for card in board.cells if card)
        # One deck is played as two, with the higher foundations full.
        home = sum(
            ((KING, *heights)[-2] << 4 | heights[-1]) << 8 * suit
            for suit, heights in enumerate(board.foundations)
        )
        return tuple(piles), bytes(cells), home

    def _number(self, cards: tuple[Card, ...]) -> int:
        if cards not in self._numbers:
            self._numbers[cards] = self.stack(0, map(code, cards))
        return self._numbers[cards]

    def stack(self, pile: int, cards: Iterable[int]) -> int:
        """The pile with these cards laid on it."""
        for card in cards:
            pile = self._above.get(pile << 6 | card) or self._new_pile(pile, card)
        return pile

    def _new_pile(self, below: int, card: int) -> int:
        weights, rank, lowest = self.weights, card & 15, self.lowest[below]
        builds = self.holders[card] >> self.top[below] & 1
        gap = below > 0 and not builds
        cost = self.cost[below] + self.load[below]
        if not below:
            cost += weights.pile
        elif gap:
            cost += weights.gap - weights.gap_relief * self.gaps[below]
            cost += weights.over_ranks * max(rank - lowest, 0)
        elif self.held[below] & LOWER[card]:
            cost += weights.run_over_suit
        pile = self._above[below << 6 | card] = len(self.top)
        self.cards.append(self.cards[below] + bytes((card,)))
        self.top.append(card)
        self.below.append(below)
        self.run.append(self.run[below] + 1 if builds else 1)
        self.held.append(self.held[below] | 1 << card)
        self.lowest.append(min(rank, lowest))
        self.load.append(self.load[below] + round(weights.burial * (KING - rank) / KING))
        self.gaps.append(self.gaps[below] + gap)
        self.cost.append(cost)
        self.stage.append(pow(pile, 7, 2**31 - 1) if gap else self.stage[below])
        return pile

    def wants(self, home: int) -> tuple[int, int]:
        """A bit for each card that can go home, and one for each that safely can."""
        if known := self._wants.get(home):
            return known
        lower = [home >> 8 * suit & 15 for suit in range(4)]
        wanted = safe = 0
        for suit, height in enumerate(lower):
            wanted |= (2 << height | 2 << (home >> 8 * suit + 4 & 15)) << 16 * suit
            if height < 2 or height <= self._safe_height(lower, suit):
                safe |= 2 << height << 16 * suit
        self._wants[home] = wanted, safe
        return wanted, safe

    def _safe_height(self, lower: list[int], suit: int) -> int:
        """The highest that a suit's foundation can be for its next card to be safe."""
        if self.rules.build is Build.ANY_SUIT:
            return min(lower)
        if self.rules.build is not Build.ALTERNATE_COLOURS:
            return KING
        other_colour = min(lower[suit ^ 1], lower[suit ^ 2])
        return min(other_colour, lower[suit ^ 3] + 1) if self.rules.from_home else other_colour

    def after(self, position: PackedBoard, step: int) -> PackedBoard:
        """The position after a step, with every safe card then sent home."""
        piles, cells, home = list(position[0]), position[1], position[2]
        top, below = self.top, self.below
        count, source, target = step >> 10, step >> 5 & 31, step & 31
        if source >= FROM_HOME:
            moved, check = bytes((home_top(home, source),)), True
            home -= 1 << 4 * (source - FROM_HOME)
        elif source >= FROM_CELL:
            source -= FROM_CELL
            moved, cells = cells[source : source + 1], cells[:source] + cells[source + 1 :]
            check = False
        else:
            pile = piles[source]
            moved = self.cards[pile][-count:]
            for _ in moved:
                pile = below[pile]
            piles[source] = pile
            check = self.wants(home)[1] >> top[pile] & 1 == 1
        if target == TO_HOME:
            home, check = _send_home(home, moved[0]), True
        elif target == TO_CELLS:
            cells = bytes(sorted(cells + moved))
        else:
            piles[target] = self.stack(piles[target], moved)
        while check:
            check, safe = False, self.wants(home)[1]
            for slot, pile in enumerate(piles):
                if safe >> top[pile] & 1:
                    home, piles[slot], check = _send_home(home, top[pile]), below[pile], True
                    safe = self.wants(home)[1]
            for card in cells:
                if safe >> card & 1:
                    home, check = _send_home(home, card), True
                    cells = cells.replace(bytes((card,)), b"", 1)
                    safe = self.wants(home)[1]
        piles.sort()
        return tuple(piles), cells, home

    def unpack(self, board: Board, steps: Iterable[int]) -> list[Move]:
        """Steps from `board` as the engine's moves, with the safe moves after each."""
        moves: list[Move] = []
        for step in steps:
            made = self._as_moves(board, step)
            board = apply_moves(board, made)
            safe = safe_moves(board)
            board = apply_moves(board, safe)
            moves += made + safe
        return moves

    def _as_moves(self, board: Board, step: int) -> list[Move]:
        count, source, target = step >> 10, step >> 5 & 31, step & 31
        numbers = list(map(self._number, board.piles))
        slots = sorted(range(len(numbers)), key=numbers.__getitem__)
        if source >= FROM_HOME:
            back = home_top(self.pack(board)[2], source)
            place = board.empty_cells[0] if target == TO_CELLS else PILES[slots[target]]
            return [Move(HOME, place, (Card.of(back & 15, Suit(back >> 4)),))]
        if source >= FROM_CELL:
            card = sorted(filter(None, board.cells), key=code)[source - FROM_CELL]
            place = CELLS[board.cells.index(card)]
        else:
            place = PILES[slots[source]]
        cards = board.cards_at(place)[-count:]
        if target == TO_CELLS:
            parked = zip(reversed(cards), board.empty_cells, strict=False)
            return [Move(place, cell, (card,)) for card, cell in parked]
        return [Move(place, HOME if target == TO_HOME else PILES[slots[target]], cards)]


def heights(home: int) -> list[int]:
    """Each suit's higher foundation, then its lower."""
    return [home >> 8 * suit + shift & 15 for suit in range(4) for shift in (4, 0)]


def home_top(home: int, source: int) -> int:
    """The top card of the foundation that is a step's source."""
    foundation = source - FROM_HOME
    return foundation >> 1 << 4 | home >> 4 * foundation & 15


def _send_home(home: int, card: int) -> int:
    shift = card >> 4 << 3
    higher_takes_it = home >> shift + 4 & 15 == (card & 15) - 1
    return home + ((16 if higher_takes_it else 1) << shift)
