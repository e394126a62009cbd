"""Playing a line back, frame by frame."""

from collections.abc import Iterator

import attrs

from ...engine import Board, Move, expand
from ...engine.arguments import explains_arguments
from ...engine.board import apply_moves, take_back
from .game import Position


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


@explains_arguments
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
