"""Shortening a win, in single moves, and proving how short any can be.

A sweep is a beam search with a layer for each cost. It leaves out whatever the blockers show cannot
beat a given cost, so one that had room for all the rest is a proof.
"""

from collections.abc import Sequence
from contextlib import suppress

import cython

from ...board import Board, Move, apply_moves
from ...places import HOME, Place
from ..budget import Budget, OutOfBudgetError
from .bits import CODES, bit
from .blockers import Blockers
from .lifts import Lifter
from .line import way_to, write_line
from .meter import Meter
from .native import Const, Int, Table
from .piles import Piles
from .position import CELL, FOUNDATION, TARGET, Position
from .score import score_digging, score_layout
from .steps import Steps, take_step
from .store import COST, PRIORITY, SLOT_BYTES, STEP, Store
from .weights import Weights

# A layer's row.
QUEUE = cython.declare(Const, 0)
LENGTH = cython.declare(Const, 1)
CUT = cython.declare(Const, 2)  # the score beyond which it has no room
ENDLESS = cython.declare(Const, 0x3FFF_FFFF)


@cython.cclass
class Beam:
    """Looks for better wins than a known one, which is in single moves. Costs are `take_step`'s."""

    board: Board
    best: list[Move]
    cost: Int  # of the best win
    at_least: Int  # of any
    meter: Meter
    piles: Piles
    steps: Steps
    blockers: Blockers
    parent: Position
    child: Position
    # Of one sweep:
    store: Store
    layers: Table
    width: Int
    beat: Int  # the cost that a win has to be under
    dropped: cython.bint  # a position that might have led to one
    win: Int

    def __init__(
        self,
        board: Board,
        win: list[Move],
        weights: Weights,
        budget: Budget,
        avoid: Sequence[Board],
    ) -> None:
        self.board, self.best, self.meter = board, win, Meter(budget)
        self.piles = Piles(board.rules, weights, self.meter)
        self.steps, self.blockers = Steps(self.piles, True), Blockers(self.piles)
        self.parent, self.child = Position(self.piles, board), Position(self.piles)
        self.child.avoid(avoid)
        self.cost, self.at_least = sum(map(_cost, win)), self.blockers.count(self.parent)
        self.at_least += self.blockers.deadlocks(self.parent, 0, ENDLESS)

    def run(self, prove: bool) -> tuple[list[Move], int]:
        """The best win found within the budget, and a cost that none is under.

        Unless it is to `prove` that bound, every position is spent on the win.
        """
        prove, positions = prove and not self.piles.free_runs, self.meter.left()
        counts_lifts = prove and self.piles.decks == 2
        with suppress(OutOfBudgetError), self.meter:
            # Narrow sweeps come first, so that an early stop still has a fair win, and so that the
            # wide one has a low cost to beat.
            for percent in (1, 8, 85 if counts_lifts else 100):
                if self.at_least < self.cost:
                    self._sweep(self.cost, max(1, self.meter.left() * percent // 100 // self.cost))
            if counts_lifts and self.at_least < self.cost:
                self.at_least = max(self.at_least, Lifter(self.meter).fewest(self.board))
            # Some of what is left goes on raising the bound, a move at a time.
            self.meter.limit = self.meter.spent + min(self.meter.left(), positions // 5)
            bound = -1
            while prove and bound < self.at_least < self.cost:
                bound = self.at_least
                self._sweep(bound + 1, ENDLESS)
        return self.best, self.at_least

    def _sweep(self, beat: Int, width: Int) -> None:
        """Look for a win that costs less than `beat`, with up to `width` positions a layer."""
        cost: Int
        if not self.meter.left():
            return
        self.beat, self.width, self.dropped, self.win = beat, width, False, 0
        self.store, self.layers = Store(self.meter, True), self.meter.table("q", beat, CUT + 1)
        for cost in range(beat):
            self.layers[cost, CUT] = ENDLESS
        self._plant_roots()
        with cython.nogil:
            is_complete = self._search()
        if self.win:
            root, steps = way_to(self.store, self.win)
            start = self.best[: self.store.nodes[root, STEP]]
            board = apply_moves(self.board, start)
            line = write_line(Position(self.piles, board), board, steps, False)
            self.best, self.cost = [*start, *line], self.beat
        # Under free runs, a safe card sent home can make the room in which a run costs more.
        if is_complete and not (self.dropped or self.piles.free_runs or self.child.avoids):
            self.at_least = max(self.at_least, self.beat)
        self.meter.memory += (self.store.mask + 1) * SLOT_BYTES  # the next sweep drops this store

    def _plant_roots(self) -> None:
        """Every position of the best win is a root, so that its end at least can be improved."""
        position, cost = Position(self.piles, self.board), 0
        for at, move in enumerate(self.best):
            self.child.copy(position)
            self.child.send_safe_cards()
            self._reach(0, at, cost, 0, ENDLESS)
            position.move(_slot(move.source), _slot(move.target), CODES[move.cards[0]], move.count)
            cost += _cost(move)

    @cython.cfunc
    def _search(self) -> cython.bint:
        """Try the best of each layer in turn. False if the budget ends first."""
        cost = tried = 0
        while cost < self.beat:
            node = self.layers[cost, QUEUE]
            if not node or tried == self.width:
                self.dropped |= node != 0
                cost, tried = cost + 1, 0
                continue
            self.layers[cost, QUEUE] = self.store.pop(node)
            self.layers[cost, LENGTH] -= 1
            if self.store.nodes[node, COST] == cost:
                if not self.meter.spend():
                    return False
                self._expand(node, cost)
                tried += 1
        return not self.meter.failed

    @cython.cfunc
    def _expand(self, node: Int, cost: Int) -> None:
        self.store.load(node, self.parent)
        certain = self.blockers.count(self.parent)
        deadlocks = self.blockers.deadlocks(self.parent, 0, ENDLESS)
        # Once a sweep can prove nothing, two decks have too many steps that dig deep to try them.
        most_lifts = 1 if self.dropped and self.piles.decks == 2 else ENDLESS
        for at in range(self.steps.find(self.parent, most_lifts)):
            step = self.steps.found[at, 0]
            self.child.copy(self.parent)
            paid = take_step(self.child, step)
            if not self.child.trespassed:
                self._reach(node, step, cost + paid, cost + certain + deadlocks, deadlocks)

    @cython.cfunc
    def _reach(self, parent: Int, step: Int, cost: Int, bound: Int, tangled: Int) -> None:
        """Queue the child position, unless it is hopeless, no cheaper than before, or crowded out.

        No win through the parent costs less than `bound`, and it had `tangled` deadlocks.
        """
        if cost >= self.beat:
            return
        certain = self.blockers.count(self.child)
        deadlocks = max(bound - cost - certain, 0) if self.blockers.finds_deadlocks else 0
        if cost + certain + deadlocks >= self.beat or self.meter.failed:
            return
        is_won = self.child.cards_out() == 0
        cut = self.layers[cost, CUT] if parent and not is_won else ENDLESS
        score = self.blockers.score(self.child) + score_layout(
            self.child, self.piles, self.piles.weights
        )
        if score + self.piles.weights.deadlock * deadlocks > cut:
            return
        score += score_digging(self.child, self.piles, self.piles.weights)
        if score + self.piles.weights.deadlock * deadlocks > cut:
            return
        # Only a card that is laid on a pile can make a new deadlock, and not if it is a blocker.
        tangled += step >> TARGET & 15 < CELL and not self.blockers.cards & bit(step & 63)
        deadlocks = self.blockers.deadlocks(self.child, deadlocks, tangled)
        score += self.piles.weights.deadlock * deadlocks
        if score > cut or cost + certain + deadlocks >= self.beat:
            return
        node = self.store.add(self.child, parent, step, cost)
        if node and is_won:
            self.win, self.beat = node, cost
        elif node:
            score += self.piles.weights.stall * self.store.count_stage(self.child)
            self._queue(cost, node, score if parent else -ENDLESS)

    @cython.cfunc
    def _queue(self, cost: Int, node: Int, score: Int) -> None:
        """Add a node to a layer. Once that has twice its width, only the better half is kept."""
        queue = self.store.push(self.layers[cost, QUEUE], node, score)
        self.layers[cost, QUEUE] = queue
        self.layers[cost, LENGTH] += 1
        if self.layers[cost, LENGTH] >= 2 * self.width:
            kept = 0
            for _ in range(self.width):
                node, queue = queue, self.store.pop(queue)
                kept = self.store.push(kept, node, self.store.nodes[node, PRIORITY])
            self.layers[cost, QUEUE], self.layers[cost, LENGTH] = kept, self.width
            self.layers[cost, CUT], self.dropped = self.store.nodes[node, PRIORITY], True


def _cost(move: Move) -> int:
    return (move.target is not HOME) + (move.source is HOME)


def _slot(place: Place) -> int:
    return place.slot if place.is_pile else CELL if place.is_cell else FOUNDATION
