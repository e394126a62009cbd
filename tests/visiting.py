"""What the visitor of an exported page does, and what comes of it."""

from browsers import click
from cardlog.replays import Library, import_games


def saved_reply(page):
    page.click("#open-reply")
    if not page.input_value("#player"):
        page.fill("#player", "south")
    with page.expect_download() as saving:
        page.click("#save-reply")
    click(page, "Close")
    return saving.value.path()


def take(library, page):
    """The game, once the page's reply is imported."""
    imported = import_games(library, saved_reply(page))
    assert [each.error for each in imported] == [None] * len(imported)
    assert not [text for each in imported for text in each.report.warnings if "reply" in text]
    return library.game(imported[0].name)


def after(game, *moves, auto=False):
    """The position that these moves reach in a copy of the game's deal."""
    start = game.start
    copy = Library(":memory:").new(start.variant, start.deal, board=start.board)
    return copy.move(*moves, auto=auto).position
