"""Playing in an exported page, and sending the result back as a reply."""

import re
from io import BytesIO

import pytest

from browsers import POINTS, Finger, Mouse, assert_shows, texts
from cardlog.engine import deal, legal_moves, play
from cardlog.replays import Library, audit, bundled_games, export, import_games, read_game, review
from cardlog.replays.formats.native.reply_details import unpack
from support import TESTS, send, win

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True}
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def saved_reply(page):
    with page.expect_download() as saving:
        page.click("#save-reply")
    return saving.value.path()


def take(library, page):
    [imported] = import_games(library, saved_reply(page))
    assert imported.error is None
    assert not [text for text in imported.report.warnings if "reply" in text]
    return library.game(imported.name)


def jot(page, text, button="#jot"):
    page.click(button)
    page.fill("#long-answer", text)
    page.click("#yes")
    page.wait_for_selector("#asking", state="hidden")


def after(game, *moves, auto=False):
    """The position that these moves reach in a copy of the game's deal."""
    start = game.start
    copy = Library(":memory:").new(start.variant, start.deal, board=start.board)
    return copy.move(*moves, auto=auto).position


def test_a_whole_doublet_cell_game_is_won_by_touch(watch, library):
    number, moves = win("doublet-cell")
    game = library.new("doublet-cell", number)
    page = watch(game.position(), **PHONE)
    page.tap("#auto")
    page.fill("#player", "south")
    page.evaluate("scrollTo(0, 0)")
    Finger(page).play_through(after(game, *moves))
    assert texts(page, ".banner p") == [f"Won in {len(moves)} moves"]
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
    assert [text.split(" ·")[0] for text in texts(page, "#lines option")][2:] == [
        "reply",
        "reply-2",
    ]
    page.keyboard.type("uuu")
    assert page.text_content("#said") == "There is no move of yours to take back here."
    assert_shows(page, branched.position(at=3))
    page.goto(page.url.partition("#")[0])
    assert_shows(page, expected)


def test_a_cancelled_note_and_a_second_tab_lose_nothing(watch, branched):
    page = watch(branched.position(at=3))
    page.keyboard.type("j")
    page.keyboard.type("half")
    page.keyboard.press("Escape")
    page.wait_for_function("() => !asking.open")
    page.click("#jot")
    assert page.input_value("#long-answer") == "half"
    page.keyboard.press("Escape")
    other = page.context.new_page()
    other.goto(page.url)
    other.fill("#player", "south")
    other.keyboard.press("Enter")
    other.keyboard.type("3a")
    page.wait_for_function("() => lines.textContent.includes('reply · by south')")
    assert page.input_value("#player") == "south"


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
    page.fill("#player", " sou\\u0041th 🂡 ")
    page.click("#auto")
    Mouse(page).play(end.seek(39).board, end.move, by_dragging=True)
    jot(page, marked_up.position().notes[0] + " {}\ufeff\x1c\xa0 🂡" * 9)
    page.keyboard.press("Home")
    jot(page, "first")
    jot(page, "first, edited", ".note button")
    page.click("#copy-reply")
    page.get_by_text("Copied line reply.").wait_for()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == saved_reply(page).read_text("utf-8")

    merged = take(library, page)
    library.whoami("sou\\u0041th 🂡")
    assert parts(copied) == parts(export(library.game(merged.name).position("reply"), "reply"))
    assert [step.by for step in merged.position("reply").steps(39)] == ["nörth", library.player]
    wrapped = "\n".join(re.findall(".{1,30}", copied))
    assert import_games(library, BytesIO(wrapped.encode()))[0].outcome == "unchanged"


def test_a_second_reply_carries_on_edits_and_withdraws(watch, branched, library):
    page = watch(branched.position(at=3))
    page.fill("#player", "south")
    page.click("#auto")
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
    page.fill("#player", "south")
    page.click("#auto")
    page.keyboard.type("3c")
    assert [(line.name, line.length) for line in take(library, page).lines()][2:] == [("reply", 6)]


def test_notes_on_another_line_are_a_reply_of_their_own(watch, branched, library):
    page = watch(branched.position(at=3))
    jot(page, "on your move")
    page.keyboard.press("Home")
    page.keyboard.type("3a")
    assert [line.name for line in take(library, page).lines()][2:] == ["reply"]
    assert "It leaves out 1 note of yours" in page.text_content("#said")
    assert "It has no name on it" in page.text_content("#said")
    page.select_option("#lines", index=0)
    assert take(library, page).position("main", 3).notes == ("on your move",)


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
    assert next(library.games()).hints == 2


def test_a_mark_is_its_authors_claim(watch):
    page = watch(read_game(TESTS / "cases/copies/south-false-mark.cardlog").position())
    assert page.text_content("#prompt").startswith("A review by south says move 1 lost this game.")
    page.keyboard.press("ArrowRight")
    said = "A review by south says this move lost the game."
    assert page.text_content("#caption .mark") == f" x {said}"
    assert page.get_attribute("#moves .mark", "title") == said


def test_a_losing_move_is_announced_and_can_be_tried_blind(watch, library):
    lost = read_game(bundled_games()["doublet-cell-loss"]).position()
    game = library.new("doublet-cell", lost.game.start.deal)
    game.note("a spoiler", game.move(*lost.moves).position.seek(24))
    review(game.position()).save()
    page = watch(game.position())
    assert page.text_content("#prompt").startswith("A review says move 25 lost this game.")
    assert page.get_attribute("#plot-losing", "d").startswith("M862")
    page.click("#auto")
    page.get_by_role("button", name="Try it again, blind").click()
    page.reload()
    assert_shows(page, after(game, *lost.moves[:24]))
    assert page.locator(".fork, .mark, .note").count() == 0
    assert page.locator("#lines option").count() == 1
    mouse, board = Mouse(page), lost.seek(24).board
    mouse.play(board, lost.moves[24], by_dragging=True)
    assert page.text_content("#prompt").startswith("Your move 25 is the one that the review says")
    page.click("#undo")
    mouse.play(board, game.position("rescue").moves[24], by_dragging=False)
    assert page.text_content("#prompt").startswith("Your move 25 keeps the win.")
    page.keyboard.press("Home")
    page.keyboard.type("2a")
    assert page.text_content("#prompt").startswith("That leaves the game earlier.")
    page.get_by_role("button", name="Show the game").click()
    assert_shows(page, game.position("main", 25))
    page.select_option("#lines", label="reply · 25 moves, unfinished")
    assert take(library, page).position("reply").help is None


def test_a_browser_that_keeps_nothing_still_plays_and_says_so(watch, branched):
    page = watch(branched.position(at=3))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    page.keyboard.type("2a")
    assert page.text_content("#said").startswith("This browser is not keeping your moves.")
    assert_shows(page, after(branched, "6h 4h 1h 2a"))
