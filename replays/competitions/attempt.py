"""Whose attempt a game is, and which of its lines counts, when it has several of either."""

from collections.abc import Iterator

import attrs

from ...engine import Status
from ...engine.legality import is_won
from ...engine.wording import plural
from ...events import Moved, Signed, Started, State
from ...events.tree import ROOT, Author
from ..games.fingerprint import Fingerprint, fingerprint
from ..games.game import Game


@attrs.frozen
class Attempt:
    """One person's part in a game. `line` is their shortest win, or else their latest line."""

    start: Started
    player: str | None
    result: Status
    line: Fingerprint
    takebacks: int = 0
    hints: int = 0
    warnings: tuple[str, ...] = ()


def attempt_in(game: Game) -> Attempt:
    state, name = game.state, entrant(game)
    tally = state.results.tally(name)
    ends = _wins(state, name) if tally.won else [tally.tip]
    lines = {end: _fingerprint_to(state, end) for end in ends}
    end = min(lines, key=lambda end: lines[end].singles)
    result, warnings = tally.result(state.board_at(tally.tip)), _others_part(state, name, end)
    return Attempt(
        game.start, name, result, lines[end], tally.takebacks, tally.hints, tuple(warnings)
    )


def entrant(game: Game) -> str | None:
    """Whoever moved last; a log that was handed out names the organiser as its starter."""
    state, names = game.state, _movers(game.state)
    if len(names) < 2:
        return names[0] if names else state.writer.name
    # A friend's moves are the last in a log that they were merged into, but it stands where it did.
    owner = state.lines[state.line].owner
    if not owner.solver and state.results.tally(owner.name).won:
        return owner.name
    writer = last = Author(game.start.player)
    for event in game.events:
        if isinstance(event, Signed):
            writer = Author(event.by, event.solver)
        elif isinstance(event, Moved) and not writer.solver:
            last = writer
    return last.name


def _fingerprint_to(state: State, end: int) -> Fingerprint:
    tree = state.tree
    automatic = any(tree.moved(node).auto for node in tree.path(end))
    return fingerprint(state.start.board, tree.moves(end), automatic)


def _movers(state: State) -> list[str | None]:
    return [name for name, tally in state.results.tallies.items() if tally.tip != ROOT]


def _wins(state: State, name: str | None) -> list[int]:
    """The node of each win whose last move this person played."""
    tree, ends = state.tree, sorted({line.tip for line in state.lines.values()} - {ROOT})
    return [end for end in ends if Author(name) in tree.plays(end) and is_won(state.board_at(end))]


def _others_part(state: State, name: str | None, end: int) -> Iterator[str]:
    """Warnings of what other people played in the game, and on the way to `end`."""
    others = sorted(other or "an anonymous player" for other in _movers(state) if other != name)
    if not others:
        return
    yield f"it also holds play by {', '.join(others)}, which is not ranked"
    plays = map(state.tree.plays, state.tree.path(end))
    taken = sum(Author(name) not in by and not all(one.solver for one in by) for by in plays)
    if taken:
        yield f"someone else played {plural(taken, 'move')} of this line"
