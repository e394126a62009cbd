"""Files in and out. They travel as a request's or an answer's body, and are never named by path."""

from base64 import b64encode
from collections import Counter
from io import BytesIO
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ... import replays
from ...replays import Fault, Imported, ReadOptions
from ...replays.formats import writers
from ...replays.library.open_games import OpenGames
from ...replays.page import view
from ...replays.sharing.exports import choose_format, export_pieces
from ...replays.sharing.imports import BATCH_GAMES
from ..drawing.news import draw_import
from ..options import how_read
from .changes import Looking, position_of
from .messages import (
    Answer,
    as_response,
    in_words,
    library_route,
    read_body,
    read_json,
    unstyled,
    what_to_do,
)
from .threads import workers_of

# Of each kind, stored and refused.
_REPORTED = 20


@attrs.frozen
class Upload:
    """What the page knows of a file: what to call it in messages, and what it may not say."""

    label: str = "the text"
    variant: str | None = None
    deal: int | None = None
    cells: int | None = None
    into: str | None = None


@attrs.frozen
class Export(Looking):
    format: str = "log"


async def _import(request: Request) -> Response:
    workers = workers_of(request)
    asked = read_json(request.query_params.get("about", "{}"), Upload)
    file = BytesIO(await read_body(request))
    file.name = asked.label
    options = ReadOptions(variant=asked.variant, deal=asked.deal, cells=asked.cells)
    into = None
    if key := asked.into:
        into = await workers.in_library(lambda: workers.games.find(key).game.name)
    games = replays.importing(workers.library, file, options=options, into=into)
    outcomes: Counter[str] = Counter()
    reported: Counter[bool] = Counter()
    reports = []
    # A batch at a time, so that other requests get their turn.
    while batch := await workers.in_library(lambda: list(islice(games, BATCH_GAMES))):
        for imported in batch:
            outcomes[imported.outcome] += 1
            reported[refused := imported.outcome == "refused"] += 1
            if reported[refused] <= _REPORTED:
                reports.append(_report(imported))
    return as_response({"outcomes": outcomes, "reports": reports})


def _report(imported: Imported) -> Answer:
    report, error = imported.report, imported.error
    said = list(map(unstyled, draw_import(imported))) if error is None else []
    if report.fault:
        said = [
            f"{report.fault.message} [{report.fault.rule}]",
            what_to_do(report.fault.hint, report.fault.remedy),
        ]
    elif error:
        said = [in_words(error)]
    remarks = [how_read(report)] if report.format else []
    return {
        "source": report.source,
        "verdict": report.verdict,
        "outcome": imported.outcome,
        "name": imported.name,
        "where": report.fault and report.fault.where,
        "said": list(filter(None, said)),
        "remarks": [*remarks, *report.warnings],
        "board": report.fault and _faulty_board(report.fault),
    }


def _faulty_board(fault: Fault) -> Answer | None:
    return {"slots": view.slots(fault.board), "marked": fault.marked} if fault.board else None


def _export(games: OpenGames, asked: Export) -> Answer:
    position, format = position_of(games, asked), choose_format(asked.format)
    writer = writers()[format]
    parts: list[replays.Exported] = []
    if writer.fill:
        with TemporaryDirectory() as folder:
            replays.export_to(position, file := Path(folder, "game"), format)
            content = file.read_bytes()
    else:
        # A download is one file, so an article has its boards as text.
        pieces = export_pieces(position, format, tell=parts.append)
        content = b"".join(each.encode() if isinstance(each, str) else each for each in pieces)
    return {
        "file": position.game.name + next(iter(writer.extensions), ".txt"),
        "content": b64encode(content).decode(),
        "caveats": [caveat for part in parts for caveat in part.caveats],
    }


ROUTES = (Route("/api/import", _import, methods=["POST"]), library_route("export", Export, _export))
