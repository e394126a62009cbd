"""`batch`, as a program at the other end of its pipes meets it, and errors as values."""

import doctest
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from cardlog.cli.commands.batch import MAX_REQUEST
from cardlog.replays import audit, bundled_games, export
from support import CARDLOG, ROOT, rows, win

NEW = ["new", "freecell", "--deal", "1", "--name", "first"]


@contextmanager
def batch(*options, remarks=b""):
    """Gives `ask`, which sends a request, or raw bytes, and waits for its answer."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*CARDLOG, "batch", *options], **pipes) as process:

        def ask(*words):
            line = words[0] if words and isinstance(words[0], bytes) else json.dumps(words).encode()
            process.stdin.write(line + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        ask.process = process
        yield ask
        if process.poll() is None:
            assert (*process.communicate(timeout=30), process.returncode) == (b"", remarks, 0)


def test_it_answers_as_each_command_does_under_json(cli, library):
    library.new("freecell", 1, name="first").move("1a 1b")
    lines = ["show", "moves", "list", "log", "tree", "export", "replay", "diff @0 @2", "rules"]
    lines += ["export --format csv", "audit --all", "move 12", "show nowhere", "show --bad", "shwo"]
    with batch(remarks=b"Wrote 1 line, with no notes.\n") as ask:
        for line in lines:
            alone = cli(f"{line} --json")
            error = json.loads(alone.err.splitlines()[-1])["error"] if alone.status else None
            assert ask(*line.split()) == {"exit": alone.status, "rows": alone.json, "error": error}
        assert "Draw a position" in ask("show", "--help")["rows"][0]["text"]


def test_in_memory_it_remembers_between_requests_and_keeps_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with batch("--db", ":memory:") as ask:
        ask("whoami", "north")
        ask(*NEW)
        assert ask("move", "1a", "--db", ":memory:")["rows"][0]["by"] == "north"
        hint = ask("hint")["rows"][0]["notation"]
        assert ask("move", hint)["rows"][0]["help"] == "hint"
        assert ask("solve", "--save")["rows"][0]["saved"] == "solution"
        assert [row["line"] for row in ask("tree")["rows"]] == ["main", "solution"]
    assert list(tmp_path.iterdir()) == []


def test_a_bad_line_is_an_error_and_the_run_goes_on():
    bad = [b"", b"move 1a", b"{}", b'"show"', b'["undo", "-n", 1]', b"[]", b"\xff", b"[" * 10**5]
    bad += [rb'["show", "a\u0000"]', rb'["audit", "\ud800"]', b'[["show"]]', b"[" + b"9" * 10**5]
    bad += [b" " * size + b'["show"]' for size in (MAX_REQUEST - 8, 3 * MAX_REQUEST)]
    with batch() as ask:
        assert ask(b"\xef\xbb\xbf" + json.dumps(NEW).encode() + b"\r")["exit"] == 0
        for line in bad:
            answer = ask(line)
            assert (answer["exit"], answer["rows"], answer["error"]["rule"]) == (2, [], None)
            assert ask("show")["rows"][0]["name"] == "first"
        assert ask("note", "José ♥")["exit"] == 0
        assert ask(b'["show"]')["rows"][0]["notes"] == ["José ♥"]


def test_what_wants_the_terminal_or_standard_input_is_refused():
    with batch() as ask:
        ask(*NEW)
        for line, why in {
            "play": "a batch cannot run",
            "serve --no-browser --port 0": "waiting for ever",
            "batch": "cannot run another",
            "audit -": "standard input",
            "import -": "standard input",
            "show -": "standard input",
            "new freecell --board -": "standard input",
            "rank - --variant freecell --deal 1": "standard input",
        }.items():
            answer = ask(*line.split())
            assert (answer["exit"], why in answer["error"]["message"]) == (2, True), line
        assert ask("audit", "/dev/stdin")["exit"] == 2
        assert ask("note", "-")["exit"] == 0
        assert ask("move", "1a")["rows"][0]["at"] == 1


def test_it_sees_what_other_processes_change(library):
    with batch() as ask:
        assert ask("list")["rows"] == []
        game = library.new("freecell", 1, name="first")
        assert ask("move", "1a")["rows"][0]["by"] is None
        game.move("1b")
        game.rename("renamed")
        library.whoami("south")
        [now] = ask("move", "1c")["rows"]
        assert (now["name"], now["at"], now["by"]) == ("renamed", 3, "south")
        library.new("seahaven", 1)
        assert ask("show")["rows"][0]["variant"] == "seahaven"
        assert ask("reindex")["rows"] == [{"games": 2}]
        assert ask("undo", "--game", "renamed")["rows"][0]["at"] == 2


def test_a_request_may_name_another_database(library, tmp_path):
    with batch() as ask:
        assert ask(*NEW, "--db", str(tmp_path / "other.db"))["exit"] == 0
        assert ask("list")["rows"] == []
    assert rows(tmp_path / "other.db")


@pytest.mark.parametrize(("how", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_move_that_was_answered_outlives_the_batch(library, how, status):
    with batch() as ask:
        ask(*NEW)
        ask("move", "1a")
        ask.process.send_signal(how)
        assert (ask.process.wait(30), ask.process.stderr.read()) == (status, b"")
    assert [(one.verdict, one.moves) for one in audit(library=library)] == [("legal", 1)]


def test_a_client_that_goes_away_ends_it_quietly():
    with batch() as ask:
        ask.process.stdout.close()
        ask.process.stdin.write(b'["rules"]\n')
        ask.process.stdin.close()
        assert (ask.process.wait(30), ask.process.stderr.read()) == (141, b"")


def test_the_manuals_requests_get_the_manuals_answers():
    page = (ROOT / "docs" / "batch.md").read_text()
    requests, answers = re.findall(r"^```json\n(.*?)^```$", page, re.M | re.S)
    ran = subprocess.run([*CARDLOG, "batch"], input=requests, capture_output=True, text=True)
    assert doctest.OutputChecker().check_output(answers, ran.stdout, doctest.ELLIPSIS), ran.stdout


def test_a_script_in_javascript_referees_a_game():
    if not (shutil.which("node") or os.environ.get("CI")):
        pytest.skip("Node.js is not installed")
    deal, moves = win("bakers-two-deck")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def referee(*words):
        command = ["node", ROOT / "docs" / "referee.mjs", *words]
        return subprocess.check_output(command, env=os.environ | {"PATH": path}, text=True)

    assert referee("bakers-two-deck", str(deal), *moves) == f"won after {len(moves)} moves\n"
    assert referee("freecell", "1", "1a", "12", "1b") == (
        "12 is refused: build-order\nplaying after 2 moves\n"
    )


@pytest.mark.parametrize(
    ("line", "status", "said", "rule"),
    [
        ("move 12 --json", 1, "12 is illegal", "build-order"),
        ("--json undo", 1, "nothing to undo", None),
        ("show nowhere --json", 2, "no game or file", None),
        ("undo -n x --json", 2, "Invalid value", None),
        ("--json shwo", 2, "Did you mean 'show'", None),
        ("new --json", 2, "Missing argument", None),
        ("show --bad --json", 2, "No such option", None),
        ("list --db other.db --json", 3, "other.db", None),
        ("import nowhere.txt first.cardlog --json", 2, "no such file", "unreadable-file"),
    ],
)
def test_under_json_an_error_is_the_last_line(cli, library, tmp_path, line, status, said, rule):
    (tmp_path / "first.cardlog").write_text(export(library.new("freecell", 1)))
    (tmp_path / "other.db").write_text("not a database" * 100)
    ran = cli(line)
    error = json.loads(ran.err.splitlines()[-1])["error"]
    assert (ran.status, list(error), error["rule"]) == (status, ["message", "hint", "rule"], rule)
    assert said in error["message"]
    assert "{" not in cli(line.replace("--json", "")).err


def test_without_an_error_nothing_is_added(cli):
    ran = cli(f"audit {bundled_games()['doublet-cell-win']} --json")
    assert (ran.status, ran.err) == (0, "")
