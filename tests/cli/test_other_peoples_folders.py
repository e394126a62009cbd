"""No command runs a file that lies in the current folder."""

import os
import subprocess

import pytest

from cardlog.replays import survey
from support import CARDLOG

MODULES = ("random", "multiprocessing", "loky", "pickle", "signal", "typer")


@pytest.mark.parametrize("line", ["audit a.txt b.txt", "survey doublet-cell --deals 1-3000"])
def test_workers_import_nothing_from_the_current_folder(tmp_path, line):
    for name in MODULES:
        (tmp_path / f"{name}.py").write_text(f"open('{name}.ran', 'w')")
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("Deal: 1\n6a\n" * 300)
    command = [*CARDLOG, *line.split(), "--jobs", "2"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, list(tmp_path.glob("*.ran"))) == (0, [])


def test_the_callers_environment_is_left_as_it_was():
    before = dict(os.environ)
    for _ in survey("doublet-cell", 1, 2001, jobs=2):
        assert os.environ == before
