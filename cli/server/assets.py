"""The page itself: the board that an exported page has, with the library around it."""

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


_STYLE = f"{page.source(*page.STYLES)}\n{_own('served.css', 'library.css')}"
_BOARD = page.board("", _own("served.html"))
_MARKUP = page.fill(_own("library.html"), icon=page.source("icon.html"), board=_BOARD)
ROUTES = (
    Route("/", Response(_MARKUP, media_type="text/html"), methods=["GET"]),
    Route("/page.js", Response(script(), media_type="text/javascript"), methods=["GET"]),
    Route("/page.css", Response(_STYLE, media_type="text/css"), methods=["GET"]),
)
