"""A player driven as a terminal drives it: raw keys and mouse buttons in, a screen of text out."""

import asyncio
from functools import partial

import pytest
from textual import events
from textual.keys import _character_to_key

from cardlog.cli.player import Player
from cardlog.cli.player.felt import Felt
from cardlog.cli.player.screen import PracticeScreen
from cardlog.replays import Library


class Terminal:
    """Quicker than Textual's pilot, which sleeps after every key."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def position(self):
        return self.app.screen.session.position

    @property
    def rows(self):
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def message(self):
        area = self.app.screen.query_one("MessageBar").region
        return " ".join(row.strip() for row in self.rows[area.y : area.bottom])

    async def settle(self):
        for _ in range(3):
            await self.pilot.pause(0)

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not condition():
                await self.pilot.pause(0.02)
        await self.settle()

    async def press(self, *keys):
        for key in keys:
            character = key if len(key) == 1 else None
            self.app.post_message(
                events.Key(_character_to_key(key) if character else key, character)
            )
        await self.settle()

    async def type(self, text):
        await self.press(*text)
        await self.press("enter")

    def point(self, place, count=None):
        """Where a place is, or the card that is `count` from its top."""
        table = self.app.screen.query_one(Felt)
        area = next(
            area for area, spot in table.picture.spots if (spot.place, spot.count) == (place, count)
        )
        return area.offset + table.region.offset

    def find(self, text):
        return next((row.index(text), y) for y, row in enumerate(self.rows) if text in row)

    def mouse(self, kind, point):
        self.app.post_message(kind(None, *point, 0, 0, 1, False, False, False))

    async def click(self, *points):
        for point in points:
            self.mouse(events.MouseDown, point)
            self.mouse(events.MouseUp, point)
        await self.settle()


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "games.db", timeout=0.05) as opened:
        yield opened


@pytest.fixture
def game(library):
    return library.new("bakers-two-deck", 1, name="first")


@pytest.fixture
def elsewhere(library, game):
    """The same game, open in another terminal."""
    with Library(library.path) as other:
        yield other.game("first")


@pytest.fixture
def sit(library, monkeypatch):
    """`@sit(position)` runs the coroutine below it in a player opened there."""
    monkeypatch.delenv("NO_COLOR", raising=False)

    def at(position, size=(80, 24), exercises=None, screen=None):
        if exercises:
            screen = partial(PracticeScreen, library, next(exercises), exercises)

        async def session(script):
            async with Player(library, position, screen).run_test(size=size) as pilot:
                await pilot.pause(0.02)
                terminal = Terminal(pilot)
                await terminal.settle()
                await script(terminal)

        return lambda script: asyncio.run(session(script))

    return at
