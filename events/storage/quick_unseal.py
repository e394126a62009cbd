"""`unseal`, several times as fast, for a chain that is sound."""

from hashlib import sha256

from ..errors import BadEventError
from ..types import Event
from .codec import LONGEST_MOVE, MOVES_CACHED, dated, decode_afresh
from .hash_chain import Head


def quick_unseal(head: Head, text: bytes, end: Head) -> tuple[Event, ...] | None:
    """The events between two heads, from the `TIME TYPE BODY` of each on a line of its own.

    The last hash vouches for all before it. None means that something is wrong: `unseal` says what.
    """
    digest, rows = head.hash, text.split(b"\n")
    for row in rows:
        digest = sha256(digest + row).digest()
    if Head(head.seq + len(rows), digest) != end:
        return None
    try:
        events = [_DECODED[row.partition(b" ")[2]] for row in rows]
        if b" noted " in text:
            return tuple(map(dated, events, (int(row.partition(b" ")[0]) for row in rows)))
    except (BadEventError, ValueError):
        return None
    return tuple(events)


class _Decoded(dict[bytes, Event]):
    """Moves by their `TYPE BODY`. A dictionary, so that finding a known one runs no Python."""

    def __missing__(self, stored: bytes) -> Event:
        tag, _, body = stored.decode().partition(" ")
        event = decode_afresh(tag, body)
        if len(body) <= LONGEST_MOVE and len(self) < MOVES_CACHED:
            self[stored] = event
        return event


_DECODED = _Decoded()
