"""Remake page.png. Needs the `test` extra, and chromium on PATH."""

import shutil
from importlib.resources import as_file, files
from pathlib import Path

from playwright.sync_api import sync_playwright

from cardlog.engine import legal_moves
from cardlog.replays import export
from cardlog.replays.library import Library

MOVE = 30


def page_text():
    """The bundled two-deck win, with a second line so that the move list shows a fork."""
    example = files("cardlog.replays") / "examples" / "bakers-two-deck-win.txt"
    with Library(":memory:") as library, as_file(example) as path:
        end = library.resolve(str(path))
        game = library.new("bakers-two-deck", end.game.start.deal, name="First two-deck win")
        game.move(*end.moves)
        here = game.position(at=MOVE)
        game.note("The first empty pile. Now a longer run can move.", here)
        played = here.seek(MOVE + 1).move
        game.add_line("what-if", [next(m for m in legal_moves(here.board) if m != played)], here)
        return export(here, "html")


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_content(page_text())
        page.screenshot(path=Path(__file__).with_name("page.png"), animations="disabled")


if __name__ == "__main__":
    main()
