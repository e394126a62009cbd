"""A record with variations, or with more than one author: judging it, and making its log."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, count
from typing import NamedTuple

import attrs

from ...engine import Board, Move
from ...engine.board import apply_moves
from ...engine.legality import is_won
from ...engine.wording import quote
from ...events import Event, Started, types
from ...events.facts import AnyFact, Fact, Facts, reach
from ...events.merge import Stance, log_of_facts
from ...events.names import MAIN, make_id, suffixed
from ...events.people import Author
from ...events.positions import PositionId, depth_in, id_after
from ...events.state import MAIN_ID, LineKey
from ...events.tree import ROOT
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
    serials = _serials(ways)
    facts: list[AnyFact] = []
    keys: list[LineKey] = []
    labels = _Labels(owner, variations)
    for index, variation in enumerate(variations):
        (moves, wins), way = judged[index], ways[index]
        # Whoever annotates a game may find a win that its player did not.
        if index and wins and not variation.signed:
            variation = attrs.evolve(variation, authors={0: (ANONYMOUS,)})
        facts += _plays(variation, moves, way, None if index else owner)
        facts += _remarks(variation, moves, way, serials, is_trunk=not index)
        by = (variation.owner or variation.authors[max(variation.authors)][0]) if index else owner
        label = labels.free(by, variation.label)
        keys.append(LineKey(by, MAIN_ID if (by, label) == (owner, MAIN) else make_id(label, index)))
        facts.append(reach(keys[-1], way[-1]))
        if keys[-1].id != MAIN_ID:
            facts.append(Fact(by, types.Labelled(keys[-1].id, ROOT, 0, label)))
    known = Facts(_with_ties_broken(facts, serials))
    return log_of_facts(start, known, Stance(keys[0], ways[0][-1], ways[0][-1]))


def _positions(variations: Sequence[Variation], judged: Sequence[Judged]) -> list[list[PositionId]]:
    """For each variation, its start and the position after each move."""
    ways: list[list[PositionId]] = []
    for variation, (moves, _) in zip(variations, judged, strict=True):
        start = ways[variation.parent][variation.leaves_after] if ways else ROOT
        ways.append(list(accumulate(moves, id_after, initial=start)))
    return ways


def _serials(ways: list[list[PositionId]]) -> dict[PositionId, bytes]:
    """Number the positions as the record meets them. Its id depends on these very bytes."""
    met = dict.fromkeys(chain.from_iterable(way[1:] for way in ways))
    return {ROOT: b""} | {id: b"%d" % number for number, id in enumerate(met)}


def _with_ties_broken(facts: list[AnyFact], serials: dict[PositionId, bytes]) -> Iterator[AnyFact]:
    """Where someone may have left off at several positions of one depth, the serials choose."""
    guesses = sorted(
        ((fact.event.turn, depth_in(fact.position), serials[fact.position]), index)
        for index, fact in enumerate(facts)
        if isinstance(fact.event, types.LeftOff)
    )
    best = {facts[index].by: facts[index] for _, index in guesses}
    return (best[fact.by] if isinstance(fact.event, types.LeftOff) else fact for fact in facts)


def _plays(
    variation: Variation, moves: Sequence[Move], way: Sequence[PositionId], player: Author | None
) -> Iterator[AnyFact]:
    """The trunk is its `player`'s last line. For anyone else that is a guess, which is turn 0."""
    last: dict[Author, int] = {}
    for at, (move, authors) in enumerate(zip(moves, variation.each_moves_authors(), strict=True)):
        for by in authors:
            yield Fact(by, types.Moved(move, on=way[at]))
            last[by] = at + 1
    for by, at in last.items():
        if not by.solver:
            yield Fact(by, types.LeftOff(way[at], int(by == player)))


def _remarks(
    variation: Variation,
    moves: Sequence[Move],
    way: Sequence[PositionId],
    serials: dict[PositionId, bytes],
    is_trunk: bool,
) -> Iterator[AnyFact]:
    for after, by, note, glyph, help in variation.said:
        if note and moves and not (after or is_trunk):
            id = make_id(variation.depth, moves[0].cards, by, note)[1:] + OPENS_VARIATION
            yield Fact(Author(by), types.Noted(way[1], note, id))
        elif note:
            id = make_id(serials[way[after]].hex(), by, note)
            yield Fact(Author(by), types.Noted(way[after], note, id))
        if glyph:
            yield Fact(Author(by), types.Glyphed(way[after], glyph))
        if help:
            yield Fact(Author(by), types.Helped(way[after], help))
    for by, hints in variation.hints.items():
        yield Fact(Author(by), types.Counted(0, hints))


class _Labels:
    """Numbers a label that its owner has used already."""

    def __init__(self, trunks_owner: Author, variations: Sequence[Variation]) -> None:
        self._taken: set[tuple[str | None, str]] = set()
        # If the trunk has another name, a variation that has none still leaves `main` to others.
        self._reserved = {(trunks_owner.signature, MAIN)} if variations[0].label else set()
        self._numbers = defaultdict[tuple[str | None, str], Iterator[int]](lambda: count(2))

    def free(self, owner: Author, given: str | None) -> str:
        label = wanted = given or MAIN
        reserved = () if given else self._reserved
        while (key := (owner.signature, label)) in self._taken or key in reserved:
            label = suffixed(wanted, next(self._numbers[owner.signature, wanted]))
        self._taken.add(key)
        return label
