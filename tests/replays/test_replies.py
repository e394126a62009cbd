"""A reply is short, and means the same however a chat wraps it."""

import json
import re
import textwrap
import zlib
from base64 import b64encode

import pytest

from cardlog.replays import Library, audit, bundled_games, export, import_games, read_game
from cardlog.replays.formats.native.reply_details import unpack
from support import contents, send, win

NOTE = "Is 6a too early?\n\nA well-known  trap: see {this}, Details: none."


@pytest.fixture
def south(library):
    library.whoami("north")
    library.new("bakers-two-deck", 1, name="first").move("6h")
    with Library(":memory:", player="south (UK)") as other:
        send(library.game(), other)
        other.game().branch("a long idea")
        other.game().move("2a", auto=True)
        other.game().note(NOTE)
        yield other


def paste(library, text, tmp_path):
    (tmp_path / "pasted").write_text(text)
    [imported] = import_games(library, tmp_path / "pasted")
    return imported


def test_the_bundled_win_is_under_1200_characters(library):
    import_games(library, bundled_games()["bakers-two-deck-win"], name="win")
    assert library.game().position().at == 237
    library.whoami("north")
    played = library.new("bakers-two-deck", 1).move(*library.game("win").position().moves)
    assert (
        max(len(export(game, "reply")) for game in (library.game("win"), played.position.game))
        < 1200
    )


WRAPPINGS = {
    "each line": lambda text, width: "\n".join(
        textwrap.fill(row, width) for row in text.split("\n")
    ),
    "all together": textwrap.fill,
    "mid-word": lambda text, width: "\r\n".join(
        text[at : at + width] for at in range(0, len(text), width)
    ),
}


@pytest.mark.parametrize("wrap", WRAPPINGS.values(), ids=WRAPPINGS)
def test_any_wrapping_gives_the_same_game(south, tmp_path, wrap):
    reply = export(south.game(), "reply")
    seen = set()
    for width in [*range(1, 81), 200, 5000]:
        (tmp_path / "pasted").write_text(f"Here you go!\n\n{wrap(reply, width)}")
        seen.add(export(read_game(tmp_path / "pasted")))
    assert len(seen) == 1
    assert read_game(tmp_path / "pasted").position().comments == south.game().position().comments


def test_a_reply_merges_into_its_game_and_the_log_then_adds_only_times(south, library):
    imported = send(south.game(), library, "reply")
    assert (imported.outcome, imported.report.player, imported.lines) == (
        "merged",
        "south (UK)",
        ("a long idea",),
    )
    assert contents(library.game()) == contents(south.game())
    assert [step.auto for step in library.game().position("a long idea").steps(2)] == [
        False,
        True,
        True,
    ]
    # A reply has no room for the time of each move, so that is all that the log adds.
    assert send(south.game(), library).news == ()
    assert contents(library.game(), times=True) == contents(south.game(), times=True)
    assert send(south.game(), library).outcome == "unchanged"


def test_a_reply_starts_a_game_that_is_unknown(south, library):
    with Library(":memory:") as third:
        assert send(south.game(), third, "reply").game == south.game().id
        assert [step.by for step in third.game().position().steps(1, 2)] == ["north", "south (UK)"]
        send(library.game(), third)
        assert contents(third.game()) == contents(south.game())


def test_a_reply_holds_only_your_own_notes(south, library):
    send(south.game(), library)
    library.game().note("No")
    reply = export(library.game(), "reply")
    assert ("{No}" in reply, "early" in reply, "Player: north" in reply) == (True, False, True)


def test_a_reply_can_be_typed_or_carried_on_by_hand(south, library, tmp_path):
    typed = f"game: {south.game().id}\nLine: mine\n"
    typed += "Variant: Baker's Two-Deck\nDeal: 1\nPlayer: east\n\n1a {hm}"
    outcomes = [paste(library, typed + more, tmp_path).outcome for more in ("", "", " 1b")]
    assert outcomes == ["merged", "unchanged", "merged"]
    send(south.game(), library)
    paste(library, export(south.game(), "reply") + "3b\n", tmp_path)
    lines = [(line.name, line.by, line.length, len(line.notes)) for line in library.game().lines()]
    assert lines[1:] == [("mine", "east", 2, 1), ("a long idea", "south (UK)", 5, 1)]


