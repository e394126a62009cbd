"""The text record: headers, then every move, with notes in braces and variations in brackets."""

import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import dropwhile, takewhile

import attrs

from ....engine.wording import near_miss, quote
from ....events.limits import check_text
from ...auditing.report import RecordError
from ...read_options import ReadOptions
from .. import headers, lexer
from ..boards.board import labelled_board, parse_board
from ..boards.by_row import is_whole
from ..boards.cards import holds_a_deck, shows_cards
from ..format import MAX_TEXT_BYTES, FileLine, Format, at_line, cannot_read, malformed
from ..headers import header, known_key
from ..readings import CONVENTIONS, standard_readings
from ..remarks import greeting_length, is_remark
from ..writing import Writer, with_blank_line
from ..written import Reading, WrittenGame
from .text_moves import MoveText
from .text_writer import write

_MOST_BOARD_LINES = 200
# Fewer moves than this may win by luck, with automatic ones put in.
_LONG_GAME = 20
_WITH_AUTOMATIC_MOVES = [
    attrs.evolve(reading, must_win=True)
    for reading, way in zip(standard_readings(None), CONVENTIONS.values(), strict=True)
    if way.goes_unwritten
]
# Every unfinished board has one, so most records need no closer look.
_KING = re.compile(r"\b(?:k|13)[cdhs\u2660-\u2667]|[cdhs\u2660-\u2667](?:k|1[23])\b", re.I)
_BROKEN_HEADER = re.compile(r"\W*(variant|cells|result)\b", re.I)
_HOW_TO_WRITE = {
    "rules": "house rules as in empty-pile=kings",
    "solver": "Solver: yes, or Solver: from move 9",
}


def _take_header(moves: MoveText, seen: set[str], lineno: int, key: str, value: str) -> None:
    """A known header goes into the game, and any other is kept as a note."""
    if headers.is_known(key, value):
        if key in seen:
            hint = "Give it once; leave a blank line between records."
            raise malformed(f"the header {key.title()}: is given twice", lineno, hint=hint)
        seen.add(key)
        headers.take_header(moves.game, lineno, key, value)
        return
    _refuse_misspelt(lineno, key)
    with at_line(lineno):
        check_text(f"{key}: {headers.read_header(value)}")
    moves.take_header_as_note(f"{key.title()}: {headers.read_header(value)}".strip())
    if key in _HOW_TO_WRITE:
        moves.warn(f"line {lineno} was kept as a note: write {_HOW_TO_WRITE[key]}")
    else:
        name = quote(key.title() + ":")
        moves.warn(f"the unknown header {name} on line {lineno} was kept as a note")


def _refuse_misspelt(lineno: int, key: str) -> None:
    if get_close_matches(key, headers.SPELT_KEYS, cutoff=0.74):
        hint = near_miss(key, map(str.title, headers.SPELT_KEYS))
        raise malformed(f"there is no header {quote(key.title() + ':')}", lineno, hint=hint)


def _title_length(rows: Sequence[FileLine], bare: int | None) -> int:
    for length, (_, text) in enumerate(rows):
        if known_key(text) or lexer.is_board_line(text) or length == bare:
            return length
        if "{" in text and headers.ends_in_note(text):
            break
    # With no headers, only what stands above a blank line can be a title.
    moves = lexer.first_where(rows, lambda text: lexer.holds_moves(text) or "{" in text) or 0
    blank = max((n for n, (_, text) in enumerate(rows[:moves]) if not text.strip()), default=0)
    above_header = takewhile(lambda row: not header(row[1]), rows[blank:moves])
    return blank + greeting_length(list(above_header))


def _check_title(rows: Sequence[FileLine]) -> list[str]:
    """A mistyped header must not pass for a title."""
    for lineno, text in rows:
        if found := header(text):
            _refuse_misspelt(lineno, found[0])
        elif found_key := _BROKEN_HEADER.match(text):
            hint = f"Start the line with {found_key[1].title()}: and then give the value."
            raise cannot_read(text, "a header", lineno, hint=hint)
    return lexer.skip_title(rows)


def _start_of_bare_board(lines: Sequence[str]) -> int | None:
    """The first line of a board without colons, if no move or note stands above it."""
    top = lexer.above_notes(lines)
    if not _KING.search("\n".join(top)):
        return None
    unlabelled = ((n, text) for n, text in enumerate(top) if not lexer.is_board_line(text))
    found = ((n, text) for n, text in unlabelled if shows_cards(text) or lexer.holds_moves(text))
    first, text = next(found, (0, ""))
    is_board = lexer.surely_cards(text) or (shows_cards(text) and holds_a_deck(top[first:]))
    return first if is_board and not any(map(lexer.PILE.match, top)) else None


