"""Each control does what it says, once, and what the page says agrees with the library."""

import json
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest

from browsers import (
    DRAWN,
    assert_shows,
    cards,
    click,
    jot,
    press,
    sees,
    stacks,
    texts,
    wait_for_count,
)
from cardlog.replays import Library
from support import ROOT, send, win


def twice(page, locator, how):
    """Two clicks or taps on one spot, between which the page has time to change."""
    box = locator.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', { value: 0 })")
    for clicks in (1, 2):
        if how == "tap":
            page.touchscreen.tap(*spot)
        else:
            page.mouse.move(*spot)
            page.mouse.down(click_count=clicks)
            page.mouse.up(click_count=clicks)
        yield clicks


@pytest.mark.parametrize("how", ["click", "tap"])
def test_a_double_click_acts_once_but_for_stepping(visit, library, lost, how):
    for name in "abc":
        library.new("freecell", 1, name=name)
    page = visit(has_touch=True)
    for _ in twice(page, page.get_by_label("Hide c"), how):
        sees(page, "3 games")
    sees(page, "c is hidden")
    click(page.locator("#said"), "Undo")
    sees(page, "4 games")
    assert len(list(library.games())) == 4

    page.evaluate("location.hash = 'lost@20'")
    wait_for_count(page, "20 / ")
    assert list(twice(page, page.locator("#forward"), how))
    wait_for_count(page, "22 / ")
    page.keyboard.type("sv")
    verdicts = page.locator("#advice button:has(.chip)")
    for _ in twice(page, verdicts.first, how):
        wait_for_count(page, "23 / ")
        verdicts.first.wait_for()
    jot(page, "after any move that was on its way")
    assert library.game("lost").position().at == 23


def test_verdicts_tell_twins_apart_and_list_only_real_choices(visit, library):
    number, moves = win("bakers-two-deck")
    game = library.new("bakers-two-deck", number, name="first")
    game.move(*moves[:-14])
    assert any(game.board.cells)
    page = visit("first")
    page.keyboard.type("v")
    sees(page, "Still win:")
    labels = texts(page, "#advice button:has(.chip)")
    assert len({*labels}) == len(labels)
    assert all(" pile " in label or " cell " in label for label in labels)
    assert not [label for label in labels if label.count("cell") > 1]
    game.move(*moves[-14:])
    sees(page, "This line is won.")


def test_compare_keeps_two_lines_whatever_a_terminal_does(visit, library):
    game = library.new("freecell", 1, name="first")
    game.move("1a 2b")
    game.add_line("other", ["3b"], 1)
    game.add_line("third", ["4b"], 1)
    page = visit("first")
    press(page, "#open-compare")

    def shows(*names):
        page.wait_for_function(
            """(names) => String([lines, ...panes.querySelectorAll("select")]
              .map(({ value }) => value.split(" ")[0])) === names""",
            arg=",".join(names),
        )

    game.switch(game.position("other"))
    shows("other", "main", "other")
    game.switch(game.position("main"))
    game.delete_line("other")
    shows("main", "main", "third")


@pytest.mark.parametrize("key", ["n", "Shift+N"])
def test_either_note_button_reaches_every_note_from_any_line(visit, library, key):
    game = library.new("freecell", 1, name="first")
    game.note("deal")
    for line, moves in {"one": "1a 2b", "two": "1a 3b", "three": "4a 5b"}.items():
        game.add_line(line, moves.split(), 0)
        for at in (1, 2):
            game.note(f"{line} {at}", game.position(line, at))
    game.add_line("mine", ["6a"], 0)
    page = visit("first")
    for line in range(5):
        page.select_option("#lines", index=line)
        page.keyboard.press("End")
        read = set()
        for _ in range(12):
            page.keyboard.press(key)
            read.update(texts(page, "#notes .note"))
        assert len(read) == 7


def test_an_answer_to_a_hidden_game_is_listed_until_it_is_read(visit, library):
    game, south = library.new("freecell", 1, name="first"), Library(":memory:", player="south")
    send(game, south)
    library.hide("first")
    page = visit()
    send(south.game().move("1a").position.game, library)
    sees(page, "first New answer")
    page.click("#games a")
    wait_for_count(page, "1 / 1")
    page.click("#to-list")
    sees(page, "All your games are hidden.")


def test_back_and_reload_return_to_the_position_whatever_it_is_called(visit, library):
    game = library.new("freecell", 1, name="first")
    game.move("1a 1b 2c 3d")
    page = visit("first@1")
    # So that the address cannot catch up by itself.
    page.evaluate("""() => {
      const wait = setTimeout;
      window.setTimeout = (then, time) => wait(then, time === 350 ? 1e6 : time);
    }""")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    assert page.url.endswith("@2")
    page.reload()
    assert_shows(page, game.position(at=3))
    page.click("#to-list")
    game.rename("second")
    game.rename_line("main", "old")
    library.new("freecell", 2, name="first")
    sees(page, "second")
    page.go_back()
    page.wait_for_url("**#second:old@3")


