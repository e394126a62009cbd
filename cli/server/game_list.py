"""The library as a whole: its list and statistics, who plays, and new games."""

from functools import partial

import attrs
from starlette.requests import Request

from ... import replays
from ...engine import VARIANTS
from ...engine.house_rules import house_rule_choices, parse_house_rules
from ...replays import Stats, Summary
from ...replays.formats import writers
from ...replays.library.open_games import OpenGames
from ...replays.solving.pick_deal import cannot_be_won, pick_deal
from ..drawing.position import game_title
from .messages import MAX_BODY, Answer, library_route, route
from .threads import workers_of

PAGE = 50


@attrs.frozen
class ListQuery:
    """A page of the list, newest first. The browser has it already as of `revision`."""

    search: str = ""
    variant: str = ""
    result: str = ""
    page: int = 0
    revision: str = ""


@attrs.frozen
class NewGame:
    variant: str
    deal: int | None = None
    cells: int | None = None
    rules: str = ""
    name: str = ""
    winnable: bool = True


@attrs.frozen
class Player:
    name: str


@attrs.frozen
class Nothing:
    pass


def _choices(games: OpenGames, asked: Nothing) -> Answer:
    """What the page's menus offer."""
    return {
        "variants": [(row.name, row.title, row.rules.cells) for row in VARIANTS.values()],
        "houseRules": house_rule_choices(),
        "formats": list(writers()),
        "maxBody": MAX_BODY,
    }


def _list(games: OpenGames, wanted: ListQuery) -> Answer:
    library, revision, words = games.library, games.revision(), wanted.search.casefold().split()
    if revision == wanted.revision:
        return {}
    of_variant = list(library.games(wanted.variant or None))
    found = [
        game
        for game in reversed(of_variant)
        if wanted.result in ("", game.result)
        and all(word in f"{game.name} {game.player or ''} {game.deal}".casefold() for word in words)
    ]
    pages = max(-(-len(found) // PAGE), 1)
    page, last = min(max(wanted.page, 0), pages - 1), library.last_played()
    return {
        "revision": revision,
        "player": library.player,
        "total": len(found),
        "page": page,
        "pages": pages,
        "games": [_row(game, game.game == last) for game in found[page * PAGE :][:PAGE]],
        "stats": list(map(_stats_row, replays.stats(of_variant))),
    }


def _row(game: Summary, is_last_played: bool) -> Answer:
    title = game_title(game.variant, game.deal, game.cells, game.house_rules)
    return attrs.asdict(game) | {"title": title, "last": is_last_played}


def _stats_row(total: Stats) -> Answer:
    return attrs.asdict(total) | {"title": game_title(total.variant, None, None, total.house_rules)}


def _whoami(games: OpenGames, asked: Player) -> Answer:
    games.library.whoami(asked.name)
    return {"player": games.library.player}


async def _new(request: Request, asked: NewGame) -> Answer:
    workers, house_rules = workers_of(request), parse_house_rules([asked.rules])
    variant, cells, deal, is_lost = asked.variant, asked.cells, asked.deal, False
    if deal is None:
        pick = partial(pick_deal, variant, cells, winnable=asked.winnable, house_rules=house_rules)
        deal = await workers.think(request, lambda stop: pick(stop=stop))
    else:
        judge = partial(cannot_be_won, variant, deal, cells, house_rules)
        is_lost = await workers.think(request, lambda stop: judge())
    new = partial(workers.library.new, variant, deal, cells=cells, house_rules=house_rules)
    game = await workers.in_library(partial(new, name=asked.name or None))
    return {"name": game.name, "said": f"Deal {deal} cannot be won." if is_lost else None}


ROUTES = (
    library_route("choices", Nothing, _choices),
    library_route("list", ListQuery, _list),
    library_route("whoami", Player, _whoami),
    route("new", NewGame, _new),
)
