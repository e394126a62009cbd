"""The game's screen, with the keys that ask the solver."""

from textual.message import Message

from ...engine import CardlogError, RefusedError
from ...replays import Analysis, Hint, Library, Position
from ...replays.library.session import same_position
from ...replays.solving.advice import (
    Advice,
    Adviser,
    Answer,
    Question,
    good_move,
    still_winnable,
    where_lost,
    winning_moves,
)
from . import advice_words
from .screen import POLL_SECONDS, GameScreen


class Answered(Message):
    def __init__(self, answer: Answer) -> None:
        super().__init__()
        self.answer = answer


class AskingScreen(GameScreen):
    def __init__(self, library: Library, position: Position) -> None:
        super().__init__(library, position)
        self._adviser = Adviser(
            in_thread=lambda search: self.run_worker(search, thread=True),
            deliver=lambda answer: self.post_message(Answered(answer)),
        )
        # What is asked of every position that comes on screen.
        self._always: Question | None = None
        self._line = self.session.line_end

    def on_unmount(self) -> None:
        self._adviser.drop()

    def _follow(self, before: Position) -> bool:
        position = self.session.position
        moved = not same_position(position, before)
        # An analysis is of the whole line, so it outlives a look around or a note.
        if self._line != (line := self.session.line_end):
            self._line, self._advice = line, None
            self._adviser.drop()
        if moved and self._adviser.question is not where_lost:
            self._adviser.drop()
            if self._always and not (self._playback.running or self._suggestion()):
                self._adviser.ask(self._always, position)
        return self._adviser.question is not None

    def action_cancel(self) -> None:
        self._adviser.drop()
        super().action_cancel()

    def action_hint(self) -> None:
        self._ask(good_move, "Looking for a win…")

    def action_where(self) -> None:
        self._ask(where_lost, "Looking for the last position that could be won…")

    def action_winnable(self) -> None:
        self._ask(still_winnable, "Finding out whether you can still win…")

    def action_verdicts(self) -> None:
        self._always = None if self._always is winning_moves else winning_moves
        if self._always:
            self._ask(winning_moves, "Judging each move…")
            return
        self._adviser.drop()
        with self._request():
            self._message.say("Verdicts are off.")

    def action_keep(self) -> None:
        with self._request():
            advice = self._advice
            if not (advice and isinstance(advice.found, Analysis) and advice.found.rescue):
                raise RefusedError("there is no win to keep", "Press w to look for one.")
            self.session.keep_rescue(advice.asked, advice.found)
            self._message.say(f"Kept as line {self.session.position.line}. Space plays it.")

    def on_answered(self, event: Answered) -> None:
        outcome = event.answer.outcome
        if event.answer.dropped.is_set():
            return
        if self._prompt.accept or (self._hand and self._adviser.question is self._always):
            # Let the player finish typing, or moving.
            self.set_timer(POLL_SECONDS, lambda: self.on_answered(event))
            return
        self._adviser.drop()
        with self._request():
            if isinstance(outcome, CardlogError):
                raise outcome
            if isinstance(outcome.found, Hint | Analysis):
                self._advice, self._hand = outcome, None
                self.session.seek(outcome.position.at)
            if outcome.move:
                self.session.take_hint(outcome.move, outcome.position)
            self._message.say(self._in_words(outcome), "advice")

    def _in_words(self, advice: Advice) -> str:
        return advice_words.in_words(advice)

    def _ask(self, question: Question, waiting: str) -> None:
        with self._request():
            self._hand = None
            self._adviser.ask(question, self.session.position)
            self._message.say(f"{waiting} Esc stops.")