def test_a_number_with_letters_in_it_is_refused(visit, library):
    page = visit()
    page.click("#open-new")
    for name, text in [("cells", "six"), ("deal", "12o4"), ("deal", "1e3")]:
        field = page.locator(f"#new [name={name}]")
        field.press_sequentially(text)
        click(page, "Deal")
        assert (field.input_value(), page.locator("#new input:invalid").count()) == (text, 1)
        field.clear()
    page.fill("#new [name=cells]", "99")
    click(page, "Deal")
    page.wait_for_selector("#new .trouble:has-text('12')")
    assert not list(library.games())
    assert page.locator("input[type=number]").count() == 0


def test_a_note_keeps_its_text_if_cancelled_and_the_focus_if_saved(visit, library):
    library.new("freecell", 1, name="first").note("mine")
    page = visit("first")
    page.click(".note button")
    page.fill("#long-answer", "")
    click(page, "Cancel")
    page.keyboard.press("Tab")
    page.press(".note button", "Enter")
    assert page.input_value("#long-answer") == "mine"
    page.keyboard.type(", edited")
    page.keyboard.press("Control+Enter")
    page.wait_for_selector("#now :focus")


def test_the_next_game_is_as_hard_and_a_dead_end_is_given_up(visit, library):
    case = json.loads((ROOT / "benchmarks/hasty.jsonl").read_text().partition("\n")[0])
    moves = [f"{source}-{target}v{count:x}" for source, target, count in case["moves"]]
    library.new("bakers-two-deck", case["deal"], name="stuck").move(*moves)
    page = visit("stuck")
    click(page, "Next game")
    sees(page, "stuck was at a dead end, and counts as lost.")
    assert [game.result for game in library.games()] == ["lost", "playing"]

    page.click("#to-list")
    page.click("#open-new")
    page.select_option("#new [name=variant]", "doublet-cell")
    page.select_option("#new [name=difficulty]", "easy")
    click(page, "Deal")
    page.wait_for_url("**#doublet-cell*")
    page.reload()
    with page.expect_request("**/api/new") as asking:
        press(page, "#next-game")
    assert asking.value.post_data_json["difficulty"] == "easy"


def test_the_badge_says_when_a_loss_is_being_taken_back(visit, library, lost):
    library.new("doublet-cell", lost.start.deal, name="first").move(*lost.position().moves)
    page = visit("first")
    page.click("#back")
    assert page.text_content("#result") == "Lost"
    page.click("#last")
    page.click("#undo")
    sees(page, "Trying again")
    page.click("#redo")
    page.wait_for_selector("#result.lost")


def test_a_shorter_way_shows_the_board_to_reach(visit, library):
    end = library.new("freecell", 1, name="idle").move("1a ab 1a").position
    page = visit("idle")
    press(page, "#practise")
    click(page, "Show that board")
    assert page.evaluate(DRAWN, "#goal") == stacks(end.seek(2))
    assert cards(page, "#goal .differs") == ["6S"]
    page.click("#goal")
    assert not page.is_visible("#goal")


def test_compare_lists_the_stretches_between_meetings(visit, library):
    game = library.new("freecell", 1, name="first")
    game.move("1a ab 2a 3c 4d")
    game.add_line("other", ["1b", "2a", "4d", "3c"], 0)
    page = visit("first")
    press(page, "#open-compare")
    page.wait_for_selector("#stretches:visible")
    assert texts(page, "#stretches option")[1:] == [
        "Moves 2 against none: the left takes 1 single move more (1 against 0)",
        "Moves 4–5 against 3–4: each takes 2 single moves",
    ]
    page.select_option("#stretches", index=2)
    assert page.evaluate(DRAWN, ".pane") == stacks(game.position("main", 3))
    assert page.evaluate(DRAWN, ".pane + .pane") == stacks(game.position("other", 2))


def test_time_played_is_on_a_win_in_the_list_and_in_the_statistics(visit, library, monkeypatch):
    clock = SimpleNamespace(time=partial(next, count(1_800_000_000, 50)))
    monkeypatch.setattr("cardlog.events.storage.repository.time", clock)
    number, moves = win("doublet-cell")
    game = library.new("doublet-cell", number, name="first")
    for some in (moves[:1], moves[1:2], moves[2:]):
        game.move(*some)
    time = f"{game.seconds // 60}:{game.seconds % 60:02}"
    assert game.seconds >= 100
    page = visit("first")
    sees(page, f"{time} of play.")
    page.click("#to-list")
    sees(page, f"85 moves · {time}")
    page.click("#to-stats")
    sees(page, "Fastest win")
    assert texts(page, "#stats dd")[-3:] == [time] * 3
