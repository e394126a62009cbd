"""Files out: which formats a position allows, and the file itself, as part of an answer."""

from base64 import b64encode
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs

from ... import replays
from ...engine.wording import plural
from ...replays import Position
from ...replays.front import MAX_FRAMES, OpenGames, can_write, choose_format, export_pieces, writers
from .changes import Looking, position_of
from .messages import FORMATS, FormatWords, Json
from .threads import Call


@attrs.frozen
class Export(Looking):
    """An animation begins after `start` moves."""

    format: str = "log"
    start: int | None = None


def _formats(games: OpenGames, looking: Looking) -> Json:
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


def _write(position: Position, format: str, start: int | None) -> Json:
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


async def _export(call: Call, asked: Export) -> Json:
    format = choose_format(asked.format)
    find, writer = partial(position_of, call.games, asked), writers()[format]
    # A picture needs only its position, which never changes. Other formats read the database.
    if writer.animated or writer.picture:
        return await call.aside(partial(_write, await call.in_library(find), format, asked.start))
    return await call.in_library(lambda: _write(find(), format, asked.start))


API = {"formats": _formats, "export": _export}
