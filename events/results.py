"""How each person has done, and so the game. None of it depends on where anyone is looking."""

from collections.abc import Iterable

import attrs

from ..engine import Status, status
from .state import State
from .tallies import Tally
from .tree import ROOT, Author


@attrs.frozen
class Part:
    """One person's part in a game.

    `borrowed` is how many moves of their best winning line only the solver or another named
    person played. `moves` is the length of the line that they last moved on.
    """

    player: str | None
    result: Status = attrs.field(converter=Status)
    takebacks: int = 0
    hints: int = 0
    borrowed: int = 0
    undos: int = 0
    moves: int = 0


def players(state: State) -> list[str | None]:
    """Whoever has moved or resigned, with the anonymous player first."""
    names = (name for name, tally in state.tallies.items() if tally.has_moved or tally.resigned)
    return sorted(names, key=lambda name: name or "")


def part_of(state: State, player: str | None, with_anonymous: bool = False) -> Part:
    """A person's part. `with_anonymous` takes anonymous play to be theirs too."""
    tallies = [state.tally(player), *([state.tally(None)] if with_anonymous and player else [])]
    latest = max(tallies, key=lambda tally: tally.turn)
    wins = [win for tally in tallies for win in tally.wins]
    if wins:
        result = Status.WON
    elif any(tally.resigned for tally in tallies) or _is_stuck(state, latest.left_off):
        result = Status.LOST
    else:
        result = Status.PLAYING
    least = min((borrowed(state, player, win) for win in wins), default=0)
    return _counted(Part(player, result, borrowed=least), state, tallies, latest)


def whole_game(state: State, parts: Iterable[Part] | None = None) -> Part:
    """Won if anyone has won, and lost if everyone has. The counts are everyone's together."""
    parts = [part_of(state, name) for name in players(state)] if parts is None else list(parts)
    wins = [part.borrowed for part in parts if part.result == Status.WON]
    lost = all(part.result == Status.LOST for part in parts) if parts else _is_stuck(state, ROOT)
    result = Status.WON if wins else Status.LOST if lost else Status.PLAYING
    game = Part(None, result, borrowed=min(wins, default=0))
    return _counted(game, state, list(state.tallies.values()), Tally())


def borrowed(state: State, player: str | None, end: int) -> int:
    """How many moves on the way to `end` neither this person played, nor an anonymous one."""
    tree, own = state.tree, (Author(player), Author(None))
    return sum(
        not any(author in tree.plays(node) for author in own)
        for node in tree.path(end)
        if tree.stretch(node).author not in own
    )


def _is_stuck(state: State, node: int) -> bool:
    return status(state.board_at(node)) is Status.LOST


def _counted(part: Part, state: State, tallies: list[Tally], latest: Tally) -> Part:
    return attrs.evolve(
        part,
        takebacks=sum(tally.takebacks for tally in tallies),
        hints=sum(tally.hints for tally in tallies),
        undos=sum(tally.undos for tally in tallies),
        moves=state.tree.depth(latest.left_off),
    )
