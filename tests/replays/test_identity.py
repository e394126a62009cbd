"""You are not your name: each database has a player, and a name can be given late or corrected."""

import shutil
import sqlite3
from contextlib import closing
from io import BytesIO

import pytest

from cardlog.engine import InputError, RefusedError, legal_moves
from cardlog.events import Moved, Started
from cardlog.events.storage.repository import StoredLog
from cardlog.replays import (
    Library,
    backup,
    bundled_games,
    export,
    export_to,
    import_games,
    rank,
    solve,
    stats,
    sync,
)
from support import TESTS, contents, forge, rows, send, win

NUMBER, WIN = win("doublet-cell")
EXAMPLE = bundled_games()["doublet-cell-win"]
RECORD = f"Variant: Doublet Cell\nDeal: {NUMBER}\n\n{{mine}} {WIN[0]}! {' '.join(WIN[1:])}\n"
ROUTES = ["log", "html", "reply"]


@pytest.fixture
def friend():
    with Library(":memory:") as opened:
        yield opened


def new(library, *moves, **settings):
    game = library.new("doublet-cell", NUMBER, **settings)
    game.move(*moves)
    return game


def totals(library, **whose):
    return [(one.games, one.wins, one.losses) for one in stats(library.games(**whose))]


def take(library, text, **settings):
    [imported] = import_games(library, BytesIO(text.encode()), **settings)
    return imported


def ranked(*files):
    standings = rank(*files, variant="doublet-cell", deals=[NUMBER])
    return [(row.player, row.wins, row.unaided, row.hints) for row in standings]


# Names


def test_a_mistyped_name_is_corrected_here_and_in_every_copy(library, friend, tmp_path):
    library.whoami("Nroth")
    export_to(new(library, *WIN, name="first"), tmp_path / "first.cardlog")
    second = new(library, *WIN[:9])
    note = second.note("so far so good")
    send(second, friend)
    library.whoami("North")
    second.move(*WIN[9:])
    assert (totals(library), library.summary().borrowed) == ([(1, 0, 0)], 9)

    assert library.whoami("North", was="Nroth") == 2
    assert (totals(library), library.summary().borrowed) == ([(2, 2, 0)], 0)
    second.edit_note(note, "good")
    assert [line.name for line in second.lines()] == ["main", "main-2"]
    assert send(second, friend).called == (("Nroth", "North"),)
    assert contents(friend.game()) == contents(second)
    export_to(second, tmp_path / "second.cardlog")
    assert ranked(*tmp_path.glob("*.cardlog")) == [("North", 1, 1, 0)]


@pytest.mark.parametrize("again", ["REN\u00c9E", "Rene\u0301e", " Ren \u00e9e "])
@pytest.mark.parametrize("by_whoami", [True, False])
def test_one_name_is_one_person_however_it_is_spelt(library, tmp_path, again, by_whoami):
    library.whoami("Ren\u00e9e")
    new(library, *WIN[:9])
    if by_whoami:
        library.whoami(again)
    with Library(library.path, player=None if by_whoami else again) as later:
        game = later.game().move(*WIN[9:]).position.game
        assert (totals(later), len(game.lines())) == ([(1, 1, 0)], 1)
        assert later.summary().player == (again.strip() if by_whoami else "Ren\u00e9e")
        export_to(game, tmp_path / "entry.cardlog")
    assert [wins for _, wins, *_ in ranked(tmp_path / "entry.cardlog")] == [1]


@pytest.mark.parametrize("route", ROUTES)
def test_a_first_name_changes_only_what_you_are_called(library, friend, route):
    game = new(library, *WIN[:3])
    game.note("hm")
    game.undo()
    send(game, friend)
    before, [line] = library.summary(), game.lines()
    library.whoami("north")
    assert library.summary().played == before.played
    game.move(*WIN[2:])
    assert [(one.name, one.id, one.by) for one in game.lines()] == [("main", line.id, "north")]
    assert [(one.player, one.takebacks, one.borrowed) for one in game.players] == [("north", 1, 0)]
    send(game.position(), friend, route)
    assert {step.by for step in friend.game().position("main", 5).steps(1)} == {"north"}
    assert [note.by for note in friend.game().lines()[0].comments] == ["north"]


