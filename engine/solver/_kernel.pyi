"""The compiled search, built from the folder c/.

A card is `suit << 4 | rank`. A board is each suit's higher and lower foundation, the cells, and
the piles with a zero between them. A verdict is 0 for unwinnable, 1 for winnable, 2 for unknown.
A line is, for each move, its source, target, cards and 255.
"""

from collections.abc import Callable
from typing import TypeAlias

# Decks, piles, cells, build, empty pile, from home, free runs.
_Rules: TypeAlias = tuple[int, int, int, int, int, bool, bool]

def search(
    rules: _Rules,
    board: bytes,
    avoid: tuple[bytes, ...],
    weights: tuple[int, ...],
    explain: bool,
    limit: int,
    memory: int,
    stop: Callable[[], bool] | None,
    /,
) -> tuple[int, int, bytes, bytes]:
    """The verdict, the positions searched, a line, and heights for the foundations.

    The line wins. For an explained loss it gets most cards home, and no play passes the heights.
    """

def shorten(
    rules: _Rules,
    boards: tuple[bytes, ...],
    costs: tuple[int, ...],
    avoid: tuple[bytes, ...],
    weights: tuple[int, ...],
    guide: tuple[int, ...],
    prove: bool,
    limit: int,
    memory: int,
    stop: Callable[[], bool] | None,
    /,
) -> tuple[int, int, bytes, int]:
    """The positions searched, one of the boards, a win from there, and any win's least cost."""

def dig(
    rules: _Rules, board: bytes, limit: int, stop: Callable[[], bool] | None, /
) -> tuple[int, int, bytes]:
    """The verdict, the positions searched, and the cards in the order in which they go home."""

def scan(rules: _Rules, first: int, end: int, /) -> int:
    """The first deal from `first` that can be dug out, or `end` if none before it can."""
