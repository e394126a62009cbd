"""What a search may spend, and which kernel spends it."""

import os

from ...engine.solver import Budget
from .time_limits import ShouldStop


def chosen_kernel() -> str | None:
    return os.environ.get("CARDLOG_KERNEL", "").strip().lower() or None


def budget(positions: int | None = None, stop: ShouldStop | None = None) -> Budget:
    return Budget(positions, stop, kernel=chosen_kernel())
