"""The same table as Rich's, for so many rows that Rich would take seconds."""

from collections.abc import Collection, Sequence

from ..terminal import dim, visible_width


def draw_long_table(
    heads: Sequence[str], rows: Sequence[Sequence[str]], right: Collection[str]
) -> list[str]:
    columns = []
    for head, *cells in zip(heads, *rows, strict=True):
        widths = list(map(visible_width, (head, *cells)))
        widest, column = max(widths), []
        for cell, width in zip((head, *cells), widths, strict=True):
            room = " " * (widest - width)
            column.append(room + cell if head in right else cell + room)
        columns.append(column)
    top, *rest = ("  ".join(row).rstrip() for row in zip(*columns, strict=True))
    return [dim(top), *rest]
