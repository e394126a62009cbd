"""A record with variations, or with more than one author: judging it, and making its log."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import attrs

from ...engine import Board, Move
from ...engine.board import apply_moves
from ...engine.legality import is_won
from ...engine.wording import quote
from ...events import Event, Started
from ...events.facts import (
    Fact,
    Facts,
    HadHelp,
    LastLine,
    LineLabel,
    LineReach,
    MoveMade,
    NoteText,
    Opinion,
    Totals,
)
from ...events.merge import Stance, log_of_facts
from ...events.names import MAIN, make_id, suffixed
from ...events.people import Author
from ...events.positions import DEAL, PositionId
from ...events.state import MAIN_ID, LineKey
from ...events.types import Glyph, Help
from ..games.findings import Fault
from .referee import Referee

ANONYMOUS = Author(None)
# A record does not say for whom the solver played.
SOLVER = Author(None, solver=True)
# A note in front of a variation is kept on its first move, so that no other line shows it.
# Its id ends in this, which tells a text record to put it back in front.
OPENS_VARIATION = "o"


class Said(NamedTuple):
    """Someone's note, glyph or help, after so many of a variation's own moves."""

    after: int
    by: str | None
    note: str | None = None
    glyph: Glyph | None = None
    help: Help | None = None


@attrs.define
class Variation:
    """The moves between two brackets, less any inner ones. The trunk is a record's first.

    It leaves the variation with index `parent` after `leaves_after` of that one's own moves.
    """

    words: Sequence[str]
    locate: Callable[[int], tuple[int, int]]
    # Who played the moves from each index on.
    authors: dict[int, tuple[Author, ...]]
    parent: int = 0
    leaves_after: int = 0
    # How many moves lead to its start, and the line and column of its opening bracket.
    depth: int = 0
    opened: tuple[int, int] = (0, 0)
    # Whether the record says who played it, rather than leaving that to be assumed.
    signed: bool = False
    label: str | None = None
    owner: Author | None = None
    said: list[Said] = attrs.Factory(list)
    # A person's hints in the whole game, which the record may show only part of.
    hints: dict[str | None, int] = attrs.Factory(dict)

    def each_moves_authors(self) -> Iterator[tuple[Author, ...]]:
        authors = self.authors[0]
        for index in range(len(self.words)):
            yield (authors := self.authors.get(index, authors))


class Judged(NamedTuple):
    """A variation's moves, which are legal, and whether they win."""

    moves: Sequence[Move]
    wins: bool


def judge_variations(
    variations: Sequence[Variation], start: Board, trunk: Referee
) -> list[Judged] | Fault:
    """Play each variation of a legal trunk. Gives the first fault, if there is one."""
    judged = [Judged(trunk.moves, is_won(trunk.board))]
    # Variations leave a parent in order, so one board that steps along it serves them all.
    reached = [(0, start)]
    for variation in variations[1:]:
        done, board = reached[variation.parent]
        board = apply_moves(board, judged[variation.parent].moves[done : variation.leaves_after])
        reached[variation.parent] = variation.leaves_after, board
        referee = Referee(board, variation.locate)
        if fault := referee.play(variation.words):
            name = f" {quote(variation.label)}" if variation.label else ""
            where = "line {}, column {}".format(*variation.opened)
            message = f"{fault.message} (in the variation{name} that opens at {where})"
            return attrs.evolve(fault, message=message, move=variation.depth + (fault.move or 0))
        judged.append(Judged(referee.moves, is_won(referee.board)))
        reached.append((0, board))
    return judged


def events_of(
    start: Started, variations: Sequence[Variation], judged: Sequence[Judged]
) -> tuple[Event, ...]:
    """A log of all that the record says. Nobody undid a move in it, so it has no take-backs."""
    owner = Author(start.player, start.solver)
    ways = _positions(variations, judged)
    facts: list[Fact] = []
    keys: list[LineKey] = []
    labels = _Labels(owner, variations)
    for index, (variation, (moves, wins), way) in enumerate(
        zip(variations, judged, ways, strict=True)
    ):
        # Whoever annotates a game may find a win that its player did not.
        if index and wins and not variation.signed:
            variation = attrs.evolve(variation, authors={0: (ANONYMOUS,)})
        facts += _plays(variation, moves, way, None if index else owner)
        facts += _remarks(variation, moves, way, is_trunk=not index)
        by = (variation.owner or variation.authors[max(variation.authors)][0]) if index else owner
        label = labels.free(by, variation.label)
        keys.append(LineKey(by, MAIN_ID if (by, label) == (owner, MAIN) else make_id(label, index)))
        facts.append(LineReach(keys[-1], way[-1]))
        if keys[-1].id != MAIN_ID:
            facts.append(LineLabel(keys[-1], DEAL, 0, label))
    return log_of_facts(start, Facts(facts), Stance(keys[0], ways[0][-1], ways[0][-1]))


def _positions(variations: Sequence[Variation], judged: Sequence[Judged]) -> list[list[PositionId]]:
    """For each variation, its start and the position after each move. Like moves lead to one."""
    known: dict[tuple[PositionId, Move], PositionId] = {}
    ways: list[list[PositionId]] = []
    for variation, (moves, _) in zip(variations, judged, strict=True):
        way = [ways[variation.parent][variation.leaves_after] if ways else DEAL]
        for move in moves:
            way.append(known.setdefault((way[-1], move), b"%d" % len(known)))
        ways.append(way)
    return ways


def _plays(
    variation: Variation, moves: Sequence[Move], way: Sequence[PositionId], player: Author | None
) -> Iterator[Fact]:
    """The trunk is its `player`'s last line. For anyone else that is a guess, which is turn 0."""
    last: dict[Author, int] = {}
    for at, (move, authors) in enumerate(zip(moves, variation.each_moves_authors(), strict=True)):
        for by in authors:
            yield MoveMade(way[at], way[at + 1], move, by)
            last[by] = at + 1
    for by, at in last.items():
        if not by.solver:
            yield LastLine(by.signature, way[at], int(by == player), variation.depth + at)


def _remarks(
    variation: Variation, moves: Sequence[Move], way: Sequence[PositionId], is_trunk: bool
) -> Iterator[Fact]:
    for after, by, note, glyph, help in variation.said:
        if note and moves and not (after or is_trunk):
            id = make_id(variation.depth, moves[0].cards, by, note)[1:] + OPENS_VARIATION
            yield NoteText(way[1], id, by, note)
        elif note:
            yield NoteText(way[after], make_id(way[after].hex(), by, note), by, note)
        if glyph:
            yield Opinion(way[after], by, glyph)
        if help:
            yield HadHelp(way[after], by, help)
    for by, hints in variation.hints.items():
        yield Totals(by, 0, hints)


class _Labels:
    """Numbers a label that its owner has used already."""

    def __init__(self, trunks_owner: Author, variations: Sequence[Variation]) -> None:
        self._taken: set[tuple[str | None, str]] = set()
        # If the trunk has another name, a variation that has none still leaves `main` to others.
        self._reserved = {(trunks_owner.signature, MAIN)} if variations[0].label else set()
        self._numbers = defaultdict[tuple[str | None, str], Iterator[int]](lambda: count(2))

    def free(self, owner: Author, given: str | None) -> str:
        label = wanted = given or MAIN
        while (key := (owner.signature, label)) in self._taken or (
            key in self._reserved and not given
        ):
            label = suffixed(wanted, next(self._numbers[owner.signature, wanted]))
        self._taken.add((owner.signature, label))
        return label