def test_a_changed_reply_says_so_and_is_still_judged(south, tmp_path):
    reply = export(south.game(), "reply")
    for old, new, verdict in (("early", "late", "legal"), ("\n6h 2a", "\n6h 2h", "illegal")):
        (tmp_path / "changed").write_text(reply.replace(old, new))
        [report] = audit(tmp_path / "changed")
        assert (report.verdict, "was changed" in report.warnings[0]) == (verdict, True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda reply: re.sub("Details:.*\n", "", reply, count=1),
        lambda reply: reply.replace("Result: playing\n", ""),
        lambda reply: reply.partition(" 1h")[0],
    ],
)
def test_a_damaged_reply_and_then_the_real_one_double_nothing(south, library, tmp_path, damage):
    assert paste(library, damage(export(south.game(), "reply")), tmp_path).outcome == "merged"
    send(south.game(), library)
    send(library.game(), south)
    assert contents(library.game()) == contents(south.game())
    assert [sum(each.values()) for each in contents(library.game())[:2]] == [2, 1]


def test_editing_a_reply_gives_nobody_the_solvers_win(library, tmp_path):
    number, moves = win("doublet-cell")
    game = library.new("doublet-cell", number)
    with Library(":memory:") as friend:
        send(game, friend)
        reply = export(game.position(game.add_line("solution", moves, solver=True)), "reply")
        paste(friend, reply.replace("Result: won\n", ""), tmp_path)
        assert (friend.game().result, friend.game().lines()[1].solver) == ("playing", True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda reply: reply.replace("Details: ", "Details: !", 1),
        lambda reply: re.sub("(Details: .{20}).{8}", r"\1", reply, count=1),
        lambda reply: reply.replace("\n6h 2a", "\n6h 2b"),
        lambda reply: reply.replace("Player: south (UK)", "Player: east") + "3b\n",
    ],
    ids=["garbled", "shortened", "a move changed", "carried on by another"],
)
def test_a_reply_that_no_longer_says_who_played_is_refused(south, library, tmp_path, damage):
    text, before = damage(export(south.game(), "reply")), library.game().events
    imported = paste(library, text, tmp_path)
    assert (imported.report.verdict, library.game().events) == ("unreadable", before)
    assert "who played what" in imported.error.message
    assert paste(library, re.sub("Details:.*\n", "", text, count=1), tmp_path).outcome == "merged"


def test_you_may_change_a_move_in_a_reply_of_your_own_unaided_play(library, tmp_path):
    library.whoami("north")
    reply = export(library.new("freecell", 1).move("1a 2b").position, "reply")
    imported = paste(library, reply.replace("1a 2b", "1a 2c"), tmp_path)
    assert (imported.outcome, imported.report.player, imported.moves) == ("merged", "north", 1)


@pytest.mark.parametrize("format", ["log", "reply"])
def test_take_backs_and_a_resignation_travel(south, library, format):
    library.game().note("diverged")
    for change in ("undo", "redo", "undo", "redo", "resign"):
        getattr(south.game(), change)()
    assert send(south.game(), library, format).resigned == (south.player,)
    [part] = library.games(player=south.player)
    assert (part.takebacks, part.result) == (2, "lost")


def test_lines_that_came_by_reply_get_their_owners_names_with_the_log(south, library):
    library.game().move("3a", at=0)
    send(library.game(), south, "reply")
    send(library.game(), south)
    assert [south.game().position(name, 1).notation for name in ("main", "main-2")] == ["3a", "6h"]


def test_notes_that_differ_only_in_spaces_both_arrive(south, library):
    south.game().note("a part")
    south.game().note("apart")
    send(south.game(), library, "reply")
    assert contents(library.game())[1] == contents(south.game())[1]


def test_a_game_begun_by_a_reply_with_no_details_knows_the_real_line(south, tmp_path):
    with Library(":memory:") as stranger:
        paste(
            stranger, re.sub("Details:.*\n", "", export(south.game(), "reply"), count=1), tmp_path
        )
        south.game().move("3b")
        send(south.game(), stranger)
        ideas = [line for line in stranger.game().lines() if line.name.startswith("a long")]
    assert [line.length for line in ideas] == [south.game().position().length]


def test_details_may_gain_fields():
    fields = [
        "x",
        1,
        2,
        "line",
        None,
        [],
        [],
        [],
        [],
        [],
        [3, 4, False],
        0,
        False,
        *([], [], None, []),
        "a later release's",
    ]
    packed = b64encode(zlib.compress(json.dumps(fields).encode(), wbits=-15)).decode()
    assert unpack(packed).tally == (3, 4, False)
