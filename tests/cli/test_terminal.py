"""The command as a real process: pipes, signals, colour, ASCII and completion."""

import json
import os
import pty
import re
import signal
import subprocess
import sys

import pytest
import typer

from cardlog.cli.drawing.table import draw_table
from cardlog.engine import VARIANTS
from cardlog.replays import bundled_games, import_games, replay
from support import CARDLOG, COMMANDS

HOSTILE = "[bold]x\x1b[2J\x07\u202e'); DROP TABLE events; --"


@pytest.fixture
def won(library):
    import_games(library, bundled_games()["bakers-two-deck-win"])
    return library.game()


def run(*words, **environment):
    return subprocess.run([*CARDLOG, *words], env=os.environ | environment, capture_output=True)


def on_a_terminal(*words, **environment):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*CARDLOG, *words], env=os.environ | environment, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    seen = b""
    try:
        while chunk := os.read(ours, 65536):
            seen += chunk
    except OSError:
        pass  # how Linux says that the other end has closed
    os.close(ours)
    assert process.wait() == 0
    return seen.decode()


def test_a_new_process_replays_the_same_positions(won):
    printed = [json.loads(line)["piles"] for line in run("replay", "--json").stdout.splitlines()]
    assert printed == [list(map(list, frame.board.piles)) for frame in replay(won.position())]


def test_colour_only_on_a_terminal_that_wants_it(won):
    assert "\x1b[31m" in on_a_terminal("show", "@9")
    assert "\x1b" not in on_a_terminal("show", "@9", NO_COLOR="1")
    assert b"\x1b" not in run("show", "@9").stdout


def test_replay_takes_the_screen_and_leaves_its_last_board(won):
    seen = on_a_terminal("replay", "--to", "3", "--speed", "100")
    assert "play or pause" in seen
    assert re.findall(r"main@(\d)", seen)[-1] == "3"


@pytest.mark.parametrize("environment", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "ascii"}])
def test_ascii_where_the_terminal_needs_it(won, environment):
    drawn = run("show", "@9", **environment).stdout
    assert drawn.isascii()
    assert b"10H" in drawn


@pytest.mark.parametrize("variant", VARIANTS)
def test_boards_fit_80_columns(cli, variant):
    lines = [f"new {variant} --deal 8589934591 --cells 12 --name a", "move 1b --auto", "diff @0 a"]
    assert max(len(row) for line in lines for row in cli(line).out.splitlines()) <= 80


def test_a_closed_pipe_ends_quietly(won):
    process = subprocess.Popen([*CARDLOG, "replay"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_ends_quietly(won):
    process = subprocess.Popen(
        [*CARDLOG, "replay"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_users_text_stays_text(cli, library):
    game = library.new("freecell", 1, name="[red]it's")
    game.note(HOSTILE)
    for line in ("show", "log", "tree", "replay", "list", "show --json"):
        out = cli(line).out
        assert not set("\x1b\x07\u202e") & set(out)
        assert "[bold]x" in out or "[red]it's" in out
    assert cli("show --json").json[0]["notes"] == [HOSTILE]
    assert "\x1b" not in cli("show 'x\x1b[2J'").err + cli("audit './x\x1b[2J'").out


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("cardlog re", "replay"),
        ("cardlog new dou", "doublet-cell"),
        ("cardlog show ba", "bakers-two-deck-1"),
    ],
)
def test_shell_completion(won, typed, offered):
    words = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert offered in run(_CARDLOG_COMPLETE="complete_bash", **words).stdout.decode().split()


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(cli, name):
    text = cli(f"{name} --help").out
    assert f"Example: cardlog {name}" in text
    assert ("--json" in text) == (name != "play")


def test_showing_a_board_loads_nothing_slow(won):
    loaded = run("show", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    assert "cardlog.replays.library.library" in loaded
    assert not re.findall(r"\b(?:rich|textual|solver|formats|dask)\b", loaded)


def test_workers_end_when_their_parent_is_killed():
    words = ["survey", "doublet-cell", "--deals", "1-1000000", "--jobs", "2", "--json"]
    process = subprocess.Popen([*CARDLOG, *words], stdout=subprocess.PIPE)
    process.stdout.readline()
    process.kill()
    # The workers hold the pipe open for as long as they live.
    process.communicate(timeout=60)
    assert process.returncode == -signal.SIGKILL


def test_ctrl_c_ends_workers_quietly_even_as_they_start():
    script = """
import os, signal, time
from cardlog.replays.workers import in_order

def tasks():
    yield 600
    os.killpg(0, signal.SIGINT)  # as a terminal does; this script has a session of its own
    yield 600

try:
    list(in_order(time.sleep, tasks(), 2))
except KeyboardInterrupt:
    print("interrupted")
"""
    ran = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, start_new_session=True, timeout=60
    )
    assert (ran.stdout, ran.stderr) == (b"interrupted\n", b"")


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
def test_an_interrupted_survey_prints_only_its_summary(how, status):
    words = ["survey", "doublet-cell", "--deals", "1-1000000", "--jobs", "2", "--json"]
    process = subprocess.Popen(
        [*CARDLOG, *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
    )
    for _ in range(2):  # by the second row, the first has been counted
        process.stdout.readline()
    process.send_signal(how)
    said = process.communicate(timeout=60)[1].decode().splitlines()
    assert (said[0][:12], said[-1][:12]) == ("Doublet Cell", "Interrupted.")
    assert process.returncode == status


def test_a_table_aligns_wide_and_styled_text():
    heads = ["  name", "moves", "result", ""]
    rows = [["* 東京 [bold]", "1,000", typer.style("won", fg="green"), ""], ["  é", "7", "", ""]]
    assert [re.sub("\x1b.*?m", "", line) for line in draw_table(heads, rows, ["moves"])] == [
        "  name         moves  result",
        "* 東京 [bold]  1,000  won",
        "  é                7",
    ]


def test_standings_as_csv_are_utf_8_with_a_mark_in_any_locale(library):
    library.whoami("José")
    library.new("freecell", 1, name="entry").move("1a")
    words = ["rank", "entry", "--variant", "freecell", "--deal", "1", "--format", "csv"]
    printed = run(*words, PYTHONIOENCODING="cp1252").stdout
    assert (printed[:7], "José".encode() in printed) == (b"\xef\xbb\xbfrank", True)
