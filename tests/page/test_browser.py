"""The page in Chromium, used as a viewer would use it."""

from urllib.parse import quote

import pytest

from browsers import DRAWN, Finger, assert_shows, click, press, sees, stacks, texts
from cardlog.engine import deal, play
from cardlog.replays import review
from cardlog.replays.formats import formats
from cardlog.replays.read_options import ReadOptions
from support import page_of, win

OTHER = "50% sûr"


@pytest.mark.parametrize("variant", ["bakers-two-deck", "doublet-cell"])
def test_each_step_shows_the_engines_position(watch, won, variant):
    end = won(variant).position()
    page = watch(end)
    # One call for the whole game: a round trip for each move would take far longer.
    seen = page.evaluate(
        f"""(length) => Array.from({{ length }}, () => {{
          document.getElementById("forward").click();
          const said = ["#caption code", "#home", "#free"].map((s) => document.querySelector(s));
          return [({DRAWN})(), ...said.map((element) => element.textContent.split(" ")[0])];
        }})""",
        end.length,
    )
    assert seen == [
        [stacks(at), at.notation, str(at.board.cards_home), str(len(at.board.empty_cells))]
        for at in end.steps(1)
    ]
    assert texts(page, ".banner p") == [f"Won in {end.length} moves"]
    page.locator("#slider").fill("40")
    assert_shows(page, end.seek(40))
    assert texts(page, ".banner p") == []
    page.click("#first")
    assert_shows(page, end.seek(0))


def test_lines_switch_and_show_their_notes(watch, branched):
    page = watch(branched.position(at=4))
    assert_shows(page, branched.position(at=4))
    assert texts(page, "#moves .note") == ["a fresh deal", "a queen shows"]
    page.select_option("#lines", index=1)
    assert_shows(page, branched.position(OTHER, 2))
    assert texts(page, "#moves .note") == ["a fresh deal", "greedy"]
    page.locator("#moves .move button").nth(3).click()
    assert_shows(page, branched.position(OTHER, 4))
    assert texts(page, "#notes p") == ["greedy"]
    page.click(".fork button")
    assert_shows(page, branched.position("main", 3))
    plot = page.locator("#plot")
    plot.click(position={"x": plot.bounding_box()["width"] * 0.2, "y": 20})
    assert_shows(page, branched.position("main", 1))


def test_the_fragment_names_a_position(watch, branched):
    page = watch(branched.position(), f"#{quote(OTHER)}@5")
    assert_shows(page, branched.position(OTHER, 5))
    page.click("#back")
    page.wait_for_url(f"**/*#{quote(OTHER)}@4")
    for fragment, line, at, said in [
        ("main@end", "main", 5, ""),
        (f"Sunday:{quote(OTHER)}@3", OTHER, 3, ""),
        ("@2", "main", 2, ""),
        ("nowhere@1", "main", 2, "The link names no position in this game."),
        (f":{quote(OTHER)}@99", OTHER, 6, "That line ends after 6 moves."),
    ]:
        page.evaluate(
            "(hash) => new Promise((done) => { onhashchange = () => done(); location = hash; })",
            f"#{fragment}",
        )
        assert page.text_content("#said") == said
        assert_shows(page, branched.position(line, at))


def test_the_keyboard_alone_is_enough(watch, branched):
    page = watch(branched.position(OTHER))
    for key, line, at in [
        ("ArrowRight", OTHER, 1),
        ("n", OTHER, 4),
        ("End", OTHER, 6),
        ("ArrowLeft", OTHER, 5),
        ("l", "main", 2),
        ("PageDown", "main", 5),
        ("Shift+N", "main", 0),
        ("Tab", "main", 0),
    ]:
        page.keyboard.press(key)
        assert_shows(page, branched.position(line, at))
    page.focus("#forward")
    page.keyboard.press("Space")
    assert_shows(page, branched.position("main", 1))
    page.focus("#moves [aria-current]")
    for key in ("ArrowRight", "Tab", "Enter"):
        page.keyboard.press(key)
    assert_shows(page, branched.position(OTHER, 3))
    page.keyboard.press("?")
    assert page.get_by_role("dialog", name="Playing and watching").is_visible()


def test_playback_glides_to_the_end_and_stops(watch, branched):
    page = watch(branched.position(), reduced_motion="no-preference")
    page.keyboard.type("+++")
    page.keyboard.press("Space")
    page.wait_for_url("**/*#main@5")
    page.wait_for_selector("#play[aria-label=Play]")
    # A glide that is reversed as it starts has nowhere to go, so let the cards land first.
    page.wait_for_function("() => document.getAnimations().length === 0")
    moving = """() => {
      document.getElementById("back").click();
      return document.getAnimations().filter((each) => each.transitionProperty === "transform")
        .map((each) => each.effect.target.dataset.card);
    }"""
    assert branched.position().move.cards[0] in page.evaluate(moving)
    page.emulate_media(reduced_motion="reduce")
    assert branched.position(at=4).move.cards[0] not in page.evaluate(moving)


