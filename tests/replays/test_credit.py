"""Credit goes to whoever earned it, and your words stay yours."""

import shutil
from io import BytesIO
from pathlib import Path

import pytest

from cardlog.engine import RefusedError, deal, decide, expand, play
from cardlog.events import Branched, Forked, Moved, Renamed, Signed, Started, Switched, Undone
from cardlog.events.storage.failures import failure
from cardlog.replays import (
    Library,
    audit,
    before_losing_move,
    export,
    export_to,
    import_games,
    rank,
    read_game,
    read_log,
    review,
    stats,
)
from cardlog.replays.formats import writers
from support import TESTS, contents, forge, send, win

COPIES = TESTS / "cases" / "copies"
NUMBER, WIN = win("doublet-cell")
# On Doublet Cell 4995, no move is legal after these.
STUCK = "5c 8d 3a 8b 1h"
LOSING = STUCK.split()[0]


@pytest.fixture
def pair(club):
    return club("north", "south", variant="doublet-cell", deal=NUMBER)


def yours(library):
    listed = library.summary()
    return listed.result, listed.takebacks, listed.hints, listed.borrowed


def written(game, format):
    return BytesIO(export(game, format).encode())


def judged(moves, number=NUMBER):
    board = deal("doublet-cell", number)
    for move in moves:
        yield Moved(decide(board, move))
        board = play(board, move)


def test_replaying_the_last_move_of_anothers_win_is_borrowing_it(pair):
    north, south = pair
    north.game().move(*WIN)
    send(north.game(), south)
    south.game().undo()
    south.game().move(WIN[-1])
    assert yours(south) == ("won", 0, 0, len(WIN) - 1)
    [total] = stats(south.games())
    assert (total.games, total.wins, total.streak) == (1, 0, 0)


def test_a_friends_result_is_not_yours(pair):
    north, south = pair
    north.game().move(WIN[0])
    south.game().resign()
    send(south.game(), north)
    assert (yours(north)[0], north.game().result) == ("playing", "playing")
    north.game().resign()
    assert (yours(north)[0], north.game().result) == ("lost", "lost")
    south.game().move(*WIN, at=0)
    send(south.game(), north)
    assert (yours(north)[0], north.game().result) == ("lost", "won")
    assert [(one.player, one.result) for one in north.summary().players] == [
        ("north", "lost"),
        ("south", "won"),
    ]


def test_a_friends_lost_game_leaves_your_streak_and_is_said_to_be_left_out(cli, library):
    library.whoami("north")
    library.new("doublet-cell", NUMBER).move(*WIN)
    with Library(":memory:", player="south") as south:
        (lost := south.new("doublet-cell", 4995)).move(STUCK)
        send(lost, library)
    assert [row["result"] for row in cli("list --json").json] == ["won", "lost"]
    counted = ("games", "wins", "losses", "streak")
    for option, totals in (("", [1, 1, 0, 1]), ("--everyone", [2, 1, 1, 0])):
        [row] = cli(f"stats --json {option}").json
        assert [row[name] for name in counted] == totals
    assert "Left out 1 game of others" in cli("stats").out


def test_a_solvers_output_is_the_solvers_once_imported(library):
    [imported] = import_games(library, f"{TESTS}/cases/notations/macroxue.txt#1")
    assert (imported.report.result, imported.report.solver) == ("won", True)
    listed = library.summary()
    assert (listed.result, listed.players, listed.yours) == ("playing", (), False)
    assert (library.game().lines()[0].solver, stats(library.games())) == (True, [])


def test_a_win_by_pysolfcs_demo_is_not_the_players(library):
    [imported] = import_games(library, TESTS / "cases" / "misread" / "pysol-demo-win.pso")
    report = imported.report
    assert (report.status, report.result, report.takebacks, report.hints) == (
        "won",
        "playing",
        5,
        3,
    )
    assert yours(library) == ("playing", 5, 3, 0)


