"""One check of every screen, panel and dialog, on three phones, light and dark."""

import os
from pathlib import Path

import pytest

from browsers import click, jot, press, sees
from cardlog.replays import bundled_games, import_games, read_game, review
from support import page_of

FAULTS = Path(__file__).with_name("faults_on_screen.js").read_text()
PHONES = [(320, 568), (667, 375), (390, 720)]


@pytest.fixture
def check():
    """Looks at what is on show. With `SCREENSHOTS` set to a folder, it leaves pictures there."""
    faults = []

    def check(page, name, text=None):
        if text:
            sees(page, text)
        for width, height in PHONES:
            page.set_viewport_size({"width": width, "height": height})
            for scheme in ("dark", "light"):
                page.emulate_media(color_scheme=scheme)
                faults.extend(f"{name}, {width} {scheme}: {one}" for one in page.evaluate(FAULTS))
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=f"{folder}/{name}-{width}.png")

    yield check
    assert not faults, "\n".join(faults)


def dialogs(check, page, *openers):
    for opener in openers:
        page.dispatch_event(f"#{opener}", "click")
        page.wait_for_selector("dialog[open]")
        check(page, opener)
        page.keyboard.press("Escape")


@pytest.fixture
def reviewed(library, lost):
    """A game of Jo's with a losing move, notes, and a wasted stretch."""
    library.whoami("Jo")
    game = library.new("doublet-cell", lost.start.deal, name="sunday")
    end = game.move(*lost.position().moves).position
    game.note("The eights are the trouble here, and I never saw it coming.", end.seek(25))
    review(end).save()
    return game


def test_the_library(visit, library, check):
    page = visit(has_touch=True)
    check(page, "first screen", "Solitaire that keeps")
    library.whoami("Jo")
    library.new("freecell", 1, name="m" * 100, house_rules={"empty-pile": "kings"}).resign()
    library.new("doublet-cell", 1, name="b").move("1a")
    check(page, "list", "2 games")
    page.click("#whoami")
    check(page, "name")
    page.fill("#answer", "Joanna")
    page.click("#yes")
    check(page, "still you", "Is this still you")
    page.keyboard.press("Escape")
    page.click("#to-stats")
    check(page, "statistics", "win rate")
    page.click("#open-new")
    page.click("#new summary")
    check(page, "new game", "is played")
    page.keyboard.press("Escape")
    page.click("#open-import")
    for text in ("Deal: 1\n\n1a", "Deal: 1\n\n12"):
        page.fill("#import-form textarea", text)
        click(page.locator("#import"), "Import")
    page.wait_for_selector("#reports .table")
    check(page, "import")


def test_the_served_board(visit, library, reviewed, check):
    page = visit("sunday", has_touch=True)
    check(page, "lost", "No move is left.")
    dialogs(check, page, "more", "jot", "open-rules", "open-help", "open-export", "open-compare")
    page.click("#review")
    check(page, "review", "the win was kept by")
    click(page, "Close the review")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("vi")
    sees(page, "wins in")
    check(page, "hint and verdicts", "Still win:")
    page.click("#listing")
    check(page, "moves")
    page.click("#listing")
    press(page, "#practise")
    check(page, "practice", "This could still be won.")

    library.new("bakers-two-deck", 1, name="idle", house_rules={"runs": "free"}).move("5a ab 5a")
    page.evaluate("location.hash = 'idle'")
    sees(page, "idle")
    press(page, "#practise")
    check(page, "shorter way", "Reach the same board")
    click(page, "Show that board")
    check(page, "board to reach")

    import_games(library, bundled_games()["doublet-cell-win"], name="won")
    page.evaluate("location.hash = 'won'")
    check(page, "won", "over par")


def test_the_exported_page(open_page, reviewed, tmp_path, check):
    (file := tmp_path / "sunday.html").write_text(page_of(reviewed.position()))
    page = open_page(file.as_uri(), has_touch=True)
    check(page, "page", "threw the win away")
    page.evaluate("location.hash = '@end'")
    check(page, "page lost", "No move is left.")
    click(page, "Try it again, blind")
    check(page, "blind", "could still be won")
    click(page, "Show the answer")
    check(page, "blind answer", "The win is kept by")
    page.keyboard.type(reviewed.position("main", 25).notation)
    check(page, "blind try", "counts as a hint")
    click(page, "Show the game")
    jot(page, "Mine")
    check(page, "own note")
    dialogs(check, page, "more", "open-reply")


def test_two_decks_leave_room_for_a_long_answer(open_page, library, tmp_path, check):
    lost = read_game(bundled_games()["bakers-two-deck-loss"]).position()
    end = library.new("bakers-two-deck", lost.game.start.deal).move(*lost.moves).position
    end.game.note("A note, so that there are buttons for notes")
    review(end, short=True).save()
    (file := tmp_path / "two.html").write_text(page_of(end))
    page = open_page(file.as_uri(), "#main@end", has_touch=True)
    check(page, "two decks")
    page.keyboard.press("Home")
    click(page, "Try it again, blind")
    check(page, "two decks blind", "could still be won")
    click(page, "Show the answer")
    check(page, "two decks answer", "The win is kept by")
