"""Each person's attempt in a game, and which of their lines counts."""

from collections.abc import Iterator

import attrs

from ...engine import Status
from ...events import State
from ...events.results import Part, borrowed, part_of, players
from ...events.tree import ROOT
from ..games.fingerprint import Fingerprint, fingerprint


@attrs.frozen
class Attempt:
    """`line` is the person's best win, or else the line that they last moved on."""

    part: Part
    line: Fingerprint


def attempts_in(state: State) -> Iterator[Attempt]:
    """One for each person who moved."""
    for name in players(state):
        tally = state.tally(name)
        if tally.has_moved:
            ends = tally.wins or [tally.left_off]
            lines = {end: _fingerprint_to(state, end) for end in sorted(ends)}
            best = min(lines, key=lambda end: (borrowed(state, name, end), lines[end].singles))
            yield Attempt(part_of(state, name), lines[best])


def no_attempt(state: State, player: str | None) -> Attempt:
    """What stands in for an attempt in a game where no person moved."""
    result = Status.LOST if state.tally(player).resigned else Status.PLAYING
    part = Part(player, str(result), borrowed=state.tree.size)
    return Attempt(part, _fingerprint_to(state, ROOT))


def _fingerprint_to(state: State, end: int) -> Fingerprint:
    tree = state.tree
    automatic = any(tree.moved(node).auto for node in tree.path(end))
    return fingerprint(state.start.board, tree.moves(end), automatic)
