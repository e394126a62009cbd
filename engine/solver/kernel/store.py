"""The positions that a search has met, the way to each, and queues of those that it has to try."""

import cython

from .meter import Meter
from .native import Const, Int, Table, Table32
from .position import Position

# A node's row starts with its ten piles.
PARENT = cython.declare(Const, 10)
STEP = cython.declare(Const, 11)  # from the parent
COST = cython.declare(Const, 12)  # of the way here; -1 once a cheaper way has its own node
PRIORITY = cython.declare(Const, 13)
CHILD = cython.declare(Const, 14)  # in its queue
SIBLING = cython.declare(Const, 15)
# The index's columns.
NODE = cython.declare(Const, 0)
TAG = cython.declare(Const, 1)  # 31 bits of the node's key
ALIKE = cython.declare(Const, 2)  # how many positions have had a trait with this hash


@cython.cclass
class Store:
    """Nodes, numbered from 1, with an index by open addressing.

    A queue is a pairing heap that is linked through its nodes, and known by the first of them.
    """

    meter: Meter
    reopens: cython.bint  # whether a cheaper way to a known position gets a node
    nodes: Table32
    sets: Table  # each node's foundations and cells
    last: Int
    index: Table32
    mask: Int

    def __init__(self, meter: Meter, reopens: bool = False) -> None:
        self.meter, self.reopens, self.last, self.mask = meter, reopens, 0, 1023
        self.nodes, self.sets = meter.table("i", 512, 16), meter.table("q", 512, 4)
        self.index = meter.table("i", 1024, 3)

    @cython.cfunc
    def add(self, position: Position, parent: Int, step: Int, cost: Int) -> Int:
        """A new node for a way to a position; 0 if that is known already, or the meter fails."""
        if self.last + 1 == len(self.nodes):
            with cython.gil:
                self.meter.attempt(self._grow)
        if self.meter.failed:
            return 0
        tag = position.key() & 0x7FFF_FFFF
        at = self._find(position, tag)
        if known := self.index[at, NODE]:
            if not self.reopens or cost >= self.nodes[known, COST]:
                return 0
            self.nodes[known, COST] = -1
        node = self.last = self.last + 1
        self.index[at, NODE], self.index[at, TAG] = node, tag
        for slot in range(10):
            self.nodes[node, slot] = position.layout[slot]
        self.nodes[node, PARENT], self.nodes[node, STEP], self.nodes[node, COST] = (
            parent,
            step,
            cost,
        )
        self.sets[node, 0], self.sets[node, 1] = position.lower, position.higher
        self.sets[node, 2], self.sets[node, 3] = position.in_cells, position.twice_in_cells
        return node

    @cython.cfunc
    def load(self, node: Int, position: Position) -> None:
        for slot in range(10):
            position.layout[slot] = self.nodes[node, slot]
        position.lower, position.higher = self.sets[node, 0], self.sets[node, 1]
        position.in_cells, position.twice_in_cells = self.sets[node, 2], self.sets[node, 3]

    @cython.cfunc
    def has(self, position: Position) -> cython.bint:
        return self.index[self._find(position, position.key() & 0x7FFF_FFFF), NODE] != 0

    @cython.cfunc
    def _find(self, position: Position, tag: Int) -> Int:
        """The row of the index that has a position, or that would."""
        at = tag & self.mask
        while node := self.index[at, NODE]:
            if self.index[at, TAG] == tag and self._is_same(node, position):
                break
            at = at + 1 & self.mask
        return at

    @cython.cfunc
    def _is_same(self, node: Int, position: Position) -> cython.bint:
        """Compared in full, but in any order: no rule tells one pile from another."""
        for slot in range(10):
            pile, surplus = position.layout[slot], 0
            if pile != self.nodes[node, slot]:
                for other in range(10):
                    surplus += (position.layout[other] == pile) - (self.nodes[node, other] == pile)
            if surplus:
                return False
        return self.sets[node, 0] == position.lower and self.sets[node, 1] == position.higher

    @cython.cfunc
    def count_alike(self, key: Int) -> Int:
        """Count one more position with this hash of some trait, and return those before it."""
        at = key & self.mask
        before = self.index[at, ALIKE]
        self.index[at, ALIKE] += before < 50_000
        return before

    @cython.cfunc
    def push(self, queue: Int, node: Int, priority: Int) -> Int:
        """The queue with a node added."""
        self.nodes[node, PRIORITY], self.nodes[node, CHILD] = priority, 0
        return self._meld(queue, node)

    @cython.cfunc
    def pop(self, queue: Int) -> Int:
        """The queue without its first node."""
        child = self.nodes[queue, CHILD]
        pairs = queue = 0
        while child:
            other = self.nodes[child, SIBLING]
            after = self.nodes[other, SIBLING]
            pair = self._meld(other, child)
            self.nodes[pair, SIBLING], pairs, child = pairs, pair, after
        while pairs:
            pair, pairs = pairs, self.nodes[pairs, SIBLING]
            queue = self._meld(queue, pair)
        return queue

    @cython.cfunc
    def _meld(self, queue: Int, other: Int) -> Int:
        """The lowest priority comes first, and among equals the newest node."""
        if not queue:
            return other
        if self.nodes[other, PRIORITY] < self.nodes[queue, PRIORITY] + (other > queue):
            queue, other = other, queue
        self.nodes[other, SIBLING], self.nodes[queue, CHILD] = self.nodes[queue, CHILD], other
        return queue

    def _grow(self) -> None:
        row: Int
        at: Int
        slots: Int = self.mask + 1
        old: Table32 = self.index
        self.nodes = self.meter.table("i", slots, 16, self.nodes)
        self.sets = self.meter.table("q", slots, 4, self.sets)
        self.index, self.mask = self.meter.table("i", 2 * slots, 3), 2 * slots - 1
        self.meter.memory += 12 * slots
        with cython.nogil:
            for row in range(slots):
                self.index[row, ALIKE] = self.index[row + slots, ALIKE] = old[row, ALIKE]
                if old[row, NODE]:
                    at = old[row, TAG] & self.mask
                    while self.index[at, NODE]:
                        at = at + 1 & self.mask
                    self.index[at, NODE], self.index[at, TAG] = old[row, NODE], old[row, TAG]

    def release(self) -> None:
        """Give the meter back the memory of a store that is about to be dropped."""
        self.meter.memory += (self.mask + 1) * 60
