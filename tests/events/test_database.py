"""The database keeps every acknowledged move, or says clearly why it cannot be used."""

import sqlite3
from contextlib import closing, suppress

import pytest

from cardlog.engine import RefusedError
from cardlog.events import DamagedGameError, DatabaseError
from cardlog.events.chain.hash_chain import link
from cardlog.events.storage.protected_file import ProtectedFile
from cardlog.replays import Library, audit, backup, export, export_all, read_game, salvage
from support import rows, tamper


@pytest.fixture
def game(library):
    started = library.new("freecell", 1, name="one")
    started.move("1a", "1b", "2c")
    return started


def test_the_log_is_durable(game, library):
    connection = library.repository()._connection
    assert connection.row("PRAGMA journal_mode") == ("wal",)
    assert connection.row("PRAGMA synchronous") == (2,)


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE events SET body = '{}'",
        "DELETE FROM events",
        "INSERT OR REPLACE INTO events SELECT * FROM events",
        "INSERT INTO events VALUES ('other', 2, 0, 'moved', '{}', x'00')",
    ],
)
def test_triggers_refuse_all_but_appending(game, library, sql):
    with closing(sqlite3.connect(library.path)) as db, pytest.raises(sqlite3.IntegrityError):
        db.execute(sql)


def test_reading_makes_no_file(tmp_path):
    for readonly in (True, False):
        with Library(tmp_path / "typo.db", readonly=readonly) as library:
            assert list(library.games()) == []
    assert list(tmp_path.iterdir()) == []


def test_a_library_sees_a_file_that_another_makes_later(library):
    with Library(library.path, readonly=True) as early:
        assert early.last_played() is None
        assert library.new("freecell", 1).id == early.last_played()


@pytest.mark.parametrize("readonly", [True, False])
@pytest.mark.parametrize("loss", ["DROP TABLE games", "DELETE FROM games"])
def test_the_cache_is_rebuilt_from_the_events(game, library, loss, readonly):
    library.new("doublet-cell", 2217, name="two")
    game.rename("uno")
    game.undo()
    library.hide("two")
    before = list(library.games(hidden=True)), library.last_played()
    library.close()
    tamper(library.path, loss)
    with Library(library.path, readonly=readonly) as again:
        assert (list(again.games(hidden=True)), again.last_played()) == before


def test_an_audit_does_not_trust_the_cache(game, library):
    tamper(library.path, "UPDATE games SET status = 'won'")
    [report] = audit(library=library)
    assert (report.status, len(report.warnings)) == ("playing", 1)
    library.reindex()
    assert [summary.status for summary in library.games()] == ["playing"]


def foreign(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE events (id)")


def newer(path):
    with Library(path) as library:
        library.new("freecell", 1)
    tamper(path, "PRAGMA user_version = 99")


def truncated(path, length=8192):
    with Library(path) as library:
        library.new("freecell", 1)
    path.write_bytes(path.read_bytes()[:length])


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda path: path.write_text("Dear diary, " * 50), "not a cardlog database"),
        (foreign, "not a cardlog database"),
        (newer, "format 99, from a newer cardlog"),
        (lambda path: path.write_text("x"), "not a cardlog database"),
        (lambda path: truncated(path, -1), "damaged or cut short"),
        (truncated, "damaged or cut short"),
    ],
)
@pytest.mark.parametrize("line", ["list", "new freecell --deal 1", "move 1a", "audit --all"])
def test_unusable_files_are_explained_and_left_alone(cli, tmp_path, make, why, line):
    make(path := tmp_path / "cardlog.db")
    before = path.read_bytes()
    ran = cli(line)
    assert (ran.status, ran.out, path.read_bytes()) == (3, "", before)
    assert why in ran.err


@pytest.mark.parametrize("path", [".", "no/such/folder.db"])
def test_unusable_paths(cli, path):
    assert cli(f"new freecell --deal 1 --db {path}").status == 3


