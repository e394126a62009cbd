"""Printing a position, for people or as JSON."""

from typing import Any

from ..engine import Status
from ..engine.wording import duration, plural
from ..replays import Played, Position
from .as_json import position_json
from .drawing.position import draw_position
from .terminal import plain, say, say_json, wrapped


def print_position(position: Position, as_json: bool, *remarks: str, **fields: Any) -> None:
    """The board with `remarks` below it, or the position object with more `fields`."""
    if as_json:
        say_json(position_json(position) | fields)
    else:
        say(*draw_position(position), *([""] if remarks and not position.at else []), *remarks)


def left_line(played: Played, line: str) -> list[str]:
    """Why the player is no longer on the `line` that they moved on, if they are not."""
    now = played.position.line
    said = f"Line {plain(line)} is not yours, so you go on in {plain(now)}."
    return [] if now == line else wrapped([said])


def print_played(played: Played, as_json: bool, *remarks: str, **fields: Any) -> None:
    position, said = played.position, list(remarks)
    if played.count > 1 and not as_json:
        steps = position.steps(position.at - played.count + 1)
        written = [f"({step.notation})" if step.auto else f"{step.notation}" for step in steps]
        said += wrapped([f"Played {plural(played.count, 'move')}:", *written])
    if position.status is Status.WON and played.count and (seconds := position.game.seconds):
        said.append(f"Won, after {duration(seconds)} of play.")
    if played.redone:
        said.append(f"Redid {plural(played.redone, 'move')} that you had undone.")
    if played.kept:
        said.append(f"This starts a new line; the old one is kept as {plain(played.kept)}.")
    if as_json:
        fields["played"] = position.moves[position.at - played.count :]
    print_position(position, as_json, *said, kept=played.kept, **fields)
