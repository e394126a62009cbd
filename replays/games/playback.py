"""Playing a line back, frame by frame, and reading a game's log event by event."""

from collections.abc import Iterator

import attrs

from ...engine import Board, Move, expand, write_move
from ...engine.board import apply_moves, take_back
from ...events import Event, Moved, State, evolve
from ...events.types import Help
from .game import Game, Position


@attrs.frozen
class Frame:
    """A board to show, and the move that leads to it.

    An expanded run takes `parts` frames; until the last, `board` is on the way to `position`.
    """

    position: Position
    board: Board
    move: Move | None
    part: int = 1
    parts: int = 1


def replay(
    position: Position, start: int = 0, stop: int | None = None, *, expand_runs: bool = False
) -> Iterator[Frame]:
    """A frame for each position from `start` to `stop` (this one, by default), either way.

    >>> end = Library(":memory:").new("freecell", 1).move("1a 1b").position
    >>> [frame.position.notation for frame in replay(end)]
    [None, '1a', '1b']
    """
    stop = position.at if stop is None else stop
    return _frames(position.steps(start, stop), min(start, stop), start > stop, expand_runs)


def _frames(steps: Iterator[Position], first: int, back: bool, singly: bool) -> Iterator[Frame]:
    for step in steps:
        move = step.move
        if not (singly and move and move.count > 1 and step.at > first):
            yield Frame(step, step.board, move)
            continue
        board = take_back(step.board, move)
        singles, frames = expand(board, move), []
        for part, single in enumerate(singles, 1):
            board = apply_moves(board, (single,))
            frames.append(Frame(step, board, single, part, len(singles)))
        yield from reversed(frames) if back else frames


@attrs.frozen
class Logged:
    """An event with its envelope. `time` is in Unix seconds, or None if it is not known.

    `at` is the move number that the event concerns, or else where it leaves the player.
    It is `by` whoever was writing. A move has its `notation`, and any `help`.
    """

    seq: int
    time: int | None
    hash: str
    at: int
    event: Event
    notation: str | None = None
    by: str | None = None
    help: Help | None = None


def read_log(game: Game) -> Iterator[Logged]:
    """The game's events, oldest first."""
    state: State | None = None
    for entry, event in zip(game.log.entries(), game.events, strict=True):
        before, state = state, evolve(state, event)
        writer, notation = state.writer, None
        help: Help | None = None
        at = state.tree.depth(getattr(event, "on", None) or getattr(event, "to", state.cursor))
        if before and isinstance(event, Moved):
            notation = write_move(before.board_at(event.on or before.cursor), event.move)
            help = "solver" if writer.solver or event.solver else event.help
            at += event.on is not None
        time, digest = entry.time or None, entry.hash.hex()
        yield Logged(entry.seq, time, digest, at, event, notation, writer.name, help)
