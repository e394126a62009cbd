"""Looking at one position."""

from typing import TYPE_CHECKING

from ...engine import legal_moves, write_move
from ...replays import Library
from ..as_json import move_json
from ..drawing.board import faces
from ..drawing.position import heading
from ..options import AsJson, Ref, command, locate
from ..printing import print_position
from ..terminal import say, say_json, table

if TYPE_CHECKING:
    from ...replays import ReadOptions


@command()
def show(
    library: Library, options: "ReadOptions | None", ref: Ref = None, as_json: AsJson = False
) -> None:
    """Draw a position.

    Example: cardlog show first:main@40
    """
    print_position(locate(library, ref, options), as_json)


@command()
def moves(
    library: Library, options: "ReadOptions | None", ref: Ref = None, as_json: AsJson = False
) -> None:
    """List the legal moves in a position.

    Example: cardlog moves @12
    """
    position = locate(library, ref, options)
    ways: dict[tuple[str, str], list[str]] = {}
    for move in legal_moves(position.board):
        written = write_move(position.board, move)
        if as_json:
            say_json(move_json(move) | {"notation": written})
        ways.setdefault((move.source.label, faces(move.cards)), []).append(written)
    if not as_json:
        rows = [[*key, " ".join(written)] for key, written in ways.items()]
        listing = table([["from", "cards", "moves"], *rows]) if rows else ["No move is legal."]
        say(heading(position), "", *listing)
