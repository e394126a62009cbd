"""Starting a game: what there is to choose from, its rules in words, dealing, and the examples."""

from functools import partial

import attrs

from ...engine import VARIANTS, InputError, RefusedError, Variant, deal
from ...engine.describe import BUILDING, EMPTY_PILE_TAKES, describe
from ...engine.house_rules import HouseRules, house_rule_choices, parse_house_rules
from ...engine.variants import find_variant
from ...engine.wording import quote
from ...replays import Game, Library, bundled_games, read_game
from ...replays.front import OpenGames, cannot_be_won, pick_deal, view
from .messages import MAX_BODY, Json
from .threads import Call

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


def _variant(row: Variant) -> Json:
    slots = view.slots(deal(row, 1))
    return {"name": row.name, "title": row.title, "cells": row.rules.cells, "slots": slots}


async def _choices(call: Call) -> Json:
    """What the page's menus offer."""
    return {
        "variants": list(map(_variant, VARIANTS.values())),
        "houseRules": [
            (key, _label(key), [(word, _value(key, word)) for word in words])
            for key, words in house_rule_choices().items()
        ],
        "maxBody": MAX_BODY,
    }


async def _describe(call: Call, asked: Wish) -> Json:
    house_rules = parse_house_rules([asked.rules])
    return {"rules": describe(find_variant(asked.variant), asked.cells, house_rules)}


async def _new(call: Call, asked: Wish) -> Json:
    house_rules = parse_house_rules([asked.rules])
    variant, cells, number, is_lost = asked.variant, asked.cells, asked.deal, False
    if number is None:
        pick = partial(
            pick_deal, winnable=asked.winnable, difficulty=asked.difficulty, house_rules=house_rules
        )
        number = await call.think(lambda stop: pick(variant, cells, stop=stop))
    else:
        judge = partial(cannot_be_won, variant, number, cells, house_rules)
        is_lost = await call.think(lambda stop: judge())

    def store(library: Library) -> Game:
        """Another writer may hold the database for seconds, and the player may cancel meanwhile."""
        with library.repository(create=True).transaction():
            if call.dropped.is_set():
                raise RefusedError("the deal was cancelled")
            return library.new(
                variant, number, cells=cells, house_rules=house_rules, name=asked.name
            )

    return {"id": (await call.in_library(store, call.library)).id, "isLost": is_lost}


def _example(games: OpenGames, name: str) -> Json:
    """It is opened as a file, so that it never counts as the player's own game."""
    if (file := bundled_games().get(name)) is None:
        raise InputError(f"there is no example {quote(name)}")
    return {"key": games.add(read_game(file)).key}


API = {"choices": _choices, "describe": _describe, "new": _new, "example": _example}
