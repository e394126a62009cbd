"""Databases that share a folder come to agree, however and whenever its files travel."""

import itertools
import os
import random
import shutil
import sqlite3
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from random_play import Diary, change, every_position

from cardlog.engine import InputError, legal_moves
from cardlog.events import Moved
from cardlog.replays import Library, audit, backup, export, export_to, import_games, rank, sync
from cardlog.replays.sharing import sync as syncing
from cardlog.replays.sharing import sync_folder
from support import TESTS, contents, forge, rows, tamper, win

SEEDS = range(int(os.environ.get("CARDLOG_TEST_SEEDS", 4)))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "club").mkdir()
    return tmp_path / "club"


@pytest.fixture
def database(tmp_path):
    with ExitStack() as stack:
        yield lambda name, player=None: stack.enter_context(
            Library(tmp_path / f"{name}.db", player=player)
        )


@pytest.fixture
def pair(database, folder):
    """North and south, who both have north's game `ours` through the folder."""
    north, south = database("north", "north"), database("south", "south")
    north.new("freecell", 1, name="ours").move("1a")
    sync(north, folder, "ours")
    sync(south, folder)
    return north, south


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def on_disk(folder):
    """Enough to show any write, even of the same bytes."""
    found = (folder, *folder.iterdir())
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_ino) for path in found}


def text_in(folder):
    return b"".join(files(folder).values()).decode()


def outcomes(synced):
    return [(row.name, row.outcome, row.sent) for row in synced]


def everything_in(library):
    return {one.game: contents(library.game(one.game), times=True) for one in library.games()}


def twin_of(library, database, name="twin"):
    library.close()
    shutil.copy(library.path, library.path.with_name(f"{name}.db"))
    return database(name, library.player)


# Many databases, at random


class Killed(BaseException):
    pass


@contextmanager
def killed_at(step):
    """Dies before the nth change to the disk or the database, and then cleans nothing up."""
    left = [step]

    def dying(real):
        def call(*arguments, **more):
            left[0] -= 1
            if left[0] < 0:
                raise Killed
            return real(*arguments, **more)

        return call

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        for owner, name in (
            (sync_folder, "flush_to_disk"),
            (syncing.Repository, "remember"),
            (Path, "replace"),
            (Path, "unlink"),
            (syncing.Repository, "load"),
        ):
            patch.setattr(owner, name, dying(getattr(owner, name)))
        yield


class Post:
    """Carries each change in one folder to the others: late, in part, and in any order."""

    def __init__(self, chance, folders):
        self.chance, self.folders, self.waiting, self.written = chance, folders, [], {}

    @contextmanager
    def watching(self, folder):
        before = files(folder)
        yield
        after = files(folder)
        for name in sorted(before.keys() | after.keys()):
            if (content := after.get(name)) != before.get(name):
                # Two contents for one name are what a sync service calls a conflict.
                assert content is None or self.written.setdefault(name, content) == content
                self.waiting += [(to / name, content) for to in self.folders if to != folder]

    def deliver(self, count, whole=False):
        while self.waiting and (count := count - 1) >= 0:
            path, content = self.waiting[at := self.chance.randrange(len(self.waiting))]
            if content and not whole and self.chance.random() < 0.3:
                path.write_bytes(content[: self.chance.randrange(len(content))])
                continue
            path.write_bytes(content) if content else path.unlink(missing_ok=True)
            # Earlier changes to that same file are now out of date.
            self.waiting[: at + 1] = [one for one in self.waiting[:at] if one[0] != path]


def play(chance, library, withdrawn):
    """Start a game, or change one."""
    games = list(library.games())
    if not games or (len(games) < 2 and chance.random() < 0.1):
        library.new("freecell", 1)
    else:
        change(chance, library.game(chance.choice(games).game), Diary(withdrawn=withdrawn))


def positions(libraries):
    games = ((one.game, each.game(one.game)) for each in libraries for one in each.games())
    return {(id, path) for id, game in games for path in every_position(game)}


def live_notes(libraries):
    games = (each.game(one.game) for each in libraries for one in each.games())
    return {note.text for game in games for line in game.lines() for note in line.comments}


