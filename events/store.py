"""Games in a database: folding them out of the log, and appending what has been decided."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..engine import Board
from .boards import advance, board_at, travel
from .chain import Entry, Head, genesis, link
from .connection import Connection
from .errors import (
    BadEventError,
    CorruptPageError,
    DamagedGameError,
    DatabaseError,
    UnknownEventError,
)
from .history import History, fold
from .log import EventLog
from .shelf import Shelf, Summary
from .types import Event, Moved, ShelfEvent


class State(NamedTuple):
    """A game's history, and the board where the player stands."""

    history: History
    board: Board


def evolve(state: State | None, events: Sequence[Event | ShelfEvent]) -> State:
    """Both reducers at once: the state after `events`."""
    if state is None:
        history = fold(events)
        return State(history, board_at(history, history.cursor))
    history = fold(events, state.history)
    if len(events) == 1 and isinstance(events[0], Moved):
        # The commonest change by far needs no way through the tree.
        return State(history, advance(state.board, [events[0]]))
    return State(history, travel(history, state.board, state.history.cursor, history.cursor))


class Store:
    """The log and its shelf, kept in step."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.log = EventLog(connection)
        self.shelf = Shelf(self.log)

    def load(self, summary: Summary) -> tuple[State, Head]:
        """Fold a game from its first event, checking the chain on the way."""
        try:
            events, head = self.log.read(summary.game, genesis(summary.game))
            if head.seq < summary.events:
                raise BadEventError(f"its events after {head.seq} are gone")
            return evolve(None, events), head
        except BadEventError as error:
            raise unusable(summary.name, error) from None
        except CorruptPageError:
            raise unusable(summary.name, BadEventError("part of the file is unreadable")) from None

    def catch_up(self, game: str, state: State, head: Head) -> tuple[State, Head]:
        """Fold in what others have appended since `head`."""
        try:
            events, head = self.log.read(game, head)
            return (evolve(state, events) if events else state), head
        except BadEventError as error:
            raise unusable(game, error) from None

    def entries(self, game: str, name: str, head: Head) -> Iterator[Entry]:
        """A loaded game's envelopes, up to its `head`.

        The last hash vouches for every event, so the others are worked out rather than read.
        """
        digest = genesis(game).hash
        for seq, row in enumerate(islice(self.log.entries(game), head.seq), 1):
            digest = link(digest, row.time, row.type, row.body)
            yield Entry(seq, row.time, row.type, row.body, digest)
        if digest != head.hash:
            raise unusable(name, BadEventError("its events do not match their hashes"))

    def append(self, game: str, entries: Sequence[Entry], state: State) -> None:
        """Store entries, and the summary of the state they lead to. Needs a transaction."""
        self.log.append(game, entries)
        one_move = len(entries) == 1 and isinstance(state.history.events[-1], Moved)
        self.shelf.summarise(game, state.history, state.board, one_move)


def unusable(name: str, error: BadEventError) -> DatabaseError:
    """The error for a stored game with a bad event."""
    if isinstance(error, UnknownEventError):
        return DamagedGameError(f"game {name} cannot be read: {error.message}", error.hint)
    return DamagedGameError(
        f"game {name} is damaged: {error.message}",
        f"Other games are not affected. `cardlog export {name} --salvage` saves the sound part.",
    )
