"""Asking the solver from a game's screen, and putting its answers in words."""

from collections.abc import Mapping
from threading import Event

from ...engine import CardlogError, Move, RefusedError, Status, write_move
from ...replays import Hint, Library, Position, Review, Verdict, Why
from ...replays.front import Advice, Question, advice, same_position, wording
from ..drawing.review import distinct_moves
from .view import POLL_SECONDS, GameView
from .words import describe

# As many as leave the message room for the rest.
_WAYS_NAMED = 8
_CAN_I_WIN = {
    Verdict.WINNABLE: "Yes: you can still win.",
    Verdict.UNWINNABLE: "No: this cannot be won any more.",
    Verdict.UNKNOWN: "The solver could not tell in time.",
}
_MOVES_THAT = {
    Verdict.WINNABLE: "Still win",
    Verdict.UNWINNABLE: "Lose",
    Verdict.UNKNOWN: "Unknown",
}


class AskingTheSolver(GameView):
    """Hints, verdicts and where the game was lost. The solver works in a thread."""

    def __init__(self, library: Library, position: Position) -> None:
        super().__init__(library, position)
        # The question in hand. Its search stops, and its answer is ignored, once it is dropped.
        self._question: Question | None = None
        self._dropped = Event()
        # A question to ask of every position that comes on screen.
        self._standing_question: Question | None = None
        self._line = self.session.line_end

    def on_unmount(self) -> None:
        self._drop_question()

    def _follow(self, before: Position) -> bool:
        position = self.session.position
        moved = not same_position(position, before)
        # An analysis is of the whole line, so it is dropped only when that line changes.
        if self._line != (line := self.session.line_end):
            self._line, self._advice = line, None
            self._drop_question()
        if moved and self._question is not advice.where_lost:
            self._drop_question()
            if self._standing_question and not (self._playback.running or self._suggestion()):
                self._search(self._standing_question)
        return self._question is not None

    def action_hint(self) -> None:
        self._ask(advice.good_move, "Looking for a win…")

    def action_where(self) -> None:
        self._ask(advice.where_lost, "Looking for the last position that could be won…")

    def action_furthest(self) -> None:
        """Just after `w`, this is about the losing move; otherwise about the position shown."""
        given, lost = self._advice, self.session.position
        if given and isinstance(given.found, Review) and same_position(given.position, lost):
            lost = given.asked.seek(given.found.analysis.first_unwinnable or lost.at)
        self._ask(lambda _, stop: advice.how_far(lost, stop), "Finding out how far play can get…")

    def action_winnable(self) -> None:
        self._ask(advice.still_winnable, "Finding out whether you can still win…")

    def action_verdicts(self) -> None:
        if self._standing_question is not advice.winning_moves:
            self._standing_question = advice.winning_moves
            self._ask(advice.winning_moves, "Judging each move…")
        else:
            self._standing_question = None
            self._drop_question()
            self._message.say("Verdicts are off.")

    def action_keep(self) -> None:
        given = self._advice
        if not (given and isinstance(given.found, Review) and given.found.analysis.rescue):
            raise RefusedError("there is no win to keep", "Press w to look for one.")
        line = given.found.save(self.session.game)
        self.session.open(self.session.game.position(line, given.position.at))
        self._message.say(f"Kept as line {line}. Space plays it.")

    def _search(self, question: Question) -> None:
        self._drop_question()
        self._question, self._dropped = question, Event()
        position, dropped = self.session.position, self._dropped

        def think() -> None:
            try:
                self.call_later(self._answered, question(position, dropped.is_set), dropped)
            except CardlogError as error:
                self.call_later(self._answered, error, dropped)

        self.run_worker(think, thread=True)

    def _drop_question(self) -> None:
        self._question = None
        self._dropped.set()

    def _answered(self, answer: Advice | CardlogError, dropped: Event) -> None:
        if dropped.is_set():
            return
        if self._prompt.accept or (self._hand and self._question is self._standing_question):
            # Hold the answer back until the player has finished typing, or moving a card.
            self.set_timer(POLL_SECONDS, lambda: self._answered(answer, dropped))
            return
        self._drop_question()
        with self._request():
            if isinstance(answer, CardlogError):
                raise answer
            self._take(answer)
            self._show(answer)

    def _show(self, given: Advice) -> None:
        if isinstance(given.found, Hint | Review):
            self._advice, self._hand = given, None
            self.session.seek(given.position.at)
        self._message.say(self._in_words(given), "advice")

    def _take(self, given: Advice) -> None:
        self.session.take_advice(given)

    def _in_words(self, given: Advice) -> str:
        return in_words(given)

    def _ask(self, question: Question, waiting: str) -> None:
        self._hand = None
        self._search(question)
        self._message.say(f"{waiting} Esc stops.")


def in_words(given: Advice) -> str:
    match given.found:
        case Hint() as found:
            return _hint_in_words(given.asked, found)
        case Review() as found:
            return _review_in_words(found)
        case Why() as found:
            return found.text
        case Verdict() as found:
            return _CAN_I_WIN[found]
        case found:
            return _verdicts_in_words(given.asked, found)


def _verdicts_in_words(position: Position, found: Mapping[Move, Verdict]) -> str:
    """One empty cell is as good as another, so only moves to the first are named."""
    others = position.board.empty_cells[1:]
    named: dict[Verdict, list[str]] = {verdict: [] for verdict in _MOVES_THAT}
    for move, verdict in found.items():
        if move.target not in others:
            named[verdict].append(write_move(position.board, move))
    said = [
        f"{_MOVES_THAT[verdict]}: {' '.join(moves)}." for verdict, moves in named.items() if moves
    ]
    return " ".join(said) or "No move is legal."


def _hint_in_words(position: Position, found: Hint) -> str:
    if position.status is Status.WON:
        return "The game is won."
    if found.verdict is Verdict.UNWINNABLE:
        return "This cannot be won any more. Press w to see where it was lost."
    if not found.move:
        return "The solver found neither a win nor a move to suggest in time."
    why = f"wins in {wording.singles(found.moves_left)}" if found.moves_left else "is a guess"
    move = f"{describe(found.move)} ({write_move(position.board, found.move)})"
    return f"{move} {why}. Enter plays it."


def _review_in_words(reviewed: Review) -> str:
    position, found = reviewed.position, reviewed.analysis
    losing = f": {position.seek(found.losing_move).notation}" if found.losing_move else ""
    said = [f"{wording.conclusion(reviewed)}{losing}."]
    if found.why:
        said.append(f"{found.why.text} x shows how far it gets.")
    if ways := distinct_moves(position.seek(found.last_winnable or 0).board, reviewed.instead):
        said.append(f"Instead: {' '.join(ways[:_WAYS_NAMED])}{'…' if ways[_WAYS_NAMED:] else '.'}")
    if found.rescue:
        said.append(f"From here there is a win in {wording.singles(len(found.rescue))}.")
        said += ["y keeps it as a line."] if position.game.stored else []
    return " ".join(said)
