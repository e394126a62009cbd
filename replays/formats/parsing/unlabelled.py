"""Boards whose cells and foundations have no label. Only a whole deck shows that they are there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import gcd

import attrs

from ....engine import Card, Variant
from ....engine.cards import DECK
from ...auditing.report import RecordError
from .board_by_row import Grid, by_fields, by_position, columns, has_gaps
from .interface import FileLine
from .words import WORD
from .written_board import Pile, WrittenBoard, card_or_gap

_CELLS, _WIDTH = 4, 8


def is_whole(layout: WrittenBoard) -> bool:
    """Whether every card is there, as often as the others."""
    home = (Card.of(rank + 1, suit) for suit, height in layout.home for rank in range(height))
    held = Counter((*home, *filter(None, layout.cells), *(c for p in layout.piles for c in p)))
    return held == Counter(DECK * layout.decks)


def under_first_row(layout: WrittenBoard, rows: Sequence[FileLine]) -> WrittenBoard | None:
    """The board, if these rows are a grid whose first holds four cells and four foundations."""
    with suppress(RecordError):
        grid = [[card_or_gap(line, word) for word in WORD.finditer(text)] for line, text in rows]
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
        piles = columns(below, [line for line, _ in rows[1:]])
    except RecordError:
        return None
    piles += [()] * (_WIDTH - len(piles))
    readings = [(top[:_CELLS], top[_CELLS:])] if sure or len(top) == _WIDTH else []
    if not readings and max(map(len, below)) == _WIDTH:
        # The blanks were lost, or are not those of the columns: the deck must part the row.
        readings = [([*cards[:n]], [*cards[n:]]) for n in range(min(len(cards), _CELLS) + 1)]
    boards = [_with(layout, piles, cells, tops) for cells, tops in readings]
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


def _with(
    layout: WrittenBoard,
    piles: Sequence[Pile],
    cells: Sequence[Card | None],
    tops: Sequence[Card | None],
) -> WrittenBoard:
    home = [(top.suit, top.rank) for top in tops if top]
    return attrs.evolve(layout, piles=list(piles), cells=list(cells), home=home)


def with_extra_lines(
    layout: WrittenBoard, lines: Sequence[Pile], variant: Variant | None
) -> WrittenBoard | None:
    """The board, if it is patsolve's: the piles, a line of cells, then one of foundations."""
    return next(filter(is_whole, _extra_lines(layout, lines, variant)), None)


def _extra_lines(
    layout: WrittenBoard, lines: Sequence[Pile], variant: Variant | None
) -> Iterator[WrittenBoard]:
    for count in (variant.rules.piles,) if variant else (10, 8):
        piles, extra = lines[:count], lines[count:]
        if len(extra) not in (1, 2):
            continue
        # A lone extra line is the foundations if the blank one for the cells was lost.
        for cells, tops in [extra] if len(extra) == 2 else [(extra[0], ()), ((), extra[0])]:
            board = _with(layout, piles, cells, tops)
            if len(cells) > (variant.rules.cells if variant else _CELLS * board.decks):
                continue
            slots = variant.dealt_cells if variant else (1, 2) if count == 10 else ()
            if not tops and len(cells) == len(slots) > 0 and len(set(map(len, piles))) == 1:
                dealt = dict(zip(slots, cells, strict=True))
                board.cells = [dealt.get(slot) for slot in range(max(slots) + 1)]
            named = [name for name, cards in (("cells", cells), ("foundations", tops)) if cards]
            said = f"the {' and the '.join(named)} follow the piles, unlabelled"
            board.assumed = [*layout.assumed, said]
            yield board