def test_a_move_made_where_verdicts_were_shown_had_help(cli, library):
    cli(f"new doublet-cell --deal {NUMBER}")
    cli("moves --verdicts")
    assert [cli(f"move {move} --json").json[0]["help"] for move in WIN[:2]] == ["hint", None]


def test_a_hinted_card_in_another_empty_cell_is_still_a_hint(library):
    game = library.new("freecell", 1)
    game.take_hint(decide(game.board, "1a"))
    assert [game.move(move, at=0).position.help for move in ("1c", "2a")] == ["hint", None]


@pytest.mark.parametrize("command", ["solve :@0", "analyze", "review"])
def test_a_line_that_was_only_printed_is_help(cli, library, command):
    cli("new doublet-cell --deal 4995")
    cli(f"move {LOSING}")
    rows = cli(f"{command} --json").json
    shown = rows[0].get("moves") or rows[0].get("rescue") or rows[0]["better"]
    # With two cells exchanged all the way.
    swap = str.maketrans("ab", "ba")
    moves = [f"{move['from']}-{move['to']}".translate(swap) for move in shown]
    library.game().move(*moves, at=0)
    assert yours(library) == ("won", 1, len(moves), 0)


def test_help_is_not_shown_if_it_cannot_be_recorded(cli, library, monkeypatch):
    def locked(*_):
        raise failure(library.path, "BUSY")

    cli(f"new doublet-cell --deal {NUMBER}")
    monkeypatch.setattr("cardlog.replays.Game.take_hint", locked)
    ran = cli("hint")
    assert (ran.status, ran.out) == (3, "")


@pytest.mark.parametrize("followed", [False, True])
def test_the_last_move_of_the_solvers_line_takes_all_of_it(pair, followed):
    north, south = pair
    north.game().add_line("solution", WIN, solver=True)
    if followed:
        send(north.game(), south)
        south.game().move(*WIN)
        send(south.game(), north)
    game = north.game()
    game.move(WIN[-1], at=game.position("solution", len(WIN) - 1))
    assert yours(north) == ("won", 0, len(WIN), len(WIN) - 1)


def test_an_undo_and_the_other_way_after_it_are_one_take_back(cli):
    for line in ("new doublet-cell --deal 2217", "move 5h 4h", "undo -n 2", "move 5h 3a"):
        cli(line)
    assert cli("list --json").json[0]["takebacks"] == 1


def test_take_backs_on_two_machines_add_up(club):
    laptop, desktop = club("north", "north")
    laptop.game().move("1a")
    laptop.game().undo()
    desktop.game().move("2a")
    desktop.game().move("3a", at=0)
    send(laptop.game(), desktop)
    send(desktop.game(), laptop)
    assert yours(laptop)[1] == yours(desktop)[1] == 2


@pytest.mark.parametrize(
    ("name", "seconds", "result"),
    [
        ("rescue-try", 0, "won"),
        ("rescue", 1, "won"),
        ("rescue", 0, "playing"),
        ("solution-2", 0, "playing"),
    ],
)
def test_release_1s_solver_is_known_by_how_it_wrote(tmp_path, name, seconds, result):
    start = Started("doublet-cell", NUMBER, deal("doublet-cell", NUMBER))
    log = [start, Branched(name, 1), *judged(WIN), Switched("main", 1)]
    (tmp_path / "old").write_text(forge(log, times=[1000 + n * seconds for n in range(len(log))]))
    assert read_game(tmp_path / "old").result == result


def test_the_last_line_goes_by_each_persons_own_order(club):
    north, south = club("north", "south", variant="doublet-cell", deal=4995)
    south.game().move(STUCK)
    north.game().move("1b")
    send(south.game(), north)
    send(north.game(), south)
    for copy in (north, south):
        assert (copy.game().result, [one.result for one in copy.game().players]) == (
            "playing",
            ["playing", "lost"],
        )


def test_replies_that_cross_in_the_post_give_the_later_result(club):
    north, south = club("north", "south", variant="doublet-cell", deal=4995)
    south.game().move(STUCK)
    earlier = read_game(written(south.game(), "reply"))
    south.game().move("1b", at=0)
    send(south.game(), north, "reply")
    send(earlier, north, "reply")
    assert [one.result for one in north.game().players] == ["playing"]


