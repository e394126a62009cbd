"""Remake page.png and serve.png. Needs the `test` extra, and chromium on PATH."""

import json
import shutil
import subprocess
import sys
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from cardlog.replays import Library, bundled_games, export, read_game, review

HERE = Path(__file__).parent
SERVE = (sys.executable, "-m", "cardlog.cli", "serve", "--json", "--port", "0", "--no-browser")


def reviewed_game(library):
    lost = read_game(bundled_games()["bakers-two-deck-loss"]).position()
    game = library.new("bakers-two-deck", lost.game.start.deal, name="Sunday")
    game.move(*lost.moves)
    game.note("Two cells left. What would you do?", lost.at - 2)
    review(game.position()).save()
    return game.position(at=lost.at - 2)


def exported(browser, position, folder):
    """On a desktop in the light, beside a phone in the dark."""
    (file := folder / "page.html").write_text(export(position, "html"))
    pictures = []
    for width, scheme, key in ((1000, "light", "2"), (390, "dark", "Escape")):
        page = browser.new_page(viewport={"width": width, "height": 720}, color_scheme=scheme)
        page.goto(file.as_uri())
        page.keyboard.press(key)
        shot = b64encode(page.screenshot(animations="disabled")).decode()
        pictures.append(f'<img src="data:image/png;base64,{shot}">')
    page = browser.new_page(viewport={"width": 1406, "height": 720})
    page.set_content(f'<body style="margin: 0; display: flex; gap: 16px">{"".join(pictures)}')
    page.screenshot(path=HERE / "page.png")


def served(browser, position, database):
    command = [*SERVE, position.ref, "--db", database]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(json.loads(server.stdout.readline())["url"])
            page.click("#review")
            page.get_by_text("Watch the better way").wait_for()
            page.mouse.move(0, 0)
            page.screenshot(path=HERE / "serve.png", animations="disabled")
        finally:
            server.terminate()


def main():
    with TemporaryDirectory() as made, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with Library(database := Path(made, "games.db")) as library:
            library.whoami("north")
            position = reviewed_game(library)
            exported(browser, position, Path(made))
            served(browser, position, database)


if __name__ == "__main__":
    main()
