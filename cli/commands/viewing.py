"""Looking at a position: its board, its legal moves, and how it differs from another."""

from typing import Annotated

import attrs
import typer

from ... import replays
from ...engine import legal_moves, write_move
from ...replays.front import SOLVE_SECONDS, record_help
from ..as_json import move_json
from ..command_classes import ReadsFiles
from ..drawing.board import faces
from ..drawing.position import heading
from ..drawing.table import draw_table
from ..options import (
    AsJson,
    Database,
    RefArgument,
    Seconds,
    complete_ref,
    locate,
    locate_each,
    open_library,
)
from ..printing import print_position
from ..terminal import say, say_json

app = typer.Typer()


@app.command(cls=ReadsFiles)
def show(
    context: typer.Context, ref: RefArgument = None, as_json: AsJson = False, db: Database = None
) -> None:
    """Draw a position.

    Example: cardlog show first:main@40
    """
    library = open_library(context, db)
    [position] = locate_each(context, library, ref, up_to_fault=True)
    print_position(position, as_json)


@app.command(cls=ReadsFiles)
def moves(
    context: typer.Context,
    ref: RefArgument = None,
    verdicts: Annotated[
        bool, typer.Option("--verdicts", help="Say after which of them the game can still be won.")
    ] = False,
    seconds: Seconds = SOLVE_SECONDS,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """List the legal moves in a position.

    Example: cardlog moves :@12 --verdicts
    """
    library = open_library(context, db)
    position = locate(context, library, ref)
    judged = replays.move_verdicts(position.board, seconds) if verdicts else {}
    if judged:
        record_help(position, lambda game: game.take_verdicts(position), library)
    # A row for each card or run that can move, split by verdict, with the moves that it has.
    ways: dict[tuple[str, str, str], list[str]] = {}
    for move in legal_moves(position.board):
        written, verdict = write_move(position.board, move), judged.get(move)
        if as_json:
            say_json(
                move_json(move) | {"notation": written} | ({"verdict": verdict} if verdict else {})
            )
        ways.setdefault((move.source.label, faces(move.cards), verdict or ""), []).append(written)
    if not as_json:
        heads = ["from", "cards", "moves", "then it is" if verdicts else ""]
        rows = [[*key[:2], " ".join(written), key[2]] for key, written in ways.items()]
        table = draw_table(heads, rows, keys=2) if rows else ["No move is legal."]
        say(*heading(position), "", *table)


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
    ours, theirs = locate_each(context, library, left, right, up_to_fault=True)
    found = replays.diff(ours, theirs)
    if not as_json:
        say(*draw_diff(ours, theirs, found, full))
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
            "stretches": list(map(attrs.asdict, found.stretches)),
        }
    )
