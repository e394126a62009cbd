"""Only damaged events can cost anything: each page of a database is zeroed in turn."""

import _sqlite3
import ctypes
import sqlite3
from contextlib import closing, suppress
from hashlib import sha256
from itertools import count

import pytest

from cardlog.events import DatabaseError
from cardlog.events.storage import catalog
from cardlog.events.storage.rescue import repair
from cardlog.events.storage.rescue.loose_pages import LoosePages
from cardlog.replays import Library, audit, backup, export, export_all, importing
from support import rows, tamper

PAGE = 4096
DBCONFIG_DEFENSIVE = 1010


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """The bytes of a database of 30 games, its rows, and each game's id and log by name."""
    path = tmp_path_factory.mktemp("sound") / "games.db"
    ids = (sha256(bytes([number])).hexdigest()[:16] for number in count())
    with pytest.MonkeyPatch.context() as patch, Library(path) as library:
        patch.setattr("cardlog.replays.library.library.new_id", lambda: next(ids))
        for number in range(30):
            game = library.new("freecell", number + 1, name=f"game{number}")
            game.move("1a", *["ab", "ba"] * (40 if number % 10 == 0 else 4))
        game.note("long " * 2000)
        library.hide("game3")
        games = {one.name: library.game(one.name) for one in library.games(hidden=True)}
        logs = {name: (game.id, export(game).splitlines()[1:]) for name, game in games.items()}
    return path.read_bytes(), rows(path), logs


@pytest.fixture
def _defensive():
    """Puts every new connection in defensive mode, as Apple's SQLite does."""
    sqlite, pointer = ctypes.CDLL(getattr(_sqlite3, "__file__", None)), ctypes.c_void_p
    if not hasattr(sqlite, "sqlite3_auto_extension"):
        pytest.skip("this Python hides SQLite's functions")
    sqlite.sqlite3_db_config.argtypes = [pointer, ctypes.c_int]

    @ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer, pointer)
    def on_opening(db, error, api):
        return sqlite.sqlite3_db_config(db, DBCONFIG_DEFENSIVE, 1, None)

    sqlite.sqlite3_auto_extension(on_opening)
    try:
        with closing(sqlite3.connect(":memory:")) as db, pytest.raises(sqlite3.OperationalError):
            db.executescript("PRAGMA writable_schema = ON; DELETE FROM sqlite_master")
        yield
    finally:
        sqlite.sqlite3_cancel_auto_extension(on_opening)


def zeroed(data, page):
    return data[: page * PAGE] + bytes(PAGE) + data[(page + 1) * PAGE :]


