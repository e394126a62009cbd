"""How long the served page takes in Chromium, among 10,000 games: to list them, and for a move.

Both are timed in the page, up to the frame after the one that shows the result.
"""

import json
import shutil
import subprocess
from pathlib import Path
from statistics import median

from common import CARDLOG, VARIANT, print_table, record, scratch, won_games
from playwright.sync_api import Page, sync_playwright

from cardlog.replays import Library, import_games

GAMES, OPENINGS = 10_000, 9
# Milliseconds between taking a card and putting it down.
PACES = {"a move, two a second": 400, "a move, with no pause": 0}

# Gives the time at which `selector` has been drawn with `text`.
DRAWN = """window.drawn = (selector, text) => new Promise((done) => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(selector)?.textContent.startsWith(text)) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now())));
  });
  observer.observe(document, { subtree: true, childList: true });
});
window.listed = drawn("#listed", "10,");
window.pictured = drawn("#games li:last-child .miniature svg", "");
if (location.host) localStorage.setItem("cardlog", JSON.stringify({ auto: false }));
addEventListener("keydown", (event) => (window.pressed = event.timeStamp), true);"""


def fill(database: Path) -> None:
    """The list reads one row for each game, however long it is, so these are kept short."""
    wins, text = won_games(), database.with_suffix(".txt")
    games = ((*wins[number % len(wins)], f"player {number}") for number in range(GAMES))
    text.write_text("".join(record(deal, moves[:10], player) for deal, moves, player in games))
    with Library(database) as library:
        import_games(library, text)


def time_list(page: Page, url: str) -> tuple[float, float]:
    """Until its rows are drawn, and until their pictures are."""
    page.goto("about:blank")
    page.goto(url)
    return page.evaluate("listed"), page.evaluate("pictured")


def time_game(page: Page, url: str, library: Library, pause: int) -> list[float]:
    """A whole win by the keyboard: from each move's last key until the board shows it."""
    deal, words = won_games()[0]
    game = library.new(VARIANT, deal)
    page.goto(f"{url}#{game.name}")
    page.wait_for_function("() => count.textContent === '0 / 0'")
    times = []
    end = Library(":memory:").new(VARIANT, deal).move(*words).position
    for at, move in enumerate(end.moves, 1):
        page.keyboard.press(move.source[-1])
        for key in ["ArrowDown"] * (page.locator(".held").count() - 1) + ["ArrowUp"] * (
            move.count - 1
        ):
            page.keyboard.press(key)
        page.evaluate("(text) => { window.shown = drawn('#count', text); }", f"{at} / ")
        page.wait_for_timeout(pause)
        page.keyboard.press(move.target[-1])
        times.append(page.evaluate("async () => (await shown) - pressed"))
    game.refresh()
    assert game.result == "won"
    return times


def row(name: str, times: list[float], target: int | None) -> list[str]:
    ordered = sorted(times)
    figures = (median(times), ordered[len(times) * 95 // 100], ordered[-1], target)
    return [name, str(len(times)), *("" if ms is None else f"{ms:,.0f} ms" for ms in figures)]


def main(database: Path) -> None:
    fill(database)
    command = [CARDLOG, "serve", "--json", "--port", "0", "--no-browser", "--db", database]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, sync_playwright() as driver:
        try:
            url = json.loads(server.stdout.readline())["url"]
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.add_init_script(DRAWN)
            openings = [time_list(page, url) for _ in range(OPENINGS)]
            with Library(database) as library:
                moves = [
                    row(name, time_game(page, url, library, pause), 100)
                    for name, pause in PACES.items()
                ]
        finally:
            server.terminate()
    heads = ["", "Times", "Median", "95th percentile", "Slowest", "Target"]
    lists, pictures = map(list, zip(*openings, strict=True))
    opened = [row("opening the list", lists, 1000), row("and its pictures", pictures, None)]
    print_table([heads, *opened, *moves])


if __name__ == "__main__":
    with scratch() as made:
        main(Path(made, "games.db"))
