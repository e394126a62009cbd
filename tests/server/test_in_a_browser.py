"""A served game in Chromium, played as a player would play it."""

import json
import re
import signal

from browsers import Mouse, answer, assert_shows, click, jot, line_names, press, sees
from cardlog.replays import Library, audit, bundled_games, import_games, read_game
from support import TESTS, send, win

MARKUP = "<img src=x onerror=alert(1)> &amp; </script>"


def test_a_whole_two_deck_game_is_won_by_mouse(visit, library):
    number, moves = win("bakers-two-deck")
    library.whoami("north")
    library.new("bakers-two-deck", number, name="first")
    page = visit("first")
    assert page.text_content("#result") == "Unplayed"
    press(page, "#auto")
    end = Library(":memory:").new("bakers-two-deck", number).move(*moves).position
    Mouse(page).play_through(end)
    assert page.text_content("#result") == "Won"
    assert re.fullmatch(
        rf"Won( in {len(moves)} moves|, \d+ over par)", page.text_content(".banner p")
    )
    [report] = audit(library=library)
    assert (report.verdict, report.result, report.player) == ("legal", "won", "north")
    assert library.game().position().moves == end.moves


def test_a_win_shows_par_and_the_help_taken_and_offers_the_next_game(visit, library):
    number, moves = win("doublet-cell")
    game = library.new("doublet-cell", number, name="first")
    game.move(*moves[:-1])
    game.undo()
    game.redo()
    page = visit("first")
    page.click("#hint")
    click(page, "Play it")
    sees(page, "85 single moves; par 69, the shortest. 1 move with help and 1 take-back in this")
    assert page.text_content(".banner p") == "Won, 16 over par"
    click(page, "Next game")
    sees(page, "Unplayed")
    assert [(each.variant, each.result) for each in library.games()] == [
        ("doublet-cell", "won"),
        ("doublet-cell", "playing"),
    ]


def test_the_rules_and_each_house_rule_are_in_words(visit, library):
    library.new("doublet-cell", 1, name="first", house_rules={"cell-to-cell": "yes"})
    page = visit("first")
    sees(page, "No building. An empty pile takes only a card from a cell.")
    click(page, "Rules")
    sees(page, "Piles are never built")
    assert page.inner_text("#house-rules-played li") == (
        "A card may move from one cell to another."
    )


def test_the_board_has_few_buttons_beside_it(visit, library):
    library.new("freecell", 1, name="first").move("1a")
    page = visit("first")
    beside = page.locator("#board button:visible:not(#controls *, #moves *)").all_inner_texts()
    assert beside == ["←", "Rules", "More", "Undo", "Redo", "Note", "Hint", "Review"]


def test_lines_notes_undo_and_resigning(visit, library):
    game = library.new("freecell", 1, name="first")
    page = visit("first")
    page.keyboard.type("1a1b1cu2c")
    sees(page, "The old moves are kept as line main-2.")
    assert "your own line" not in page.text_content("#said")
    jot(page, MARKUP)
    sees(page, MARKUP)
    jot(page, f"{MARKUP}!", ".note button")
    sees(page, f"{MARKUP}!")
    page.click("#back")
    answer(page, "#branch", "main")
    sees(page, "There is already a line 'main'.")
    page.fill("#answer", "idea")
    click(page, "Start it")
    page.wait_for_url("**/#first:idea@2")
    answer(page, "#rename", "plan")
    page.wait_for_url("**/#first:plan@2")
    answer(page, "#resign")
    sees(page, "You resigned.")
    game.refresh()
    assert [(line.name, line.length, line.notes) for line in game.lines()] == [
        ("main", 3, ((3, f"{MARKUP}!"),)),
        ("main-2", 3, ()),
        ("plan", 2, ()),
    ]
    assert (game.result, page.text_content("#result")) == ("lost", "Resigned")
    assert page.locator("img").count() == 0
    assert_shows(page, game.position())