def each_page(sound, path):
    """Puts each damaged file at `path`, and gives the page's bytes."""
    data = sound[0]
    for page in range(1, len(data) // PAGE):
        path.write_bytes(zeroed(data, page))
        yield data[page * PAGE : (page + 1) * PAGE]


def events_are_whole(sound, path):
    with suppress(sqlite3.DatabaseError):
        return rows(path) == sound[1]
    return False


def test_salvage_rescues_all_that_comes_before_a_lost_event(sound, tmp_path):
    _, stored, logs = sound
    for page in each_page(sound, path := tmp_path / "z.db"):
        with Library(path, readonly=True) as library:
            parts = {part.name: part for part in export_all(library, salvage=True)}
        assert parts.keys() == logs.keys()
        for name, (game, lines) in logs.items():
            rescued, chain = parts[name].text.splitlines()[1:], [r for r in stored if r[0] == game]
            assert rescued == lines[: len(rescued)]
            if rescued != lines:
                assert name in parts[name].error.message
                *_, body, digest = chain[len(rescued)]
                # The first event that is missing had a part on the page.
                pieces = [digest, game.encode(), body[:20].encode(), body[-70:-40].encode()]
                assert any(piece in page for piece in pieces)


def test_an_audit_never_calls_a_damaged_file_sound(sound, tmp_path, cli):
    statuses = [cli("audit --all --db z.db").status for _ in each_page(sound, tmp_path / "z.db")]
    assert set(statuses) == {1, 3}


@pytest.mark.usefixtures("_defensive")
def test_damage_outside_the_events_costs_nothing(sound, tmp_path, cli):
    path, mended = tmp_path / "cardlog.db", 0
    path.write_bytes(sound[0])
    lines = ("list --all", "show", "show game7", "export --all")
    before = [cli(line) for line in lines]
    for _ in each_page(sound, path):
        if events_are_whole(sound, path):
            damaged, mended = path.read_bytes(), mended + 1
            assert [cli(line) for line in lines] == before
            assert path.read_bytes() == damaged
            assert [cli(line).status for line in ("reindex", "audit --all")] == [0, 0]
            assert [cli(line) for line in lines] == before
            path.write_bytes(damaged)
            assert [cli(line).status for line in ("new freecell --deal 1", "move 1a")] == [0, 0]
    assert mended >= 6


def test_a_reindex_of_damaged_events_loses_no_name_and_no_sound_game(sound, tmp_path):
    def opening(library):
        for name in sound[2]:
            with suppress(DatabaseError):
                yield library.game(name).name

    reindexed = 0
    for _ in each_page(sound, path := tmp_path / "z.db"):
        with Library(path) as library:
            before = list(opening(library))
            with suppress(DatabaseError):
                library.reindex()
                reindexed += 1
        with Library(path) as library:
            assert [one.name for one in library.games(hidden=True)] == list(sound[2])
            assert list(opening(library)) == before
    # All but the root's and the shelf's.
    assert reindexed >= len(sound[0]) // PAGE - 8


@pytest.mark.usefixtures("_defensive")
def test_a_damaged_list_of_free_pages_is_mended(sound, tmp_path, cli):
    (path := tmp_path / "cardlog.db").write_bytes(sound[0])
    with closing(sqlite3.connect(path)) as db:
        db.executescript("CREATE TABLE spare AS SELECT zeroblob(40000); DROP TABLE spare")
    data = path.read_bytes()
    path.write_bytes(zeroed(data, int.from_bytes(data[32:36]) - 1))
    assert [cli(line).status for line in ("audit --all", "reindex", "audit --all")] == [3, 0, 0]


@pytest.mark.usefixtures("_defensive")
def test_a_migration_gets_past_a_damaged_record_of_the_earlier_ones(sound, tmp_path, monkeypatch):
    (path := tmp_path / "z.db").write_bytes(sound[0])
    path.write_bytes(zeroed(sound[0], root_page(path, "_sqlite_migrations")))
    monkeypatch.setattr("cardlog.events.storage.schema.FORMAT_VERSION", 99)
    with Library(path) as library:
        assert [report.verdict for report in audit(library=library)] == ["legal"] * 30


@pytest.mark.usefixtures("_defensive")
def test_a_damaged_database_replaces_no_backup(sound, tmp_path):
    (path := tmp_path / "z.db").write_bytes(zeroed(sound[0], 4))
    (old := tmp_path / "old.db").write_bytes(sound[0])
    with Library(path, readonly=True) as library, pytest.raises(DatabaseError, match="damaged"):
        backup(library, old, overwrite=True)
    assert (old.read_bytes(), sorted(tmp_path.iterdir())) == (sound[0], [old, path])


@pytest.mark.parametrize("lost", [1, 3 * PAGE, 10 * PAGE + 100])
@pytest.mark.usefixtures("_defensive")
def test_a_file_that_is_cut_short_is_salvaged(sound, tmp_path, cli, lost):
    (path := tmp_path / "z.db").write_bytes(sound[0][:-lost])
    assert "cardlog export --all --salvage" in cli("list --db z.db").err
    cli("export --all --salvage -o rescued.cardlog --db z.db")
    assert path.read_bytes() == sound[0][:-lost]
    assert cli("import rescued.cardlog").status == 0
    assert len(cli("list --json").json) > 15
    assert cli("backup b.db").status == 0


def test_loose_pages_give_the_rows_that_sqlite_gives(sound):
    pages = LoosePages(sound[0])
    assert [(game, *row) for game in pages.chains() for row in pages.entries(game, 0)] == sound[1]


def test_a_reader_without_a_catalog_folds_only_the_games_asked_for(sound, tmp_path, monkeypatch):
    (path := tmp_path / "z.db").write_bytes(sound[0])
    tamper(path, "DROP TABLE games")
    folded, fold = [], catalog.fold
    monkeypatch.setattr(catalog, "fold", lambda events: folded.append(events) or fold(events))
    with Library(path, readonly=True) as reader:
        assert reader.last_played() == sound[2]["game29"][0]
        assert (len(reader.repository().catalog.names()), folded) == (30, [])
        assert (reader.game("game7").start.deal, len(folded)) == (8, 1)
        with Library(path) as writer:
            writer.new("freecell", 99, name="later")
        assert reader.game().name == "later"


@pytest.mark.parametrize("change", ["ADD COLUMN other", "DROP COLUMN hints"])
def test_a_reader_of_another_releases_catalog_gives_the_same_answers(
    sound, tmp_path, cli, monkeypatch, change
):
    (path := tmp_path / "cardlog.db").write_bytes(sound[0])
    lines = ("show", "show game3", "list --all --json", "stats", "audit --all", "export --all")
    before = [cli(line) for line in lines]
    tamper(path, f"ALTER TABLE games {change}")
    old = path.read_bytes()
    assert [cli(line) for line in lines] == before
    folded, fold = [], catalog.fold
    monkeypatch.setattr(catalog, "fold", lambda events: folded.append(events) or fold(events))
    assert (cli("show").status, len(folded), path.read_bytes()) == (0, 1, old)


def root_page(path, table):
    with closing(sqlite3.connect(path)) as db:
        [[page]] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    return page - 1


def test_mending_keeps_the_triggers_the_users_own_tables_and_others_connections(sound, tmp_path):
    (path := tmp_path / "z.db").write_bytes(sound[0])
    with closing(sqlite3.connect(path)) as db:
        db.executescript("""CREATE TABLE "my ""own" AS SELECT 7 AS x""")
    path.write_bytes(zeroed(path.read_bytes(), root_page(path, "games")))
    with closing(sqlite3.connect(path)) as other, Library(path) as library:
        other.execute("SELECT count(*) FROM events").fetchall()
        library.reindex()
        assert other.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert other.execute('SELECT x FROM "my ""own"').fetchall() == [(7,)]
        with pytest.raises(sqlite3.IntegrityError):
            other.execute("DELETE FROM events")
    assert rows(path) == sound[1]


def test_nobody_can_write_while_mending_copies_the_events(sound, tmp_path, monkeypatch):
    (path := tmp_path / "z.db").write_bytes(sound[0])
    path.write_bytes(zeroed(sound[0], root_page(path, "games")))
    copies, copy = [], repair._copy_tables

    def watched(fresh):
        rival = sqlite3.connect(path, timeout=0)
        with closing(rival), pytest.raises(sqlite3.OperationalError, match="locked"):
            rival.execute("BEGIN IMMEDIATE")
        copies.append(copy(fresh))

    monkeypatch.setattr(repair, "_copy_tables", watched)
    with closing(sqlite3.connect(path)) as writer, Library(path, timeout=0.01) as library:
        writer.execute("BEGIN IMMEDIATE")
        with pytest.raises(DatabaseError, match="locked"):
            library.reindex()
        writer.rollback()
        library.reindex()
    assert (len(copies), rows(path)) == (1, sound[1])


def test_no_cure_that_has_failed_recommends_itself(sound, tmp_path, cli):
    (path := tmp_path / "cardlog.db").write_bytes(sound[0])
    both = zeroed(zeroed(sound[0], root_page(path, "games")), root_page(path, "events"))
    for data in (sound[0][: -3 * PAGE], both):
        path.write_bytes(data)
        ran = cli("reindex")
        assert (ran.status, "reindex" in ran.err, "--salvage" in ran.err) == (3, False, True)
        assert path.read_bytes() == data
    path.write_bytes(sound[0][:100] + bytes(PAGE - 100) + sound[0][PAGE:])
    ran = cli("export --all --salvage")
    assert (ran.status, "salvage" in ran.err, "restore a backup" in ran.err) == (3, False, True)


@pytest.mark.parametrize(
    ("line", "status"),
    [
        *[(line, 0) for line in ("list", "stats", "audit --all", "export --all", "backup b.db")],
        *[(line, 2) for line in ("show", "show x", "show 5", "tree x", "move 1a", "log")],
        ("new freecell --deal 1", 0),
    ],
)
def test_an_empty_file_is_an_empty_database(cli, tmp_path, line, status):
    (tmp_path / "cardlog.db").touch()
    ran = cli(line)
    assert (ran.status, "closed" in ran.err) == (status, False)


def test_an_import_that_runs_out_of_space_says_what_it_stored(library, tmp_path):
    library.new("freecell", 999)
    (file := tmp_path / "many.txt").write_text(
        "".join(f"Deal: {n}\n\n1a\n\n" for n in range(1, 99))
    )
    library.repository()._connection.row("PRAGMA max_page_count = 30")
    stored = []
    with pytest.raises(DatabaseError, match="full") as failure:
        stored.extend(importing(library, file))
    assert len(stored) == len(list(library.games())) - 1 > 0
    assert f"after storing {len(stored)} games. Free some space." in failure.value.hint
