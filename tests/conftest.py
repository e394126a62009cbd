import io
import locale
import shlex
import signal
import time
from hashlib import sha256
from itertools import count
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from cardlog.cli.app import invoke
from cardlog.replays import Library
from support import Ran

pytest_plugins = ["browsers"]

# A shell has its background jobs ignore Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_world(monkeypatch, tmp_path):
    """No test sees the user's database, or depends on their terminal."""
    monkeypatch.setenv("CARDLOG_DB", str(tmp_path / "cardlog.db"))
    for name, value in {"TERM": "xterm", "COLUMNS": "80", "LC_ALL": "C.UTF-8", "TZ": "UTC"}.items():
        monkeypatch.setenv(name, value)
    for name in ("CARDLOG_PLAYER", "NO_COLOR", "FORCE_COLOR", "PY_COLORS", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(locale, "getencoding", lambda: "UTF-8")
    time.tzset()


@pytest.fixture
def library(tmp_path):
    """The library that the `cli` fixture also uses."""
    with Library(tmp_path / "cardlog.db") as opened:
        yield opened


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs a command line in this process, in an empty folder, with the clock and ids fixed."""
    ids = (sha256(str(number).encode()).hexdigest()[:16] for number in count())
    monkeypatch.setattr("cardlog.replays.library.library.new_id", lambda: next(ids))
    databases = (f"{number:016x}" for number in count())
    monkeypatch.setattr("cardlog.events.storage.schema.new_id", lambda: next(databases))
    monkeypatch.setattr(
        "cardlog.events.storage.repository.time", SimpleNamespace(time=lambda: 1_800_000_000)
    )
    monkeypatch.chdir(tmp_path)

    def run(line, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = invoke(shlex.split(line))
        out, err = (text.replace(f"{tmp_path}/", "") for text in capsys.readouterr())
        return Ran(line, status, out, err)

    return run


class PlainText(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.fixture
def transcript(snapshot):
    """A snapshot that reads as a terminal does."""
    return snapshot.use_extension(PlainText)
