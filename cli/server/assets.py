"""The page itself: the board that an exported page has, with the library around it."""

from collections.abc import Callable
from importlib.resources import files

from starlette.responses import Response
from starlette.routing import Route

from ...replays.front import page

# These are joined to the board's scripts, and share their global names.
_GAME_SCRIPTS = (
    "server.js",
    "served.js",
    "menu.js",
    "advice.js",
    "review.js",
    "practice.js",
    "compare.js",
)
_LIBRARY_SCRIPTS = (
    *("miniature.js", "library.js", "game_list.js", "stats.js", "new_game.js", "import.js"),
    *("export.js", "start.js"),
)


def _own(*names: str) -> str:
    folder = files(__package__).joinpath("static")
    return "\n".join(folder.joinpath(name).read_text("utf-8") for name in names)


def script() -> str:
    return f"{page.source(*page.BOARD_SCRIPTS)}\n{_own(*_GAME_SCRIPTS, *_LIBRARY_SCRIPTS)}"


def _style() -> str:
    return f"{page.source(*page.STYLES)}\n{_own('served.css', 'library.css')}"


def _markup() -> str:
    board = page.board("", _own("served.html"))
    return page.fill(_own("library.html"), icon=page.source("icon.html"), board=board)


def _file(path: str, kind: str, make: Callable[[], str]) -> Route:
    return Route(path, lambda request: Response(make(), media_type=kind), name=path)


ROUTES = (
    _file("/", "text/html", _markup),
    _file("/page.js", "text/javascript", script),
    _file("/page.css", "text/css", _style),
)
