"""Comparing two positions."""

from typing import Annotated

import attrs
import typer

from ... import replays
from ..as_json import move_json
from ..command_classes import ReadsFiles
from ..options import AsJson, Database, complete_ref, locate, open_library
from ..terminal import say, say_json

app = typer.Typer()


Side = Annotated[
    str, typer.Argument(help="A position, line, game or file.", autocompletion=complete_ref)
]


@app.command(cls=ReadsFiles)
def diff(
    context: typer.Context,
    left: Side,
    right: Side,
    full: Annotated[bool, typer.Option("--full", help="Do not cut long lists short.")] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Compare two lines or positions.

    Example: cardlog diff :main :idea
    """
    from ..drawing.comparison import draw_diff

    library = open_library(context, db)
    sides = locate(context, library, left), locate(context, library, right)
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
            "same_line": found.same_line,
        }
    )
