"""Cyclic best-first search: one queue for each depth, and the best of each in turn.

A single queue can spend for ever in one promising dead end. Here each sweep starts again near the
root, so early choices are revisited all the time. Nothing is dropped, so empty queues are a proof.
"""

from collections.abc import Sequence

import cython

from ...board import Board, Move
from ..budget import Budget, OutOfBudgetError
from .line import way_to, write_line
from .meter import Meter
from .native import Cards, Const, Int, Table
from .piles import Piles
from .position import Position
from .score import score_position
from .steps import LONG_SHOT, Steps, take_step
from .store import COST, PRIORITY, STEP, Store
from .weights import Weights

DEEPEST = cython.declare(Const, 255)  # deeper positions share the last queue
REVISIT = cython.declare(Const, 0x4000_0000)  # marks the step to a node that has had one visit


@cython.cclass
class BestFirst:
    """A search for any win that passes none of the boards to `avoid`."""

    board: Board
    meter: Meter
    piles: Piles
    steps: Steps
    store: Store
    start: Position
    parent: Position
    child: Position
    queues: Table
    deepest: Int
    goal: Int  # the most cards that may still be out
    win: Int
    # Of all positions met:
    furthest: Int  # the first with fewest cards out
    fewest_out: Int
    lower: Cards
    higher: Cards

    def __init__(
        self, board: Board, weights: Weights, budget: Budget, avoid: Sequence[Board] = ()
    ) -> None:
        self.board, self.meter = board, Meter(budget)
        self.piles, self.store = Piles(board.rules, weights, self.meter), Store(self.meter)
        self.steps = Steps(self.piles, bool(avoid), bool(avoid))
        self.start = Position(self.piles, board)
        self.parent, self.child = Position(self.piles), Position(self.piles)
        self.child.copy(self.start)
        self.child.avoid(avoid)
        self.queues = self.meter.table("q", DEEPEST + 1, 1)
        self.deepest = self.win = self.furthest = self.lower = self.higher = 0
        self.fewest_out = self.child.cards_out() + 1

    def run(self, goal: Int = 0) -> bool:
        """Whether play can leave at most `goal` cards out. Raises `OutOfBudgetError`."""
        self.goal = goal
        with self.meter, cython.nogil:
            self.child.send_safe_cards()
            self._reach(0, 0, 0, 0)
            is_settled = self._search()
        if not is_settled:
            raise OutOfBudgetError
        return self.win != 0

    def line(self) -> list[Move]:
        """The win, or else moves that get most cards home."""
        steps = way_to(self.store, self.furthest)[1]
        return write_line(self.start, self.board, steps, not self.child.avoids)

    def reached(self) -> tuple[int, int]:
        """The cards that any position had on its lower foundations, and on its higher."""
        return self.lower, self.higher

    @cython.cfunc
    def _search(self) -> cython.bint:
        """Sweep until there is a win or no position is left. False if the budget ends first."""
        depth = idle = 0
        while not self.win and idle <= self.deepest:
            idle += 1
            if node := self.queues[depth, 0]:
                if not self.meter.spend():
                    return False
                self.queues[depth, 0], idle = self.store.pop(node), 0
                self._expand(node, depth)
            depth = depth + 1 if depth < self.deepest else 0
        return True

    @cython.cfunc
    def _expand(self, node: Int, depth: Int) -> None:
        """Take a node's steps. Long shots wait for a second visit, if no win comes first."""
        self.store.load(node, self.parent)
        is_revisit = self.store.nodes[node, STEP] & REVISIT != 0
        has_more = self.parent.free_cells() > 1
        for at in range(self.steps.find(self.parent, self.piles.cells if is_revisit else 1)):
            step = self.steps.found[at, 0]
            if step >> LONG_SHOT != is_revisit:
                has_more = True
                continue
            self.child.copy(self.parent)
            cost = self.store.nodes[node, COST] + take_step(self.child, step)
            if not self.child.avoids:
                cost += self.child.empty_cells()
            if not self.child.trespassed:
                self._reach(node, step, min(cost, 50_000), min(depth + 1, DEEPEST))
        if has_more and not is_revisit:
            self.store.nodes[node, STEP] |= REVISIT
            priority = self.store.nodes[node, PRIORITY] + self.piles.weights.long_shot
            self.queues[depth, 0] = self.store.push(self.queues[depth, 0], node, priority)

    @cython.cfunc
    def _reach(self, parent: Int, step: Int, cost: Int, depth: Int) -> None:
        """Queue the child position, if it is new."""
        if node := self.store.add(self.child, parent, step, cost):
            self.lower, self.higher = self.lower | self.child.lower, self.higher | self.child.higher
            if self.child.cards_out() < self.fewest_out:
                self.furthest, self.fewest_out = node, self.child.cards_out()
                self.win = node if self.fewest_out <= self.goal else 0
            score = score_position(self.child, self.piles, self.piles.weights)
            score += self.piles.weights.move * cost
            score += self.piles.weights.stall * self.store.count_stage(self.child)
            self.queues[depth, 0] = self.store.push(self.queues[depth, 0], node, score)
            self.deepest = max(self.deepest, depth)
