"""The served page in Chromium, used as a player would use it."""

import signal

import pytest

from browsers import DRAWN, Mouse, assert_shows, stacks, texts
from cardlog.replays import Library, audit, bundled_games, export, import_games, read_game
from cardlog.replays.formats import writers
from support import TESTS, win

MARKUP = "<img src=x onerror=alert(1)> &amp; </script>"
SAVE = "pysol-2.21-freecell-long-redo.pso"


@pytest.fixture
def visit(serve, open_page):
    def visit(*arguments, **options):
        server = serve(*arguments)
        page = open_page(server.root, server.url.removeprefix(server.root), **options)
        page.wait_for_selector("main:visible")
        page.server = server
        return page

    return visit


@pytest.fixture
def lost(library):
    import_games(library, bundled_games()["doublet-cell-loss"], name="lost")
    return library.game("lost")


def answer(page, button, text):
    page.click(button)
    if text is not None:
        page.locator("#answer:visible, #long-answer:visible").fill(text)
    page.click("#yes")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def sees(page, text):
    page.get_by_text(text).locator("visible=true").first.wait_for()


def test_a_whole_two_deck_game_is_won_by_mouse(visit, library):
    number, moves = win("bakers-two-deck")
    page = visit()
    answer(page, "#whoami", "north")
    sees(page, "Playing as north")
    page.click("#open-new")
    page.fill("#new [name=deal]", str(number))
    click(page, "Deal")
    page.click("#auto")
    end = Library(":memory:").new("bakers-two-deck", number).move(*moves).position
    Mouse(page).play_through(end)
    assert texts(page, ".banner p") == [f"Won in {len(moves)} moves"]
    [report] = audit(library=library)
    assert (report.verdict, report.result, report.player) == ("legal", "won", "north")
    assert library.game().position().moves == end.moves
    page.click("#to-list")
    page.wait_for_selector("#games .won")
    assert texts(page, "#stats td") == ["Baker's Two-Deck", "1", "1", "0", "1", "1", "0", "0"]


def test_a_new_game_takes_cells_and_house_rules_or_says_why_not(visit, library):
    page = visit()
    page.click("#open-new")
    page.select_option("#new [name=variant]", "eight-off")
    page.fill("#new [name=cells]", "2")
    click(page, "Deal")
    sees(page, "Eight Off needs at least 7 cells")
    page.fill("#new [name=cells]", "9")
    page.fill("#new [name=name]", "<b>50% é")
    page.click("#new summary")
    page.select_option("#new [name=empty-pile]", "any")
    click(page, "Deal")
    sees(page, "Played with 9 cells, not the usual 8. Played under house rules: empty-pile=any.")
    page.reload()
    sees(page, "<b>50% é")
    assert_shows(page, library.game("<b>50% é").position())


def test_lines_notes_undo_and_resigning(visit, library):
    game = library.new("freecell", 1, name="first")
    page = visit("first")
    page.keyboard.type("1a1b1cu2c")
    sees(page, "The old moves are kept as line main-2.")
    answer(page, "#jot", MARKUP)
    sees(page, MARKUP)
    answer(page, ".note button", f"{MARKUP}!")
    sees(page, f"{MARKUP}!")
    page.click("#back")
    answer(page, "#branch", "main")
    sees(page, "There is already a line 'main'.")
    page.fill("#answer", "idea")
    click(page, "Try again")
    page.wait_for_url("**/#first:idea@2")
    answer(page, "#rename", "plan")
    page.wait_for_url("**/#first:plan@2")
    answer(page, "#resign", None)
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


def test_it_follows_other_writers_unless_looking_elsewhere(visit, library):
    game = library.new("freecell", 1, name="first")
    page = visit("first")
    assert_shows(page, game.move("1a 1b").position)
    page.click("#back")
    assert_shows(page, game.move("1c").position.seek(1))
    page.click("#last")
    game.rename("second")
    page.wait_for_url("**/#second:main@3")
    page.click("#to-list")
    library.new("seahaven", 1)
    sees(page, "seahaven-1")


def test_a_move_is_drawn_only_once_stored_and_a_stale_one_never(visit, library):
    game = library.new("freecell", 1, name="first")
    page, held = visit("first"), []
    page.route("**/api/move", lambda route: held.append(route))
    with page.expect_request("**/api/move"):
        page.keyboard.type("1a2b")
    assert_shows(page, game.position())
    game.move("3a")
    held[0].continue_()
    sees(page, "The game has moved on elsewhere.")
    assert_shows(page, game.position())
    assert (game.refresh(), len(held)) == (False, 1)


def test_a_note_goes_where_it_was_begun(visit, library):
    first, second = (library.new("freecell", 1, name=name) for name in ("first", "second"))
    second.move("1a 1b")
    page = visit("first")
    page.evaluate("location.hash = 'second'")
    assert_shows(page, second.position())
    page.click("#jot")
    second.move("2b", at=1)
    page.wait_for_function("() => lines.length === 2")
    page.go_back()
    assert_shows(page, first.position())
    page.fill("#long-answer", "on 1b")
    with page.expect_response("**/api/note"):
        page.click("#yes")
    assert (first.refresh(), second.refresh()) == (False, True)
    assert second.position("main-2", 2).notes == ("on 1b",)


