"""Stretches of a line whose end can be reached in fewer single moves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

import attrs

from ..board import Board, Move, ScratchBoard, apply_moves, unordered
from ..cards import Card
from ..legality import check_move
from ..moves import expand
from ..places import CELLS, HOME, PILES, Place
from ..requests import play

LONGEST_STRETCH = 16
_MOST_PLACINGS = 200

_Pile = tuple[Card, ...]


@attrs.frozen
class Shortcut:
    """A better way than `moves[start:end]`, by `saved` single moves.

    Played after `start` moves, `better` reaches the very position after `end`, so the line can
    go on from there. It is empty if the stretch ends where it began.
    """

    start: int
    end: int
    better: tuple[Move, ...]
    saved: int


def find_shortcuts(start: Board, moves: Sequence[Move]) -> list[Shortcut]:
    """Shortcuts that do not overlap, in order. Raises `IllegalMoveError` if the line is not legal.

    Each is proven, but some may be missed. Beyond `LONGEST_STRETCH`, only a circle is found.
    """
    boards = list(accumulate(moves, play, initial=start))
    singles = (len(expand(board, move)) for board, move in zip(boards, moves, strict=False))
    costs = list(accumulate(singles, initial=0))
    met = {start: 0}
    # For each position, the shortcuts before it that save most, and then mark fewest moves.
    best: list[tuple[int, int, tuple[Shortcut, ...]]] = [(0, 0, ())]
    for end in range(1, len(boards)):
        ways: dict[int, list[Move] | None] = {
            begin: _direct_way(
                boards[begin], boards[end], moves[begin:end], costs[end] - costs[begin] - 1
            )
            for begin in _beginnings(moves, end)
        }
        if boards[end] in met:
            ways[met[boards[end]]] = []
        met[boards[end]] = end
        choices = [best[-1]]
        for begin, rough in ways.items():
            way = None if rough is None else _in_place(boards[begin], rough, boards[end])
            if way is not None:
                found = Shortcut(begin, end, tuple(way), costs[end] - costs[begin] - len(way))
                saved, unmarked, before = best[begin]
                choices.append((saved + found.saved, unmarked - (end - begin), (*before, found)))
        best.append(max(choices, key=lambda choice: choice[:2]))
    return list(best[-1][2])


def _in_place(start: Board, way: Sequence[Move], goal: Board) -> list[Move] | None:
    """The same way, through whichever empty cells and piles make it end exactly on `goal`."""
    waiting: list[tuple[Board, dict[Place, Place], list[Move]]] = [(start, {}, [])]
    for _ in range(_MOST_PLACINGS):
        if not waiting:
            break
        board, swapped, made = waiting.pop()
        if len(made) == len(way):
            if board == goal:
                return made
            continue
        move = way[len(made)]
        source, target = (swapped.get(place, place) for place in (move.source, move.target))
        empty = board.empty_cells if target.is_cell else board.empty_piles
        choices = empty if target in empty else (target,)
        # Tried first: where the card ends up, and then places that end up empty.
        ranked = sorted(
            choices, key=lambda to: (move.cards[0] in goal.cards_at(to), not goal.cards_at(to))
        )
        for chosen in ranked:
            other = next((old for old, new in swapped.items() if new is chosen), chosen)
            step = Move(source, chosen, move.cards)
            swaps = swapped | {other: target, move.target: chosen}
            waiting.append((apply_moves(board, (step,)), swaps, [*made, step]))
    return None


def _beginnings(moves: Sequence[Move], end: int) -> Iterator[int]:
    """Stretches worth trying: their first and last moves each take a card that moves twice."""
    moved = Counter(moves[end - 1].cards)
    for begin in reversed(range(max(end - LONGEST_STRETCH, 0), end - 1)):
        moved.update(moves[begin].cards)
        if all(any(moved[card] > 1 for card in moves[at].cards) for at in (begin, end - 1)):
            yield begin


def _direct_way(start: Board, goal: Board, known: Sequence[Move], most: int) -> list[Move] | None:
    """At most `most` single moves that reach `goal` up to the order of piles and cells, or None.

    Each card goes straight to its place where it can. The `known` way there says which cards go
    home, and which to lift when none can go straight.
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
