"""Tables of moves, games, lines and notes in a SQLite file, linked as Datasette likes them."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from itertools import count
from pathlib import Path

from sqlite_utils import Database

from ....events.storage import uri_of
from ...games.game import Game
from ..reading.decoding import TABLES_ID
from ..writing import Writer
from . import rows as tables
from .rows import Columns, Row

# Datasette follows only keys of one column, so each line gets a number.
_TABLES: dict[str, Columns] = {
    "games": tables.GAME_COLUMNS,
    "lines": tables.LINE_COLUMNS | {"id": int},
    "moves": tables.MOVE_COLUMNS | {"line_id": int},
    "notes": tables.NOTE_COLUMNS | {"line_id": int},
}
_LINE = list(tables.MOVE_COLUMNS).index("line")


def _fill(path: Path, games: Iterable[Game]) -> None:
    try:
        with closing(sqlite3.connect(uri_of(str(path)), uri=True, isolation_level=None)) as file:
            db = Database(file, execute_plugins=False)
            # A file that is not finished is thrown away, so nothing needs to be rolled back.
            db.execute("PRAGMA journal_mode = OFF")
            db.execute(f"PRAGMA application_id = {int.from_bytes(TABLES_ID)}")
            _create_tables(db)
            db.execute("BEGIN")
            line_ids = count(1)
            for game in games:
                _add(db, game, line_ids)
            db.execute("COMMIT")
    except sqlite3.Error as error:
        raise OSError(0, str(error)) from None


def _create_tables(db: Database) -> None:
    game, line = ("game", "games", "game"), ("line_id", "lines", "id")
    db.create_table("games", _TABLES["games"], pk="game")
    db.create_table("lines", _TABLES["lines"], pk="id", foreign_keys=[game])
    db.create_table("moves", _TABLES["moves"], pk=("game", "line", "at"), foreign_keys=[game, line])
    db.create_table("notes", _TABLES["notes"], foreign_keys=[game, line])
    db.table("lines").create_index(["game", "line"], unique=True)
    db.table("moves").create_index(["line_id"])
    db.table("notes").create_index(["game"])
    db.table("notes").create_index(["line_id"])


def _add(db: Database, game: Game, line_ids: Iterable[int]) -> None:
    lines = game.lines()
    ids = {line.name: number for line, number in zip(lines, line_ids, strict=False)}
    notes = ((line, note) for line in lines for note in line.comments)
    _insert(db, "games", [tables.game_row(game)])
    _insert(db, "lines", ((*tables.line_row(game, line), ids[line.name]) for line in lines))
    _insert(db, "moves", ((*row, ids[str(row[_LINE])]) for row in tables.move_rows(game)))
    _insert(db, "notes", ((*tables.note_row(game, *pair), ids[pair[0].name]) for pair in notes))


def _insert(db: Database, table: str, rows: Iterable[Row]) -> None:
    # Not `Table.insert_all`, which looks at every value and would take twice as long.
    db.conn.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(_TABLES[table]))})", rows)


WRITERS = {
    "sqlite": Writer(
        fill=_fill, order=80, extensions=(".sqlite", ".sqlite3"), binary=True, whole_game=True
    )
}
