"""The headers and the notes in braces that a text record has, and other formats borrow."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import takewhile

from ...engine import VARIANTS, InputError, Status
from ...engine.house_rules import parse_house_rules
from ...engine.variants import find_variant
from ...events import Started, limits
from .format import FileLine, at_line, cannot_read, malformed
from .lexer import DECORATION, is_board_line
from .written import WrittenGame

# A header that is nearly one of these is taken for a slip.
SPELT_KEYS = ("variant", "deal", "cells", "player", "date", "result")
RULE_KEYS = ("variant", "cells", "rules")
KNOWN_KEYS = (*SPELT_KEYS, "rules", "solver")

# Three letters at least, so that a move by card such as `KS:empty` is not one. Nor is a link.
_HEADER = re.compile(r"\s*([A-Za-z][A-Za-z -]{1,28}[A-Za-z])\s*[:\uff1a](?!//)(.*)", re.S)
_MOVE_BY_CARD = re.compile(r"(?:^|\s)[atjqk][cdhs]$", re.I)
_RULES = ("rules", "rule", "house rules", "house-rules", "house rule")
_HOUSE_RULE = re.compile(r"\s*[A-Za-z][\w -]{0,30}=")
_SOLVER = re.compile(r"\s*(?:(yes)|no|from\s+move\s+([0-9]{1,7}))\.?\s*$", re.I)
_NUMBER = re.compile(r"#?\s*([0-9]{1,12}|[0-9]{1,3}(?:[, ][0-9]{3}){1,3})")
_NEXT_RULE = re.compile(r";|(?<=\w)\s+(?=[\w-]+\s*=)")
_MOST_HEADERS = 100
_LONGEST_NOTE = 6 * limits.MAX_TEXT

# The inside of a note up to its closing brace, or to the end of the line.
_INSIDE = re.compile(r"(?:[^\\}]+|\\.?)*+", re.S)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.S)
_CODE = re.compile(r"\\u([0-9a-fA-F]{4})")
# What would end a line, be trimmed, or act on a terminal.
_UNSAFE = "\\A\\s|\\s\\Z|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]"
_IN_NOTE = re.compile(_UNSAFE)
_IN_HEADER = re.compile(_UNSAFE + r"|\n|\\(?=u[0-9a-fA-F]{4})")


def header(text: str) -> tuple[str, str] | None:
    """A header's key, in lower case, and its value."""
    match = (":" in text or "\uff1a" in text) and _HEADER.match(text)
    if not match or _MOVE_BY_CARD.search(match[1]) or is_board_line(text):
        return None
    key = match[1].lower()
    return "rules" if key in _RULES and _HOUSE_RULE.match(match[2]) else key, match[2]


def is_known(key: str, value: str) -> bool:
    """`Rules: the usual` and `Solver: my own` say nothing that cardlog can use, so are notes."""
    needs = {"rules": _HOUSE_RULE, "solver": _SOLVER}.get(key)
    return bool(needs.match(value)) if needs else key in SPELT_KEYS


def known_key(text: str) -> str | None:
    found = header(text)
    return found[0] if found and is_known(*found) else None


def above_headers(lines: Iterable[str]) -> Iterator[str]:
    """The lines above a text record's first header or note, under which anything may be quoted."""
    return takewhile(lambda text: "{" not in text and not known_key(text), lines)


def take_headers(
    game: WrittenGame, rows: Iterable[FileLine], keys: Collection[str] = KNOWN_KEYS
) -> list[FileLine]:
    """Put the headers that have these keys into the game, and return the other rows."""
    rest = []
    for lineno, text in rows:
        if known_key(text) in keys and (found := header(text)):
            take_header(game, lineno, *found)
        else:
            rest.append((lineno, text))
    return rest


