"""A place in a game's history, and stepping from it."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import attrs

from ..engine import Board, InputError, Move, Status, status, write_move
from ..engine.board import apply_moves, take_back
from ..engine.wording import plural
from ..events.boards import travel
from ..events.history import History
from ..events.tree import ROOT

if TYPE_CHECKING:
    from .game import Game


class Route:
    """One line of a history. Its positions share it, so the way is worked out once."""

    def __init__(self, history: History, line: str) -> None:
        self.history, self.line = history, line
        self.tip = history.lines[line].tip

    @cached_property
    def nodes(self) -> list[int]:
        return [ROOT, *self.history.tree.path(self.tip)]


@attrs.frozen(eq=False)
class Position:
    """The board after `at` moves of a line. It never changes, whatever the game does later."""

    game: "Game"
    at: int
    board: Board = attrs.field(repr=False)
    _route: Route = attrs.field(repr=False)
    _node: int = attrs.field(repr=False)

    @property
    def line(self) -> str:
        return self._route.line

    @property
    def length(self) -> int:
        """How many moves the whole line has."""
        return self._route.history.tree.depth(self._route.tip)

    @property
    def ref(self) -> str:
        """The REF that names this position."""
        source = self.game.report.source if self.game.report else self.game.name
        return f"{source}:{self.line}@{self.at}"

    @property
    def status(self) -> Status:
        return status(self.board)

    @property
    def move(self) -> Move | None:
        """The move that led here; None at the deal."""
        return self._route.history.moved(self._node).move if self.at else None

    @property
    def auto(self) -> bool:
        """Whether that move was an automatic one."""
        return self.at > 0 and self._route.history.moved(self._node).auto

    @property
    def notation(self) -> str | None:
        """That move as it is written."""
        move = self.move
        return write_move(take_back(self.board, move), move) if move else None

    @property
    def moves(self) -> list[Move]:
        """Every move from the deal to here."""
        return [moved.move for moved in self._route.history.moves(self._node)]

    @property
    def notes(self) -> tuple[str, ...]:
        return self._route.history.notes.get(self._node, ())

    def seek(self, at: int) -> "Position":
        """The position after `at` moves of this line. One step costs the same at any depth."""
        history, nodes = self._route.history, self._route.nodes
        if not 0 <= at < len(nodes):
            raise InputError(
                f"there is no position @{at}: line {self.line} has {plural(self.length, 'move')}",
                f"Choose from @0 to @{self.length}.",
            )
        if at == self.at + 1:
            board = apply_moves(self.board, (history.moved(nodes[at]).move,))
        elif at == self.at - 1:
            board = take_back(self.board, history.moved(self._node).move)
        else:
            board = travel(history, self.board, self._node, nodes[at])
        return Position(self.game, at, board, self._route, nodes[at])

    def steps(self, start: int = 0, stop: int | None = None) -> Iterator["Position"]:
        """Each position from `start` to `stop` (here, by default), backwards if need be."""
        last = self if stop is None else self.seek(stop)
        return _walk(self.seek(start), last.at)


def _walk(position: Position, stop: int) -> Iterator[Position]:
    yield position
    step = 1 if stop > position.at else -1
    while position.at != stop:
        position = position.seek(position.at + step)
        yield position


def node_of(position: Position) -> int:
    """The position's node in its game's tree."""
    return position._node
