"""The compiled search, built from the folder c/.

A card is `suit << 4 | rank`. A board is each suit's higher and lower foundation, the cells, and
the piles with a zero between them. A verdict is 0 for unwinnable, 1 for winnable, 2 for unknown.
"""

from collections.abc import Callable
from typing import TypeAlias

# Decks, piles, cells, build, empty pile, from home, free runs.
_Rules: TypeAlias = tuple[int, int, int, int, int, bool, bool]

def search(
    rules: _Rules,
    board: bytes,
    avoid: tuple[bytes, ...],
    finding: tuple[int, ...],
    shortening: tuple[int, ...],
    shortening_positions: int,
    limit: int,
    memory: int,
    stop: Callable[[], bool] | None,
    /,
) -> tuple[int, int, bytes]:
    """The verdict, the positions searched, and a win: for each move, source, target, cards, 255."""

def dig(
    rules: _Rules, board: bytes, limit: int, stop: Callable[[], bool] | None, /
) -> tuple[int, int, bytes]:
    """The verdict, the positions searched, and the cards in the order in which they go home."""

def scan(rules: _Rules, first: int, end: int, /) -> int:
    """The first deal from `first` that can be dug out, or `end` if none before it can."""
