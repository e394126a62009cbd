"""Remake player.png: `python docs/images/make_player.py`. Needs Playwright and Chromium."""

import asyncio
import re
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from cardlog.cli.player import Player
from cardlog.replays import Library

OPENING = """6h 4h 1h 6a 6b 86 1c 1d 6e 6f 6g 61 4k e4 2e f2 5f g5 e5 9g 9e 9h 9h 9h a2 9a 9h
97v1 9h 98v1 12v2 c9 39"""
HALF_BLOCKS = re.compile(
    r'<text class="([^"]+)" x="([^"]+)" y="([^"]+)" textLength="([^"]+)"[^>]*>([▀▄])+</text>'
)


def staged_player() -> Player:
    """Baker's Two-Deck, deal 1, some way in, with two notes and a second line."""
    library = Library(":memory:")
    game = library.new("bakers-two-deck", 1, name="sunday")
    end = game.move(*OPENING.split()).position
    game.note("Dig out the low cards in pile 9", end.seek(19))
    game.add_line("patient", ["9e"], end.seek(19))
    game.note("Pile 9 is empty", end.seek(30))
    return Player(library, game.position())


async def screenshot(player: Player, size: tuple[int, int], *keys: str) -> str:
    async with player.run_test(size=size) as pilot:
        await pilot.press(*keys)
        await pilot.pause()
        return player.export_screenshot(title="cardlog play", simplify=True)


def as_rectangle(blocks: re.Match[str]) -> str:
    """Terminals fill half blocks edge to edge; a font leaves seams."""
    style, x, baseline, width, glyph = blocks.groups()
    y = float(baseline) - (19.5 if glyph == "▀" else 6.3)
    box = f'x="{x}" y="{y}" width="{width}" height="13.4"'
    return f'<rect class="{style}" {box} shape-rendering="crispEdges"/>'


def photograph(svg: str, path: Path) -> None:
    """Render with an installed font, so that nothing is fetched."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        sys.exit("Install Chromium, and put it on PATH.")
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code", "DejaVu Sans Mono, Menlo")
    svg = HALF_BLOCKS.sub(as_rectangle, svg)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1500, "height": 1000}, offline=True)
        page.set_content(f'<body style="margin: 0">{svg}</body>')
        page.locator("svg").screenshot(path=path, omit_background=True)
        browser.close()


if __name__ == "__main__":
    picture = asyncio.run(screenshot(staged_player(), (132, 36), "left", "left", "left", "1"))
    photograph(picture, Path(__file__).with_name("player.png"))
