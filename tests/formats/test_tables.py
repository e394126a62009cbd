"""The `csv` and `sqlite` exports."""

import csv
import io
import os
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given

from cardlog.engine import InputError, deal, play
from cardlog.events import DamagedGameError
from cardlog.replays import Library, bundled_games, export, export_all
from cardlog.replays.formats.tables import rows as tables
from cardlog.replays.formats.tables import sqlite as sqlite_tables
from cardlog.replays.sharing.exports import export_to
from support import ROOT, send, steps, tamper, wander

HEADING = (
    "\ufeffgame,name,variant,deal,cells,line,at,from,to,cards,auto,by,help,time,home,free_cells,mark"
    ",house_rules\n"
)
both = pytest.mark.parametrize("file", ["out.csv", "out.sqlite"])


def from_csv(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def query(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.row_factory = sqlite3.Row
        return list(map(dict, db.execute(sql)))


def moves_in(file):
    """Either file's rows, as CSV spells them."""
    if str(file).endswith(".csv"):
        return from_csv(Path(file).read_text())
    return [
        {key: "" if value is None else str(value) for key, value in row.items() if key != "line_id"}
        for row in query(file, "SELECT * FROM moves ORDER BY rowid")
    ]


def files_here():
    return sorted(file.name for file in Path().iterdir())


def pick(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


@pytest.fixture
def three(cli):
    for number in (1, 2, 3):
        cli(f"new freecell --deal {number} --name g{number}")
        cli("move 1a 2b")


def test_a_row_says_what_was_played_and_what_it_left(cli):
    cli("whoami north")
    cli("new freecell --deal 1 --name first --rule empty-pile=kings")
    cli("move 6a 6b --auto")
    game = "5feceb66ffc86f38,first,freecell,1,4,main"
    assert cli("export --format csv").out == HEADING + (
        f"{game},1,6,a,3D,0,north,,1800000000,0,3,,empty-pile=kings\n"
        f"{game},2,6,b,2C,0,north,,1800000000,0,2,,empty-pile=kings\n"
        f"{game},3,6,h,AC,1,north,,1800000000,1,2,,empty-pile=kings\n"
        f"{game},4,6,h,AS,1,north,,1800000000,2,2,,empty-pile=kings\n"
        f"{game},5,b,h,2C,1,north,,1800000000,3,3,,empty-pile=kings\n"
    )


@given(steps, steps, steps)
def test_the_rows_of_a_line_are_its_moves_whatever_was_undone_or_merged(shared, mine, yours):
    with Library(":memory:", player="north") as me, Library(":memory:", player="south") as you:
        wander(me.new("freecell", 1), shared)
        send(me.game(), you)
        wander(me.game(), mine)
        wander(you.game(), yours)
        send(you.game(), me)
        game = me.game()
        rows = from_csv(export(game, "csv"))
        lengths = Counter({line.name: line.length for line in game.lines()})
        assert Counter(row["line"] for row in rows) == lengths
        for name, length in lengths.items():
            board = deal("freecell", 1)
            for at, row in enumerate((row for row in rows if row["line"] == name), 1):
                move = game.position(name, at).move
                board = play(board, move)
                said = int(row["at"]), row["from"], row["to"], tuple(row["cards"].split())
                assert said == (at, move.source, move.target, move.cards)
                assert int(row["free_cells"]) == board.cells.count(None)
            assert board == game.position(name, length).board


def test_a_move_that_two_people_played_has_each_one_s_time(library, monkeypatch):
    def at_time(time, player):
        clock = SimpleNamespace(time=lambda: time)
        monkeypatch.setattr("cardlog.events.storage.repository.time", clock)
        library.whoami(player)
        return library.game()

    library.whoami("north")
    library.new("freecell", 1)
    at_time(100, "north").move("1a")
    at_time(200, "south").branch("idea", 0)
    at_time(300, "south").move("1a 2b")
    assert pick(from_csv(export(library.game(), "csv")), "line", "by", "time") == [
        ("main", "north", "100"),
        ("idea", "south", "300"),
        ("idea", "south", "300"),
    ]


def test_the_four_tables_are_linked_and_moves_is_the_csv(cli):
    cli(f"import {bundled_games()['doublet-cell-loss']} --name lost")
    cli("review lost --save")
    cli("new freecell --deal 1 --name empty")
    cli("note 'no move yet'")
    cli("hide empty")
    for file in ("out.csv", "out.sqlite"):
        assert cli(f"export --all -o {file} --json").json[0]["games"] == 2
    rows = moves_in("out.sqlite")
    assert rows == moves_in("out.csv")
    assert pick([row for row in rows if row["mark"]], "line", "at") == [("main", "25")]
    assert {row["help"] for row in rows if int(row["at"]) > 29} == {"solver"}
    assert pick(query("out.sqlite", "SELECT * FROM games"), "name", "result", "hidden") == [
        ("lost", "lost", 0),
        ("empty", "playing", 1),
    ]
    counted = "SELECT *, (SELECT count(*) FROM moves WHERE line_id = id) AS n FROM lines"
    assert pick(query("out.sqlite", counted), "line", "solver", "forks_at", "length", "n") == [
        ("main", 0, 0, 29, 29),
        ("rescue", 1, 24, 65, 65),
        ("main", 0, 0, 0, 0),
    ]
    noted = "SELECT * FROM notes JOIN games USING (game) WHERE line_id = 3"
    assert pick(query("out.sqlite", noted), "name", "at", "text") == [("empty", 0, "no move yet")]
    assert query("out.sqlite", "PRAGMA foreign_key_check") == []
    for table in ("lines", "moves", "notes"):
        keys = pick(query("out.sqlite", f"PRAGMA foreign_key_list({table})"), "from", "table")
        assert set(keys) == {("game", "games")} | (
            {("line_id", "lines")} if table != "lines" else set()
        )
        for column, _ in keys:
            plan = f"EXPLAIN QUERY PLAN SELECT * FROM {table} WHERE {column} = 1"
            assert "INDEX" in query("out.sqlite", plan)[0]["detail"]


def test_peoples_text_stays_text(library, tmp_path):
    library.whoami("@north")
    game = library.new("freecell", 1, name="=1+1")
    game.branch("+idea")
    game.move("1a")
    game.note(note := "-1'); DROP TABLE moves; --\n♥")
    assert pick(from_csv(export(game, "csv")), "name", "line", "by") == [
        ("'=1+1", "'+idea", "'@north")
    ]
    export_to(game, file := tmp_path / "out.sqlite")
    assert pick(moves_in(file), "name", "line", "by") == [("=1+1", "+idea", "@north")]
    assert query(file, "SELECT text FROM notes") == [{"text": note}]


def test_every_way_to_all_games_gives_one_csv(cli, three, library, monkeypatch):
    cli("new freecell --deal 4")
    monkeypatch.setattr("cardlog.replays.formats.tables.csv._ROWS_A_PIECE", 1)
    text = cli("export --all --format csv").out
    assert (text.count(HEADING), len(from_csv(text))) == (1, 6)
    assert "".join(part.text for part in export_all(library, "csv")) == text
    assert "".join(one["text"] for one in cli("export --all --format csv --json").json) == text
    assert cli("export g1@0 --format csv --json").json == [
        {
            "format": "csv",
            "text": export(library.game("g1"), "csv"),
            "lines": 1,
            "notes_by": [],
            "deleted_lines": 0,
        }
    ]


@both
def test_a_file_is_exported_without_a_database(cli, file):
    assert cli(f"export {bundled_games()['doublet-cell-win']} -o {file}").status == 0
    assert pick(moves_in(file)[-1:], "at", "home", "time") == [("85", "52", "")]
    assert files_here() == [file]


@both
def test_only_force_replaces_a_file_and_nothing_replaces_the_database(cli, three, library, file):
    Path(file).write_text("mine")
    ran = cli(f"export g1 -o {file}")
    assert (ran.status, "--force" in ran.err, Path(file).read_text()) == (2, True, "mine")
    for ref, count in (("--all", 6), ("g1", 2)):
        assert cli(f"export {ref} -o {file} --force").status == 0
        assert len(moves_in(file)) == count
    for what in (library, library.game(), library.game().position()):
        with pytest.raises(InputError, match="the database itself"):
            export_to(what, library.path, file.removeprefix("out."), overwrite=True)


@both
@pytest.mark.parametrize(
    ("failure", "status"), [(KeyboardInterrupt, 130), (OSError(28, "full"), 2)]
)
def test_a_failed_export_leaves_what_was_there(cli, three, monkeypatch, file, failure, status):
    def labels(game, real=tables.label_cells):
        if game.name == "g3":
            raise failure
        return real(game)

    monkeypatch.setattr(tables, "label_cells", labels)
    Path(file).write_text("mine")
    assert cli(f"export --all -o {file} --force").status == status
    assert (files_here(), Path(file).read_text()) == (["cardlog.db", file], "mine")


@both
def test_a_damaged_game_is_left_out_or_salvaged(cli, three, library, file):
    game = library.game("g2").id
    tamper(library.path, "UPDATE events SET body = '{}' WHERE game = ? AND seq = 3", game)
    with pytest.raises(DamagedGameError):
        export_to(library, file, tell=None)
    ran = cli(f"export --all -o {file}")
    assert (ran.status, "g2 is damaged" in ran.err, "2 games" in ran.out) == (3, True, True)
    assert Counter(row["name"] for row in moves_in(file)) == {"g1": 2, "g3": 2}
    assert "may hold games that these lack" in cli(f"export --all -o {file} --force").err
    assert cli(f"export --all -o {file} --force --salvage").status == 0
    assert Counter(row["name"] for row in moves_in(file)) == {"g1": 2, "g2": 1, "g3": 2}
    assert cli(f"export g2 -o {file} --force --salvage").status == 0
    assert pick(moves_in(file), "name", "at") == [("g2", "1")]


@both
def test_an_empty_library_makes_no_file(cli, file):
    cli("whoami north")
    ran = cli(f"export --all -o {file}")
    assert (ran.status, "no game" in ran.err, Path(file).exists()) == (2, True, False)
    assert cli("export --all --format csv").out == HEADING


@pytest.mark.parametrize(
    ("rest", "problem"),
    [
        ("", "-o FILE"),
        ("--all --json", "-o FILE"),
        (f"-o {os.devnull}", "not a file"),
        ("-o open.sqlite --force", "in use"),
    ],
)
def test_sqlite_needs_a_file_of_its_own(cli, three, rest, problem):
    with closing(sqlite3.connect("open.sqlite")) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE mine (x)")
        ran = cli(f"export --format sqlite {rest}")
    assert (ran.status, ran.out) == (2, "")
    assert problem in ran.err


@both
def test_a_table_is_not_taken_for_games(cli, three, file):
    cli(f"export --all -o {file}")
    before = Path(file).read_bytes()
    for line in (f"import {file}", f"audit {file} --format text"):
        ran = cli(line)
        assert ran.status == 2
        assert "exported for analysis" in " ".join((ran.out + ran.err).split())
    assert "is not a cardlog database" in cli(f"new freecell --db {file}").err
    assert Path(file).read_bytes() == before


def test_a_csv_is_still_known_after_a_spreadsheet_has_saved_it(audit):
    heading = ";".join(f'"{name}"' for name in tables.MOVE_COLUMNS)
    assert "a CSV table of moves" in audit(f"\ufeff{heading}\r\n").fault.message


def test_the_manual_names_every_column():
    text = (ROOT / "docs" / "tables.md").read_text()
    columns = set().union(*sqlite_tables._TABLES.values()) - {"id", "line_id"}
    assert [name for name in columns if f"`{name}`" not in text] == []
