"""A table of moves for a spreadsheet."""

from collections.abc import Iterator
from itertools import islice

from ...games.game import Game
from ..writing import Contents, Writer
from .rows import MOVE_COLUMNS, move_rows
from .spreadsheet import csv_text, inert, inert_csv_rows

_HEADING = csv_text([MOVE_COLUMNS])
_ROWS_A_PIECE = 10_000


def _pieces(game: Game) -> Iterator[str]:
    rows = move_rows(game, inert)
    while piece := inert_csv_rows(islice(rows, _ROWS_A_PIECE)):
        yield piece


WRITERS = {
    "csv": Writer(
        write=lambda position: _HEADING + "".join(_pieces(position.game)),
        order=70,
        extensions=(".csv",),
        whole_game=True,
        contents=lambda position: Contents(len(position.game.state.lines)),
        followed=lambda text: text,
        heading=_HEADING,
        pieces=_pieces,
    )
}
