"""The screen for trying a losing move again. Its game is a copy in memory."""

from collections.abc import Iterator

from ...engine import RefusedError
from ...replays import Library, Position, Verdict, practice
from ...replays.solving.advice import Advice, still_winnable
from .asking import AskingScreen

_VERDICTS = {
    Verdict.WINNABLE: "That keeps the win. Play on, or press p for the next position.",
    Verdict.UNWINNABLE: "That loses too. u takes it back, and then i shows a move that wins.",
    Verdict.UNKNOWN: "The solver could not tell in time whether that keeps the win.",
}


class PracticeScreen(AskingScreen):
    BAR = "urip/qs?"

    def __init__(self, library: Library, first: Position, more: Iterator[Position]) -> None:
        super().__init__(library, practice(first))
        self._puzzle, self._more, self._always = first, more, still_winnable

    def _greet(self) -> None:
        self._message.say(self._challenge(), "advice")

    def _challenge(self) -> str:
        return (
            f"{self._puzzle.game.name} could still be won here, at @{self._puzzle.at}."
            " Find a move that keeps it so; i shows one."
        )

    def _in_words(self, advice: Advice) -> str:
        if not isinstance(advice.found, Verdict):
            return super()._in_words(advice)
        return _VERDICTS[advice.found] if advice.asked.at > self._puzzle.at else self._challenge()

    def action_next(self) -> None:
        with self._request():
            if (puzzle := next(self._more, None)) is None:
                raise RefusedError("that was the last position to practise", "q quits.")
            self._puzzle = puzzle
            self.session.open(practice(puzzle))
            self._greet()

    def action_new(self) -> None:
        with self._request():
            raise RefusedError("practice stores no game", "Start one with `cardlog play`.")
