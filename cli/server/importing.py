"""Files in. Each travels as a request's body, and is never named by path."""

from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from itertools import islice

import attrs
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ... import replays
from ...engine.house_rules import parse_house_rules
from ...engine.wording import plural
from ...replays import Fault, Imported, News, ReadOptions
from ...replays.front import BATCH_GAMES, NOBODY, OpenGames, players, view, where_news_is
from ..call import how_read
from ..drawing.news import what_was_added
from .messages import Json, as_response, call_of, in_words, read_body, read_json, what_to_do

# How many games of a file are reported, of the stored and of the refused; and how much of each.
_REPORTED = 20
_NEWS_LISTED = 20
_NOTE_SHOWN = 200


@attrs.frozen
class Upload:
    """What the page knows of a file: what to call it in messages, and what it may not say."""

    label: str = "the text"
    variant: str | None = None
    deal: int | None = None
    cells: int | None = None
    rules: str = ""
    into: str | None = None
    mine: bool = False
    player: str | None = None


async def _import(request: Request) -> Response:
    call = call_of(request)
    asked = read_json(request.query_params.get("about", "{}"), Upload)
    file = BytesIO(await read_body(request))
    file.name = asked.label
    options = ReadOptions(
        variant=asked.variant,
        deal=asked.deal,
        cells=asked.cells,
        house_rules=parse_house_rules([asked.rules]) or None,
    )
    into = None
    if key := asked.into:
        into = await call.in_library(lambda: call.games.find(key).game.name)
    games = replays.importing(
        call.library, file, options=options, into=into, mine=asked.mine, player=asked.player
    )
    outcomes: Counter[str] = Counter()
    reported: Counter[bool] = Counter()
    reports = []

    def take_batch() -> bool:
        batch = list(islice(games, BATCH_GAMES))
        for imported in batch:
            outcomes[imported.outcome] += 1
            reported[refused := imported.outcome == "refused"] += 1
            if reported[refused] <= _REPORTED:
                reports.append(_report(call.games, imported))
        return bool(batch)

    # A batch at a time, so that other requests get their turn.
    while await call.in_library(take_batch):
        pass
    return as_response({"outcomes": outcomes, "reports": reports})


def _report(games: OpenGames, imported: Imported) -> Json:
    report, fault = imported.report, imported.report.fault
    remarks = [how_read(report)] if report.format else []
    remedy = (cause := fault or imported.error) and cause.remedy
    game = games.find(imported.game).game if imported.game else None
    # Otherwise all that came is your own, such as a later save.
    is_answer = bool(game and games.library.summary(game.name).new)
    arrived = where_news_is(game, imported, is_answer) if game else None
    is_record = report.format not in ("log", "html")
    return {
        "source": report.source,
        "verdict": report.verdict,
        "outcome": imported.outcome,
        "id": imported.game,
        "where": fault and fault.where,
        "said": list(filter(None, _what_happened(imported, "Someone" if is_answer else "You"))),
        "needsFields": bool(remedy and remedy.action in ("give", "leave-out")),
        "arrived": arrived and {"line": arrived[0], "at": arrived[1]},
        "isNobodys": bool(game and is_record and NOBODY in players(game.state)),
        "remarks": [*remarks, *report.warnings],
        "board": fault and _faulty_board(fault),
    }


def _what_happened(imported: Imported, unnamed: str) -> Iterator[str]:
    if fault := imported.report.fault:
        yield from (f"{fault.message.removesuffix('.')}.", what_to_do(fault.hint, fault.remedy))
    elif imported.error:
        yield in_words(imported.error)
    elif imported.outcome == "unchanged":
        yield f"“{imported.name}” is unchanged: it has all of this already."
    elif imported.outcome == "added":
        yield f"Added “{imported.name}”: {what_was_added(imported, _as_listed)}."
    else:
        rest = ":" if imported.news else ". No line or note is new."
        yield f"Merged into “{imported.name}”{rest}"
        yield from (f"{name or unnamed} resigned." for name in imported.resigned)
        yield from (f"{old or 'An unnamed player'} is now {new}." for old, new in imported.called)
        yield from (
            f"The line “{old}” is now “{new}”." for old, new in imported.renamed[:_NEWS_LISTED]
        )
        if imported.withdrawn:
            yield f"{plural(imported.withdrawn, 'note')} withdrawn."
        for news in imported.news[:_NEWS_LISTED]:
            yield _news_in_words(news, news.by or unnamed)
        if more := imported.news[_NEWS_LISTED:]:
            yield f"And {len(more):,} more."


def _as_listed(result: str) -> str:
    return "unfinished" if result == "playing" else result


def _news_in_words(news: News, who: str) -> str:
    moves = plural(news.moves, "move")
    where = f"move {news.at} of “{news.line}”" if news.at else "the deal"
    match news.kind:
        case "line":
            start = f"move {news.at}" if news.at else "the deal"
            return f"{who} added the line “{news.line}”: {moves} from {start}."
        case "moves":
            return f"{who} played {moves} after {where}."
        case "note":
            text = news.text or ""
            return f"{who} wrote at {where}: “{text[:_NOTE_SHOWN]}{'…' * bool(text[_NOTE_SHOWN:])}”"
        case "deleted":
            notes = f" “More” has {plural(news.your_notes, 'note')} of yours that went with it."
            return f"{who} deleted the line “{news.line}”.{notes * bool(news.your_notes)}"
        case _:
            return f"{who} marked {where}: {news.text}"


def _faulty_board(fault: Fault) -> Json | None:
    return {"slots": view.slots(fault.board), "marked": fault.marked} if fault.board else None


ROUTE = Route("/api/import", _import, methods=["POST"])