def test_an_undo_and_its_other_move_are_one_take_back_across_a_new_name(library):
    game = new(library, *WIN[:3])
    game.undo()
    library.whoami("north")
    game.move("1a")
    assert game.your_part.takebacks == 1


def test_correcting_a_name_makes_no_game_seem_played_or_read(library, friend):
    library.whoami("Nroth")
    send(new(library, WIN[0], name="answered"), friend)
    friend.game().move(WIN[1])
    send(friend.game(), library)
    new(library, name="last")

    def listed():
        return [(one.name, one.new, one.played) for one in library.games(recent=True)]

    before = listed()
    library.whoami("North", was="Nroth")
    assert (listed(), library.game().name) == (before, "last")
    library.reindex()
    assert listed() == before
    assert library.summary("answered").new


def test_a_name_is_corrected_in_all_games_or_none(library, monkeypatch):
    library.whoami("Nroth")
    ids = [new(library, WIN[0]).id for _ in range(3)]
    before, real = rows(library.path), StoredLog.handle

    def failing(log, *commands, **settings):
        if log.id == ids[-1]:
            raise KeyboardInterrupt
        return real(log, *commands, **settings)

    monkeypatch.setattr(StoredLog, "handle", failing)
    with pytest.raises(KeyboardInterrupt):
        library.whoami("North", was="Nroth")
    assert (rows(library.path), library.player) == (before, "Nroth")


def test_play_under_an_old_name_that_arrives_later_is_yours(library):
    library.whoami("North", was="Nroth")
    take(library, f"Player: Nroth\n{RECORD}")
    assert (totals(library), library.summary().player) == ([(1, 1, 0)], "North")


def test_a_script_is_told_what_another_name_leaves_behind(cli):
    for line in ("whoami north", "new freecell --deal 1", "move 1a"):
        assert cli(line).err == ""
    ran = cli("whoami 'south east'")
    assert "1 game to north; `cardlog whoami 'south east' --was north`" in ran.err
    assert cli("stats --json").json == []
    assert cli("whoami --was north --json").json == [{"player": "south east"}]
    assert cli("stats --json").json[0]["moves"] == 1
    assert cli("whoami '' --was north").status == 2


@pytest.mark.parametrize(("answer", "games"), [(b"y\n", 1), (b"n\n", 0)])
def test_a_terminal_asks_whether_it_is_still_you(cli, monkeypatch, answer, games):
    for line in ("whoami Nroth", "new freecell --deal 1"):
        cli(line)
    monkeypatch.setattr("cardlog.cli.commands.whoami.is_terminal", lambda stream: True)
    assert "Is North still you" in cli("whoami North", stdin=answer).out
    assert len(cli("stats --json").json) == games


def test_a_backup_is_the_same_player_and_two_machines_become_one_by_name(library, friend, tmp_path):
    game = new(library, *WIN[:5])
    backup(library, tmp_path / "copy.db")
    with Library(tmp_path / "copy.db") as copy:
        copy.game().move(*WIN[5:7])
        assert send(copy.game(), library).outcome == "extended"
    send(library.game(), friend)
    friend.game().move(*WIN[7:])
    send(friend.game(), library)
    assert totals(library) == [(1, 0, 0)]
    for machine in (library, friend):
        machine.whoami("north")
    send(friend.game(), library)
    game.refresh()
    assert (totals(library), len(game.players)) == ([(1, 1, 0)], 1)


def test_sync_tells_an_unnamed_player_how_to_be_one_person(cli, tmp_path):
    (tmp_path / "club").mkdir()
    cli("new freecell --deal 1")
    assert "whoami" not in cli("sync club --all").out
    assert "`cardlog whoami NAME` on both" in cli("sync club --db desktop.db").out


# Strangers with no name


