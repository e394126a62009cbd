"""A lone board: a pile on each line as fc-solve and PySolFC write it, or else by row."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import attrs

from ...engine import InputError
from ...engine.variants import find_variant
from ..auditing.referee import Referee
from ..auditing.report import RecordError, Report
from ..game import Position
from ..read_options import ReadOptions
from .parsing.board_text import MAX_BOARD_BYTES, board_lines, is_board_line, parse_board
from .parsing.caveats import left_out
from .parsing.interface import FileLine, Format, Writer
from .parsing.opening import Declared, open_game
from .parsing.words import DEAL_TITLE, holds_cards, surely_cards
from .parsing.written_board import (
    FOUNDATIONS,
    FREECELLS,
    PILE,
)


def write(position: Position) -> str:
    """The position as fc-solve takes it."""
    return "\n".join(board_lines(position.board)) + "\n"


def _caveats(position: Position) -> Iterator[str]:
    """The options that the board needs, if without them it is taken for another game's."""
    yield from left_out(position, (), 0)
    variant, cells = position.game.start.variant, position.board.rules.cells
    with suppress(RecordError):
        report = _read(None, list(enumerate(board_lines(position.board), 1)), ReadOptions())
        if (report.variant, report.cells) == (variant, cells):
            return
    yield f"a board does not name its rules; read this one with `variant={variant}` `cells={cells}`"


def _read(shape: str | None, rows: Sequence[FileLine], options: ReadOptions) -> Report:
    variant = find_variant(options.variant) if options.variant else None
    layout = parse_board(rows, variant, shape)
    titles = (DEAL_TITLE.match(text) for line, text in rows if line < (layout.line or 0))
    if (title := next(filter(None, titles), None)) and options.deal is None:
        # Like a deal that is given, a title's number is taken only if the cards are that deal's.
        with suppress(InputError):
            numbered = attrs.evolve(options, deal=int(title[1].replace(",", "")[:20]))
            return Referee(open_game(Declared(layout=layout), numbered)).report()
    return Referee(open_game(Declared(layout=layout), options)).report()


def _recognises(head: Sequence[str]) -> bool:
    return any(is_board_line(text) or surely_cards(text) for text in head)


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
    writer=Writer(write=write, order=40, extensions=(".board",), caveats=_caveats),
    max_bytes=MAX_BOARD_BYTES,
)
FORMATS = (_BOARD, _by("piles", "pile"), _by("rows", "row"))
