"""A text record's headers, and where one record ends and the next begins."""

import re
from collections import deque
from collections.abc import Iterator

from ....events.limits import MAX_TEXT
from .board_text import is_board_line
from .interface import FileLine
from .notes import ends_in_note, has_opening_brace, note_end
from .words import DECORATION

KEYS = ("variant", "deal", "cells", "player", "date", "result")

# Three letters at least, so that a move by card such as `KS:empty` is not one.
_HEADER = re.compile(r"\s*([A-Za-z][A-Za-z -]{1,28}[A-Za-z])\s*[:\uff1a](.*)", re.S)
_MOVE_BY_CARD = re.compile(r"(?:^|\s)[atjqk][cdhs]$", re.I)
_RULES = ("rules", "rule", "house rules", "house-rules", "house rule")
_HOUSE_RULE = re.compile(r"\s*[A-Za-z][\w -]{0,30}=")
_MOST_HEADERS = 100
_LONGEST_NOTE = 6 * MAX_TEXT


def header(text: str) -> tuple[str, str] | None:
    """A header's key, in lower case, and its value."""
    match = (":" in text or "\uff1a" in text) and _HEADER.match(text)
    if not match or _MOVE_BY_CARD.search(match[1]) or is_board_line(text):
        return None
    key = match[1].lower()
    return "rules" if key in _RULES and _HOUSE_RULE.match(match[2]) else key, match[2]


def is_known(key: str, value: str) -> bool:
    """`Rules:` counts only with a KEY=VALUE; with words, it is a note like any unknown header."""
    return key in KEYS or (key == "rules" and bool(_HOUSE_RULE.match(value)))


def known_key(text: str) -> str | None:
    found = header(text)
    return found[0] if found and is_known(*found) else None


class _Rows:
    """Rows that can be put back."""

    def __init__(self, rows: Iterator[FileLine]) -> None:
        self._rows = rows
        self.ahead: deque[FileLine] = deque()

    def __iter__(self) -> Iterator[FileLine]:
        while row := (self.ahead.popleft() if self.ahead else next(self._rows, None)):
            yield row

    def next_is_blank(self) -> bool:
        row = next(iter(self), None)
        if row:
            self.ahead.appendleft(row)
        return not row or not row[1].strip()

    def headers_from(self, first: FileLine) -> list[FileLine]:
        """A header and those right below it, up to one that repeats the first."""
        block, opener = [first], known_key(first[1])
        for row in self:
            repeats = opener and known_key(row[1]) == opener
            if repeats or not header(row[1]) or len(block) == _MOST_HEADERS:
                self.ahead.appendleft(row)
                break
            block.append(row)
        return block

    def rest_of_note(self) -> Iterator[FileLine]:
        """The further lines of an open note. One never closed ends at the next header."""
        held: list[FileLine] = []
        size, first_header = 0, None
        for row in self:
            text = row[1]
            if first_header is None and known_key(text):
                first_header = len(held)
            held.append(row)
            size += len(text) + 1
            end = note_end(text)
            if size > _LONGEST_NOTE or (first_header is not None and has_opening_brace(text[:end])):
                break
            if end is not None:
                yield from held
                if not ends_in_note(text, end + 1):
                    return
                held, size, first_header = [], 0, None
        cut = len(held) if first_header is None else first_header
        self.ahead.extendleft(reversed(held[cut:]))
        yield from held[:cut]


def split(source: Iterator[FileLine]) -> Iterator[FileLine | None]:
    """The rows, with None before each record but the first."""
    rows = _Rows(source)
    keys: set[str] = set()
    begun = moved = False
    for row in rows:
        text = row[1]
        if header(text):
            block = rows.headers_from(row)
            found = {key for _, text in block if (key := known_key(text))}
            closing = found == {"result"} and "result" not in keys and rows.next_is_blank()
            if found & keys or (found and moved and not closing):
                yield None
                keys, moved = set(), False
            keys, begun = keys | found, begun or bool(found)
            yield from block
            continue
        if ":" in text and is_board_line(text):
            begun = True
        elif begun and not moved and text.strip() and not DECORATION.match(text):
            moved = True
        yield row
        if "{" in text and ends_in_note(text):
            yield from rows.rest_of_note()
