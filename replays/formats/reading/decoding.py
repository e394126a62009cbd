"""From a file's bytes to numbered lines. A log is streamed, and any other text is read whole."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import IO

from ....engine import Remedy
from ....events.limits import MAX_LINE
from ..format import MAX_GAME_LINES, FileLine, declined, too_large, unsupported

# Room for 15,000 solutions with a board after every move, or a million typed games.
MAX_FILE_BYTES = 500_000_000
_FIRST_BYTES = 8192
_CHUNK = 1 << 18
# The application id of exported tables, which tells them from a database of games.
TABLES_ID = b"CLTB"

# A log, or a page that carries one.
_LOG = re.compile(rb'\W{0,20}(?:cardlog"|doctype html)', re.I)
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


def decode(data: bytes) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that could only be guessed."""
    if data.isascii():
        return data.decode(), None
    from ftfy import guess_bytes  # slow to import

    try:
        text, encoding = guess_bytes(data)
    except UnicodeDecodeError:  # UTF-16 that is cut off or damaged
        return data.decode("utf-16", "replace"), None
    return text, {"sloppy-windows-1252": "Windows-1252", "macroman": "Mac Roman"}.get(encoding)


def as_declared(data: bytes, charset: str | None) -> bytes:
    """As UTF-8, if a mail's `charset` can be true. Mailers put theirs on UTF-8 attachments too."""
    if charset and (data.isascii() or decode(data)[1]):
        with suppress(LookupError, ValueError):
            return data.decode(charset).encode()
    return data


class RawFile:
    """A stream that is read once, as a pipe must be, after a look at its `first_bytes`."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.first_bytes = stream.read(_FIRST_BYTES)

    @property
    def first_text(self) -> str:
        """It may end inside a character, so only its ASCII can be relied on."""
        return decode(self.first_bytes.removeprefix(BOM_UTF8))[0]

    def chunks(self) -> Iterator[bytes]:
        return chain([self.first_bytes], iter(partial(self._stream.read, _CHUNK), b""))

    def whole(self, limit: int, what: str) -> bytes:
        held = io.BytesIO()
        for chunk in self.chunks():
            held.write(chunk)
            if held.tell() > limit:
                raise too_large(f"{what} takes at most {limit:,} bytes")
        return held.getvalue()


class Excess(str):
    """Stands in for a line that is too long, which is never held whole."""

    limit = f"a line holds at most {MAX_LINE:,} bytes"


def numbered_lines(file: RawFile) -> tuple[Iterator[FileLine], str | None]:
    """The lines, and any encoding that was guessed. Raises `RecordError` if it is not text."""
    _refuse_binary(file)
    if _LOG.match(file.first_bytes):
        return _lines(file.chunks()), None
    data, guessed = file.whole(MAX_FILE_BYTES, "a file that is not a log"), None
    if not data.isascii():
        text, guessed = decode(data)
        data = text.encode(errors="replace")
    return _lines(RawFile(io.BytesIO(data)).chunks()), guessed


def _refuse_binary(file: RawFile) -> None:
    for magic, kind in _TABLES:
        if re.match(magic, file.first_bytes, re.S):
            message = f"this is {kind} that cardlog exported for analysis, and cannot read back"
            hint = "Tables hold no boards. To move games, export them as logs."
            raise declined(message, hint, Remedy("export", ("log",)))
    for magic, kind in _MAGIC:
        if re.match(magic, file.first_bytes, re.S):
            raise unsupported(kind)
    text = file.first_text[:1024]
    if len(_CONTROL.findall(text)) > len(text) // 50:
        raise unsupported("a binary file, or text in UTF-32 or in UTF-16 with no byte order mark")


def _lines(chunks: Iterable[bytes]) -> Iterator[FileLine]:
    """The lines of UTF-8. Blank ones beyond the most that a game may have are only counted."""
    number, unended, blanks = 0, b"", 0
    for chunk in chunks:
        # Of a line that is too long, only its ending matters.
        kept = unended[: MAX_LINE + 1] + unended[MAX_LINE + 1 :][-2:]
        *ended, unended = (joined := kept + chunk).splitlines(keepends=True) or [b""]
        blanks = blanks if joined.isspace() else -len(ended)
        if blanks <= MAX_GAME_LINES:
            yield from enumerate(map(_text, ended), number + 1)
        number, blanks = number + len(ended), blanks + len(ended)
    if unended:
        yield number + 1, _text(unended)


def _text(line: bytes) -> str:
    # Joining files leaves a byte order mark at the start of each, and DOS marks a file's end.
    line = line.rstrip(b"\r\n\x1a")
    return Excess() if len(line) > MAX_LINE else line.decode(errors="replace").lstrip("\ufeff")
