"""No word that someone typed is lost between copies, and none goes out that they cannot see."""

import os
import shutil
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path

import pytest

from cardlog.replays import Library, audit, backup, export, import_games, rank, sync
from support import contents, send, win

RECORD = b"Variant: FreeCell\nDeal: 1\n\n1a 1b\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "club").mkdir()
    return tmp_path / "club"


@pytest.fixture
def database(tmp_path):
    with ExitStack() as stack:
        yield lambda name, player: stack.enter_context(Library(tmp_path / name, player=player))


@pytest.fixture(params=["log", "html", "reply", "sync"])
def swap(request, folder):
    """Has two libraries hear from each other, by one route or another."""

    def by_route(*libraries):
        for sender, receiver in (libraries, libraries[::-1]):
            game = sender.game(next(sender.games()).game)
            if request.param == "sync":
                sync(sender, folder, everything=True)
                sync(receiver, folder)
            else:
                for line in game.lines():
                    send(game.position(line.name, line.length), receiver, request.param)

    return by_route


def notes(library):
    return sorted(note.text for line in library.game().lines() for note in line.comments)


def text_in(folder):
    return "".join(file.read_text() for file in folder.iterdir())


# Lost


def test_edits_of_one_note_in_two_copies_both_stay_as_two_notes(club, swap):
    laptop, desktop = club("north", "north")
    note = laptop.game().note("Tpyo")
    swap(laptop, desktop)
    laptop.game().edit_note(note, "Typo fixed")
    desktop.game().edit_note(note, "A draft")
    desktop.game().edit_note(note, "A long rewrite")
    swap(laptop, desktop)
    assert notes(laptop) == notes(desktop) == ["A long rewrite", "Typo fixed"]
    assert contents(laptop.game()) == contents(desktop.game())
    ids = {one.text: one.id for one in laptop.game().position().comments}
    laptop.game().edit_note(ids["Typo fixed"], "Mended")
    desktop.game().delete_note(ids["A long rewrite"])
    swap(laptop, desktop)
    assert notes(laptop) == notes(desktop) == ["Mended"]
    assert [one.verdict for one in audit(library=desktop)] == ["legal"]


def test_an_edit_stays_when_the_note_was_withdrawn_elsewhere(club, swap):
    laptop, desktop = club("north", "north")
    note = laptop.game().note("first")
    swap(laptop, desktop)
    laptop.game().delete_note(note)
    desktop.game().edit_note(note, "second")
    swap(laptop, desktop)
    assert notes(laptop) == notes(desktop) == ["second"]


@pytest.mark.parametrize("revive", ["restore", "play on"])
def test_a_line_that_comes_back_elsewhere_has_its_notes(club, folder, revive):
    laptop, desktop = club("north", "north")
    game = laptop.game()
    game.branch("idea")
    game.move("1a")
    game.note("shared")
    send(game, desktop)
    game.note("only on the laptop")
    game.delete_line("idea")
    if revive == "restore":
        send(game, desktop)
        desktop.game().restore_line("idea")
    else:
        desktop.game().move("1b", at=desktop.game().position("idea", 1))
    for machine in (laptop, desktop, laptop, desktop):
        sync(machine, folder, everything=True)
    assert notes(laptop) == notes(desktop) == ["only on the laptop", "shared"]


@pytest.mark.parametrize("then", ["withdraw", "restore"])
def test_you_are_told_when_a_line_with_your_notes_is_deleted(cli, then):
    def both(*lines):
        for line in lines:
            assert cli(line).status == 0, line

    south = "--db south.db"
    both("whoami north", f"whoami south {south}", "new freecell --deal 1", "branch idea", "move 1a")
    both("export -o a.cardlog", f"import a.cardlog {south}", f"note PRIVATE {south}")
    both("branch --delete idea", "export -o b.cardlog")
    assert "`cardlog tree` lists 1 note of yours" in cli(f"import b.cardlog {south}").out
    assert "PRIVATE" not in cli(f"export {south}").out
    *_, id = cli(f"tree {south}").out.split()
    if then == "withdraw":
        both(f"note --delete {id} {south}")
        assert "PRIVATE" not in cli(f"tree {south}").out
        return
    both(f"branch --restore idea {south}", f"export -o c.cardlog {south}", "import c.cardlog")
    [_, line] = cli("tree --json").json
    assert (line["label"], line["by"], line["notes"][0]["text"]) == ("idea", "south", "PRIVATE")


