"""A board as lines of text, a pile on each or else by row: reading it, and spelling it."""

import re
from collections.abc import Sequence

from ....engine import Board, Suit, Variant
from ....engine.cards import RANKS
from ....engine.wording import plural
from ...auditing.report import RecordError
from ...games.findings import Check, Fault
from . import board_by_row, unlabelled
from .interface import FileLine, malformed
from .spellings import respelt
from .words import DECORATION, WORD, holds_cards, skip_title
from .written_board import (
    FOUNDATIONS,
    FREECELLS,
    PILE,
    SLOT,
    Pile,
    WrittenBoard,
    cards_in,
    is_gap,
    usual_piles,
)

MAX_BOARD_BYTES = 100_000

_NUMBERED = re.compile(r"\s*(?:(?:pile|col|column|stack)\s*)?([0-9]{1,2})\s*:", re.I)
_SUIT_ORDER = (Suit.HEARTS, Suit.CLUBS, Suit.DIAMONDS, Suit.SPADES)


def board_lines(board: Board) -> list[str]:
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


def is_board_line(text: str) -> bool:
    """Whether a line is the foundations, the cells, or a pile with its colon."""
    return bool(PILE.match(text) or FOUNDATIONS.match(text) or FREECELLS.match(text))


def _without_numbers(rows: Sequence[FileLine]) -> list[FileLine]:
    """Turn `1: KH QC` into `: KH QC`, if the numbers run in order."""
    found = [_NUMBERED.match(text) for _, text in rows]
    numbers = [int(match[1]) for match in found if match]
    if len(numbers) < 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return list(rows)
    return [
        (line, ":".rjust(match.end()) + text[match.end() :] if match else text)
        for (line, text), match in zip(rows, found, strict=True)
    ]


def labelled_board(rows: Sequence[FileLine]) -> WrittenBoard:
    """The cards in lines that are all `is_board_line`."""
    rows, assumed = respelt(rows)
    layout = WrittenBoard(assumed=assumed)
    for row in rows:
        layout.take(row)
    return layout


def parse_board(
    rows: Sequence[FileLine], variant: Variant | None, shape: str | None = None
) -> WrittenBoard:
    """The cards in these lines. `shape` is `pile` or `row` when the user has said which."""
    rows = _without_numbers([row for row in rows if not DECORATION.match(row[1])])
    rows, assumed = respelt(_without_cursor(rows))
    starts = (n for n, (_, text) in enumerate(rows) if is_board_line(text) or holds_cards(text))
    first = next(starts, None)
    if first is None:
        raise RecordError(Fault(Check.MALFORMED, "there are no cards here to make a board of"))
    layout = WrittenBoard(rows[first][0], assumed=skip_title(rows[:first]) + assumed)
    body = [row for row in rows[first:] if PILE.match(row[1]) or not layout.take(row)]
    filled = [row for row in body if WORD.search(row[1])]
    colons = any(PILE.match(text) for _, text in filled)
    bare = not colons and not layout.named
    if bare and shape != "pile" and (found := _grid(layout, filled, variant)):
        return found
    piled = shape == "pile" or colons or _has_lone_gap(filled)
    if not piled and board_by_row.lay_out(layout, filled, variant, sure=shape == "row"):
        return layout
    layout.piles = [_pile(row) for row in filled]
    if bare and (found := _patsolve(layout, body, variant)):
        return found
    needed = variant.rules.piles if variant else usual_piles(layout.decks, filled)
    if len(filled) < needed:
        _add_empty_piles(layout, body, needed - len(filled))
    return layout


def _without_cursor(rows: Sequence[FileLine]) -> Sequence[FileLine]:
    """A web game draws its cursor as `>`, in place of a space."""
    marked = [
        row for row in rows if row[1].count(">") == 1 and holds_cards(row[1].replace(">", " "))
    ]
    if len(marked) != 1:
        return rows
    return [(row[0], row[1].replace(">", " ")) if row in marked else row for row in rows]


def _grid(
    layout: WrittenBoard, filled: Sequence[FileLine], variant: Variant | None
) -> WrittenBoard | None:
    found = unlabelled.under_first_row(layout, filled)
    # A deal whose first row ends in the four aces is whole either way.
    dealt = found and found.cards_home == 4 and len(found.home) == 4 and all(found.cells)
    return None if dealt or (variant and variant.rules.piles != 8) else found


def _patsolve(
    layout: WrittenBoard, body: Sequence[FileLine], variant: Variant | None
) -> WrittenBoard | None:
    counts = (variant.rules.piles,) if variant else (8, 10)
    # Ten piles are whole too if the last is only aces, but these are far likelier to be home.
    aces = not variant and layout.piles and all(card.rank == 1 for card in layout.piles[-1])
    if len(layout.piles) in counts and unlabelled.is_whole(layout) and not aces:
        return None
    last = max((n for n, (_, text) in enumerate(body) if WORD.search(text)), default=0)
    with_blanks = [_pile(row) for row in body[: last + 1]]
    found = (
        unlabelled.with_extra_lines(layout, lines, variant) for lines in (with_blanks, layout.piles)
    )
    board = next(filter(None, found), None)
    # Cards that are all there, in no more lines than piles, are piles with blank ones between.
    return None if len(layout.piles) <= counts[0] and unlabelled.is_whole(layout) else board


def _has_lone_gap(rows: Sequence[FileLine]) -> bool:
    return any(is_gap(text.strip()) for _, text in rows)


def _pile(row: FileLine) -> Pile:
    line, text = row
    colon = PILE.match(text)
    start = colon.end() if colon else 0
    return () if is_gap(text[start:].strip()) else cards_in(line, text, start)


def _add_empty_piles(layout: WrittenBoard, body: Sequence[FileLine], missing: int) -> None:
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