def take_header(game: WrittenGame, lineno: int, key: str, value: str) -> None:
    """Put the value of a known header into the game."""
    value = read_header(value)
    with at_line(lineno):
        limits.check_text(value)
        if key == "variant":
            game.variant = find_variant(value)
        elif key == "cells":
            game.cells = _number(key, value, lineno)
            VARIANTS["freecell"].with_cells(game.cells)
        elif key == "rules":
            game.house_rules = _house_rules(value.rstrip("."))
        elif key == "deal":
            game.deal, game.deal_line = _number(key, value, lineno), lineno
        elif key == "result":
            game.result = _result(value, lineno), lineno
        elif key == "solver":
            game.solver_from = _solver_from(value, lineno)
        else:
            setattr(game, key, value or None)


def _house_rules(value: str) -> dict[str, str]:
    # A key may have a space in it, so spaces part the rules only if nothing else reads.
    with suppress(InputError):
        return parse_house_rules(value.split(";"))
    return parse_house_rules(_NEXT_RULE.split(value))


def _number(key: str, value: str, lineno: int) -> int:
    if match := _NUMBER.fullmatch(value):
        return int(re.sub("[, ]", "", match[1]))
    raise cannot_read(
        value, "a number", lineno, hint=f"Write a whole number, as in {key.title()}: 4."
    )


def _result(value: str, lineno: int) -> Status:
    if value.lower() in set(Status):
        return Status(value.lower())
    raise cannot_read(value, "a result", lineno, hint="A result is won, lost or playing.")


def _solver_from(value: str, lineno: int) -> int | None:
    match = _SOLVER.match(value)
    if not match or not (match[1] or match[2]):
        return None
    if (first := int(match[2] or 1)) < 1:
        raise malformed("there is no move 0", lineno, hint="Moves are counted from 1.")
    return first - 1


def rule_headers(start: Started) -> dict[str, object]:
    """Each header's value, or None where it need not be written."""
    variant, cells = VARIANTS[start.variant], start.board.rules.cells
    return {
        "Variant": variant.title,
        "Cells": None if cells == variant.rules.cells else cells,
        "Rules": start.house_rules,
    }


def _code(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def write_note(text: str) -> str:
    """In braces. A `[%` at its start is escaped, as it would begin a command."""
    return "{" + _IN_NOTE.sub(_code, re.sub(r"[\\{}]|\A\[(?=%)", r"\\\g<0>", text)) + "}"


def read_note(inside: str) -> str:
    """A note's text, without the spaces that pad it."""
    text = inside.strip()
    if (len(text) - len(text.rstrip("\\"))) % 2:
        text = inside.lstrip()[: len(text) + 1]  # the last space was escaped
    return _ESCAPE.sub(lambda match: match[2] or chr(int(match[1], 16)), text)


def write_header(text: str) -> str:
    return _IN_HEADER.sub(_code, text)


def read_header(value: str) -> str:
    return _CODE.sub(lambda match: chr(int(match[1], 16)), value.strip())


def note_end(text: str, start: int = 0) -> int | None:
    """Where the note that is open at `start` closes, if it does on this line."""
    match = _INSIDE.match(text, start)
    return match.end() if match and match.end() < len(text) else None


def has_opening_brace(inside: str) -> bool:
    return "{" in inside and "{" in _ESCAPE.sub("", inside)


def ends_in_note(text: str, start: int = 0) -> bool:
    """Whether a note opens after `start` and is still open at the end of the line."""
    while (brace := text.find("{", start)) >= 0:
        end = note_end(text, brace + 1)
        if end is None:
            return True
        start = end + 1
    return False


def still_in_note(text: str, in_note: bool) -> bool:
    """Whether a note is open after this line, given whether one was before it. JSON has none."""
    end = note_end(text) if in_note else -1
    if end is None:
        return True
    return "{" in text and not text.lstrip().startswith('{"') and ends_in_note(text, end + 1)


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


def split_at_headers(source: Iterator[FileLine]) -> Iterator[FileLine | None]:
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
