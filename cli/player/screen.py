"""A game's screen, put together from a class for each thing that a player can do."""

from collections.abc import Iterator
from typing import ClassVar, get_args

import attrs
from textual.binding import BindingType
from textual.widgets import Input

from ...engine import InputError, Move, Place, RefusedError
from ...engine.wording import plural, quote
from ...replays import Exercise, Hint, Library, Line, Position, Verdict, Why, practice
from ...replays.front import Advice, Glyph, advice, record_practice_help, split_moves, wording
from . import keys, words
from .asking import AskingTheSolver
from .dialogs import Help, LinePicker, NewGame
from .felt import Felt, LitBoard, Spot
from .hand import Hand, pick_up
from .move_list import MoveList
from .view import GameView

_GLYPHS: dict[str, Glyph | None] = {glyph: glyph for glyph in get_args(Glyph)} | {"none": None}


class MovingCards(GameView):
    """Picking cards up and putting them down, by mouse or by key."""

    def on_felt_touched(self, event: Felt.Touched) -> None:
        with self._request():
            if event.drag:
                self._hand = None
            if event.spot is None:
                self._arrive()
            else:
                self._touch(event.spot, event.double)

    def action_place(self, name: str) -> None:
        self._touch(Spot(Place(name)), True)

    def action_auto(self) -> None:
        self.session.auto = not self.session.auto
        fate = "go home by themselves" if self.session.auto else "stay until you move them"
        self._message.say(f"Safe cards {fate}.")

    def _touch(self, spot: Spot, double: bool) -> None:
        """Move the cards in hand here, or pick these up. A second touch sends them away."""
        hand, board = self._hand, self.session.position.board
        if hand and spot.place is not hand.source:
            self._play(hand.move_to(spot.place))
        elif spot.folded:
            self._message.say(f"Buried first: {' '.join(map(wording.face, spot.folded))}")
        elif hand and double:
            self._play(hand.move_away())
        elif hand and spot.count in (None, len(hand.cards)):
            self._arrive()
        else:
            self.session.game.check_stored()
            self._hold(pick_up(board, spot.place, spot.count, spot.card))

    def _hold(self, hand: Hand) -> None:
        self._hand = hand
        self._message.say(words.destinations(hand.source, hand.targets), brief=True)

    def _play(self, move: Move) -> None:
        self._message.say(words.played_in_words(self.session.play(move), 1))


class LookingAround(GameView):
    """Stepping through a line, playing it back, and visiting others. Nothing is stored."""

    def action_step(self, change: int) -> None:
        self.session.seek(self.session.position.at + change)
        self._arrive()

    def action_start(self) -> None:
        self.action_step(-self.session.position.at)

    def action_end(self) -> None:
        self.action_step(self.session.position.length)

    def on_move_list_chosen(self, event: MoveList.Chosen) -> None:
        with self._request():
            self.session.visit(event.line, event.at)
            self._arrive()

    def action_playback(self) -> None:
        playing, position = self._playback.running, self.session.position
        with self._request():
            if not position.length:
                raise RefusedError("nothing to play back: no move has been made")
            if not playing:
                self.session.seek(0 if position.at == position.length else position.at)
                self._arrive()
                self._playback.start()

    def action_speed(self, change: int) -> None:
        # With cards in hand, the player is typing the dash of a move such as 3-a.
        if not self._hand:
            self._playback.change_speed(change)
            self._message.say(f"Moves a second in playback: {self._playback.speed}.")
            self._draw()


