"""`unseal`, several times as fast, for a chain that is sound."""

from hashlib import sha256

from ..errors import BadEventError
from ..types import Event
from .codec import LONGEST_MOVE, MOVES_CACHED, decode_as
from .hash_chain import Head


def quick_unseal(head: Head, rows: list[bytes], end: Head) -> tuple[Event, ...] | None:
    """The events between two heads, from the `TIME TYPE BODY` of each.

    Each hash covers all before it, so only the last is compared. None means that something is
    wrong, and `unseal` can then say what.
    """
    digest = head.hash
    for row in rows:
        digest = sha256(digest + row).digest()
    if Head(head.seq + len(rows), digest) != end:
        return None
    try:
        return tuple([_DECODED[row.partition(b" ")[2]] for row in rows])
    except (BadEventError, ValueError):
        return None


def hashes(head: Head, rows: list[bytes]) -> list[bytes]:
    """The hash of each of those rows."""
    digest = head.hash
    return [digest := sha256(digest + row).digest() for row in rows]


class _Decoded(dict[bytes, Event]):
    """A cache of moves by their `TYPE BODY`. As a dictionary, it is quicker than `lru_cache`."""

    def __missing__(self, stored: bytes) -> Event:
        tag, _, body = stored.decode().partition(" ")
        event: Event = decode_as(Event, tag, body)
        if len(body) <= LONGEST_MOVE and len(self) < MOVES_CACHED:
            self[stored] = event
        return event


_DECODED = _Decoded()
