"""A reply's `Details:`: what the text record cannot say, and the way to undo any wrapping.

It is a JSON array of the fields below, deflated, in base 64, and ends in a full stop. A later
release may append fields, which this one passes over; those that are here never change.
"""

import json
import re
import zlib
from base64 import b64decode, b64encode

import attrs
import cattrs

from ....engine import Move, RefusedError, Remedy
from ....events.types import Help
from ...auditing.report import RecordError
from ...games.findings import Check, Fault

# Once inflated. It is enough for a line of 100,000 moves.
MAX_DETAILS = 1_000_000
HELPS: tuple[Help | None, ...] = (None, "hint", "solver")


@attrs.frozen
class Details:
    """Who wrote what in a reply, and by which identities other copies know it.

    `layout` is the reply with an x for each character but white space, and `check` is the CRC-32
    of those characters; `moves` is the same for the moves alone. `authors` are signatures, and
    begin with the line's owner. Each of `plays` is 6 times an author's index, plus 2 for a hint or
    4 for the solver's move, plus 1 if it was automatic.
    """

    layout: str
    check: int
    moves: int
    line: str
    starter: str | None
    authors: tuple[tuple[str | None, bool], ...]
    plays: tuple[int, ...]
    # The move number, version and text of each label that the line was given.
    labels: tuple[tuple[int, int, str], ...] = ()
    # The move number, the text's check, id, time and version of each note.
    notes: tuple[tuple[int, int, str, int | None, int], ...] = ()
    deleted: tuple[tuple[int, str], ...] = ()
    # The sender's take-backs and hints, and whether they resigned.
    tally: tuple[int, int, bool] = (0, 0, False)
    # The owner's turn in their order of play, if they last moved on this line, and otherwise 0.
    # Release 2 did not say.
    turn: int | None = None
    # Whether a solver began the game.
    solvers: bool = False
    # Each of the sender's signatures with its `tally`, if they have any but the name in `Player:`.
    senders: tuple[tuple[str | None, int, int, bool], ...] = ()
    # For each of the `notes`, an index in `senders`; or nothing, if all are 0.
    noted_by: tuple[int, ...] = ()
    # The move number, id, revision and such an index of each note's tombstones. They take the
    # place of `deleted`, and without them a note's version replaces all below it.
    tombstones: tuple[tuple[int, str, str, int], ...] | None = None
    # The new signature, the old one and the version of each alias of anyone named here.
    aliases: tuple[tuple[str | None, str | None, int], ...] = ()
    # The id of each take-back that was made on a page. These add to any made elsewhere.
    takebacks: tuple[str, ...] = ()


_CONVERTER = cattrs.Converter(
    unstruct_strat=cattrs.UnstructureStrategy.AS_TUPLE, detailed_validation=False
)


def layout_of(text: str) -> str:
    return re.sub(r"\S", "x", text)


def check_of(text: str) -> int:
    return zlib.crc32("".join(text.split()).encode(errors="replace"))


def check_moves(moves: list[Move]) -> int:
    return check_of(" ".join(move.source + move.target + move.cards[0] for move in moves))


def pack(details: Details) -> str:
    spelt = json.dumps(_CONVERTER.unstructure(details), separators=(",", ":"))
    if len(spelt) > MAX_DETAILS:
        raise RefusedError(
            "this line and its notes are too long for a reply",
            "A log can hold any game.",
            Remedy("export", ("log",)),
        )
    return b64encode(zlib.compress(spelt.encode(), 9, -15)).decode().rstrip("=") + "."


def unpack(packed: str) -> Details | None:
    """None if the text, without its white space or its full stop, is not a `Details:`."""
    try:
        spelt = zlib.decompressobj(-15).decompress(b64decode(packed + "=="), MAX_DETAILS + 1)
        if len(spelt) > MAX_DETAILS:
            message = f"a reply's Details: may inflate to {MAX_DETAILS:,} bytes at most"
            raise RecordError(Fault(Check.TOO_LARGE, message, hint="Ask for the game as a log."))
        return _CONVERTER.structure(json.loads(spelt), Details)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError, zlib.error):
        return None


def unwrap(text: str, details: Details) -> tuple[str, str] | None:
    """The reply as it was written, and what follows it; None if its characters have changed."""
    found = re.match(rf"(?:\s*+\S){{{details.layout.count('x')}}}+", text)
    if not found:
        return None
    ink = iter("".join(found[0].split()))
    written = re.sub("x", lambda _: next(ink), details.layout)
    return (written, text[found.end() :]) if check_of(written) == details.check else None
