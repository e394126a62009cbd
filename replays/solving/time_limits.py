"""How long the solver may take, and telling it when the time is up."""

import math
import time
from collections.abc import Callable

from ...engine import InputError

ShouldStop = Callable[[], bool]

SOLVE_SECONDS = 30.0
HINT_SECONDS = 5.0
SURVEY_SECONDS = 5.0


def check_seconds(seconds: float) -> None:
    """Raise `InputError` unless this is a time limit; infinity is one."""
    if math.isnan(seconds) or seconds <= 0:
        raise InputError(f"cannot search for {seconds:g} seconds", "Give a time above zero.")


def deadline(seconds: float, stop: ShouldStop | None = None) -> ShouldStop:
    """A test of whether the time is up or the caller has asked to stop."""
    check_seconds(seconds)
    end = time.monotonic() + seconds
    return lambda: time.monotonic() >= end or (stop is not None and stop())
