"""Output fits a terminal of any width, and reaches a pipe whole."""

import json
import re
import sys

import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st

from cardlog.cli.progress import Progress
from cardlog.cli.terminal import folded, say, visible_width
from cardlog.replays import bundled_games, import_games
from support import COMMANDS

NOTE = "The three of clubs should have waited for the two. " * 3 + "長" * 30


@pytest.fixture
def window(monkeypatch, capsys):
    """Makes the captured output a terminal of so many columns."""

    def of(columns):
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setenv("NO_COLOR", "1")
        for stream in (sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True)

    return of


@pytest.fixture
def games(library):
    library.whoami("north")
    library.new("bakers-two-deck", 554077)
    import_games(library, bundled_games()["doublet-cell-loss"], name="lost")
    game = library.new("doublet-cell", 2217, name="ours")
    game.move("5h", "4h")
    game.note(NOTE)
    game.branch("a rather long name for a line")
    game.branch("gone")
    game.delete_line("gone")


def widest(text):
    # Progress is erased before a result takes its row.
    return max(visible_width(row.rpartition("\x1b[K")[2]) for row in text.split("\n"))


@pytest.mark.parametrize("columns", [50, 80])
def test_no_row_is_wider_than_the_terminal(cli, games, window, columns):
    window(columns)
    for line in (
        *("list", "stats", "rules", "rules seahaven", "tree", "log", "show", "moves", "resign"),
        *("audit --all", "review lost", "moves lost@24 --verdicts", "analyze lost", "hint lost"),
        *("diff ours lost", "export -o ours-with-a-long-name.cardlog", "undo 2", "move 9h"),
        "import ours-with-a-long-name.cardlog --db other.db",
        "import ours-with-a-long-name.cardlog",
        "rank ours lost --variant doublet-cell --deal 2217",
    ):
        ran = cli(line)
        assert 0 < widest(ran.out + ran.err) <= columns, line


@pytest.mark.parametrize("name", COMMANDS)
def test_help_fits_and_cuts_no_word(cli, window, name):
    def letters():
        text = cli(f"{name} --help").out
        return widest(text), "".join(text.split())

    _, whole = letters()
    window(50)
    width, narrow = letters()
    assert (width <= 50, narrow) == (True, whole)


def test_a_list_says_which_columns_it_has_no_room_for(cli, games, window):
    everything = ["name", "id", "game", "moves", "time", "result", "played", "player"]
    assert cli("list").out.split("\n")[0].split() == everything
    window(80)
    top, *rows, last = cli("list").out.splitlines()
    assert (top.split(), len(rows)) == (["name", "game", "moves", "result", "player"], 3)
    assert last == "A wider window also shows: id, played, time."


def test_a_wide_table_goes_on_below(cli, games, window):
    window(50)
    assert cli("rank ours --variant doublet-cell --deal 2217").out.splitlines()[2:7] == [
        "rank  player  wins  unaided  moves  take-backs",
        "   1  north      0        0      -           -",
        "",
        "rank  player  hints",
        "   1  north       -",
    ]


def test_a_long_note_stays_within_the_tree(cli, games, window):
    assert f"{{{NOTE}}}" in cli("tree").out
    window(50)
    assert cli("tree").out.splitlines()[3:5] == [
        "│  @2 {The three of clubs should have waited for",
        "│    the two. The three of clubs should have",
    ]


def test_what_is_meant_to_be_copied_is_not_folded(cli, games, window, capsys):
    lines = ("export --reply", "rank ours --variant freecell --deal 1 --format markdown")
    piped = [cli(line).out for line in lines]
    window(30)
    assert [cli(line).out for line in lines] == piped
    assert json.loads(cli("move 9h --json").err.splitlines()[-1])["error"]["rule"]
    address = f"http://127.0.0.1:8052/{'x' * 40}"
    say(address)
    assert capsys.readouterr().out == f"{address}\n"


def test_progress_keeps_to_the_one_row_that_it_erases(window, capsys, monkeypatch):
    monkeypatch.setattr("cardlog.cli.progress._INTERVAL", 0)
    window(20)
    with Progress() as progress:
        progress.update("first:main@40: looking for wasted moves...")
    assert capsys.readouterr().err == "\r\x1b[Kfirst:main@40:\r\x1b[K"


@given(st.text("ab長é ", max_size=200), st.integers(20, 80), st.sampled_from(["", "│  "]))
def test_folding_loses_only_spaces(text, width, hanging):
    rows = folded(typer.style(f"x{text}", bold=True), width, hanging)
    assert max(map(visible_width, rows)) <= width
    assert all(row.startswith(f"{hanging}\x1b[1m") for row in rows[1:])
    assert re.sub("\x1b.*?m|[ │]", "", "".join(rows)) == "x" + text.replace(" ", "")