def test_swiping_copying_a_link_and_four_colours(watch, branched):
    page = watch(branched.position(), permissions=["clipboard-read", "clipboard-write"])
    page.mouse.move(500, 40)
    page.mouse.down()
    page.mouse.move(400, 50)
    page.mouse.up()
    assert_shows(page, branched.position(at=1))
    press(page, "#share")
    page.get_by_text("Copied a link to move 1.").wait_for()
    assert page.evaluate("navigator.clipboard.readText()").endswith(".html#main@1")
    colours = "(cards) => new Set(cards.map((card) => getComputedStyle(card).color)).size"
    assert page.locator(".card").evaluate_all(colours) == 2
    press(page, "#colours")
    assert page.locator(".card").evaluate_all(colours) == 4


def test_a_screen_reader_gets_the_board_and_the_move(watch, branched):
    page = watch(branched.position(at=4))
    board = page.locator("#table").aria_snapshot()
    for label in ("Cell a: jack of spades", "Cell b: empty", "Clubs foundation: ace of clubs"):
        assert label in board
    assert page.get_attribute("#now", "aria-live") == "polite"
    assert page.get_by_role("button", name="4 jack of spades to cell a").count() == 1


def test_markup_shows_as_typed_even_once_saved_with_crlf(watch, marked_up):
    position = marked_up.position()
    page = watch(page_of(position).replace("\n", "\r\n"), "#@1")
    saved = page.content().replace("<html", "\n<!-- saved from url=(0014)about:internet -->\n<html")
    for shown in (page, watch(saved, "#@1")):
        assert texts(shown, ".note") == [*position.notes, *position.notes]
        assert (shown.text_content("h1"), shown.title()) == (
            marked_up.name,
            f"{marked_up.name} · cardlog",
        )
        assert texts(shown, "#lines option")[1].startswith(position.line)
        assert shown.locator("img, b[onclick]").count() == 0
        assert_shows(shown, position)
    report = formats()["html"].parse(list(enumerate(saved.split("\n"), 1)), ReadOptions())
    assert (report.game().events, report.warnings) == (marked_up.events, ())


SCREENS = [(320, 568), (390, 720), (568, 320), (844, 390), (860, 700), (860, 1100), (1366, 650)]


@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_the_board_its_line_and_its_note_are_in_view_together(watch, won, width, height):
    game = won("bakers-two-deck")
    tallest = max(game.position().steps(), key=lambda at: max(map(len, at.board.piles)))
    game.note("the tallest pile", tallest)
    page = watch(game.position(), viewport={"width": width, "height": height}, color_scheme="dark")
    out_of_sight = """async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
      const table = document.getElementById("table").getBoundingClientRect();
      const isSeen = (element) => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const onTable = left >= table.left && right <= table.right && bottom <= table.bottom;
        if (element.matches(".card")) return onTable;
        const seen = (y) => element.contains(document.elementFromPoint((left + right) / 2, y));
        return seen(top + 2) && seen(bottom - 2);
      };
      const wanted = document.querySelectorAll(".card, #table, #lines, #play, #undo, #notes .note");
      const hidden = [...wanted].filter((each) => !isSeen(each));
      return [...hidden.map((each) => each.id || each.className), document.body.scrollWidth];
    }"""
    assert page.evaluate(out_of_sight) == [width]
    page.click("#note-on")
    assert texts(page, "#notes .note") == ["the tallest pile"]
    assert page.evaluate(out_of_sight) == [width]
    assert_shows(page, tallest)


def test_a_swipe_down_the_chart_scrolls_and_one_along_it_seeks(watch, won):
    end = won("doublet-cell").position()
    page = watch(end, viewport={"width": 390, "height": 800}, has_touch=True)
    page.locator("#plot").scroll_into_view_if_needed()
    finger, box = Finger(page), page.locator("#plot").bounding_box()
    middle = (box["x"] + box["width"] / 2, box["y"] + 20)
    finger.drag(middle, (box["x"] + box["width"], middle[1] + 3))
    assert_shows(page, end)
    scrolled = page.evaluate("side.scrollTop")
    finger.drag(middle, (middle[0] + 8, middle[1] + 60))
    page.wait_for_function("(before) => side.scrollTop < before", arg=scrolled)
    assert_shows(page, end)


def test_a_page_does_not_open_on_an_empty_line(watch, library):
    game = library.new("freecell", 1)
    game.add_line("solution", ["1a", "1b"], solver=True)
    page = watch(game.position())
    page.click("#play")
    assert_shows(page, game.position("solution", 2))
    page.select_option("#lines", index=0)
    assert_shows(page, game.position("main"))
    page.click("#play")
    assert_shows(page, game.position("solution", 2))


