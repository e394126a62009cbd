"""A visitor's unsent work: through a new export, a second tab, Esc and Undo."""

from pathlib import Path
from urllib.request import url2pathname

import pytest

from browsers import (
    Mouse,
    answer,
    assert_shows,
    click,
    jot,
    line_names,
    press,
    second_tab,
    sees,
    texts,
)
from cardlog.engine import legal_moves
from cardlog.replays import export, import_games
from support import TESTS
from visiting import after, saved_reply, take


def send_again(page, what, **options):
    """The file that the page shows is replaced by a new export, and opened."""
    address = page.url.partition("#")[0]
    Path(url2pathname(address.removeprefix("file://"))).write_text(export(what, "html", **options))
    page.goto(address)
    page.reload()


def said_in(game):
    return sorted((line.name, *note) for line in game.lines() for note in line.notes)


@pytest.fixture
def game(library):
    library.whoami("north")
    game = library.new("freecell", 1, name="first")
    game.move("1a 2b")
    game.add_line("other", ["3b", "4c"], 1)
    return game


@pytest.fixture
def answered(watch, game):
    """A page with a note on north's move, and a line with a note on it that leaves `other`."""
    page = watch(game.position(), "#main@2")
    jot(page, "on yours")
    page.select_option("#lines", index=1)
    page.click("#forward")
    page.keyboard.type("5c6d")
    jot(page, "on mine")
    return page


@pytest.mark.parametrize("lines", [None, ["main"], ["other"]])
def test_a_new_export_keeps_unsent_work(answered, library, game, lines):
    game.move("7c")
    game.rename("second")
    game.rename_line("other", "reply")
    send_again(answered, game, lines=lines and [{"other": "reply"}.get(one, one) for one in lines])
    assert_shows(answered, after(game, "1a 3b 5c 6d"))
    assert texts(answered, "#notes .note") == ["Editon mine"]
    merged = take(library, answered)
    [theirs] = [line for line in merged.lines() if line.by == "south"]
    assert [step.by for step in merged.position(theirs.name, 4).steps(1)] == [
        *["north"] * 2,
        *["south"] * 2,
    ]
    assert len(merged.lines()) == 3
    assert said_in(merged) == [("main", 2, "on yours"), (theirs.name, 4, "on mine")]


def test_work_that_has_arrived_is_shown_once_and_carried_on(answered, library):
    game = take(library, answered)
    send_again(answered, game)
    assert line_names(answered) == ["main", "other", "reply"]
    answered.click("#open-reply")
    sees(answered, "Move a card or write a note first")
    answered.select_option("#lines", index=2)
    answered.click("#last")
    assert texts(answered, "#moves .note") == ["south: on mine"]
    jot(answered, "on mine, again", ".note button")
    [move, *_] = legal_moves(game.position("reply", 4).board)
    Mouse(answered).play(game.position("reply", 4).board, move, by_dragging=True)
    send_again(answered, game)
    assert line_names(answered) == ["main", "other", "reply"]
    game = take(library, answered)
    assert [line.name for line in game.lines()] == ["main", "other", "reply"]
    assert game.position("reply", 5).move == move
    assert said_in(game) == [("main", 2, "on yours"), ("reply", 4, "on mine, again")]


def test_the_work_in_a_page_of_release_2_is_taken_in(watch, library):
    old = TESTS / "fixtures/format-2.html"
    [imported] = import_games(library, old)
    game = library.game(imported.name)
    page = watch(old.read_text(), "#main-2@24")
    page.click("#auto")
    page.click("#jot")
    page.fill("#long-answer", "from the old page")
    page.click("#yes")
    page.wait_for_selector("#notes .note:has-text('from the old page')")
    page.keyboard.type("3c")
    expected = after(game, *game.position("main-2", 24).moves, "3c")
    assert_shows(page, expected)

    send_again(page, game, lines=["main"])
    sees(page, "Some of your work in an earlier page has no place in this one.")
    game.delete_note(game.note("withdrawn, so the export is a new log"))
    for _ in range(2):
        send_again(page, game)
        assert_shows(page, expected)
        assert len(line_names(page)) == len(game.lines()) + 1
    page.evaluate("""localStorage.setItem("cardlog", '{"name": "west"}')""")
    page.reload()
    merged = take(library, page)
    [line] = [line for line in merged.lines() if line.by == "west"]
    assert merged.position(line.name, 25).moves == expected.moves
    assert [note.text for note in merged.position("main-2", 24).comments if note.by == "west"] == [
        "from the old page"
    ]


