"""The catalog: a projection with a row for each game, so that lists need fold none.

A game's name, whether it is hidden, and which game was last played belong to one database. They
are events too, on the shelf: a chain of their own that is never exported.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, assert_never

import attrs

from ..errors import BadEventError, CorruptPageError, DatabaseError, UnknownEventError
from ..fold import fold
from ..state import State
from ..types import Hidden, Named, Received, Selected, ShelfEvent
from .codec import decode_shelf
from .hash_chain import genesis, link, seal
from .log import SHELF, EventLog
from .summary import Summary, for_player, opening_columns, progress_columns

DAMAGED = "damaged"


_TEXTS = ("game", "name", "variant", "status", "player", "result", "house_rules")
_COLUMNS = {name: str if name in _TEXTS else int for name in attrs.fields_dict(Summary)}
# The row of a game that has not been folded yet, or does not fold.
_COUNTS = ("moves", "lines", "undos", "events", "hidden", "takebacks", "hints", "mid_game")
_DEFAULTS = {"status": DAMAGED, "result": DAMAGED} | dict.fromkeys(_COUNTS, 0)
_TABLE = _COLUMNS | {"selected": int, "people": str, "arrived_after": int, "arrived_to": int}
# Cast, so that an edited row is wrong rather than of the wrong type.
_SELECT = ", ".join(
    f"CAST({name} AS {'TEXT' if name in _TEXTS else 'INTEGER'}) AS {name}" for name in _COLUMNS
)


class Catalog:
    """Looks games up. Change it only inside the transaction that appends the events."""

    def __init__(self, log: EventLog) -> None:
        self._log, self._connection = log, log.connection
        try:
            with self._connection.explained():
                self._games = self._connection.db.table("games")
                if self._is_lost():
                    self.rebuild(unless_done=True)
                else:
                    self._walk()
        except CorruptPageError:
            self._mend()

    def by_id(self, game: str) -> Summary | None:
        return next(iter(self._where("game = ?", game)), None)

    def by_name(self, name: str) -> Summary | None:
        return next(iter(self._where("name = ?", name)), None)

    def by_prefix(self, prefix: str, most: int) -> list[Summary]:
        return self._where("game >= ? AND game < ?", prefix, prefix + "g", order="game", most=most)

    def summaries(self) -> list[Summary]:
        """Every game, oldest first. One query reads them, so all are of the same moment."""
        return self._where("1")

    def summaries_for(self, player: str) -> list[Summary]:
        """The same, of one person's part in each game that they have a part in."""
        with self._connection.explained():
            rows = list(self._games.rows_where(select=f"{_SELECT}, people", order_by="rowid"))
        return [part for row in rows if (part := for_player(row, player))]

    def arrived(self, game: str) -> range:
        """The `seq` numbers of what the latest import added to a game."""
        with self._connection.explained():
            select = "CAST(arrived_after AS INTEGER) AS after, CAST(arrived_to AS INTEGER) AS last"
            for row in self._games.rows_where("game = ? AND arrived_to", [game], select=select):
                return range((row["after"] or 0) + 1, row["last"] + 1)
        return range(0)

    def names(self) -> list[str]:
        return [summary.name for summary in self._where("1")]

    def last_played(self) -> str | None:
        return self._game_where("selected > 0 ORDER BY selected DESC")

    def holder_of(self, name: str) -> str | None:
        """The id of the game with this name. It is for writers, whose table is always there."""
        return self._game_where("name = ?", name)

    def _game_where(self, where: str, *values: str) -> str | None:
        row = self._connection.row(f"SELECT game FROM games WHERE {where} LIMIT 1", *values)
        return row[0] if row else None

    def _where(
        self, where: str, *values: object, order: str = "rowid", most: int | None = None
    ) -> list[Summary]:
        with self._connection.explained():
            return [
                Summary(**row)
                for row in self._games.rows_where(where, values, order, _SELECT, most)
            ]

    def summarise(self, game: str, state: State, is_new: bool) -> None:
        """Bring a game's row up to date."""
        summary = progress_columns(state) | (opening_columns(state) if is_new else {})
        # Not `Table.update`, which reads the schema each time and would double the cost of a move.
        self._games.db.execute(
            f"UPDATE games SET {' = ?, '.join(summary)} = ? WHERE game = ?",
            [*summary.values(), game],
        )

    def select(self, time: int, game: str) -> None:
        """Make a game the one last played."""
        if self.last_played() != game:
            self.record(time, Selected(game))

    def record(self, time: int, event: ShelfEvent) -> None:
        """Append to the shelf, and keep the rows in step."""
        [entry] = seal(self._log.head(SHELF), [event], time)
        self._log.append(SHELF, [entry])
        self._games.upsert(_shelved(entry.seq, event), pk="game")

    def check(self) -> None:
        """Rebuild if a game has no row. Costs a little for each game there is."""
        listed = {summary.game for summary in self.summaries()}
        # A torn page is reported when its game is read.
        with suppress(CorruptPageError):
            if any(game not in listed and not self.by_id(game) for game in self._log.games()):
                self.rebuild()

    def reindex(self) -> None:
        """Rebuild, and mend any damage to the file that is not in its events."""
        # Raises if the shelf is torn, as the rows may then be all that is left of some names.
        deque(self._log.entries(SHELF), 0)
        if self._connection.is_damaged():
            self._connection.mend()
        self.rebuild()

    def _mend(self) -> None:
        self._connection.mend()
        self.rebuild(unless_done=True)

    def rebuild(self, unless_done: bool = False) -> None:
        """Make every row again from the events."""
        connection = self._connection
        with connection.transaction_despite_damage():
            # Another writer may have got here first.
            if unless_done and not self._is_lost():
                return
            games = connection.db.table("games")
            games.drop(ignore=True)
            games.create(_TABLE, pk="game", defaults=_DEFAULTS)
            games.create_index(["name"])
            games.create_index(["selected"])
            games.insert_all(self._rows())
            self._games = games

    def _is_lost(self) -> bool:
        """Whether the table is gone or emptied, or has another release's shape."""
        if self._games.columns_dict != _TABLE:
            return True
        has_rows = any(self._games.rows_where(select="rowid", limit=1))
        return not has_rows and bool(self._connection.row("SELECT 1 FROM events LIMIT 1"))

    def _walk(self) -> None:
        """Visit every page of the table and its indexes, as damage would stop a write midway."""
        for key in ("rowid", "game", "name", "selected"):
            self._connection.row(f"SELECT 1 FROM games ORDER BY {key} LIMIT 1 OFFSET {2**62}")

    def _rows(self) -> Iterator[dict[str, Any]]:
        shelved: dict[str, dict[str, Any]] = {}
        self._read_shelf(shelved)
        for game in dict.fromkeys([*shelved, *self._log.games()]):
            yield self._row(game) | shelved.get(game, {})

    def _row(self, game: str) -> dict[str, Any]:
        row = dict.fromkeys(_TABLE) | _DEFAULTS | {"game": game, "name": game}
        with suppress(BadEventError, CorruptPageError):
            state = fold(self._log.read(game, genesis(game))[0])
            # SQLite cannot hold every number that a false label may give.
            if abs(state.start.deal or 0) < 2**63:
                row |= opening_columns(state) | progress_columns(state)
        return row

    def _read_shelf(self, shelved: dict[str, dict[str, Any]], after: int = 0) -> int:
        """Add to each game's columns what the shelf sets, and say how far it was read."""
        for seq, event in self._shelf(after):
            shelved.setdefault(event.game, {}).update(_shelved(seq, event))
            after = seq if isinstance(seq, int) else after
        return after

    def _shelf(self, after: int = 0) -> Iterator[tuple[int, ShelfEvent]]:
        previous = genesis(SHELF).hash
        # From one already read, which gives the hash that the next is linked to.
        for entry in self._log.surviving(SHELF, max(after - 1, 0)):
            # Shelf events do not depend on each other: a damaged one costs only what it said.
            if entry.hash == link(previous, entry.time, entry.type, entry.body):
                try:
                    yield entry.seq, decode_shelf(entry.type, entry.body)
                except UnknownEventError as error:
                    raise DatabaseError(f"on the shelf, {error.message}", error.hint) from None
                except BadEventError:
                    pass
            previous = entry.hash or b""


def _shelved(seq: int, event: ShelfEvent) -> dict[str, Any]:
    """The columns that an event of the shelf sets."""
    match event:
        case Named(game, name):
            return {"game": game, "name": name}
        case Selected(game):
            return {"game": game, "selected": seq}
        case Hidden(game, hidden):
            return {"game": game, "hidden": hidden}
        case Received(game, after, to):
            return {"game": game, "arrived_after": after, "arrived_to": to}
        case _:
            assert_never(event)
