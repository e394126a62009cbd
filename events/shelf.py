"""The shelf: which games a database holds, under which names, and which was last played.

These facts belong to one database, so they have a chain of their own that is never exported.
The `games` table caches them, with a summary of each game, and can be rebuilt from the events.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import attrs

from ..engine import Board, Status, status
from .boards import board_at
from .chain import genesis, link, seal
from .codec import decode
from .errors import BadEventError, CorruptPageError, DatabaseError, UnknownEventError
from .history import History, fold
from .log import SHELF, EventLog
from .types import Hidden, Named, Selected, ShelfEvent

DAMAGED = "damaged"

_COUNTS = ("deal", "cells", "moves", "lines", "undos", "events", "hidden")
_CREATE = (
    """CREATE TABLE {schema}.games (
    number INTEGER PRIMARY KEY, game TEXT NOT NULL UNIQUE, name TEXT NOT NULL,
    variant TEXT, deal INTEGER, cells INTEGER, status TEXT NOT NULL DEFAULT 'damaged',
    moves INTEGER DEFAULT 0, lines INTEGER DEFAULT 0, undos INTEGER DEFAULT 0,
    events INTEGER DEFAULT 0, hidden INTEGER DEFAULT 0, selected INTEGER
)""",
    "CREATE INDEX {schema}.games_by_name ON games (name)",
    "CREATE INDEX {schema}.games_by_selected ON games (selected) WHERE selected IS NOT NULL",
)


@attrs.frozen
class Summary:
    """A game as a list shows it. `status` and `moves` are those of where the player stands."""

    game: str
    name: str
    variant: str | None
    deal: int | None
    cells: int | None
    status: str
    moves: int
    lines: int
    undos: int
    events: int
    hidden: bool = attrs.field(converter=bool)


_COLUMNS = ", ".join(
    f"CAST({name} AS {'INTEGER' if name in _COUNTS else 'TEXT'})"
    for name in attrs.fields_dict(Summary)
)


class Shelf:
    """Looks games up. Change it inside `connection.transaction()`."""

    def __init__(self, log: EventLog) -> None:
        self._log, self._connection = log, log.connection
        self._summarised: str | None = None
        self._rebuild_if(self._lost)

    def check(self) -> None:
        """Rebuild the cache if it lacks a game. Costs a little for each game there is."""
        self._rebuild_if(self._incomplete)

    def _rebuild_if(self, needed: Callable[[], bool]) -> None:
        if needed():
            with self._connection.transaction(write=not self._connection.readonly):
                if needed():
                    self.rebuild()

    def _incomplete(self) -> bool:
        listed = "SELECT 1 FROM games WHERE game = ?"
        # A torn page is reported when its game is read.
        with suppress(CorruptPageError):
            return not all(self._connection.row(listed, game) for game in self._log.games())
        return False

    def _lost(self) -> bool:
        row = self._connection.row
        if not row("SELECT 1 FROM sqlite_master WHERE name = 'games'"):
            return True
        return not row("SELECT 1 FROM games LIMIT 1") and bool(row("SELECT 1 FROM events LIMIT 1"))

    def _summary(self, row: Sequence[Any]) -> Summary:
        """A cached row, counting in the moves that `summarise` left out."""
        summary = Summary(*row)
        if summary.status == Status.PLAYING:
            with suppress(CorruptPageError):
                events = self._log.head(summary.game).seq
                if events > summary.events:
                    moves = summary.moves + events - summary.events
                    return attrs.evolve(summary, moves=moves, events=events)
        return summary

    def _first(self, clause: str, *parameters: object) -> Summary | None:
        row = self._connection.row(f"SELECT {_COLUMNS} FROM games WHERE {clause}", *parameters)
        return self._summary(row) if row else None

    def _all(self, clause: str, *parameters: object) -> Iterator[Summary]:
        rows = self._connection.rows(f"SELECT {_COLUMNS} FROM games WHERE {clause}", *parameters)
        return map(self._summary, rows)

    def by_id(self, game: str) -> Summary | None:
        return self._first("game = ?", game)

    def by_name(self, name: str) -> Summary | None:
        return self._first("name = ?", name)

    def by_prefix(self, prefix: str, most: int) -> list[Summary]:
        return list(self._all("game >= ? AND game < ? LIMIT ?", prefix, prefix + "g", most))

    def last_played(self) -> str | None:
        row = self._connection.row(
            "SELECT game FROM games WHERE selected IS NOT NULL ORDER BY selected DESC LIMIT 1"
        )
        return row[0] if row else None

    def summaries(self) -> Iterator[Summary]:
        """Every game, oldest first. Read in pages, so that the caller may write meanwhile."""
        number = 0
        while page := list(
            self._connection.rows(
                f"SELECT number, {_COLUMNS} FROM games WHERE number > ? ORDER BY number LIMIT 500",
                number,
            )
        ):
            number = page[-1][0]
            yield from (self._summary(row[1:]) for row in page)

    def record(self, time: int, *events: ShelfEvent) -> None:
        """Append to the shelf's chain, and keep the cache in step."""
        entries = seal(self._log.head(SHELF), events, time)
        self._log.append(SHELF, entries)
        for entry, event in zip(entries, events, strict=True):
            self._apply(entry.seq, event)

    def select(self, time: int, game: str) -> None:
        """Make a game the one last played."""
        if self.last_played() != game:
            self.record(time, Selected(game))

    def _apply(self, seq: int, event: object) -> None:
        run = self._connection.row
        match event:
            case Named(game, name):
                run(
                    "INSERT INTO games (game, name) VALUES (?, ?)"
                    " ON CONFLICT (game) DO UPDATE SET name = excluded.name",
                    game,
                    name,
                )
            case Selected(game):
                run("UPDATE games SET selected = ? WHERE game = ?", seq, game)
            case Hidden(game, hidden):
                run("UPDATE games SET hidden = ? WHERE game = ?", hidden, game)

    def summarise(self, game: str, history: History, board: Board, one_move: bool = False) -> None:
        """Bring a game's summary up to date; `one_move` says that nothing else has happened."""
        start, result = history.start, status(board)
        # In a run of moves, leaving the row alone halves the pages that each commit must sync.
        if one_move and result is Status.PLAYING and game == self._summarised:
            return
        self._summarised = game
        values: tuple[Any, ...] = (
            *(start.variant, start.deal, board.rules.cells, result.value),
            *(history.tree.depth(history.cursor), len(history.lines), history.undos),
            len(history.events),
        )
        self._connection.row(
            "UPDATE games SET variant = ?, deal = ?, cells = ?, status = ?, moves = ?, lines = ?,"
            " undos = ?, events = ? WHERE game = ?",
            *values,
            game,
        )

    def rebuild(self) -> None:
        """Make the cache again from the events. A reader's lasts as long as its connection."""
        run = self._connection.row
        schema = "temp" if self._connection.readonly else "main"
        run(f"DROP TABLE IF EXISTS {schema}.games")
        for statement in _CREATE:
            run(statement.format(schema=schema))
        self._replay_shelf()
        for game in self._log.games():
            if not self.by_id(game):
                self._apply(0, Named(game, game))
            # A game that does not fold stays listed, as damaged.
            with suppress(BadEventError, CorruptPageError, OverflowError):
                history = fold(self._log.read(game, genesis(game))[0])
                self.summarise(game, history, board_at(history, history.cursor))

    def _replay_shelf(self) -> None:
        previous = genesis(SHELF).hash
        for entry in self._log.entries(SHELF):
            # Shelf events do not depend on each other: a damaged one costs only what it said.
            if entry.hash == link(previous, entry.time, entry.type, entry.body):
                try:
                    self._apply(entry.seq, decode(entry.type, entry.body))
                except UnknownEventError as error:
                    raise DatabaseError(f"on the shelf, {error.message}", error.hint) from None
                except BadEventError:
                    pass
            previous = entry.hash or b""