def check_agreement(libraries, folders, played, noted, withdrawn):
    first, *others = libraries
    assert positions([first]) == played
    kept = (note for one in first.games() for note in first.game(one.game).state.all_notes)
    assert noted - withdrawn <= {note.text for note in kept}
    assert all(everything_in(other) == everything_in(first) for other in others)
    for library, folder in zip(libraries, folders, strict=True):
        assert not [text for text in withdrawn - live_notes([first]) if text in text_in(folder)]
        before, events = on_disk(folder), rows(library.path)
        # With the cache or without, there is nothing more to do.
        for _ in range(2):
            assert {(row.outcome, row.sent) for row in sync(library, folder)} == {
                ("unchanged", False)
            }
            with closing(sqlite3.connect(library.path)) as db:
                db.execute("DROP TABLE seen_files")
        assert (on_disk(folder), rows(library.path)) == (before, events)
        assert {report.verdict for report in audit(folder)} == {"legal"}


@pytest.mark.parametrize("seed", SEEDS)
def test_all_agree_through_folders_that_are_copied_badly(tmp_path, database, monkeypatch, seed):
    chance, withdrawn, clock = random.Random(seed), set(), itertools.count(1_800_000_000)
    # Ids and times decide the files' names, and so the order in which they are read.
    for name, stand_in in {
        "replays.library.library.new_id": lambda: chance.randbytes(8).hex(),
        "events.storage.repository.time": SimpleNamespace(time=clock.__next__),
        "replays.sharing.sync.writer_ids": lambda _, folder: [folder.name[-1] * 12],
        "replays.sharing.sync_folder.flush_to_disk": lambda *_: None,
    }.items():
        monkeypatch.setattr(f"cardlog.{name}", stand_in)
    names = chance.choices([None, "north", "north", "south", "east"], k=chance.randint(2, 4))
    libraries = [database(f"db{number}", name) for number, name in enumerate(names)]
    folders = [tmp_path / f"copy{number}" for number in range(len(names) + 1)]
    for folder in folders:
        folder.mkdir()
    post = Post(chance, folders)
    for turn in range(90):
        if turn == 40:
            original = next(each for each in libraries if each.path.exists())
            libraries.append(twin_of(original, database))
        library, folder = chance.choice(list(zip(libraries, folders, strict=False)))
        if chance.random() < 0.65:
            play(chance, library, withdrawn)
            continue
        post.deliver(chance.randint(0, 8))
        step = chance.randint(0, 6) if chance.random() < 0.3 else 10**9
        with post.watching(folder), killed_at(step):
            sync(library, folder, everything=True)
    played, noted = positions(libraries), live_notes(libraries)

    for _ in range(4):
        post.deliver(len(post.waiting), whole=True)
        for library, folder in zip(libraries, folders, strict=True):
            with post.watching(folder):
                assert not any(row.error for row in sync(library, folder, everything=True))
    assert not post.waiting
    check_agreement(libraries, folders, played, noted, withdrawn)