@pytest.mark.parametrize("route", ROUTES)
def test_an_unnamed_friends_win_is_not_yours(library, friend, route):
    game = new(library, *WIN[:9])
    game.resign()
    send(game, friend)
    send(friend.game().move(*WIN[9:]).position, library, route)
    listed = library.summary()
    assert (listed.result, totals(library)) == ("lost", [(1, 0, 1)])
    parts = sorted((one.you, one.player, one.result) for one in listed.players)
    assert parts == [(False, None, "won"), (True, None, "lost")]


def test_an_unnamed_friend_cannot_resign_for_you_or_change_what_is_yours(library, friend):
    game = new(library, *WIN[:3])
    note = game.note("mine")
    send(game, friend)
    theirs = friend.game()
    theirs.resign()
    for change in (lambda: theirs.delete_note(note), lambda: theirs.rename_line("main", "bad")):
        with pytest.raises(RefusedError, match="another player"):
            change()
    theirs.branch("other", 0)
    theirs.delete_line("main")
    send(theirs, library)
    assert (library.summary().result, library.game().position("main", 3).notes) == (
        "playing",
        ("mine",),
    )


def test_an_unnamed_organisers_help_is_not_charged_to_an_entrant(library, friend, tmp_path):
    game = new(library)
    moves = solve(game.board).moves
    game.take_line(moves)
    send(game, friend)
    export_to(friend.game().move(*moves).position.game, tmp_path / "east.cardlog")
    assert ranked(tmp_path / "east.cardlog") == [("east", 1, 1, 0)]


def test_a_friends_hint_is_not_grafted_on_you(library, friend):
    theirs = new(friend)
    theirs.take_hint(theirs.move(WIN[0]).position.move, 0)
    theirs.undo()
    assert theirs.move(WIN[0]).position.help == "hint"
    send(theirs, library)
    game = library.game()
    game.branch("mine", 0)
    assert (game.graft(game.position("main", 1), 0).count, game.your_part.hints) == (1, 0)


def test_an_unnamed_organisers_win_is_not_given_to_an_entrant(library, friend, tmp_path):
    send(new(library, *WIN), friend)
    export_to(friend.game().move("1a", at=0).position.game, tmp_path / "east.cardlog")
    assert ranked(tmp_path / "east.cardlog") == [
        ("east (another player)", 1, 1, 0),
        ("east", 0, 0, 0),
    ]


def test_a_log_that_only_stands_on_the_solvers_line_goes_under_its_signer(
    library, friend, tmp_path
):
    game = new(library)
    line = game.add_line("solution", WIN, solver=True)
    friend.whoami("south")
    send(game, friend)
    friend.game().switch(friend.game().position(line, len(WIN)))
    export_to(friend.game(), tmp_path / "entry.cardlog")
    [row] = rank(tmp_path / "entry.cardlog", variant="doublet-cell", deals=[NUMBER])
    assert (row.player, row.entries[0].refused) == ("south", "borrowed")


@pytest.mark.parametrize("solvers", [True, False])
def test_looking_changes_nothing_of_yours(library, friend, solvers):
    game = new(library, "1a", "2b")
    send(game, friend)
    line = friend.game().add_line("long", WIN, 0, solver=solvers)
    send(friend.game(), library)
    before = stats(library.games())
    game.refresh()
    game.switch(game.position(line, len(WIN)))
    assert (game.undo(3).at, game.redo().at) == (len(WIN) - 3, len(WIN) - 2)
    assert (stats(library.games()), library.summary().moves) == (before, 2)


# Records


def test_a_record_that_names_nobody_is_nobodys(library):
    game = new(library, *WIN[:3], name="mine")
    import_games(library, EXAMPLE)
    take(library, RECORD, into="mine")
    game.refresh()
    assert (totals(library), game.your_part.result, game.result) == ([(1, 0, 0)], "playing", "won")
    assert [one.yours for one in library.games()] == [True, False]


