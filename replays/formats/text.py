"""The text record: headers, then every move, with notes in braces."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

import attrs

from ...engine import VARIANTS, Status, write_move
from ...engine.errors import near_miss, quote
from ...engine.rules import find_variant
from ...events.limits import MAX_EVENTS, check_text
from ..position import Position
from ..report import Report
from . import board, notes
from .base import MAX_TEXT_BYTES, Format, ReadOptions, RecordError, Row, malformed
from .headers import KEYS, header, known_key, split
from .layout import PILE, Layout
from .opening import Said, at_line, open_game
from .referee import Referee
from .words import (
    DECORATION,
    Script,
    as_move,
    holds_cards,
    holds_moves,
    skip_title,
    surely_cards,
    too_many_events,
)

_WIDTH = 78
_NUMBER = re.compile(r"#?\s*([0-9]{1,12}|[0-9]{1,3}(?:[, ][0-9]{3}){1,3})")
_LAST_NUMBER = re.compile(r"(?<![^\s,;])([0-9]{2,4})\.\s*$")


def write(position: Position) -> str:
    """The line up to this position, with its notes."""
    start = position.game.start
    variant, cells = VARIANTS[start.variant], start.board.rules.cells
    headers = {
        "Variant": variant.title,
        "Deal": start.deal,
        "Cells": None if cells == variant.rules.cells else cells,
        "Player": start.player,
        "Date": start.date,
        "Result": position.status,
    }
    lines = [
        f"{key}: {notes.write_header(str(value))}"
        for key, value in headers.items()
        if value is not None
    ]
    if start.deal is None:
        lines += board.lines(start.board)
    body: list[str] = []
    for word in _words(position):
        if body and len(body[-1]) + len(word) < _WIDTH:
            body[-1] += f" {word}"
        else:
            body.append(word)
    return "\n".join([*lines, "", *body] if body else lines) + "\n"


def _words(position: Position) -> Iterator[str]:
    before = position.game.start.board
    for step in position.steps():
        if move := step.move:
            yield write_move(before, move)
        yield from map(notes.write_note, step.notes)
        before = step.board


@attrs.define
class _Record:
    said: Said = attrs.Factory(Said)
    script: Script = attrs.Factory(Script)
    # Each note, after how many moves it stands.
    notes: list[tuple[int, str]] = attrs.Factory(list)
    result: tuple[Status, int] | None = None
    keys: set[str] = attrs.Factory(set)
    warnings: list[str] = attrs.Factory(list)

    def take_header(self, line: int, key: str, value: str) -> None:
        said, value = self.said, notes.read_header(value)
        if key in self.keys:
            hint = "Give it once; leave a blank line between records."
            raise malformed(f"the header {key.title()}: is given twice", line, hint=hint)
        with at_line(line):
            check_text(f"{key}: {value}" if key not in KEYS else value)
            if key not in KEYS:
                self._take_unknown(line, key, value)
                return
            self.keys.add(key)
            if key in ("player", "date"):
                setattr(said, key, value or None)
            elif key == "variant":
                said.variant = find_variant(value)
            elif key == "deal":
                said.deal, said.line = _number(key, value, line), line
            elif key == "cells":
                said.cells = _number(key, value, line)
                VARIANTS["freecell"].with_cells(said.cells)
            elif value.lower() in set(Status):
                self.result = Status(value.lower()), line
            else:
                hint = "A result is won, lost or playing."
                raise malformed(f"cannot read {quote(value)} as a result", line, hint=hint)

    def _take_unknown(self, line: int, key: str, value: str) -> None:
        name = quote(key.title() + ":")
        if get_close_matches(key, KEYS, cutoff=0.74):
            hint = near_miss(key, map(str.title, KEYS))
            raise malformed(f"there is no header {name}", line, hint=hint)
        self.notes.append((0, f"{key.title()}: {value}".strip()))
        self.warnings.append(f"the unknown header {name} on line {line} was kept as a note")

    def take_moves(self, row: Row, rest: Iterator[Row]) -> None:
        """Take a line's moves and notes, and from `rest` any lines that a note runs on to."""
        (line, text), start = row, 0
        while (brace := text.find("{", start)) >= 0:
            self.script.add(line, text[start:brace], start)
            opened, pieces, start = line, [], brace + 1
            while (end := notes.note_end(text, start)) is None:
                pieces.append(text[start:])
                following = next(rest, None)
                if following is None:
                    hint = "End it with }. Inside a note, write \\} for a brace."
                    raise malformed("this note is never closed", opened, brace + 1, hint)
                (line, text), start = following, 0
            self._take_note(opened, "\n".join([*pieces, text[start:end]]))
            start = end + 1
        self.script.add(line, text[start:], start)

    def _take_note(self, line: int, inside: str) -> None:
        if note := notes.read_note(inside):
            with at_line(line):
                check_text(note)
            self.notes.append((len(self.script.words), note))
            if len(self.notes) >= MAX_EVENTS:
                raise too_many_events(line)
        if notes.has_opening_brace(inside) and len(self.warnings) < 10:
            self.warnings.append(f"the note on line {line} holds a {{: a }} may be missing")


