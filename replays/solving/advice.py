"""Asking the solver about a position while play goes on."""

from collections.abc import Callable, Mapping
from threading import Event

import attrs

from ...engine import CardlogError, Move
from ...engine.solver import Verdict
from ..games.game import Game, Position
from .analysis import Analysis, Hint, analyze, hint
from .time_limits import ShouldStop
from .verdicts import can_be_won, move_verdicts


@attrs.frozen
class Advice:
    """What was `found` when the solver was `asked`. It is to be shown at `position`.

    There may be a `move` to try there, and the number of the `blunder` that it avoids.
    """

    asked: Position
    found: Hint | Analysis | Verdict | Mapping[Move, Verdict]
    position: Position
    move: Move | None = None
    blunder: int | None = None

    def take(self, game: Game) -> None:
        """Record what this shows the player, so that moves which follow it are marked."""
        match self.found:
            case Hint(move=Move() as move):
                game.take_hint(move, self.position)
            case Analysis(rescue=rescue):
                game.take_line(rescue, self.position)
            case Mapping():
                game.take_verdicts(self.position)


Question = Callable[[Position, ShouldStop], Advice]


def good_move(position: Position, stop: ShouldStop) -> Advice:
    found = hint(position.board, played=position.moves, stop=stop)
    return Advice(position, found, position, found.move)


def where_lost(position: Position, stop: ShouldStop) -> Advice:
    found = analyze(position.game.start.board, position.moves, stop=stop)
    if found.last_winnable is None:
        return Advice(position, found, position)
    there, first = position.seek(found.last_winnable), next(iter(found.rescue), None)
    return Advice(position, found, there, first, found.losing_move)


def still_winnable(position: Position, stop: ShouldStop) -> Advice:
    return Advice(position, can_be_won(position.board, stop=stop), position)


def winning_moves(position: Position, stop: ShouldStop) -> Advice:
    return Advice(position, move_verdicts(position.board, stop=stop), position)


@attrs.frozen
class Answer:
    """What came of a question. It is out of date once `dropped` is set."""

    outcome: Advice | CardlogError
    dropped: Event


class Adviser:
    """Asks one question at a time. `in_thread` runs the search, which ends by calling `deliver`."""

    def __init__(
        self,
        in_thread: Callable[[Callable[[], None]], object],
        deliver: Callable[[Answer], object],
    ) -> None:
        self._in_thread, self._deliver, self._dropped = in_thread, deliver, Event()
        self.question: Question | None = None

    def ask(self, question: Question, position: Position) -> None:
        self.drop()
        self.question, self._dropped = question, (dropped := Event())

        def think() -> None:
            try:
                self._deliver(Answer(question(position, dropped.is_set), dropped))
            except CardlogError as error:
                self._deliver(Answer(error, dropped))

        self._in_thread(think)

    def drop(self) -> None:
        """Stop the search, if there is one."""
        self.question = None
        self._dropped.set()
