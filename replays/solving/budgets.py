"""What a search may spend, and which kernel spends it."""

import os
import warnings
from functools import cache

from ...engine.solver import Budget, Kernel, available_kernels
from ...engine.solver.kernels import HOW_TO_COMPILE
from .time_limits import ShouldStop


def chosen_kernel() -> str | None:
    return os.environ.get("CARDLOG_KERNEL", "").strip().lower() or None


@cache
def warn_if_slow() -> None:
    """Say once that the solver is not compiled, unless that was asked for."""
    if not chosen_kernel() and Kernel.COMPILED not in available_kernels():
        warnings.warn(f"the solver is slow, as it was not compiled. {HOW_TO_COMPILE}", stacklevel=2)


def budget(positions: int | None = None, stop: ShouldStop | None = None) -> Budget:
    warn_if_slow()
    return Budget(positions, stop, kernel=chosen_kernel())
