"""The text record: headers, then every move, with notes in braces and variations in brackets."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import dropwhile, takewhile

from ....engine.wording import near_miss, quote
from ....events.limits import check_text
from ...read_options import ReadOptions
from ..boards.board import labelled_board, parse_board
from ..boards.cards import holds_a_deck, respelt
from ..format import MAX_TEXT_BYTES, FileLine, Format, at_line, malformed
from ..headers import (
    RULE_KEYS,
    SPELT_KEYS,
    ends_in_note,
    header,
    is_known,
    known_key,
    read_header,
    split_at_headers,
    take_header,
)
from ..remarks import greeting_length
from ..words import (
    DEAL_TITLE,
    PILE,
    holds_cards,
    holds_moves,
    is_board_line,
    may_be_card,
    skip_title,
    surely_cards,
)
from ..writing import Writer, with_blank_line
from ..written import WrittenBoard, WrittenGame
from .text_moves import MoveText
from .text_writer import line_caveats, line_contents, write_game, write_line

_MOST_WARNINGS = 10
_BROKEN_HEADER = re.compile(r"\W*(variant|cells|result)\b", re.I)


class _Record:
    """A text record while it is being parsed."""

    def __init__(self, commands: bool) -> None:
        self.game = WrittenGame()
        self.moves = MoveText(self.game, self.warn, commands)
        self.keys: set[str] = set()

    def take_header(self, lineno: int, key: str, value: str) -> None:
        if not is_known(key, value):
            self._take_unknown(lineno, key, read_header(value))
        elif key in self.keys:
            hint = "Give it once; leave a blank line between records."
            raise malformed(f"the header {key.title()}: is given twice", lineno, hint=hint)
        else:
            self.keys.add(key)
            take_header(self.game, lineno, key, value)

    def _take_unknown(self, lineno: int, key: str, value: str) -> None:
        _refuse_misspelt(lineno, key)
        with at_line(lineno):
            check_text(f"{key}: {value}")
        name = quote(key.title() + ":")
        self.moves.take_header_as_note(f"{key.title()}: {value}".strip())
        if key == "rules":
            self.warn(f"line {lineno} was kept as a note: write house rules as in empty-pile=kings")
        elif key == "solver":
            self.warn(
                f"line {lineno} was kept as a note: write Solver: yes, or Solver: from move 9"
            )
        else:
            self.warn(f"the unknown header {name} on line {lineno} was kept as a note")

    def warn(self, warning: str) -> None:
        if len(self.game.warnings) < _MOST_WARNINGS:
            self.game.warnings.append(warning)


def _refuse_misspelt(lineno: int, key: str) -> None:
    if get_close_matches(key, SPELT_KEYS, cutoff=0.74):
        hint = near_miss(key, map(str.title, SPELT_KEYS))
        raise malformed(f"there is no header {quote(key.title() + ':')}", lineno, hint=hint)


def _title_length(rows: Sequence[FileLine]) -> int:
    for length, (_, text) in enumerate(rows):
        if known_key(text) or is_board_line(text):
            return length
        if "{" in text and ends_in_note(text):
            break
    # With no headers, only what stands above a blank line can be a title.
    moves = next((n for n, (_, text) in enumerate(rows) if holds_moves(text) or "{" in text), 0)
    blank = max((n for n, (_, text) in enumerate(rows[:moves]) if not text.strip()), default=0)
    return blank + greeting_length(
        list(takewhile(lambda row: not header(row[1]), rows[blank:moves]))
    )


def _check_title(rows: Sequence[FileLine]) -> list[str]:
    """A mistyped header must not pass for a title."""
    for lineno, text in rows:
        if found := header(text):
            _refuse_misspelt(lineno, found[0])
        elif found_key := _BROKEN_HEADER.match(text):
            hint = f"Start the line with {found_key[1].title()}: and then give the value."
            raise malformed(f"cannot read {quote(text.strip())} as a header", lineno, hint=hint)
    return skip_title(rows)


def _bare_board(rows: Sequence[FileLine], game: WrittenGame, options: ReadOptions) -> WrittenBoard:
    """A board without its colons, which is clear only if no moves follow: `2C 4H` is both."""
    body = [row for row in rows if not header(row[1])]
    for lineno, text in respelt(body)[0]:
        if holds_moves(text) and not holds_cards(text):
            hint = "In a text record, start each pile of a board with a colon."
            raise malformed("moves follow a board that is not marked as one", lineno, hint=hint)
    return parse_board(body, game.expected_variant(options))


def _take_apart(rows: Sequence[FileLine], options: ReadOptions, commands: bool) -> _Record:
    record, first = _Record(commands), _title_length(rows)
    board: list[FileLine] = []
    record.game.assumed = _check_title(rows[:first])
    rest, moves = iter(rows[first:]), record.moves
    for row in rest:
        lineno, text = row
        found = header(text)
        if found and (not moves.begun or found[0] == "result"):
            record.take_header(lineno, *found)
        elif moves.begun:
            moves.take(row, rest)
        elif not text.strip():
            continue
        elif is_board_line(text):
            board.append(row)
        elif _is_bare_board(text, rows) and not any(PILE.match(text) for _, text in board):
            for lineno, text in rest:
                if found := header(text):
                    record.take_header(lineno, *found)
            record.game.layout = _bare_board(rows[first:], record.game, options)
            return record
        else:
            moves.take(row, rest)
    record.game.layout = labelled_board(board) if board else None
    return record


def _is_bare_board(text: str, rows: Sequence[FileLine]) -> bool:
    if surely_cards(text.partition("{")[0]):
        return True
    # With the suit first, a line of cards may be nothing but moves: C8 H5 D4.
    if not may_be_card(text.split(None, 1)[0]) or text.lstrip()[0].isdigit():
        return False
    return holds_a_deck(list(takewhile(lambda text: "{" not in text, (t for _, t in rows[:50]))))


def parse_text(
    rows: Sequence[FileLine], options: ReadOptions, *, commands: bool = True
) -> WrittenGame:
    """Without `commands`, all that is in braces is a note."""
    record = _take_apart(rows, options, commands)
    record.moves.finish()
    return record.game


def _is_lone_board(first_lines: Sequence[str]) -> bool:
    """Whether there is only a board with headers under it, as one is exported."""
    below = list(dropwhile(is_board_line, filled := list(filter(str.strip, first_lines))))
    keys = set(map(known_key, below))
    return len(filled) > len(below) == len(keys) and None not in keys


def _recognises(first_lines: Sequence[str]) -> bool:
    keys = set(map(known_key, first_lines)) - {None}
    if keys and keys <= set(RULE_KEYS) and _is_lone_board(first_lines):
        return False
    if keys - {"player", "date"}:
        return True
    last_pile = max((n for n, text in enumerate(first_lines) if PILE.match(text)), default=None)
    if last_pile is None:
        return bool(keys) and not any(
            surely_cards(text) or DEAL_TITLE.match(text) for text in first_lines
        )
    below = first_lines[last_pile + 1 :]
    return bool(keys) or any(holds_moves(text) and not surely_cards(text) for text in below)


_TEXT: Format = Format(
    name="text",
    order=40,
    recognises=_recognises,
    split=split_at_headers,
    parse=parse_text,
    has_glyphs=True,
    writer=Writer(
        write=write_line,
        write_game=lambda game: _TEXT.within_limits(write_game(game)),
        order=20,
        extensions=(".txt",),
        followed=with_blank_line,
        caveats=line_caveats,
        contents=line_contents,
    ),
    max_bytes=MAX_TEXT_BYTES,
)
FORMATS = (_TEXT,)
