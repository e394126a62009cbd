"""The tree that a game's moves form. A node is the `seq` of the event that first reached it."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import attrs

ROOT = 1


class Stretch(NamedTuple):
    """Nodes `first` to `last`, each following the one before; `first` follows `parent`.

    `depth` is that of `first`. `level` counts the stretches above this one, and `jump` is a node
    in one of them, spaced as in a skew-binary list so that any climb takes few steps.
    """

    first: int
    last: int
    parent: int
    depth: int
    level: int = 0
    jump: int = ROOT


_FIRST = itemgetter(0)


@attrs.frozen
class Tree:
    """Kept as stretches, so that a long line costs no more to hold or climb than a short one."""

    stretches: list[Stretch] = attrs.Factory(lambda: [Stretch(ROOT, ROOT, 0, 0)])
    _offshoots: dict[int, tuple[int, ...]] = attrs.Factory(dict)

    def copy(self) -> "Tree":
        return Tree(self.stretches.copy(), self._offshoots.copy())

    def grow(self, parent: int, first: int, last: int) -> None:
        """Hang new nodes from `parent`. Only the reducer calls this, on its own copy."""
        newest = self.stretches[-1]
        if parent == newest.last == first - 1:
            self.stretches[-1] = Stretch(newest.first, last, *newest[2:])
        else:
            above = self.stretch(parent)
            far = self.stretch(above.jump)
            even = above.level - far.level == far.level - self.stretch(far.jump).level
            depth, jump = self.depth(parent) + 1, far.jump if even else parent
            self.stretches.append(Stretch(first, last, parent, depth, above.level + 1, jump))
            self._offshoots[parent] = (*self._offshoots.get(parent, ()), first)

    def stretch(self, node: int) -> Stretch:
        return self.stretches[bisect_right(self.stretches, node, key=_FIRST) - 1]

    def __contains__(self, node: int) -> bool:
        return ROOT <= node <= self.stretch(node).last

    @property
    def size(self) -> int:
        """How many moves the tree holds."""
        return sum(stretch.last - stretch.first + 1 for stretch in self.stretches) - 1

    def depth(self, node: int) -> int:
        """How many moves lead to the node."""
        stretch = self.stretch(node)
        return stretch.depth + node - stretch.first

    def parent(self, node: int) -> int:
        stretch = self.stretch(node)
        return stretch.parent if node == stretch.first else node - 1

    def children(self, node: int) -> tuple[int, ...]:
        offshoots = self._offshoots.get(node, ())
        return (node + 1, *offshoots) if node < self.stretch(node).last else offshoots

    def ancestor(self, node: int, depth: int) -> int:
        """The node after `depth` moves on the way to `node`."""
        stretch = self.stretch(node)
        while stretch.depth > depth:
            far = self.stretch(stretch.jump)
            stretch = far if far.depth > depth else self.stretch(stretch.parent)
        return stretch.first + depth - stretch.depth

    def fork(self, left: int, right: int) -> int:
        """The last node that the ways to both share."""
        one, other = self.stretch(left), self.stretch(right)
        while one is not other:
            if one.first > other.first:
                left, one = one.parent, self.stretch(one.parent)
            else:
                right, other = other.parent, self.stretch(other.parent)
        return min(left, right)

    def leads_to(self, node: int, tip: int) -> bool:
        """Whether `node` is a node, and is `tip` or on the way to it."""
        if node not in self or (depth := self.depth(node)) > self.depth(tip):
            return False
        return self.ancestor(tip, depth) == node

    def spans(self, node: int, after: int = ROOT) -> Iterator[range]:
        """The nodes that lead from its ancestor `after` (left out) to `node`, in order."""
        spans = []
        while node > after:
            stretch = self.stretch(node)
            spans.append(range(max(stretch.first, after + 1), node + 1))
            node = stretch.parent
        return reversed(spans)

    def path(self, node: int, after: int = ROOT) -> list[int]:
        """`spans` as one list."""
        return [step for span in self.spans(node, after) for step in span]
