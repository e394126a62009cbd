"""The SHA-256 chain that links each game's events."""

import secrets
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from itertools import count, groupby
from operator import itemgetter
from struct import iter_unpack
from sys import intern
from typing import NamedTuple, overload

from ..errors import BadEventError, BrokenChainError
from ..types import AnyEvent, Event, Moved
from .codec import decode, encode

UNKNOWN_TIME = 0
ID_LENGTH = 16
_HASH_SIZE = 32


class Head(NamedTuple):
    """Where a chain ends."""

    seq: int
    hash: bytes


class Entry(NamedTuple):
    """An event in its envelope, as a row of the table or a line of a file holds it."""

    seq: int
    time: int
    type: str
    body: str
    hash: bytes

    @property
    def head(self) -> Head:
        return Head(self.seq, self.hash)


# The same as `Entry(*fields)` but twice as fast, for loops that make an entry for every move.
make_entry: Callable[[tuple[int, int, str, str, bytes]], Entry] = partial(tuple.__new__, Entry)


class Entries(Sequence[Entry]):
    """Entries that follow each other, kept by column: a long log then takes a fifth of the room."""

    def __init__(self, after: int = 0) -> None:
        self._after, self._hashes = after, bytearray()
        self._times, self._tags, self._bodies = array("q"), list[str](), list[str]()

    def append(self, entry: Entry) -> None:
        _, time, tag, body, digest = entry
        self._times.append(time)
        self._tags.append(intern(tag))
        self._bodies.append(intern(body))
        self._hashes += digest

    def __len__(self) -> int:
        return len(self._times)

    def __iter__(self) -> Iterator[Entry]:
        hashes = map(itemgetter(0), iter_unpack(f"{_HASH_SIZE}s", self._hashes))
        columns = count(self._after + 1), self._times, self._tags, self._bodies, hashes
        return map(make_entry, zip(*columns, strict=False))

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> "Entries": ...
    def __getitem__(self, index: int | slice) -> "Entry | Entries":
        if isinstance(index, int):
            index = range(len(self))[index]
            return next(iter(self[index : index + 1]))
        start, stop, _ = index.indices(len(self))
        part = Entries(after=self._after + start)
        part._times, part._tags = self._times[index], self._tags[index]
        part._bodies = self._bodies[index]
        part._hashes = self._hashes[start * _HASH_SIZE : stop * _HASH_SIZE]
        return part


def new_id() -> str:
    return secrets.token_hex(ID_LENGTH // 2)


def content_id(encoded: Iterable[tuple[str, str]]) -> str:
    """The id of a record that has none, from its events' tags and bodies."""
    return sha256("\n".join(map(" ".join, encoded)).encode()).hexdigest()[:ID_LENGTH]


def genesis(game: str) -> Head:
    """The head of a chain with no events. It ties every later hash to the game's id."""
    return Head(0, sha256(game.encode()).digest())


def link(previous: bytes, time: int, tag: str, body: str) -> bytes:
    """An event's hash."""
    return sha256(previous + f"{time} {tag} {body}".encode()).digest()


def seal(head: Head, events: Iterable[AnyEvent], time: int) -> list[Entry]:
    """Envelopes for events that follow `head` at `time`. A move from elsewhere keeps its own."""
    entries: list[Entry] = []
    for when, alike in groupby(events, lambda event: _own_time(event, time)):
        entries += seal_encoded(entries[-1].head if entries else head, map(encode, alike), when)
    return entries


def _own_time(event: AnyEvent, otherwise: int) -> int:
    return event.time if isinstance(event, Moved) and event.time is not None else otherwise


def seal_encoded(head: Head, encoded: Iterable[tuple[str, str]], time: int) -> list[Entry]:
    entries, digest = [], head.hash
    for seq, (tag, body) in enumerate(encoded, head.seq + 1):
        digest = link(digest, time, tag, body)
        entries.append(make_entry((seq, time, tag, body, digest)))
    return entries


def unseal(head: Head, entries: Iterable[Entry]) -> Iterator[tuple[Entry, Event]]:
    """Check and decode a game's entries in turn. Raises `BadEventError` at the first unsound."""
    seq, digest = head
    for entry in entries:
        found, time, tag, body, stored = entry
        seq, digest = seq + 1, link(digest, time, tag, body)
        if found != seq:
            raise BrokenChainError(f"event {found} stands where {seq} should", seq=seq)
        if stored != digest:
            raise BrokenChainError(f"event {seq} does not match its hash", seq=seq)
        try:
            event = decode(tag, body)
        except BadEventError as error:
            raise type(error)(f"event {seq}: {error.message}", error.hint, seq) from None
        yield entry, event
