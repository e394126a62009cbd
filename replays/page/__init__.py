"""The replay that opens in any browser: one file, put together from those in this folder."""

import re
from base64 import b64encode
from collections.abc import Iterable
from hashlib import sha256
from html import escape
from importlib.resources import files

from ..game import Position
from . import blocks, view

__all__ = ["write"]

_STYLES = ("page.css", "table.css")
# These share one scope, in this order. Like the styles, they must be ASCII.
_SCRIPTS = ("game.js", "cards.js", "layout.js", "table.js", "moves.js", "chart.js", "main.js")


def _source(*names: str) -> str:
    return "\n".join(files(__name__).joinpath(name).read_text("utf-8") for name in names)


def write(position: Position, log: Iterable[str]) -> str:
    """A web page that carries the game's `log` and replays it, and opens on the line of `position`.

    It opens at the deal if `position` is the end of its line. The same game and position always
    give the same text.
    """
    game, script = position.game, "\n" + _source(*_SCRIPTS)
    parts = {
        "title": escape(game.name),
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
        "log": blocks.embed(log),
        "view": blocks.embed(view.spell(view.describe(game))),
        "line": str([line.name for line in game.lines()].index(position.line)),
        "at": str(position.at if position.at < position.length else 0),
        "style": _source(*_STYLES),
        "art": _source("art.html"),
        "script": script,
    }
    # One pass, so that a name or a note which looks like a blank is not filled in.
    page = re.sub(r"\{\{(\w+)\}\}", lambda blank: parts[blank[1]], _source("page.html"))
    # As ASCII, the page comes through a pipe or an editor of any encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode()
