"""The catalog: a projection with a row for each game, so that a list need not fold any.

A game's name, whether it is hidden and which game was last played are one database's metadata.
They are events too, in a chain called the *shelf*, which is never exported.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, assert_never
from unicodedata import normalize

from .. import types
from ..chain.codec import decode_as
from ..chain.hash_chain import Entry, genesis, link, seal
from ..clocks import run_clocks
from ..errors import BadEventError, CorruptPageError, DatabaseError, UnknownEventError
from ..fold import fold
from ..names import composed
from ..state import State
from . import summary
from .connection import Connection
from .events_table import SHELF, EventsTable
from .failures import failure
from .rescue.repair import is_damaged
from .schema import PLAYER_CHAIN
from .summary import Row, Summary, for_everyone

# The columns that only the metadata sets. The others follow from each game's events.
_ARRIVAL = ("arrived_after", "arrived_to", "unread")
_METADATA = ("selected", *_ARRIVAL, "over_par", "since", "taken_in", "shared")
_COLUMNS = summary.COLUMNS | dict.fromkeys(_METADATA, "INTEGER")
# The table has one more, which only a search reads. It is last, so that other queries skip it.
_TABLE = _COLUMNS | {"words": "TEXT"}
# Cast, so that a row which someone has edited still gives values of the right types.
_SELECT = ", ".join(f"CAST({name} AS {kind})" for name, kind in _COLUMNS.items())

_ANY_GAME = "SELECT 1 FROM events WHERE game != ? LIMIT 1"

# Makes a row into a summary from someone's point of view, or leaves it out.
SumUp = Callable[[Row], Summary | None]


class Catalog:
    """Queries the projection. Change it only inside the transaction that appends the events.

    If the table is missing, damaged or another release's, a writer rebuilds it. A reader builds
    a temporary one instead, and folds each game only when its summary is asked for.
    """

    def __init__(self, log: EventsTable) -> None:
        self._log, self._connection = log, log.connection
        self._temporary: Connection | None = None
        # The database's revision when the temporary table was built, while that is in use.
        self._built_at: tuple[int, int] | None = None
        self._unfolded: set[str] = set()
        if self._connection.readonly:
            self._choose_table()
            return
        try:
            if self._needs_rebuilding():
                self.rebuild(unless_done=True)
            else:
                self._touch_every_page()
        except CorruptPageError:
            self._mend()

    def by_id(self, game: str, sum_up: SumUp = for_everyone) -> Summary | None:
        return next(map(sum_up, self._rows("game = ?", game)), None)

    def by_name(self, name: str) -> Summary | None:
        return self.by_id(self.holder_of(name) or "")

    def by_prefix(self, prefix: str, most: int) -> list[Summary]:
        # Ids are hexadecimal, so "g" sorts after any digit.
        where = "game >= ? AND game < ? ORDER BY game LIMIT ?"
        return list(map(for_everyone, self._rows(where, prefix, prefix + "g", most)))

    def played_on(self, deal: int | None) -> list[Summary]:
        """List the games of a deal, or of boards with no number, whose events have times."""
        return list(map(for_everyone, self._rows("deal IS ? AND played > 0", deal)))

    def with_any_of(self, signatures: set[str]) -> list[Summary]:
        """List the games that have one of these folded signatures."""
        rows = self._rows("1")
        return [for_everyone(row) for row in rows if signatures & summary.signatures_in(row)]

    def has_others(self, game: str, you: str) -> bool:
        """Whether anyone but you has signed something in a game."""
        return any(summary.others_in(row, you) for row in self._rows("game = ?", game))

    def own_records(self) -> set[str]:
        """Return the games that were imported here from a record, whose id others may have too."""
        return {game for (game,) in self._select("game", "started IS NULL AND shared IS NULL")}

    def summaries(self, sum_up: SumUp = for_everyone, recent: bool = False) -> list[Summary]:
        """List every game, oldest or most `recent` first. One query reads them, at one moment."""
        order = "played DESC, selected DESC, rowid DESC" if recent else "rowid"
        return list(filter(None, map(sum_up, self._rows(f"1 ORDER BY {order}"))))

    def mentioning(self, text: str) -> set[str]:
        """Find games with this in a player's or line's name, or a note. Call `summaries` first."""
        with suppress(UnicodeEncodeError):  # half a character, which no stored text has
            return {game for (game,) in self._select("game", "instr(words, ?)", text.casefold())}
        return set()

    def arrived(self, game: str) -> range:
        """Return the `seq` numbers of what the latest import added to a game."""
        columns = "CAST(arrived_after AS INTEGER), CAST(arrived_to AS INTEGER)"
        for after, last in self._select(columns, "game = ? AND arrived_to", game):
            return range((after or 0) + 1, last + 1)
        return range(0)

    def taken_in(self) -> dict[str, int]:
        """Return when each game was added here, or an import last brought more of it."""
        return dict(self._select("game, CAST(taken_in AS INTEGER)", "taken_in"))

    def held_since(self, game: str) -> int:
        """Return when a game was added to this database; 0 if that is not known."""
        found = self._select("CAST(since AS INTEGER)", "game = ? AND since", game)
        return found[0][0] if found else 0

    def names(self) -> list[str]:
        return [name for (name,) in self._select("CAST(name AS TEXT)", "1 ORDER BY rowid")]

    def last_played(self) -> str | None:
        return self._first_game("selected > 0 ORDER BY selected DESC")

    def holder_of(self, name: str) -> str | None:
        """Return the id of any game with this name, whether its accents are composed or not."""
        forms = name, composed(name), normalize("NFD", name)
        return self._first_game("name IN (?, ?, ?) ORDER BY name != ?", *forms, name)

    def _first_game(self, where: str, *values: str) -> str | None:
        found = self._select("game", f"{where} LIMIT 1", *values)
        return found[0][0] if found else None

    def _rows(self, where: str, *values: object) -> Iterator[Row]:
        found = self._select(_SELECT, where, *values)
        # A row's first column is its game's id.
        if self._temporary and (wanted := self._unfolded.intersection(row[0] for row in found)):
            with self._connection.transaction(write=False), self._temporary.transaction():
                self._fold_into(self._temporary, wanted)
            self._unfolded -= wanted
            found = list(self._temporary.rows(_query(_SELECT, where), *values))
        return (dict(zip(_COLUMNS, row, strict=True)) for row in found)

    def _select(self, columns: str, where: str, *values: object) -> list[Any]:
        if self._built_at and self._built_at != self._connection.revision():
            self._choose_table()
        if not self._built_at:
            try:
                return list(self._connection.rows(_query(columns, where), *values))
            except CorruptPageError:
                if not self._connection.readonly:
                    raise
                self.rebuild()
        assert self._temporary
        return list(self._temporary.rows(_query(columns, where), *values))

    def summarise(
        self,
        game: str,
        before: State | None,
        events: Sequence[types.Event],
        entries: Sequence[Entry],
        state: State,
    ) -> None:
        """Bring a game's row up to date, now that the last `events` have become these entries."""
        times = [entry.time for entry in entries]
        if before is None:
            _update(self._connection, game, _all_columns(state, events, times))
            return
        if any(type(event) is types.Moved and event.on for event in events[before.seq :]):
            # Moves from another copy may fall between those that are counted already.
            every_time = self._log.times(game, 0, state.seq)
            clocks = run_clocks({}, types.starter(state.start), events, every_time, state)
        else:
            row = self._connection.row(_query("CAST(people AS BLOB)", "game = ?"), game)
            old = summary.clocks_in(row[0], state) if row else {}
            clocks = run_clocks(old, before.writer, events[before.seq :], times, state)
        columns = summary.progress_columns(state, clocks)
        if any(entry.type != "moved" for entry in entries):
            columns["words"] = summary.searched_words(state)
        _update(self._connection, game, columns, played=max(times))

    def select(self, time: int, game: str) -> None:
        """Make a game the one last played."""
        if self.last_played() != game:
            self.record(time, types.Selected(game))

    def record(self, time: int, event: types.ShelfEvent) -> None:
        """Append an event to the metadata, and apply it to its game's row."""
        [entry] = seal(self._log.head(SHELF), [event], time)
        self._log.append(SHELF, [entry])
        first = {"since": time, "taken_in": time} if _add(self._connection, [event.game]) else {}
        _update(self._connection, event.game, first | _metadata_columns(entry, event))

    def check(self) -> None:
        """Rebuild if a game has no row. Costs a little for each game there is."""
        listed = {game for (game,) in self._select("game", "1")}
        # A damaged page of events is reported when its game is read.
        with suppress(CorruptPageError):
            if any(game not in listed and not self.by_id(game) for game in self._log.games()):
                self.rebuild()

    def check_words(self) -> None:
        """Raise `CorruptPageError` if a text's last page is zeros, which SQLite cannot see."""
        if self._select("game", "instr(CAST(words AS BLOB), x'00')"):
            raise failure(self._connection.path, "CORRUPT")

    def reindex(self) -> None:
        """Rebuild, and mend the file. Raises `CorruptPageError` if damage is in the way of that."""
        try:
            if not self._connection.readonly:
                # Stop if the metadata cannot be read: the table may have some names' only copy.
                deque(self._log.entries(SHELF), 0)
                if self._connection.read(is_damaged):
                    self._connection.mend()
            self.rebuild()
        except CorruptPageError:
            raise failure(self._connection.path, "CORRUPT_PAST_MENDING") from None

    def _mend(self) -> None:
        try:
            self._connection.mend()
            self.rebuild(unless_done=True)
            self._touch_every_page()
        except CorruptPageError:
            raise failure(self._connection.path, "CORRUPT_PAST_MENDING") from None

    def rebuild(self, unless_done: bool = False) -> None:
        """Make the projection again from the events; a reader makes a temporary one."""
        connection = self._connection
        if connection.readonly:
            self._temporary = self._temporary or connection.temporary()
            revision = connection.revision()
            with self._temporary.transaction():
                self._unfolded = set(self._list_games_in(self._temporary))
            self._built_at = revision
            return
        with connection.transaction_despite_damage():
            # Another writer may have done it while we waited for the lock.
            if not unless_done or self._needs_rebuilding():
                self._fold_into(connection, self._list_games_in(connection))

    def _choose_table(self) -> None:
        """Have a reader use the file's own table if it can, and else a temporary one."""
        with suppress(CorruptPageError):
            if not self._needs_rebuilding():
                self._built_at, self._unfolded = None, set()
                return
        self.rebuild()

    def _needs_rebuilding(self) -> bool:
        """Whether the table is gone or emptied, or has another release's columns."""
        connection = self._connection
        if dict(connection.rows("SELECT name, type FROM pragma_table_info('games')")) != _TABLE:
            return True
        has_rows = connection.row("SELECT 1 FROM games LIMIT 1")
        return not has_rows and bool(connection.row(_ANY_GAME, PLAYER_CHAIN))

    def _touch_every_page(self) -> None:
        """Meet any damage to the table or its indexes now, rather than in the middle of a write."""
        for key in ("rowid", "game", "name", "selected", "deal, played"):
            self._connection.row(f"SELECT 1 FROM games ORDER BY {key} LIMIT 1 OFFSET {2**62}")

    def _list_games_in(self, target: Connection) -> list[str]:
        """Make the table afresh, with each game's metadata, and return their ids."""
        # Before the metadata, so that a game added meanwhile is not found without its name.
        with_events = list(self._log.games())
        metadata: dict[str, Row] = {}
        for entry, event in self._metadata():
            columns = metadata.setdefault(event.game, {"since": entry.time, "taken_in": entry.time})
            columns.update(_metadata_columns(entry, event))
        games = list(dict.fromkeys([*metadata, *with_events]))
        table = target.db.table("games")
        table.drop(ignore=True)
        table.create(dict(_TABLE), pk="game", defaults=summary.DEFAULTS)
        _add(target, games)
        for game, columns in metadata.items():
            _update(target, game, columns)
        table.create_index(["name"])
        table.create_index(["selected"])
        table.create_index(["deal", "played"])
        return games

    def _fold_into(self, target: Connection, games: Iterable[str]) -> None:
        """Fill in the rows of these games. One that cannot be folded stays listed as damaged."""
        for game in games:
            with suppress(BadEventError, CorruptPageError):
                events, head = self._log.read(game, genesis(game))
                state, times = fold(events), self._log.times(game, 0, head.seq)
                # A forged log may claim a deal number too large for SQLite.
                if abs(state.start.deal or 0) < 2**63:
                    _update(target, game, _all_columns(state, events, times))

    def _metadata(self) -> Iterator[tuple[Entry, types.ShelfEvent]]:
        """Yield the metadata's events. None depends on another, so a damaged one is skipped."""
        previous = genesis(SHELF).hash
        for entry in self._log.surviving(SHELF):
            if entry.hash == link(previous, entry.time, entry.type, entry.body):
                try:
                    yield entry, decode_as(types.ShelfEvent, entry.type, entry.body)
                except UnknownEventError as error:
                    raise DatabaseError(f"on the shelf, {error.message}", error.hint) from None
                except BadEventError:
                    pass
            previous = entry.hash or b""


