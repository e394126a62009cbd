"""Who plays in a database. That is a chain of its own, which is never exported."""

from contextlib import suppress
from hashlib import sha256
from math import inf

from ..chain.codec import decode_as
from ..chain.hash_chain import ID_LENGTH, seal
from ..errors import BadEventError, CorruptPageError, DatabaseError
from ..facts import Facts, alias
from ..people import People, folded, signature_of
from ..types import Introduced
from .events_table import SHELF, EventsTable
from .schema import PLAYER_CHAIN, migrations


class Whoami:
    """The database's `player`, who is None without a name, and the aliases that were given here.

    The id of the `database` is the same in its backups and copies.
    """

    def __init__(self, log: EventsTable) -> None:
        self._log = log
        self.player: str | None = None
        # When the player was first given a name. Nothing was written unsigned here after that.
        self.named_since: float = inf
        self.people, self._kept_id, self._unnamed_since = People(), "", 0
        # If the chain is damaged, the sound games can still be listed and played.
        with suppress(BadEventError, CorruptPageError):
            version = 0
            for entry in log.entries(PLAYER_CHAIN):
                # By the clock, so that of two machines the later to give a name prevails.
                version = max(entry.time, version + 1)
                self._take(decode_as(Introduced, entry.type, entry.body), entry.seq, version)
                self.named_since = min(self.named_since, entry.time) if self.player else inf
        self.database = self._kept_id or self._derived_id()

    def _take(self, event: Introduced, seq: int, version: int) -> None:
        self._kept_id = self._kept_id or event.database or ""
        if self.player and not event.player:
            self._unnamed_since = seq
        self.player = event.player
        for old in event.were:
            self.people = self.people.with_alias(old, event.player, version)

    def _derived_id(self) -> str:
        """For a database from before format 4: one that its backups come to as well."""
        seed = sha256()
        for query in (
            f"SELECT hash FROM events WHERE game = '{SHELF}' AND seq = 1",
            f"SELECT applied_at FROM {migrations.migrations_table} ORDER BY rowid",
        ):
            with suppress(DatabaseError):
                seed.update(repr(self._log.connection.row(f"{query} LIMIT 1")).encode())
        return seed.hexdigest()[:ID_LENGTH]

    def signature(self, player: str | None) -> str:
        """What someone signs as here. To give up a name is to become someone new."""
        unnamed = self.database + (f"-{self._unnamed_since}" if self._unnamed_since else "")
        return self.people.resolve(player or signature_of(None, unnamed)) or ""

    def keep_id(self, time: int) -> None:
        """Store an id that was only derived, now that events may be signed with it."""
        if not self._kept_id and not (now := Whoami(self._log))._kept_id:
            self._append(time, Introduced(now.player, database=self.database))

    def introduce(self, time: int, player: str | None, was: str | None) -> None:
        """Say who plays from now on. A first name, or a new spelling, is the same person."""
        old = self.signature(self.player)
        is_same = not self.player or folded(self.signature(player)) == folded(old)
        were = [old] if player and player != old and is_same else []
        were += [was] if was else []
        if were or player != self.player:
            self._append(time, Introduced(player, tuple(were)))

    def _append(self, time: int, event: Introduced) -> None:
        self._log.append(PLAYER_CHAIN, seal(self._log.head(PLAYER_CHAIN), [event], time))

    @property
    def renamed(self) -> set[str]:
        """Each signature that has been given another, folded."""
        return {folded(old) for old, _ in self.people.aliases}

    def aliases_for(self, people: People) -> Facts:
        """Those that concern someone in a game, and that the game has not heard of."""
        found = []
        for old, _ in sorted(self.people.aliases, key=str):
            new, version = self.people.resolve(old), self.people.version(old)
            is_heard = people.aliases.get((old, new), -1) >= version
            if old in people and people.resolve(old) != new and not is_heard:
                found.append(alias(new, old, version))
                people = people.with_alias(old, new, version)
        return Facts(found)
