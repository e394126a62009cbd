"""Games in a database. `StoredLog.handle` is the one way in which any of them changes."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from ...engine import InputError, Remedy
from ...engine.wording import quote
from ..commands import Command
from ..decide import decide
from ..errors import BadEventError, CorruptPageError, DamagedGameError, UnknownEventError
from ..fold import fold
from ..names import check_name, free_game_name
from ..state import MarkKey, State
from ..types import Event, Named, Proved
from .catalog import Catalog
from .codec import decode_proof
from .connection import Connection
from .file_log import FileLog
from .hash_chain import Entry, genesis, link, seal
from .log import EventLog
from .summary import Summary


def now() -> int:
    return int(time.time())


class Repository:
    """A database's events, and the catalog that is projected from them."""

    def __init__(self, connection: Connection, player: str | None = None) -> None:
        self.connection, self._player = connection, player
        self.log = EventLog(connection)
        self.catalog = Catalog(self.log)

    @property
    def player(self) -> str | None:
        """Who is playing: the one that was named on opening, or else the database's own."""
        return self._player or self._stored_player

    @cached_property
    def _stored_player(self) -> str | None:
        return self.catalog.player()

    def reread_player(self) -> None:
        """For a program that runs long enough for another to change the name."""
        self._stored_player = self.catalog.player()

    def introduce(self, player: str | None) -> None:
        """Say who plays in this database from now on."""
        self.catalog.introduce(now(), player)
        self._stored_player = player

    def load(self, summary: Summary) -> "StoredLog":
        """Rebuild a game from its first event, checking the chain on the way."""
        game = StoredLog(self, summary.game, summary.name)
        game.catch_up(at_least=max(summary.events, 1))
        return game

    def add(
        self, game: str, name: str, command: Command, select: bool, copy: FileLog | None = None
    ) -> "StoredLog":
        """Put a game on the shelf, and handle the command that begins it."""
        log = StoredLog(self, game, name)
        with self.connection.transaction():
            self.name_game(game, name)
            log.handle(command, select=select, copy=copy)
        return log

    def name_game(self, game: str, name: str) -> None:
        """Raises `InputError`, having written nothing, unless the game may be called this."""
        check_name(name)
        with self.connection.transaction():
            holder = self.catalog.holder_of(name)
            if holder is None:
                self.catalog.record(now(), Named(game, name))
            elif holder != game:
                raise InputError(
                    f"there is already a game {quote(name)}",
                    f"Choose another name, such as {self.free_name(game, name)}.",
                )

    def free_name(self, game: str, name: str) -> str:
        """`name` if no game has it, else with a suffix."""
        return free_game_name(name, game, self.catalog.holder_of)


class StoredLog:
    """One game's log in a database, and the state that it had when last read."""

    def __init__(self, repository: Repository, game: str, name: str) -> None:
        self.repository, self.id, self.name = repository, game, name
        self.head = genesis(game)
        self.events: tuple[Event, ...] = ()
        self._state: State | None = None

    @property
    def state(self) -> State:
        assert self._state, "a game is loaded or started before it is handed out"
        return self._state

    def handle(
        self, *commands: Command, select: bool = False, copy: FileLog | None = None
    ) -> tuple[State | None, tuple[Event, ...]]:
        """Carry out commands, all or none. Returns the state that they met, and their events.

        `select` makes this the game last played. An `Extend` comes with the `copy` that it is
        from, whose times, hashes and audited state are then kept as they are.
        """
        repository, when = self.repository, now()
        with repository.connection.transaction():  # takes the write lock
            self.catch_up()
            before = state = self._state
            events: tuple[Event, ...] = ()
            for command in commands:
                decided = decide(state, command)
                events += decided
                state = copy.state if copy else fold(decided, state)
            entries = copy.after(self.head) if copy else seal(self.head, events, when)
            if state and entries:
                repository.log.append(self.id, entries)
                repository.catalog.summarise(self.id, state, is_new=before is None)
            if select:
                repository.catalog.select(when, self.id)
        # Only now that it is committed.
        self._state, self.events = state, self.events + events
        self.head = entries[-1].head if entries else self.head
        return before, events

    def catch_up(self, at_least: int = 0) -> bool:
        """Fold in what others have appended, and say whether there was anything."""
        try:
            events, head = self.repository.log.read(self.id, self.head, self._state)
            if head.seq < at_least:
                raise BadEventError(f"its events after {head.seq} are gone")
            if events:
                self._state = fold(events, self._state)
                self.events, self.head = self.events + events, head
        except BadEventError as error:
            raise self._damaged(error) from None
        except CorruptPageError:
            raise self._damaged(BadEventError("part of the file is unreadable")) from None
        return bool(events)

    def times(self) -> list[int]:
        """When each event happened, in Unix seconds; 0 where that is unknown."""
        return self.repository.log.times(self.id, 0, self.head.seq)

    def proved(self) -> set[MarkKey]:
        """The marks that a review in this database has checked."""
        found = set()
        for entry in self.repository.log.entries(self._proofs):
            # If the row is damaged, its mark is only a claim again.
            with suppress(BadEventError):
                proof = decode_proof(entry.type, entry.body)
                found.add(MarkKey(proof.on, proof.since, proof.mark))
        return found

    def prove(self, marks: Iterable[MarkKey]) -> None:
        log = self.repository.log
        with self.repository.connection.transaction():
            new = [Proved(*mark) for mark in sorted(set(marks) - self.proved())]
            log.append(self._proofs, seal(log.head(self._proofs), new, now()))

    @property
    def _proofs(self) -> str:
        """A chain of their own, so that no export carries them and no import can claim them."""
        return f"proved-{self.id}"

    def entries(self) -> Iterator[Entry]:
        """The events in their envelopes.

        Loading checked only the last hash, so the others are computed here rather than trusted.
        """
        digest, head = genesis(self.id).hash, self.head
        for seq, row in enumerate(islice(self.repository.log.entries(self.id), head.seq), 1):
            digest = link(digest, row.time, row.type, row.body)
            yield Entry(seq, row.time, row.type, row.body, digest)
        if digest != head.hash:
            raise self._damaged(BadEventError("its events do not match their hashes"))

    def _damaged(self, error: BadEventError) -> DamagedGameError:
        if isinstance(error, UnknownEventError):
            return DamagedGameError(f"game {self.name} cannot be read: {error.message}", error.hint)
        return DamagedGameError(
            f"game {self.name} is damaged: {error.message}",
            "Other games are not affected.",
            Remedy("salvage", (self.name,)),
        )
