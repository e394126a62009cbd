"""The database is one file: whole once nothing uses it, and safe to back up and to restore."""

import os
import pty
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from cardlog.engine import InputError
from cardlog.events import DatabaseError
from cardlog.events.storage import sqlite_file
from cardlog.events.storage.rescue import leftovers
from cardlog.replays import Library, audit, backup, read_log
from support import CARDLOG, rows, tamper

FILL = "INSERT INTO t VALUES (zeroblob(99999));"


def files(folder):
    return sorted(file.name for file in folder.iterdir())


def moves_in_a_copy(path):
    """What someone has who copies the `.db` alone."""
    with Library(shutil.copy(path, path.with_name("copy.db")), readonly=True) as copy:
        return [report.moves for report in audit(library=copy)]


def play_and_die(moves):
    code = f"""
import os
from cardlog.events.storage.rescue import leftovers
from cardlog.replays import Library
game = Library().game()
for move in {moves!r}:
    game.move(move)
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.fixture
def path(library):
    library.new("freecell", 1, name="old").move("1a", *["ab", "ba"] * 200)
    library.close()
    return library.path


@pytest.mark.parametrize("ending", ["read", "close"])
def test_a_reader_that_ends_last_leaves_the_file_whole(path, cli, ending):
    with subprocess.Popen([*CARDLOG, "replay", "old"], stdout=subprocess.PIPE) as slow:
        slow.stdout.readline()
        assert [cli(line).status for line in ("new freecell --deal 2", "move 1a")] == [0, 0]
        getattr(slow.stdout, ending)()
    assert (files(path.parent), moves_in_a_copy(path)) == ([path.name], [401, 1])


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("command", ["replay", "play"])
def test_a_command_that_is_told_to_end_leaves_the_file_whole(path, cli, command, number):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*CARDLOG, command],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    os.close(theirs)
    seen = b""
    while b"old" not in seen:
        seen += os.read(ours, 65536)
    cli("move ab")
    process.send_signal(number)
    with suppress(OSError):  # how Linux says that the other end has closed
        while os.read(ours, 65536):
            pass
    os.close(ours)
    assert process.wait() == -number
    assert (files(path.parent), moves_in_a_copy(path)) == ([path.name], [402])


@pytest.mark.parametrize("line", ["list", "show", "show typo", "audit --all", "move 1a"])
def test_any_command_makes_the_file_whole_after_a_kill(path, cli, line):
    play_and_die(["ab", "ba"] * 50)
    assert len(files(path.parent)) == 3
    cli(line)
    assert (files(path.parent), moves_in_a_copy(path)) == ([path.name], [501])


def test_a_half_read_query_does_not_keep_the_file_open(path, library):
    game = library.game()
    game.move("ab")
    reading = iter(read_log(game))
    next(reading)
    library.close()
    assert files(path.parent) == [path.name]


def test_two_that_close_at_the_same_moment_leave_the_file_whole(path, library, monkeypatch):
    library.game().move("ab")
    # This one is open as the library closes, and never empties the WAL itself.
    other = sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
    other.execute("SELECT count(*) FROM events").fetchall()
    monkeypatch.setattr(sqlite_file.time, "sleep", lambda seconds: other.close())
    library.close()
    assert files(path.parent) == [path.name]


def test_a_reader_cannot_write(path):
    with Library(path, readonly=True) as reader, pytest.raises(DatabaseError, match="read-only"):
        reader.repository()._connection.row("DELETE FROM games")


def test_checkpoints_hold_the_write_lock_and_keep_the_wal_short(path, library, monkeypatch):
    locked, connect = [], sqlite3.connect

    def watch(sql):
        if "wal_checkpoint" in sql:
            with closing(connect(path, timeout=0)) as rival:
                try:
                    rival.execute("BEGIN IMMEDIATE")
                    locked.append(False)
                except sqlite3.OperationalError:
                    locked.append(True)

    def watched(*arguments, **options):
        sqlite = connect(*arguments, **options)
        sqlite.set_trace_callback(watch)
        return sqlite

    monkeypatch.setattr(sqlite3, "connect", watched)
    monkeypatch.setattr(sqlite_file, "WAL_LIMIT", 100_000)
    game = library.game()
    for move in ["ab", "ba"] * 50:
        game.move(move)
    assert set(locked) == {True}
    assert Path(f"{path}-wal").stat().st_size < 200_000
    assert library.repository()._connection.row("PRAGMA wal_autocheckpoint") == (0,)


@pytest.mark.parametrize("readonly", [True, False])
def test_whoever_may_checkpoint_syncs_fully(path, readonly):
    with Library(path, readonly=readonly) as library:
        row = library.repository()._connection.row
        assert (row("PRAGMA fullfsync"), row("PRAGMA synchronous")) == ((1,), (2,))


def test_too_old_an_sqlite_is_named(cli, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    ran = cli("list")
    assert (ran.status, "needs 3.24" in ran.err) == (3, True)


@pytest.mark.parametrize("first", ["list", "new freecell --deal 9"])
@pytest.mark.parametrize(("how", "age"), [("backup", 0), ("backup", 30), ("copy", 30)])
def test_a_backup_copied_over_a_database_with_a_stale_wal(path, library, cli, how, age, first):
    good = path.with_name("good.db")
    backup(library, good) if how == "backup" else shutil.copy(path, good)
    for deal in range(age):
        library.new("freecell", deal + 1).move("1a")
    library.close()
    play_and_die(["ab", "ba"] * 50)
    shutil.copy2(good, path)
    ran = cli(first)
    assert (ran.status, "set aside as cardlog.db-wal.stale" in ran.err) == (0, True)
    assert moves_in_a_copy(path) == [401] + [0] * (first != "list")


def restore_after_a_crash(path, library, meanwhile):
    """Leaves an older copy of the file beside a WAL that is newer by the clock."""
    good = shutil.copy(path, path.with_name("good.db"))
    meanwhile(library)
    library.close()
    play_and_die(["ab", "ba"] * 5)
    shutil.copy(good, path)
    os.utime(f"{path}-wal", (2**32, 2**32))


@pytest.mark.parametrize("moves", [2, 20, 200])
@pytest.mark.parametrize("played", ["old", "second"])
def test_a_stale_wal_is_known_by_its_content(path, library, cli, played, moves):
    def meanwhile(library):
        library.game(played).move(*["ab", "ba"] * (moves // 2))
        library.game("third").move("ab", "ba")

    for name in ("second", "third"):
        cli(f"new freecell --deal 1 --name {name}")
        cli("move 1a" + " ab ba" * 100)
    restore_after_a_crash(path, library, meanwhile)
    restored, wal = path.read_bytes(), Path(f"{path}-wal").read_bytes()
    assert "set aside" in cli("list").err
    assert (path.read_bytes(), Path(f"{path}-wal.stale").read_bytes()) == (restored, wal)
    assert (cli("audit --all").status, moves_in_a_copy(path)) == (0, [401, 201, 201])


def play_on(library):
    library.game().move(*["ab", "ba"] * 200)


def test_a_reader_who_may_not_write_passes_over_a_stale_wal(path, library, monkeypatch):
    restore_after_a_crash(path, library, play_on)
    monkeypatch.setattr("os.access", lambda path, mode: False)
    assert [(one.verdict, one.moves) for one in audit(library=library)] == [("legal", 401)]


def test_an_interrupted_look_at_a_stale_wal_does_not_apply_it(path, library, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    restore_after_a_crash(path, library, play_on)
    before = path.read_bytes(), Path(f"{path}-wal").read_bytes()
    monkeypatch.setattr(leftovers, "_is_stale", interrupt)
    with pytest.raises(KeyboardInterrupt):
        library.game()
    assert (path.read_bytes(), Path(f"{path}-wal").read_bytes()) == before


def test_a_wal_in_use_is_not_examined(path, library, monkeypatch):
    library.game().move("ab")
    monkeypatch.delattr(leftovers, "_is_stale")
    with Library(path) as second:
        assert second.game().move("ba").position.at == 403


def test_no_wal_is_lost_to_an_emptied_file_or_to_a_later_stale_one(path, cli):
    whole, wals = path.read_bytes(), []
    for _ in range(2):
        path.write_bytes(whole)
        play_and_die(["ab"])
        wals.append(Path(f"{path}-wal").read_bytes())
        path.write_bytes(b"")
        assert "set aside" in cli("list").err
    assert [Path(f"{path}-wal.{end}").read_bytes() for end in ("stale", "stale-2")] == wals


@pytest.mark.parametrize("line", ["list", "new freecell --deal 1", "export --all --salvage"])
@pytest.mark.parametrize(
    ("ours", "script"),
    [
        (False, "PRAGMA journal_mode = WAL; CREATE TABLE t (x)"),
        (False, "CREATE TABLE t (x); PRAGMA journal_mode = WAL; INSERT INTO t VALUES (1)"),
        # The change outgrows the cache, so the crash leaves a journal to be rolled back.
        (False, "CREATE TABLE t (x); PRAGMA cache_size = 1; BEGIN; " + 9 * FILL),
        (True, "PRAGMA user_version = 99"),
    ],
    ids=["all in the WAL", "some in the WAL", "a journal", "a newer format in the WAL"],
)
def test_a_refused_database_is_left_alone_with_its_side_files(path, cli, ours, script, line):
    def contents():
        return {file: file.read_bytes() for file in path.parent.glob("*") if "shm" not in file.name}

    if not ours:
        path.unlink()
    code = f"import os, sqlite3; db = sqlite3.connect('{path}'); db.executescript({script!r})"
    subprocess.run([sys.executable, "-c", f"{code}; os._exit(0)"], check=True)
    before, ran = contents(), cli(line)
    assert (ran.status, "left alone" in ran.err, len(before)) == (3, True, 2)
    assert contents() == before


def test_a_backup_is_as_private_as_its_database(path, library):
    path.chmod(0o600)
    backup(library, copy := path.with_name("b.db"))
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600


def test_a_damaged_game_replaces_no_sound_copy_of_it(path, cli):
    cli("backup good.db")
    tamper(path, "UPDATE events SET time = time + 1 WHERE type = 'started'")
    refused = cli("backup good.db --force")
    assert (refused.status, "is damaged here, and whole in good.db" in refused.err) == (2, True)
    assert cli("audit --all --db good.db").status == 0
    assert [cli("backup next.db --force").status for _ in range(2)] == [0, 0]


def test_an_emptied_file_replaces_no_backup(path, cli):
    cli("backup b.db")
    path.write_bytes(b"")
    assert (cli("backup b.db --force").status, len(cli("list --json --db b.db").json)) == (2, 1)


@pytest.mark.parametrize("last", ["", "-wal"])
def test_a_database_keeps_its_own_wal_when_both_are_moved(path, tmp_path, last):
    play_and_die(["ab", "ba"] * 50)
    (folder := tmp_path / "elsewhere").mkdir()
    for name in (f"{path.name}-wal", path.name, path.name + last):
        shutil.copy(tmp_path / name, folder)
    with Library(folder / path.name, readonly=True) as moved:
        assert moved.game().position().at == 501


def test_a_backup_holds_all_that_is_committed_while_another_writes(path, library, cli):
    library.new("freecell", 2, name="secret").move("1a")
    library.hide("secret")
    committed = rows(path)
    with library.repository()._connection.transaction():
        library.game("secret").move("1b")
        assert cli("backup b.db --json").json == [{"file": "b.db", "games": 2}]
    assert rows(path.with_name("b.db")) == committed
    assert [game["hidden"] for game in cli("list --all --json --db b.db").json] == [False, True]
    assert [cli(f"{line} --db b.db").status for line in ("audit --all", "move 1b")] == [0, 0]
    library.close()
    assert files(path.parent) == ["b.db", path.name]


@pytest.mark.parametrize(
    ("line", "status", "why"),
    [
        ("backup taken", 2, "--force"),
        ("backup cardlog.db --force", 2, "the database itself"),
        ("backup cardlog.db-wal --force", 2, "the database itself"),
        ("backup .", 2, "is a folder"),
        ("backup -", 2, "cannot be printed"),
        ("backup /dev/null --force", 2, "not a file"),
        ("backup no/b.db", 2, "cannot write"),
        ("backup b.db --db typo.db", 3, "no database"),
    ],
)
def test_a_backup_that_is_refused_leaves_nothing(path, cli, line, status, why):
    path.with_name("taken").write_text("mine")
    ran = cli(line)
    assert (ran.status, why in ran.err) == (status, True)
    assert files(path.parent) == [path.name, "taken"]


def test_a_backup_does_not_replace_a_database_in_use(path, library):
    with Library(path.with_name("other.db")) as other:
        other.new("freecell", 5)
        with pytest.raises(InputError, match="in use"):
            backup(library, other.path, overwrite=True)
    assert backup(library, other.path, overwrite=True) == 1
    # SQLite would play another database's leftover journal into the backup.
    path.with_name("other.db-journal").write_text("left by a crash")
    with pytest.raises(InputError, match="in use"):
        backup(library, other.path, overwrite=True)


@pytest.mark.parametrize("line", ["export -o out", "backup out"])
def test_the_file_is_synced_and_then_its_folder(path, cli, monkeypatch, line):
    synced, out = [], path.with_name("out")
    monkeypatch.setattr(
        os, "fsync", lambda fd: synced.append((stat.S_ISDIR(os.fstat(fd).st_mode), out.exists()))
    )
    cli(line)
    assert synced == [(False, False), (True, True)]
