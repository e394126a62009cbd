"""The beat of a line being played back."""

from collections.abc import Callable

from textual.timer import Timer
from textual.widget import Widget

# Moves a second.
SPEEDS = (0.5, 1, 2, 4, 8, 16, 32)


class Playback:
    def __init__(self, owner: Widget, advance: Callable[[], None]) -> None:
        self._owner, self._advance = owner, advance
        self._timer: Timer | None = None
        self.speed: float = 2

    @property
    def running(self) -> bool:
        return self._timer is not None

    def start(self) -> None:
        self.stop()
        self._timer = self._owner.set_interval(1 / self.speed, self._beat)

    def stop(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + notches, len(SPEEDS) - 1))]
        if self.running:
            self.start()

    def _beat(self) -> None:
        # A beat may have been queued before the timer was stopped.
        if self.running:
            self._advance()
