"""What a search may spend, and what it answers."""

from collections.abc import Callable
from enum import StrEnum

import attrs

from ..board import Move
from .why import Why


class Verdict(StrEnum):
    """`winnable` and `unwinnable` are proven; `unknown` means that the budget ran out."""

    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"


class Kernel(StrEnum):
    """The two ways to run the searches. With a limit of positions, they give the same answers."""

    COMPILED = "compiled"
    PYTHON = "python"


@attrs.frozen
class Solution:
    """A verdict, the moves of any win, how many positions were searched, and by which kernel.

    A shortened win has its length in `single_moves`, and no win is shorter than `at_least`.
    A loss that was asked to be explained has its `why`.
    """

    verdict: Verdict
    moves: tuple[Move, ...] = ()
    positions: int = 0
    kernel: Kernel = attrs.field(default=Kernel.PYTHON, eq=False)
    single_moves: int | None = None
    at_least: int | None = None
    why: Why | None = None

    @property
    def is_shortest(self) -> bool:
        """Whether it is proven that no win has fewer single moves."""
        return self.single_moves is not None and self.single_moves == self.at_least


class OutOfBudgetError(Exception):
    """Ends a search from within; it never leaves the solver."""


@attrs.define
class Budget:
    """Counts positions. The engine has no clock, so time comes in through `stop`."""

    limit: int | None = None
    stop: Callable[[], bool] | None = None
    memory: int = 750_000_000  # bytes, by the search's own estimate
    spent: int = 0
    kernel: Kernel | str | None = attrs.field(default=None, kw_only=True)  # None: the fastest

    def check(self) -> None:
        """End the search if the caller wants it ended."""
        if self.stop and self.stop():
            raise OutOfBudgetError
