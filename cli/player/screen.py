"""A game's screen, put together from a class for each thing that a player can do."""

from collections.abc import Iterator
from typing import ClassVar

from textual.binding import BindingType
from textual.widgets import Input

from ...engine import Move, Place, RefusedError
from ...engine.wording import plural
from ...events.moving import split_moves
from ...replays import Library, Line, Position, Verdict, practice
from ...replays.solving.advice import Advice, still_winnable
from . import keys, words
from .asking import AskingTheSolver
from .dialogs import Help, Lines, NewGame
from .felt import Felt, Spot
from .hand import Hand, pick_up
from .move_list import MoveList
from .view import GameView


class MovingCards(GameView):
    """Picking cards up and putting them down, by mouse or by key."""

    def on_felt_clicked(self, event: Felt.Clicked) -> None:
        with self._request():
            if event.spot is None:
                self._put_down()
            else:
                self._touch(event.spot, event.double)

    def on_felt_dragged(self, event: Felt.Dragged) -> None:
        with self._request():
            self._hand = None
            self._touch(event.spot, False)

    def action_place(self, name: str) -> None:
        with self._request():
            self._touch(Spot(Place(name)), True)

    def action_auto(self) -> None:
        with self._request():
            self.session.auto = not self.session.auto
            fate = "go home by themselves" if self.session.auto else "stay until you move them"
            self._message.say(f"Safe cards {fate}.")

    def _touch(self, spot: Spot, double: bool) -> None:
        """Move the cards in hand here, or pick these up. A second touch sends them away."""
        hand, board = self._hand, self.session.position.board
        if hand and spot.place is not hand.source:
            self._play(hand.move_to(spot.place))
        elif spot.folded:
            self._message.say(f"Buried first: {' '.join(map(words.face, spot.folded))}")
        elif hand and double:
            self._play(hand.move_away())
        elif hand and spot.count in (None, len(hand.cards)):
            self._put_down()
        else:
            self.session.check_writable()
            self._hold(pick_up(board, spot.place, spot.count, spot.card))

    def _hold(self, hand: Hand) -> None:
        self._hand = hand
        self._message.say(words.destinations(hand.source, hand.targets), brief=True)

    def _play(self, move: Move) -> None:
        self._message.say(words.played_in_words(self.session.play(move), 1))


class LookingAround(GameView):
    """Stepping through a line, playing it back, and visiting others. Nothing is stored."""

    def action_step(self, change: int) -> None:
        with self._request():
            self.session.seek(self.session.position.at + change)
            self._put_down()

    def action_start(self) -> None:
        self.action_step(-self.session.position.at)

    def action_end(self) -> None:
        self.action_step(self.session.position.length)

    def on_move_list_chosen(self, event: MoveList.Chosen) -> None:
        with self._request():
            self.session.visit(event.line, event.at)
            self._put_down()

    def action_lines(self) -> None:
        def chosen(line: Line | None) -> None:
            if line:
                self.post_message(MoveList.Chosen(line.name, line.at))

        with self._request():
            self.app.push_screen(Lines(self.session.lines, self.session.position.line), chosen)

    def action_playback(self) -> None:
        playing, position = self._playback.running, self.session.position
        with self._request():
            if not position.length:
                raise RefusedError("nothing to play back: no move has been made")
            if not playing:
                self.session.seek(0 if position.at == position.length else position.at)
                self._put_down()
                self._playback.start()

    def action_speed(self, change: int) -> None:
        # With cards in hand, the player is typing the dash of a move such as 3-a.
        if not self._hand:
            self._playback.change_speed(change)
            self._message.say(f"Moves a second in playback: {self._playback.speed}.")
            self._draw()