def git(folder, *words):
    settings = ["user.name=test", "user.email=test@example.invalid", "pull.rebase=false"]
    command = ["git", *(word for one in settings for word in ("-c", one)), *map(str, words)]
    quiet = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    ran = subprocess.run(command, cwd=folder, env=env | quiet, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr


def exchange(clone, rebase=False):
    git(clone, "add", "--all")
    git(clone, "commit", "--allow-empty", "-m", "sync")
    git(clone, "pull", "--no-edit", *["--rebase"] * rebase)
    git(clone, "push")


@pytest.fixture
def clones(tmp_path):
    if not shutil.which("git"):
        pytest.skip("needs git")
    git(tmp_path, "init", "--bare", "hub")
    git(tmp_path, "clone", "hub", "clone0")
    git(tmp_path / "clone0", "commit", "--allow-empty", "-m", "begin")
    git(tmp_path / "clone0", "push", "-u", "origin", "HEAD")
    for name in ("clone1", "clone2"):
        git(tmp_path, "clone", "hub", name)
    return [tmp_path / f"clone{number}" for number in range(3)]


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_all_agree_through_git_with_no_conflict(clones, database, seed):
    chance, withdrawn = random.Random(seed), set()
    north, south = database("north", "north"), database("south", "south")
    north.new("freecell", 1).move("1a 1b 2c")
    sync(north, clones[0], everything=True)
    for clone in clones:
        exchange(clone)
    sync(south, clones[1])
    libraries = [north, south, twin_of(north, database)]
    for _ in range(5):
        for library, clone in zip(libraries, clones, strict=True):
            for _ in range(4):
                play(chance, library, withdrawn)
            sync(library, clone, everything=True)
        for clone in chance.sample(clones, 2):
            exchange(clone, rebase=bool(seed))
    played, noted = positions(libraries), live_notes(libraries)
    for _ in range(3):
        for library, clone in zip(libraries, clones, strict=True):
            sync(library, clone)
            exchange(clone)
    for clone in clones:
        git(clone, "pull")
    check_agreement(libraries, clones, played, noted, withdrawn)


def test_one_database_may_write_to_two_clones(clones, library):
    game = library.new("freecell", 1)
    sync(library, clones[0], everything=True)
    for clone in clones[:2]:
        exchange(clone)
    for clone, move in zip(clones, ("1a", "1b"), strict=False):
        game.move(move)
        sync(library, clone)
    for clone in clones[:2]:
        exchange(clone)
    assert sorted(report.moves for report in audit(clones[1])) == [1, 2]


# Files of one's own


def test_each_writes_only_its_own_file_and_keeps_one(pair, folder):
    north, south = pair
    norths = files(folder)
    for move in ("2b", "3c"):
        south.game("ours").move(move)
        assert outcomes(sync(south, folder)) == [("ours", "unchanged", True)]
    assert norths.items() < files(folder).items()
    assert len(files(folder)) == 2
    before = on_disk(folder)
    assert outcomes(sync(north, folder)) == [("ours", "extended", False)]
    assert on_disk(folder) == before


def test_audit_and_rank_read_the_folder(database, folder):
    number, moves = win("freecell")
    north, south = database("north", "north"), database("south", "south")
    north.new("freecell", number, name="week")
    sync(north, folder, "week")
    sync(south, folder)
    north.game("week").move(" ".join(moves[:5]))
    south.game("week").move(" ".join(moves))
    for library in (north, south, north):
        sync(library, folder)
    assert [report.verdict for report in audit(folder)] == ["legal", "legal"]
    standings = rank(folder, variant="freecell", deals=[number])
    assert [(row.player, row.wins) for row in standings] == [("south", 1), ("north", 0)]
    south.game("week").note("won")
    sync(south, folder)
    standings = rank(folder, variant="freecell", deals=[number])
    assert {entry.same_as for row in standings for entry in row.entries} == {()}


@pytest.mark.parametrize("arrived", [True, False])
@pytest.mark.parametrize("restored", [True, False])
def test_a_twin_loses_nothing_of_the_others(pair, database, folder, tmp_path, restored, arrived):
    north, south = pair
    twin, early = twin_of(north, database), files(folder)
    north.game().note("the original's")
    sync(north, folder)
    late = files(folder)
    if restored:
        north.close()
        north.path.write_bytes(twin.path.read_bytes())
        twin = north
    if not arrived:
        shutil.rmtree(folder)
        folder.mkdir()
        for name, content in early.items():
            (folder / name).write_bytes(content)
    twin.game().note("the twin's")
    sync(twin, folder)
    for name, content in late.items():
        assert files(folder).get(name, content) == content
        if not arrived:
            (folder / name).write_bytes(content)
    sync(south, folder)
    assert live_notes([south]) == {"the original's", "the twin's"}


@pytest.mark.parametrize("step", range(8))
def test_a_kill_leaves_whole_files_and_the_next_sync_tidies_up(pair, folder, step):
    north, _ = pair
    note = north.game().note("regretted")
    sync(north, folder)
    north.game().delete_note(note)
    with killed_at(step):
        sync(north, folder)
    assert {report.verdict for report in audit(folder)} == {"legal"}
    sync(north, folder)
    assert len(files(folder)) == 1
    assert "regretted" not in text_in(folder)


def test_a_damaged_file_of_ours_is_written_again(pair, folder):
    [(name, content)] = files(folder).items()
    (folder / name).write_bytes(content[:-40])
    assert outcomes(sync(pair[0], folder)) == [
        (None, "refused", False),
        ("ours", "unchanged", True),
    ]
    assert files(folder) == {name: content}


# What goes out


def test_only_what_is_named_or_there_already_goes_out(library, folder):
    for name in ("named", "private", "hidden"):
        library.new("freecell", 1, name=name)
    library.hide("hidden")
    assert (sync(library, folder), files(folder)) == ([], {})
    for wrong in ("", "nothing"):
        with pytest.raises(InputError):
            sync(library, folder, "named", wrong)
    assert files(folder) == {}
    assert outcomes(sync(library, folder, "named")) == [("named", "unchanged", True)]
    for name in ("named", "private"):
        library.game(name).move("1a")
    assert outcomes(sync(library, folder)) == [("named", "unchanged", True)]
    assert [row.name for row in sync(library, folder, everything=True) if row.sent] == ["private"]
    for file in folder.iterdir():
        file.unlink()
    assert (sync(library, folder), files(folder)) == ([], {})


def test_withdrawn_text_never_goes_out_and_leaves_the_folder_at_its_writers_next_sync(pair, folder):
    north, south = pair
    game = north.game()
    game.delete_note(game.note("secret 1"))
    deleted, edited = game.note("secret 2"), game.note("secret 3")
    game.branch("secret 4")
    sync(north, folder)
    assert "secret 1" not in text_in(folder)
    sync(south, folder)
    south.game("ours").note("mine")
    sync(south, folder)
    assert sorted(b"secret 4" in content for content in files(folder).values()) == [False, True]
    game.delete_note(deleted)
    game.edit_note(edited, "better")
    game.rename_line("secret 4", "idea")
    sync(north, folder)
    assert "secret" not in text_in(folder)
    sync(south, folder)
    assert "secret" not in text_in(folder)
    assert live_notes([south]) == {"mine", "better"}


def test_withdrawn_text_leaves_a_folder_that_has_moved(pair, folder):
    north, _ = pair
    note = north.game().note("secret")
    sync(north, folder)
    moved = folder.rename(folder.with_name("elsewhere"))
    north.game().delete_note(note)
    sync(north, moved)
    assert len(files(moved)) == 1
    assert "secret" not in text_in(moved)


def test_deleted_lines_do_not_have_two_databases_write_in_turn(pair, folder):
    north, south = pair
    game = north.game()
    for name, move in (("junk", "2b"), ("dull", "3b")):
        game.add_line(name, [next(one for one in legal_moves(game.board) if one.source == move[0])])
    sync(north, folder)
    sync(south, folder)
    north.game().delete_line("junk")
    south.game("ours").delete_line("dull")
    sent = [row.sent for library in pair * 2 for row in sync(library, folder)]
    assert sent == [True, False, False, False]
    names = [{line.name for line in library.game("ours").lines()} for library in pair]
    assert names == [{"main", "dull"}, {"main"}]


# What comes in


def test_bad_files_are_named_and_passed_over_until_they_change(cli, database, folder):
    friend = database("friend", "south")
    game = friend.new("freecell", 1, name="theirs")
    game.move("1a")
    log, move = export(game), next(legal_moves(game.position(at=0).board))
    bad = {
        "half": log[:-60],
        "empty": "",
        "damaged": log.replace("south", "north"),
        "newer": log.replace('"cardlog":4', '"cardlog":99'),
        "illegal": forge([game.start, Moved(move), Moved(move)]),
    }
    for name, text in bad.items():
        (folder / f"{name}.cardlog").write_text(text)
    (folder / "README.txt").write_text("Our games")
    export_to(friend.new("freecell", 2, name="good"), folder / "GOOD.CARDLOG")
    before = files(folder)
    for first in (True, False):
        ran = cli("sync club")
        assert (ran.status, "Added good" in ran.out) == (2, first)
        assert all(f"club/{name}.cardlog" in ran.err for name in bad)
        assert "README" not in ran.err
    assert files(folder) == before
    (folder / "half.cardlog").write_text(log)
    assert "Added theirs" in cli("sync club").out


def test_a_file_of_many_games_is_taken_in_and_left_alone(database, folder, library):
    friend = database("friend", "south")
    for number in (1, 2):
        friend.new("freecell", number)
    export_to(friend, folder / "all.cardlog")
    before = files(folder)
    assert [(row.outcome, row.sent) for row in sync(library, folder)] == [("added", False)] * 2
    library.game("freecell-2").move("1a")
    assert [row.sent for row in sync(library, folder)] == [False, True]
    assert before.items() < files(folder).items()


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_nothing_in_the_folder_reaches_outside_it(library, folder, tmp_path):
    library.new("freecell", 1, name="..\\..\\shared")
    sync(library, folder, everything=True)
    [ours] = folder.iterdir()
    (outside := tmp_path / "outside").mkdir()
    export_to(library.new("freecell", 2, name="private"), outside / "private.cardlog")
    (outside / "precious").write_text("precious")
    ours.unlink()
    ours.symlink_to(outside / "precious")
    (folder / "link.cardlog").symlink_to(outside / "private.cardlog")
    (folder / "inner").symlink_to(outside)
    os.mkfifo(folder / "pipe.cardlog")
    (folder / "id.cardlog").write_text(forge([library.game().start], game="../../outside/x"))
    before = on_disk(outside), files(outside)
    assert outcomes(sync(library, folder)) == [
        *[(None, "refused", False)] * 4,
        ("..\\..\\shared", "unchanged", True),
    ]
    assert (on_disk(outside), files(outside)) == before
    assert not ours.is_symlink()


def test_a_file_that_only_looks_like_ours_is_not_removed(pair, folder):
    north, south = pair
    [name] = files(folder)
    other = folder / f"{name[:-20]}{'0' * 12}.cardlog"
    export_to(south.new("freecell", 2), other)
    north.game().move("2b")
    sync(north, folder)
    assert other.exists()
    assert name not in files(folder)


def test_it_says_what_arrived_and_from_whom(cli, database, folder):
    cli("whoami north")
    cli("new freecell --deal 1 --name ours")
    cli("move 1a")
    assert cli("sync club ours").out == "Sent ours.\nSynced 1 game: 1 sent.\n"
    friends = [database(name, name) for name in ("east", "south")]
    for friend in friends:
        sync(friend, folder)
    for friend, move in zip(friends, ("2b", "3b"), strict=True):
        friend.game("ours").move(move)
        sync(friend, folder)
    shutil.copy("cardlog.db", "again.db")
    said = cli("sync club").out.splitlines()
    assert sorted(said[1:3]) == [
        "  line main (east) by east: 1 move from @1",
        "  line main (south) by south: 1 move from @1",
    ]
    assert cli("tree").out.count(" new") == 2
    assert cli("sync club").out == "Synced 1 game: nothing new.\n"
    [row] = cli("sync club --json --db again.db").json
    assert row.keys() == {"sent", "held_back", "left", *cli("import club --json").json[0]}
    assert ({news["by"] for news in row["news"]}, row["sent"]) == ({"east", "south"}, False)
    assert "by east, south" in cli("sync club --db fresh.db").out


def test_others_play_is_new_and_the_game_last_played_stays(pair, database, folder):
    north, south = pair
    desktop = database("desktop", "north")
    mine = desktop.new("freecell", 2).id
    sync(desktop, folder)
    assert (south.summary("ours").new, desktop.summary("ours").new) == (True, False)
    assert south.last_played() is None
    north.game().move("2b")
    sync(north, folder)
    sync(desktop, folder)
    assert not desktop.summary("ours").new
    south.game("ours").note("hm")
    sync(south, folder)
    sync(desktop, folder)
    assert (desktop.summary("ours").new, desktop.last_played()) == (True, mine)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sync stick", "there is no folder stick"),
        ("sync cardlog.db", "cardlog.db is not a folder"),
        ("sync .", "holds the database"),
        ("sync .. --all", "holds the database"),
    ],
)
def test_a_folder_that_will_not_do(cli, tmp_path, line, message):
    cli("new freecell --deal 1")
    ran = cli(line)
    assert (ran.status, message in ran.err) == (2, True)
    assert [file.name for file in tmp_path.iterdir()] == ["cardlog.db"]