def test_the_address_follows_fast_playback_and_going_back(watch, won):
    end = won("bakers-two-deck").position()
    page = watch(end)
    page.evaluate("location.hash = 'main@100'")
    page.keyboard.type("+++")
    page.click("#play")
    page.wait_for_function("() => location.hash.split('@')[1] > 110")
    assert page.get_attribute("#play", "aria-label") == "Pause"
    page.go_back()
    assert_shows(page, end.seek(0))


def test_settings_survive_a_reload(watch, branched):
    page = watch(branched.position())
    page.keyboard.type("++")
    press(page, "#colours")
    press(page, "#auto")
    page.reload()
    assert page.input_value("#speed") == "4"
    assert [page.get_attribute(id, "aria-pressed") for id in ("#colours", "#auto")] == [
        "true",
        "false",
    ]


def test_notes_are_counted_where_they_could_be_missed(watch, branched):
    branched.note("and a second")
    page = watch(branched.position(), "#@5")
    assert texts(page, "#caption .noted") == ["2 notes"]
    assert texts(page, ".fork .noted") == ["1 note"]
    assert texts(page, "#lines option")[1].endswith("unfinished · 1 note")


def test_on_a_phone_no_note_or_line_is_missed_and_the_moves_have_room(watch, branched):
    branched.note("long " * 300, 2)
    page = watch(branched.position(), viewport={"width": 390, "height": 720}, has_touch=True)
    page.tap("#note-on")
    assert_shows(page, branched.position(at=2))
    while page.is_visible("#read-on"):
        page.tap("#read-on")
        page.evaluate("() => new Promise(requestAnimationFrame)")
    assert page.evaluate("reading.scrollTop") > 0
    assert page.inner_text("#ways").startswith(f"Also from here: {OTHER}")
    for button, line, at in [("on", "main", 5), ("on", OTHER, 4), ("back", OTHER, 2)]:
        page.tap(f"#note-{button}")
        assert_shows(page, branched.position(line, at))
    page.tap("#listing")
    assert page.locator("#moves").bounding_box()["height"] > 320
    assert page.is_visible("#table")


def test_the_rules_are_on_the_page(watch, library):
    page = watch(library.new("doublet-cell", 1, house_rules={"empty-pile": "kings"}).position())
    sees(page, "No building. An empty pile takes only a king or its run.")
    click(page, "Rules")
    sees(page, "The aim is to send every card home")
    assert page.inner_text("#house-rules-played li").startswith("An empty pile takes only")
    assert "=" not in page.inner_text("#board")


def test_a_long_line_is_listed_in_parts(watch, library):
    game = library.new("freecell", 1)
    game.move("1a", *["ab", "ba"] * 1000)
    page = watch(game.position(), "#@end")
    assert_shows(page, game.position())
    assert page.locator("#moves .move").count() == 600
    page.locator("#moves li:first-child button").click()
    assert_shows(page, game.position(at=1401))


def test_a_game_begun_mid_way_says_so(watch, library):
    number, moves = win("bakers-two-deck")
    board = play(deal("bakers-two-deck", number), *moves[:150])
    game = library.new("bakers-two-deck", board=board)
    game.move(*moves[150:170])
    page = watch(game.position(), "#@end")
    assert_shows(page, game.position())
    assert "began mid-way" in page.text_content("#warnings")


def test_a_lost_game_with_no_cells_and_no_moves(watch, library):
    game = library.new("doublet-cell", 1, cells=0)
    page = watch(game.position())
    page.click("#play")
    assert_shows(page, game.position())
    assert texts(page, "#result, #caption .mark") == ["Lost", "No move is left."]
    assert page.text_content("#warnings") == "Played with 0 cells, not the usual 4."


def test_authors_marks_and_moves_from_home_show(watch, library):
    library.whoami("<i>north")
    game = library.new("bakers-two-deck", 1, house_rules={"from-home": "yes"})
    game.move("6h AD:a ab")
    game.note("hm")
    review(game.position()).save()
    page = watch(game.position(), "#main@3")
    assert page.text_content("#caption").endswith(
        "by <i>north A review by <i>north says there is a shorter way."
    )
    assert page.inner_text("#notes") == "<i>north: hm"
    assert "top card may come back" in page.inner_text("#warnings")
    assert "by the solver" in page.inner_text("#lines")
    assert texts(page, "#legend span") == ["<i>north", "marked wasted"]
    assert texts(page, "#moves .turn") == ["<i>north"]
    assert page.locator("#plot-authors path").count() == 1
    assert page.get_attribute("#plot-wasted", "d").startswith("M")
