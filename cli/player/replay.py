"""The screen of `replay`: the player's own, with nothing to play."""

from collections.abc import Callable, Iterator
from typing import ClassVar

from textual.binding import BindingType

from ...replays import Frame, Library, Position
from . import keys, words
from .felt import LitBoard
from .screen import LookingAround

# The frames from a move number on, or for None all of them.
Frames = Callable[[int | None], Iterator[Frame]]

_TICKS_TO_READ_A_NOTE = 4


class ReplayScreen(LookingAround):
    """It closes after the last frame, unless the watcher has taken over by pausing or stepping."""

    BINDINGS: ClassVar[list[BindingType]] = keys.LOOKING
    BUTTONS = ("watch", "earlier", "later", "slower", "faster", "leave")

    def __init__(self, library: Library, first: Position, frames: Frames, rate: float) -> None:
        self._frames_from, self._coming, self._line = frames, frames(None), first.line
        self._frame, self._ticks_left, self._is_untouched = next(self._coming), 0, True
        super().__init__(library, first)
        self._playback.speed = rate

    def _greet(self) -> None:
        self._playback.start()
        self._arrive()

    def _lit_board(self) -> LitBoard:
        frame = self._frame
        is_within_a_run = frame.position is self.session.position and frame.part < frame.parts
        return LitBoard(frame.board, frame.move) if is_within_a_run else super()._lit_board()

    def _arrive(self) -> None:
        position = self.session.position
        fault = position.game.report and position.game.report.fault
        if fault and position.at == position.length:
            self._message.say(f"The record is illegal from here: {fault.message}.", "refusal")
        else:
            self._message.say(words.arrival(position))

    def _advance(self) -> None:
        if self._ticks_left:
            self._ticks_left -= 1
            return
        if frame := next(self._coming, None):
            self._frame, self.session.position = frame, frame.position
            self._ticks_left = _TICKS_TO_READ_A_NOTE if frame.position.notes else 0
            self._arrive()
        elif self._is_untouched:
            self.app.exit()
        else:
            self._playback.stop()
        self._draw()

    def action_playback(self) -> None:
        was_running, position = self._playback.running, self.session.position
        with self._request():
            # Every other request stops playback too, and only this one starts it again.
            self._is_untouched = False
            if not was_running:
                self.session.visit(self._line, 0)
                self._coming = self._frames_from(
                    position.at if position.line == self._line else None
                )
                self._ticks_left = 0
                self._playback.start()
                self._advance()

    def action_back(self) -> None:
        self.app.exit()

    def poll(self) -> None:
        """A replay keeps to the game as it was when it began."""
