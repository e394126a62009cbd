"""Results: projections of how each person has done, and so the game, wherever anyone is looking."""

from collections.abc import Iterable

import attrs

from ..engine import Status, status
from .people import NOBODY, Author, Signature, name_in
from .state import State
from .tree import ROOT
from .types import starter


@attrs.frozen
class Part:
    """One person's part in a game.

    `borrowed` is how many moves of their best winning line they did not play themselves.
    `moves` is the length of the line that they last moved on. `you` says that it is your part.
    `undos` are the `takebacks` that an undo made.
    """

    player: str | None
    result: Status = attrs.field(converter=Status)
    takebacks: int = 0
    hints: int = 0
    borrowed: int = 0
    undos: int = 0
    moves: int = 0
    you: bool = attrs.field(default=False, eq=False)


def players(state: State) -> list[Signature]:
    """List each person who has moved or resigned, those without a name first."""
    return [person for person in state.people.everyone if _has_played(state, person)]


def _has_played(state: State, person: Signature) -> bool:
    if person == NOBODY and state.is_record_claimed:
        return False
    return any(tally.has_moved or tally.resigned for tally in state.tallies_of(person))


def first_player(state: State) -> str | None:
    """Return the name of whoever began the game, or claimed the record that it began as."""
    by = starter(state.start).signature
    if by == NOBODY and state.is_record_claimed:
        by = state.tree.lead(state.tallies[by].left_off).signature
    return state.people.name(by)


def part_of(state: State, person: Signature) -> Part:
    """Return one person's result and counts."""
    tally = state.tally(person)
    if tally.wins:
        result = Status.WON
    elif tally.resigned or _is_stuck(state, tally.left_off):
        result = Status.LOST
    else:
        result = Status.PLAYING
    return Part(
        name_in(state.people.resolve(person)),
        result,
        tally.takebacks,
        tally.hints,
        min((borrowed(state, person, win) for win in tally.wins), default=0),
        tally.undos,
        state.tree.depth(tally.left_off),
    )


def whole_game(state: State, parts: Iterable[Part] | None = None) -> Part:
    """Add up everyone's parts. The game is won if anyone has won, and lost if everyone has."""
    parts = [part_of(state, one) for one in players(state)] if parts is None else list(parts)
    wins = [part.borrowed for part in parts if part.result == Status.WON]
    lost = all(part.result == Status.LOST for part in parts) if parts else _is_stuck(state, ROOT)
    # Someone may have counts without having moved, as a save does that was undone to the deal.
    counted = (one for one in state.people.everyone if one != NOBODY or not state.is_record_claimed)
    tallies = list(map(state.tally, counted))
    return Part(
        None,
        Status.WON if wins else Status.LOST if lost else Status.PLAYING,
        takebacks=sum(tally.takebacks for tally in tallies),
        hints=sum(tally.hints for tally in tallies),
        borrowed=min(wins, default=0),
        undos=sum(tally.undos for tally in tallies),
    )


def borrowed(state: State, person: Signature, end: int) -> int:
    """Count the moves up to `end` that this person did not play. Unsigned ones may be theirs."""
    tree, own = state.tree, {*map(Author, state.people.signatures(person))}
    own |= set() if state.people.resolve(None) == NOBODY else {Author(None)}
    count = 0
    while end != ROOT:
        stretch = tree.stretch(end)
        if stretch.author not in own:
            count += sum(own.isdisjoint(tree.plays(node)) for node in range(stretch.first, end + 1))
        end = stretch.parent
    return count


def _is_stuck(state: State, node: int) -> bool:
    return status(state.board_at(node)) is Status.LOST
