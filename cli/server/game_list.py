"""The library as a whole: its list and statistics, who plays, and naming and hiding games."""

from contextlib import suppress

import attrs

from ...engine import CardlogError, InputError
from ...engine.wording import duration, quote
from ...replays import Library, Stats, Summary, front
from ...replays.front import OpenGames, view, wording
from .messages import Json
from .new_game import house_rules_in_words
from .threads import Call

PAGE = 30
# A longer game has no picture in the list, since loading it would hold up a move on the board.
PICTURED_EVENTS = 3000
_CHART_POINTS = 120


def _overview(library: Library, revision: str) -> Json:
    """What the page's header needs, whichever place is under it."""
    is_empty = not library.repository().catalog.names()
    return {"revision": revision, "player": library.player, "empty": is_empty}


def _list(
    games: OpenGames,
    find: str = "",
    variant: str = "",
    show: str = "",
    page: int = 0,
    revision: str = "",
) -> Json:
    """A page of the list, unless the browser has it already as of `revision`."""
    library, latest = games.library, games.revision()
    if latest == revision:
        return {}
    found, hidden = games.listed(show, variant or None, find)
    pages = max(-(-len(found) // PAGE), 1)
    page, you = min(max(page, 0), pages - 1), library.player
    return _overview(library, latest) | {
        "total": len(found),
        "hidden": hidden,
        "page": page,
        "pages": pages,
        "games": [_row(*one, you) for one in found[page * PAGE :][:PAGE]],
    }


def _row(active: int, game: Summary, you: str | None) -> Json:
    others = [(part.player, part.result) for part in game.players if not part.you]
    named = map(front.folded, (you, None, *(part.player for part in game.players)))
    starter = [] if front.folded(game.player) in named else [(game.player, None)]
    starter = [("the solver", None)] if front.is_solvers(game) else starter
    return {
        "id": game.game,
        "name": game.name,
        "title": wording.game_title(game.variant, game.deal, game.cells, {}),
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


def _picture(games: OpenGames, key: str) -> list[list[object]] | None:
    # Not through `find`, where a page of these would push out the games in play.
    with suppress(CardlogError):  # the row itself says if a game is damaged
        if (game := games.summary(key)) and game.events <= PICTURED_EVENTS:
            return view.slots(front.load(games.library, game).board)
    return None


async def _pictures(call: Call, games: list[str]) -> Json:
    """The board of each game. They are loaded one at a time, so that a move gets its turn."""
    found = {}
    for key in games[:PAGE]:
        if await call.is_disconnected():
            break
        found[key] = await call.in_library(_picture, call.games, key)
    return found


def _stats(games: OpenGames, everyone: bool = False, revision: str = "") -> Json:
    library, latest = games.library, games.revision()
    if latest == revision:
        return {}
    listed = list(library.games(everyone=everyone))
    return _overview(library, latest) | {
        "totals": [_totals(*one) for one in front.stats_with_history(listed)],
        "leftOut": sum(not game.yours and bool(game.variant) for game in listed),
    }


def _totals(total: Stats, rates: list[float]) -> Json:
    # Counted from the end, so that the chart ends at today's rate.
    history = list(enumerate(rates, 1))[:: -(len(rates) // _CHART_POINTS + 1)][::-1]
    return attrs.asdict(total) | {
        "title": wording.game_title(total.variant, None, total.cells, {}),
        "houseRules": house_rules_in_words(total.house_rules),
        "history": history,
        "times": list(map(duration, (total.seconds, total.mean_seconds, total.best_seconds))),
    }


def _whoami(games: OpenGames, name: str, was: str | None = None, another: bool = False) -> Json:
    """A change of `name` must say who they `was`, or that this is `another` person."""
    library = games.library
    if not another and (left := front.name_left_behind(library, name, was)):
        return {"leaves": left}
    return {"changed": library.whoami(name, was), "player": library.player}


def _rename(games: OpenGames, game: str, name: str) -> Json:
    games.find(game).game.rename(name)
    return {"name": name}


def _hide(games: OpenGames, game: str, hidden: bool) -> Json:
    """By id alone and without loading it, so that a damaged game can be hidden too."""
    if games.summary(game) is None:
        raise InputError(f"there is no stored game {quote(game, 200)}")
    return {"name": games.library.hide(game, hidden).name}


def _arrive(games: OpenGames, game: str, line: str | None = None, at: int = 0) -> Json:
    """A game is being opened. An import's report may have named a position of it."""
    position = games.arrive(game, line, at)
    return {"line": front.line_id(position), "at": position.at} if position else {}


API = {
    "list": _list,
    "pictures": _pictures,
    "stats": _stats,
    "whoami": _whoami,
    "rename-game": _rename,
    "hide-game": _hide,
    "arrive": _arrive,
}
