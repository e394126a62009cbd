"""The tree that a game's moves form. A node is a position: the `seq` that first reached it.

A tree never changes: growing it gives a new one, which shares nearly all of the old.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

import attrs
from rpds import HashTrieMap

from ..engine import Board, Move
from ..engine.board import apply_moves
from .people import NOBODY, Author
from .types import Moved

ROOT = 1
# A stretch ends at each multiple of this, so finding a board never replays more moves than this.
BLOCK = 128

_FIRST = attrgetter("first")


class Play(NamedTuple):
    """How one author played a move. The event numbered `seq` has the time when they first did.

    `version` counts how often they have played it again with another `auto`.
    """

    moved: Moved
    seq: int
    version: int = 0


class Replays(NamedTuple):
    """A move that was played more than once.

    `lead` is the author to show where a line's owner is none of them, and `latest` is how a
    person last played it.
    """

    plays: HashTrieMap[Author, Play]
    lead: Author
    latest: Moved


class Stretch(NamedTuple):
    """Moves by one author that follow each other, both in play and in the log.

    They lead to the nodes from `first` on. They start from the node `parent`, which is `depth`
    moves deep and shows `board`. `level` counts the stretches between here and the deal. `jump`
    is a node in one of those, chosen as in a skew-binary list so that any ancestor is few jumps
    away.
    """

    first: int
    moves: tuple[Moved, ...]
    parent: int
    depth: int
    board: Board
    author: Author
    level: int = 0
    jump: int = ROOT

    @property
    def last(self) -> int:
        return self.first + len(self.moves) - 1


@attrs.frozen
class Tree:
    """Kept as stretches, so that a long line costs little to hold or to climb."""

    # The stretches, by their first node divided by BLOCK.
    _blocks: HashTrieMap[int, tuple[Stretch, ...]]
    # The first node of each stretch that starts from a node.
    _offshoots: HashTrieMap[int, tuple[int, ...]] = attrs.Factory(HashTrieMap)
    _replays: HashTrieMap[int, Replays] = attrs.Factory(HashTrieMap)

    @staticmethod
    def of(board: Board, author: Author) -> Tree:
        """The tree of a game with no moves yet."""
        return Tree(HashTrieMap({0: (Stretch(ROOT + 1, (), ROOT, 0, board, author),)}))

    def grow(
        self, parent: int, board: Board, first: int, moves: tuple[Moved, ...], author: Author
    ) -> Tree:
        """Return the tree with new nodes under `parent`, which shows `board`.

        They are numbered from `first` on, and must all be in one block.
        """
        block, offshoots = self._blocks.get(first // BLOCK, ()), self._offshoots
        if block and parent == block[-1].last == first - 1 and author == block[-1].author:
            block = (*block[:-1], block[-1]._replace(moves=block[-1].moves + moves))
        else:
            above = self.stretch(parent)
            far = self.stretch(above.jump)
            even = above.level - far.level == far.level - self.stretch(far.jump).level
            depth, jump = self.depth(parent), far.jump if even else parent
            new = Stretch(first, moves, parent, depth, board, author, above.level + 1, jump)
            block = (*block, new)
            offshoots = offshoots.insert(parent, (*offshoots.get(parent, ()), first))
        return Tree(self._blocks.insert(first // BLOCK, block), offshoots, self._replays)

    def replay(self, node: int, moved: Moved, author: Author, seq: int) -> Tree:
        """Return the tree with a node reached again, by any author, in the event `seq`."""
        plays, lead, latest = self._replays.get(node) or self._first_play(node)
        play = Play(moved, seq, moved.version)
        # A merge repeats a play only to correct it.
        if moved.on is None and (old := plays.get(author)):
            play = Play(moved, old.seq, old.version + (moved.auto != old.moved.auto))
        starter = self.stretch(ROOT).author

        def precedence(by: Author) -> tuple[object, ...]:
            # Not by who came first, which differs from copy to copy.
            return by.solver, by.signature == NOBODY, by != starter, by.signature or ""

        replays = Replays(
            plays.insert(author, play),
            min(lead, author, key=precedence),
            latest if author.solver else moved,
        )
        return Tree(self._blocks, self._offshoots, self._replays.insert(node, replays))

    def _first_play(self, node: int) -> Replays:
        return Replays(HashTrieMap(self.plays(node)), self.lead(node), self.moved(node))

    def stretch(self, node: int) -> Stretch:
        block = self._blocks[node // BLOCK]
        return block[max(bisect_right(block, node, key=_FIRST) - 1, 0)]

    def __contains__(self, node: int) -> bool:
        if node == ROOT or node // BLOCK not in self._blocks:
            return node == ROOT
        stretch = self.stretch(node)
        return stretch.first <= node <= stretch.last

    def nodes(self) -> Iterator[int]:
        """Yield every node but the root, each after its parent."""
        for stretch in self.stretches():
            yield from range(stretch.first, stretch.last + 1)

    def stretches(self) -> Iterator[Stretch]:
        for number in sorted(self._blocks):
            yield from self._blocks[number]

    @property
    def size(self) -> int:
        """How many moves the tree holds."""
        return sum(len(stretch.moves) for block in self._blocks.values() for stretch in block)

    @property
    def longest(self) -> int:
        """How many moves lead to the furthest node."""
        return max(stretch.depth + len(stretch.moves) for stretch in self.stretches())

    @property
    def replayed(self) -> Iterable[int]:
        """The nodes that were reached more than once."""
        return self._replays.keys()

    def depth(self, node: int) -> int:
        """Count the moves that lead to a node."""
        stretch = self.stretch(node)
        return stretch.depth + node - stretch.first + 1

    def board(self, node: int) -> Board:
        stretch = self.stretch(node)
        moves = stretch.moves[: node - stretch.first + 1]
        return apply_moves(stretch.board, [moved.move for moved in moves])

    def plays(self, node: int) -> Mapping[Author, Play]:
        """Return how each of its authors played the move to a node other than the root."""
        if node in self._replays:
            return self._replays[node].plays
        stretch = self.stretch(node)
        moved = stretch.moves[node - stretch.first]
        return {stretch.author: Play(moved, node, moved.version)}

    def lead(self, node: int) -> Author:
        """Return the author to show of the move to a node: a person before the solver."""
        return self._replays[node].lead if node in self._replays else self.stretch(node).author

    def moved(self, node: int) -> Moved:
        """Return the move that leads to a node other than the root, as a person last played it."""
        if node in self._replays:
            return self._replays[node].latest
        stretch = self.stretch(node)
        return stretch.moves[node - stretch.first]

    def parent(self, node: int) -> int:
        stretch = self.stretch(node)
        return stretch.parent if node == stretch.first else node - 1

    def children(self, node: int) -> tuple[int, ...]:
        offshoots = self._offshoots.get(node, ())
        return (node + 1, *offshoots) if node < self.stretch(node).last else offshoots

    def child(self, node: int, move: Move) -> int | None:
        """Return where a move leads from `node`; None if it has not been played there."""
        return next((to for to in self.children(node) if self.moved(to).move == move), None)

    def find(self, moves: Iterable[Move], start: int = ROOT) -> int | None:
        """Return where these moves lead from `start`; None unless they have all been played."""
        node: int | None = start
        for move in moves:
            node = node and self.child(node, move)
        return node

    def ancestor(self, node: int, depth: int) -> int:
        """Return the node after `depth` moves on the way to `node`."""
        stretch = self.stretch(node)
        while stretch.level and stretch.depth >= depth:
            far = self.stretch(stretch.jump)
            stretch = far if far.depth >= depth else self.stretch(stretch.parent)
        return stretch.first + depth - stretch.depth - 1

    def leads_to(self, node: int, tip: int) -> bool:
        """Whether `node` is a node, and is `tip` or on the way to it."""
        if node not in self or (depth := self.depth(node)) > self.depth(tip):
            return False
        return self.ancestor(tip, depth) == node

    def path(self, node: int, after: int = ROOT) -> list[int]:
        """List the nodes that lead from its ancestor `after` (left out) to `node`, in order."""
        spans = []
        while node > after:
            stretch = self.stretch(node)
            spans.append(range(max(stretch.first, after + 1), node + 1))
            node = stretch.parent
        return [step for span in reversed(spans) for step in span]

    def on_the_way(self, tips: Iterable[int]) -> set[int]:
        """Return these nodes, and all that lead to them."""
        nodes = {ROOT}
        for node in tips:
            while node not in nodes:
                stretch = self.stretch(node)
                nodes.update(range(stretch.first, node + 1))
                node = stretch.parent
        return nodes

    def moves(self, node: int) -> list[Move]:
        """List the moves from the deal to a node."""
        parts = []
        while node > ROOT:
            stretch = self.stretch(node)
            parts.append(stretch.moves[: node - stretch.first + 1])
            node = stretch.parent
        return [moved.move for part in reversed(parts) for moved in part]
