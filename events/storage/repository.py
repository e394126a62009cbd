"""Games in a database. `StoredLog.handle` is the one way in which any of them changes."""

import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from ...engine import InputError, RefusedError, Remedy
from ...engine.wording import quote
from ..chain.codec import decode_as
from ..chain.file_log import FileLog
from ..chain.hash_chain import UNKNOWN_TIME, Entry, Head, genesis, make_entry, seal
from ..chain.quick_unseal import hashes
from ..commands import Command, Merge
from ..decide import decide
from ..errors import BadEventError, CorruptPageError, DamagedGameError, UnknownEventError
from ..facts import Facts, alias
from ..fold import fold
from ..limits import MAX_EVENTS
from ..names import check_name, free_game_name
from ..people import folded
from ..state import MarkKey, State
from ..types import Event, Named, Proved, Received, ShelfEvent
from .backup import copy_database
from .catalog import Catalog
from .connection import Connection
from .events_table import EventsTable
from .failures import failure
from .seen_files import Seen, recall, remember
from .summary import Summary
from .whoami import Whoami


def now() -> int:
    return int(time.time())


class Repository:
    """A database's events, and the `catalog`: the projection in which its games are looked up.

    With no `path` it is in memory. A file that is `missing` reads as empty, unless it is to be
    created. With `cut_short`, a reader makes do with the pages that a file still has.
    """

    def __init__(
        self,
        path: Path | None,
        player: str | None = None,
        *,
        readonly: bool,
        create: bool,
        timeout: float,
        cut_short: bool = False,
    ) -> None:
        self._connection = Connection(
            path, readonly=readonly, create=create, timeout=timeout, cut_short=cut_short
        )
        self._events, self._player = EventsTable(self._connection), player
        try:
            self.catalog = Catalog(self._events)
        except BaseException:
            self.close()
            raise
        self.path, self.readonly, self.missing = path, readonly, self._connection.missing

    def close(self) -> None:
        self._connection.close()

    def transaction(self) -> AbstractContextManager[None]:
        """Write all or nothing, holding the write lock. One inside another is part of it."""
        return self._connection.transaction()

    def revision(self) -> tuple[int, int]:
        """Return a value that changes whenever anyone writes."""
        return self._connection.revision()

    def check(self) -> None:
        """Read every page of the file, and raise `DatabaseError` if one is damaged."""
        self._connection.check()
        self.catalog.check_words()

    def copy_to(self, path: Path) -> None:
        """Fill an empty file with the database as it is at one moment.

        Raises `OSError` if it cannot be written, and `CorruptPageError` if this one is damaged.
        """
        if not self._connection.read(partial(copy_database, file=path)):
            raise failure(self.path, "CORRUPT")

    def seen_in(self, folder: Path) -> dict[str, Seen]:
        """Return what the last sync found in a folder."""
        return recall(self._connection, folder)

    def remember(self, folder: Path, files: dict[str, Seen]) -> None:
        try:
            remember(self._connection, folder, files)
        except CorruptPageError:
            self.catalog.reindex()  # mending the file discards what was remembered
            remember(self._connection, folder, files)

    def shelve(self, event: ShelfEvent) -> None:
        """Record metadata: something about a game that belongs to this database alone."""
        with self.transaction():
            self.catalog.record(now(), event)

    def head(self, game: str) -> Head:
        return self._events.head(game)

    def unchecked_entries(self, game: str) -> tuple[list[Entry], bool]:
        """Return a game's rows up to any gap, and whether a damaged page was in the way."""
        entries: list[Entry] = []
        try:
            for entry in islice(self._events.entries(game), MAX_EVENTS):
                entries.append(entry)
        except CorruptPageError:
            for entry in self._events.surviving(game, len(entries)):
                if entry.seq != len(entries) + 1:
                    break
                entries.append(entry)
            return entries, True
        return entries, False

    @property
    def player(self) -> str | None:
        """The name of who is playing: the one that was given on opening, or the database's own."""
        return self._player or self.whoami.player

    @property
    def signature(self) -> str:
        """What that person signs as."""
        return self.whoami.signature(self.player)

    @cached_property
    def whoami(self) -> Whoami:
        return Whoami(self._events)

    def reread_player(self) -> None:
        """Forget who plays, since another program may have changed the name."""
        vars(self).pop("whoami", None)

    def introduce(self, player: str | None, was: str | None) -> int:
        """Say who plays from now on, and tell each game that it concerns. Returns how many."""
        try:
            with self.transaction():
                before = Whoami(self._events)
                before.keep_id(now())
                before.introduce(now(), player, was)
                self.reread_player()
                is_first_name = bool(player and not before.player)
                return self._tell_games(unsigned_too=is_first_name)
        finally:
            self.reread_player()

    def _tell_games(self, unsigned_too: bool) -> int:
        """Merge the new aliases into the games, without making any seem newly played or read."""
        whoami, taken_in, told = self.whoami, self.catalog.taken_in(), 0
        signatures = whoami.renamed | ({folded(None)} if unsigned_too else set())
        for summary in self.catalog.with_any_of(signatures) if signatures else ():
            # A game that is damaged or full must not keep anyone from having a name.
            with suppress(DamagedGameError, RefusedError):
                log, when = self.load(summary), taken_in.get(summary.game, 0)
                aliases = whoami.aliases_for(log.state.people)
                if unsigned_too and log.has_own_unsigned_play:
                    aliases |= Facts([alias(whoami.player, None, 0)])
                if not aliases:
                    continue
                log.handle(Merge(aliases), when=UNKNOWN_TIME)
                told += 1
                if summary.new:
                    after = self.catalog.arrived(log.id).start - 1
                    self.catalog.record(when, Received(log.id, after, log.head.seq))
        return told

    def load(self, summary: Summary) -> "StoredLog":
        """Fold a game's events, checking their chain. Raises `DamagedGameError` if that fails."""
        game = StoredLog(self, summary.game, summary.name)
        game.catch_up(at_least=max(summary.events, 1))
        return game

    def add(
        self, game: str, name: str, command: Command, select: bool, copy: FileLog | None = None
    ) -> "StoredLog":
        """Name a new game, handle the command that begins it, and return its log."""
        log = StoredLog(self, game, name)
        with self.transaction():
            self.name_game(game, name)
            log.handle(command, select=select, copy=copy)
        return log

    def name_game(self, game: str, name: str) -> None:
        """Name a game. Raises `InputError`, having written nothing, if the name is bad or taken."""
        check_name(name)
        with self.transaction():
            holder = self.catalog.holder_of(name)
            if holder is None:
                self.catalog.record(now(), Named(game, name))
            elif holder != game:
                raise InputError(
                    f"there is already a game {quote(name)}",
                    f"Choose another name, such as {self.free_name(game, name)}.",
                )

    def free_name(self, game: str, name: str) -> str:
        """Return `name` if no game has it, and else with a suffix."""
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

    @property
    def has_own_unsigned_play(self) -> bool:
        """Whether an old release left play unsigned in a game that began in this database."""
        if not self.state.has_unsigned_play:
            return False
        [started] = self.repository._events.times(self.id, 0, 1)
        return bool(started) and 0 <= started - self.repository.catalog.held_since(self.id) <= 1

    def handle(
        self,
        *commands: Command,
        select: bool = False,
        copy: FileLog | None = None,
        when: int | None = None,
    ) -> tuple[State | None, tuple[Event, ...]]:
        """Carry out commands, all or none. Returns the state that they met, and their events.

        `select` makes this the game last played. An `Extend` comes with the `copy` that it is
        from, whose times, hashes and audited state are then kept as they are.
        """
        repository, when = self.repository, now() if when is None else when
        with repository.transaction():  # takes the write lock
            self.catch_up()
            before = state = self._state
            events: tuple[Event, ...] = ()
            for command in commands:
                decided = decide(state, command)
                events += decided
                state = copy.state if copy else fold(decided, state)
            entries = copy.after(self.head) if copy else seal(self.head, events, when)
            every_event = self.events + events
            if state and entries:
                repository.whoami.keep_id(when)
                repository._events.append(self.id, entries)
                repository.catalog.summarise(self.id, before, every_event, entries, state)
            if select:
                repository.catalog.select(when, self.id)
        # This object changes only once the commit has succeeded.
        self._state, self.events = state, every_event
        self.head = entries[-1].head if entries else self.head
        return before, events

    def catch_up(self, at_least: int = 0) -> bool:
        """Fold in what others have appended, and return whether there was anything.

        Raises `DamagedGameError` if an event is bad, or there are not `at_least` so many.
        """
        try:
            events, head = self.repository._events.read(self.id, self.head, self._state)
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
        """Return when each event happened, in Unix seconds; 0 where that is unknown."""
        return self.repository._events.times(self.id, 0, self.head.seq)

    def proved(self) -> set[MarkKey]:
        """Return the marks that a review in this database has checked."""
        found = set()
        for entry in self.repository._events.entries(self._proofs):
            # If the row is damaged, its mark is only a claim again.
            with suppress(BadEventError):
                proof = decode_as(Proved, entry.type, entry.body)
                found.add(MarkKey(proof.on, proof.since, proof.mark))
        return found

    def prove(self, marks: Iterable[MarkKey]) -> None:
        log = self.repository._events
        with self.repository.transaction():
            new = [Proved(*mark) for mark in sorted(set(marks) - self.proved())]
            log.append(self._proofs, seal(log.head(self._proofs), new, now()))

    @property
    def _proofs(self) -> str:
        """A chain of their own, so that no export carries them and no import can claim them."""
        return f"proved-{self.id}"

    def entries(self) -> Iterator[Entry]:
        """Yield the events in their envelopes. Raises `DamagedGameError` if they have changed.

        Loading checked only the last hash, so the others are computed here rather than trusted.
        """
        rows = self.repository._events.hashed_rows(self.id, 0, self.head.seq)
        digests = hashes(genesis(self.id), rows)
        if digests[-1] != self.head.hash:
            raise self._damaged(BadEventError("its events do not match their hashes"))
        for seq, (row, digest) in enumerate(zip(rows, digests, strict=True), 1):
            when, tag, body = row.decode().split(" ", 2)
            yield make_entry((seq, int(when), tag, body, digest))

    def _damaged(self, error: BadEventError) -> DamagedGameError:
        if isinstance(error, UnknownEventError):
            return DamagedGameError(f"game {self.name} cannot be read: {error.message}", error.hint)
        return DamagedGameError(
            f"game {self.name} is damaged: {error.message}",
            "Other games are not affected.",
            Remedy("salvage", (self.name,)),
        )
