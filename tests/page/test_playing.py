"""Playing in an exported page, and sending the result back as a reply."""

import re
from io import BytesIO

import pytest

from browsers import (
    POINTS,
    Finger,
    Mouse,
    assert_shows,
    click,
    jot,
    line_names,
    press,
    second_tab,
    sees,
    texts,
)
from cardlog.engine import deal, legal_moves, play, status
from cardlog.replays import (
    Library,
    audit,
    bundled_games,
    export,
    import_games,
    move_verdicts,
    read_game,
    review,
)
from cardlog.replays.formats.native.reply_details import unpack
from support import TESTS, send, win
from visiting import after, saved_reply, take

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def test_a_whole_doublet_cell_game_is_won_by_touch(watch, library):
    number, moves = win("doublet-cell")
    game = library.new("doublet-cell", number)
    page = watch(game.position(), **PHONE)
    press(page, "#auto")
    Finger(page).play_through(after(game, *moves))
    assert texts(page, "#result, .banner p") == ["Won", f"Won in {len(moves)} moves"]
    assert page.text_content("#prompt") == "No help and no take-backs in this game. Send your reply"
    [report] = audit(saved_reply(page))
    assert (report.verdict, report.result, report.moves) == ("legal", "won", len(moves))
    assert take(library, page).result == "won"
    assert [(line.name, line.by) for line in library.game().lines()][1] == ("reply", "south")


def test_destinations_light_up_and_a_refusal_says_why(watch, library):
    game = library.new("freecell", 1)
    page = watch(game.position(), **PHONE)
    finger = Finger(page)
    top_of_1, top_of_2, buried, top_of_6 = page.evaluate(POINTS, [[0, 1], [1, 1], [0, 3], [5, 1]])
    finger.tap(top_of_1)
    assert page.locator(".held").get_attribute("data-card") == "6S"
    assert texts(page, ".target") == list("abcd")
    finger.tap(top_of_2)
    assert (
        page.text_content("#said") == "6♠ cannot go on 9♣: piles build down in alternate colours."
    )
    finger.tap(buried)
    assert page.text_content("#said") == "3♠ is buried: the cards on it are not its run."
    finger.drag(top_of_1, top_of_2)
    assert page.locator(".held, .target").count() == 0
    assert_shows(page, game.position())
    page.evaluate("() => { performance.now = () => 0; }")  # so that no machine is too slow
    finger.tap(top_of_6)
    finger.tap(top_of_6)
    assert_shows(page, after(game, "6a", auto=True))


def test_keys_play_runs_cells_and_cards_from_home(watch, library):
    number, moves = win("bakers-two-deck")
    end = after(library.new("bakers-two-deck", number), *moves)
    before, run = next(
        (step.board, move)
        for step in end.steps()
        for move in legal_moves(step.board)
        if move.count == 3 and move.target in step.board.empty_piles
    )
    game = library.new("bakers-two-deck", board=before)
    page, source, target = watch(game.position()), run.source[-1], run.target[-1]
    page.keyboard.type(f"s{source}")
    for _ in range(13):
        page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowUp")
    page.keyboard.type(target)
    assert_shows(page, after(game, f"{run.source}-{run.target}v2"))

    game = library.new("bakers-two-deck", 1, house_rules={"from-home": "yes"})
    page = watch(game.position())
    page.keyboard.type("s6h1")
    page.keyboard.press("Enter")
    page.keyboard.type("hhk44")
    assert_shows(page, after(game, "6h", "1h", "AS:k", "4h"))


def test_a_line_with_undo_and_notes_survives_a_reload(watch, branched):
    page = watch(branched.position(at=3))
    page.keyboard.type("2a2b3c")
    page.click("#undo")
    jot(page, "mine")
    page.reload()
    expected = after(branched, "6h 4h 1h 2a 2b")
    assert_shows(page, expected)
    assert texts(page, "#notes .note") == ["Editmine"]
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("3c")
    assert line_names(page)[2:] == [
        "reply",
        "reply-2",
    ]
    page.keyboard.type("uuu")
    assert page.text_content("#said") == "There is no move of yours to take back here."
    assert_shows(page, branched.position(at=3))
    page.goto(page.url.partition("#")[0])
    assert_shows(page, expected)