class Typing(GameView):
    """Moves and notes that are typed at the prompt."""

    def action_type(self) -> None:
        seen = self.session.position
        with self._request():
            self._prompt.open(
                "Moves such as 3a 26v2 5H:home, or @12 to go there",
                lambda text: self._typed_moves(text, seen),
            )

    def action_note(self) -> None:
        at = self.session.position
        with self._request():
            self.session.check_writable()
            about = f"move {at.at}" if at.at else "the deal"
            self._prompt.open(f"A note on {about}", lambda text: self._typed_note(text, at))

    def _typed_moves(self, text: str, seen: Position) -> str:
        if text.startswith("@"):
            self.session.go_to(text[1:])
            return words.arrival(self.session.position)
        moves = list(split_moves([text]))
        return words.played_in_words(self.session.play(*moves, seen=seen), len(moves))

    def _typed_note(self, text: str, at: Position) -> str:
        self.session.note(text, at)
        return f"Noted on move {at.at}." if at.at else "Noted on the deal."

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the prompt is open, every key but Esc is text."""
        return not self._prompt.accept or action == "cancel"

    def on_input_submitted(self, event: Input.Submitted) -> None:
        accept = self._prompt.accept
        with self._request():
            if accept and event.value.strip():
                self._message.say(accept(event.value.strip()))
            self._prompt.clear()


class GameScreen(AskingTheSolver, MovingCards, LookingAround, Typing):
    """All of those, with the keys that act on the whole game or mean several things."""

    BINDINGS: ClassVar[list[BindingType]] = keys.BINDINGS
    BUTTONS: ClassVar[tuple[str, ...]] = (
        "undo", "redo", "hint", "lost?", "note", "new", "type", "quit", "lines", "safe", "help"
    )  # fmt: skip

    def action_enter(self) -> None:
        """Send the cards in hand away, or play the hint, or else open the prompt."""
        if not self._hand and not self._suggestion():
            self.action_type()
            return
        with self._request():
            if move := self._hand.move_away() if self._hand else self._suggestion():
                self._play(move)

    def action_vertical(self, change: int) -> None:
        """Up and down take more or less of a run in hand, or else step through the moves."""
        if not self._hand:
            self.action_step(change)
            return
        with self._request():
            self._hold(self._hand.resized(-change))

    def action_cancel(self) -> None:
        self._adviser.drop()
        with self._request():
            self._advice = None
            self._prompt.clear()
            self._put_down()

    def action_undo(self) -> None:
        with self._request():
            self._message.say(f"Took back {plural(self.session.undo(), 'move')}.")

    def action_redo(self) -> None:
        with self._request():
            self.session.redo()
            self._arrive()

    def action_resign(self) -> None:
        with self._request():
            self.session.resign()
            self._message.say("You resigned. Playing on to a win would still make it won.")

    def action_new(self) -> None:
        def dealt(position: Position | None) -> None:
            if position:
                with self._request():
                    self.session.open(position)
                    self._greet()

        with self._request():
            self.app.push_screen(NewGame(self._library, self.session.game.start.variant), dealt)

    def action_next(self) -> None:
        with self._request():
            raise RefusedError(
                "this is no practice", "`cardlog practice` goes through your mistakes."
            )

    def action_help(self) -> None:
        with self._request():
            self.app.push_screen(Help())

    def action_quit(self) -> None:
        self.app.exit()


_PRACTICE_VERDICTS = {
    Verdict.WINNABLE: "That keeps the win. Play on, or press p for the next position.",
    Verdict.UNWINNABLE: "That loses too. u takes it back, and then i shows a move that wins.",
    Verdict.UNKNOWN: "The solver could not tell in time whether that keeps the win.",
}


class PracticeScreen(GameScreen):
    """For trying a losing move again, in a copy of the game that is kept only in memory."""

    BUTTONS = ("undo", "redo", "hint", "next", "type", "quit", "safe", "help")

    def __init__(self, library: Library, first: Position, more: Iterator[Position]) -> None:
        super().__init__(library, practice(first))
        self._puzzle, self._more, self._standing_question = first, more, still_winnable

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
        return (
            _PRACTICE_VERDICTS[advice.found]
            if advice.asked.at > self._puzzle.at
            else self._challenge()
        )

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
