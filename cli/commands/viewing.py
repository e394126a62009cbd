"""Looking at one position."""

from typing import Annotated

import typer

from ... import replays
from ...engine import legal_moves, write_move
from ...replays.solving.time_limits import SOLVE_SECONDS
from ..as_json import move_json
from ..command_classes import ReadsFiles
from ..drawing.board import faces
from ..drawing.position import heading
from ..drawing.table import draw_table
from ..options import AsJson, Database, RefArgument, Seconds, locate, open_library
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
    print_position(locate(context, library, ref), as_json)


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
    position = locate(context, open_library(context, db), ref)
    judged = replays.move_verdicts(position.board, seconds) if verdicts else {}
    ways: dict[tuple[str, str, str], list[str]] = {}
    for move in legal_moves(position.board):
        written, verdict = write_move(position.board, move), judged.get(move)
        if as_json:
            say_json(
                move_json(move) | {"notation": written} | ({"verdict": verdict} if verdict else {})
            )
        ways.setdefault((move.source.label, faces(move.cards), verdict or ""), []).append(written)
    if not as_json:
        heads = ["from", "cards", "moves", "then it is" * verdicts]
        rows = [[*key[:2], " ".join(written), key[2]] for key, written in ways.items()]
        say(heading(position), "", *(draw_table(heads, rows) if rows else ["No move is legal."]))
