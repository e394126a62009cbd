"""Rows of text in aligned columns."""

from collections.abc import Collection, Sequence

from ..terminal import dim, visible_width


def draw_table(
    heads: Sequence[str], rows: Sequence[Sequence[str]], right: Collection[str] = ()
) -> list[str]:
    """The columns whose heads are in `right` hold numbers. Cells may be styled.

    No row is folded or cut, so a script finds one on each line. Rich's tables are not used
    because they would take seconds to list ten thousand games.
    """
    columns = [_aligned(column, column[0] in right) for column in zip(heads, *rows, strict=True)]
    top, *rest = ("  ".join(row).rstrip() for row in zip(*columns, strict=True))
    return [dim(top), *rest]


def _aligned(cells: Sequence[str], right: bool) -> list[str]:
    widths = list(map(visible_width, cells))
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]