def test_nobodys_notes_and_lines_may_be_changed_by_whoever_holds_them(library):
    take(library, RECORD)
    game = library.game()
    [note] = game.position(at=0).comments
    game.edit_note(note.id, "better")
    game.rename_line("main", "best")
    game.set_glyph(None, 1)
    assert [(line.name, line.notes, line.glyphs) for line in game.lines()] == [
        ("best", ((0, "better"),), ())
    ]


def test_playing_on_from_nobodys_record_takes_its_line_over_and_borrows_its_moves(library):
    text = f"Variant: Doublet Cell\nDeal: {NUMBER}\n\n{' '.join(WIN[:9])}"
    take(library, text)
    game = library.game().move(*WIN[9:]).position.game
    assert ([(line.name, line.yours) for line in game.lines()], game.your_part.borrowed) == (
        [("main", True)],
        9,
    )
    take(library, text, mine=True)
    assert (totals(library), len(library.game().lines())) == ([(1, 1, 0)], 1)


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(("you", "whose"), [(None, "mine"), ("north", "mine"), (None, "south")])
def test_whose_a_record_is_can_be_said_at_once_or_later(library, friend, you, whose, later):
    library.whoami(you)
    if later:
        take(library, RECORD)
        send(library.game(), friend)
    said = {"mine": True} if whose == "mine" else {"player": whose}
    assert [take(library, RECORD, **said).outcome for _ in "ab"][1] == "unchanged"
    assert take(library, RECORD).outcome == "unchanged"
    name, game, [listed] = said.get("player", you), library.game(), library.games()
    assert (listed.player, listed.yours) == (name, whose == "mine")
    assert [(one.player, one.result, one.borrowed) for one in listed.players] == [(name, "won", 0)]
    [line] = game.lines()
    assert [one.by for one in (line, *line.comments, *line.glyphs)] == [name] * 3
    assert (line.name, line.yours) == ("main", whose == "mine")
    send(game, friend)
    assert contents(friend.game()) == contents(game)


def test_two_who_each_claim_one_record_stay_two(library, friend):
    for each, name in ((library, "north"), (friend, "south")):
        each.whoami(name)
        take(each, RECORD, mine=True)
    send(friend.game(), library)
    assert [(one.player, one.you) for one in library.game().players] == [
        ("north", True),
        ("south", False),
    ]


def test_a_record_that_names_its_player_keeps_them(library):
    take(library, f"Player: south\n{RECORD}", mine=True)
    assert (totals(library), library.summary().player) == ([], "south")
    with pytest.raises(InputError, match="either"):
        take(library, RECORD, mine=True, player="south")


@pytest.mark.parametrize(("you", "mine"), [(None, False), (None, True), ("north", False)])
def test_your_own_win_imported_again_as_text_counts_once(library, you, mine):
    library.whoami(you)
    take(library, export(new(library, *WIN), "text"), mine=mine)
    assert totals(library) == [(1, 1, 0)]


@pytest.mark.parametrize("save", ["pysol-freecell-ms617-won.pso", "kpat-seahaven-1-redo.kpat"])
def test_a_save_is_yours_and_stays_one_game_when_you_take_a_name(library, save):
    import_games(library, TESTS / "cases" / "saves" / save)
    before = stats(library.games())
    library.whoami("north")
    import_games(library, TESTS / "cases" / "saves" / save)
    assert (stats(library.games()), before[0].games, len(library.game().lines())) == (before, 1, 1)


def test_your_unnamed_logs_can_be_claimed_in_a_new_database(library, friend):
    log = export(new(library, *WIN))
    take(friend, log)
    assert totals(friend) == []
    take(friend, log, mine=True)
    assert totals(friend) == [(1, 1, 0)]


# Games from before format 4


@pytest.fixture
def old(tmp_path):
    """Two copies of a database that release 1 made, where nobody has a name."""
    paths = [shutil.copy(TESTS / "fixtures" / "format-1.db", tmp_path / name) for name in "ab"]
    with Library(paths[0]) as one, Library(paths[1]) as other:
        yield one, other


