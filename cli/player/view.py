"""What a game's screen shows. The classes that give it keys and clicks are built on this."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.timer import Timer
from textual.widget import Widget

from ...engine import CardlogError, Move, Status
from ...engine.wording import plural
from ...replays import Library, Position
from ...replays.front import Advice, Session, same_position
from . import keys, words
from .bars import Buttons, MessageBar, Prompt, TitleBar
from .felt import Felt, LitBoard
from .hand import Hand
from .move_list import MoveList

POLL_SECONDS = 0.3
# Moves a second.
SPEEDS = (0.5, 1, 2, 4, 8, 16, 32)


class Playback:
    """The timer that steps through a line as it is played back."""

    def __init__(self, owner: Widget, advance: Callable[[], None]) -> None:
        self._owner, self._advance = owner, advance
        self._timer: Timer | None = None
        self.speed: float = 2

    @property
    def running(self) -> bool:
        return self._timer is not None

    def start(self) -> None:
        self.stop()
        self._timer = self._owner.set_interval(1 / self.speed, self._tick)

    def stop(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None

    def change_speed(self, notches: int) -> None:
        beyond = (speed for speed in SPEEDS[::notches] if (speed - self.speed) * notches > 0)
        self.speed = next(beyond, self.speed)
        if self.running:
            self.start()

    def _tick(self) -> None:
        # A tick may have been queued before the timer was stopped.
        if self.running:
            self._advance()


class GameView(Screen[None]):
    """The widgets, and what they are drawn from: the session, the cards in hand, and advice."""

    AUTO_FOCUS = ""
    # The buttons at the foot of the screen, by their names in `keys`.
    BUTTONS: ClassVar[tuple[str, ...]] = ()
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (80, "usual"), (116, "wide")]  # noqa: RUF012

    def __init__(self, library: Library, position: Position) -> None:
        super().__init__()
        self._library, self.session = library, Session(position)
        self._hand: Hand | None = None
        self._advice: Advice | None = None
        self._playback = Playback(self, self._advance)
        self._last_poll_error: str | None = None
        self._shown = position
        self._title, self._message = TitleBar(), MessageBar()
        self._felt, self._moves = Felt(self._lit_board()), MoveList(position, self.session.lines)
        self._controls, self._keys = Buttons(id="controls"), Buttons(id="keys")
        self._prompt = Prompt(self._message)

    def compose(self) -> ComposeResult:
        yield self._title
        with Horizontal():
            yield self._felt
            with Vertical(id="side"):
                yield self._moves
                yield self._controls
        yield self._message
        yield self._prompt
        yield self._keys

    def on_mount(self) -> None:
        self._keys.buttons = keys.bar(self.BUTTONS)
        self._greet()
        self._draw()
        self.set_interval(POLL_SECONDS, self.poll)

    @contextmanager
    def _request(self) -> Iterator[None]:
        """Around whatever the player asks for: stop playback, show any error, and redraw."""
        self._playback.stop()
        self._prompt.close()
        try:
            yield
        except CardlogError as error:
            self._hand = None
            self._message.say(words.complaint(error), "refusal")
        self._draw()

    async def action_request(self, action: str) -> None:
        """Keys and buttons run their actions through this one: see `keys.as_request`."""
        with self._request():
            await self.run_action(action)

    def _draw(self) -> None:
        position, lines = self.session.position, self.session.lines
        before, self._shown = self._shown, position
        if not same_position(position, before):
            self._hand = None
        thinking = self._follow(before)
        states = (
            "thinking…" if thinking else "",
            f"▶ {self._playback.speed:g}/s" if self._playback.running else "",
            "" if self.session.auto else "manual",
        )
        self._title.shown = position, states
        self._felt.show(self._lit_board())
        self._moves.show(position, lines, self._advice.blunder if self._advice else None)
        self._controls.buttons = keys.controls(self._playback.running)

    def _follow(self, before: Position) -> bool:
        """Let the solver follow the board from `before`. Returns whether it is thinking."""
        return False

    def _lit_board(self) -> LitBoard:
        position, hand = self.session.position, self._hand
        board, last = position.board, position.move
        if hand:
            return LitBoard(board, last, hand.source, hand.cards, hand.targets)
        if move := self._suggestion():
            return LitBoard(board, last, move.source, move.cards, (move.target,))
        if position.status is Status.WON:
            return LitBoard(board, last, banner=f"★ Won in {plural(position.at, 'move')} ★")
        return LitBoard(board, last)

    def _suggestion(self) -> Move | None:
        if self._advice and same_position(self._advice.position, self.session.position):
            return self._advice.move
        return None

    def _greet(self) -> None:
        how = "Click a card or press its pile's number" if self.session.game.stored else "Read-only"
        self._message.say(f"{how}. ← → step, Space plays back.")

    def _arrive(self) -> None:
        """Let go of any cards in hand, and say how the position came about."""
        self._hand = None
        self._message.say(words.arrival(self.session.position), brief=True)

    def _advance(self) -> None:
        self.session.seek(self.session.position.at + 1)
        if self.session.position.at == self.session.position.length:
            self._playback.stop()
        self._arrive()
        self._draw()

    def poll(self) -> None:
        """Show what other terminals have done."""
        try:
            changed, self._last_poll_error = self.session.catch_up(), None
        except CardlogError as error:
            if error.message != self._last_poll_error:
                self._last_poll_error = error.message
                self._message.say(words.complaint(error), "refusal")
            return
        if changed:
            self._message.say("The game was changed in another terminal.")
            self._draw()
