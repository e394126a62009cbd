import os
import shutil
import subprocess

import pytest

from cardlog.replays.formats.reading.pipeline import audit_record, find_records
from cardlog.replays.read_options import ReadOptions


@pytest.fixture
def save(tmp_path):
    def save(content, name="game.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def audit_all(save):
    """The reports on a file with this content."""

    def audit_all(content, **given):
        options = ReadOptions(**given)
        return [audit_record(record, options) for record in find_records(save(content), options)]

    return audit_all


@pytest.fixture
def audit(audit_all):
    def audit(content, **given):
        (report,) = audit_all(content, **given)
        return report

    return audit


@pytest.fixture(scope="session")
def fc_solve():
    if not shutil.which("fc-solve"):
        reason = "fc-solve is not installed (Debian: freecell-solver-bin)"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    def run(board, flags):
        command = ["fc-solve", *flags.split()]
        return subprocess.run(command, input=board, capture_output=True, text=True).stdout

    return run
