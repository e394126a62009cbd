"""What a search may spend, and what it answers."""

from collections.abc import Callable
from enum import StrEnum

import attrs

from ..board import Move


class Verdict(StrEnum):
    """`winnable` and `unwinnable` are proven; `unknown` means that the budget ran out."""

    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"


@attrs.frozen
class Solution:
    """A verdict, the moves that win if any were found, and how many positions were searched."""

    verdict: Verdict
    moves: tuple[Move, ...] = ()
    positions: int = 0


class OutOfBudgetError(Exception):
    """Ends a search from within; it never leaves the solver."""


@attrs.define
class Budget:
    """Counts positions. The engine has no clock, so time comes in through `stop`."""

    limit: int | None = None
    stop: Callable[[], bool] | None = None
    memory: int = 750_000_000  # bytes, by the search's own estimate
    spent: int = 0

    def spend(self) -> None:
        """Pay for one more position."""
        if self.spent == self.limit:
            raise OutOfBudgetError
        if self.spent % 64 == 0:
            self.check()
        self.spent += 1

    def check(self) -> None:
        """End the search if the caller wants it ended."""
        if self.stop and self.stop():
            raise OutOfBudgetError