@pytest.mark.parametrize("names", [("north", "south"), (None, None)])
def test_an_older_record_does_not_put_a_glyph_back(club, names):
    north, south = club(*names)
    game = north.game().move("1a").position.game
    game.set_glyph("!")
    send(game, south)
    game.set_glyph("??")
    send(south.game().position("main", 1), north, "text", into=game.name)
    assert [one.glyph for one in north.game().position().glyphs] == ["??"]


def test_a_note_that_opens_a_variation_stays_there_when_merged(library):
    library.new("freecell", 1, name="mine").move("6a 6b")
    text = b"Variant: FreeCell\nDeal: 1\n\n6a ({Weaker is} 1a 2b) 6b"
    for _ in range(2):
        import_games(library, BytesIO(text), into="mine")
    assert export(library.game(), "text").count("{Weaker is} 1a") == 1


# Leaked


def test_your_own_import_of_a_record_goes_out_only_once_you_name_it(database, folder):
    north, south = database("north.db", "north"), database("south.db", "south")
    for library in (north, south):
        import_games(library, BytesIO(RECORD))
    north.game().note("PRIVATE")
    sync(south, folder, everything=True)
    assert [(row.sent, row.held_back) for row in sync(north, folder)] == [(False, True)]
    assert "PRIVATE" not in text_in(folder)
    sync(north, folder, north.game().name)
    north.game().note("later")
    assert [row.sent for row in sync(north, folder)] == [True]
    sync(east := database("east.db", "east"), folder)
    east.game("freecell-1").note("east's")
    sync(east, folder)
    sync(south, folder)
    assert notes(south) == ["PRIVATE", "east's", "later"]


def test_no_export_holds_a_line_that_the_solver_only_showed(cli, folder):
    for line in ("new doublet-cell --deal 2217", "solve", "hint", "sync club --all"):
        assert cli(line).status == 0
    for text in (cli("export").out, cli("export --format html").out, text_in(folder)):
        assert '"cards":["AS"]' not in text
    assert cli(f"move {cli('hint --json').json[0]['notation']} --json").json[0]["help"] == "hint"


@pytest.mark.parametrize("deleter", [0, 1])
def test_a_deleted_lines_label_stays_at_home_and_its_moves_are_owned_up_to(
    club, folder, cli, deleter
):
    copies = club("north", "south")
    copies[0].game().add_line("RUDE", ["1a"])
    send(copies[0].game(), copies[1])
    sync(copies[deleter], folder, everything=True)
    (game := copies[deleter].game()).delete_line("RUDE")
    sync(copies[deleter], folder)
    assert "RUDE" not in export(game) + export(game, "html") + text_in(folder)
    for line in ("new freecell --deal 1", "branch idea", "move 1a", "branch --delete idea"):
        cli(line)
    assert "the moves of 1 deleted line" in cli("export -o out.html").out


def test_a_restored_backup_clears_withdrawn_words_from_its_earlier_file(database, folder, tmp_path):
    north = database("north.db", "north")
    note = north.new("freecell", 1).note("SECRET")
    sync(north, folder, everything=True)
    backup(north, tmp_path / "backup.db")
    north.close()
    os.replace(tmp_path / "backup.db", north.path)  # noqa: PTH105
    [file] = folder.iterdir()
    shutil.copy(file, file.with_stem(f"{file.stem} (north's conflicted copy)"))
    north.game().delete_note(note)
    assert [row.left for row in sync(north, folder)] == [()]
    assert "SECRET" not in text_in(folder)


