"""Looking at one position."""

import typer

from ...engine import legal_moves, write_move
from ..as_json import move_json
from ..command_classes import ReadsFiles
from ..drawing.board import faces
from ..drawing.position import heading
from ..drawing.table import draw_table
from ..options import AsJson, Database, RefArgument, locate, open_library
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
    context: typer.Context, ref: RefArgument = None, as_json: AsJson = False, db: Database = None
) -> None:
    """List the legal moves in a position.

    Example: cardlog moves :@12
    """
    library = open_library(context, db)
    position = locate(context, library, ref)
    ways: dict[tuple[str, str], list[str]] = {}
    for move in legal_moves(position.board):
        written = write_move(position.board, move)
        if as_json:
            say_json(move_json(move) | {"notation": written})
        ways.setdefault((move.source.label, faces(move.cards)), []).append(written)
    if not as_json:
        rows = [[*key, " ".join(written)] for key, written in ways.items()]
        listing = draw_table(["from", "cards", "moves"], rows) if rows else ["No move is legal."]
        say(heading(position), "", *listing)
