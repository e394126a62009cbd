"""Another program changes a served game while each of its panels and dialogs is open."""

import pytest

from browsers import (
    DRAWN,
    answer,
    assert_shows,
    cards,
    click,
    jot,
    line_names,
    press,
    release,
    second_tab,
    sees,
    stacks,
    texts,
)


@pytest.fixture
def game(library):
    game = library.new("freecell", 1, name="first")
    game.move("1a 2b 3c")
    game.add_line("other", ["4b", "3c"], 1)
    return game


def notes(game):
    game.refresh()
    return [(line.name, *note) for line in game.lines() for note in line.notes]


def test_the_board_follows_unless_looking_elsewhere(visit, game):
    page = visit("first")
    assert_shows(page, game.move("cd").position)
    page.click("#back")
    assert_shows(page, game.move("4c").position.seek(3))
    page.click("#last")
    game.rename("second")
    page.wait_for_url("**/#second:main@5")


def test_a_line_stays_on_show_whatever_it_is_called(visit, game):
    page = visit("first:other@1")
    game.rename_line("other", "plan")
    page.wait_for_url("**/#first:plan@1")
    game.rename_line("main", "other")
    game.promote_line("plan")
    page.wait_for_url("**/#first:main@1")
    page.click("#last")
    assert_shows(page, game.position("main", 3))
    assert game.position("main", 2).notation == "4b"
    game.delete_line("main")
    page.wait_for_url("**/#first:*@1")
    assert_shows(page, game.position(at=1))


def test_a_rename_does_not_refuse_a_move(visit, game):
    page, held = visit("first"), []
    page.route("**/api/move", lambda route: held.append(route))
    with page.expect_request("**/api/move"):
        page.keyboard.type("4d")
    game.rename_line("main", "plan")
    release(page, held)
    page.wait_for_url("**/#first:plan@4")


def test_a_move_is_drawn_only_once_stored_and_a_stale_one_never(visit, library):
    game = library.new("freecell", 1, name="first")
    page, held = visit("first"), []
    page.route("**/api/move", lambda route: held.append(route))
    with page.expect_request("**/api/move"):
        page.keyboard.type("1a2b")
    assert_shows(page, game.position())
    game.move("3a")
    release(page, held)
    sees(page, "The game has moved on elsewhere.")
    assert_shows(page, game.position())
    assert (game.refresh(), len(held)) == (False, 1)


def test_cards_in_hand_are_put_down_when_the_game_moves_on(visit, library):
    game = library.new("freecell", 1, name="first")
    page = visit("first")
    page.keyboard.type("3")
    game.move("1a")
    sees(page, "the cards in hand were put down")
    page.keyboard.type("a2b")
    page.wait_for_url("**/#first:main@2")
    assert library.game().position().notation == "2b"


def test_a_note_goes_where_it_was_begun(visit, game):
    page = visit("first")
    page.click("#jot")
    page.fill("#long-answer", "on 3c")
    game.move("5c", at=2)
    page.wait_for_function("() => lines.length === 3")
    page.click("#yes")
    page.wait_for_selector("#asking", state="hidden")
    assert notes(game) == [("main-2", 3, "on 3c")]


def test_a_note_on_a_line_that_is_deleted_meanwhile_can_still_be_saved(visit, game):
    page = visit("first:other@3")
    page.click("#jot")
    page.fill("#long-answer", "precious")
    game.delete_line("other")
    sees(page, "Move 3, where you began it, is gone.")
    assert page.text_content("#question") == "A note on move 1"
    page.click("#yes")
    page.wait_for_selector("#asking", state="hidden")
    assert notes(game) == [("main", 1, "precious")]


def test_two_tabs_that_edit_one_note_keep_both_texts(visit, game):
    game.note("first thought")
    page = visit("first")
    other = second_tab(page)
    page.click(".note button")
    page.fill("#long-answer", "from here")
    jot(other, "from there", ".note button")
    sees(page, "Meanwhile it was changed elsewhere, to: from there")
    click(page, "Keep both")
    page.wait_for_selector("#asking", state="hidden")
    assert notes(game) == [("main", 3, "from there"), ("main", 3, "from here")]


