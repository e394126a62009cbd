"""Export, import and merge."""

from contextlib import ExitStack

import pytest
from hypothesis import given

from cardlog.engine import InputError, deal
from cardlog.events import DatabaseError, Started
from cardlog.replays import (
    Library,
    audit,
    bundled_games,
    export,
    export_all,
    import_games,
    importing,
)
from support import contents, forge, notes, paths, rows, send, steps, tamper, wander


@pytest.fixture
def friend():
    with Library(":memory:") as opened:
        yield opened


@pytest.fixture
def one_person(library, friend):
    """The two libraries are north's two machines."""
    for machine in (library, friend):
        machine.whoami("north")


@given(steps)
def test_export_then_import_is_the_identity(script):
    with Library(":memory:") as here, Library(":memory:") as there:
        game = here.new("freecell", 1, name="née")
        wander(game, script)
        assert [send(game, there).outcome for _ in "ab"] == ["added", "unchanged"]
        assert export(there.game()) == export(game)
        assert contents(there.game(), times=True) == contents(game, times=True)
        assert there.game().position().ref == game.position().ref
        # A line's old name is left out of an export, and with it the log's own order.
        if not any(action == "rename" for action, _ in script):
            assert there.game().events == game.events
            assert list(there.games(everyone=True)) == list(here.games(everyone=True))


@given(steps, steps, steps)
def test_merging_in_either_order_gives_the_same_moves_and_settles(shared, mine, yours):
    with ExitStack() as stack:
        me, you, first, second = (stack.enter_context(Library(":memory:")) for _ in range(4))
        wander(me.new("freecell", 1), shared)
        send(me.game(), you)
        wander(me.game(), mine)
        wander(you.game(), yours)
        ours, theirs = me.game(), you.game()
        everything = paths(ours) | paths(theirs), notes(ours) | notes(theirs)
        for library, copies in ((first, (ours, theirs)), (second, (theirs, ours))):
            outcomes = [send(copy, library).outcome for copy in copies]
            assert (paths(library.game()), notes(library.game())) == everything
            assert [send(copy, library).outcome for copy in copies] == ["unchanged"] * 2
            if outcomes[1] == "merged":
                assert library.game().position().moves == copies[0].position().moves
        for _ in range(2):
            outcomes = [send(you.game(), me).outcome, send(me.game(), you).outcome]
        assert outcomes == ["unchanged"] * 2
        assert paths(me.game()) == paths(you.game()) == everything[0]


@pytest.mark.usefixtures("one_person")
def test_a_longer_copy_extends_and_a_shorter_one_changes_nothing(library, friend):
    game = library.new("freecell", 1)
    send(game, friend)
    friend.game().move("1a")
    assert send(game, friend).outcome == "unchanged"
    assert (send(friend.game(), library).outcome, library.game().position().at) == ("extended", 1)


@pytest.mark.usefixtures("one_person")
def test_a_diverged_line_gets_a_suffix_and_a_bookmark_keeps_its_name(library, friend):
    game = library.new("freecell", 1)
    send(game, friend)
    game.move("1a")
    friend.game().branch("bookmark")
    friend.game().move("2a", at=friend.game().position("main"))
    imported = send(friend.game(), library)
    assert (imported.outcome, imported.lines, imported.moves) == (
        "merged",
        ("main-2", "bookmark"),
        1,
    )


def test_a_taken_name_gets_a_suffix_and_the_copy_can_still_be_extended(library, friend):
    library.new("freecell", 2, name="best")
    game = friend.new("freecell", 1, name="best")
    assert send(game, library).name == "best-2"
    game.move("1a")
    assert send(game, library).outcome == "extended"


def test_another_deal_under_the_same_id_is_refused(library, tmp_path):
    game = library.new("freecell", 1)
    before = rows(library.path)
    file = tmp_path / "other.cardlog"
    file.write_text(forge([Started("freecell", 2, deal("freecell", 2))], game.id))
    [imported] = import_games(library, file)
    assert (imported.outcome, rows(library.path)) == ("refused", before)


def test_records_get_ids_from_their_content(library, tmp_path):
    file = tmp_path / "records.txt"
    record = "Variant: FreeCell\nDeal: 1\nPlayer: {}\n\n1a {}\n"
    file.write_text(
        "".join(record.format(*who) for who in ("A1", "A1", "B1")).replace("1a 1", "1a 1b")
    )
    outcomes = [imported.outcome for imported in import_games(library, file)]
    assert (outcomes, library.last_played()) == (["added", "unchanged", "added"], None)


def test_a_bad_game_is_not_stored_and_does_not_stop_the_others(library, tmp_path):
    file = tmp_path / "records.txt"
    file.write_text("".join(f"Variant: FreeCell\nDeal: 1\n\n1a {m}\n" for m in ("1b", "1a", "1c")))
    assert [one.outcome for one in import_games(library, file)] == ["added", "refused", "added"]
    assert len(list(library.games())) == 2


def test_a_name_needs_a_single_game(library):
    with pytest.raises(InputError):
        import_games(library, *bundled_games().values(), name="all")
    assert not library.path.exists()


@pytest.mark.usefixtures("one_person")
def test_swapping_diverged_copies_after_every_move_adds_no_more_lines(library, friend):
    send(library.new("freecell", 1), friend)
    library.game().note("mine")
    for move in ("1a", "1b", "2c", "2d"):
        friend.game().move(move)
        send(friend.game(), library)
        send(library.game(), friend)
    lines = [
        [(line.name, line.length) for line in side.game().lines()] for side in (library, friend)
    ]
    assert lines == [[("main", 4)], [("main", 4)]]


def test_a_numbered_name_that_a_person_chose_arrives(library, friend):
    send(library.new("freecell", 1), friend)
    library.game().note("mine")
    friend.game().branch("plan-2")
    assert send(friend.game(), library).lines == ("plan-2",)


def test_a_file_of_all_games_shows_a_cut_between_them(library, tmp_path):
    for number in (1, 2, 3):
        library.new("freecell", number)
    parts = [part.text for part in export_all(library)]
    for kept, verdicts in ((3, ["legal"] * 3), (2, ["legal", "legal", "tampered"])):
        (tmp_path / "all").write_text("My games:\n\n" + "".join(parts[:kept]))
        assert [report.verdict for report in audit(tmp_path / "all")] == verdicts


def test_a_game_missing_from_the_cache_is_still_exported_and_known(library):
    games = [library.new("freecell", number) for number in (1, 2)]
    text = export(games[0])
    tamper(library.path, "DELETE FROM games WHERE deal = 1")
    with Library(library.path, readonly=True) as reader:
        assert [part.name for part in export_all(reader)] == ["freecell-1", "freecell-2"]
    assert (send(games[0], library).outcome, export(library.game("freecell-1"))) == (
        "unchanged",
        text,
    )


def test_games_that_share_a_failed_commit_are_neither_stored_nor_reported(library, tmp_path):
    library.new("freecell", 1)
    before, reported = rows(library.path), []
    (file := tmp_path / "many.txt").write_text(
        "".join(f"Deal: {n}\n\n1a\n\n" for n in range(1, 16))
    )
    library.repository()._connection.row("PRAGMA max_page_count = 1")
    with pytest.raises(DatabaseError, match="full"):
        reported.extend(importing(library, file))
    assert (reported, rows(library.path)) == ([], before)
