"""The main paths of both pages in Firefox, through its own driver."""

import socket

import pytest

from browsers import DRAWN, POINTS, program, spots, stacks
from cardlog.replays import Library, bundled_games, export, import_games
from support import win

# Firefox's driver leaves files open, and uses what newer Pythons warn of.
pytestmark = pytest.mark.filterwarnings("ignore")


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def run(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self.driver.execute_script(script, arguments, sandbox=None)

    def until(self, condition):
        from marionette_driver import Wait

        Wait(self.driver, timeout=30, interval=0.02).until(lambda _: condition())

    def sees(self, text):
        self.until(lambda: text in self.run("() => document.body.innerText"))

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def type(self, text, selector=None):
        if selector:
            self.driver.find_element("css selector", selector).send_keys(text)
        else:
            self.driver.actions.sequence("key", "keys").send_keys(text).perform()

    def play(self, step):
        """The move to a position, by dragging or else by two clicks."""
        points = self.run(POINTS, spots(step.seek(step.at - 1).board, step.move))
        start, end = ([round(value) for value in point] for point in points)
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*start).pointer_down()
        if step.at % 2:
            mouse.pointer_up().pointer_move(*end).pointer_down()
        else:
            mouse.pointer_move(*end)
        mouse.pointer_up().perform()
        self.shows(step)

    def shows(self, position):
        self.until(lambda: self.run(DRAWN, "#table") == stacks(position))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        bin=program("firefox-esr", "firefox"),
        port=port,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        prefs={
            "ui.prefersReducedMotion": 1,
            "browser.download.folderList": 2,
            "browser.download.dir": str(folder / "saved"),
            "browser.download.alwaysOpenPanel": False,
        },
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=850)
        firefox = Firefox(driver)
        firefox.saved = folder / "saved"
        yield firefox
    finally:
        driver.cleanup()


def test_an_exported_page_is_played_kept_and_answered(firefox, library, tmp_path):
    number, moves = win("doublet-cell")
    game = library.new("doublet-cell", number, name="first")
    end = Library(":memory:").new("doublet-cell", number).move(*moves).position
    game.move(*moves[:-12])
    (tmp_path / "game.html").write_text(export(game, "html"))
    firefox.driver.navigate((tmp_path / "game.html").as_uri() + "#@end")
    firefox.click("#auto")
    firefox.type("south", "#player")
    for step in end.steps(end.at - 11):
        firefox.play(step)
    firefox.click("#jot")
    firefox.type("got it", "#long-answer")
    firefox.click("#yes")
    firefox.sees("south: got it")
    firefox.driver.refresh()
    firefox.sees(f"Won in {end.at} moves")
    firefox.click("#save-reply")
    reply = firefox.saved / "first-reply.txt"
    firefox.until(lambda: reply.exists() and reply.read_text().endswith("}\n"))
    [imported] = import_games(library, reply)
    assert [(news.kind, news.by) for news in imported.news] == [
        ("line", "south"),
        ("note", "south"),
    ]
    assert (imported.report.warnings, library.game().result) == ((), "won")


def test_the_served_library_deals_plays_follows_advises_and_imports(firefox, serve, library):
    number, moves = win("bakers-two-deck")
    firefox.driver.navigate(serve().url)
    firefox.sees("No games yet.")
    firefox.click("#open-new")
    firefox.type(str(number), "#new [name=deal]")
    firefox.click("#new .main")
    firefox.sees("Drag a card")
    firefox.type("s")
    for step in (
        Library(":memory:").new("bakers-two-deck", number).move(*moves[:8]).position.steps(1)
    ):
        firefox.play(step)
    game = library.game()
    firefox.shows(game.move(moves[8]).position)
    firefox.type("u")
    firefox.shows(game.position(at=8))
    firefox.click("#hint")
    firefox.sees("wins in")
    firefox.click("#to-list")
    firefox.sees("1 game")
    firefox.click("#open-import")
    firefox.type(bundled_games()["doublet-cell-loss"].read_text(), "#import textarea")
    firefox.click("#import .main")
    firefox.sees("the pasted text: legal")
    firefox.click("#reports button")
    firefox.sees("No move is left.")
    firefox.click("#review")
    firefox.sees("Lost at move 25 of 29")
    assert [(each.moves, each.takebacks) for each in library.games()] == [(8, 1), (29, 0)]
