"""Learning from a game: its review, and trying its losing move again."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any

import typer

from ... import replays
from ...engine import InputError
from ...replays import Library, Position
from ...replays.games.refs import parse_ref
from ...replays.solving.time_limits import HINT_SECONDS, SOLVE_SECONDS
from ..as_json import move_json, position_json
from ..command_classes import ReadsFiles
from ..drawing.review import draw_review
from ..options import (
    AsJson,
    Database,
    complete_ref,
    for_writing,
    locate,
    need_terminal,
    open_library,
    take_help,
)
from ..progress import Progress
from ..terminal import plain, remark, say, say_json

app = typer.Typer()


def _line_argument(default: str) -> Any:
    return typer.Argument(
        metavar="REF",
        help=f"A game, a line or a file: all of the line, or up to :LINE@N. Default: {default}.",
        autocompletion=complete_ref,
    )


SecondsEach = Annotated[float, typer.Option(metavar="S", help="The time for each line.")]


@app.command(cls=ReadsFiles)
def review(
    context: typer.Context,
    ref: Annotated[str | None, _line_argument("the line you are on")] = None,
    seconds: SecondsEach = SOLVE_SECONDS,
    save: Annotated[
        bool, typer.Option("--save", help="Keep the marks and the better lines in the game.")
    ] = False,
    everything: Annotated[
        bool,
        typer.Option("--all", help="Review every line that a person played, in every listed game."),
    ] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Judge every move of a line: which one lost it, and which were wasted.

    Example: cardlog review first --save
    """
    library = open_library(context, db)
    if everything and ref:
        raise InputError("--all takes no REF", "Give one or the other.")
    lines = _every_line(library) if everything else [_line_end(context, library, ref, save)]
    with Progress() as progress:
        for number, position in enumerate(lines):

            def show(doing: str, where: str = position.ref) -> None:
                progress.update(plain(f"{where}: {doing}..."))

            found = replays.review(position, seconds, progress=show)
            if save and found.mistakes:
                with for_writing(library, position) as game:
                    found.save(game)
            elif found.mistakes or position.game.state.marks:
                take_help(library, position, found.take)
            progress.clear()
            if as_json:
                for fields in _moves_json(found):
                    say_json(fields)
            else:
                saved = (
                    ["Saved in the game: see `cardlog tree`."] if save and found.mistakes else []
                )
                say(*([""] if number else []), *draw_review(found), *saved)


def _line_end(
    context: typer.Context, library: Library, ref: str | None, save: bool = False
) -> Position:
    """A REF with no `@N` means its whole line."""
    position = locate(context, library, ref, to_save=save)
    return position.seek(position.length) if parse_ref(ref or "").at is None else position


def _every_line(library: Library) -> Iterator[Position]:
    from ...replays.solving.review import played_lines

    for summary in library.games():
        yield from played_lines(library.game(summary.name))


def _moves_json(found: "replays.Review") -> Iterator[dict[str, Any]]:
    """A stretch's `better` stands on its first move, since that is where it is played from."""
    end = found.position
    for at, move in enumerate(end.moves, 1):
        mistake = found.mistake(at)
        yield {
            "game": end.game.id,
            "line": end.line,
            "at": at,
            "move": move_json(move),
            "verdict": found.verdict(at),
            "mark": mistake and mistake.mark,
            "better": list(map(move_json, mistake.better))
            if mistake and mistake.first == at
            else None,
            "stretch": mistake and [mistake.first, mistake.last],
        }


@app.command(cls=ReadsFiles)
def practice(
    context: typer.Context,
    ref: Annotated[str | None, _line_argument("each of your games in turn")] = None,
    seconds: SecondsEach = HINT_SECONDS,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Try your losing move again, blind, in the full-screen player.

    Example: cardlog practice first
    """
    library = open_library(context, db)
    if ref:
        found = replays.before_losing_move(_line_end(context, library, ref), seconds)
        puzzles = iter([found] if found else [])
    else:
        puzzles = replays.puzzles(library, seconds)
    if not as_json:
        need_terminal("--json lists the positions instead.")
    if (first := next(puzzles, None)) is None:
        remark("There is nothing to practise: no move was found that threw a win away.")
    elif as_json:
        for position in chain([first], puzzles):
            say_json(position_json(position))
    else:
        from ..player import run_practice

        run_practice(library, first, puzzles)
