"""From a file's bytes to numbered lines, a piece at a time. Anything but text is refused."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import IO

from ....engine import Remedy
from ....events.limits import MAX_LINE
from ...auditing.report import RecordError
from ...games.findings import Check, Fault
from ..format import MAX_GAME_LINES, MAX_TEXT_BYTES, FileLine, too_large, unsupported

_FIRST_BYTES = 8192
_CHUNK = 1 << 16
# The application id of exported tables, which tells them from a database of games.
TABLES_ID = b"CLTB"

_TABLES = (
    # A spreadsheet may save it again with a byte order mark, quotes or another separator.
    (rb"\W{0,4}game\W+name\W+variant\W+deal\W+cells\W+line\W+at\W", "a CSV table of moves"),
    (rb"SQLite format 3\x00.{52}" + TABLES_ID, "a SQLite file of tables"),
)
_MAGIC = (
    # Only ever matched: loading a pickle would run whatever code it holds.
    (
        rb"\x80[\x01-\x05]|(?:[SV]'?|[UX].{1,4})PySol|\([dl]p\d+\n",
        "a pickle other than a PySolFC save",
    ),
    (rb"SQLite format 3\x00", "a SQLite database (one of cardlog's is opened, rather than read)"),
    (rb"PK\x03\x04", "a zip archive or an office document"),
    (rb"\x1f\x8b|BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd", "a compressed file"),
    (rb"%PDF-", "a PDF document"),
    (rb"\{\\rtf", "a rich text (RTF) document"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|<svg\b", "an image (PNG, JPEG, GIF or SVG)"),
    (rb"# .{1,1000}\nA move names where its cards come from", "a Markdown article"),
    (rb"(?:\xef\xbb\xbf)?cardlog transcript [0-9]", "a transcript"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")


class RawFile:
    """A stream that is read once, as a pipe must be, after a look at its `first_bytes`."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.first_bytes = stream.read(_FIRST_BYTES)
        self.is_utf16 = self.first_bytes.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))

    @property
    def first_text(self) -> str:
        return self.first_bytes.decode("utf-16" if self.is_utf16 else "utf-8-sig", "replace")

    def whole(self, limit: int, what: str) -> bytes:
        data = self.first_bytes + self._stream.read(limit)
        if len(data) > limit:
            raise too_large(f"{what} takes at most {limit:,} bytes")
        return data

    def chunks(self) -> Iterator[bytes]:
        """The bytes, in an encoding whose line endings are ASCII's."""
        read = partial(getattr(self._stream, "read1", self._stream.read), _CHUNK)
        chunks = chain([self.first_bytes], iter(read, b""))
        if self.is_utf16:
            return map(str.encode, codecs.iterdecode(chunks, "utf-16", "replace"))
        return chunks


class Excess(str):
    """Stands in for input beyond a limit, which is never held whole. `limit` says which."""

    limit = f"a line holds at most {MAX_LINE:,} bytes"


class _BlankExcess(Excess):
    limit = f"at most {MAX_GAME_LINES:,} blank lines may follow each other"


def numbered_lines(file: RawFile) -> Iterator[FileLine]:
    """Raises `RecordError` if the file is not text."""
    _refuse_binary(file)
    # Latin-1 keeps a character for each byte, until the line is whole and can be decoded.
    newlines = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("latin-1")(), True)
    chunks = (newlines.decode(chunk, final=not chunk) for chunk in chain(file.chunks(), [b""]))
    return _lines(_without_long_gaps(chunks))


def _refuse_binary(file: RawFile) -> None:
    for magic, kind in _TABLES:
        if re.match(magic, file.first_bytes, re.S):
            message = f"this is {kind} that cardlog exported for analysis, and cannot read back"
            hint = "Tables hold no boards. To move games, export them as logs."
            remedy = Remedy("export", ("log",))
            raise RecordError(Fault(Check.UNSUPPORTED_FORMAT, message, hint=hint, remedy=remedy))
    for magic, kind in _MAGIC:
        if re.match(magic, file.first_bytes, re.S):
            raise unsupported(kind)
    text = file.first_text[:1024]
    if len(_CONTROL.findall(text)) > len(text) // 50:
        raise unsupported("a binary file, or text in UTF-32 or in UTF-16 with no byte order mark")


def _without_long_gaps(chunks: Iterator[str]) -> Iterator[str | int]:
    """The text, with a count in place of more blank lines than any game may have."""
    gap: list[str] = []
    lines = size = 0
    for chunk in chunks:
        if chunk.isspace() or not chunk:
            lines, size = lines + chunk.count("\n"), size + len(chunk)
            if size <= MAX_TEXT_BYTES:
                gap.append(chunk)
            continue
        yield from (lines,) if lines > MAX_GAME_LINES or size > MAX_TEXT_BYTES else gap
        yield chunk
        gap, lines, size = [], 0, 0
    yield from (lines,) if lines > MAX_GAME_LINES or size > MAX_TEXT_BYTES else gap


def _lines(chunks: Iterator[str | int]) -> Iterator[FileLine]:
    number, unended, skipping = 0, "", False
    for chunk in chunks:
        if isinstance(chunk, int):
            yield number + 1, _BlankExcess() if chunk else Excess()
            number, unended, skipping = number + chunk, "", False
            continue
        *ended, unended = (unended + chunk).split("\n")
        if skipping and ended:
            number, ended, skipping = number + 1, ended[1:], False
        for text in ended:
            number += 1
            plain = text.isascii() and len(text) <= MAX_LINE and "\x1a" not in text
            yield number, text if plain else _decoded(text)
        if len(unended) > MAX_LINE and not skipping:
            yield number + 1, Excess()
            skipping = True
        if skipping:
            unended = ""
    if unended:
        yield number + 1, _decoded(unended)


def _decoded(text: str) -> str:
    from ftfy import guess_bytes  # slow to import, and ASCII never needs it

    if len(text) > MAX_LINE:
        return Excess()
    # Only a line of UTF-16, in a file that is otherwise not, fails. Its format will refuse it.
    with suppress(UnicodeDecodeError):
        text = guess_bytes(text.encode("latin-1"))[0]
    # Joining files leaves a byte order mark at the start of each, and DOS marks a file's end.
    return text.lstrip("\ufeff").removesuffix("\x1a")
