"""A lone board: a pile on each line as fc-solve and PySolFC write it, or else by row."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import attrs

from ....engine.variants import find_variant
from ...auditing.referee import Referee
from ...auditing.report import RecordError, Report
from ...games.game import Position
from ...read_options import ReadOptions
from ..parsing.board_text import MAX_BOARD_BYTES, board_lines, is_board_line, parse_board
from ..parsing.caveats import left_out
from ..parsing.headers import header, known_key
from ..parsing.interface import FileLine, Format
from ..parsing.opening import Declared, asked_for, expected_shape, open_game
from ..parsing.rule_headers import RULE_KEYS, declare, rule_headers
from ..parsing.spellings import holds_a_deck
from ..parsing.words import DEAL_TITLE, holds_cards, surely_cards
from ..parsing.written_board import (
    FOUNDATIONS,
    FREECELLS,
    PILE,
)
from ..writing import Writer


def write(position: Position) -> str:
    """The position as fc-solve takes it, and its rules if the cards do not show them.

    They come last, because fc-solve reads no further than the piles.
    """
    start, lines = position.game.start, board_lines(position.board)
    with suppress(RecordError):
        report = _read(None, list(enumerate(lines, 1)), ReadOptions())
        shown = (report.variant, report.cells, None)
        if shown == (start.variant, start.board.rules.cells, start.house_rules):
            return "\n".join(lines) + "\n"
    lines += [f"{key}: {value}" for key, value in rule_headers(start).items() if value is not None]
    return "\n".join(lines) + "\n"


def _read(shape: str | None, rows: Sequence[FileLine], options: ReadOptions) -> Report:
    declared, cards = Declared(), []
    for line, text in rows:
        if known_key(text) in RULE_KEYS and (found := header(text)):
            declare(declared, line, found[0], found[1].strip())
        else:
            cards.append((line, text))
    variant = declared.variant or (find_variant(options.variant) if options.variant else None)
    expected = expected_shape(variant, declared.house_rules or asked_for(options))
    layout = declared.layout = parse_board(cards, expected, shape)
    titles = (DEAL_TITLE.match(text) for line, text in rows if line < (layout.line or 0))
    if (title := next(filter(None, titles), None)) and options.deal is None:
        declared.claimed_deal = int(title[1].replace(",", "")[:20])
    return Referee(open_game(declared, options)).report()


def _recognises(head: Sequence[str]) -> bool:
    return any(is_board_line(text) or surely_cards(text) for text in head) or holds_a_deck(head)


def _starts_game() -> Callable[[str], bool]:
    """Another board begins where the line that began the first, foundations or cells, recurs."""
    opener: re.Pattern[str] | None = None
    begun = False

    def starts(text: str) -> bool:
        nonlocal opener, begun
        if opener and begun and opener.match(text):
            begun = False
            return True
        if PILE.match(text) or holds_cards(text.partition(":")[0]):
            begun = True
        elif not begun and not opener:
            opener = next((kind for kind in (FOUNDATIONS, FREECELLS) if kind.match(text)), None)
        return False

    return starts


def _by(name: str, shape: str) -> Format:
    """For a board whose shape could be read either way. It is never detected, only asked for."""
    return attrs.evolve(
        _BOARD, name=name, read=partial(_read, shape), recognises=lambda head: False, writer=None
    )


_BOARD = Format(
    name="board",
    order=70,
    recognises=_recognises,
    starts_game=_starts_game,
    read=partial(_read, None),
    writer=Writer(
        write=write,
        order=40,
        extensions=(".board",),
        caveats=lambda position: left_out(position, (), 0),
    ),
    max_bytes=MAX_BOARD_BYTES,
)
FORMATS = (_BOARD, _by("piles", "pile"), _by("rows", "row"))
