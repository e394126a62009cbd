"""`cardlog snapshot`, and what a position's snapshot holds."""

import shutil
from pathlib import Path

import pytest

from cardlog.replays import Library, bundled_games, export, read_game
from cardlog.replays.testing import ReplaySnapshot

serialize = ReplaySnapshot().serialize


def record(path, moves, deal=1):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(f"Variant: FreeCell\nDeal: {deal}\n\n{moves}\n")


def outcomes(ran):
    return ran.status, [row["outcome"] for row in ran.json]


def test_a_snapshot_is_missing_then_written_then_held_to(cli):
    record("g/one.txt", "1a 1b")
    assert outcomes(cli("snapshot g --json")) == (1, ["missing"])
    assert not Path("__snapshots__").exists()
    assert outcomes(cli("snapshot g --update --json")) == (0, ["written"])
    file = Path("__snapshots__/g/one.txt.transcript")
    kept = file.read_text()
    assert kept == serialize(read_game("g/one.txt"))
    file.write_bytes(b"\xef\xbb\xbf" + kept.replace("\n", "\r\n").encode())
    for target in ("g", "./g/one.txt", Path("g").absolute(), ". --update"):
        assert outcomes(cli(f"snapshot {target} --json")) == (0, ["passed"])

    record("g/one.txt", "1a 2b")
    ran = cli("snapshot g --json")
    report = "\n".join(ReplaySnapshot().diff_lines(serialize(read_game("g/one.txt")), kept))
    assert (outcomes(ran), ran.json[0]["difference"]) == ((1, ["failed"]), report)
    assert report in cli("snapshot g").out


def test_each_game_has_a_file_of_its_own_wherever_the_command_is_run(cli, library, monkeypatch):
    record("a/game.txt", "1a")
    record("b/game.txt", "2a\n\nVariant: FreeCell\nDeal: 2\n\n3a")
    library.new("freecell", 3, name="stored").move("1a")
    ran = cli("snapshot a b stored --dir b/kept --update --json")
    names = ["a/game.txt", "game.txt#1", "game.txt#2", "stored"]
    assert [row["file"] for row in ran.json] == [f"b/kept/{name}.transcript" for name in names]
    monkeypatch.chdir("b")
    assert outcomes(cli("snapshot ../a . stored --dir kept --json")) == (0, ["passed"] * 4)
    assert outcomes(cli("snapshot --all --dir kept --json")) == (0, ["passed"])
    record("a/game.txt", "4a")
    assert outcomes(cli("snapshot ../a a --dir kept --update --json")) == (2, ["passed", "refused"])


@pytest.mark.parametrize(("moves", "status"), [("1a 2a", 1), ("1a zz", 2)])
def test_a_game_that_fails_its_audit_is_never_written(cli, moves, status):
    record("one.txt", "1a")
    cli("snapshot one.txt --update")
    kept = Path("__snapshots__/one.txt.transcript").read_bytes()
    record("one.txt", moves)
    assert outcomes(cli("snapshot one.txt --update --json")) == (status, ["refused"])
    assert Path("__snapshots__/one.txt.transcript").read_bytes() == kept


def test_a_folder_that_cannot_be_made_is_an_error(cli):
    shutil.copy(bundled_games()["doublet-cell-win"], "win.txt")
    ran = cli("snapshot win.txt --dir win.txt --update")
    assert (ran.status, "cannot use win.txt" in ran.err) == (2, True)


def test_a_position_stands_for_its_line_up_to_there():
    game = Library(":memory:").new("freecell", 1)
    early = game.move("1a 1b").position
    kept = serialize(early)
    assert kept == export(game, "transcript")
    game.move("2c")
    game.note("later")
    game.branch("idea", 1)
    game.move("3b")
    game.resign()
    assert serialize(game.position("main", 2)) == serialize(early) == kept
    assert len({kept, *(serialize(game.position("main", at)) for at in (0, 1, 3))}) == 4


def test_a_library_in_memory_gives_the_same_snapshot_whoever_runs_it(monkeypatch):
    def played():
        return serialize(Library(":memory:").new("freecell", 1).move("1a").position.game)

    kept = played()
    monkeypatch.setenv("CARDLOG_PLAYER", "north")
    assert played() == kept
