"""A game's row in the catalog: projecting its state into one, and reading one as a `Summary`."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Final, Literal, NamedTuple

import attrs

from ...engine import InputError, Status, status
from ...engine.house_rules import HouseRules
from ..clocks import Clock, together
from ..names import composed
from ..opening import began_midway, read_house_rules
from ..people import Signature, folded
from ..results import Part, first_player, part_of, players, whole_game
from ..state import State
from ..types import starter

# Some or all of a game's columns, by name.
Row = dict[str, Any]

DAMAGED: Final = "damaged"
_STATUSES = {each.value: each for each in Status}

# The columns that follow from a game's events. `people` is JSON: see `_Person`.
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
    """A game as a list shows it. `game` is its id. `status` is that of where the player stands.

    If the game is `yours`, then `result`, `moves` and the counts are your own, and otherwise the
    whole game's. `player` started it, and its `players` have moved or resigned. `started` and
    `played` are the times of its first and latest events, if known. It is `new` while it has an
    unread answer. `over_par` is what the last review of your win found. `seconds` is the time
    that you played, up to any win and without long pauses, if your moves have times.
    `status` and `result` are `"damaged"` if the game cannot be read.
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
    seconds: int | None


_FROM_COLUMNS = [name for name in attrs.fields_dict(Summary) if name in COLUMNS]


def opening_columns(state: State, started: int) -> Row:
    """Return the columns that never change."""
    start = state.start
    return {
        "variant": start.variant,
        "deal": start.deal,
        "cells": start.board.rules.cells,
        "mid_game": began_midway(start),
        "house_rules": start.house_rules,
        "started": started or None,
    }


def progress_columns(state: State, clocks: dict[Signature, Clock]) -> Row:
    """Return the columns that follow play."""
    parts = {person: part_of(state, person) for person in state.people.everyone}
    playing = players(state)
    game = whole_game(state, [parts[person] for person in playing])
    return {name: getattr(game, name) for name in _OWN} | {
        "player": first_player(state),
        "status": str(status(state.board)),
        "moves": state.at,
        "lines": len(state.lines),
        "events": state.seq,
        "people": json.dumps(list(_people(state, parts, set(playing), clocks))),
    }


def searched_words(state: State) -> str:
    """Return what a search looks in, beyond what a list shows: players, line names and notes."""
    names = filter(None, map(state.people.name, state.people.everyone))
    notes = (note.text for note in state.notes_in_view)
    return composed("\n".join([*names, *state.lines, *notes])).casefold().replace("\0", "")


class _Person(NamedTuple):
    """One of a row's `people`. Their `part` is None if they have only looked or commented."""

    signatures: list[str]
    part: Any
    # Their part as they see it, if the game has unsigned play.
    with_unsigned: Any
    has_played: bool
    lines: int
    owns_current_line: bool
    clock: Clock


def _people(
    state: State,
    parts: dict[Signature, Part],
    playing: set[Signature],
    clocks: dict[Signature, Clock],
) -> Iterator[_Person]:
    people, first = state.people, starter(state.start)
    owners = {name: line.owner for name, line in state.lines.items() if not line.owner.solver}
    lines = Counter(people.resolve(owner.signature) for owner in owners.values())
    for person, part in parts.items():
        signatures = people.signatures(person)
        began = not first.solver and first.signature in signatures
        has_part = began or any(each in state.tallies for each in signatures)
        own = state.seen_by(person)
        yield _Person(
            sorted(map(folded, signatures)),
            attrs.astuple(part, recurse=False) if has_part else None,
            None if own is state else attrs.astuple(part_of(own, person), recurse=False),
            person in playing,
            lines[person],
            state.line in owners and owners[state.line].signature in signatures,
            clocks.get(person, Clock()),
        )


def _people_in(row: Row) -> list[_Person]:
    with suppress(ValueError, TypeError):  # a damaged game, or someone has edited the row
        people = [_Person(*one) for one in json.loads(row["people"])]
        return [
            one._replace(
                signatures=list(one.signatures),
                part=one.part and Part(*one.part),
                with_unsigned=one.with_unsigned and Part(*one.with_unsigned),
                clock=Clock(*one.clock),
            )
            for one in people
        ]
    return []


def clocks_in(people: bytes, state: State) -> dict[Signature, Clock]:
    """Return the clocks in a row's `people`, for each person as a later state knows them."""
    known = {
        folded(signature): person
        for person in state.people.everyone
        for signature in state.people.signatures(person)
    }
    clocks: dict[Signature, Clock] = {}
    for one in _people_in({"people": people}):
        for person in {known[signature] for signature in one.signatures if signature in known}:
            clocks[person] = together((one.clock, clocks.get(person, Clock())))
    return clocks


def signatures_in(row: Row) -> set[str]:
    return {signature for person in _people_in(row) for signature in person.signatures}


def others_in(row: Row, you: Signature) -> bool:
    return any({folded(you), folded(None)}.isdisjoint(one.signatures) for one in _people_in(row))


def _yours(people: list[_Person], you: Signature) -> list[_Person]:
    """You, and then the unsigned player of an old release, unless either has no part."""
    own, unsigned = folded(you), [folded(None)]
    found = [one for one in people if one.part and own in one.signatures]
    return found + [one for one in people if one.part and one.signatures == unsigned]


def for_everyone(row: Row, you: Signature = None) -> Summary:
    """Return the summary of the whole game."""
    people = _people_in(row)
    return _summary(row, people, you, timed=people)


def for_you(row: Row, you: Signature) -> Summary:
    """Return the summary of your part, or if you have none, of the whole game."""
    people = _people_in(row)
    if yours := _yours(people, you):
        is_here = any(one.owns_current_line for one in yours)
        row = row | _own_columns(yours[0].with_unsigned or yours[0].part, is_here)
    return _summary(row, people, you, timed=yours, yours=bool(yours))


def for_player(row: Row, player: str, you: Signature) -> Summary | None:
    """Return the summary of one person's part in a game; None if they have none."""
    people = _people_in(row)
    with_parts = [one for one in people if one.part]
    if not (person := next((p for p in with_parts if folded(player) in p.signatures), None)):
        return None
    is_alone = len(with_parts) == 1
    own = _own_columns(person.part, is_alone and person.owns_current_line)
    own["lines"] = row["lines"] if is_alone else person.lines
    return _summary(row | own, people, you, timed=[person])


def _own_columns(part: Part, is_on_own_line: bool) -> Row:
    """To stand on someone else's line is only to look, so its moves are not counted as theirs."""
    return {name: getattr(part, name) for name in (_OWN if is_on_own_line else (*_OWN, "moves"))}


def _summary(
    row: Row, people: list[_Person], you: Signature, timed: list[_Person], yours: bool = True
) -> Summary:
    mine = _yours(people, you)
    return Summary(
        **{name: row[name] for name in _FROM_COLUMNS},
        players=tuple(attrs.evolve(one.part, you=one in mine) for one in people if one.has_played),
        yours=yours,
        new=bool(row["unread"]) and row["events"] == row["arrived_to"],
        over_par=row["over_par"],
        seconds=together(one.clock for one in timed).seconds,
    )
