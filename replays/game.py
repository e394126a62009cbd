"""A game: looking through its history, and adding to it."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import attrs

from ..engine import Board, InputError, Move
from ..engine.wording import quote
from ..events import Event, Forked, Moved, Started
from ..events.boards import travel
from ..events.chain import UNKNOWN_TIME, Entry, Head, content_id, genesis, seal, seal_encoded
from ..events.codec import encode
from ..events.history import History, fold
from ..events.limits import check_name
from ..events.store import State, Store, evolve
from ..events.types import Named
from . import decisions
from .naming import default_game_name, free_game_name, free_line_name
from .position import Position, Route, node_of

if TYPE_CHECKING:
    from .graft import Stop
    from .outline import Line
    from .report import Report


def now() -> int:
    return int(time.time())


@attrs.frozen
class Played:
    """What a call to play moves did.

    The last `count` moves to `position` were played, the first `redone` of them as a redo. If
    the line forked, `kept` names a line that holds its old moves. `stop` says why a graft ended.
    """

    position: Position
    count: int
    redone: int = 0
    kept: str | None = None
    stop: "Stop | None" = None


class Game:
    """A game from a `Library` or a file. One from a file has a `report`, and cannot be changed.

    Each change is one transaction, judged against the game as it then is in the database.
    """

    id: str
    name: str
    report: "Report | None"

    def __init__(
        self, game: str, name: str, state: State, head: Head, source: Store | Sequence[Entry]
    ) -> None:
        self.id, self.name = game, name
        self.report = None
        self._state, self._head, self._source = state, head, source

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    @property
    def start(self) -> Started:
        """The first event: the variant, the deal number and the opening board."""
        return self._state.history.start

    @property
    def board(self) -> Board:
        """The board where the player stands."""
        return self._state.board

    @property
    def events(self) -> tuple[Event, ...]:
        """Every event, in order: the one at index 0 has `seq` 1."""
        return self._state.history.events

    @property
    def stored(self) -> bool:
        """Whether the game is in a database, rather than read from a file."""
        return isinstance(self._source, Store)

    def position(self, line: str | None = None, at: int | None = None) -> Position:
        """The position after `at` moves of a line; by default, where the current line stands."""
        history, board = self._state
        line = history.line if line is None else line
        node = decisions.find_line(history, line).cursor
        if node != history.cursor:
            board = travel(history, board, history.cursor, node)
        position = Position(self, history.tree.depth(node), board, Route(history, line), node)
        return position if at is None else position.seek(at)

    def lines(self) -> "list[Line]":
        """Every line, oldest first, with where it forks, its result and its notes."""
        from .outline import outline

        return outline(self._state.history)

    def refresh(self) -> bool:
        """Take in what other writers have added, and say whether there was anything."""
        before = self._head
        if isinstance(self._source, Store):
            self._state, self._head = self._source.catch_up(self.id, self._state, before)
        return self._head != before

    def move(
        self, *moves: str | Move, auto: bool = False, at: Position | int | None = None
    ) -> Played:
        """Play moves, unless any is refused; with `auto`, safe cards then go home.

        They are played where the player stands, or else from `at`. Here as in other calls, that
        is a position or a move number of the current line. One text may hold several moves.
        """
        each = decisions.split_moves(moves)
        return self._play(lambda board: decisions.judge_moves(board, each, auto), self._at(at))

    def graft(self, source: Position, start: int | None = None) -> Played:
        """Play here, for as long as they work, the moves from `@start` up to `source`.

        By default they begin after the one move where the lines part, which is the one changed.
        """
        from .graft import default_start, follow

        stop = None

        def moves(board: Board) -> list[Moved]:
            nonlocal stop
            first = default_start(self.position(), source) if start is None else start
            if first >= source.at:
                raise InputError(
                    f"{source.ref} has no moves after @{first} to graft",
                    "Name another line, or say after which move to begin with --from.",
                )
            played, stop = follow(board, source.steps(first))
            return played

        played = self._play(moves, None)
        return attrs.evolve(played, stop=stop)

    def undo(self, count: int = 1) -> Position:
        """Take back moves, each with the automatic moves that it set off. Nothing is lost."""
        self._change(lambda history: decisions.undo(history, count))
        return self.position()

    def redo(self, count: int = 1) -> Position:
        """Go forward again along the current line."""
        self._change(lambda history: decisions.redo(history, count))
        return self.position()

    def branch(self, name: str, at: Position | int | None = None) -> Position:
        """Start a line at a position (by default, here) and stand on it."""
        self._change(lambda history: decisions.branch(history, name, self._node(at)), select=True)
        return self.position()

    def switch(self, to: Position) -> Position:
        """Stand at another position, and make this the game last played."""
        self._change(lambda history: decisions.switch(history, to.line, self._node(to)), True)
        return self.position()

    def add_line(
        self, name: str, moves: Iterable[str | Move], at: Position | int | None = None
    ) -> str:
        """Keep moves from a position as a new line, without going there, and return its name.

        A name that is taken gets a suffix.
        """
        requests, start = decisions.split_moves(moves), self._at(at)

        def decide(history: History) -> list[Event]:
            nonlocal name
            name = free_line_name(name, history.lines)
            played = decisions.judge_moves(start.board if start else self.board, requests)
            return decisions.add_line(history, name, self._node(start), played)

        self._change(decide)
        return name

    def note(self, text: str, at: Position | int | None = None) -> None:
        """Attach a comment to a position (by default, here), on every line through it."""
        self._change(lambda history: decisions.note(history, self._node(at), text))

    def rename_line(self, line: str, name: str) -> None:
        """Give a line another name."""
        self._change(lambda history: decisions.rename_line(history, line, name))

    def rename(self, name: str) -> None:
        """Give the game another name in this database."""
        store = writable_store(self)
        with store.connection.transaction():
            check_game_name(store, name, self.id)
            if not store.shelf.by_name(name):
                store.shelf.record(now(), Named(self.id, name))
        self.name = name

    def _at(self, at: Position | int | None) -> Position | None:
        return self.position(at=at) if isinstance(at, int) else at

    def _node(self, at: Position | int | None) -> int:
        position = self._at(at)
        if position is None:
            return self._state.history.cursor
        # A file may hold a diverged copy with the same id, whose nodes mean something else.
        if position.game.id != self.id or not position.game.stored:
            raise InputError(f"{position.ref} is not a position of {self.name}")
        return node_of(position)

    def _play(self, judge: Callable[[Board], list[Moved]], at: Position | None) -> Played:
        moves: list[Moved] = []
        old_tip = redone = 0

        def decide(history: History) -> list[Event]:
            nonlocal moves, old_tip, redone
            there = decisions.switch(history, at.line, self._node(at)) if at else []
            history, board = evolve(self._state, there) if there else self._state
            moves, old_tip = judge(board), history.lines[history.line].tip
            events, redone = decisions.play(history, moves)
            return there + events

        events = self._change(decide, select=True)
        history, kept = self._state.history, None
        for event in events:
            if isinstance(event, Forked):
                holders = (
                    n for n, to in history.lines.items() if history.tree.leads_to(old_tip, to.tip)
                )
                kept = event.kept or next(holders)
        return Played(self.position(), len(moves), redone, kept)

    def _change(
        self, decide: Callable[[History], list[Event]], select: bool = False
    ) -> list[Event]:
        """Read, decide and append, under one lock."""
        store, time = writable_store(self), now()
        with store.connection.transaction():
            self.refresh()
            state, head = self._state, self._head
            if events := decide(state.history):
                state, entries = evolve(state, events), seal(head, events, time)
                store.append(self.id, entries, state)
                head = entries[-1].head
            if select:
                store.shelf.select(time, self.id)
        self._state, self._head = state, head
        return events


def writable_store(game: Game) -> Store:
    """Where a game's changes go. Raises `InputError` for one that was read from a file."""
    if not isinstance(game._source, Store):
        raise InputError(
            "this game is read from a file, so it cannot be changed",
            "Store it first, with `cardlog import`.",
        )
    return game._source


def check_game_name(store: Store, name: str, game: str) -> None:
    """Raise `InputError` unless `game` may be called this."""
    check_name(name)
    holder = store.shelf.by_name(name)
    if holder and holder.game != game:
        free = free_game_name(name, game, store.shelf.by_name)
        raise InputError(
            f"there is already a game {quote(name)}", f"Choose another name, such as {free}."
        )


def state_of(game: Game) -> State:
    """The game's history and board, for the other modules of this layer."""
    return game._state


def head_of(game: Game) -> Head:
    return game._head


def entries_of(game: Game) -> Iterator[Entry]:
    """The game's events in their envelopes."""
    if not isinstance(game._source, Store):
        return iter(game._source)
    return game._source.entries(game.id, game.name, game._head)


def from_events(events: Sequence[Event], board: Board) -> Game:
    """A game for a record with no id, whose judged events end on `board`.

    Its id comes from its content and its times are unknown, so every import of it is alike.
    """
    encoded, history = list(map(encode, events)), fold(events)
    game = content_id(encoded)
    entries = seal_encoded(genesis(game), encoded, UNKNOWN_TIME)
    name = default_game_name(history.start)
    return Game(game, name, State(history, board), entries[-1].head, entries)
