"""The main paths of both pages in Firefox and in WebKit, Safari's engine, through their drivers."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from io import BytesIO

import pytest

from browsers import DRAWN, POINTS, program, spots, stacks
from cardlog.replays import Library, bundled_games, export, import_games
from support import win

# Firefox's driver leaves files open, and uses what newer Pythons warn of.
pytestmark = pytest.mark.filterwarnings("ignore")

AT_REST = "() => document.getAnimations().every((one) => one.playState !== 'running')"
CONTROL = "\ue009"  # WebDriver's code for the key


def until(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Browser:
    """Hands for a driver that can `open` an address, `run` a function and `perform` actions."""

    def sees(self, text):
        until(lambda: text in self.run("() => document.body.innerText"))

    def mouse(self, *steps):
        """Each is a point to move to, `Down` or `Up`."""
        actions = [
            {"type": f"pointer{step}", "button": 0}
            if isinstance(step, str)
            else {"type": "pointerMove", "x": round(step[0]), "y": round(step[1]), "duration": 0}
            for step in steps
        ]
        self.perform({"type": "pointer", "id": "mouse", "actions": actions})

    def click(self, selector):
        middle = """(selector) => {
          const element = document.querySelector(selector);
          if (!element?.getClientRects().length) return null;
          element.scrollIntoView({ block: "nearest" });
          const { x, y, width, height } = element.getBoundingClientRect();
          return [x + width / 2, y + height / 2];
        }"""
        self.mouse(until(lambda: self.run(middle, selector)), "Down", "Up")

    def press(self, *chords):
        actions = [
            {"type": f"key{way}", "value": key}
            for chord in chords
            for way, keys in (("Down", chord), ("Up", chord[::-1]))
            for key in keys
        ]
        self.perform({"type": "key", "id": "keys", "actions": actions})

    def type(self, selector, text):
        self.click(selector)
        self.press(*text)

    def paste(self, selector):
        """What the clipboard holds, by way of a field."""
        self.click(selector)
        self.press(CONTROL + "v")
        return until(lambda: self.run("(field) => document.querySelector(field).value", selector))

    def play(self, step):
        """The move to a position, by dragging or else by two clicks."""
        start, end = self.run(POINTS, spots(step.seek(step.at - 1).board, step.move))
        self.mouse(start, "Down", *(["Up", end, "Down"] if step.at % 2 else [end]), "Up")
        self.shows(step)

    def shows(self, position):
        until(lambda: self.run(DRAWN, "#table") == stacks(position) and self.run(AT_REST))


class Firefox(Browser):
    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.navigate("about:blank")
        self.driver.navigate(address)

    def run(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self.driver.execute_script(script, arguments, sandbox=None)

    def perform(self, source):
        self.driver.actions.perform([source])


class WebKit(Browser):
    def __init__(self, port):
        self.port, self.path = port, "/session"
        self.path += "/" + self.post("", capabilities={})["sessionId"]
        self.post("/window/rect", width=1280, height=850)

    def post(self, command, **fields):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("POST", self.path + command, json.dumps(fields))
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def open(self, address):
        self.post("/url", url="about:blank")
        self.post("/url", url=address)

    def run(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self.post("/execute/sync", script=script, args=arguments)

    def perform(self, source):
        self.post("/actions", actions=[source])


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette

    driver = Marionette(
        bin=program("firefox-esr", "firefox"),
        port=free_port(),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        prefs={"ui.prefersReducedMotion": 1},
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=850)
        yield Firefox(driver)
    finally:
        driver.cleanup()


def is_listening(port):
    with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


@contextmanager
def webkit(folder):
    """WebKitGTK cannot run without a screen, so it is given a virtual one."""
    port = free_port()
    screen = [program("xvfb-run"), "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    homes = {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA")}
    with subprocess.Popen(
        [*screen, program("WebKitWebDriver"), f"--port={port}"],
        env=os.environ | homes | {"GDK_BACKEND": "x11", "TMPDIR": str(folder)},
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            until(lambda: is_listening(port))
            yield WebKit(port)
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@pytest.fixture(scope="module", params=[firefox, webkit], ids=["firefox", "webkit"])
def other(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as browser:
        yield browser


def test_an_exported_page_is_played_kept_and_its_reply_copied(other, library, serve, tmp_path):
    number, moves = win("doublet-cell")
    game = library.new("doublet-cell", number, name="first")
    end = Library(":memory:").new("doublet-cell", number).move(*moves).position
    game.move(*moves[:-12])
    file = tmp_path / "game.html"
    file.write_text(export(game, "html"))
    other.open(file.as_uri() + "#@end")
    other.shows(game.position())
    other.press("s")
    for step in end.steps(end.at - 11):
        other.play(step)
    other.click("#jot")
    other.type("#long-answer", "got it")
    other.click("#yes")
    other.sees("got it")

    game.note("any luck?")
    file.write_text(export(game, "html"))
    other.open(file.as_uri())
    other.sees(f"Won in {end.at} moves")
    other.click("#open-reply")
    other.type("#player", "south")
    other.click("#copy-reply")
    other.sees("Copied. Paste it into a message.")

    other.open(serve().url)
    other.click("#open-import")
    assert "Player: south" in other.paste("#import textarea")
    other.click("#import .main")
    other.sees("south added the line “reply”: 12 moves")
    other.sees("got it")
    other.click("#reports button")
    other.shows(end.seek(end.at - 11))
    assert library.game().result == "won"


def test_the_served_library_deals_plays_follows_advises_and_copies(other, serve, library):
    number, moves = win("bakers-two-deck")
    other.open(serve().url)
    other.sees("Solitaire that keeps every move")
    other.click("#open-new")
    other.type("#new [name=deal]", str(number))
    other.click("#new .main")
    other.sees("Drag a card")
    other.press("s")
    played = Library(":memory:").new("bakers-two-deck", number).move(*moves[:8])
    for step in played.position.steps(1):
        other.play(step)
    game = library.game()
    other.shows(game.move(moves[8]).position)
    other.press("u")
    other.shows(game.position(at=8))
    other.click("#hint")
    other.sees("wins in")

    # The text is still on its way from the server when the click ends.
    other.click("#more")
    other.click("#open-export")
    other.click("#export [value=text]")
    other.click("#copy-export")
    other.sees("Copied")
    other.click("#jot")
    assert other.paste("#long-answer") == export(game.position(at=8), "text")
    other.click("#asking .close")

    other.click("#to-list")
    other.sees("1 game")
    import_games(library, BytesIO(bundled_games()["doublet-cell-loss"].read_bytes()), name="lost")
    other.sees("2 games")
    other.click("#games li a")
    other.sees("No move is left.")
    other.click("#review")
    other.sees("Lost at move 25 of 29")
    assert [(each.moves, each.takebacks) for each in library.games()] == [(8, 1), (29, 0)]
