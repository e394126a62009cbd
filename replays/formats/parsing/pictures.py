"""The boards that fc-solve prints: reading them, and holding them against the game."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from ....engine import Board, Card, Place
from ....engine.notation import ByPlace
from ....engine.places import CELLS, HOME, PILES
from ....engine.wording import quote
from .board_by_row import columns
from .interface import FileLine, malformed
from .words import WORD
from .written_board import SLOT, WrittenBoard, card_at, foundations_in

CELL_RULE = re.compile(r"\s*---(?:\s---){0,3}\s*$")
PILE_RULE = re.compile(r"\s*--(?:\s+--){3,}\s*$")

_FOUNDATION = re.compile(r"[HCDS]-\w", re.I)
_ALIGN = "A picture's columns are 4 characters wide. Keep its spaces, or run fc-solve with -p -t."


def read_board(rows: Sequence[FileLine]) -> WrittenBoard:
    """A printed board, by pile or as a picture."""
    rule = next((n for n, (_, text) in enumerate(rows) if PILE_RULE.match(text)), None)
    if rule is not None:
        return _picture(rows, rule)
    layout = WrittenBoard()
    for row in rows:
        if not layout.take(row):
            word = row[1].strip()
            raise malformed(
                f"cannot read {quote(word)} as part of an fc-solve solution",
                row[0],
                row[1].index(word) + 1,
                "Leave only what fc-solve printed.",
            )
    return layout


def _picture(rows: Sequence[FileLine], rule: int) -> WrittenBoard:
    layout = WrittenBoard(rows[0][0], cell_count=0)
    # The rule above the piles shows how far a pasted picture was indented.
    indent = rows[rule][1].index("-") - 1
    held: list[Card | None] = []
    for line, text in rows[:rule]:
        if CELL_RULE.match(text):
            slots = len(text.split())
            if len(held) > slots:
                raise malformed("a card lies outside the cells", line - 1, hint=_ALIGN)
            layout.cells += (held + [None] * slots)[:slots]
            held = []
            continue
        if held:
            break
        home = _FOUNDATION.search(text)
        if home:
            layout.home += foundations_in(line, text, home.start())
        held = _slots(line, text[: home.start()] if home else text, indent)
    if held:
        raise malformed("a row of cells has no rule below it", layout.line, hint=_ALIGN)
    layout.cell_count = len(layout.cells)
    width, below = len(rows[rule][1].split()), rows[rule + 1 :]
    piles = columns([_slots(*row, indent) for row in below], [line for line, _ in below])
    layout.piles = piles + [()] * (width - len(piles))
    return layout


def _slots(line: int, text: str, indent: int) -> list[Card | None]:
    found: list[Card | None] = []
    for word in WORD.finditer(text):
        card = card_at(line, word[0], word.start() + 1)
        slot, over = divmod(word.end() - indent + 1, SLOT)
        if over or not 0 < slot <= len(CELLS):
            raise malformed(f"{card} stands in no column", line, word.start() + 1, _ALIGN)
        found += [*[None] * (slot - 1 - len(found)), card]
    return found


def _shown_cells(board: Board, shown: WrittenBoard) -> list[Card | None]:
    """The printed cells. If their blanks were lost, each card is taken to be where it was."""
    cells = shown.cells + [None] * (len(board.cells) - len(shown.cells))
    if shown.slotted:
        return cells
    left = [card for card in shown.cells if card]
    cells = []
    for card in board.cells:
        cells.append(card if card in left else None)
        if card and card in left:
            left.remove(card)
    return [card or (left.pop(0) if left else None) for card in cells] + list(left)


def _changes(
    board: Board, shown: WrittenBoard
) -> list[tuple[Place, Sequence[Card], Sequence[Card]]]:
    """Each pile and cell that differs, with what the board holds and what is printed."""
    piles = zip(PILES, board.piles, shown.piles, strict=False)
    changes: list[tuple[Place, Sequence[Card], Sequence[Card]]]
    changes = [(place, held, printed) for place, held, printed in piles if held != printed]
    for place, held, printed in zip_longest(CELLS, board.cells, _shown_cells(board, shown)):
        if held != printed:
            changes.append(
                (place or CELLS[-1], [held] if held else [], [printed] if printed else [])
            )
    return changes


def difference(board: Board, shown: WrittenBoard) -> str | None:
    """How a printed board departs from the true one, if it does."""
    for place, held, printed in _changes(board, shown):
        return f"{place.label} is printed as {_spelt(printed)}, but is {_spelt(held)}"
    if shown.foundations(board.rules.decks) != board.foundations:
        true = _spelt(board.cards_at(HOME))
        return f"the foundations are printed wrongly: they are {true}"
    return None


def _spelt(cards: Sequence[Card]) -> str:
    return " ".join(cards) or "empty"


def recover(board: Board, shown: WrittenBoard) -> ByPlace | None:
    """The move that would turn the board into the printed one, if one place lost cards."""
    changes = [(place, len(new) - len(old)) for place, old, new in _changes(board, shown)]
    lost = [(place, -growth) for place, growth in changes if growth < 0]
    gained = [place for place, growth in changes if growth > 0]
    if len(lost) != 1 or len(gained) > 1:
        return None
    source, count = lost[0]
    return ByPlace(source, gained[0] if gained else HOME, count)
