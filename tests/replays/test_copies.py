"""What happens when copies of a game meet, case by case."""

import pytest

from cardlog.engine import RefusedError, deal, decide
from cardlog.events import Branched, Deleted, Moved, Started, Switched
from cardlog.replays import import_games, read_log
from support import forge, send


def names(library):
    return [line.name for line in library.game().lines()]


@pytest.mark.parametrize("players", [(None,) * 3, ("P", "Q", "R")])
def test_three_copies_make_three_lines(club, players):
    p, q, r = club(*players)
    for copy, move in ((p, "1a"), (q, "2a"), (r, "3a")):
        copy.game().move(move)
    for _ in range(5):
        p.game().move("ab")
        send(p.game(), q)
        send(q.game(), r)
        p.game().move("ba")
        send(p.game(), r)
    assert sorted(line.length for line in r.game().lines()) == [1, 1, 11]


def test_a_clash_is_shown_by_the_author_and_a_rename_travels(club):
    north, south = club("north", "south")
    for round in ("a", "b", "c"):
        for copy, pile in ((north, "1"), (south, "2")):
            if round == "a":
                copy.game().branch("idea")
            copy.game().move(pile + round)
        send(south.game(), north)
        send(north.game(), south)
    assert (names(north), names(south)) == (
        ["main", "idea", "idea (south)"],
        ["main", "idea", "idea (north)"],
    )
    south.game().rename_line("idea", "plan")
    imported = send(south.game(), north)
    assert (imported.renamed, imported.news) == ((("idea (south)", "plan"),), ())


def test_names_that_look_automatic_arrive(club):
    mine, yours = club(None, None)
    mine.game().note("diverged")
    yours.game().branch("try")
    yours.game().branch("try-2")
    assert send(yours.game(), mine).lines == ("try", "try-2")


def test_a_named_fork_is_named_alike_in_both_copies(club):
    north, south = club("north", "south")
    north.game().move("1a")
    south.game().note("diverged")
    send(north.game(), south)
    north.game().move("2a", at=0)
    send(north.game(), south)
    assert [south.game().position(name, 1).notation for name in ("main", "main-2")] == ["2a", "1a"]


def test_a_line_that_a_fork_let_go_does_not_come_back(club):
    mine, yours = club(None, None)
    mine.game().move("1a")
    mine.game().branch("mark")
    send(mine.game(), yours)
    yours.game().note("diverged")
    mine.game().move("2a", at=mine.game().position("main", 0))
    send(yours.game(), mine)
    send(mine.game(), yours)
    assert sorted(names(mine)) == sorted(names(yours)) == ["main", "mark"]


def test_notes_keep_their_author_and_time_and_their_changes_travel(club):
    north, south = club("north", "south")
    north.game().note("Fine")
    typo, gone = south.game().note("Fnie"), south.game().note("Never mind")
    send(south.game(), north)
    south.game().edit_note(typo, "Fine")
    south.game().delete_note(gone)
    imported = send(south.game(), north)
    assert ([(news.by, news.text) for news in imported.news], imported.withdrawn) == (
        [("south", "Fine")],
        1,
    )
    mine, yours = north.game().position().comments
    assert (mine.by, yours) == ("north", south.game().position().comments[0])
    with pytest.raises(RefusedError, match="is by 'south'"):
        north.game().edit_note(typo, "Not fine")


def test_an_import_says_what_arrived_and_the_tree_marks_it(club):
    north, south = club("north", "south")
    north.game().move("1a")
    send(north.game(), south)
    south.game().move("2b")
    south.game().note("Try this")
    news = send(south.game(), north).news
    assert [(one.kind, one.by, one.line, one.at, one.text) for one in news] == [
        ("line", "south", "main (south)", 1, None),
        ("note", "south", "main (south)", 2, "Try this"),
    ]
    north.reindex()
    assert [(line.new, [note.new for note in line.comments]) for line in north.game().lines()] == [
        (False, []),
        (True, [True]),
    ]
    north.game().note("Thanks")
    south.game().move("3c")
    [more] = send(south.game(), north).news
    assert (more.kind, more.at, more.moves) == ("moves", 2, 1)
    assert not any(note.new for line in north.game().lines() for note in line.comments)


def test_a_line_that_release_1_merged_is_not_played_onto_its_namesake(library, tmp_path):
    start = Started("freecell", 1, deal("freecell", 1))
    move = Moved(decide(start.board, "1a"))
    (tmp_path / "merged").write_text(
        forge([start, Branched("main-2", 1), move, Switched("main", 1)])
    )
    (tmp_path / "sent").write_text(forge([start, move]))
    outcomes = [
        one.outcome for one in import_games(library, tmp_path / "merged", tmp_path / "sent")
    ]
    assert outcomes == ["added", "unchanged"]


def test_a_deletion_arrives_in_the_voice_of_the_notes_author(club):
    north, south = club("north", "south")
    gone = south.game().note("Never mind")
    send(south.game(), north)
    north.game().move("1a")
    south.game().delete_note(gone)
    send(south.game(), north)
    assert [one.by for one in read_log(north.game()) if isinstance(one.event, Deleted)] == ["south"]
