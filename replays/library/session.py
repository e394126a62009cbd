"""A session at a game: what any front end needs in order to play it."""

from contextlib import suppress

from ...engine import CardlogError, Move, RefusedError
from ...events import Hinted, Marked, Shown, Signed, State
from ...events.fold import fold
from ...events.names import MAIN
from ...events.state import LineKey
from ..games.game import Game, Played, Position
from ..games.refs import RefParts
from ..solving.advice import Advice
from .help import record_help


def same_position(one: Position, other: Position) -> bool:
    return (one.game, one.line, one.node) == (other.game, other.line, other.node)


def _bearings(state: State, line: LineKey) -> tuple[object, ...]:
    """Where a game stands, and where one of its lines ends. What they are called may change."""
    tips = {each.tip for each in state.lines.values() if each.key == line}
    return state.lines[state.line].key, state.cursor, tips


def _moved_on() -> RefusedError:
    return RefusedError("the game has moved on elsewhere", "Nothing was played here.")


class Session:
    """`position` is on the screen, and need not be where the game stands: looking is not logged.

    With `auto`, safe cards go home after each move. A change is in the log once it returns, and
    raises `CardlogError` rather than apply to a board that another writer has changed.
    """

    def __init__(self, position: Position) -> None:
        self.auto, self.position = True, position
        self.reopen()

    @classmethod
    def resume(cls, position: Position, seq: int) -> "Session":
        """For a front end that looks around by itself, and last saw the game after `seq` events.

        Raises `RefusedError` if since then the game stands elsewhere, or that line has changed.
        """
        game, now = position.game, position.game.state
        line = now.lines[position.line].key
        if not 0 < seq <= now.seq or (
            seq < now.seq and _bearings(fold(game.events[:seq]), line) != _bearings(now, line)
        ):
            raise _moved_on()
        return cls(position)

    @property
    def game(self) -> Game:
        return self.position.game

    @property
    def line_end(self) -> tuple[Game, str, int]:
        """The game, line and last node. It changes only when other moves are on screen."""
        line = self.game.state.lines.get(self.position.line)
        return self.game, self.position.line, line.tip if line else 0

    def open(self, position: Position) -> None:
        """Look at a position of the game as it now is."""
        self.position = position
        self.lines = position.game.lines()
        self._standing, self._seq = position.game.position(), position.game.state.seq

    def reopen(self) -> None:
        """After a change to `game`, look at the same position, or else where the game stands."""
        self.open(self._found_again())

    def seek(self, at: int) -> None:
        self.position = self.position.seek(max(0, min(at, self.position.length)))

    def visit(self, line: str, at: int) -> None:
        if line == self.position.line:
            self.position = self.position.seek(at)
        else:
            self.open(self.game.position(line, at))

    def go_to(self, at: str) -> None:
        """Look at what a REF has after its `@`, on this line."""
        self.open(RefParts("", self.position.line, at).locate(self.game))

    def catch_up(self) -> bool:
        """Take in what other writers did, following the game unless looking elsewhere in it."""
        self.game.refresh()
        # A refused change reads new events too, so `refresh` may find none although some came.
        if self.game.state.seq == self._seq:
            return False
        following = same_position(self.position, self._standing)
        self.open(self.game.position() if following else self._found_again())
        return True

    def play(self, *moves: str | Move, seen: Position | None = None) -> Played:
        """Play moves that were chosen while looking at `seen`, by default what is on screen."""
        self._check_current(seen or self.position)
        played = self.game.move(*moves, auto=self.auto, at=self.position)
        self.open(played.position)
        return played

    def undo(self) -> int:
        """Take back the move on screen. Returns how many moves that was, with automatic ones."""
        self._check_current(self.position)
        if not (before := self.position.at):
            raise RefusedError("nothing to undo: this is the deal")
        self._stand_here()
        self.open(self.game.undo())
        return before - self.position.at

    def redo(self) -> None:
        self._check_current(self.position)
        if self.position.at == self.position.length:
            raise RefusedError("nothing to redo: this is the end of the line")
        self._stand_here()
        self.open(self.game.redo())

    def promote_line(self, line: str) -> None:
        """Make a line `main`, and look at it: at the same position, if it passes there."""
        self.game.promote_line(line)
        main = self.game.position(MAIN)
        passes = self.game.state.tree.leads_to(self.position.node, self.game.state.lines[MAIN].tip)
        self.open(main.seek(self.position.at) if passes else main)

    def take_advice(self, advice: Advice) -> None:
        """Record what the solver is about to show. If this raises, it must not be shown."""
        record_help(self.position, advice.take)
        # These events are our own. Any other is another writer's, and is left for `catch_up`.
        added = self.game.events[self._seq :]
        if all(isinstance(new, Signed | Hinted | Shown | Marked) for new in added):
            self._seq = self.game.state.seq
            if any(isinstance(new, Marked) for new in added):
                self.reopen()

    def _check_current(self, seen: Position) -> None:
        self.game.check_stored()
        self.catch_up()
        if not same_position(seen, self.position):
            raise _moved_on()

    def _stand_here(self) -> None:
        if not same_position(self.position, self._standing):
            self.game.switch(self.position)

    def _found_again(self) -> Position:
        """The position on screen if its line still passes it, or else where the game stands."""
        with suppress(CardlogError):
            again = self.game.position(self.position.line, self.position.at)
            if same_position(again, self.position):
                return again
        return self.game.position()