def _may_be_moves(text: str) -> bool:
    """`2C 4H` is both cards and moves. In capitals it is taken for cards."""
    cards = lexer.surely_cards(text) or (
        text.isupper() and all(map(lexer.may_be_card, lexer.WORD.findall(text)))
    )
    return "{" in text or (lexer.holds_moves(text) and not cards and not lexer.is_board_line(text))


def _end_of_bare_board(rows: Sequence[FileLine], first: int) -> int:
    """The moves begin where the deck is whole; or failing that, where the cards surely end."""
    top = rows[:_MOST_BOARD_LINES]
    ends = [n for n, (_, text) in enumerate(top) if n > first and _may_be_moves(text)]
    for end in ends:
        with suppress(RecordError):
            if is_whole(parse_board([row for row in top[:end] if not _is_prose(row[1])], None)):
                return end
    return next((end for end in ends if not shows_cards(top[end][1])), len(rows))


def _is_prose(text: str) -> bool:
    return bool(header(text)) or is_remark(text)


def _is_list(value: str) -> bool:
    """Whether a header's value is moves. `Moves: 85` is a count."""
    return len(value.split()) > 3 and lexer.holds_moves(value)


def parse_text(rows: Sequence[FileLine], options: ReadOptions, commands: bool) -> WrittenGame:
    """Without `commands`, all that is in braces is a note."""
    bare = _start_of_bare_board([text for _, text in rows[:_MOST_BOARD_LINES]])
    game, first = WrittenGame(), _title_length(rows, bare)
    moves, seen = MoveText(game, commands), set[str]()
    game.assumed, game.claimed_deal = _check_title(rows[:first]), lexer.deal_in_title(rows[:first])
    rows = rows[first:]
    last = 0 if bare is None else rows[_end_of_bare_board(rows, bare - first) - 1][0]
    board: list[FileLine] = []
    prose: list[int] = []
    rest = iter(rows)
    for row in rest:
        lineno, text = row
        found = header(text)
        if board and not moves.begun and not (found and found[1].strip()) and is_remark(text):
            prose.append(lineno)
        elif board and found and found[0] in ("moves", "solution") and _is_list(found[1]):
            moves.take((lineno, found[1].rjust(len(text))), rest)
        elif found and (not moves.begun or found[0] == "result"):
            _take_header(moves, seen, lineno, *found)
        elif moves.begun:
            moves.take(row, rest)
        elif lexer.is_board_line(text) or (lineno <= last and (board or text.strip())):
            board.append(row)
        elif text.strip():
            moves.take(row, rest)
    if board:
        variant = game.expected_variant(options)
        game.layout = labelled_board(board) if bare is None else parse_board(board, variant)
    if prose:
        game.assumed.append(f"the words below the board, from line {prose[0]}, are a remark")
    moves.finish()
    return game


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    """If the moves are not legal as they stand, they may be in standard notation."""
    game = parse_text(rows, options, commands=True)
    as_written = Reading(suffices=True)
    if game.variant is None and game.deal is None:
        chosen = standard_readings(options.reading)
        game.readings = chosen if options.reading else [as_written, *chosen]
    elif len(game.moves) >= _LONG_GAME:
        # Under these headers every move is to be written, so only a win shows that some were not.
        game.readings = [as_written, *_WITH_AUTOMATIC_MOVES]
    return game


def _is_lone_board(first_lines: Sequence[str]) -> bool:
    """Whether there is only a board with headers under it, as one is exported."""
    below = list(dropwhile(lexer.is_board_line, filled := list(filter(str.strip, first_lines))))
    keys = set(map(known_key, below))
    return len(filled) > len(below) == len(keys) and None not in keys


def _recognises(first_lines: Sequence[str]) -> bool:
    keys = set(map(known_key, first_lines)) - {None}
    if keys and keys <= set(headers.RULE_KEYS) and _is_lone_board(first_lines):
        return False
    if keys - {"player", "date"}:
        return True
    if (bare := _start_of_bare_board(first_lines)) is not None:
        below = first_lines[bare:]
        return _end_of_bare_board(list(enumerate(below)), 0) < len(below)
    piles = [n for n, text in enumerate(first_lines) if lexer.PILE.match(text)]
    if not piles:
        return bool(keys) and not any(
            lexer.surely_cards(text) or lexer.DEAL_TITLE.match(text) for text in first_lines
        )
    below = first_lines[piles[-1] + 1 :]
    return bool(keys) or any(
        lexer.holds_moves(text) and not lexer.surely_cards(text) for text in below
    )


FORMAT = Format(
    name="text",
    order=40,
    recognises=_recognises,
    split=headers.split_at_headers,
    parse=_parse,
    has_glyphs=True,
    writer=Writer(
        write=write, order=20, extensions=(".txt",), variations=True, followed=with_blank_line
    ),
    max_bytes=MAX_TEXT_BYTES,
)