def test_a_locked_database(game, library):
    with closing(sqlite3.connect(library.path)) as other, Library(library.path, timeout=0.01) as me:
        other.execute("BEGIN IMMEDIATE")
        waiting = me.game()
        with pytest.raises(DatabaseError, match="locked"):
            waiting.move("3d")
        other.rollback()
        assert waiting.move("3d").position.at == 4


@pytest.mark.parametrize(
    ("pragma", "undo", "why"),
    [
        ("query_only = 1", "query_only = 0", "read-only"),
        ("max_page_count = 1", "max_page_count = 9999", "full"),
    ],
)
def test_a_failed_write_changes_nothing(game, library, pragma, undo, why):
    before, connection = rows(library.path), library.repository()._connection
    connection.row(f"PRAGMA {pragma}")
    with pytest.raises(DatabaseError, match=why):
        game.note("x" * 50_000)
    assert (rows(library.path), len(game.events)) == (before, 4)
    connection.row(f"PRAGMA {undo}")
    assert game.move("3d").position.at == 4


def test_a_read_only_library_refuses_to_write(game, library, tmp_path):
    for path in (library.path, tmp_path / "missing.db"):
        with Library(path, readonly=True) as reader, pytest.raises(DatabaseError):
            reader.new("freecell", 1)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE events SET body = replace(body, '\"b\"', '\"d\"') WHERE seq = 3",
        "UPDATE events SET body = x'ff00' WHERE seq = 3",
        "UPDATE events SET time = 'noon' WHERE seq = 3",
        "UPDATE events SET type = 'noted' WHERE seq = 3",
        "UPDATE events SET seq = seq + 10 WHERE seq >= 3",
        "DELETE FROM events WHERE seq = 3",
        "DELETE FROM events WHERE seq >= 3",
    ],
)
def test_one_damaged_game_spares_the_others_and_its_own_start(game, library, tmp_path, damage):
    library.new("freecell", 2, name="two").move("1a")
    tamper(library.path, f"{damage} AND game = ?", game.id)
    with pytest.raises(DamagedGameError, match="game one is damaged"):
        library.game("one")
    assert [report.verdict for report in audit(library=library)] == ["tampered", "legal"]
    (tmp_path / "sound.cardlog").write_text(export(salvage(library, "one")))
    assert read_game(tmp_path / "sound.cardlog").events == game.events[:2]
    assert library.game("two").move("1b").position.at == 2


def test_a_torn_page_spares_the_other_games(library, monkeypatch):
    monkeypatch.setattr(
        "cardlog.replays.library.library.new_id", iter(["a" * 16, "b" * 16]).__next__
    )
    small, big = library.new("freecell", 1, name="small"), library.new("freecell", 2, name="big")
    big.move("1a", *["ab", "ba"] * 300)
    library.close()
    data = bytearray(library.path.read_bytes())
    page = data.index(big.id.encode() + (300).to_bytes(2)) // 4096 * 4096
    data[page : page + 4096] = b"\xff" * 4096
    library.path.write_bytes(data)
    assert [report.verdict for report in audit(library=library)] == ["legal", "tampered"]
    with pytest.raises(DamagedGameError):
        library.game("big")
    assert library.game("small").events == small.events
    assert 200 < len(salvage(library, "big").events) < 300


def test_an_event_from_a_newer_cardlog_is_refused_by_name(game, library):
    digest = link(library.repository()._events.head(game.id).hash, 0, "dealt", "{}")
    tamper(library.path, "INSERT INTO events VALUES (?, 5, 0, 'dealt', '{}', ?)", game.id, digest)
    with pytest.raises(DatabaseError, match="'dealt' is unknown"):
        library.game("one")


def test_a_game_has_a_limit(game, monkeypatch):
    monkeypatch.setattr("cardlog.events.storage.events_table.MAX_EVENTS", 5)
    game.move("3d")
    with pytest.raises(RefusedError, match="at most 5 events"):
        game.undo()