def test_a_full_disk_loses_nothing_and_the_game_goes_next_time(pair, folder):
    def full(*_):
        raise OSError(28, "No space left on device")

    north, before = pair[0], files(folder)
    north.game().move("2b")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sync_folder, "flush_to_disk", full)
        [row] = sync(north, folder)
    assert (row.sent, "No space left" in row.error.message, files(folder)) == (False, True, before)
    assert outcomes(sync(north, folder)) == [("ours", "unchanged", True)]


# The cache


def test_only_the_files_of_a_game_that_changed_are_read(pair, folder, monkeypatch):
    north, _ = pair
    other = north.new("freecell", 2)
    sync(north, folder, other.name)
    read, real = [], syncing.find_records
    monkeypatch.setattr(syncing, "find_records", lambda *it: read.append(it[0].name) or real(*it))
    sync(north, folder)
    assert read == []
    other.move("1a")
    sync(north, folder)
    assert [name[:16] for name in read] == [other.id]


@pytest.mark.parametrize("junk", ["", "[1]", '{"a": 1}', '{"a": [1, 2]}'])
def test_a_spoilt_cache_a_reindex_and_a_backup_change_nothing(pair, folder, database, junk):
    north, before = pair[0], on_disk(folder)
    backup(north, folder.with_name("restored.db"))
    tamper(north.path, "UPDATE seen_files SET files = ?", junk)
    north.reindex()
    for library in (north, database("restored", "north")):
        assert outcomes(sync(library, folder)) == [("ours", "unchanged", False)]
    assert on_disk(folder) == before


