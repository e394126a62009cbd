"""`unseal`, several times as fast, for a chain that is sound."""

from hashlib import sha256

from ..errors import BadEventError
from ..types import Event
from .codec import decode
from .hash_chain import Head


def quick_unseal(head: Head, text: str, end: Head) -> tuple[Event, ...] | None:
    """The events between two heads, from the `TIME TYPE BODY` of each on a line of its own.

    The last hash vouches for all before it. None means that something is wrong: `unseal` says what.
    """
    digest, events = head.hash, []
    try:
        for row in text.split("\n"):
            digest = sha256(digest + row.encode()).digest()
            _, tag, body = row.split(" ", 2)
            events.append(decode(tag, body))
    except (BadEventError, ValueError):
        return None
    return tuple(events) if Head(head.seq + len(events), digest) == end else None
