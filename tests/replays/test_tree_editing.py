"""Deleting and promoting lines, glyphs, exporting some lines, and finding a game."""

from datetime import date
from io import BytesIO
from pathlib import Path

import pytest

from cardlog.engine import InputError
from cardlog.replays import audit, export, export_to, only_lines, read_game, sync
from support import contents, paths, send, session, win

NUMBER, WIN = win("doublet-cell")


@pytest.fixture
def pair(club):
    """North has `main` and `idea`, and south has `junk`. Both have all three."""
    north, south = club("north", "south", variant="doublet-cell", deal=NUMBER)
    north.game().move("1a")
    north.game().branch("idea", 0)
    north.game().move(*WIN)
    south.game().branch("junk")
    south.game().move("2a")
    south.game().note("rubbish")
    swap(north, south)
    return north, south


def swap(one, other):
    send(one.game(), other)
    send(other.game(), one)


def names(library):
    return sorted(line.name for line in library.game().lines())


def test_your_deleted_line_goes_from_every_copy_and_no_count_changes(pair):
    north, south = pair
    before = north.game().players
    north.game().delete_line("idea")
    swap(south, north)
    assert names(north) == names(south) == ["junk", "main"]
    assert north.game().players == south.game().players == before
    assert (north.game().position().line, north.game().result) == ("main", "won")
    assert north.game().restore_line("idea") == "idea"
    swap(south, north)
    assert contents(north.game()) == contents(south.game())
    assert names(south) == ["idea", "junk", "main"]


def test_anothers_line_goes_only_here_and_stays_gone(pair, club):
    north, south = pair
    north.game().delete_line("junk")
    swap(north, south)
    assert (names(north), names(south)) == (["idea", "main"], ["idea", "junk", "main"])
    assert not any(line.notes for line in north.game().lines())
    sent = export(north.game())
    assert ("junk" in sent, "rubbish" in sent) == (False, False)
    assert paths(read_game(BytesIO(sent.encode()))) == paths(south.game())
    [deleted] = north.game().deleted_lines()
    assert (deleted.label, deleted.by, deleted.length) == ("junk", "south", 1)
    north.game().restore_line(deleted.id)
    assert contents(north.game()) == contents(south.game())


@pytest.mark.parametrize(("format", "lines"), [("log", 3), ("html", 3), ("csv", 2), ("text", 2)])
def test_an_export_counts_anothers_deleted_line_if_it_holds_it(pair, tmp_path, format, lines):
    game, told = pair[0].game(), []
    game.delete_line("junk")
    export_to(game, tmp_path / "out", format, tell=told.append)
    assert [part.lines for part in told] == [lines]


def notes_in(game):
    return [(note.by, note.time, note.text) for line in game.lines() for note in line.comments]


@pytest.mark.parametrize("line", ["idea", "junk"])
def test_your_notes_go_with_a_deleted_line_and_come_back_with_it(pair, tmp_path, line):
    north, south = pair
    game, folder = north.game(), tmp_path / "club"
    game.note("on every line", game.position(line, 0))
    game.note("SECRET", game.position(line, 1))
    game.delete_note(game.note("REGRETTED", game.position(line, 1)))
    before = notes_in(game)
    folder.mkdir()
    sync(north, folder, game.name)
    swap(north, south)

    assert game.delete_line(line) == 1
    sync(north, folder)
    sent = [export(game, format) for format in ("log", "html", "csv", "text", "transcript")]
    assert not any("SECRET" in text for text in (*sent, *map(Path.read_text, folder.iterdir())))
    swap(north, south)
    # South's own line is not deleted for him, so he still has what north wrote on it.
    still_seen = {"SECRET"} if line == "junk" else set()
    assert ("SECRET" in export(south.game())) == bool(still_seen)
    assert {text for *_, text in notes_in(south.game())} == {
        "on every line",
        "rubbish",
        *still_seen,
    }

    game.restore_line(line)
    swap(north, south)
    assert sorted(notes_in(north.game())) == sorted(notes_in(south.game())) == sorted(before)
    assert [one.verdict for one in audit(library=north)] == ["legal"]


def test_a_note_goes_with_the_last_line_that_shows_it_and_comes_back_once(library):
    game = library.new("freecell", 1)
    game.branch("one")
    game.move("1a")
    game.note("anonymous")
    library.whoami("north")
    game.branch("two")
    game.note("signed")
    before = notes_in(game)
    assert [game.delete_line(line) for line in ("one", "two")] == [0, 2]
    game.restore_line("one")
    game.restore_line("two")
    assert notes_in(game) == before

    for note in game.position("one", 1).comments:
        game.delete_note(note.id)
    game.delete_line("one")
    game.restore_line("one")
    assert notes_in(game) == []


def test_the_solvers_line_goes_from_every_copy_whoever_deletes_it(pair):
    north, south = pair
    north.game().add_line("solution", ["3a"], 0, solver=True)
    swap(north, south)
    south.game().delete_line("solution")
    swap(north, south)
    assert names(north) == names(south) == ["idea", "junk", "main"]


def test_a_line_that_went_on_elsewhere_outlives_its_deletion(club):
    laptop, desktop = club("north", "north")
    laptop.game().branch("idea")
    laptop.game().move("1a")
    send(laptop.game(), desktop)
    laptop.game().delete_line("idea")
    desktop.game().move("2b")
    swap(laptop, desktop)
    assert [copy.game().position("idea").length for copy in (laptop, desktop)] == [2, 2]


