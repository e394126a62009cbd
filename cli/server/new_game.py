"""Starting a game: what there is to choose from, its rules in words, dealing, and the examples."""

import asyncio
from collections.abc import Callable
from functools import partial
from threading import Event

import attrs
from starlette.requests import Request

from ...engine import VARIANTS, InputError, RefusedError, Variant, deal
from ...engine.describe import BUILDING, EMPTY_PILE_TAKES, describe
from ...engine.house_rules import HouseRules, house_rule_choices, parse_house_rules
from ...engine.variants import find_variant
from ...engine.wording import quote
from ...replays import Game, Library, bundled_games, read_game
from ...replays.front import OpenGames, cannot_be_won, pick_deal, view
from .messages import MAX_BODY, Answer, library_route, route
from .threads import workers_of

_WATCH_SECONDS = 0.02
# Each house rule's label, and the words for those of its values that are not plain already.
_HOUSE_RULES: dict[str, tuple[str, dict[str, str]]] = {
    "build": ("Piles build down", {value.value: words for value, words in BUILDING.items()}),
    "empty-pile": (
        "An empty pile takes",
        {value.value: words for value, words in EMPTY_PILE_TAKES.items()},
    ),
    "cell-to-cell": ("Moves from cell to cell", {"yes": "allowed", "no": "not allowed"}),
    "piles": ("Number of piles", {}),
    "from-home": ("Cards back from home", {"yes": "allowed", "no": "not allowed"}),
    "runs": ("A run moves", {"limited": "if there is room", "free": "at any length"}),
}


@attrs.frozen
class Nothing:
    pass


@attrs.frozen
class Example:
    name: str


@attrs.frozen
class Wish:
    """A game to deal. Without a `deal`, a random one is picked."""

    variant: str
    cells: int | None = None
    rules: str = ""
    deal: int | None = None
    winnable: bool = True
    difficulty: str | None = None
    name: str | None = None


def _label(key: str) -> str:
    return _HOUSE_RULES[key][0]


def _value(key: str, word: str | int) -> str:
    return _HOUSE_RULES[key][1].get(str(word), str(word))


def house_rules_in_words(house_rules: HouseRules) -> list[str]:
    """Such as `An empty pile takes: nothing`."""
    return [f"{_label(key)}: {_value(key, word)}" for key, word in house_rules.items()]


def _variant(row: Variant) -> Answer:
    slots = view.slots(deal(row, 1))
    return {"name": row.name, "title": row.title, "cells": row.rules.cells, "slots": slots}


async def _choices(request: Request, asked: Nothing) -> Answer:
    """What the page's menus offer."""
    return {
        "variants": list(map(_variant, VARIANTS.values())),
        "houseRules": [
            (key, _label(key), [(word, _value(key, word)) for word in words])
            for key, words in house_rule_choices().items()
        ],
        "maxBody": MAX_BODY,
    }


async def _describe(request: Request, asked: Wish) -> Answer:
    house_rules = parse_house_rules([asked.rules])
    return {"rules": describe(find_variant(asked.variant), asked.cells, house_rules)}


async def _new(request: Request, asked: Wish) -> Answer:
    workers, house_rules = workers_of(request), parse_house_rules([asked.rules])
    variant, cells, number, is_lost = asked.variant, asked.cells, asked.deal, False
    if number is None:
        pick = partial(
            pick_deal, winnable=asked.winnable, difficulty=asked.difficulty, house_rules=house_rules
        )
        number = await workers.think(request, lambda stop: pick(variant, cells, stop=stop))
    else:
        judge = partial(cannot_be_won, variant, number, cells, house_rules)
        is_lost = await workers.think(request, lambda stop: judge())
    start = partial(
        workers.library.new, variant, number, cells=cells, house_rules=house_rules, name=asked.name
    )
    cancelled = Event()
    storing = asyncio.ensure_future(
        workers.in_library(partial(_store, workers.library, start, cancelled))
    )
    while not (await asyncio.wait([storing], timeout=_WATCH_SECONDS))[0]:
        if await request.is_disconnected():
            cancelled.set()
    return {"id": storing.result().id, "isLost": is_lost}


def _store(library: Library, start: Callable[[], Game], cancelled: Event) -> Game:
    """Another writer may hold the database for seconds, and the player may cancel meanwhile."""
    with library.repository(create=True).transaction():
        if cancelled.is_set():
            raise RefusedError("the deal was cancelled")
        return start()


def _example(games: OpenGames, asked: Example) -> Answer:
    """It is opened as a file, so that it never counts as the player's own game."""
    if (file := bundled_games().get(asked.name)) is None:
        raise InputError(f"there is no example {quote(asked.name)}")
    return {"key": games.add(read_game(file)).key}


ROUTES = (
    route("choices", Nothing, _choices),
    route("describe", Wish, _describe),
    route("new", Wish, _new),
    library_route("example", Example, _example),
)