def test_automatic_moves_are_undone_with_their_move(watch, library):
    game = library.new("bakers-two-deck", 1)
    page = watch(game.position())
    page.keyboard.type("2a")
    assert_shows(page, played := after(game, "2a", auto=True))
    assert played.at > 1
    assert [step.auto for step in take(library, page).position("reply").steps(1)] == [
        step.auto for step in played.steps(1)
    ]
    page.keyboard.press("u")
    assert_shows(page, game.position())
    page.click("#redo")
    assert_shows(page, played)


def parts(reply):
    details = re.search(r"^Details: (.*)\.\n", reply, re.M)
    return reply.replace(details[0], ""), unpack(details[1])


@pytest.mark.parametrize("kind", ["usual", "mid-game", "house rules"])
def test_the_reply_is_what_export_writes(watch, library, marked_up, kind):
    number, moves = win("bakers-two-deck")
    library.whoami("nörth")
    options = {
        "usual": {"deal": number},
        "mid-game": {"board": play(deal("bakers-two-deck", number), *moves[:100])},
        "house rules": {"deal": number, "cells": 9, "house_rules": {"runs": "free"}},
    }[kind]
    game = library.new("bakers-two-deck", **options)
    end = game.move(*moves[100 * (kind == "mid-game") :][:40]).position
    page = watch(end.seek(39), **CLIPBOARD)
    press(page, "#auto")
    Mouse(page).play(end.seek(39).board, end.move, by_dragging=True)
    jot(page, marked_up.position().notes[0] + " {}\ufeff\x1c\xa0 🂡" * 9)
    page.keyboard.press("Home")
    jot(page, "first")
    jot(page, "first, edited", ".note button")
    page.click("#open-reply")
    page.fill("#player", " sou\\u0041th 🂡 ")
    page.click("#copy-reply")
    sees(page, "Copied.")
    copied = page.evaluate("navigator.clipboard.readText()")
    click(page, "Close")
    assert copied == saved_reply(page).read_text("utf-8")

    merged = take(library, page)
    library.whoami("sou\\u0041th 🂡")
    assert parts(copied) == parts(export(library.game(merged.name).position("reply"), "reply"))
    assert [step.by for step in merged.position("reply").steps(39)] == ["nörth", library.player]
    wrapped = "\n".join(re.findall(".{1,30}", copied))
    assert import_games(library, BytesIO(wrapped.encode()))[0].outcome == "unchanged"


def test_a_second_reply_carries_on_edits_and_withdraws(watch, branched, library):
    page = watch(branched.position(at=3))
    press(page, "#auto")
    jot(page, "on your move")
    assert take(library, page).position("main", 3).comments[0].by == "south"
    page.keyboard.type("2a")
    jot(page, "doubtful")
    take(library, page)
    jot(page, "", ".note button")
    page.keyboard.type("2b")
    game = take(library, page)
    assert [(line.name, line.length, line.notes) for line in game.lines()][2:] == [("reply", 5, ())]

    # The page comes back with their line in it, which they carry on.
    page = watch(game.position("reply"), "#reply@end")
    page.evaluate("""localStorage.setItem("cardlog", '{"name": "south"}')""")
    page.reload()
    press(page, "#auto")
    page.keyboard.type("3c")
    assert [(line.name, line.length) for line in take(library, page).lines()][2:] == [("reply", 6)]


def test_one_reply_carries_every_line_and_note(watch, branched, library):
    page = watch(branched.position(at=3))
    press(page, "#auto")
    jot(page, "on your move")
    page.keyboard.press("Home")
    page.keyboard.type("3a")
    page.keyboard.press("Home")
    page.keyboard.type("5a5b")
    page.click("#open-reply")
    assert texts(page, "#carried li") == [
        "1 move on line reply",
        "2 moves on line reply-2",
        "1 note on line main",
    ]
    click(page, "Close")
    game = take(library, page)
    assert [(line.name, line.by, line.length) for line in game.lines()] == [
        ("main", None, 5),
        ("50% sûr", None, 6),
        ("reply", "south", 1),
        ("reply-2", "south", 2),
    ]
    assert game.position("main", 3).notes == ("on your move",)
    assert [(part.player, part.moves) for part in game.players][1] == ("south", 2)


