"""Where everything lies on a table of a given size."""

from functools import lru_cache

import attrs
from textual.geometry import Offset, Region, Size

from ...engine import Rules

_NARROWEST, _TALL_TABLE = 3, 44
# The shortest card that is drawn with a body, and how many cards a pile is given room to gain.
_FULL_HEIGHT, _GROWTH = 3, 2


@attrs.frozen
class Layout:
    """Each region is a slot's card, with its label in the row above.

    A pile's region runs to the foot of the table. Its top card is up to `card_height` rows, and
    each covered card `step`. `homes` goes suit by suit.
    """

    piles: tuple[Region, ...]
    cells: tuple[Region, ...]
    homes: tuple[Region, ...]
    home_label: Region
    card_height: int
    step: int


@lru_cache(maxsize=64)
def lay_out(rules: Rules, size: Size, tallest: int) -> Layout:
    """Cells and home go above the piles if they fit there, and otherwise to their left."""
    # Leave room for piles to grow, so that the table does not change shape at every move.
    grown = -(-52 * rules.decks // rules.piles) + _GROWTH
    usual = max(tallest, grown)
    slots = rules.cells + 4 * rules.decks
    if slots <= rules.piles:
        width, pitch = _widths(size, rules.piles)
        height = _height(width)
        # With all the room that a pile could ever need, or the two layouts would take turns.
        if size.height >= height + 3 + max(tallest, grown + 10):
            return _above(rules, size, usual, width, pitch)
    return _beside(rules, size, usual)


def _widths(size: Size, columns: int) -> tuple[int, int]:
    """A card's width, and the distance from one column to the next."""
    widest = 9 if size.height >= _TALL_TABLE else 7
    # Margins are given up before cards get narrower than four.
    fits = max((size.width - 4) // columns, min(5, (size.width - 2) // columns))
    pitch = max(_NARROWEST + 1, min(fits, widest + 2))
    return min(widest, pitch - 1), pitch


def _height(width: int) -> int:
    return 2 if width < 5 else 3 if width < 7 else 4 if width < 9 else 6


def _piles(rules: Rules, size: Size, at: Offset, width: int, pitch: int) -> tuple[Region, ...]:
    rows = max(2, size.height - at.y)
    return tuple(Region(at.x + pitch * slot, at.y, width, rows) for slot in range(rules.piles))


def _step(pile: Region, cards: int, height: int) -> int:
    return 2 if height >= _FULL_HEIGHT and 2 * cards - 1 + height <= pile.height else 1


def _above(rules: Rules, size: Size, usual: int, width: int, pitch: int) -> Layout:
    height = _height(width)
    left = max(1, (size.width - pitch * (rules.piles - 1) - width) // 2)
    row = [Region(left + pitch * slot, 2, width, height) for slot in range(rules.piles)]
    # Half a gap each way tells the cells from home when together they fill the row.
    nudge = min(left - 1, 2) if rules.cells + 4 * rules.decks == rules.piles else 0
    cells = tuple(slot.translate((-nudge, 0)) for slot in row[: rules.cells])
    homes = tuple(slot.translate((nudge, 0)) for slot in row[-4 * rules.decks :])
    piles = _piles(rules, size, Offset(left, height + 3), width, pitch)
    label = Region(homes[0].x, 1, homes[-1].right - homes[0].x, 1)
    return Layout(piles, cells, homes, label, height, _step(piles[0], usual, height))


def _beside(rules: Rules, size: Size, usual: int) -> Layout:
    width, pitch = _widths(size, rules.piles + 2)
    spare = size.width - pitch * (rules.piles + 1) - width
    gap = max(0, min(spare - 2, pitch // 2 + 1))
    left, top = max(0, (spare - gap) // 2), int(size.height >= 28)
    cell_rows, home_rows = -(-rules.cells // 2), 2 * rules.decks
    height = _height(width)
    choices = [(h, h) for h in (6, 4, 3, 2) if h <= height] + [(1, 2)]
    cell, home = next(
        (
            (cell, home)
            for cell, home in choices
            if top + cell_rows * (cell + 1) + 1 + home_rows * home <= size.height
        ),
        (1, 1),
    )

    def grid(count: int, y: int, rows: int, apart: int) -> tuple[Region, ...]:
        return tuple(
            Region(left + pitch * (slot % 2), y + apart * (slot // 2), width, rows)
            for slot in range(count)
        )

    y = top + cell_rows * (cell + 1)
    y += cell_rows > 0 and y + 1 + home_rows * home < size.height
    piles = _piles(rules, size, Offset(left + 2 * pitch + gap, top + 1), width, pitch)
    return Layout(
        piles,
        grid(rules.cells, top + 1, cell, cell + 1),
        grid(2 * home_rows, y + 1, home, home),
        Region(left, y, pitch + width, 1),
        height,
        _step(piles[0], usual, height),
    )