class Typing(GameView):
    """Moves, notes and glyphs that are typed at the prompt."""

    def action_type(self) -> None:
        seen = self.session.position

        def accept(text: str) -> str:
            if text.startswith("@"):
                self.session.go_to(text[1:])
                return words.arrival(self.session.position)
            moves = list(split_moves([text]))
            return words.played_in_words(self.session.play(*moves, seen=seen), len(moves))

        self._prompt.open("Moves such as 3a 26v2 5H:home, or @12 to go there", accept)

    def action_note(self) -> None:
        at = self.session.position
        at.game.check_stored()
        about = f"move {at.at}" if at.at else "the deal"

        def accept(text: str) -> str:
            at.game.note(text, at)
            self.session.reopen()
            return f"Noted on {about}."

        self._prompt.open(f"A note on {about}", accept)

    def action_glyph(self) -> None:
        at, choices = self.session.position, f"{' '.join(get_args(Glyph))} or none"
        at.game.check_stored()
        if not at.at:
            raise RefusedError("no move leads to the deal", "Step to the move first.")

        def accept(text: str) -> str:
            if text.lower() not in _GLYPHS:
                raise InputError(f"there is no glyph {quote(text)}", f"Use {choices}.")
            at.game.set_glyph(_GLYPHS[text.lower()], at)
            self.session.reopen()
            return words.arrival(self.session.position)

        self._prompt.open(f"Your opinion of move {at.at}: {choices}", accept)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the prompt is open, every key but Esc is text."""
        return not self._prompt.accept or parameters == ("cancel",)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        accept = self._prompt.accept
        with self._request():
            if accept and event.value.strip():
                self._message.say(accept(event.value.strip()))
            self._prompt.clear()


class FurthestScreen(LookingAround):
    """The play that gets most cards home from a lost position, in a copy kept only in memory."""

    BINDINGS: ClassVar[list[BindingType]] = keys.LOOKING
    BUTTONS = ("back",)

    def __init__(self, library: Library, lost: Position, why: Why) -> None:
        self._why = why
        game = practice(lost, "how-far").game
        line = game.add_line("furthest", why.furthest, solver=True)
        super().__init__(library, game.position(line, lost.at + len(why.furthest)))

    def _lit_board(self) -> LitBoard:
        return attrs.evolve(super()._lit_board(), stuck=self._why.stuck)

    def _greet(self) -> None:
        marked = " Stuck cards are marked ✗." if self._why.stuck else ""
        self._message.say(
            f"This is as far as it gets. {self._why.text}{marked} ← → step.", "advice"
        )

    def action_back(self) -> None:
        self.dismiss()


class GameScreen(AskingTheSolver, MovingCards, LookingAround, Typing):
    """All of those, with the keys that act on the whole game or mean several things."""

    BINDINGS: ClassVar[list[BindingType]] = keys.BINDINGS
    BUTTONS: ClassVar[tuple[str, ...]] = (
        "undo", "redo", "hint", "lost?", "note", "new", "type", "quit", "lines", "safe", "help"
    )  # fmt: skip

    def action_enter(self) -> None:
        """Send the cards in hand away, or play the hint, or else open the prompt."""
        if move := self._hand.move_away() if self._hand else self._suggestion():
            self._play(move)
        else:
            self.action_type()

    def action_vertical(self, change: int) -> None:
        """Up and down take more or less of a run in hand, or else step through the moves."""
        if self._hand:
            self._hold(self._hand.resized(-change))
        else:
            self.action_step(change)

    def action_cancel(self) -> None:
        self._drop_question()
        self._advice = None
        self._prompt.clear()
        self._arrive()

    def action_undo(self) -> None:
        self._message.say(f"Took back {plural(self.session.undo(), 'move')}.")

    def action_redo(self) -> None:
        self.session.redo()
        self._arrive()

    def action_resign(self) -> None:
        """It asks first: a resignation cannot be withdrawn, and R is redo with Caps Lock on."""
        self.session.game.check_stored()

        def accept(text: str) -> str:
            if text.lower() not in ("y", "yes"):
                return "You have not resigned."
            self.session.game.resign()
            self.session.reopen()
            return wording.RESIGNED

        self._prompt.open("Resign this game? Type yes, or press Esc", accept)

    def action_new(self) -> None:
        def dealt(position: Position | None) -> None:
            if position:
                with self._request():
                    self.session.open(position)
                    self._greet()

        self.app.push_screen(NewGame(self._library, self.session.game.start.variant), dealt)

    def action_lines(self) -> None:
        picker = LinePicker(self.session.lines, self.session.position.line)
        self.app.push_screen(picker, self._chosen)

    def _chosen(self, choice: tuple[str, Line] | None) -> None:
        with self._request():
            match choice:
                case "show", line:
                    self.session.visit(line.name, line.at)
                    self._arrive()
                case "promote", line:
                    self.session.promote_line(line.name)
                    self._message.say(f"Line {line.name} is now main.")
                case "delete", line:
                    self.session.game.delete_line(line.name)
                    self.session.reopen()
                    restore = f"cardlog branch --restore {self.session.game.id[:8]}:{line.id}"
                    self._message.say(f"Deleted line {line.name}. `{restore}` brings it back.")

    def _show(self, given: Advice) -> None:
        super()._show(given)
        if isinstance(given.found, Why):
            self.app.push_screen(FurthestScreen(self._library, given.position, given.found))

    def action_next(self) -> None:
        raise RefusedError("this is no practice", "`cardlog practice` goes through your mistakes.")

    def action_help(self) -> None:
        self.app.push_screen(Help())

    def action_quit(self) -> None:
        self.app.exit()


_PRACTICE_VERDICTS = {
    Verdict.WINNABLE: "That keeps the win. Play on, or press p for the next position.",
    Verdict.UNWINNABLE: "That loses too. u takes it back, and then i shows a move that wins.",
    Verdict.UNKNOWN: "The solver could not tell in time whether that keeps the win.",
}


class PracticeScreen(GameScreen):
    """For trying a mistake again, in a copy of the game that is kept only in memory."""

    BUTTONS = ("undo", "redo", "hint", "next", "type", "quit", "safe", "help")

    def __init__(self, library: Library, first: Exercise, more: Iterator[Exercise]) -> None:
        super().__init__(library, practice(first.position))
        self._exercise, self._more = first, more

    def _greet(self) -> None:
        self._standing_question = advice.still_winnable
        if self._exercise.waste:
            # A try is judged by its length alone, so there is nothing to search for.
            self._standing_question = lambda at, _: Advice(at, Verdict.UNKNOWN, at)
            # A safe card going home by itself could put the goal out of reach.
            self.session.auto = False
        self._message.say(self._challenge(), "advice")

    def _challenge(self) -> str:
        start, waste = self._exercise.position, self._exercise.waste
        if not waste:
            return (
                f"{start.game.name} could still be won here, at @{start.at}."
                " Find a move that keeps it so; i shows one."
            )
        played = wording.written(start.board, self._exercise.goal.moves[start.at :])
        return (
            f"Reach the same board in {wording.singles(len(waste.better))}, not"
            f" {len(waste.better) + waste.saved}; i shows a move."
            f" In {start.game.name} you played {' '.join(played)}."
        )

    def _take(self, given: Advice) -> None:
        record_practice_help(self._exercise.position, given)

    def _in_words(self, given: Advice) -> str:
        exercise, attempt = self._exercise, given.asked
        if exercise.waste and isinstance(given.found, Hint) and given.move:
            return f"The shorter way goes on with {words.describe(given.move)}. Enter plays it."
        if not isinstance(given.found, Verdict):
            return super()._in_words(given)
        if attempt.at <= exercise.position.at:
            return self._challenge()
        if not exercise.waste:
            return _PRACTICE_VERDICTS[given.found]
        spent, played = exercise.spent(attempt), exercise.spent(exercise.goal)
        if spent >= played:
            return f"That is no shorter than your {wording.singles(played)}. u takes a move back."
        if exercise.is_reached(attempt):
            return f"That is the same board, {wording.singles(played - spent)} sooner. p goes on."
        return f"{spent} so far. {self._challenge()}"

    def action_hint(self) -> None:
        if not self._exercise.waste:
            super().action_hint()
        elif move := self._exercise.better_move(self.session.position):
            found = Hint(Verdict.UNKNOWN, move)
            self._ask(lambda at, _: Advice(at, found, at, move), "Looking for the shorter way…")
        else:
            raise RefusedError("the shorter way does not go on from here", "u takes a move back.")

    def action_next(self) -> None:
        if (exercise := next(self._more, None)) is None:
            raise RefusedError("that was the last position to practise", "q quits.")
        self._exercise = exercise
        self.session.open(practice(exercise.position))
        self._greet()

    def _refuse_to_store(self) -> None:
        raise RefusedError("practice keeps no game", "`cardlog play` does; q quits.")

    action_new = action_note = action_glyph = action_resign = _refuse_to_store
