"""The library in a browser: a server on loopback that only shows what `replays` does."""

import errno
import secrets
import signal
import socket
import threading
from collections.abc import Callable
from itertools import starmap
from urllib.parse import quote

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount

from ...engine import CardlogError, InputError
from ...replays import Library, Position
from . import advice, assets, changes, exporting, game_list, importing, new_game
from .guard import Guard
from .messages import refusal, route
from .threads import Workers

__all__ = ["serve"]

LOOPBACK = "127.0.0.1"
# A browser keeps a page's settings for each port, so the same one is tried first each time.
USUAL_PORT = 8052
_API = game_list.API | new_game.API | exporting.API | changes.API | advice.API
_ROUTES = (*assets.ROUTES, importing.ROUTE, *starmap(route, _API.items()))


def serve(
    library: Library,
    opening: Position | None,
    port: int | None,
    announce: Callable[[str, str], None],
) -> None:
    """Serve until interrupted.

    When the server is ready, `announce` is given its lasting address, and one that works once.
    """
    with _listen(port) as listener:
        workers, secret = Workers(library), secrets.token_hex(16)
        port = listener.getsockname()[1]
        app = Starlette(
            routes=[Mount(f"/{secret}", routes=_ROUTES)], exception_handlers={CardlogError: refusal}
        )
        app.state.workers = workers
        guard = Guard(app, port, secret)
        config = uvicorn.Config(
            guard,
            log_level="error",
            access_log=False,
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            ws="none",
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)

        def stop(*_: object) -> None:
            """Ctrl-C lets the job in hand finish. A second one does not."""
            server.should_exit = True
            signal.signal(signal.SIGINT, signal.default_int_handler)

        # Python would drop a KeyboardInterrupt that came while it was freeing a request.
        signal.signal(signal.SIGINT, stop)
        try:
            thread.start()
            root, fragment = f"http://{LOOPBACK}:{port}", _fragment(workers, opening)
            announce(f"{root}/{secret}/{fragment}", f"{root}/{guard.ticket}/{fragment}")
            workers.work_while(lambda: thread.is_alive() and not server.should_exit)
        finally:
            server.should_exit = True
            workers.closed.set()
            # Last answers get a moment. A connection that stays open ends with the process.
            thread.join(1)


def _fragment(workers: Workers, opening: Position | None) -> str:
    if opening is None:
        return ""
    key, game = workers.games.add(opening.game).key, opening.game
    return f"#{quote(game.name if game.stored else key)}:{quote(opening.line)}@{opening.at}"


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        why = "it is in use" if error.errno == errno.EADDRINUSE else "that is not allowed"
        raise InputError(
            f"cannot listen on port {port}: {why}", "Choose another, or --port 0 for any free one."
        ) from None
    # Without this, TCP may hold an answer's body back for 40 ms after sending its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
