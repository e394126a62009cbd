"""What the catalog says of a game, and how that follows from the game's state."""

import json
from contextlib import suppress
from typing import Any

import attrs

from ...engine import InputError, status
from ...engine.house_rules import HouseRules
from ..labels import began_midway, read_house_rules
from ..results import Tally
from ..state import State
from ..tree import Author


def _as_house_rules(value: str | HouseRules | None) -> HouseRules:
    with suppress(InputError):  # an edited row
        return read_house_rules(value) if isinstance(value, str | None) else value
    return {}


@attrs.frozen
class Summary:
    """A game as a list shows it. `status` and `moves` are those of where the player stands.

    `result` does not depend on that. `player` started the game.
    """

    game: str
    name: str
    variant: str | None
    deal: int | None
    cells: int | None
    status: str
    moves: int
    lines: int
    undos: int
    events: int
    hidden: bool = attrs.field(converter=bool)
    player: str | None = None
    result: str = attrs.field(default=attrs.Factory(lambda self: self.status, takes_self=True))
    takebacks: int = 0
    hints: int = 0
    mid_game: bool = attrs.field(default=False, converter=bool)
    house_rules: HouseRules = attrs.field(default=None, converter=_as_house_rules, hash=False)


def opening_columns(state: State) -> dict[str, Any]:
    """The columns that never change."""
    start = state.start
    return {
        "variant": start.variant,
        "deal": start.deal,
        "cells": start.board.rules.cells,
        "player": start.player,
        "mid_game": began_midway(start),
        "house_rules": start.house_rules,
    }


def progress_columns(state: State) -> dict[str, Any]:
    """The columns that follow play. `people` is null while the starter plays alone."""
    owners, total = [line.owner for line in state.lines.values()], state.results.total
    names = {state.start.player, *state.results.tallies, *[owner.name for owner in owners]}
    people = None
    if len(names) > 1:
        people = json.dumps([[name, _part(state, name, owners)] for name in sorted(names, key=str)])
    return _tally_columns(state, total) | {
        "status": str(status(state.board)),
        "moves": state.at,
        "lines": len(owners),
        "events": state.seq,
        "people": people,
    }


def _tally_columns(state: State, tally: Tally) -> dict[str, Any]:
    return {
        "result": str(tally.result(state.board_at(tally.tip))),
        "undos": tally.undos,
        "takebacks": tally.takebacks,
        "hints": tally.hints,
    }


def _part(state: State, name: str | None, owners: list[Author]) -> dict[str, Any]:
    tally = state.results.tally(name)
    own = {"moves": state.tree.depth(tally.tip), "lines": owners.count(Author(name))}
    return _tally_columns(state, tally) | own


def from_row(row: dict[str, Any]) -> Summary:
    return Summary(**{name: row[name] for name in attrs.fields_dict(Summary)})


def for_player(row: dict[str, Any], player: str) -> Summary | None:
    """The summary of one person's part in a game, if they have one."""
    with suppress(ValueError, TypeError):  # an edited row
        parts = dict(json.loads(row["people"])) if row["people"] else {row["player"]: {}}
        return from_row(row | parts[player]) if player in parts else None
    return None