def play_on(library):
    game = library.game("every event")
    end = game.position("main", game.position("main").length)
    return game.move(next(legal_moves(end.board)), at=end).position


def test_an_old_unnamed_game_goes_on_as_one_persons_in_each_backup(old):
    one, other = old
    lines = [line.name for line in one.game("every event").lines()]
    send(play_on(one).game, other)
    game = play_on(other).game
    assert ([line.name for line in game.lines()], len(game.players)) == (lines, 1)


def test_an_old_unnamed_game_takes_your_first_name(old):
    library, _ = old
    before = stats(library.games())
    library.whoami("north")
    assert stats(library.games()) == stats(library.games(player="north")) == before
    assert (play_on(library).line, library.summary().player) == ("main", "north")


def test_an_old_releases_unnamed_play_is_not_yours_once_you_have_signed_your_own(library, tmp_path):
    game = library.new("doublet-cell", NUMBER)
    game.move("1a")

    won = new(Library(":memory:"), *WIN).position().moves
    take(
        library,
        forge([Started("doublet-cell", NUMBER, game.start.board), *map(Moved, won)], game.id),
    )
    assert (library.summary().result, library.game().result) == ("playing", "won")


def test_an_old_copy_of_a_record_doubles_nothing_here(library, friend, tmp_path):

    import_games(library, EXAMPLE)
    game = library.game()
    start = Started(game.start.variant, game.start.deal, game.start.board, date=game.start.date)
    take(friend, forge([start, *map(Moved, game.position().moves)], game.id))
    for sender, receiver in ((friend, library), (library, friend)):
        send(sender.game(), receiver)
    assert [len(each.game().lines()) for each in (library, friend)] == [1, 1]
    assert (totals(library), totals(friend)) == ([], [(1, 1, 0)])
    import_games(friend, EXAMPLE, player="south")
    assert (totals(friend), friend.summary().player) == ([], "south")


def test_an_old_unnamed_game_goes_out_as_yours(old, friend):
    library, _ = old
    game = library.game("every event")
    friend.whoami("south")
    send(game, friend)
    assert totals(friend) == []
    with pytest.raises(RefusedError, match="another player"):
        friend.game().rename_line("main", "mine")
    assert take(library, export(game)).outcome == "unchanged"


def test_an_old_game_takes_your_first_name_in_a_friends_copy_too(old, friend):
    library, _ = old
    game = library.game("every event")
    friend.whoami("south")
    take(friend, forge(game.events[:2], game.id))
    friend.game().note("nice")
    send(friend.game(), library)
    library.whoami("north")
    send(library.game("every event"), friend)
    assert [part.player for part in friend.game().players if part.moves] == ["north"]
    assert totals(friend) == []


def test_a_sync_file_from_before_the_upgrade_is_read_again(tmp_path):
    path = shutil.copy(TESTS / "fixtures" / "format-3.db", tmp_path)
    with closing(sqlite3.connect(path)) as raw, raw:
        raw.execute("CREATE TABLE IF NOT EXISTS seen_files (folder BLOB, files TEXT)")
        raw.execute("INSERT INTO seen_files VALUES (?, ?)", [bytes(tmp_path), '{"a": ["", {}]}'])
    with Library(path) as library:
        assert library.repository().seen_in(tmp_path) == {}


def test_an_undo_moves_no_other_machine_though_the_name_came_late(library, friend, tmp_path):
    (folder := tmp_path / "shared").mkdir()
    game = new(library, *WIN[:2], name="ours")
    for each in (library, friend):
        each.whoami("north")
    sync(library, folder, "ours")
    sync(friend, folder)
    library.game("ours").undo()
    for each in (library, friend):
        sync(each, folder)
    assert (friend.game("ours").state.at, friend.game("ours").id) == (2, game.id)


def test_claiming_a_stored_record_of_your_own_win_counts_it_once(library):
    text = export(new(library, *WIN), "text")
    take(library, text)
    take(library, text, mine=True)
    assert totals(library) == [(1, 1, 0)]
