"""Closing the database when the terminal is closed, or the command is told to end."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def ending_tidily() -> Iterator[None]:
    """Unwind as for Ctrl-C, and then die of the signal as if it had not been caught."""
    caught: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        # A closing terminal may send its signal twice.
        if not caught:
            caught.append(number)
            raise KeyboardInterrupt

    known = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    # One that is ignored, as under nohup, stays so.
    taken = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
        if caught:
            signal.raise_signal(caught[0])