def test_no_reply_leaves_without_a_name(watch, branched):
    page = watch(branched.position(at=3), **CLIPBOARD)
    page.evaluate("navigator.clipboard.writeText('as it was')")
    page.keyboard.type("2a")
    page.click("#open-reply")
    for name in ("", "  "):
        page.fill("#player", name)
        page.click("#copy-reply")
        page.click("#save-reply")
    assert page.evaluate("navigator.clipboard.readText()") == "as it was"
    assert page.text_content("#replied") == ""
    page.fill("#player", "south")
    page.keyboard.press("Enter")
    sees(page, "Copied.")
    assert "Player: south" in page.evaluate("navigator.clipboard.readText()")
    page.fill("#player", "South East")
    sees(page, "This leaves out what south sent from this browser.")
    assert page.is_disabled("#copy-reply")
    click(page, "That was me")
    assert texts(page, "#carried li") == ["1 move on line reply"]


def test_a_reply_is_shown_where_the_browser_will_not_copy(watch, branched):
    page = watch(branched.position(at=3))
    page.evaluate("() => { navigator.clipboard.write = () => Promise.reject(new Error()); }")
    page.keyboard.type("2a")
    page.click("#open-reply")
    page.fill("#player", "south")
    page.click("#copy-reply")
    sees(page, "This browser would not copy it.")
    assert page.input_value("#reply-text").startswith(f"Game: {branched.id}")


def test_a_move_that_two_played_is_credited_by_line(watch, library):
    library.whoami("north")
    game = library.new("freecell", 1)
    with Library(":memory:", player="south") as other:
        send(game, other)
        other.game().move("1a 1b 2c")
        game.move("1a 1b 3c")
        send(other.game(), library)
    page = watch(library.game().position("main", 1))
    assert texts(page, "#caption bdi") == ["north"]
    page.select_option("#lines", index=1)
    assert texts(page, "#caption bdi") == ["south"]
    page.select_option("#lines", index=0)
    page.keyboard.type("4d")
    assert texts(page, "#moves .turn") == ["north", "anonymous"]


def test_moves_taken_from_the_solver_are_marked(watch, library):
    game = library.new("freecell", 1)
    game.add_line("solution", ["1a", "1b", "1c"], solver=True)
    page = watch(game.position("solution", 1))
    page.keyboard.type("1b2c")
    end = take(library, page).position("reply")
    assert [step.help for step in end.steps(1)] == ["solver", "solver", None]
    assert next(library.games(player="south")).hints == 2


def test_a_mark_is_its_authors_claim(watch):
    page = watch(read_game(TESTS / "cases/copies/south-false-mark.cardlog").position())
    assert page.text_content("#prompt").startswith(
        "A review by south says move 1 threw the win away"
    )
    page.keyboard.press("ArrowRight")
    said = "A review by south says this move threw the win away."
    assert page.text_content("#caption .mark") == f" {said}"
    assert page.get_attribute("#moves .mark", "title") == said


@pytest.fixture
def reviewed(library):
    lost = read_game(bundled_games()["doublet-cell-loss"]).position()
    game = library.new("doublet-cell", lost.game.start.deal)
    game.note("a spoiler", game.move(*lost.moves).position.seek(24))
    review(game.position()).save()
    return game