def test_redo_glyphs_and_deleting_restoring_and_promoting_a_line(visit, library):
    game = library.new("freecell", 1, name="first")
    game.move("1a 2b")
    game.add_line("idea", ["3b", "4c"], 1)
    page = visit("first")
    page.click("#undo")
    assert_shows(page, game.position(at=1))
    page.click("#redo")
    page.wait_for_url("**/#first:main@2")
    assert (game.refresh(), game.position().at) == (True, 2)
    for glyph, shown in [("?!", ["?!"]), ("!!", ["!!"]), ("!!", [])]:
        page.click("#more")
        with page.expect_response("**/api/glyph"):
            click(page, glyph)
        page.wait_for_function("(all) => !caption.querySelector('.glyph') == !all", arg=len(shown))
        game.refresh()
        assert [each.glyph for each in game.position().glyphs] == shown
    page.select_option("#lines", index=1)
    answer(page, "#delete-line")
    sees(page, "Deleted line idea.")
    assert line_names(page) == ["main"]
    assert_shows(page, game.position("main", 1))
    page.click("#more")
    click(page, "Restore idea (3 moves)")
    page.wait_for_url("**/#first:idea@3")
    press(page, "#promote")
    page.wait_for_url("**/#first:main@3")
    game.refresh()
    assert game.position("main", 3).notation == "4c"
    assert_shows(page, game.position("main", 3))


def test_the_result_is_the_games_whatever_line_is_on_show(visit, library, lost):
    page = visit("lost")
    page.click("#review")
    click(page, "Watch the better way")
    page.wait_for_url("**/#lost:rescue@26")
    page.click("#last")
    assert page.text_content("#result") == "Lost"
    assert page.text_content(".banner p").startswith("The solver wins in")

    number, moves = win("doublet-cell")
    library.whoami("north")
    game = library.new("doublet-cell", number, name="first")
    game.move(moves[0])
    game.resign()
    with Library(":memory:", player="south") as other:
        send(game, other)
        other.game().move(*moves[1:])
        send(other.game(), library)
    page.evaluate("location.hash = 'first:main@1'")
    sees(page, "Won by south")


def test_a_won_game_does_not_say_that_another_line_lost_it(visit, lost):
    page = visit("lost")
    page.click("#review")
    sees(page, "Review of main.")
    lost.refresh()
    rescue = lost.position("rescue")
    lost.move(*rescue.seek(rescue.length).moves[24:], at=lost.position("main", 24))
    page.reload()
    page.evaluate("location.hash = 'lost:main@0'")
    page.wait_for_function("() => count.textContent.startsWith('0 / ')")
    assert page.text_content("#result") == "Won"
    assert "threw the win away" not in page.inner_text("#now")


def test_a_dead_end_is_said_for_as_long_as_it_is_on_show(visit, library):
    case = json.loads((TESTS.parent / "benchmarks/hasty.jsonl").read_text().partition("\n")[0])
    moves = [f"{source}-{target}v{count:x}" for source, target, count in case["moves"]]
    end = library.new("bakers-two-deck", case["deal"], name="first").move(*moves).position
    assert end.dead_end
    page = visit("first")
    sees(page, "Dead end: no card can go home again.")
    assert page.text_content("#prompt").endswith("Find out whyNext game")
    page.click("#first")
    assert "Dead end" not in page.inner_text("#board")
    page.click("#last")
    assert "Dead end" in page.inner_text("#prompt")


def test_it_says_when_the_server_has_gone(visit, library):
    game = library.new("freecell", 1, name="first")
    page = visit("first")
    page.keyboard.type("1a")
    page.wait_for_url("**/#first:main@1")
    page.server.stop(signal.SIGKILL)
    sees(page, "The server has gone.")
    page.keyboard.type("1b")
    answer(page, "#jot", "not to be lost")
    sees(page, "The server did not answer.")
    assert page.input_value("#long-answer") == "not to be lost"
    game.refresh()
    assert_shows(page, game.position())
    assert game.position().at == 1


def test_a_mark_that_arrives_is_its_authors_claim(visit, library):
    [imported] = import_games(library, TESTS / "cases/copies/south-false-mark.cardlog")
    page = visit(f"{imported.name}@1")
    sees(page, "A review by south says this move threw the win away.")


def test_a_file_is_read_only_until_it_is_imported(visit, library):
    file = bundled_games()["doublet-cell-win"]
    page = visit(f"{file}@3")
    assert_shows(page, read_game(file).position(at=3))
    page.keyboard.type("1d")
    sees(page, "so it cannot be changed")
    assert not library.path.exists()
    click(page, "Import it")
    click(page, "Open")
    page.wait_for_url("**/#doublet-cell-2217:main@85")
    assert library.game().result == "won"