def test_a_file_that_sync_may_not_remove_is_named_until_it_goes(cli, folder):
    for line in ("new freecell --deal 1", "note SECRET", "export -o club/by-hand.cardlog"):
        cli(line)
    cli(f"note --delete {cli('tree --json').json[0]['notes'][0]['id']}")
    for _ in range(2):
        assert "club/by-hand.cardlog may hold words" in cli("sync club").err
    (folder / "by-hand.cardlog").unlink()
    assert cli("sync club").err == ""


def test_a_file_that_is_open_elsewhere_is_removed_by_a_later_sync(library, folder):
    game, real = library.new("freecell", 1), Path.unlink
    sync(library, folder, everything=True)
    [old] = folder.iterdir()

    def refusing(path, **settings):
        if path == old:
            raise PermissionError(13, "it is being used by another process")
        real(path, **settings)

    game.move("1a")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "unlink", refusing)
        [row] = sync(library, folder)
    assert (row.sent, row.error, row.left) == (True, None, (str(old),))
    assert [(row.sent, row.left) for row in sync(library, folder)] == [(False, ())]
    assert (old.exists(), len(list(folder.iterdir()))) == (False, 1)


def test_files_that_icloud_has_not_downloaded_are_not_an_empty_folder(cli, folder):
    (folder / f".{'0' * 16}-{'1' * 12}-{'2' * 12}.cardlog.icloud").write_bytes(b"bplist00")
    ran = cli("sync club")
    assert (ran.status, "iCloud has not downloaded" in ran.err) == (2, True)
    assert "no games yet" not in ran.out


# Settling


def test_syncs_settle_when_two_have_deleted_a_line_that_its_owner_plays_on(club, folder):
    north, *friends = copies = club("north", "south", "east")
    north.game().add_line("idea", ["1a"])
    for copy in copies:
        sync(copy, folder, everything=True)
    for friend in friends:
        friend.game().delete_line("idea")
    north.game().move("1b", at=north.game().position("idea", 1))
    sent = [row.sent for copy in copies * 3 for row in sync(copy, folder)]
    assert sent == [True, *[False] * 8]


@pytest.mark.parametrize("route", ["log", "html"])
def test_copies_agree_on_which_moves_were_automatic(club, route):
    north, south = club("north", "south")
    game = north.game().move("6a 6b", auto=True).position.game
    for by_hand in (True, False, True):
        send(game, south, route)
        game.undo(game.position().at - 1 if not by_hand else 1)
        game.move(*["6b", "6h"][: 1 + by_hand], auto=not by_hand)
        send(game, south, route)
        assert export(south.game(), "transcript") == export(game, "transcript")


def test_an_undo_is_counted_on_your_other_machine_and_does_not_move_it(club, folder):
    laptop, desktop = club("north", "north")
    laptop.game().move("1a 1b")
    for change in (lambda: None, laptop.game().undo):
        change()
        sync(laptop, folder, everything=True)
        sync(desktop, folder)
    assert (desktop.game().position().at, desktop.summary().takebacks) == (2, 1)


def test_plain_sync_says_how_many_games_are_not_shared(cli, folder):
    for name in "abc":
        cli(f"new freecell --deal 1 --name {name}")
    assert "Not shared" not in cli("sync club a").out
    assert "Not shared: 2 games" in cli("sync club").out


def test_a_file_holds_its_writers_play_and_the_folder_still_ranks(club, folder):
    number, moves = win("freecell")
    copies = club("north", "south", "east", deal=number)
    game = copies[0].game()
    game.take_hint(game.move(moves[0]).position.move, 0)
    game.undo()
    game.move(*moves)
    game.note("north's words")
    for copy in copies:
        sync(copy, folder, everything=True)
        copy.game().note(f"by {copy.player}", copy.game().position("main", len(moves)))
        sync(copy, folder)
    assert text_in(folder).count("north's words") == 1
    standings = rank(folder, variant="freecell", deals=[number])
    assert [(row.player, row.wins, row.unaided, len(row.entries)) for row in standings] == [
        ("north", 1, 0, 1)
    ]
    sync(newcomer := Library(":memory:"), folder)
    assert contents(newcomer.game(game.id), times=True) == contents(copies[2].game(), times=True)
