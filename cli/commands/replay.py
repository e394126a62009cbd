"""Playing a game back."""

import os
import sys
from collections.abc import Iterator

from ... import replays
from ...engine import InputError, status
from ...replays import Frame
from ..as_json import board_json, move_json, position_json
from ..call import Call
from ..command import command
from ..drawing.board import draw_board, landed
from ..drawing.position import draw_notes, heading, last_move, move_in_words
from ..options import REF, flag, move_option, option
from ..terminal import dim, has_unicode, is_terminal, say, say_json

_FRAMES_A_SECOND = 2
_SLOWEST, _FASTEST = 0.01, 500


@command(reads_files=True)
def replay(
    call: Call,
    ref: str | None = REF,
    start: int = move_option("Begin after this many moves.", "--from", default=0),
    stop: int | None = move_option("End here, rather than at the REF.", "--to"),
    reverse: bool = flag("--reverse", "Run the range backwards."),
    expand: bool = flag("--expand", "Show runs as single moves."),
    every: int = option("N", "Show only every Nth position, and the last.", default=1, min=1),
    speed: float = option("X", "1 is two moves a second.", default=1),
) -> None:
    """Play a line back. Space pauses, the arrows step and q quits; a pipe gets frame after frame.

    Example: cardlog replay first --from 40 --to 60 --speed 2
    """
    if not speed >= _SLOWEST:
        raise InputError(f"cannot replay at speed {speed:g}", f"Give {_SLOWEST} or more.")
    [position] = call.locate_each(ref, up_to_fault=True)
    stop = position.at if stop is None else stop
    if position.game.report and position.game.report.fault:
        start, stop = min(start, position.length), min(stop, position.length)
    if reverse:
        start, stop = max(start, stop), min(start, stop)

    def frames_from(at: int | None) -> Iterator[Frame]:
        """From a move within the range, or else from its start."""
        first = at if at is not None and min(start, stop) < at < max(start, stop) else start
        return (
            frame
            for frame in replays.replay(position, first, stop, expand_runs=expand)
            if (frame.position.at - start) % every == 0 or frame.position.at == stop
        )

    frames = frames_from(None)
    if call.as_json:
        for frame in frames:
            say_json(_frame_json(frame))
        return
    # The player draws on standard error.
    if is_terminal(sys.stdout) and is_terminal(sys.stderr) and has_unicode() and _has_keyboard():
        from ..player import run_replay

        rate = _FRAMES_A_SECOND * min(speed, _FASTEST)
        last = run_replay(call.library, position.seek(start), frames_from, rate)
        frames = replays.replay(last, last.at)
    for number, frame in enumerate(frames):
        say(*([""] if number else []), *_draw(frame), *_notes(frame))


def _has_keyboard() -> bool:
    """If the game came down a pipe, keys are read from the terminal that shows it, as in less."""
    if not os.isatty(0) and os.name == "posix":
        os.dup2(sys.stdout.fileno(), 0)
    return os.isatty(0)


def _frame_json(frame: Frame) -> dict[str, object]:
    fields = position_json(frame.position)
    if frame.parts > 1 and frame.move:
        fields |= board_json(frame.board) | {"status": status(frame.board)}
        fields |= {"move": fields["move"] | move_json(frame.move)}
        fields |= {"part": frame.part, "parts": frame.parts}
    return fields


def _draw(frame: Frame) -> list[str]:
    below = last_move(frame.position)
    if frame.parts > 1 and frame.move:
        below.append(f"{dim(f'step {frame.part} of {frame.parts}:')} {move_in_words(frame.move)}")
    board = draw_board(frame.board, landed(frame.board, frame.move))
    return [*heading(frame.position), "", *board, *([""] if below else []), *below]


def _notes(frame: Frame) -> list[str]:
    return draw_notes(frame.position.comments) if frame.part == frame.parts else []
