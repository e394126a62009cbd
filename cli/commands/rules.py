"""The variants and their rules."""

import textwrap
from typing import Annotated, Any

import attrs
import typer

from ...engine import VARIANTS, Variant
from ...engine.describe import BUILDING, EMPTY_PILE_TAKES, describe
from ...engine.variants import find_variant
from ..drawing.table import draw_table
from ..options import AsJson, Cells, complete_variant
from ..terminal import bold, say, say_json, screen_width

app = typer.Typer()


@app.command()
def rules(
    variant: Annotated[
        str | None, typer.Argument(help="Default: list them all.", autocompletion=complete_variant)
    ] = None,
    cells: Cells = None,
    as_json: AsJson = False,
) -> None:
    """List the variants, or explain one.

    Example: cardlog rules doublet-cell
    """
    chosen = list(VARIANTS.values()) if variant is None else [find_variant(variant)]
    if as_json:
        for fields in [_variant_json(row, cells) for row in chosen]:
            say_json(fields)
    elif variant is None:
        heads = ["variant", "decks", "piles", "cells", "build down", "an empty pile takes"]
        say(*draw_table(heads, [_row(row, cells) for row in chosen], right=heads[1:4]))
    else:
        paragraphs = describe(chosen[0], cells)
        filled = (
            textwrap.fill(f"- {text}", screen_width(), subsequent_indent="  ")
            for text in paragraphs
        )
        say(bold(chosen[0].title), "", *filled)


def _row(variant: Variant, cells: int | None) -> list[str]:
    values = variant.with_cells(cells)
    counts = map(str, (values.decks, values.piles, values.cells))
    return [variant.name, *counts, BUILDING[values.build], EMPTY_PILE_TAKES[values.empty_pile]]


def _variant_json(variant: Variant, cells: int | None) -> dict[str, Any]:
    return {
        "variant": variant.name,
        "title": variant.title,
        **attrs.asdict(variant.with_cells(cells)),
        "text": describe(variant, cells),
    }
