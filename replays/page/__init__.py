"""The board for a browser, and the page that carries a game: both are joined from files here."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from html import escape
from importlib.resources import files

from ..games.game import Position
from . import blocks, preview, view

__all__ = ["BOARD_SCRIPTS", "STYLES", "board", "fill", "source", "write"]

STYLES = ("page.css", "layout.css", "table.css")
# These share one scope, in this order. Like the styles, they must be ASCII.
BOARD_SCRIPTS = (
    *("dom.js", "ask.js", "rules.js", "game.js", "cards.js", "words.js", "layout.js", "table.js"),
    *("hand.js", "moves.js", "chart.js", "playback.js", "links.js", "viewer.js", "panels.js"),
    *("notes.js", "controls.js"),
)
_SCRIPTS = (*BOARD_SCRIPTS, "work.js", "visitor.js", "blind.js", "reply.js", "exported.js")


def source(*names: str) -> str:
    return "\n".join(files(__name__).joinpath(name).read_text("utf-8") for name in names)


def fill(template: str, **parts: str) -> str:
    """One pass, so that a name or a note which looks like a blank is not filled in."""
    return re.sub(r"\{\{(\w+)\}\}", lambda blank: parts[blank[1]], template)


def board(title: str, setting: str) -> str:
    """The board's markup. A `setting` has a `<template id="NAME">` for each of the other blanks."""
    parts = dict(re.findall(r'<template id="(\w+)">\n?(.*?)</template>', setting, re.DOTALL))
    return fill(source("board.html"), art=source("art.html"), title=escape(title), **parts)


def script() -> str:
    return '\ndocument.getElementById("preview")?.remove();\n' + source(*_SCRIPTS)


def write(position: Position, log: Iterable[str], whole: bool) -> str:
    """A web page that carries the game's `log` and plays it, and opens on the line of `position`.

    It opens at the deal if `position` is the end of its line, and on another line if this one has
    no moves. The same game and position always give the same text. The game is `whole` unless
    some lines were left out of it.
    """
    game, lines = position.game, position.game.lines()
    here = next(line for line in lines if line.name == position.line)
    opening = next((line for line in (here, *lines) if line.length), here)
    at = position.at if position.at < position.length else 0
    page = fill(
        source("page.html"),
        title=escape(game.name),
        icon=source("icon.html"),
        script_hash=b64encode(sha256(script().encode()).digest()).decode(),
        log=blocks.embed(log),
        view=blocks.embed(view.serialise(view.describe(game))),
        rules=blocks.embed([json.dumps(view.rules_in_words(game))]),
        whole=json.dumps(whole),
        line=str(lines.index(opening)),
        at=str(at),
        preview=preview.markup(position.seek(at)),
        style=source(*STYLES, "preview.css"),
        board=board(game.name, source("exported.html")),
        script=script(),
    )
    # As ASCII, the page comes through a pipe or an editor of any encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode()