def test_cards_in_hand_are_put_down_when_the_game_moves_on(visit, library):
    game = library.new("freecell", 1, name="first")
    page = visit("first")
    page.keyboard.type("3")
    game.move("1a")
    sees(page, "the cards in hand were put down")
    page.keyboard.type("a2b")
    page.wait_for_url("**/#first:main@2")
    assert library.game().position().notation == "2b"
    page.evaluate("location.hash = 'first@x'")
    sees(page, "The link names no game.")


def test_it_says_when_the_server_has_gone(visit, library):
    game = library.new("freecell", 1, name="first")
    page = visit("first")
    page.keyboard.type("1a")
    page.wait_for_url("**/#first:main@1")
    page.server.stop(signal.SIGKILL)
    sees(page, "The server has gone.")
    page.keyboard.type("1b")
    answer(page, "#jot", "not to be lost")
    sees(page, "Not stored.")
    assert page.input_value("#long-answer") == "not to be lost"
    game.refresh()
    assert_shows(page, game.position())
    assert game.position().at == 1


def test_hint_and_verdicts(visit, lost):
    page = visit("lost@24")
    page.click("#auto")
    page.click("#verdicts")
    sees(page, "Still win:")
    page.keyboard.type("  ")
    sees(page, "Lose:")
    page.click("#back")
    sees(page, "Still win:")
    losing = lost.position(at=25).move
    page.keyboard.type(losing.source)
    assert page.locator(".target.unwinnable").count() > 0
    page.keyboard.press("Escape")
    page.keyboard.press("i")
    sees(page, "wins in")
    assert page.locator(".suggested").count() == 2
    page.keyboard.press("Enter")
    sees(page, "(hint)")
    lost.refresh()
    assert (lost.position().at, lost.position().help) == (25, "hint")


def test_a_mark_that_arrives_is_its_authors_claim(visit, library):
    [imported] = import_games(library, TESTS / "cases/copies/south-false-mark.cardlog")
    page = visit(f"{imported.name}@1")
    sees(page, "A review by south says this move lost the game.")


def test_review_and_practice(visit, lost):
    page = visit("lost")
    page.click("#auto")
    page.click("#review")
    sees(page, "Lost at move 25 of 29")
    assert lost.refresh()
    assert lost.position("main", 25).mark == "losing"
    click(page, "Try it again, blind")
    sees(page, "This could still be won.")
    before = lost.position("main", 24)
    assert page.evaluate(DRAWN) == stacks(before)
    assert page.locator(".fork, .mark").count() == 0
    Mouse(page).play(before.board, before.seek(25).move, by_dragging=True)
    sees(page, "That cannot be won.")
    page.click("#undo")
    sees(page, "This could still be won.")
    Mouse(page).play(before.board, lost.position("rescue", 25).move, by_dragging=False)
    sees(page, "That keeps the win.")
    page.keyboard.press("Home")
    page.keyboard.type("2a")
    sees(page, "That cannot be won.")
    click(page, "Back to the game")
    assert_shows(page, lost.position("main", 25))
    assert not lost.refresh()


def test_two_lines_stand_side_by_side_with_their_differences(visit, library):
    game = library.new("freecell", 1, name="first")
    game.move("1a 2b 3c")
    game.add_line("other", ["4b", "3c"], 1)
    page = visit("first")
    page.click("#open-compare")
    sees(page, "They share 1 move")
    click(page, "Ends")
    for number, line in enumerate(("main", "other"), 1):
        pane = f".pane:nth-child({number})"
        assert page.evaluate(DRAWN, pane) == stacks(game.position(line, 3))
        marked = page.locator(f"{pane} .differs").evaluate_all(
            "(all) => all.map((e) => e.dataset.card)"
        )
        assert sorted(marked) == ["6H", "9C"]


def drop(page, name, text):
    page.evaluate(
        """([name, text]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        [name, text],
    )


def test_import_by_dropping_pasting_and_choosing(visit, library):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('Variant: FreeCell\\nDeal: 1\\n\\n1a 2b 34')")
    page.keyboard.press("Control+V")
    sees(page, "the pasted text: illegal at move 3, line 4")
    before = Library(":memory:").new("freecell", 1).move("1a 2b").position
    assert page.evaluate(DRAWN, "#reports .table") == stacks(before)
    faulty = page.locator(".faulty").evaluate_all("(all) => all.map((e) => e.dataset.card)")
    assert sorted(faulty) == ["2H", "6H"]

    drop(page, "<b>.txt", "1a 2b 3c")
    sees(page, "<b>.txt: unreadable")
    assert "--" not in page.inner_text("#reports")
    page.click("#import summary")
    page.select_option("#import [name=variant]", "seahaven")
    page.fill("#import [name=deal]", "7")
    drop(page, "moves.txt", "1a 2d")
    sees(page, "Added seahaven-7")
    assert page.input_value("#import [name=deal]") == ""
    page.set_input_files("#import [name=files]", TESTS / "cases/saves" / SAVE)
    sees(page, f"{SAVE}: legal")
    click(page, "Open")
    assert_shows(page, library.game().position())


def test_every_format_is_exported(visit, library):
    game = library.new("freecell", 1, name="first")
    game.move("1a 1b")
    page = visit("first")
    for format in writers():
        page.keyboard.press("Escape")
        page.click("#open-export")
        page.select_option("#export select", format)
        with page.expect_download() as saving:
            click(page, "Save")
        content = saving.value.path().read_bytes()
        if format == "sqlite":
            assert content.startswith(b"SQLite format 3")
        elif writers()[format].binary:
            assert content == export(game, format)
        else:
            assert content.decode() == export(game, format)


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
