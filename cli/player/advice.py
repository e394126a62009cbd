"""Asking the solver, and putting its answers into words."""

from collections.abc import Callable
from threading import Event

import attrs
from textual.message import Message
from textual.widget import Widget

from ...engine import CardlogError, Move, Status, write_move
from ...engine.wording import plural
from ...replays import Position, Verdict, analyze, hint
from .words import describe


@attrs.frozen
class Advice:
    """What to say at `position`: perhaps a `move` to try, and the `blunder` that it avoids."""

    position: Position
    text: str
    move: Move | None = None
    blunder: int | None = None
    rescue: tuple[Move, ...] = ()


Question = Callable[[Position, Callable[[], bool]], Advice]


class Adviser:
    """Asks one question at a time, in a thread, and posts the answer to its owner."""

    class Answered(Message):
        """Out of date once `dropped` is set."""

        def __init__(self, dropped: Event, answer: Advice | CardlogError) -> None:
            super().__init__()
            self.dropped, self.answer = dropped, answer

    def __init__(self, owner: Widget) -> None:
        self._owner, self._dropped = owner, Event()
        self.question: Question | None = None

    def ask(self, question: Question, position: Position) -> None:
        self.drop()
        self.question, self._dropped = question, (dropped := Event())

        def think() -> None:
            try:
                self._owner.post_message(self.Answered(dropped, question(position, dropped.is_set)))
            except CardlogError as error:
                self._owner.post_message(self.Answered(dropped, error))

        self._owner.run_worker(think, thread=True)

    def drop(self) -> None:
        self.question = None
        self._dropped.set()


def good_move(position: Position, stop: Callable[[], bool]) -> Advice:
    if position.status is Status.WON:
        return Advice(position, "The game is won.")
    found = hint(position.board, played=position.moves, stop=stop)
    if found.verdict is Verdict.UNWINNABLE:
        return Advice(position, "This cannot be won any more. Press w to see where it was lost.")
    if not found.move:
        return Advice(position, "The solver found neither a win nor a move to suggest in time.")
    why = f"wins in {found.moves_left}" if found.moves_left else "is a guess"
    move = f"{describe(found.move)} ({write_move(position.board, found.move)})"
    return Advice(position, f"{move} {why}. Enter plays it.", found.move)


def where_lost(position: Position, stop: Callable[[], bool]) -> Advice:
    if position.status is Status.WON:
        return Advice(position, "Nowhere: the game is won.")
    found = analyze(position.game.start.board, position.moves, stop=stop)
    won, lost = found.last_winnable, found.first_unwinnable
    if won is None:
        if lost is None:
            return Advice(position, "The solver could not tell in time.")
        if lost == 0:
            return Advice(position, "Nowhere: this deal could never be won.")
        return Advice(position, f"It was lost by move {lost}, and perhaps from the deal.")
    way = f"a win in {plural(len(found.rescue), 'move')}"
    if won == position.at:
        text = f"Not lost: there is {way} from here."
    elif found.losing_move:
        text = f"Move {lost} ({position.seek(won + 1).notation}) lost it. Here there was {way}."
    elif lost is None:
        text = f"Undecided after move {won}. Here there was {way}."
    else:
        text = f"Lost between moves {won + 1} and {lost}. Here there was {way}."
    keep = " y keeps it as a line." if position.game.stored else ""
    first = next(iter(found.rescue), None)
    return Advice(position.seek(won), text + keep, first, found.losing_move, found.rescue)
