"""A board written by row, so that each pile is a column of the text."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from math import gcd

import attrs

from ....engine import Card, Variant
from ....engine.cards import DECK
from ...auditing.report import RecordError
from ..format import FileLine, malformed
from ..lexer import WORD
from ..written import Pile, WrittenBoard
from .cards import card_or_gap

Grid = list[list[Card | None]]
_Cards = Sequence[Card | None]

_FIELD_END = re.compile("[\t,;]")
_CELLS, _WIDTH = 4, 8


def grid_of(rows: Sequence[FileLine]) -> Grid:
    return [[card_or_gap(lineno, word) for word in WORD.finditer(text)] for lineno, text in rows]


def take_rows(
    layout: WrittenBoard, rows: Sequence[FileLine], variant: Variant | None, sure: bool
) -> bool:
    """Fill in the piles, if these lines have the shape of rows or are `sure` to be."""
    grid = grid_of(rows)
    if not grid:
        return False
    widths = (variant.rules.piles,) if variant else (8, 10)
    cards = [card for row in grid for card in row if card]
    width = len(grid[0])
    full = all(len(row) == width for row in grid[:-1]) and len(grid[-1]) <= width
    dealt = len(cards) + len(layout.cells) - layout.cells.count(None) in (52, 104)
    is_deal = width in (8, 10, *widths) and full and dealt
    aligned = by_fields(rows, grid) or by_position(rows, grid)
    if aligned and len(aligned[0]) in widths and has_gaps(aligned) and _hangs_together(aligned):
        grid = aligned
    elif is_deal and not layout.cards_home and len(grid) not in widths:
        if not any(layout.cells) and (cells := dealt_to_cells(grid[-1], variant, width)):
            layout.cells = cells
            grid.pop()
    elif not sure and not any(None in row for row in grid):
        return False
    layout.piles = columns(grid, [lineno for lineno, _ in rows])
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


def dealt_to_cells(last: _Cards, variant: Variant | None, piles: int) -> list[Card | None]:
    """The cells, if a short `last` row is what Seahaven or Eight Off deals to them; else none."""
    slots = variant.dealt_cells if variant else (1, 2) if piles == 10 else ()
    held = dict(zip(slots, last, strict=True)) if len(last) == len(slots) else {}
    return [held.get(slot) for slot in range(max(held, default=-1) + 1)]


def by_fields(rows: Sequence[FileLine], grid: Grid) -> Grid | None:
    """As a spreadsheet saves rows: an empty field is a gap."""
    table = [[bool(WORD.search(field)) for field in _FIELD_END.split(text)] for _, text in rows]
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
    return _spread(grid, table)


def _spread(grid: Grid, table: list[list[bool]]) -> Grid | None:
    """The cards where the table is filled, if it has just as many places in each row."""
    if list(map(sum, table)) != list(map(len, grid)):
        return None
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


def under_first_row(layout: WrittenBoard, rows: Sequence[FileLine]) -> WrittenBoard | None:
    """The board, if these rows are a grid whose first holds four cells and four foundations."""
    with suppress(RecordError):
        grid = grid_of(rows)
        for aligned in filter(None, (by_fields(rows, grid), _by_pitch(rows, grid), grid)):
            if found := _split_grid(layout, aligned, rows, sure=aligned is not grid):
                return found
        if uneven := by_position(rows, grid):
            return _split_grid(layout, uneven, rows, sure=True)
    return None


def _split_grid(
    layout: WrittenBoard, grid: Grid, rows: Sequence[FileLine], sure: bool
) -> WrittenBoard | None:
    (top, *below), cards = grid, [card for card in grid[0] if card]
    if not below or max(map(len, below)) > _WIDTH:
        return None
    try:
        piles = columns(below, [lineno for lineno, _ in rows[1:]])
    except RecordError:
        return None
    piles += [()] * (_WIDTH - len(piles))
    partings = [(top[:_CELLS], top[_CELLS:])] if sure or len(top) == _WIDTH else []
    if not partings and max(map(len, below)) == _WIDTH:
        # The blanks were lost, or are not those of the columns: the deck must part the row.
        partings = [([*cards[:n]], [*cards[n:]]) for n in range(min(len(cards), _CELLS) + 1)]
    boards = [with_places(layout, piles, cells, tops) for cells, tops in partings]
    whole = [board for board in boards if is_whole(board) and board.decks == 1]
    if not whole:
        return None
    # Nothing but its width tells such a grid from a list of piles.
    full_rows = sum(len(row) == _WIDTH and None not in row for row in below)
    if whole[0].cards_home <= len(whole[0].home) and full_rows < 3 and not has_gaps(below):
        return None
    said = "the first row is the cells and the foundations"
    if len(whole) > 1:
        said += ", where an ace is home"
    whole[0].assumed = [*layout.assumed, "the board is written by row", said]
    return whole[0]


def _by_pitch(rows: Sequence[FileLine], grid: Grid) -> Grid | None:
    """Evenly spaced columns, which shows those that are empty from top to bottom too."""
    spans = [[word.span() for word in WORD.finditer(text.expandtabs())] for _, text in rows]
    for side in (0, 1):
        edges = [[span[side] - side for span in row] for row in spans]
        every = [edge for row in edges for edge in row]
        first = min(every)
        pitch = gcd(*(edge - first for edge in every))
        if pitch < 3 or (max(every) - first) // pitch >= _WIDTH:
            continue
        indent = max(max(every) // pitch - _WIDTH + 1, 0)
        placed = (
            {edge // pitch - indent: card for edge, card in zip(*pair, strict=True)}
            for pair in zip(edges, grid, strict=True)
        )
        return [[row.get(column) for column in range(_WIDTH)] for row in placed]
    return None


def with_places(
    layout: WrittenBoard, piles: Sequence[Pile], cells: _Cards, tops: _Cards
) -> WrittenBoard:
    home = [(top.suit, top.rank) for top in tops if top]
    return attrs.evolve(layout, piles=list(piles), cells=list(cells), home=home)


def is_whole(layout: WrittenBoard) -> bool:
    """Whether every card is there, as often as the others."""
    home = (Card.of(rank + 1, suit) for suit, height in layout.home for rank in range(height))
    held = Counter((*home, *filter(None, layout.cells), *(c for p in layout.piles for c in p)))
    return held == Counter(DECK * layout.decks)
