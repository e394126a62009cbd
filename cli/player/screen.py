"""The game's screen: it turns keys and clicks into requests, and shows what came of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Input

from ...engine import CardlogError, Move, Place, RefusedError, Status
from ...engine.wording import plural
from ...events.moving import split_moves
from ...replays import Library, Line, Position
from ...replays.library.session import Session, same_position
from ...replays.solving.advice import Advice
from . import keys, words
from .bars import Buttons, MessageBar, Prompt, TitleBar
from .dialogs import Help, Lines, NewGame
from .hand import Hand, pick_up
from .move_list import MoveList
from .picture import Scene, Spot
from .playback import Playback
from .table import Table

POLL_SECONDS = 0.3


class GameScreen(Screen[None]):
    AUTO_FOCUS = ""
    BAR = "uriwjN/qts?"
    BINDINGS: ClassVar[list[BindingType]] = keys.BINDINGS
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (80, "usual"), (116, "wide")]  # noqa: RUF012

    def __init__(self, library: Library, position: Position) -> None:
        super().__init__()
        self._library, self.session = library, Session(position)
        self._hand: Hand | None = None
        self._advice: Advice | None = None
        self._playback = Playback(self, self._advance)
        self._trouble: str | None = None
        self._shown = position
        self._title, self._message = TitleBar(), MessageBar()
        self._table, self._moves = Table(self._scene()), MoveList(position, self.session.lines)
        self._controls = Buttons(keys.controls(False), id="controls")
        self._prompt = Prompt(self._message)

    def compose(self) -> ComposeResult:
        yield self._title
        with Horizontal():
            yield self._table
            with Vertical(id="side"):
                yield self._moves
                yield self._controls
        yield self._message
        yield self._prompt
        yield Buttons(keys.bar(self.BAR), id="keys")

    def on_mount(self) -> None:
        self._greet()
        self._draw()
        self.set_interval(POLL_SECONDS, self.poll)

    # Showing

    @contextmanager
    def _request(self) -> Iterator[None]:
        """Something the player asks for: it ends playback, and any error becomes a message."""
        self._playback.stop()
        self._prompt.close()
        try:
            yield
        except CardlogError as error:
            self._hand = None
            self._message.say(words.complaint(error), "refusal")
        self._draw()

    def _draw(self) -> None:
        position, lines = self.session.position, self.session.lines
        before, self._shown = self._shown, position
        if not same_position(position, before):
            self._hand = None
        thinking = self._follow(before)
        states = (
            "thinking…" if thinking else "",
            f"▶ {self._playback.speed}/s" if self._playback.running else "",
            "" if self.session.auto else "manual",
        )
        self._title.show(position, states)
        self._table.show(self._scene())
        self._moves.show(position, lines, self._advice.blunder if self._advice else None)
        self._controls.show(keys.controls(self._playback.running))

    def _follow(self, before: Position) -> bool:
        """For a screen that asks the solver: keep up with the board, and say if it is thinking."""
        return False

    def _scene(self) -> Scene:
        position, hand = self.session.position, self._hand
        board, last = position.board, position.move
        if hand:
            return Scene(board, last, hand.source, hand.cards, hand.targets)
        if move := self._suggestion():
            return Scene(board, last, move.source, move.cards, (move.target,))
        won = position.status is Status.WON
        return Scene(board, last, banner=f"★ Won in {plural(position.at, 'move')} ★" if won else "")

    def _suggestion(self) -> Move | None:
        advice = self._advice
        return (
            advice.move
            if advice and same_position(advice.position, self.session.position)
            else None
        )

    def _greet(self) -> None:
        how = "Click a card or press its pile's number" if self.session.game.stored else "Read-only"
        self._message.say(f"{how}. ← → step, Space plays back.")

    def _arrive(self) -> None:
        self._message.say(words.arrival(self.session.position), brief=True)

    def poll(self) -> None:
        """Show what other terminals have done."""
        try:
            changed, self._trouble = self.session.catch_up(), None
        except CardlogError as error:
            if error.message != self._trouble:
                self._trouble = error.message
                self._message.say(words.complaint(error), "refusal")
            return
        if changed:
            self._message.say("The game was changed in another terminal.")
            self._draw()

    # Moving cards

    def on_table_clicked(self, event: Table.Clicked) -> None:
        with self._request():
            if event.spot is None:
                self._put_down()
            else:
                self._touch(event.spot, event.double)

    def on_table_dragged(self, event: Table.Dragged) -> None:
        with self._request():
            self._hand = None
            self._touch(event.spot, False)

    def action_place(self, name: str) -> None:
        with self._request():
            self._touch(Spot(Place(name)), True)

    def action_enter(self) -> None:
        if not self._hand and not self._suggestion():
            self.action_type()
            return
        with self._request():
            if move := self._hand.move_away() if self._hand else self._suggestion():
                self._play(move)

    def action_vertical(self, change: int) -> None:
        if not self._hand:
            self.action_step(change)
            return
        with self._request():
            self._hold(self._hand.resized(-change))

    def action_cancel(self) -> None:
        with self._request():
            self._advice = None
            self._prompt.clear()
            self._put_down()

    def action_auto(self) -> None:
        with self._request():
            self.session.auto = not self.session.auto
            fate = "go home by themselves" if self.session.auto else "stay until you move them"
            self._message.say(f"Safe cards {fate}.")

    def _touch(self, spot: Spot, double: bool) -> None:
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

    def _put_down(self) -> None:
        self._hand = None
        self._arrive()

    def _play(self, move: Move) -> None:
        self._message.say(words.played_in_words(self.session.play(move), 1))

    # Looking around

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
        # With cards in hand a minus is the dash of a move such as 3-a.
        if not self._hand:
            self._playback.change_speed(change)
            self._message.say(f"Moves a second in playback: {self._playback.speed}.")
            self._draw()

    def _advance(self) -> None:
        self.session.seek(self.session.position.at + 1)
        if self.session.position.at == self.session.position.length:
            self._playback.stop()
        self._arrive()
        self._draw()

    # Changing the game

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

    # Typing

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
        return not self._prompt.accept or action == "cancel"

    def on_input_submitted(self, event: Input.Submitted) -> None:
        accept = self._prompt.accept
        with self._request():
            if accept and event.value.strip():
                self._message.say(accept(event.value.strip()))
            self._prompt.clear()
