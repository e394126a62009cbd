"""A file or a pipe as numbered lines, whatever its encoding and line endings."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from ....events.limits import MAX_LINE
from ...auditing.report import RecordError
from ...findings import Check, Fault
from .interface import FileLine
from .unsupported import refuse_binary

_SNIFFED = 1024
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNDECODED = re.compile("[\udc80-\udcff]")


class Overlong(str):
    """Stands for a line beyond MAX_LINE, which is never held whole."""

    __slots__ = ()


class _Rejoined(io.RawIOBase):
    """A stream with the bytes already taken from it put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head = io.BytesIO(head)
        self._read = getattr(rest, "read1", rest.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _encoding(head: bytes) -> str:
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    for name, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        if head[high::2].count(0) > len(head) // 4 > 8 * head[low::2].count(0):
            return name
    return "utf-8"


def _lines(stream: IO[str]) -> Iterator[FileLine]:
    number = 0
    while text := stream.readline(MAX_LINE + 1):
        number += 1
        line = text.removesuffix("\n")
        size = len(line)
        if not line.isascii():
            raw = line.encode(errors="surrogateescape")
            size = len(raw)
            if _UNDECODED.search(line):
                line = raw.decode("cp1252", "replace")
            # Joining files leaves a byte order mark at the start of each.
            line = line.lstrip("\ufeff")
        if size <= MAX_LINE:
            yield number, line.removesuffix("\x1a")  # the end-of-file mark of DOS
            continue
        yield number, Overlong()
        while text and not text.endswith("\n"):
            text = stream.readline(MAX_LINE)


@contextmanager
def open_rows(path: str) -> Iterator[Iterator[FileLine]]:
    """The lines of a file, or of standard input for `-`. Raises `RecordError` if it has none."""
    try:
        if path == "-" and sys.stdin is None:
            raise OSError("standard input is closed")
        if "\0" in path:
            raise FileNotFoundError
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as raw:
            head = raw.read(_SNIFFED)
            encoding = _encoding(head)
            refuse_binary(head, head.decode(encoding, "replace"))
            errors = "surrogateescape" if encoding == "utf-8" else "replace"
            stream = io.BufferedReader(_Rejoined(head, raw), 1 << 16)
            yield _lines(io.TextIOWrapper(stream, encoding, errors))
    except FileNotFoundError:
        raise _cannot_read("there is no such file", "Check the path.") from None
    except IsADirectoryError:
        raise _cannot_read("this is a folder, not a file", "Name a file in it.") from None
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise _cannot_read(f"the file cannot be read: {reason}", "Check the path.") from None


def _cannot_read(message: str, hint: str) -> RecordError:
    return RecordError(Fault(Check.UNREADABLE_FILE, message, hint=hint))
