"""Tables of moves, games, lines and notes in a SQLite file, linked as Datasette likes them."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from itertools import count
from pathlib import Path

from sqlite_utils import Database

from ....events import opening, results
from ....events.storage import uri_of
from ...games.game import Game
from ..reading.decoding import TABLES_ID
from ..writing import Writer
from .rows import LABEL_COLUMNS, MOVE_COLUMNS, Columns, Row, label_cells, move_rows

# Datasette follows only keys of one column, so each line gets a number.
_TABLES: dict[str, Columns] = {
    "games": {
        **LABEL_COLUMNS,
        "house_rules": str,
        "player": str,
        "result": str,
        "takebacks": int,
        "hints": int,
        "mid_game": int,
        "hidden": int,
    },
    "lines": {
        "game": str,
        "line": str,
        "by": str,
        "solver": int,
        "parent": str,
        "forks_at": int,
        "length": int,
        "status": str,
        "id": int,
    },
    "moves": MOVE_COLUMNS | {"line_id": int},
    "notes": {
        "game": str,
        "line": str,
        "at": int,
        "note": str,
        "by": str,
        "time": int,
        "text": str,
        "line_id": int,
    },
}
_LINE = list(MOVE_COLUMNS).index("line")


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
    start, tally, lines = game.start, results.whole_game(game.state), game.lines()
    ids = {line.name: number for line, number in zip(lines, line_ids, strict=False)}
    play = results.first_player(game.state), str(tally.result), tally.takebacks, tally.hints
    about = start.house_rules, *play, opening.began_midway(start), game.hidden
    _insert(db, "games", [(*label_cells(game), *about)])
    for line in lines:
        shape = line.parent, line.forks_at, line.length, str(line.status)
        _insert(db, "lines", [(game.id, line.name, line.by, line.solver, *shape, ids[line.name])])
    _insert(db, "moves", ((*row, ids[str(row[_LINE])]) for row in move_rows(game)))
    for line in lines:
        notes = ((note.at, note.id, note.by, note.time, note.text) for note in line.comments)
        _insert(db, "notes", ((game.id, line.name, *note, ids[line.name]) for note in notes))


def _insert(db: Database, table: str, rows: Iterable[Row]) -> None:
    # Not `Table.insert_all`, which looks at every value and would take twice as long.
    db.conn.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(_TABLES[table]))})", rows)


WRITERS = {
    "sqlite": Writer(
        fill=_fill, order=80, extensions=(".sqlite", ".sqlite3"), binary=True, whole_game=True
    )
}
