"""What the catalog says of a game, and how that follows from the game's state."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any, Final, Literal

import attrs

from ...engine import InputError, Status, status
from ...engine.house_rules import HouseRules
from ..opening import began_midway, read_house_rules
from ..results import Part, part_of, players, whole_game
from ..state import State
from ..tree import Author

DAMAGED: Final = "damaged"
_STATUSES = {each.value: each for each in Status}

# The columns that follow from a game's events. `people` is JSON: see `_people`.
_TEXTS = ("game", "name", "variant", "status", "player", "result", "house_rules", "people")
_COUNTS = ("moves", "lines", "undos", "events", "hidden", "takebacks", "hints", "mid_game")
COLUMNS = dict.fromkeys(_TEXTS, "TEXT") | dict.fromkeys(
    ("deal", "cells", "borrowed", "started", "played", *_COUNTS), "INTEGER"
)
# What a row holds until its game is folded, and for good if that fails.
DEFAULTS = {"status": DAMAGED, "result": DAMAGED, "borrowed": 0} | dict.fromkeys(_COUNTS, 0)

_OWN = ("result", "takebacks", "hints", "borrowed", "undos")


def _as_status(word: str) -> Status | Literal["damaged"]:
    return _STATUSES.get(word, DAMAGED)


def _as_house_rules(value: str | HouseRules | None) -> HouseRules:
    with suppress(InputError):  # someone has edited the row
        return read_house_rules(value) if isinstance(value, str | None) else value
    return {}


@attrs.frozen
class Summary:
    """A game as a list shows it. `status` and `moves` are those of where the player stands.

    If the game is `yours`, then `result` and the counts are your own, and otherwise the whole
    game's. `player` started it, and its `players` have moved or resigned. `started` and
    `played` are the times of its first and latest events, if known. It is `new` while it has an
    unread answer. `over_par` is what the last review of your win found.
    """

    game: str
    name: str
    variant: str | None
    deal: int | None
    cells: int | None
    status: Status | Literal["damaged"] = attrs.field(converter=_as_status)
    moves: int
    lines: int
    undos: int
    events: int
    hidden: bool = attrs.field(converter=bool)
    player: str | None
    result: Status | Literal["damaged"] = attrs.field(converter=_as_status)
    takebacks: int
    hints: int
    mid_game: bool = attrs.field(converter=bool)
    house_rules: HouseRules = attrs.field(converter=_as_house_rules, hash=False)
    borrowed: int
    players: tuple[Part, ...]
    yours: bool
    started: int | None
    played: int | None
    new: bool
    over_par: int | None


_FROM_COLUMNS = [name for name in attrs.fields_dict(Summary) if name in COLUMNS]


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
    """The columns that follow play."""
    starter = [] if state.start.solver else [state.start.player]
    parts = {name: part_of(state, name) for name in sorted({*starter, *state.tallies}, key=str)}
    playing = players(state)
    game = whole_game(state, [parts[name] for name in playing])
    return {name: getattr(game, name) for name in _OWN} | {
        "status": str(status(state.board)),
        "moves": state.at,
        "lines": len(state.lines),
        "events": state.seq,
        "people": json.dumps(_people(state, parts, set(playing))),
    }


def searched_words(state: State) -> str:
    """What a search looks in, beyond what a list shows: players, line names and notes."""
    notes = (note.text for note in state.notes.values() if note)
    authors = {
        *state.tallies,
        *state.owners.values(),
        *(note.by for note in state.notes.values() if note),
    }
    return "\n".join([*filter(None, authors), *state.lines, *notes]).casefold().replace("\0", "")


def _people(state: State, parts: dict[str | None, Part], playing: set[str | None]) -> list[Any]:
    """For each person: their part, alone and with anonymous play; if they played; their lines."""
    lines = Counter(line.owner for line in state.lines.values())
    return [
        [
            attrs.astuple(part, recurse=False),
            name and None in parts and attrs.astuple(part_of(state, name, with_anonymous=True)),
            name in playing,
            lines[Author(name)],
        ]
        for name, part in parts.items()
    ]


class _People:
    """A row's `people`, read back."""

    def __init__(self, row: dict[str, Any]) -> None:
        self.alone: dict[str | None, Part] = {}
        self.with_anonymous: dict[str | None, Part] = {}
        self.lines: dict[str | None, int] = {}
        self.playing: list[Part] = []
        with suppress(ValueError, TypeError):  # a damaged game, or someone has edited the row
            for own, with_anonymous, is_playing, lines in json.loads(row["people"]):
                part = Part(*own)
                self.alone[part.player], self.lines[part.player] = part, lines
                self.with_anonymous[part.player] = Part(*with_anonymous) if with_anonymous else part
                self.playing += [part] if is_playing else []


def for_everyone(row: dict[str, Any]) -> Summary:
    """The summary of the whole game."""
    return _summary(row, _People(row), {}, yours=True)


def for_you(row: dict[str, Any], you: str | None) -> Summary:
    """The summary of your part, which includes anonymous play; or else of the whole game."""
    people = _People(row)
    part = people.with_anonymous.get(you) or people.alone.get(None)
    return _summary(row, people, _own_fields(part) if part else {}, yours=part is not None)


def for_player(row: dict[str, Any], player: str) -> Summary | None:
    """The summary of one person's part in a game, if they have one."""
    people = _People(row)
    if (part := people.alone.get(player)) is None:
        return None
    shared = {"moves": part.moves, "lines": people.lines[player]} if len(people.alone) > 1 else {}
    return _summary(row, people, _own_fields(part) | shared, yours=True)


def _own_fields(part: Part) -> dict[str, Any]:
    return {name: getattr(part, name) for name in _OWN}


def _summary(row: dict[str, Any], people: _People, own: dict[str, Any], yours: bool) -> Summary:
    fields = {name: row[name] for name in _FROM_COLUMNS} | own
    is_new = bool(row["unread"]) and row["events"] == row["arrived_to"]
    return Summary(
        **fields, players=tuple(people.playing), yours=yours, new=is_new, over_par=row["over_par"]
    )
