"""Windows and macOS, by simulation: their paths, shells, pipes and ways of starting a worker."""

import errno
import io
import multiprocessing
import ntpath
import os
import re
import shlex
import subprocess
import sys
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import pytest

from cardlog.cli import app, progress, shells, terminal
from cardlog.cli.terminal import visible_width
from cardlog.engine import VARIANTS
from cardlog.events.storage.sqlite_file import uri_of
from cardlog.replays import audit, export, survey, workers
from cardlog.replays.games.refs import RefParts, parse_ref
from support import command_line

WINDOWS = SimpleNamespace(platform="win32", modules=sys.modules)
WITHOUT_FORK = ["spawn", "forkserver"]


def script(tmp_path, method, code, **options):
    """Runs a script that has no `__main__` guard."""
    start = f"import multiprocessing\nmultiprocessing.set_start_method({method!r}, force=True)\n"
    (file := tmp_path / "script.py").write_text(start + code)
    return subprocess.run([sys.executable, file], capture_output=True, text=True, **options)


@pytest.mark.parametrize("method", WITHOUT_FORK)
def test_a_plain_script_can_survey_without_fork(tmp_path, method):
    code = """
from cardlog.replays import survey
print("once")
print([n for n, verdict in survey("doublet-cell", 1, 6000, jobs=2) if verdict == "winnable"][:2])
"""
    ran = script(tmp_path, method, code)
    assert (ran.stdout, ran.stderr) == ("once\n[2217, 4995]\n", "")


@pytest.mark.parametrize("method", WITHOUT_FORK)
def test_workers_are_handed_a_board_that_came_down_a_pipe(tmp_path, library, cli, method):
    game = library.new("freecell", 7)
    (tmp_path / "moves.txt").write_text("1a 2b\n")
    (tmp_path / "game.cardlog").write_text(export(game))
    line, board = "audit moves.txt game.cardlog --board - --json", export(game, "board")
    code = f"from cardlog.cli.app import run\nrun({line.split()} + ['--jobs', '2'])"
    alone = cli(line, board.encode())
    assert script(tmp_path, method, code, input=board).stdout == alone.out
    assert [(one["verdict"], len(one["warnings"])) for one in alone.json] == [
        ("legal", 0),
        ("legal", 0),
    ]


def test_where_no_worker_can_start_one_process_does_it_all(monkeypatch):
    monkeypatch.setattr(multiprocessing, "current_process", lambda: SimpleNamespace(daemon=True))
    with pytest.warns(UserWarning, match="no worker processes"):
        assert len(list(survey("doublet-cell", 1, 2001, jobs=2))) == 2001


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    asked, pool = [], workers._pool
    monkeypatch.setattr(workers, "sys", WINDOWS)
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(workers, "_pool", lambda jobs, pipe: asked.append(jobs) or pool(1, pipe))
    assert (list(workers.in_order(abs, [-1], 128)), asked) == ([1], [60])


def test_wildcards_are_expanded_on_windows_only(cli, monkeypatch, tmp_path):
    cli("examples games[1]")
    assert cli("audit games[1]/*.txt").status == 2
    monkeypatch.setattr(shells, "sys", WINDOWS)
    assert len(cli(f"audit {tmp_path}/games[1]/*.txt --json").json) == 4
    assert len(cli("import games[1]/doublet-cell-???.txt --json").json) == 1
    assert "no such file" in cli("audit games[1]/*.sol").out


def test_the_mark_of_a_long_path_is_no_wildcard(monkeypatch):
    monkeypatch.setattr(shells, "sys", WINDOWS)
    monkeypatch.setattr(shells, "os", SimpleNamespace(path=ntpath))
    folders = {("*.txt", "\\\\?\\C:\\"): ["a.txt"]}
    monkeypatch.setattr("glob.glob", lambda pattern, root_dir: folders[pattern, root_dir])
    assert shells.with_wildcards([r"\\?\C:\*.txt"]) == [r"\\?\C:\a.txt"]


@pytest.mark.parametrize(
    "path", [r"C:\games\typo.txt", "C:/games/typo.txt", r"\\?\C:\typo.txt", r"\\host\a@b\typo.txt"]
)
def test_a_windows_path_is_not_cut_at_its_drive(cli, path):
    assert parse_ref(path) == RefParts(path)
    assert parse_ref(f"{path}:idea@3") == RefParts(path, "idea", "3")
    assert "typo.txt" in cli(f"show {shlex.quote(path)}").err


@pytest.mark.parametrize("path", [r"\\host\share\a.db", r"\\?\C:\a.db", r"C:\é #1%\a.db", "//a.db"])
def test_sqlite_is_given_the_path_as_it_was_spelt(path):
    uri = urlsplit(uri_of(path, "mode=rw"))
    assert (uri.netloc, unquote(uri.path), uri.query) == ("", path, "mode=rw")


def test_a_database_may_have_any_name(cli, tmp_path):
    db = shlex.quote(f"/{tmp_path}/a\\b ?#%é.db")
    assert [cli(f"{line} --db {db}").status for line in ("new freecell --deal 1", "show")] == [0, 0]
    assert [file.name for file in tmp_path.iterdir()] == ["a\\b ?#%é.db"]


