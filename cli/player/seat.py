"""The player's seat at a game: what is being looked at, and the changes made from there."""

from contextlib import suppress

from ...engine import CardlogError, Move, RefusedError, Status
from ...engine.wording import plural
from ...replays import Game, Position
from ...replays.decisions import split_moves
from ...replays.game import writable_store
from ...replays.refs import Ref
from .words import arrival, describe


def same(one: Position, other: Position) -> bool:
    return (one.game, one.line, one.at, one.board) == (
        other.game,
        other.line,
        other.at,
        other.board,
    )


class Seat:
    """`position` is on the screen, and need not be where the game stands: looking is not logged.

    A change returns a sentence about itself once it is in the log, or raises `CardlogError`.
    """

    def __init__(self, position: Position) -> None:
        self.auto, self.position = True, position
        self.open(self._found_again())

    @property
    def game(self) -> Game:
        return self.position.game

    def open(self, position: Position) -> None:
        """Look at a position of the game as it now is."""
        self.position = position
        self.lines = position.game.lines()
        self._standing, self._events = position.game.position(), len(position.game.events)

    def seek(self, at: int) -> None:
        self.position = self.position.seek(max(0, min(at, self.position.length)))

    def visit(self, line: str, at: int) -> None:
        if line == self.position.line:
            self.position = self.position.seek(at)
        else:
            self.open(self.game.position(line, at))

    def catch_up(self) -> bool:
        """Take in what other terminals did, following the game unless looking elsewhere in it."""
        self.game.refresh()
        # Counted, because a change that failed may have refreshed the game on its way.
        if len(self.game.events) == self._events:
            return False
        following = same(self.position, self._standing)
        self.open(self.game.position() if following else self._found_again())
        return True

    def check_writable(self) -> None:
        writable_store(self.game)

    def play(self, *moves: str | Move, seen: Position | None = None) -> str:
        """Play moves that were chosen while looking at `seen`, by default what is on screen."""
        self._prepare(seen)
        played = self.game.move(*moves, auto=self.auto, at=self.position)
        self.open(played.position)
        extra = played.count - len(moves)
        last = played.position.seek(played.position.at - extra)
        text = f"{last.at}. {describe(last.move)}" if last.move else ""
        if extra:
            text += f"; {plural(extra, 'safe card')} went home"
        if played.kept:
            text += f". The old moves are kept as line {played.kept}"
        if played.position.status is Status.LOST:
            text += ". No move is left: u undoes, and w finds where it was lost"
        return f"{text}."

    def obey(self, typed: str, seen: Position) -> str:
        """Play typed moves, or go to a typed `@N`."""
        if typed.startswith("@"):
            self.open(Ref("", self.position.line, typed[1:]).locate(self.game))
            return arrival(self.position)
        return self.play(*split_moves([typed]), seen=seen)

    def undo(self) -> str:
        self._prepare()
        if not self.position.at:
            raise RefusedError("nothing to undo: this is the deal")
        self._stand_here()
        before = self.position.at
        self.open(self.game.undo())
        return f"Took back {plural(before - self.position.at, 'move')}."

    def redo(self) -> str:
        self._prepare()
        if self.position.at == self.position.length:
            raise RefusedError("nothing to redo: this is the end of the line")
        self._stand_here()
        self.open(self.game.redo())
        return arrival(self.position)

    def note(self, text: str, at: Position) -> str:
        self.game.note(text, at)
        self.open(self._found_again())
        return f"Noted on move {at.at}." if at.at else "Noted on the deal."

    def keep(self, name: str, moves: tuple[Move, ...], at: Position) -> str:
        """Store moves as a line, and look at where it starts."""
        self.check_writable()
        name = self.game.add_line(name, moves, at)
        self.open(self.game.position(name, at.at))
        return f"Kept as line {name}. Space plays it."

    def _prepare(self, seen: Position | None = None) -> None:
        self.check_writable()
        seen = seen or self.position
        self.catch_up()
        if not same(seen, self.position):
            raise RefusedError(
                "the game has moved on in another terminal", "Nothing was played here."
            )

    def _stand_here(self) -> None:
        if not same(self.position, self._standing):
            self.game.switch(self.position)

    def _found_again(self) -> Position:
        """The position on screen if its line still passes it, or else where the game stands."""
        with suppress(CardlogError):
            again = self.game.position(self.position.line, self.position.at)
            if same(again, self.position):
                return again
        return self.game.position()
