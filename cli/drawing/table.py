"""Rows of text in aligned columns."""

import re
from collections.abc import Collection, Sequence

from .long_table import draw_long_table

_LONG = 100
_PADDING = re.compile("(?: |\x1b\\[[0-9;]*m)+$")


def draw_table(
    heads: Sequence[str], rows: Sequence[Sequence[str]], right: Collection[str] = ()
) -> list[str]:
    """The columns whose heads are in `right` hold numbers. Cells may be styled."""
    return (draw_long_table if len(rows) > _LONG else draw_rich_table)(heads, rows, right)


def draw_rich_table(
    heads: Sequence[str], rows: Sequence[Sequence[str]], right: Collection[str]
) -> list[str]:
    # Rich takes a tenth of a second to load, which only commands with a table should pay.
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(head, justify="right" if head in right else "left") for head in heads]
    table = Table(*columns, box=None, pad_edge=False, header_style="dim")
    for row in rows:
        table.add_row(*map(Text.from_ansi, row))
    # Never folded or cut, so that a script finds one row on each line.
    console = Console(width=1 << 20, color_system="standard", force_terminal=True, no_color=False)
    with console.capture() as captured:
        console.print(table)
    return [_trimmed(line) for line in captured.get().split("\n")[:-1]]


def _trimmed(line: str) -> str:
    return _PADDING.sub(lambda found: found[0].replace(" ", ""), line)
