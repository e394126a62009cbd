"""A page whose script does not run."""

import pytest

from browsers import texts
from cardlog.replays import Library
from cardlog.replays.page import preview
from support import page_of

PHONE = {"width": 375, "height": 667}


def faces(page, selector):
    return [text.replace("\ufe0e", "") for text in texts(page, selector)]


def test_the_board_the_moves_and_the_notes_show(watch, branched):
    page = watch(branched.position(at=4), java_script_enabled=False, viewport=PHONE)
    board = branched.position(at=4).board
    drawn = [card.replace("T", "10")[:-1] + card.suit.symbol for card in board.piles[9]]
    assert list(filter(None, faces(page, "figure > table td:nth-child(10)"))) == drawn
    assert list(filter(None, faces(page, "figure div td"))) == ["J♠", "A♣", "A♦", "A♠"]
    moves = [text.split()[::2] for text in texts(page, "#preview span")]
    assert [move for _, move in moves] == ["6h", "4h", "1h", "6a", "6b", "2a", "3b", "4c", "5d"]
    assert [number for number, _ in moves[4:6]] == ["5.", "3."]
    assert texts(page, "#preview blockquote") == ["a fresh deal", "a queen shows", "greedy"]
    assert "open the file in a web browser" in page.inner_text("body")
    assert page.is_hidden("#board")
    assert page.locator("figure > table").bounding_box()["width"] < PHONE["width"]


def test_text_stays_text(watch, marked_up):
    page = watch(marked_up.position(), java_script_enabled=False)
    assert texts(page, "#preview h1") == [marked_up.name]
    assert texts(page, "#preview h2") == [line.name for line in marked_up.lines()]
    assert page.inner_text("blockquote").split() == marked_up.position().notes[0].split()


@pytest.mark.parametrize("blocked", [False, True])
def test_it_stays_only_until_the_script_runs(watch, branched, blocked):
    text = page_of(branched.position())
    page = watch(text.replace('type="module"', 'type="text/plain"') if blocked else text)
    page.wait_for_selector("#preview" if blocked else "#moves [aria-current]")
    assert (page.locator("#preview").count(), page.is_visible("#board")) == (blocked, not blocked)


def test_house_rules_are_given_in_words():
    game = Library(":memory:").new("freecell", 7, cells=3, house_rules={"empty-pile": "kings"})
    said = "FreeCell deal 7 with 3 cells. An empty pile takes only a king or its run. The start:"
    assert f"<p>{said}</p>" in preview.markup(game.position())


def test_a_huge_game_is_cut_short_and_says_so(branched, monkeypatch):
    assert "too long" not in preview.markup(branched.position())
    monkeypatch.setattr(preview, "MOST_ITEMS", 4)
    shown = preview.markup(branched.position())
    assert (shown.count("<span>"), "too long" in shown) == (2, True)
