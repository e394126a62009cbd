"""Files out: which formats a position allows, and the file itself, as part of an answer."""

import asyncio
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import attrs
from starlette.requests import Request

from ... import replays
from ...engine import RefusedError
from ...engine.wording import plural
from ...replays import Position
from ...replays.front import MAX_FRAMES, OpenGames, can_write, choose_format, export_pieces, writers
from .changes import Looking, position_of
from .messages import FORMATS, Answer, FormatWords, library_route, route
from .threads import workers_of

_WATCH_SECONDS = 0.1


@attrs.frozen
class Export(Looking):
    """An animation begins after `start` moves."""

    format: str = "log"
    start: int | None = None


def _formats(games: OpenGames, looking: Looking) -> Answer:
    position, known = position_of(games, looking), writers()
    named = FORMATS | {name: FormatWords("Others", name, "") for name in known.keys() - FORMATS}
    return {
        "earliest": max(position.at - MAX_FRAMES + 1, 0),
        "formats": [
            words._asdict()
            | {"name": name, "text": not known[name].binary, "moving": known[name].animated}
            for name, words in named.items()
            if can_write(position, name)
        ],
    }


def _write(position: Position, format: str, start: int | None) -> Answer:
    writer = writers()[format]
    parts: list[replays.Exported] = []
    if writer.fill:
        with TemporaryDirectory() as folder:
            replays.export_to(position, file := Path(folder, "game"), format)
            content = file.read_bytes()
    else:
        # A download is one file, so an article has its boards as text.
        pieces = export_pieces(position, format, tell=parts.append, start=start)
        content = b"".join(each.encode() if isinstance(each, str) else each for each in pieces)
    caveats = [caveat for part in parts for caveat in part.caveats]
    if deleted := sum(part.deleted_lines for part in parts):
        caveats.append(f"it also has the moves of {plural(deleted, 'deleted line')}")
    return {
        "file": position.game.name + next(iter(writer.extensions), f"-{format}.txt"),
        "content": b64encode(content).decode(),
        "caveats": caveats,
    }


async def _draw_aside(request: Request, draw: Callable[[], Answer]) -> Answer:
    """In a thread of its own, which neither play nor the server's end has to wait for."""
    drawn: Future[Answer] = Future()

    def work() -> None:
        try:
            drawn.set_result(draw())
        except Exception as error:
            drawn.set_exception(error)

    Thread(target=work, daemon=True).start()
    while not drawn.done():
        # This is refused once the server is stopping.
        await workers_of(request).in_library(lambda: None)
        if await request.is_disconnected():
            raise RefusedError("the export was cancelled")
        await asyncio.sleep(_WATCH_SECONDS)
    return drawn.result()


async def _export(request: Request, asked: Export) -> Answer:
    workers, format = workers_of(request), choose_format(asked.format)
    find, writer = partial(position_of, workers.games, asked), writers()[format]
    # A picture needs only its position, which never changes. Other formats read the database.
    if writer.animated or writer.picture:
        position = await workers.in_library(find)
        return await _draw_aside(request, partial(_write, position, format, asked.start))
    return await workers.in_library(lambda: _write(find(), format, asked.start))


ROUTES = (library_route("formats", Looking, _formats), route("export", Export, _export))
