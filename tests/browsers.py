"""Browsers and a server for the tests, and hands that use the board as a player does."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest

from cardlog.engine import Card, Suit
from support import CARDLOG

# The board as it is drawn: for each slot, the cards that lie in its column, lowest layer first.
DRAWN = """(within) => {
  const table = document.querySelector(within ?? "#table");
  const found = (selector) => [...table.querySelectorAll(selector)].map((element) => {
    const { x, y } = element.getBoundingClientRect();
    return { x, y, element, layer: Number(element.style.zIndex) };
  });
  const cards = found(".cards .card").sort((a, b) => a.layer - b.layer);
  return found(".slot").map(({ x, y, element }) => cards
    .filter((card) => card.x === x && (element.matches(".pile") ? card.y >= y : card.y === y))
    .map((card) => card.element.dataset.card).join(" "));
}"""
# A point on each of these cards, given by its slot and by how many lie from it up.
POINTS = """(spots) => spots.map(([slot, count]) => {
  const box = (element) => element.getBoundingClientRect();
  const outline = document.querySelectorAll("#table .slot")[slot];
  const { x, y, width } = box(outline);
  const there = [...document.querySelectorAll("#table .cards .card")].map(box)
    .filter((card) => card.x === x && card.y >= y).sort((a, b) => a.y - b.y);
  const card = outline.matches(".pile") && there.at(-count);
  return [x + width / 2, (card ? card.y : y) + 5];
})"""


def program(*names):
    """The first of these on PATH. Without one the test is skipped, except in CI."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {names[0]} on PATH")


def stacks(position):
    board = position.board
    homes = [
        [Card.of(rank + 1, suit) for rank in range(height)]
        for suit in Suit
        for height in board.foundations[suit]
    ]
    return [" ".join(cards) for cards in (*map(board.cards_at, board.places), *homes)]


def spots(board, move):
    """For `POINTS`: the card to take, and the place to put it."""

    def slot(place):
        home = len(board.places) + move.cards[0].suit * board.rules.decks
        return board.places.index(place) if place in board.places else home

    return [[slot(move.source), move.count], [slot(move.target), 1]]


def wait_for_count(page, text):
    page.wait_for_function("(text) => count.textContent.startsWith(text)", arg=text, polling=2)


def assert_shows(page, position):
    wait_for_count(page, f"{position.at} / {position.length}")
    assert page.text_content("#count") == f"{position.at} / {position.length}"
    assert page.evaluate(DRAWN) == stacks(position)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def release(page, held):
    """Let the first held request go on. Playwright may announce it before it is routed."""
    deadline = time.monotonic() + 30
    while not held and time.monotonic() < deadline:
        page.wait_for_timeout(10)
    held[0].continue_()


def sees(page, text):
    page.get_by_text(text).locator("visible=true").first.wait_for()


def press(page, selector):
    """Click a button, by way of More if that is where it is."""
    page.wait_for_selector(selector, state="attached")
    if page.locator(f"#menu {selector}").count():
        page.click("#more")
    page.click(selector)
    if page.is_visible("#menu"):
        page.click("#menu .close")


def answer(page, button, text=None):
    """Answer the question that a button asks."""
    press(page, button)
    if text is not None:
        page.locator("#answer:visible, #long-answer:visible").fill(text)
    page.click("#yes")


def jot(page, text, button="#jot"):
    answer(page, button, text)
    page.wait_for_selector("#asking", state="hidden")


def line_names(page):
    return [text.split(" ·")[0] for text in texts(page, "#lines option")]


def cards(page, selector):
    return sorted(page.locator(selector).evaluate_all("(all) => all.map((e) => e.dataset.card)"))


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    other.wait_for_selector("#moves [aria-current]")
    return other


class Mouse:
    def __init__(self, page):
        self.page = page

    def tap(self, point):
        self.page.mouse.click(*point)

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end)
        self.page.mouse.up()

    def play(self, board, move, by_dragging):
        start, end = self.page.evaluate(POINTS, spots(board, move))
        if by_dragging:
            self.drag(start, end)
        else:
            self.tap(start)
            self.tap(end)

    def play_through(self, end):
        """Each move of a line, by dragging and by tapping in turn."""
        board = end.seek(0).board
        for step in end.steps(1):
            self.play(board, step.move, by_dragging=step.at % 2)
            wait_for_count(self.page, f"{step.at} / ")
            board = step.board


class Finger(Mouse):
    def __init__(self, page):
        super().__init__(page)
        self._devtools = page.context.new_cdp_session(page)

    def _touch(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def tap(self, point):
        self.page.touchscreen.tap(*point)

    def drag(self, start, end):
        self._touch("touchStart", start)
        for share in (0.3, 0.6, 1):
            self._touch("touchMove", [a + (b - a) * share for a, b in zip(start, end, strict=True)])
        self._touch("touchEnd")


# No wider: while Playwright is open, its event loop stops other tests from running their own.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def open_page(browser):
    """Opens an address. A script's error or message, or a request elsewhere, fails the test."""
    trouble, contexts = [], []

    def open_page(address, fragment="", **options):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        # The browser itself mentions each refusal by the server.
        page.on("console", lambda said: "Failed to load" in said.text or trouble.append(said.text))
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.on("request", lambda to: to.url.startswith(address) or trouble.append(to.url))
        page.goto(address + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


class Served:
    """A `cardlog serve` of the test's own database."""

    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [*CARDLOG, "serve", "--port", "0", "--no-browser", "--json", *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.url = json.loads(self.process.stdout.readline())["url"]
        self.root = self.url.partition("#")[0]

    def stop(self, how=signal.SIGINT):
        """Its exit status, and what it printed after its greeting."""
        self.process.send_signal(how)
        return self.process.wait(20), self.process.stderr.read().partition("\n")[2]


@pytest.fixture
def serve():
    """Starts a server. Unless the test stops it, it must end quietly at Ctrl-C."""
    servers = []

    def serve(*arguments):
        servers.append(Served(*arguments))
        return servers[-1]

    yield serve
    for server in servers:
        with server.process:
            try:
                assert server.process.poll() is not None or server.stop() == (0, "")
            finally:
                server.process.kill()
