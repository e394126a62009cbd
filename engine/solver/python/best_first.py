"""Cyclic best-first search: one queue for each depth, and the best of each in turn.

A single queue can spend for ever in one promising dead end. Here each sweep starts again near the
root, so early choices are revisited all the time. Nothing is dropped, so empty queues are a proof.
"""

from collections.abc import Iterable
from contextlib import suppress
from heapq import heappop, heappush

from ...board import Board, Move
from ..budget import Budget, OutOfBudgetError
from .packed import (
    ALL_HOME,
    FROM_CELL,
    ONE,
    STEP_BITS,
    TO_CELLS,
    TO_HOME,
    PackedBoard,
    PileTable,
    heights,
)
from .steps import steps

# A queue entry is one integer, to save memory: `score << _LINK_BITS | link`. A link is
# `~node << STEP_BITS | step`, so that among equal scores the newest position comes first.
_LINK_BITS = 24 + STEP_BITS
_LINK, _STEP = (1 << _LINK_BITS) - 1, (1 << STEP_BITS) - 1
_DEPTHS = 200

# Measured sizes, rounded up.
_POSITION_BYTES, _ENTRY_BYTES, _PILE_BYTES = 520, 48, 420


class Search:
    """A search from a board on which no safe move is left. It never visits the `avoid` boards."""

    def __init__(self, board: Board, avoid: Iterable[Board] = ()) -> None:
        self._board = board
        self._table = table = PileTable(board.rules)
        self._run_card_cost = 0  # of each card that follows the leader of a run
        root = table.pack(board)
        self._avoid = {table.pack(other) for other in avoid} - {root}
        self._nodes = {root: 0}
        self._positions, self._links = [root], [0]
        self._costs = [0]  # moves from the root; those home are left out, as every win has them
        self._queues: list[list[int]] = [[]]
        self._depth = 0
        self._stages: dict[int, int] = {}
        self._win = 0 if root[2] == ALL_HOME else None

    def find_win(self, budget: Budget) -> bool:
        """Search until there is a win or no position is left. Raises `OutOfBudgetError`."""
        node: int | None = 0
        while node is not None and self._win is None:
            self._expand(node, budget)
            node = self._next(budget)
        return self._win is not None

    def find_short_win(self, budget: Budget) -> bool:
        """Search for a win, and then for ones of fewer single moves, until the budget is spent."""
        self._run_card_cost = 2  # into a cell, and out again
        with suppress(OutOfBudgetError):
            self.find_win(budget)
            while self._win and (node := self._next(budget)) is not None:
                self._expand(node, budget)
        return self._win is not None

    def moves(self) -> list[Move]:
        """The best win found."""
        return self._way_to(self._win or 0)

    def furthest(self) -> tuple[list[Move], list[int]]:
        """Once no position is left: moves that get most cards home, and the highest `heights`."""
        reached = {home: heights(home) for home in {position[2] for position in self._positions}}
        most = max(map(sum, reached.values()))
        best = {home for home, found in reached.items() if sum(found) == most}
        nodes = (node for node, position in enumerate(self._positions) if position[2] in best)
        highest = [max(column) for column in zip(*reached.values(), strict=True)]
        return self._way_to(min(nodes, key=self._costs.__getitem__)), highest

    def _way_to(self, node: int) -> list[Move]:
        path = []
        while node:
            path.append(self._links[node] & _STEP)
            node = _parent(self._links[node])
        return self._table.unpack(self._board, reversed(path))

    def guess(self) -> Move | None:
        """The first move that looks best."""
        root = self._positions[0]
        for _, step in sorted(steps(self._table, root)):
            if not self._goes_back(root, step):
                return self._table.unpack(self._board, [step])[0]
        return None

    def _expand(self, node: int, budget: Budget) -> None:
        """Queue the steps from a position."""
        budget.spend()
        if node % 1024 == 1023 and self._memory() > budget.memory:
            raise OutOfBudgetError
        table, position = self._table, self._positions[node]
        stage = sum([table.stage[pile] for pile in position[0]]) << 32 | position[2]
        tried = self._stages[stage] = self._stages.get(stage, -1) + 1
        self._depth = min(self._costs[node], _DEPTHS)
        while self._depth >= len(self._queues):
            self._queues.append([])
        queue = self._queues[self._depth]
        base = tried * table.weights.stall << _LINK_BITS | ~node << STEP_BITS & _LINK
        for score, step in steps(table, position, self._left_behind(node)):
            heappush(queue, (score << _LINK_BITS) + base + step)

    def _left_behind(self, node: int) -> int:
        """The pile that the step to this position took from, as it left it; -1 if none."""
        link = self._links[node]
        source = link >> 5 & 31
        if not node or source >= FROM_CELL:
            return -1
        table = self._table
        pile = self._positions[_parent(link)][0][source]
        for _ in range((link & _STEP) >> 10):
            pile = table.below[pile]
        while pile and pile not in self._positions[node][0]:
            pile = table.below[pile]
        return pile

    def _next(self, budget: Budget) -> int | None:
        """Take steps from the queues until one reaches a new position."""
        queues, positions, costs = self._queues, self._positions, self._costs
        after, nodes = self._table.after, self._nodes
        for depth in (*range(self._depth, len(queues)), *range(self._depth)):
            queue = queues[depth]
            while queue:
                if len(queue) % 1024 == 1023:
                    budget.check()
                link = heappop(queue) & _LINK
                parent, step = _parent(link), link & _STEP
                target = step & 31
                cost = costs[parent] + (step >> 10 if target == TO_CELLS else target != TO_HOME)
                if target != TO_CELLS:
                    cost += self._run_card_cost * ((step >> 10) - 1)
                if self._win and cost >= costs[self._win]:
                    continue
                if self._avoid and self._goes_back(positions[parent], step):
                    continue
                position = after(positions[parent], step)
                node = nodes.setdefault(position, len(positions))
                if node == len(positions):
                    positions.append(position)
                    costs.append(cost)
                    self._links.append(link)
                    if position[2] == ALL_HOME:
                        self._win = node
                    return node
                if cost < costs[node]:
                    costs[node], self._links[node] = cost, link
        return None

    def _goes_back(self, position: PackedBoard, step: int) -> bool:
        """Whether a step, or the first of its lifts, ends on a board to avoid."""
        first = step % ONE | ONE if step & 31 == TO_CELLS else step
        return any(self._table.after(position, each) in self._avoid for each in {first, step})

    def _memory(self) -> int:
        return (
            len(self._positions) * _POSITION_BYTES
            + sum(map(len, self._queues)) * _ENTRY_BYTES
            + len(self._table.top) * _PILE_BYTES
        )


def _parent(link: int) -> int:
    return (_LINK - link) >> STEP_BITS
