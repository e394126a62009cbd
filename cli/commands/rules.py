"""The variants and their rules."""

from typing import Any

import attrs

from ...engine import VARIANTS, Variant
from ...engine.describe import BUILDING, EMPTY_PILE_TAKES, describe
from ...engine.house_rules import HouseRules, parse_house_rules, with_house_rules
from ...engine.variants import find_variant
from ...replays.front import game_title
from ..call import Call
from ..command import command
from ..drawing.table import draw_table
from ..options import CELLS, HOUSE_RULES, argument, complete_variant
from ..terminal import bold, folded, say, say_json, screen_width


@command(without="--db")
def rules(
    call: Call,
    variant: str | None = argument("Default: list them all.", autocompletion=complete_variant),
    cells: int | None = CELLS,
    rule: list[str] | None = HOUSE_RULES,
) -> None:
    """List the variants, or explain one.

    Example: cardlog rules doublet-cell
    """
    chosen = list(VARIANTS.values()) if variant is None else [find_variant(variant)]
    changed = parse_house_rules(rule or ())
    if call.as_json:
        say_json(*(_variant_json(row, cells, changed) for row in chosen))
    elif variant is None:
        heads = ["variant", "decks", "piles", "cells", "build down", "an empty pile takes"]
        say(*draw_table(heads, [_row(row, cells, changed) for row in chosen], right=heads[1:4]))
    else:
        paragraphs = describe(chosen[0], cells, changed)
        filled = (row for text in paragraphs for row in folded(f"- {text}", screen_width(), "  "))
        say(bold(game_title(chosen[0].name, None, None, changed)), "", *filled)


def _row(variant: Variant, cells: int | None, changed: HouseRules) -> list[str]:
    values = with_house_rules(variant, cells, changed)
    counts = map(str, (values.decks, values.piles, values.cells))
    return [variant.name, *counts, BUILDING[values.build], EMPTY_PILE_TAKES[values.empty_pile]]


def _variant_json(variant: Variant, cells: int | None, changed: HouseRules) -> dict[str, Any]:
    return {
        "variant": variant.name,
        "title": variant.title,
        **attrs.asdict(with_house_rules(variant, cells, changed)),
        "text": describe(variant, cells, changed),
    }
