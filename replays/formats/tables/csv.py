"""A table of moves for a spreadsheet."""

from collections.abc import Iterator
from itertools import islice

from ...games.game import Game
from ..writing import Contents, Output, Writer, WriteRequest
from .rows import MOVE_COLUMNS, move_rows
from .spreadsheet import csv_text, inert, inert_csv_rows

_ROWS_A_PIECE = 10_000


def _pieces(game: Game) -> Iterator[str]:
    rows = move_rows(game, inert)
    while piece := inert_csv_rows(islice(rows, _ROWS_A_PIECE)):
        yield piece


def _write(request: WriteRequest) -> Output:
    game = request.position.game
    return Output(_pieces(game), Contents(len(game.state.lines)))


WRITERS = {
    "csv": Writer(
        write=_write,
        order=70,
        extensions=(".csv",),
        whole_game=True,
        followed=lambda text: text,
        heading=csv_text([MOVE_COLUMNS]),
        streamed=True,
    )
}