@pytest.mark.parametrize(("platform", "status"), [("win32", 141), ("linux", 2)])
def test_a_closed_pipe_as_windows_reports_it(monkeypatch, tmp_path, platform, status):
    def refuse(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(shells, "sys", SimpleNamespace(platform=platform))
    with (tmp_path / "out").open("w") as out:
        pipe = SimpleNamespace(write=refuse, flush=out.flush, fileno=out.fileno, isatty=out.isatty)
        monkeypatch.setattr(sys, "stdout", pipe)
        assert app.run(["rules", "--json"]) == status


@pytest.mark.parametrize("line", ["show {}1", "show a{}1", "moves {}0", "replay --to {}1"])
def test_a_position_can_be_named_so_that_powershell_passes_it_on(cli, library, line):
    library.new("freecell", 1, name="a").move("1a 1b")
    ran = cli(line.format(":@"))
    assert (ran.status, ran.out) == (0, cli(line.format("@")).out)


def test_no_help_has_a_word_that_powershell_would_swallow():
    commands = command_line().values()
    texts = [one.help or "" for command in commands for one in (command, *command.params)]
    assert [text for text in texts if re.search(r"(^|\s)@", text)] == []


@pytest.mark.parametrize("page", ["cp437", "cp850", "cp866", "cp1252"])
@pytest.mark.parametrize("saved_as", ["utf-16", "utf-8"])
@pytest.mark.parametrize(("name", "note"), [("é", "plain"), ("plain", "7♣ é"), ("é", "é")])
def test_a_log_that_powershell_re_encoded_says_so(library, tmp_path, page, saved_as, name, note):
    (game := library.new("freecell", 1, name=name)).note(note)
    text = export(game).encode().decode(page).replace("\n", "\r\n")
    (file := tmp_path / "game.cardlog").write_bytes(text.encode(saved_as))
    [report] = audit(file)
    assert (report.verdict, "PowerShell" in report.fault.hint) == ("tampered", True)


def test_an_edit_is_not_blamed_on_powershell(library, tmp_path):
    (game := library.new("freecell", 1)).note("café")
    (file := tmp_path / "game.cardlog").write_bytes(export(game).replace("é", "è").encode())
    [report] = audit(file)
    assert (report.verdict, "PowerShell" in report.fault.message) == ("tampered", False)


@pytest.mark.parametrize("columns", [24, 40, 60])
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_position_fits_a_narrow_terminal(cli, library, monkeypatch, variant, columns):
    game = library.new(variant, 8589934591, cells=12, name="long" * 20)
    game.move("1o")
    game.note("a long note " * 9 + "長" * 40)
    monkeypatch.setenv("COLUMNS", str(columns))
    drawn = cli("show").out
    assert max(map(visible_width, (drawn + cli("replay").out).splitlines())) <= columns
    cards = re.findall("(?:10|[2-9ATJQK])[♣♦♥♠]", drawn)
    # The last move names its card again.
    assert len(cards) == 52 * game.board.rules.decks + 1


def refuse(*args, **options):
    raise PermissionError(errno.EPERM, "Operation not permitted")


def test_files_are_saved_where_chmod_is_refused(cli, library, monkeypatch, tmp_path):
    library.new("freecell", 1)
    (tmp_path / "cardlog.db").chmod(0o600)
    monkeypatch.setattr(os, "chmod", refuse)
    lines = ["backup b.db", "export -o a.csv", "export -o a.db --format sqlite", "export -o a.md"]
    assert [cli(f"{line} --force").status for line in lines * 2] == [0] * 8
    assert (tmp_path / "b.db").stat().st_mode & 0o777 == 0o600
    assert len(cli("list --json --db b.db").json) == 1


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_file_that_is_replaced_keeps_its_permissions(cli, library, tmp_path, mode):
    library.new("freecell", 1)
    (file := tmp_path / "a.txt").touch()
    file.chmod(mode)
    assert (cli("export -o a.txt --force").status, file.stat().st_mode & 0o777) == (0, mode)


def test_an_export_over_a_file_that_is_open_says_to_close_it(cli, library, monkeypatch, tmp_path):
    library.new("freecell", 1)
    (file := tmp_path / "a.csv").write_text("mine")
    monkeypatch.setattr(os, "replace", refuse)
    ran = cli("export -o a.csv --force")
    assert (ran.status, "Close it" in ran.err, file.read_text()) == (2, True, "mine")
    assert list(tmp_path.glob("*.tmp")) == []


@pytest.mark.parametrize("classic", [True, False])
def test_the_classic_windows_console_is_sent_no_escape_codes(monkeypatch, classic):
    console = io.StringIO()
    console.isatty = lambda: True
    windows = SimpleNamespace(platform="win32", stdout=console, stderr=console)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: classic)
    monkeypatch.setattr(terminal, "sys", windows)
    monkeypatch.setattr(progress, "sys", windows)
    monkeypatch.setattr(progress, "_INTERVAL", 0)
    terminal.say(terminal.bold("won"))
    with progress.Progress() as line:
        line.update("1 of 2")
    assert (console.getvalue() == "won\n", "\x1b" in console.getvalue()) == (classic, not classic)


def test_the_hint_for_dask_installs_from_the_clone(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    hint = cli("survey freecell --deals 1-2 --scheduler unused").err
    assert (hint.count('install ".[dask]"'), "cardlog[dask]" in hint) == (3, False)
