"""A board written by row, so that each pile is a column of the text."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ....engine import Card, Variant
from .interface import FileLine, malformed
from .words import WORD
from .written_board import Pile, WrittenBoard, card_or_gap

Grid = list[list[Card | None]]

_FIELD_END = re.compile("[\t,;]")


def lay_out(
    layout: WrittenBoard, rows: Sequence[FileLine], variant: Variant | None, sure: bool
) -> bool:
    """Fill in the piles, if these lines have the shape of rows or are `sure` to be."""
    grid = [[card_or_gap(line, word) for word in WORD.finditer(text)] for line, text in rows]
    if not grid:
        return False
    widths = (variant.rules.piles,) if variant else (8, 10)
    cards = [card for row in grid for card in row if card]
    width = len(grid[0])
    full = all(len(row) == width for row in grid[:-1]) and len(grid[-1]) <= width
    dealt = len(cards) + len(layout.cells) - layout.cells.count(None) in (52, 104)
    aligned = by_fields(rows, grid) or by_position(rows, grid)
    if aligned and len(aligned[0]) in widths and has_gaps(aligned) and _hangs_together(aligned):
        grid = aligned
    elif (
        width in (8, 10, *widths)
        and full
        and dealt
        and not layout.cards_home
        and len(grid) not in widths
    ):
        if _deal_to_cells(layout, grid, variant):
            grid.pop()
    elif not sure and not any(None in row for row in grid):
        return False
    layout.piles = columns(grid, [line for line, _ in rows])
    layout.assumed.append("the board is written by row")
    return True


def columns(grid: Grid, lines: Sequence[int]) -> list[Pile]:
    """The piles that rows of cards and gaps show."""
    piles: list[list[Card]] = [[] for _ in range(max(map(len, grid), default=0))]
    for depth, row in enumerate(grid):
        for pile, card in zip(piles, row, strict=False):
            if card and len(pile) < depth:
                hint = "Keep each pile's cards in one column, from the top row down."
                raise malformed(f"{card} lies below a gap in its column", lines[depth], hint=hint)
            if card:
                pile.append(card)
    return list(map(tuple, piles))


def _deal_to_cells(layout: WrittenBoard, grid: Grid, variant: Variant | None) -> bool:
    """In Seahaven and Eight Off, a short last row is the cards dealt to the cells."""
    slots = variant.dealt_cells if variant else (1, 2) if len(grid[0]) == 10 else ()
    if any(layout.cells) or len(grid[-1]) != len(slots):
        return False
    held = dict(zip(slots, grid[-1], strict=True))
    layout.cells = [held.get(slot) for slot in range(max(slots) + 1)]
    return True


def by_fields(rows: Sequence[FileLine], grid: Grid) -> Grid | None:
    """As a spreadsheet saves rows: an empty field is a gap."""
    table = [[bool(WORD.search(field)) for field in _FIELD_END.split(text)] for _, text in rows]
    if list(map(sum, table)) != list(map(len, grid)):
        return None
    return _spread(grid, table)


def by_position(rows: Sequence[FileLine], grid: Grid) -> Grid | None:
    """As a fixed-width font shows rows: words that overlap share a column."""
    spans = [[word.span() for word in WORD.finditer(text.expandtabs())] for _, text in rows]
    ends: list[int] = []
    for start, end in sorted({span for row in spans for span in row}):
        if ends and start < ends[-1]:
            ends[-1] = max(ends[-1], end)
        else:
            ends.append(end)
    if len(ends) > 10:
        return None
    table = [
        [any(left < end <= right for _, end in row) for left, right in pairwise([0, *ends])]
        for row in spans
    ]
    return _spread(grid, table) if list(map(sum, table)) == list(map(len, grid)) else None


def _spread(grid: Grid, table: list[list[bool]]) -> Grid:
    width, spread = max(map(len, table)), []
    for row, filled in zip(grid, table, strict=True):
        cards = iter(row)
        spread.append([next(cards) if here else None for here in filled])
        spread[-1] += [None] * (width - len(filled))
    return spread


def has_gaps(grid: Grid) -> bool:
    return any(card and not left for row in grid for left, card in pairwise(row))


def _hangs_together(grid: Grid) -> bool:
    pairs = (pair for upper, lower in pairwise(grid) for pair in zip(upper, lower, strict=True))
    return all(above or not below for above, below in pairs)
