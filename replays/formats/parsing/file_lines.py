"""A file or a pipe as numbered lines, whatever its encoding and line endings."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from ....events.limits import MAX_LINE
from ...auditing.report import RecordError
from ...games.findings import Check, Fault
from .interface import MAX_GAME_LINES, MAX_TEXT_BYTES, FileLine
from .unsupported import refuse_binary

_HEAD = 8192
_SNIFFED = 1024
_CHUNK = 1 << 16
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNDECODED = re.compile("[\udc80-\udcff]")


class Excess(str):
    """Stands for input beyond a limit, which is never held whole. `limit` says which."""

    limit = f"a line holds at most {MAX_LINE:,} bytes"


class _BlankExcess(Excess):
    limit = f"at most {MAX_GAME_LINES:,} blank lines may follow each other"


class OpenFile:
    """A stream that is read once, as a pipe must be, after a look at its `head`."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.head = stream.read(_HEAD)
        self.encoding = _encoding(self.head[:_SNIFFED])

    def whole(self, limit: int, what: str) -> bytes:
        data = self.head + self._stream.read(limit)
        if len(data) > limit:
            raise RecordError(Fault(Check.TOO_LARGE, f"{what} takes at most {limit:,} bytes"))
        return data

    def rows(self) -> Iterator[FileLine]:
        """The lines. Raises `RecordError` if the file is not text."""
        head = self.head[:_SNIFFED]
        refuse_binary(head, head.decode(self.encoding, "replace"))
        return _lines(_without_long_gaps(self._chunks()))

    def _chunks(self) -> Iterator[str]:
        errors = "surrogateescape" if self.encoding == "utf-8" else "replace"
        decoder = codecs.getincrementaldecoder(self.encoding)(errors)
        decode = io.IncrementalNewlineDecoder(decoder, translate=True).decode
        read, data = getattr(self._stream, "read1", self._stream.read), self.head
        while data:
            yield decode(data)
            data = read(_CHUNK)
        yield decode(b"", final=True)


def _encoding(head: bytes) -> str:
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    for name, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        if head[high::2].count(0) > len(head) // 4 > 8 * head[low::2].count(0):
            return name
    return "utf-8"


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
        for line in ended:
            number += 1
            plain = line.isascii() and len(line) <= MAX_LINE and "\x1a" not in line
            yield number, line if plain else _tidied(line)
        if len(unended) > MAX_LINE and not skipping:
            yield number + 1, Excess()
            skipping = True
        if skipping:
            unended = ""
    if unended:
        yield number + 1, _tidied(unended)


def _tidied(line: str) -> str:
    raw = line.encode(errors="surrogateescape")
    if len(raw) > MAX_LINE:
        return Excess()
    if _UNDECODED.search(line):
        line = raw.decode("cp1252", "replace")
    # Joining files leaves a byte order mark at the start of each, and DOS marks a file's end.
    return line.lstrip("\ufeff").removesuffix("\x1a")


@contextmanager
def open_file(path: str | IO[bytes]) -> Iterator[OpenFile]:
    """A file, a stream, or standard input for `-`. Raises `RecordError` if it cannot be read."""
    try:
        if not isinstance(path, str):
            yield OpenFile(path)
            return
        if path == "-" and sys.stdin is None:
            raise OSError("standard input is closed")
        if "\0" in path:
            raise FileNotFoundError
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as raw:
            yield OpenFile(raw)
    except FileNotFoundError:
        raise _cannot_read("there is no such file", "Check the path.") from None
    except IsADirectoryError:
        raise _cannot_read("this is a folder, not a file", "Name a file in it.") from None
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise _cannot_read(f"the file cannot be read: {reason}", "Check the path.") from None


def _cannot_read(message: str, hint: str) -> RecordError:
    return RecordError(Fault(Check.UNREADABLE_FILE, message, hint=hint))
