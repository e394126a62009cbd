"""From one position to a nearby one, with each card going straight to its place where it can."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..board import Board, Move, ScratchBoard, unordered
from ..cards import Card
from ..legality import check_move
from ..places import CELLS, HOME, PILES, Place

_Pile = tuple[Card, ...]


def direct_way(start: Board, goal: Board, known: Sequence[Move], most: int) -> list[Move] | None:
    """At most `most` single moves that reach `goal` up to the order of piles and cells, or None.

    The `known` way there says which cards go home, and which to lift when none can go straight.
    """
    plan = _Plan(start, goal, known)
    way: list[Move] = []
    while move := next((m for m in plan.wishes() if not check_move(plan.board, m)), None):
        if len(way) == most:
            return None
        plan.make(move)
        way.append(move)
    return way if unordered(plan.board.freeze()) == unordered(goal) else None


class _Plan:
    def __init__(self, start: Board, goal: Board, known: Sequence[Move]) -> None:
        self.board = ScratchBoard(start)
        self.order = [card for move in known for card in reversed(move.cards)]
        self.for_home = Counter(move.cards[0] for move in known if move.target is HOME)
        self.for_home.subtract(move.cards[0] for move in known if move.source is HOME)
        self.for_cells = [card for card in goal.cells if card]
        # What each pile is to become, and the goal's piles that have yet to be begun.
        self.piles: list[_Pile] = [()] * len(start.piles)
        self.unbegun: list[_Pile] = []
        for slot, (pile, wanted) in enumerate(zip(start.piles, goal.piles, strict=True)):
            if pile[:1] == wanted[:1]:
                self.piles[slot] = wanted
            elif wanted:
                self.unbegun.append(wanted)
        for slot, pile in enumerate(start.piles):
            if pile and not self.piles[slot]:
                self._begin(slot, pile[0])

    def wishes(self) -> Iterator[Move]:
        """Moves that would help, the best first. They may be illegal."""
        piles, cells = self.board.piles, self.board.cells
        lying = [
            (PILES[slot], pile[-1])
            for slot, pile in enumerate(piles)
            if pile != self.piles[slot][: len(pile)]
        ]
        held = [
            (CELLS[slot], card)
            for slot, card in enumerate(cells)
            if card and cells.count(card) > self.for_cells.count(card)
        ]
        for source, card in held + lying:
            yield from (Move(source, target, (card,)) for target in self._places_for(card))
        lying.sort(key=lambda found: self._turn(found[1]))
        rests = [CELLS[slot] for slot, card in enumerate(cells) if not card][:1]
        rests += [PILES[slot] for slot, pile in enumerate(piles) if not pile][:1]
        for source, card in lying:
            if len(piles[source.slot]) > 1 or (rests[:1] and rests[0].is_cell):
                yield from (Move(source, rest, (card,)) for rest in rests)

    def make(self, move: Move) -> None:
        if move.target is HOME:
            self.for_home[move.cards[0]] -= 1
        elif move.target.is_pile and not self.board.piles[move.target.slot]:
            self._begin(move.target.slot, move.cards[0])
        self.board.apply((move,))

    def _turn(self, card: Card) -> tuple[bool, int]:
        """Cards that end in a cell are lifted first, then those that the known way moves first."""
        stays = self.board.cells.count(card) < self.for_cells.count(card)
        return not stays, self.order.index(card) if card in self.order else len(self.order)

    def _places_for(self, card: Card) -> Iterator[Place]:
        if self.for_home[card] > 0:
            yield HOME
        for slot, pile in enumerate(self.board.piles):
            if pile:
                if self.piles[slot][: len(pile) + 1] == (*pile, card):
                    yield PILES[slot]
            elif any(wanted[0] is card for wanted in self.unbegun):
                yield PILES[slot]

    def _begin(self, slot: int, card: Card) -> None:
        for wanted in self.unbegun:
            if wanted[0] is card:
                self.piles[slot] = wanted
                self.unbegun.remove(wanted)
                return
