"""Playing a game back."""

import sys
import time
from collections.abc import Iterable
from typing import Annotated

import typer

from ... import replays
from ...engine import InputError, status
from ...replays import Frame
from ..as_json import board_json, move_json, position_json
from ..command_classes import ReadsFiles
from ..drawing.board import draw_board, landed
from ..drawing.position import draw_notes, heading, last_move, move_in_words
from ..options import AsJson, Database, RefArgument, locate, move_number, open_library
from ..terminal import dim, is_terminal, say, say_json, wants_colour

app = typer.Typer()


_SECONDS_A_FRAME = 0.5
_SLOWEST = 0.01


@app.command(cls=ReadsFiles)
def replay(
    context: typer.Context,
    ref: RefArgument = None,
    start: Annotated[
        int,
        typer.Option(
            "--from", metavar="N", parser=move_number, help="Begin after this many moves."
        ),
    ] = 0,
    stop: Annotated[
        int | None,
        typer.Option(
            "--to", metavar="N", parser=move_number, help="End here, rather than at the REF."
        ),
    ] = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="Run the range backwards.")] = False,
    expand: Annotated[bool, typer.Option("--expand", help="Show runs as single moves.")] = False,
    every: Annotated[
        int, typer.Option(min=1, metavar="N", help="Show only every Nth position, and the last.")
    ] = 1,
    speed: Annotated[float, typer.Option(metavar="X", help="1 is two moves a second.")] = 1,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Play a line back. On a terminal it is animated; a pipe gets frame after frame.

    Example: cardlog replay first --from 40 --to 60 --speed 2
    """
    library = open_library(context, db)
    if not speed >= _SLOWEST:
        raise InputError(f"cannot replay at speed {speed:g}", f"Give {_SLOWEST} or more.")
    position = locate(context, library, ref)
    stop = position.at if stop is None else stop
    if reverse:
        start, stop = max(start, stop), min(start, stop)
    frames = (
        frame
        for frame in replays.replay(position, start, stop, expand_runs=expand)
        if (frame.position.at - start) % every == 0 or frame.position.at == stop
    )
    if as_json:
        for frame in frames:
            say_json(_frame_json(frame))
    elif is_terminal(sys.stdout):
        _animate(frames, _SECONDS_A_FRAME / speed)
    else:
        for number, frame in enumerate(frames):
            say(*([""] if number else []), *_draw(frame), *_notes(frame))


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


def _animate(frames: Iterable[Frame], pause: float) -> None:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    console = Console(color_system="standard" if wants_colour(sys.stdout) else None)
    with Live(console=console, auto_refresh=False, redirect_stdout=False) as live:
        wait = 0.0
        for frame in frames:
            time.sleep(wait)
            notes = _notes(frame)
            if notes:
                # Above the board, where they stay to be read.
                live.console.print(Text.from_ansi(f"@{frame.position.at} " + "\n".join(notes)))
            live.update(Text.from_ansi("\n".join(_draw(frame))), refresh=True)
            wait = pause * (4 if notes else 1)
