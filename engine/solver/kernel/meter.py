"""Spending a budget from code that has no GIL and cannot raise."""

from collections.abc import Callable
from typing import Any, Literal

import cython

from ..budget import Budget, OutOfBudgetError
from .native import Int


@cython.cclass
class Meter:
    """Counts a search's positions and bytes.

    Once it has `failed`, positions may be wrong, so the search must end and keep none of them.
    Leaving its `with` block charges the budget, and raises what went wrong.
    """

    budget: Budget
    spent: Int
    limit: Int
    memory: Int
    failed: cython.bint
    error: BaseException | None

    def __init__(self, budget: Budget) -> None:
        self.budget, self.spent, self.memory = budget, budget.spent, min(budget.memory, 2**62)
        self.limit = 2**62 if budget.limit is None else min(budget.limit, 2**62)
        self.failed, self.error = False, None

    def __enter__(self) -> None:
        pass

    def __exit__(self, *raised: object) -> None:
        error, self.error, self.budget.spent = self.error, None, self.spent
        if error:
            raise error

    def left(self) -> int:
        """How many more positions it allows."""
        return 0 if self.failed else max(self.limit - self.spent, 0)

    @cython.cfunc
    def spend(self) -> cython.bint:
        """Pay for one more position, if the search may go on."""
        if self.spent >= self.limit or self.failed:
            return False
        if self.spent & (1023 if cython.compiled else 15) == 0:
            with cython.gil:
                self.attempt(self.budget.check)  # this is also where Ctrl-C gets in
        self.spent += not self.failed
        return not self.failed

    def attempt(self, action: Callable[[], None]) -> None:
        """Call `action`, and keep for later whatever it raises."""
        try:
            action()
        except BaseException as error:
            self.failed, self.error = True, self.error or error

    def table(self, kind: Literal["q", "i", "H"], rows: Int, columns: Int, old: Any = None) -> Any:
        """A `Table` (q), `Table32` (i) or `Table16` (H) of zeros, but for the `old` rows.

        Raises `OutOfBudgetError` if there is not the memory.
        """
        length: Int = rows * columns * (8 if kind == "q" else 4 if kind == "i" else 2)
        if length > self.memory:
            raise OutOfBudgetError
        try:
            new = memoryview(bytearray(length))
        except MemoryError:
            raise OutOfBudgetError from None
        if old is not None:
            new[: old.nbytes] = memoryview(old).cast("B")
            length -= old.nbytes
        self.memory -= length
        return new.cast(kind, (rows, columns))
