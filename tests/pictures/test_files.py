"""Which format a file's name asks for, and where binary formats may go."""

import mimetypes
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cardlog.engine import InputError
from cardlog.replays import export
from cardlog.replays.sharing.export_formats import choose_format


@pytest.mark.parametrize(
    ("asked", "file", "format"),
    [
        *((None, f"a.{name}", name) for name in ("svg", "png", "gif")),
        *((None, name, "log") for name in ("a", "a.log", "a.jsonl", "a.v2", "a.bak", ".pdf")),
        (None, "A.PNG", "png"),
        (None, "a.md", "markdown"),
        ("reply", "a.txt", "reply"),
        ("sqlite", "a.db", "sqlite"),
        ("PNG", "a", "png"),
    ],
)
def test_names_that_are_accepted(asked, file, format):
    assert choose_format(asked, Path(file)) == format


@pytest.mark.parametrize("file", ["a.pdf", "a.JPG", "a.docx", "a.zip", "a.cardlog.gz", "a.pso"])
def test_an_extension_of_another_kind_of_file_is_refused(cli, library, tmp_path, file):
    library.new("freecell", 1)
    ran = cli(f"export -o {file}")
    assert ran.status == 2 and f"does not write {Path(file).suffix.lower()} files" in ran.err
    assert not (tmp_path / file).exists()


@pytest.mark.parametrize(
    ("asked", "file"), [("png", "a.jpg"), ("svg", "a.png"), ("png", "a.txt"), ("text", "a.cardlog")]
)
def test_a_format_and_an_extension_must_agree(asked, file):
    with pytest.raises(InputError, match="would not be a"):
        choose_format(asked, Path(file))


def test_the_machines_own_table_of_types_does_not_count(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".game", "application/x-game")
    assert choose_format(None, Path("a.game")) == "log"


def run(*arguments, **streams):
    command = [sys.executable, "-m", "cardlog.cli", "export", "--format", "png", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, timeout=60, check=False, **streams)


def test_a_picture_goes_through_a_pipe_but_not_into_json(cli, library):
    game = library.new("freecell", 1)
    assert run(stdout=subprocess.PIPE).stdout == export(game, "png")
    ran = cli("export --format gif --json")
    assert (ran.status, ran.out) == (2, "") and "binary" in ran.err


@pytest.mark.parametrize("by_name", [False, True])
def test_a_picture_is_never_dumped_on_a_terminal(library, by_name):
    library.new("freecell", 1)
    screen, terminal = os.openpty()
    try:
        ran = run(*["-o", os.ttyname(terminal)] * by_name, stdout=terminal)
        assert ran.returncode == 2 and b"binary" in ran.stderr
        os.write(terminal, b"end")
        assert os.read(screen, 100) == b"end"
    finally:
        os.close(screen)
        os.close(terminal)
