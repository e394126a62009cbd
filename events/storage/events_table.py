"""The append-only `events` table.

Each game has a chain, and one for the marks that reviews proved in it. `SHELF` has the metadata.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ...engine import RefusedError
from ..chain.hash_chain import Entry, Head, genesis, make_entry, unseal
from ..chain.quick_unseal import quick_unseal
from ..errors import CorruptPageError
from ..limits import MAX_EVENTS
from ..state import State
from ..types import Event
from ..upcast import upcast
from .connection import Connection
from .rescue.loose_pages import LoosePages, page_image

SHELF = "shelf"


class EventsTable:
    """Reads chains and appends to them. Append inside `connection.transaction()`."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def append(self, game: str, entries: Sequence[Entry]) -> None:
        """Add entries to a chain. Raises `RefusedError` if a game would have too many."""
        if entries and entries[-1].seq > MAX_EVENTS and game != SHELF:
            raise RefusedError(
                f"a game holds at most {MAX_EVENTS:,} events",
                "To play on, export the position as a board and start a new game from it.",
            )
        # With OR FAIL, SQLite need not be ready to undo each row; the caller's transaction is.
        self.connection.db.conn.executemany(
            "INSERT OR FAIL INTO events VALUES (?, ?, ?, ?, ?, ?)",
            # Python's sqlite3 takes a bytearray faster than it takes bytes.
            ((game, seq, at, tag, body, bytearray(end)) for seq, at, tag, body, end in entries),
        )

    def head(self, game: str) -> Head:
        row = self.connection.row(
            "SELECT CAST(seq AS INTEGER), CAST(hash AS BLOB) FROM events"
            " WHERE game = ? ORDER BY seq DESC LIMIT 1",
            game,
        )
        return Head(*row) if row else genesis(game)

    def games(self) -> Iterator[str]:
        """Yield the id of every game that has events."""
        # One look-up in the primary key for each game. Damage may have left an id that is not
        # UTF-8, so ids are read as bytes; or one that is a blob, which `< x''` leaves out.
        following = (
            "SELECT CAST(min(game) AS BLOB) FROM events WHERE game > CAST(? AS TEXT) AND game < x''"
        )
        game = b""
        try:
            while found := self.connection.row(following, game)[0]:
                if _is_game(game := found):
                    yield game.decode()
        except CorruptPageError:
            later = (one for one in map(str.encode, self._loose_pages.chains()) if one > game)
            yield from map(bytes.decode, filter(_is_game, later))

    def entries(self, game: str, after: int = 0) -> Iterator[Entry]:
        """Yield a chain's rows as they are, unchecked."""
        # Read as bytes, so that damaged text fails its hash check instead of failing the query.
        for seq, time, tag, body, digest in self.connection.rows(
            "SELECT seq, CAST(time AS INTEGER), CAST(type AS BLOB), CAST(body AS BLOB),"
            " CAST(hash AS BLOB) FROM events WHERE game = ? AND seq > ? ORDER BY seq",
            game,
            after,
        ):
            yield make_entry((seq, time, _text(tag), _text(body), digest))

    def surviving(self, game: str, after: int = 0) -> Iterator[Entry]:
        """As `entries`, but going on past damaged pages, which leave gaps."""
        try:
            for entry in self.entries(game, after):
                yield entry
                after = entry.seq if isinstance(entry.seq, int) else after
        except CorruptPageError:
            yield from self._loose_pages.entries(game, after)

    @cached_property
    def _loose_pages(self) -> LoosePages:
        return LoosePages(self.connection.read(page_image))

    def times(self, game: str, after: int, to: int) -> list[int]:
        """Return the time of each event after the one numbered `after`, up to `to`."""
        query = "SELECT CAST(time AS INTEGER) FROM events WHERE game = ? AND seq > ? AND seq <= ?"
        return [time for (time,) in self.connection.rows(f"{query} ORDER BY seq", game, after, to)]

    def read(
        self, game: str, head: Head, state: State | None = None
    ) -> tuple[tuple[Event, ...], Head]:
        """Return the upcast events after `head`, which gave `state`, and the new head.

        Raises `BadEventError` if one is malformed or does not match its hash.
        """
        events, end = self._unsealed(game, head)
        return upcast(events, lambda: self.times(game, head.seq, end.seq), state), end

    def hashed_rows(self, game: str, after: int, to: int) -> list[bytes]:
        """Return `TIME TYPE BODY` for each event after the one numbered `after`, up to `to`."""
        [text] = self.connection.row(
            "SELECT CAST(group_concat(time || ' ' || type || ' ' || body, char(10)) AS BLOB)"
            " FROM events WHERE game = ? AND seq > ? AND seq <= ?",
            game,
            after,
            to,
        )
        return bytes(text or b"").split(b"\n")

    def _unsealed(self, game: str, head: Head) -> tuple[tuple[Event, ...], Head]:
        end = self.head(game)
        if end == head:
            return (), head
        # The quick way checks only the last hash. If that fails, the slow way finds the bad event.
        if events := quick_unseal(head, self.hashed_rows(game, head.seq, end.seq), end):
            return events, end
        checked = list(unseal(head, self.entries(game, head.seq)))
        return tuple(event for _, event in checked), checked[-1][0].head if checked else head


def _is_game(chain: bytes) -> bool:
    """The other chains are the metadata, and those with a hyphen in their names."""
    return chain.isalnum() and chain.decode() != SHELF


def _text(stored: bytes | None) -> str:
    return (stored or b"").decode(errors="replace")