@pytest.mark.parametrize("seq", [3, 4])
@pytest.mark.parametrize("garbage", ["x'00'", "CAST(x'fffe' AS TEXT)"])
def test_a_damaged_hash_costs_no_move_that_a_later_hash_vouches_for(game, library, seq, garbage):
    tamper(library.path, f"UPDATE events SET hash = {garbage} WHERE seq = ?", seq)
    library.reindex()
    [part] = export_all(library, salvage=True)
    assert [report.verdict for report in audit(library=library)] == ["tampered"]
    assert (bool(part.error), part.text.count('"moved"')) == ((False, 3) if seq == 3 else (True, 2))


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE events SET game = x'ff' WHERE seq = 4",
        "UPDATE events SET game = CAST(x'ff' AS TEXT) WHERE seq = 4",
        "UPDATE events SET seq = 'x' WHERE seq = 4",
        "UPDATE games SET events = 'x', moves = 'y', name = 7",
    ],
)
def test_rows_of_the_wrong_type_cause_no_traceback(cli, game, library, damage):
    tamper(library.path, damage)
    statuses = [cli(line).status for line in ("list", "audit --all", "export --all", "reindex")]
    assert (statuses[0], statuses[-1]) == (0, 0)


def test_a_write_protected_database_is_read_and_left_without_side_files(game, library, monkeypatch):
    library.close()
    # Permissions do not stop root, who may be running this.
    monkeypatch.setattr("os.access", lambda path, mode: False)
    with pytest.raises(DatabaseError, match="read-only"):
        library.game().move("3d")
    assert (library.game().position().at, len(list(library.path.parent.iterdir()))) == (3, 1)


@pytest.mark.parametrize("owner_stays", [True, False])
def test_a_reader_who_may_not_write_follows_the_owners_writes(library, monkeypatch, owner_stays):
    def play(deals):
        for deal in deals:
            library.new("freecell", deal).move("1a", *["ab", "ba"] * 10)

    play(range(1, 21))
    library.close()
    with Library(library.path, readonly=True) as reader:
        with monkeypatch.context() as patch:
            patch.setattr("os.access", lambda path, mode: False)
            game, revision = reader.game(), reader.repository()._connection.revision()
        library.game().move("ab")
        play(range(21, 61))
        if not owner_stays:
            library.close()
        assert reader.repository()._connection.revision() != revision
        assert (game.refresh(), game.position().at) == (True, 22)
        assert [report.verdict for report in audit(library=reader)] == ["legal"] * 60
        assert backup(reader, library.path.with_name("b.db")) == 60


def test_a_read_with_no_lock_is_made_again_if_the_owner_wrote_during_it(game, library):
    library.close()
    counts = []

    def count_events(sqlite):
        counts.extend(sqlite.execute("SELECT count(*) FROM events WHERE game = ?", [game.id]))
        if len(counts) == 1:
            library.game().move("3d")
            library.close()
        return counts[-1]

    with closing(ProtectedFile(library.path, timeout=5)) as file:
        assert (file.read(count_events), counts) == ((5,), [(4,), (5,)])


def test_the_catalog_is_right_after_every_commit(game, library):
    for change in (lambda: game.move("3d"), game.undo, game.redo, lambda: game.move("3h")):
        with suppress(RefusedError):
            change()
        with closing(sqlite3.connect(library.path)) as db:
            row = db.execute("SELECT moves, events FROM games").fetchone()
        assert row == (game.position().at, len(game.events))


def test_a_list_is_of_one_moment_whatever_is_written_meanwhile(game, library):
    second = library.new("freecell", 2)
    with Library(library.path, readonly=True) as reader:
        listing = reader.games()
        first = next(listing)
        game.undo()
        second.move("1a")
        assert [first.moves, *(summary.moves for summary in listing)] == [3, 0]
