"""The positions that a search has met, the way to each, and queues of those that it has to try."""

import cython

from .bits import LANE, bit, size
from .meter import Meter
from .native import Cards, Const, Int, Table, Table16, Table32
from .position import Position

PARENT = cython.declare(Const, 0)
STEP = cython.declare(Const, 1)  # from the parent
COST = cython.declare(Const, 2)  # of the way here; -1 once a cheaper way has its own node
PRIORITY = cython.declare(Const, 3)
CHILD = cython.declare(Const, 4)  # in its queue
SIBLING = cython.declare(Const, 5)
# The index's columns.
NODE = cython.declare(Const, 0)
TAG = cython.declare(Const, 1)  # 31 bits of the node's key
SLOT_BYTES = cython.declare(Const, 40)  # of all the tables, for each row of the index


@cython.cclass
class Store:
    """Nodes, numbered from 1, with an index by open addressing.

    A queue is a pairing heap that is linked through its nodes, and known by the first of them.
    """

    meter: Meter
    reopens: cython.bint  # whether a cheaper way to a known position gets a node
    nodes: Table32
    layouts: Table16  # each node's ten piles, and the heights of its lower and higher foundations
    cells: Table
    last: Int
    index: Table32
    alike: Table16  # how many positions have had each stage, by its hash
    mask: Int

    def __init__(self, meter: Meter, reopens: bool = False) -> None:
        self.meter, self.reopens, self.last, self.mask = meter, reopens, 0, 1023
        # Doubled 14 times, these just fit in a budget's usual memory.
        self.nodes, self.layouts = meter.table("i", 480, 6), meter.table("H", 480, 12)
        self.cells, self.index = meter.table("q", 480, 2), meter.table("i", 1024, 2)
        self.alike = meter.table("H", 1024, 1)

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
        self.nodes[node, PARENT], self.nodes[node, STEP] = parent, step
        self.nodes[node, COST] = cost
        for slot in range(10):
            self.layouts[node, slot] = position.layout[slot]
        self.layouts[node, 10] = _heights(position.lower)
        self.layouts[node, 11] = _heights(position.higher)
        self.cells[node, 0], self.cells[node, 1] = position.in_cells, position.twice_in_cells
        return node

    @cython.cfunc
    def load(self, node: Int, position: Position) -> None:
        for slot in range(10):
            position.layout[slot] = self.layouts[node, slot]
        position.lower = _foundations(self.layouts[node, 10])
        position.higher = _foundations(self.layouts[node, 11])
        position.in_cells, position.twice_in_cells = self.cells[node, 0], self.cells[node, 1]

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
            if pile != self.layouts[node, slot]:
                for at in range(10):
                    surplus += (position.layout[at] == pile) - (self.layouts[node, at] == pile)
            if surplus:
                return False
        # With the cells, the piles leave the same cards for the foundations.
        cells = self.cells[node, 0] ^ position.in_cells
        return not cells | self.cells[node, 1] ^ position.twice_in_cells

    @cython.cfunc
    def count_stage(self, position: Position) -> Int:
        """Count one more position at this one's stage, and return how many came before it."""
        at = position.stage() & self.mask
        before = self.alike[at, 0]
        self.alike[at, 0] += before < 50_000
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
        """Double the tables. Each is there twice for a moment, so the smallest comes last."""
        row: Int
        slots: Int = self.mask + 1
        rows = 2 * len(self.nodes)
        self._spread_index(self.index, self.meter.table("i", 2 * slots, 2))
        self.meter.memory += 8 * slots
        self.nodes = self.meter.table("i", rows, 6, self.nodes)
        self.layouts = self.meter.table("H", rows, 12, self.layouts)
        self.cells = self.meter.table("q", rows, 2, self.cells)
        self.alike = self.meter.table("H", 2 * slots, 1, self.alike)
        for row in range(slots):
            self.alike[slots + row, 0] = self.alike[row, 0]

    def _spread_index(self, old: Table32, new: Table32) -> None:
        row: Int
        at: Int
        self.index, self.mask = new, len(new) - 1
        with cython.nogil:
            for row in range(len(old)):
                if old[row, NODE]:
                    at = old[row, TAG] & self.mask
                    while new[at, NODE]:
                        at = at + 1 & self.mask
                    new[at, NODE], new[at, TAG] = old[row, NODE], old[row, TAG]


@cython.cfunc
def _heights(foundations: Cards) -> Int:
    heights = 0
    for suit in range(4):
        heights |= size(foundations >> 16 * suit & LANE) << 4 * suit
    return heights


@cython.cfunc
def _foundations(heights: Int) -> Cards:
    cards = 0
    for suit in range(4):
        cards |= bit(heights >> 4 * suit & 15) - 1 << 16 * suit
    return cards