def test_a_losing_move_is_announced_and_can_be_tried_blind(watch, library, reviewed):
    page, lost = watch(reviewed.position()), reviewed.position()
    assert page.text_content("#prompt").startswith("A review says move 25 threw the win away.")
    assert page.get_attribute("#plot-losing", "d").startswith("M862")
    assert texts(page, "#moves .fork") == ["rescue 25 see the answer"]
    press(page, "#auto")
    click(page, "Try it again, blind")
    page.reload()
    assert_shows(page, after(reviewed, *lost.moves[:24]))
    assert page.locator(".fork, .mark, .note, #ways button, #prompt .chip").count() == 0
    assert page.locator("#lines option").count() == 1
    Mouse(page).play(lost.seek(24).board, reviewed.position("rescue").moves[24], by_dragging=False)
    assert page.text_content("#prompt").startswith("Your move 25 keeps the win. Play on.")
    page.keyboard.press("Home")
    page.keyboard.type("2a")
    assert page.text_content("#prompt").startswith("That leaves the game earlier.")
    click(page, "Show the game")
    assert_shows(page, reviewed.position("main", 25))
    assert take(library, page).position("reply", 25).help is None


def test_a_blind_try_has_the_verdict_of_every_move(watch, library, reviewed):
    before = reviewed.position(at=24)
    page = watch(before)
    press(page, "#auto")
    page.click("#forward")
    click(page, "Try it again, blind")
    verdicts = move_verdicts(before.board)
    for move, verdict in verdicts.items():
        page.keyboard.type(move.source + move.target)
        said = "keeps the win" if verdict == "winnable" else "your move 25 loses"
        assert said in page.text_content("#prompt")
        page.click("#undo")
    click(page, "Show the answer")
    wins = [m for m in verdicts if verdicts[m] == "winnable" and m.target == "c"]
    assert texts(page, "#prompt .chip") == [f"{card}\ufe0e" for card in ("8♣", "8♥", "Q♥")]
    assert [move.cards for move in wins] == [("8C",), ("8H",), ("QH",)]
    page.locator("#prompt button").first.click()
    assert take(library, page).position("reply", 25).help == "hint"


def test_a_try_after_seeing_the_answer_is_made_with_help(watch, library, reviewed):
    page = watch(reviewed.position("main", 24))
    press(page, "#auto")
    page.click("#ways button")
    page.select_option("#lines", index=0)
    page.click("#forward")
    other = second_tab(page)
    click(page, "Try it again, blind")
    page.keyboard.type(reviewed.position("rescue", 25).notation)
    assert take(library, page).position("reply", 25).help == "solver"
    assert other.text_content("#result") != "Practice"


def test_a_solvers_line_that_is_out_of_view_is_no_help(watch, library, reviewed):
    notation = reviewed.position("rescue", 25).notation
    reviewed.delete_line("rescue")
    page = watch(reviewed.position("main", 24))
    page.keyboard.type("s" + notation)
    assert take(library, page).position("reply", 25).help is None


def test_a_blind_try_never_says_to_play_on_with_no_move_left(watch, reviewed):
    before = reviewed.position(at=24)
    ways = [
        [move] for move, verdict in move_verdicts(before.board).items() if verdict == "winnable"
    ]
    while status(board := play(before.board, *ways[0])) != "lost":
        ways = [*ways[1:], *([*ways[0], move] for move in legal_moves(board))]
    page = watch(before.seek(25))
    page.keyboard.type("s")
    click(page, "Try it again, blind")
    page.keyboard.type("".join(move.source + move.target for move in ways[0]))
    sees(page, "No move is left.")
    assert page.text_content("#prompt").startswith(
        "Your move 25 kept the win, but a later one lost"
    )


def test_a_browser_that_keeps_nothing_still_plays_and_says_so(watch, branched):
    page = watch(branched.position(at=3))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    page.keyboard.type("2a")
    assert page.text_content("#said").startswith("This browser is not keeping your moves.")
    assert_shows(page, after(branched, "6h 4h 1h 2a"))


def test_a_reply_leaves_a_blind_try_blind_and_carries_the_other_lines(watch, library, reviewed):
    page = watch(reviewed.position())
    page.keyboard.type("s2a")
    page.select_option("#lines", index=0)
    page.keyboard.press("Home")
    click(page, "Try it again, blind")
    page.keyboard.type("3c")
    assert [line.length for line in take(library, page).lines() if line.by == "south"] == [1, 25]
    assert (page.text_content("#result"), len(line_names(page))) == ("Practice", 1)