def _number(key: str, value: str, line: int) -> int:
    if match := _NUMBER.fullmatch(value):
        return int(re.sub("[, ]", "", match[1]))
    hint = f"Write a whole number, as in {key.title()}: 4."
    raise malformed(f"cannot read {quote(value)} as a number", line, hint=hint)


def _begins(text: str) -> bool:
    return bool(known_key(text)) or board.is_board_line(text)


def _parse(rows: Sequence[Row]) -> _Record:
    record, layout = _Record(), Layout()
    first = next((n for n, (_, text) in enumerate(rows) if _begins(text) or "{" in text), None)
    if first is None or not _begins(rows[first][1]):
        # With no headers, only what stands above a blank line can be a title.
        moves = next((n for n, (_, text) in enumerate(rows) if holds_moves(text)), 0)
        top = rows[: moves if first is None else min(first, moves)]
        first = max((n for n, (_, text) in enumerate(top) if not text.strip()), default=0)
    while first and header(rows[first - 1][1]):
        first -= 1
    record.said.assumed = skip_title(rows[:first])
    rest, script = iter(rows[first:]), record.script
    for row in rest:
        line, text = row
        if not script.words:
            if not text.strip() or DECORATION.match(text) or layout.take(row):
                continue
            if found := header(text):
                record.take_header(line, *found)
                continue
            if surely_cards(text.partition("{")[0]):
                hint = "In a text record, start each pile of a board with a colon."
                raise malformed("these are cards where moves should be", line, hint=hint)
        elif ":" in text and (found := header(text)) and found[0] == "result":
            record.take_header(line, *found)
            continue
        record.take_moves(row, rest)
    line, text = next((row for row in reversed(rows) if row[1].strip()), (0, ""))
    last = None if header(text) else _LAST_NUMBER.search(text)
    if last and as_move(last[1]) and int(last[1]) != len(script.words) + 1:
        record.warnings.append(f"{last[1]}. on line {line} was taken for a move number, not a move")
    record.said.layout = layout if layout.line else None
    return record


def read(rows: Sequence[Row], options: ReadOptions) -> Report:
    record = _parse(rows)
    words = record.script.words
    referee = Referee(open_game(record.said, options, map(as_move, words)), record.script.locate)
    referee.warnings += record.warnings
    try:
        for at, note in record.notes:
            referee.play(words[referee.written : at])
            referee.note(note)
        referee.play(words[referee.written :])
        if record.result:
            referee.check_result(*record.result)
    except RecordError as error:
        return referee.report(error)
    return referee.report()


def _recognises(head: Sequence[str]) -> bool:
    if any(known_key(text) in ("variant", "deal") for text in head):
        return True
    piles = any(map(board.is_board_line, head))
    if any(map(known_key, head)) and not any(map(surely_cards, head)):
        return not any(re.match(r"\s*#[0-9]", text) for text in head)
    if piles and any(known_key(text) in ("cells", "result") for text in head):
        return True
    # Moves below a board; a pile such as `2C 4H` spells moves too, so those do not count.
    last = max((n for n, text in enumerate(head) if PILE.match(text)), default=len(head))
    return any(holds_moves(text) and not holds_cards(text) for text in head[last + 1 :]) or (
        piles and any(map(known_key, head)) and last < len(head)
    )


FORMAT = Format(
    name="text", recognises=_recognises, split=split, read=read, max_bytes=MAX_TEXT_BYTES
)
