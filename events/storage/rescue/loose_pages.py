"""Reading events straight from a file's pages, when a damaged page hides them from SQLite.

The layout is that of SQLite's "Database File Format". Nothing found here is trusted: the hash
chain judges it.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress

from ...chain.hash_chain import Entry

# The kinds of page that hold rows of a table WITHOUT ROWID: the size of the page's header, and of
# the link to a child that comes before each row.
_KINDS = {2: (12, 4), 10: (8, 0)}
# The bytes that an integer takes, by its serial type.
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}


def page_image(sqlite: sqlite3.Connection) -> bytes:
    """Every page, sound or not; or nothing, if this SQLite is too old or the file too large.

    Not read from the file itself: closing that would drop all of this process's locks on it.
    """
    with suppress(AttributeError, MemoryError, sqlite3.Error):
        return sqlite.serialize()
    return b""


def page_size(header: bytes) -> int:
    """The header has two bytes for it, so 65,536 is written as 1."""
    size = int.from_bytes(header[16:18])
    return size if size > 1 else 65536


class LoosePages:
    """The events on every page that can be read, whether or not anything leads to it."""

    def __init__(self, image: bytes) -> None:
        self._image, self._size = image, page_size(image)
        self._pages: dict[str, set[int]] = {}
        for page in range(self._size, len(image), self._size):
            for game, _ in self._rows(page):
                self._pages.setdefault(game, set()).add(page)

    def chains(self) -> list[str]:
        return sorted(self._pages)

    def entries(self, game: str, after: int) -> list[Entry]:
        """What is left of a chain, in order, perhaps with gaps."""
        found = {
            entry.seq: entry
            for page in self._pages.get(game, ())
            for owner, entry in self._rows(page)
            if owner == game and entry.seq > after
        }
        return sorted(found.values())

    def _rows(self, page: int) -> Iterator[tuple[str, Entry]]:
        image = self._image
        if image[page] not in _KINDS:
            return
        header, link = _KINDS[image[page]]
        count = min(int.from_bytes(image[page + 3 : page + 5]), self._size // 2)
        for at in range(page + header, page + header + 2 * count, 2):
            with suppress(IndexError, ValueError):
                match _values(self._record(page + int.from_bytes(image[at : at + 2]) + link)):
                    case [str(game), int(seq), int(time), str(tag), str(body), bytes(digest)]:
                        yield game, Entry(seq, time, tag, body, digest)

    def _record(self, at: int) -> bytes:
        """A row's bytes, with any that overflow to other pages."""
        image, size = self._image, self._size
        length, at = _varint(image, at)
        # The format's own formulas for how much of a row stays on its page.
        most, least = (size - 12) * 64 // 255 - 23, (size - 12) * 32 // 255 - 23
        if length <= most:
            return image[at : at + length]
        if length > len(image):
            raise ValueError
        local = least + (length - least) % (size - 4)
        local = local if local <= most else least
        parts, link = [image[at : at + local]], at + local
        # Each overflow page starts with the number of the next.
        for _ in range(local, length, size - 4):
            link = (int.from_bytes(image[link : link + 4]) - 1) * size
            if link < size:
                raise ValueError
            parts.append(image[link + 4 : link + size])
        return b"".join(parts)[:length]


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number, and where it ends."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise ValueError


def _values(record: bytes) -> list[int | str | bytes]:
    """A row's columns: a header lists their serial types, and their bytes follow it."""
    start, at = _varint(record, 0)
    values: list[int | str | bytes] = []
    end = start
    while at < start:
        kind, at = _varint(record, at)
        size = (kind - 12) // 2 if kind >= 12 else _INTEGER_SIZES.get(kind, 0)
        data, end = record[end : end + size], end + size
        if kind >= 12:  # text if odd, and a blob if even
            values.append(data.decode() if kind % 2 else data)
        elif kind in (8, 9):  # the numbers 0 and 1, which take no bytes
            values.append(kind - 8)
        elif size:
            values.append(int.from_bytes(data, signed=True))
        else:
            raise ValueError
    return values
