"""The search's own board: small, hashable, and blind to the order of piles and cells."""

from collections.abc import Iterable

from ..board import Board, Move, apply_moves
from ..cards import DECK, KING, Card
from ..moves import safe_moves
from ..places import CELLS, HOME, PILES
from ..rules import Build, EmptyPile, Rules
from .weights import Weights

# Piles by number, sorted; the cards in cells, sorted; four bits for each foundation's height.
Position = tuple[tuple[int, ...], bytes, int]

# A step is `count << 10 | source << 5 | target`. Piles are 0 to 9, in the position's order.
FROM_CELL, TO_CELLS, TO_HOME = 10, 30, 31
STEP_BITS = 14
ONE = 1 << 10


def code(card: Card) -> int:
    return card.suit << 4 | card.rank


CARDS = {code(card): card for card in DECK}


class Table:
    """One search's rules and scores, and every pile it has met; pile 0 is the empty one."""

    def __init__(self, rules: Rules, weights: Weights) -> None:
        self.rules, self.weights = rules, weights
        self.holders: list[tuple[int, ...]] = [()] * 64
        for card in DECK:
            higher = DECK[4 * card.rank : 4 * card.rank + 4]
            self.holders[code(card)] = tuple(code(c) for c in higher if rules.builds_on(card, c))
        self.cell_cost = [
            round(weights.card + weights.cell + weights.cell_rank * (card & 15) / KING)
            for card in range(64)
        ]
        self.cramp = [round(weights.cramp / (room + 1)) for room in range(64)]
        self.cards = [b""]
        self.top = [0]
        self.below = [0]
        self.run = [0]
        self.held = [0]  # a bit for each card in the pile
        self.cost = [0]
        self.gaps = [0]
        self._above: dict[int, int] = {}
        self._wants: dict[int, tuple[int, int]] = {}

    def pack(self, board: Board) -> Position:
        piles = sorted(self.stack(0, map(code, pile)) for pile in board.piles)
        cells = sorted(code(card) for card in board.cells if card)
        # One deck is played as two, with the higher foundations full.
        home = sum(
            ((KING, *heights)[-2] << 4 | heights[-1]) << 8 * suit
            for suit, heights in enumerate(board.foundations)
        )
        return tuple(piles), bytes(cells), home

    def stack(self, pile: int, cards: Iterable[int]) -> int:
        """The pile with these cards laid on it."""
        for card in cards:
            pile = self._above.get(pile << 6 | card) or self._new_pile(pile, card)
        return pile

    def _new_pile(self, below: int, card: int) -> int:
        weights, under, rank = self.weights, self.cards[below], card & 15
        builds = self.top[below] in self.holders[card]
        over_suit = self.held[below] >> (card & 48) & (1 << rank) - 1
        ranks = [other & 15 for other in under]
        cost = weights.card + weights.burial * (len(ranks) - sum(ranks) / KING)
        if not below:
            cost += weights.pile + weights.low_base * (1 - rank / KING)
        elif builds:
            cost += weights.run_over_suit if over_suit else 0
        else:
            cost += weights.gap + (weights.over_suit if over_suit else 0)
            if rank > min(ranks):
                cost += weights.over_any + weights.over_ranks * (rank - min(ranks))
        pile = self._above[below << 6 | card] = len(self.top)
        self.cards.append(under + bytes((card,)))
        self.top.append(card)
        self.below.append(below)
        self.run.append(self.run[below] + 1 if builds else 1)
        self.held.append(self.held[below] | 1 << card)
        self.cost.append(self.cost[below] + round(cost))
        self.gaps.append(self.gaps[below] + (1 if below and not builds else 0))
        return pile

    def wants(self, home: int) -> tuple[int, int]:
        """A bit for each card that can go home, and one for each that safely can."""
        if known := self._wants.get(home):
            return known
        lower = [home >> 8 * suit & 15 for suit in range(4)]
        wanted = safe = 0
        for suit, height in enumerate(lower):
            wanted |= (2 << height | 2 << (home >> 8 * suit + 4 & 15)) << 16 * suit
            other_colour = (lower[0], lower[3]) if suit in (1, 2) else (lower[1], lower[2])
            alternate = self.rules.build is Build.ALTERNATE_COLOURS
            if not alternate or height < 2 or min(other_colour) >= height:
                safe |= 2 << height << 16 * suit
        self._wants[home] = wanted, safe
        return wanted, safe

    def after(self, position: Position, step: int) -> Position:
        """The position after a step, with every safe card then sent home."""
        piles, cells, home = list(position[0]), position[1], position[2]
        top, below = self.top, self.below
        count, source, target = step >> 10, step >> 5 & 31, step & 31
        if source >= FROM_CELL:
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

    def steps(self, position: Position) -> list[int]:
        """Every step worth trying, as `score << STEP_BITS | step`; low scores look best."""
        piles, cells, home = position
        top, below, cost, held, stack = self.top, self.below, self.cost, self.held, self.stack
        holders, cell_cost, cramp, weights = self.holders, self.cell_cost, self.cramp, self.weights
        wanted = self.wants(home)[0]
        takes = self.rules.empty_pile
        free, empty = self.rules.cells - len(cells), piles.count(0)
        spare = empty if takes is _ANY else 0
        room = free + spare
        opens = 1 if takes is _ANY else 0
        dig, uncover, early = round(weights.dig), round(weights.uncover), round(weights.early)

        score = sum([cell_cost[card] for card in cells])
        showing: dict[int, list[int]] = {}
        pull = [0] * len(piles)
        for slot in range(empty, len(piles)):
            pile = piles[slot]
            score += cost[pile]
            showing.setdefault(top[pile], []).append(slot)
            if buried := held[pile] & wanted:
                cards = self.cards[pile]
                while buried:
                    card = buried.bit_length() - 1
                    buried ^= 1 << card
                    score += dig * (len(cards) - 1 - cards.rfind(card))
                    pull[slot] += dig

        steps = []
        for index, card in enumerate(cells):
            step = ONE | FROM_CELL + index << 5
            base = score - cell_cost[card]
            if wanted >> card & 1:
                steps.append(base + early + cramp[room + 1] << STEP_BITS | step | TO_HOME)
            for holder in holders[card]:
                for slot in showing.get(holder, ()):
                    pile = piles[slot]
                    added = cost[stack(pile, (card,))] - cost[pile] + pull[slot]
                    steps.append(base + added + cramp[room + 1] << STEP_BITS | step | slot)
            if empty and (takes is not _KINGS or card & 15 == KING):
                added = cost[stack(0, (card,))] + cramp[room + 1 - opens]
                steps.append(base + added << STEP_BITS | step)

        for source in range(empty, len(piles)):
            pile = rest = piles[source]
            run, cards = self.run[pile], self.cards[pile]
            for count in range(1, min(run, free + 1 << spare) + 1):
                card, rest = top[rest], below[rest]
                step = count << 10 | source << 5
                base = score - cost[pile] + cost[rest] - count * pull[source]
                if wanted >> top[rest] & 1:
                    base -= uncover
                left = room if rest else room + opens
                if count == 1 and wanted >> card & 1:
                    steps.append(base + early + cramp[left] << STEP_BITS | step | TO_HOME)
                for holder in holders[card]:
                    for slot in showing.get(holder, ()):
                        onto = piles[slot]
                        added = cost[stack(onto, cards[-count:])] - cost[onto] + count * pull[slot]
                        steps.append(base + added + cramp[left] << STEP_BITS | step | slot)
                if count not in (1, run):
                    continue
                if count <= free:
                    added = sum([cell_cost[card] for card in cards[-count:]]) + cramp[left - count]
                    steps.append(base + added << STEP_BITS | step | TO_CELLS)
                if (
                    empty
                    and rest
                    and (
                        count <= free + 1 << spare - 1
                        if spare
                        else takes is _KINGS and card & 15 == KING
                    )
                ):
                    added = cost[stack(0, cards[-count:])] + cramp[left - opens]
                    steps.append(base + added << STEP_BITS | step)
        return steps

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
        numbers = [self.stack(0, map(code, pile)) for pile in board.piles]
        slots = sorted(range(len(numbers)), key=numbers.__getitem__)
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


_ANY, _KINGS = EmptyPile.ANY, EmptyPile.KINGS


def _send_home(home: int, card: int) -> int:
    shift = card >> 4 << 3
    higher_takes_it = home >> shift + 4 & 15 == (card & 15) - 1
    return home + ((16 if higher_takes_it else 1) << shift)