def test_a_note_on_a_move_that_is_undone_stays_and_is_sent(answered, library):
    answered.click("#undo")
    sees(answered, "Your note stays with that move, as line undone.")
    answered.keyboard.type("7d")
    assert line_names(answered) == ["main", "other", "reply", "undone"]
    game = take(library, answered)
    [(name, at, _)] = [note for note in said_in(game) if note[2] == "on mine"]
    assert game.position(name, at).notation == "6d"
    assert sorted(game.position(line.name, 4).notation for line in game.lines()[2:]) == ["6d", "7d"]


def test_a_deleted_line_takes_its_notes_along(answered, library):
    answer(answered, "#delete-line")
    assert line_names(answered) == ["main", "other"]
    assert "on mine" not in saved_reply(answered).read_text()
    assert said_in(take(library, answered)) == [("main", 2, "on yours")]


def test_two_tabs_that_edit_one_note_keep_both_texts(answered):
    other = second_tab(answered)
    answered.click(".note button")
    answered.fill("#long-answer", "from here")
    jot(other, "from there", ".note button")
    sees(answered, "Meanwhile it was changed elsewhere, to: from there")
    click(answered, "Keep both")
    sees(other, "from here")
    assert sorted(texts(other, "#notes .note")) == ["Editfrom here", "Editfrom there"]


def test_a_second_tab_changes_what_each_dialog_is_about(answered, game):
    other = second_tab(answered)
    answered.click("#open-reply")
    other.keyboard.press("Home")
    other.keyboard.type("8a")
    sees(answered, "1 move on line reply-2")
    click(answered, "Close")

    answered.click("#jot")
    answered.fill("#long-answer", "precious")
    other.select_option("#lines", index=2)
    answer(other, "#delete-line")
    sees(answered, "Move 4, where you began it, is gone.")
    answered.click("#yes")
    sees(answered, "precious")
    assert_shows(answered, game.position("other", 2))

    answered.select_option("#lines", index=2)
    press(answered, "#delete-line")
    other.select_option("#lines", index=2)
    answer(other, "#delete-line")
    answered.wait_for_function("() => lines.length === 2")
    answered.click("#yes")
    assert line_names(answered) == ["main", "other"]


def test_typed_text_outlives_escape_and_a_new_export(answered, game):
    answered.click(".note button")
    answered.fill("#long-answer", "on mine, and more")
    answered.keyboard.press("Escape")
    answered.keyboard.type("jhalf")
    answered.keyboard.press("Escape")
    game.move("7c")
    send_again(answered, game)
    answered.click("#jot")
    assert answered.input_value("#long-answer") == "half"
    click(answered, "Cancel")
    answered.click(".note button")
    assert answered.input_value("#long-answer") == "on mine, and more"


@pytest.mark.parametrize("text", ["from the page", ""])
def test_a_reply_spares_an_edit_that_was_made_elsewhere(answered, library, text):
    game = take(library, answered)
    jot(answered, text, ".note button")
    library.whoami("south")
    [note] = game.position("reply", 4).comments
    game.edit_note(note.id, "from a terminal")
    expected = sorted(filter(None, [text, "from a terminal"]))
    send_again(answered, game)
    answered.select_option("#lines", index=2)
    answered.click("#last")
    assert sorted(texts(answered, "#notes .note")) == [f"Editsouth: {one}" for one in expected]
    assert sorted(take(library, answered).position("reply", 4).notes) == expected
