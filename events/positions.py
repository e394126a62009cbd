"""Position ids: what every copy of a game calls a position, whatever its node is there.

An id is one integer: the position's depth, and below that a hash of the moves that lead to it.
So a deeper position has a higher id. The deal's id is `ROOT`, as its node is.
"""

from collections.abc import Iterable
from functools import cached_property
from hashlib import sha256

from ..engine import Move
from .tree import ROOT, Tree

PositionId = int
_HASH_SIZE = 16
_ID_SIZE = 4 + _HASH_SIZE


def depth_in(id: PositionId) -> int:
    """Return how many moves lead to a position."""
    return id >> 8 * _HASH_SIZE


def hash_in(id: PositionId) -> bytes:
    """Return the hash of the moves that lead to a position. The deal's is empty."""
    return b"" if id == ROOT else id.to_bytes(_ID_SIZE)[-_HASH_SIZE:]


def id_after(id: PositionId, move: Move) -> PositionId:
    """Return the id of the position that a move leads to."""
    text = f"{move.source} {move.target} {len(move.cards)}"
    hash = sha256(hash_in(id) + text.encode()).digest()[:_HASH_SIZE]
    return (depth_in(id) + 1) << 8 * _HASH_SIZE | int.from_bytes(hash)


class PositionIds:
    """The id of each node of a tree. None is worked out until one is needed."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def __getitem__(self, node: int) -> PositionId:
        return ROOT if node == ROOT else _unpack(self._packed, node)

    def find(self, ids: Iterable[PositionId]) -> dict[PositionId, int]:
        """Return the node of each of these positions that the tree has."""
        wanted = set(ids) - {ROOT}
        nodes = self._tree.nodes() if wanted else ()
        return {ROOT: ROOT} | {id: node for node in nodes if (id := self[node]) in wanted}

    @cached_property
    def _packed(self) -> bytearray:
        """All in a row, by node. A dictionary would take several times the memory."""
        packed = bytearray()
        for stretch in self._tree.stretches():
            packed += bytes(stretch.first * _ID_SIZE - len(packed))
            id = ROOT if stretch.parent == ROOT else _unpack(packed, stretch.parent)
            for moved in stretch.moves:
                id = id_after(id, moved.move)
                packed += id.to_bytes(_ID_SIZE)
        return packed


def _unpack(packed: bytearray, node: int) -> PositionId:
    return int.from_bytes(packed[node * _ID_SIZE : (node + 1) * _ID_SIZE])
