"""A lone board: a pile on each line as fc-solve and PySolFC write it, or else by row."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import attrs

from ...engine import Board, InputError, Suit, Variant
from ...engine.cards import RANKS
from ...engine.variants import find_variant
from ...engine.wording import plural
from ..position import Position
from ..report import Check, Fault, Report
from . import rows as by_row
from .base import Format, ReadOptions, RecordError, Row, malformed
from .layout import FOUNDATIONS, FREECELLS, PILE, SLOT, Layout, Pile, cards_in, is_gap, usual_piles
from .opening import Said, open_game
from .referee import Referee
from .standard import HEADER
from .words import DECORATION, WORD, holds_cards, skip_title, surely_cards

MAX_BOARD_BYTES = 100_000

_NUMBERED = re.compile(r"\s*(?:(?:pile|col|column|stack)\s*)?([0-9]{1,2})\s*:", re.I)
_SUIT_ORDER = (Suit.HEARTS, Suit.CLUBS, Suit.DIAMONDS, Suit.SPADES)


def lines(board: Board) -> list[str]:
    """The board by pile. Every cell fills a slot, which tells a reader how many there are."""
    home = [
        f"{suit.letter}-{('0' + RANKS)[board.foundations[suit][deck]]}"
        for deck in range(board.rules.decks)
        for suit in _SUIT_ORDER
    ]
    return [
        f"Foundations: {' '.join(home)}",
        "Freecells:" + "".join((card or "-").rjust(SLOT) for card in board.cells),
        *(" ".join((":", *pile)) for pile in board.piles),
    ]


def write(position: Position) -> str:
    """The position as fc-solve takes it."""
    return "\n".join(lines(position.board)) + "\n"


def options_to_read_back(position: Position) -> str | None:
    """The options that `write`'s board needs, if without them it is taken for another game's."""
    variant, cells = position.game.start.variant, position.board.rules.cells
    with suppress(RecordError):
        report = _read(None, list(enumerate(lines(position.board), 1)), ReadOptions())
        if (report.variant, report.cells) == (variant, cells):
            return None
    return f"--variant {variant} --cells {cells}"


def is_board_line(text: str) -> bool:
    """Whether a line is the foundations, the cells, or a pile with its colon."""
    return bool(PILE.match(text) or FOUNDATIONS.match(text) or FREECELLS.match(text))


def _without_numbers(rows: Sequence[Row]) -> list[Row]:
    """Turn `1: KH QC` into `: KH QC`, if the numbers run in order."""
    found = [_NUMBERED.match(text) for _, text in rows]
    numbers = [int(match[1]) for match in found if match]
    if len(numbers) < 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return list(rows)
    return [
        (line, ":".rjust(match.end()) + text[match.end() :] if match else text)
        for (line, text), match in zip(rows, found, strict=True)
    ]


def parse(rows: Sequence[Row], variant: Variant | None, shape: str | None = None) -> Layout:
    """The cards in these lines. `shape` is `pile` or `row` when the user has said which."""
    rows = _without_numbers([row for row in rows if not DECORATION.match(row[1])])
    starts = (n for n, (_, text) in enumerate(rows) if is_board_line(text) or holds_cards(text))
    first = next(starts, None)
    if first is None:
        raise RecordError(Fault(Check.MALFORMED, "there are no cards here to make a board of"))
    layout = Layout(rows[first][0], assumed=skip_title(rows[:first]))
    body = [row for row in rows[first:] if PILE.match(row[1]) or not layout.take(row)]
    filled = [row for row in body if WORD.search(row[1])]
    colons = any(PILE.match(text) for _, text in filled)
    piled = shape == "pile" or colons or _has_lone_gap(filled)
    if not piled and by_row.lay_out(layout, filled, variant, sure=shape == "row"):
        return layout
    layout.piles = [_pile(row) for row in filled]
    needed = variant.rules.piles if variant else usual_piles(layout.decks, filled)
    if len(filled) < needed:
        _add_empty_piles(layout, body, needed - len(filled))
    return layout


def _has_lone_gap(rows: Sequence[Row]) -> bool:
    return any(is_gap(text.strip()) for _, text in rows)


def _pile(row: Row) -> Pile:
    line, text = row
    colon = PILE.match(text)
    start = colon.end() if colon else 0
    return () if is_gap(text[start:].strip()) else cards_in(line, text, start)


def _add_empty_piles(layout: Layout, body: Sequence[Row], missing: int) -> None:
    """Let blank lines stand for the missing piles, if there is just one way for them to."""
    blanks, piles = [], 0  # for each blank line, how many piles are above it
    for _, text in body:
        if WORD.search(text):
            piles += 1
        else:
            blanks.append(piles)
    above = [at for at in blanks if at < piles]
    between = [at for at in above if at]
    if len(between) == missing:
        chosen = between
    elif len(above) == missing or (len(above) > missing and len(set(above)) == 1):
        chosen = above[:missing]
    elif not layout.named or len(blanks) < missing:
        return  # a pile was more likely lost than emptied
    elif len(above) < missing:
        chosen = blanks[:missing]
    else:
        raise malformed(
            f"the board lacks {plural(missing, 'pile')}, and has {len(above)} blank lines:"
            " it is not clear which of them are empty piles",
            layout.line,
            hint="Write a lone : for each empty pile.",
        )
    for at in reversed(chosen):
        layout.piles.insert(at, ())
    places = ", ".join(str(at + n) for n, at in enumerate(chosen, 1))
    layout.assumed.append(f"blank lines stand for empty piles ({places})")


def _read(shape: str | None, rows: Sequence[Row], options: ReadOptions) -> Report:
    variant = find_variant(options.variant) if options.variant else None
    layout = parse(rows, variant, shape)
    titles = (HEADER.match(text) for line, text in rows if line < (layout.line or 0))
    if (title := next(filter(None, titles), None)) and options.deal is None:
        # Like --deal, a title's number is taken only if the cards are that deal's.
        with suppress(InputError):
            numbered = attrs.evolve(options, deal=int(title[1].replace(",", "")[:20]))
            return Referee(open_game(Said(layout=layout), numbered)).report()
    return Referee(open_game(Said(layout=layout), options)).report()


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


def _format(name: str, shape: str | None) -> Format:
    return Format(
        name=name,
        recognises=_recognises,
        starts_game=_starts_game,
        read=partial(_read, shape),
        max_bytes=MAX_BOARD_BYTES,
    )


FORMAT = _format("board", None)
# For a board whose shape could be read either way.
BY_PILE, BY_ROW = _format("piles", "pile"), _format("rows", "row")
