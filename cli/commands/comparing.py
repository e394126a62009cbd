"""Comparing two positions."""

from typing import Annotated

import attrs
import typer

from ... import replays
from ...replays import Library, ReadOptions
from ..as_json import move_json
from ..drawing.comparison import draw_diff
from ..options import AsJson, command, complete_ref, locate
from ..terminal import say, say_json

Side = Annotated[
    str, typer.Argument(help="A position, line, game or file.", autocompletion=complete_ref)
]


@command()
def diff(
    library: Library,
    options: ReadOptions | None,
    left: Side,
    right: Side,
    full: Annotated[bool, typer.Option("--full", help="Do not cut long lists short.")] = False,
    as_json: AsJson = False,
) -> None:
    """Compare two lines or positions.

    Example: cardlog diff :main :idea
    """
    sides = locate(library, left, options), locate(library, right, options)
    found = replays.diff(*sides)
    if not as_json:
        say(*draw_diff(*sides, found, full))
        return
    say_json(
        {
            "common": found.common,
            "left": list(map(move_json, found.left)),
            "right": list(map(move_json, found.right)),
            "changed": list(map(attrs.asdict, found.changed)),
            "elsewhere": list(map(attrs.asdict, found.elsewhere)),
            "same_deal": found.same_deal,
            "meeting": attrs.asdict(found.meeting) if found.meeting else None,
        }
    )