def test_copies_that_delete_each_others_last_line_keep_one(club):
    one, other = club(None, None)
    one.game().branch("idea")
    send(one.game(), other)
    one.game().delete_line("idea")
    other.game().delete_line("main")
    swap(one, other)
    assert (contents(one.game()), len(names(one))) == (contents(other.game()), 1)


def test_a_deleted_lines_name_is_free_again(pair):
    north, _ = pair
    north.game().delete_line("idea")
    north.game().branch("idea")
    assert [line.label for line in north.game().lines()] == ["main", "junk", "idea"]


def test_a_promoted_line_is_main_and_the_trunk_here_only(pair):
    north, south = pair
    north.game().promote_line("idea")
    swap(north, south)
    lines = [(line.name, line.label, line.parent, line.length) for line in north.game().lines()]
    assert lines[:2] == [("main", "idea", None, len(WIN)), ("main-2", "main", "main", 1)]
    assert south.game().position("main").length == 1
    north.game().move("3a", at=north.game().position("main", 1))
    swap(north, south)
    assert names(south) == ["idea", "idea-2", "junk", "main"]
    north.game().delete_note(north.game().note("so that the export is a new log"))
    assert read_game(BytesIO(export(north.game()).encode())).position("main").length == 2


def test_a_line_renamed_to_main_is_the_trunk(pair):
    game = pair[0].game()
    game.rename_line("main", "blunder")
    game.rename_line("idea", "main")
    assert [(line.name, line.parent) for line in game.lines()][:2] == [
        ("main", None),
        ("blunder", "main"),
    ]


def test_glyphs_are_each_persons_own_and_travel(pair):
    north, south = pair
    for copy, glyph in ((north, "?"), (south, "!?"), (north, "??")):
        copy.game().set_glyph(glyph, copy.game().position("main", 1))
        swap(north, south)
    given = south.game().position("main", 1)
    assert ([(one.by, one.glyph) for one in given.glyphs], given.mark) == (
        [("north", "??"), ("south", "!?")],
        None,
    )
    north.game().set_glyph(None, north.game().position("main", 1))
    swap(south, north)
    assert [one.by for one in south.game().position("main", 1).glyphs] == ["south"]
    with pytest.raises(InputError, match="no glyph"):
        north.game().set_glyph("!!!", 1)


def test_a_copy_of_some_lines_keeps_credit_and_merges_back_unchanged(pair):
    north, south = pair
    south.game().move(WIN[-1], at=south.game().position("idea", len(WIN) - 1))
    copy = only_lines(south.game(), ["idea (south)", "junk"])
    assert [(line.name, line.label, line.parent, len(line.notes)) for line in copy.lines()] == [
        ("main", "idea", None, 0),
        ("junk", "junk", "main", 1),
    ]
    assert [(one.player, one.result, one.borrowed) for one in copy.players] == [
        ("north", "won", 0),
        ("south", "won", len(WIN) - 1),
    ]
    assert send(copy, south).outcome == "unchanged"
    assert "rubbish" not in export(only_lines(north.game(), ["main"]), "html")
    assert [one.verdict for one in audit(library=south)] == ["legal"]


def test_editing_the_tree_from_the_command_line(cli, transcript):
    for line in (
        "new doublet-cell --deal 2217 --name g",
        "move 1a",
        "branch idea --from :@0",
        "move 5h 4h",
        "branch junk --from :@1",
        "move 2a",
    ):
        cli(line)
    lines = [
        "note --glyph ?? --at :main@1",
        "note --glyph ?? --at :main@0",
        "branch --delete junk",
        "branch --promote idea",
        "tree",
    ]
    lines += [
        "branch --restore nothing",
        "branch",
        "export --line main-2 -o one.cardlog",
        "tree one.cardlog",
    ]
    assert session(cli, *lines) == transcript


def test_finding_a_game(cli, library, monkeypatch):
    library.whoami("north")
    for number, name in enumerate(("first", "second", "third"), 1):
        monkeypatch.setattr(
            "cardlog.events.storage.repository.time.time", lambda n=number: n * 86_400
        )
        library.new("freecell", number, name=name).move("1a")
    first = library.game("first")
    first.note("The Queen is free, 100% so")
    first.delete_note(first.note("withdrawn"))
    first.branch("Straße")
    monkeypatch.setattr("cardlog.events.storage.repository.time.time", lambda: 9 * 86_400)
    library.game("second").undo()

    def found(options):
        return [row["name"] for row in cli(f"list --json {options}").json]

    for _ in range(2):
        assert found("--recent") == ["second", "first", "third"]
        for text in ("queen", "STRASSE", "0%", "FIRST", "'deal 1'"):
            assert found(f"--find {text}") == ["first"]
        assert (found("--find withdrawn"), len(found("--find North"))) == ([], 3)
        assert (found("--deal 3"), found("--since 1970-01-05")) == (["third"], ["second"])
        row = cli("list --json").json[1]
        assert (row["started"], row["played"]) == (2 * 86_400, 9 * 86_400)
        library.reindex()
    assert [one.name for one in library.games(since=date(1970, 1, 10))] == ["second"]
    assert cli("list --since yesterday").status == 2


@pytest.mark.parametrize("reading", ["tree", "switch :main", "move 3c"])
def test_a_friends_answer_is_new_until_it_is_read(cli, library, club, reading):
    north, south = club("north", "south")
    library.whoami("north")
    send(north.game(), library)
    north.game().move("1a")
    send(north.game(), library)
    assert not library.summary().new
    south.game().move("2b")
    send(south.game(), library)
    assert ("new" in cli("list").out, cli("list --json").json[0]["new"]) == (True, True)
    cli(reading)
    library.reindex()
    assert not library.summary().new