@pytest.mark.parametrize("first", ["sync club", "reindex"])
def test_a_damaged_page_of_the_cache_is_mended(cli, folder, tmp_path, first):
    cli("new freecell --deal 1")
    cli("sync club --all")
    events = rows(path := tmp_path / "cardlog.db")
    with closing(sqlite3.connect(path)) as db:
        [[page]] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'seen_files'")
        [[size]] = db.execute("PRAGMA page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    assert [cli(line).status for line in (first, "backup b.db", "sync club")] == [0, 0, 0]
    assert rows(path) == events


@pytest.mark.parametrize("what", ["ours", "--all", "ours --line main"])
def test_export_does_not_write_over_a_friends_line(cli, what):
    cli("new freecell --deal 1 --name ours")
    cli("export -o both.cardlog")
    cli("import both.cardlog --db friend.db")
    cli("move 1a --db friend.db")
    assert cli("export -o both.cardlog --force --db friend.db").status == 0
    before, ran = Path("both.cardlog").read_bytes(), cli(f"export {what} -o both.cardlog --force")
    assert (ran.status, "would be lost" in ran.err) == (2, True)
    assert Path("both.cardlog").read_bytes() == before
    cli("import both.cardlog")
    assert cli(f"export {what} -o both.cardlog --force").status == 0


def test_sync_tells_of_deleted_lines_glyphs_and_replaced_notes(cli, folder):
    def both(*lines):
        assert {cli(line).status for line in (*lines, "sync club g")} == {0}
        return cli("sync club --db south.db").out.splitlines()[1:-1]

    cli("whoami north")
    cli("whoami south --db south.db")
    both("new doublet-cell --deal 2217 --name g", "move 5h 4h", "note one")
    both("branch junk --from :@1", "move 3a")
    [note] = cli("tree --json").json[0]["notes"]
    edits = f"note --edit {note['id']} two", "note --glyph ?? --at :main@2"
    assert both("branch --delete junk", *edits) == [
        "  a note by north at :main@2 {two} in place of {one}",
        "  a glyph by north at :main@2: ??",
        "  line junk is deleted by north",
    ]


def test_an_import_tells_of_a_mark(library):
    copies = TESTS / "cases" / "copies"
    _, second = import_games(library, copies / "north.cardlog", copies / "south-false-mark.cardlog")
    assert [(one.kind, one.by, one.text) for one in second.news] == [("mark", "south", "losing")]


def test_an_entry_that_is_in_every_copy_is_ranked_once(pair, folder):
    north, south = pair
    south.game("ours").move("2b")
    sync(south, folder)
    sync(north, folder)
    standings = rank(folder, variant="freecell", deals=[1])
    assert [(row.player, len(row.entries)) for row in standings] == [("north", 1), ("south", 1)]