def test_one_persons_two_copies_call_their_lines_alike(club):
    mine, yours = club("north", "north")
    mine.game().move("2a")
    yours.game().move("1a")
    assert send(yours.game(), mine).renamed == (("main", "main-2"),)
    send(mine.game(), yours)
    for copy, stands in ((mine, "2a"), (yours, "1a")):
        game = copy.game()
        assert [game.position(name, 1).notation for name in ("main", "main-2")] == ["1a", "2a"]
        assert game.position().notation == stands


def test_a_lines_id_works_in_a_ref_in_every_copy(pair):
    north, south = pair
    south.game().move(WIN[0])
    send(south.game(), north)
    id = south.game().lines()[1].id
    assert [copy.resolve(f":{id}@1").by for copy in pair] == ["south"] * 2


def test_an_edited_note_that_also_came_in_a_record_is_not_doubled(pair):
    north, south = pair
    south.game().move(WIN[0])
    id = south.game().note("Fnie")
    stale = read_game(written(south.game().position(), "text"))
    send(stale, north, "text", into=north.game().name)
    south.game().edit_note(id, "Fine")
    send(south.game(), north)
    assert send(stale, north, "text", into=north.game().name).outcome == "unchanged"
    send(north.game(), south)
    assert contents(north.game()) == contents(south.game())
    assert [text for line in north.game().lines() for _, text in line.notes] == ["Fine"]


def test_a_merged_move_keeps_its_own_time(pair):
    north, south = pair
    south.game().move(WIN[0])
    north.game().move("1a")
    send(south.game(), north)
    played, merged = (
        [one.time for one in read_log(copy.game()) if one.notation and one.by == "south"]
        for copy in (south, north)
    )
    assert played == merged != [None]


def test_an_import_never_moves_you_onto_anothers_line(pair):
    north, south = pair
    north.game().move(WIN[0])
    send(north.game(), south)
    south.game().move(WIN[1])
    assert send(south.game(), north).outcome == "extended"
    assert north.game().position().ref.endswith(":main@1")


@pytest.mark.parametrize("format", sorted(set(writers()) - {"png", "gif"}))
def test_no_export_holds_withdrawn_or_replaced_text(library, tmp_path, format):
    game = library.new("freecell", 1)
    game.move("1a")
    game.delete_note(game.note("SECRET one"))
    game.edit_note(game.note("SECRET two"), "public")
    game.branch("SECRET three")
    game.rename_line("SECRET three", "plan")
    (folder := tmp_path / "out").mkdir()
    export_to(game, folder / "game", format)
    assert not [file for file in folder.iterdir() if b"SECRET" in file.read_bytes()]
    if format in ("log", "html"):
        assert contents(read_game(folder / "game"), times=True) == contents(game, times=True)
    assert "SECRET one" in str(game.events)


def test_editing_anothers_notes_fails_the_audit_and_changes_nothing(library):
    files = [COPIES / "north.cardlog", COPIES / "south-edits-norths-notes.cardlog"]
    north, meddled = import_games(library, *files)
    assert (north.outcome, meddled.outcome, meddled.report.verdict) == (
        "added",
        "refused",
        "tampered",
    )
    assert "'south' changes a note by 'north'" in meddled.report.fault.message
    assert library.game("g").position(at=1).notes == ("my plan", "keep this")


START = Started("doublet-cell", NUMBER, deal("doublet-cell", NUMBER), "north")
FIRST, SECOND = judged(WIN[:2])