def _all_columns(state: State, events: Sequence[types.Event], times: Sequence[int]) -> Row:
    clocks = run_clocks({}, types.starter(state.start), events, times, state)
    columns = summary.opening_columns(state, times[0]) | summary.progress_columns(state, clocks)
    return columns | {"played": max(times) or None, "words": summary.searched_words(state)}


def _query(columns: str, where: str) -> str:
    return f"SELECT {columns} FROM games WHERE {where}"


def _add(target: Connection, games: list[str]) -> bool:
    """Give each game a row if it has none, named by its id, and say whether any needed one."""
    added = target.db.conn.executemany(
        "INSERT OR IGNORE INTO games (game, name) VALUES (?, ?)", zip(games, games, strict=True)
    )
    return bool(added.rowcount)


def _update(target: Connection, game: str, columns: Row, played: int = 0) -> None:
    # Not `Table.update`, which reads the schema each time and would double the cost of a move.
    later = ", played = max(coalesce(played, 0), ?)" if played else ""
    target.db.conn.execute(
        f"UPDATE games SET {' = ?, '.join(columns)} = ?{later} WHERE game = ?",
        [*columns.values(), *([played] if played else []), game],
    )


def _metadata_columns(entry: Entry, event: types.ShelfEvent) -> Row:
    """Return the columns that an event of the metadata sets in its game's row."""
    match event:
        case types.Named(_, name):
            return {"name": name}
        case types.Selected():
            return {"selected": entry.seq}
        case types.Hidden(_, hidden):
            return {"hidden": hidden} | ({"unread": 0} if hidden else {})
        case types.Received(_, after, to):
            return {"arrived_after": after, "arrived_to": to, "unread": 1, "taken_in": entry.time}
        case types.Read():
            return {"unread": 0}
        case types.Reviewed(_, over_par):
            return {"over_par": over_par}
        case types.Shared():
            return {"shared": 1}
        case _:
            assert_never(event)
