"""The library as a whole: its list and statistics, who plays, and naming and hiding games."""

from contextlib import suppress
from functools import partial

import attrs
from starlette.requests import Request

from ...engine import CardlogError, InputError
from ...engine.wording import duration, quote
from ...events import DatabaseError
from ...replays import Library, Stats, Summary
from ...replays.front import (
    UNUSABLE_IN_NAME,
    OpenGames,
    by_activity,
    folded,
    identities,
    is_solvers,
    load,
    name_left_behind,
    stats_with_history,
    view,
    what_arrived,
)
from ..drawing.position import game_title
from .messages import Answer, library_route, route
from .new_game import house_rules_in_words
from .threads import workers_of

PAGE = 30
# A longer game has no picture in the list, since loading it would hold up a move on the board.
PICTURED_EVENTS = 3000
_CHART_POINTS = 120


@attrs.frozen
class ListQuery:
    """A page of the list. The browser has it already as of `revision`.

    `show` is a result, or `new` for games with an unread answer, or `hidden`.
    """

    find: str = ""
    variant: str = ""
    show: str = ""
    page: int = 0
    revision: str = ""


@attrs.frozen
class StatsQuery:
    everyone: bool = False
    revision: str = ""


@attrs.frozen
class Pictures:
    games: list[str]


@attrs.frozen
class Player:
    """A change of `name` must say who they `was`, or that this is `another` person."""

    name: str
    was: str | None = None
    another: bool = False


@attrs.frozen
class Naming:
    game: str
    name: str


@attrs.frozen
class Hiding:
    game: str
    hidden: bool


@attrs.frozen
class Arrival:
    """A game that is being opened, and the position that an import's report named, if any."""

    game: str
    line: str | None = None
    at: int = 0


def _overview(library: Library, revision: str) -> Answer:
    """What the page's header needs, whichever place is under it."""
    is_empty = not library.repository().catalog.names()
    return {"revision": revision, "player": library.player, "empty": is_empty}


def _list(games: OpenGames, wanted: ListQuery) -> Answer:
    library, revision = games.library, games.revision()
    if revision == wanted.revision:
        return {}
    result = None if wanted.show in ("", "new", "hidden") else wanted.show
    fitting = list(
        library.games(
            wanted.variant or None, hidden=True, result=result, find=wanted.find, recent=True
        )
    )
    found = [game for game in fitting if _is_listed(game, wanted.show)]
    pages = max(-(-len(found) // PAGE), 1)
    page, you = min(max(wanted.page, 0), pages - 1), library.player
    return _overview(library, revision) | {
        "total": len(found),
        "hidden": sum(game.hidden for game in fitting),
        "page": page,
        "pages": pages,
        "games": [_row(*one, you) for one in by_activity(library, found)[page * PAGE :][:PAGE]],
    }


def _is_listed(game: Summary, show: str) -> bool:
    """An answer to a hidden game is listed until it has been read."""
    return game.hidden if show == "hidden" else game.new or not (game.hidden or show == "new")


def _row(active: int, game: Summary, you: str | None) -> Answer:
    others = [(part.player, part.result) for part in game.players if not part.you]
    named = map(folded, (you, None, *(part.player for part in game.players)))
    starter = [] if folded(game.player) in named else [(game.player, None)]
    starter = [("the solver", None)] if is_solvers(game) else starter
    return {
        "id": game.game,
        "name": game.name,
        "title": game_title(game.variant, game.deal, game.cells, {}),
        "houseRules": house_rules_in_words(game.house_rules),
        # Not `game.moves`, which ends where the game stands, as after stepping back.
        "moves": max([game.moves, *(part.moves for part in game.players)]),
        "lines": game.lines,
        "time": duration(game.seconds),
        "events": game.events,
        "result": game.result,
        "borrowed": game.borrowed,
        "yours": game.yours,
        "others": [*starter, *others],
        "active": active,
        "imported": active != game.played,
        "new": game.new,
        "hidden": game.hidden,
    }


def _by_id(library: Library, key: str) -> Summary | None:
    return None if UNUSABLE_IN_NAME.search(key) else library.repository().catalog.by_id(key)


def _picture(library: Library, key: str) -> list[list[object]] | None:
    # Not through `OpenGames`, where a page of these would push out the games in play.
    with suppress(CardlogError):  # the row itself says if a game is damaged
        if (game := _by_id(library, key)) and game.events <= PICTURED_EVENTS:
            return view.slots(load(library, game).board)
    return None


async def _pictures(request: Request, asked: Pictures) -> Answer:
    """The board of each game. They are loaded one at a time, so that a move gets its turn."""
    workers, found = workers_of(request), {}
    for key in asked.games[:PAGE]:
        if await request.is_disconnected():
            break
        found[key] = await workers.in_library(partial(_picture, workers.library, key))
    return found


def _stats(games: OpenGames, wanted: StatsQuery) -> Answer:
    library, revision = games.library, games.revision()
    if revision == wanted.revision:
        return {}
    listed = list(library.games(everyone=wanted.everyone))
    return _overview(library, revision) | {
        "totals": [_totals(*one) for one in stats_with_history(listed)],
        "leftOut": sum(not game.yours and bool(game.variant) for game in listed),
    }


def _totals(total: Stats, rates: list[float]) -> Answer:
    # Counted from the end, so that the chart ends at today's rate.
    history = list(enumerate(rates, 1))[:: -(len(rates) // _CHART_POINTS + 1)][::-1]
    return attrs.asdict(total) | {
        "title": game_title(total.variant, None, total.cells, {}),
        "houseRules": house_rules_in_words(total.house_rules),
        "history": history,
        "times": list(map(duration, (total.seconds, total.mean_seconds, total.best_seconds))),
    }


def _whoami(games: OpenGames, asked: Player) -> Answer:
    library = games.library
    if not asked.another and (left := name_left_behind(library, asked.name, asked.was)):
        return {"leaves": left}
    return {"changed": library.whoami(asked.name, asked.was), "player": library.player}


def _rename(games: OpenGames, asked: Naming) -> Answer:
    games.find(asked.game).game.rename(asked.name)
    return {"name": asked.name}


def _hide(games: OpenGames, asked: Hiding) -> Answer:
    """By id alone and without loading it, so that a damaged game can be hidden too."""
    if _by_id(games.library, asked.game) is None:
        raise InputError(f"there is no stored game {quote(asked.game, 200)}")
    return {"name": games.library.hide(asked.game, asked.hidden).name}


def _arrive(games: OpenGames, asked: Arrival) -> Answer:
    """Where to look for a friend's answer, which is then no longer new. Else nothing."""
    game, position = games.find(asked.game).game, None
    listed = _by_id(games.library, game.id) if game.stored else None
    if asked.line:
        with suppress(InputError):  # the line has been deleted or cut back since
            position = game.position(asked.line, asked.at)
    if listed and listed.new:
        position = position or what_arrived(game)
        with suppress(DatabaseError):  # a game can be looked at even if nothing can be written
            game.mark_read()
    return {"line": identities(game.state)[position.line].id, "at": position.at} if position else {}


ROUTES = (
    library_route("list", ListQuery, _list),
    route("pictures", Pictures, _pictures),
    library_route("stats", StatsQuery, _stats),
    library_route("whoami", Player, _whoami),
    library_route("rename-game", Naming, _rename),
    library_route("hide-game", Hiding, _hide),
    library_route("arrive", Arrival, _arrive),
)