@pytest.mark.parametrize(
    "meddling",
    [
        [Renamed("main", "junk", version=1)],
        [SECOND],
        [Undone(1), Forked("junk", "12345678"), *judged(["1a"])],
    ],
    ids=["renaming", "carrying on", "forking"],
)
@pytest.mark.parametrize("by", ["south", None])
def test_what_an_old_log_did_to_anothers_line_does_not_reach_her(library, tmp_path, meddling, by):
    library.whoami("north")
    for name, log in (("hers", [START, FIRST]), ("theirs", [START, FIRST, Signed(by), *meddling])):
        (tmp_path / name).write_text(forge(log))
        assert import_games(library, tmp_path / name)[0].error is None
    hers = [
        (one.name, one.label, one.length) for one in library.game().lines() if one.by == "north"
    ]
    assert hers == [("main", "main", 1)]


def test_only_its_owner_renames_a_line(pair):
    with pytest.raises(RefusedError, match="by 'north', who alone"):
        pair[1].game().rename_line("main", "junk")


def test_a_mark_that_arrives_is_a_claim_and_a_review_withdraws_a_false_one(cli, library):
    cli(f"import {shutil.copy(COPIES / 'south-false-mark.cardlog', Path())}")
    [mark] = cli("tree --json").json[0]["marks"]
    assert mark == {"first": 1, "last": 1, "mark": "losing", "by": "south", "proved": False}
    assert before_losing_move(library.resolve()) is None
    cli("review")
    assert cli("tree --json").json[0]["marks"] == []
    assert cli("import south-false-mark.cardlog --json").json[0]["outcome"] == "unchanged"


def test_a_true_mark_is_proved_only_where_it_was_checked(club):
    north, south = club("north", "south", variant="doublet-cell", deal=4995)
    review(north.game().move(LOSING).position).save()
    send(north.game(), south)

    def claims(copy):
        return [(one.by, one.proved) for line in copy.game().lines() for one in line.claims]

    assert (claims(north), claims(south)) == ([("north", True)], [("north", False)])
    review(south.game().position("main", 1)).take()
    assert claims(south) == [("north", True)]


def test_setting_your_name_leaves_you_your_earlier_notes(library):
    id = library.new("freecell", 1).note("Fnie")
    library.whoami("north")
    library.game().edit_note(id, "Fine")
    assert library.game().position().notes == ("Fine",)


def test_a_note_that_changed_since_you_read_it_is_not_overwritten(library):
    id = library.new("freecell", 1).note("first")
    one, other = library.game(), library.game()
    one.edit_note(id, "second")
    with pytest.raises(RefusedError, match="has changed") as refused:
        other.edit_note(id, "third")
    assert ("second" in refused.value.hint, "third" in refused.value.hint) == (True, True)
    assert library.game().position().notes == ("second",)


def test_a_log_with_a_move_on_no_line_or_a_huge_name_is_refused(tmp_path):
    logs = {
        "bad-history": [START, Moved(FIRST.move, on=1, time=0)],
        "too-large": [START, Signed("x" * 90_000)],
    }
    for rule, log in logs.items():
        (tmp_path / "log").write_text(forge(log))
        assert next(audit(tmp_path / "log")).fault.rule == rule


@pytest.mark.parametrize("format", ["log", "html", "text", "reply", "json", "standard"])
def test_no_export_makes_an_unaided_win_of_the_solvers_line_or_of_hints(library, tmp_path, format):
    def ranked(position):
        export_to(position, file := tmp_path / "entry", format, overwrite=True)
        standings = rank(file, variant="freecell", deals=[number])
        return [sum(row.wins for row in standings), sum(row.unaided for row in standings)]

    # Card by card, since standard notation cannot give the length of a run.
    number, words = win("freecell")
    board, moves = deal("freecell", number), []
    for word in words:
        moves += expand(board, decide(board, word))
        board = play(board, word)
    library.whoami("north")
    game = library.new("freecell", number)
    for own in (0, 3):
        game.move(*moves[:own])
        line = game.add_line("solution", moves[own:], solver=True)
        assert ranked(game.position(line, len(moves))) == [0, 0]
    assert ranked(game.move(*moves[3:]).position) == [1, 0]

    game = library.new("freecell", number)
    game.take_hint(moves[0])
    assert ranked(game.move(*moves).position) == [1, 0]
    assert ranked(library.new("freecell", number).move(*moves).position) == [1, 1]