@pytest.mark.parametrize("text", ["changed", None])
def test_an_edit_that_is_refused_can_be_got_past(visit, game, text):
    id = game.note("first thought")
    page, held = visit("first"), []
    page.route("**/api/note", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/note"):
        answer(page, ".note button", "mine")
    game.edit_note(id, text) if text else game.delete_note(id)
    release(page, held)
    page.wait_for_selector("#refused:visible")
    sees(page, "Meanwhile")
    page.click("#yes")
    page.wait_for_selector("#asking", state="hidden")
    assert [note[2] for note in notes(game)] == [*filter(None, [text]), "mine"]


def test_typed_text_outlives_escape_another_game_and_a_reload(visit, library, game):
    library.new("freecell", 2, name="second")
    game.note("old")
    page = visit("first")
    page.click(".note button")
    page.fill("#long-answer", "old, and more")
    page.keyboard.press("Escape")
    page.click("#jot")
    page.fill("#long-answer", "half")
    page.evaluate("location.hash = 'second'")
    page.wait_for_selector("#asking", state="hidden")
    page.go_back()
    page.reload()
    page.click("#jot")
    assert page.input_value("#long-answer") == "half"
    click(page, "Cancel")
    page.click(".note button")
    assert page.input_value("#long-answer") == "old, and more"
    click(page, "Discard")
    assert page.input_value("#long-answer") == "old"
    assert notes(game) == [("main", 3, "old")]


def test_rename_and_delete_mean_the_line_that_they_were_opened_on(visit, game):
    page = visit("first:other@3")
    press(page, "#rename")
    page.fill("#answer", "mine")
    game.rename_line("other", "plan")
    game.rename_line("main", "other")
    sees(page, "A new name for line plan")
    page.click("#yes")
    page.wait_for_url("**/#first:mine@3")
    press(page, "#delete-line")
    game.promote_line("mine")
    sees(page, "Delete line main?")
    page.click("#yes")
    sees(page, "Deleted line main.")
    game.refresh()
    assert [game.position(line.name, 2).notation for line in game.lines()] == ["2b"]


def test_a_line_that_is_deleted_meanwhile_is_not_renamed_for_another(visit, game):
    page = visit("first:other@3")
    press(page, "#rename")
    page.fill("#answer", "mine")
    game.delete_line("other")
    page.wait_for_function("() => lines.length === 1")
    page.click("#yes")
    sees(page, "That line has been deleted.")
    assert (game.refresh(), line_names(page)) == (False, ["main"])


def test_a_new_line_starts_where_it_was_asked_for(visit, game):
    page = visit("first")
    press(page, "#branch")
    page.fill("#answer", "idea")
    game.move("5a", at=0)
    page.wait_for_function("() => lines.length === 3")
    page.click("#yes")
    page.wait_for_url("**/#first:idea@3")
    assert (game.refresh(), game.position().notation) == (True, "3c")


def test_resigning_the_menu_and_the_rules(visit, game):
    page = visit("first")
    click(page, "Rules")
    assert_shows(page, game.move("4d").position)
    page.keyboard.press("Escape")
    page.click("#more")
    game.rename_line("main", "plan")
    game.set_glyph("?")
    game.delete_line("other")
    sees(page, "Restore other")
    assert texts(page, "#menu h3")[:2] == ["Move 4", "Line plan"]
    assert texts(page, "#glyphs [aria-pressed=true]") == ["?"]
    assert page.get_attribute("#open-compare", "aria-disabled") == "true"
    page.click("#resign")
    game.undo()
    page.click("#yes")
    sees(page, "Resigned")


def test_a_hint_and_verdicts_are_of_the_board_on_show(visit, lost):
    lost.undo(5)
    page = visit("lost")
    page.keyboard.type("v")
    sees(page, "Still win:")
    page.keyboard.type("i")
    sees(page, "wins in")
    assert_shows(page, lost.redo())
    assert page.locator(".suggested").count() == 0
    assert "wins in" not in page.inner_text("#prompt")
    sees(page, "Lose:")
    assert "Still win" not in page.inner_text("#advice")


def test_compare_follows_moves_forks_and_deletions(visit, game):
    page = visit("first")

    def shows(left, right, differing):
        for number, position in enumerate((left, right), 1):
            pane = f".pane:nth-child({number})"
            page.wait_for_function(
                f"([pane, wanted]) => String(({DRAWN})(pane)) === String(wanted)",
                arg=[pane, stacks(position)],
            )
            page.wait_for_selector(
                f"{pane} .differs", state="attached" if differing else "detached"
            )
            assert cards(page, f"{pane} .differs") == differing

    press(page, "#open-compare")
    sees(page, "They share 1 move")
    click(page, "Ends")
    other = game.position("other", 3)
    shows(game.position(), other, ["6H", "9C"])
    shows(game.move("4d").position, other, ["6H", "9C"])
    shows(game.move("5b 3c", at=1).position, other, ["6C", "6H"])
    game.rename_line("other", "plan")
    sees(page, "They share 1 move")
    game.delete_line("main-2")
    game.delete_line("plan")
    shows(game.position(), game.position(), [])


@pytest.mark.parametrize("text", ["changed", None])
def test_a_draft_that_is_taken_up_later_replaces_nothing(visit, game, text):
    game.note("old")
    [id] = [note.id for note in game.lines()[0].comments]
    page = visit("first")
    page.click(".note button")
    page.fill("#long-answer", "old, and more")
    page.keyboard.press("Escape")
    game.edit_note(id, text) if text else game.delete_note(id)
    page.wait_for_function("() => !notes.textContent.includes('old')")
    page.click(".note button" if text else "#jot")
    click(page, "Keep both" if text else "Save")
    page.wait_for_selector("#asking", state="hidden")
    assert [note for *_, note in notes(game)] == [*([text] if text else []), "old, and more"]


def test_a_dialog_left_empty_spares_the_draft_of_another_tab(visit, game):
    page = visit("first")
    other = second_tab(page)
    other.click("#jot")
    page.click("#jot")
    page.fill("#long-answer", "precious")
    for tab in (page, other):
        tab.keyboard.press("Escape")
        tab.wait_for_selector("#asking", state="hidden")
    page.click("#jot")
    assert page.input_value("#long-answer") == "precious"


def test_a_name_that_is_being_typed_outlives_other_writers_and_escape(visit, library, game):
    page = visit()
    page.click("#whoami")
    page.fill("#answer", "nor")
    library.whoami("south")
    page.wait_for_function("() => whoami.textContent.includes('south')")
    page.keyboard.press("Escape")
    click(page, "Rename first")
    page.fill("#answer", "sunday")
    game.rename("second")
    page.get_by_text("second").wait_for()
    page.keyboard.press("Escape")
    click(page, "Rename second")
    assert page.input_value("#answer") == "sunday"
    page.keyboard.press("Escape")
    page.click("#whoami")
    assert page.input_value("#answer") == "nor"


def test_verdicts_on_show_are_help_for_whoever_plays_now(visit, library, lost):
    library.whoami("north")
    page = visit("lost@24")
    page.keyboard.press("v")
    sees(page, "Still win")
    with page.expect_response("**/api/verdicts"):
        library.whoami("south")
    assert lost.move("3c", at=24).position.help == "hint"


def test_export_names_what_it_will_write(visit, game):
    page = visit("first:other@3")
    press(page, "#open-export")
    sees(page, "first, line other, after move 3")
    game.rename("second")
    game.rename_line("other", "idea")
    sees(page, "second, line idea, after move 3")


def test_a_search_for_practice_outlasts_a_change_to_its_line(visit, lost):
    page = visit("lost")
    held = []
    page.route("**/api/practise", lambda route: held.append(route))
    press(page, "#practise")
    sees(page, "Looking for a mistake")
    lost.rename_line("main", "sunday")
    page.wait_for_function("() => lines.textContent.includes('sunday')")
    release(page, held)
    sees(page, "This could still be won.")
    assert page.evaluate(DRAWN) == stacks(lost.position(at=24))
