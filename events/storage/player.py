"""Who plays in a database: the last event of a chain of its own, which is never exported."""

from contextlib import suppress

from ..errors import BadEventError
from ..types import Introduced
from .codec import decode_introduction
from .hash_chain import seal
from .log import EventLog

# With its hyphen it is no game's id.
CHAIN = "shelf-player"


def stored_player(table: EventLog) -> str | None:
    for entry in table.entries(CHAIN, after=table.head(CHAIN).seq - 1):
        # A damaged name costs only the name.
        with suppress(BadEventError):
            return decode_introduction(entry.type, entry.body).player
    return None


def store_player(table: EventLog, time: int, player: str | None) -> None:
    with table.connection.transaction():
        if player != stored_player(table):
            table.append(CHAIN, seal(table.head(CHAIN), [Introduced(player)], time))
