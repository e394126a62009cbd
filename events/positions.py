"""What every copy calls a position: a hash of the moves that lead to it from the deal."""

from collections.abc import Iterable
from functools import cached_property
from hashlib import sha256

from .tree import ROOT, Tree

PositionId = bytes
DEAL: PositionId = b""
_SIZE = 16


class PositionIds:
    """The id of each node of a tree. None is worked out until one is needed."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def __getitem__(self, node: int) -> PositionId:
        return DEAL if node == ROOT else self._packed[node * _SIZE : (node + 1) * _SIZE]

    def find(self, ids: Iterable[PositionId]) -> dict[PositionId, int]:
        """The nodes of those of these positions that the tree has."""
        wanted = set(ids) - {DEAL}
        nodes = self._tree.nodes() if wanted else ()
        return {DEAL: ROOT} | {id: node for node in nodes if (id := self[node]) in wanted}

    @cached_property
    def _packed(self) -> bytes:
        """All in a row, by node. A dictionary would take ten times the memory."""
        packed = bytearray()
        for stretch in self._tree.stretches():
            packed += bytes(stretch.first * _SIZE - len(packed))
            at = stretch.parent * _SIZE
            id = DEAL if stretch.parent == ROOT else bytes(packed[at : at + _SIZE])
            for moved in stretch.moves:
                move = moved.move
                text = f"{move.source} {move.target} {len(move.cards)}"
                packed += (id := sha256(id + text.encode()).digest()[:_SIZE])
        return bytes(packed)
