"""Rows of text in aligned columns.

Rich's tables are not used because they would take seconds to list ten thousand games.
"""

import sys
from collections.abc import Collection, Sequence

from ..terminal import dim, room, visible_width

_GAP = "  "

# A head and the cells below it, all of one width.
Column = list[str]


def draw_table(
    heads: Sequence[str],
    rows: Sequence[Sequence[str]],
    right: Collection[str] = (),
    *,
    keys: int = 1,
    spare: Sequence[str] = (),
) -> list[str]:
    """The columns whose heads are in `right` hold numbers. Cells may be styled.

    On a terminal that is too narrow, the `spare` columns are left out, first to last. If that is
    not enough, the table goes on in another below it, which repeats the first `keys` columns.
    """
    columns = {
        cells[0]: _aligned(cells, cells[0] in right)
        for cells in zip(heads, *rows, strict=True)
        if any(cells)
    }
    left_out = []
    for head in spare:
        if not _fits(list(columns.values())):
            del columns[head]
            left_out.append(head)
    kept = list(columns.values())
    tables = [kept[: keys + 1]]
    for column in kept[keys + 1 :]:
        if not _fits([*tables[-1], column]):
            tables.append(kept[:keys])
        tables[-1].append(column)
    drawn = [row for table in tables for row in ("", *_joined(table))][1:]
    return drawn + ([dim(f"A wider window also shows: {', '.join(left_out)}.")] if left_out else [])


def _aligned(cells: Sequence[str], right: bool) -> Column:
    widths = list(map(visible_width, cells))
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def _fits(columns: Sequence[Column]) -> bool:
    return visible_width(_GAP.join(column[0] for column in columns)) <= room(sys.stdout)


def _joined(columns: Sequence[Column]) -> list[str]:
    top, *rest = (_GAP.join(row).rstrip() for row in zip(*columns, strict=True))
    return [dim(top), *rest]
