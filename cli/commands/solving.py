"""Asking the solver for a move, for a win, or where a game was lost."""

from collections.abc import Sequence
from typing import Annotated

import typer

from ... import replays
from ...engine import Move, Status, write_move
from ...engine.wording import plural
from ...replays import Position
from ...replays.solving.time_limits import HINT_SECONDS, SOLVE_SECONDS
from ..as_json import move_json
from ..command_classes import ReadsFiles
from ..drawing.board import draw_board, top_marks
from ..drawing.position import draw_moves, heading, move_in_words
from ..options import (
    AsJson,
    Database,
    RefArgument,
    Seconds,
    for_writing,
    locate,
    open_library,
    take_help,
)
from ..terminal import bold, plain, say, say_json, warn

app = typer.Typer()


_WON = "The game is won."
_MORE_TIME = "A larger --seconds may settle it."


@app.command(cls=ReadsFiles)
def hint(
    context: typer.Context,
    ref: RefArgument = None,
    seconds: Seconds = HINT_SECONDS,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Suggest a move that keeps the game winnable. If you play it, it is marked as a hint.

    Example: cardlog hint
    """
    library = open_library(context, db)
    position = locate(context, library, ref)
    found = replays.hint(position.board, seconds, played=position.moves)
    move = found.move
    if move:
        take_help(library, position, lambda game: game.take_hint(move, position))
    written = write_move(position.board, move) if move else None
    if as_json:
        fields = {"move": move and move_json(move), "notation": written}
        say_json({"verdict": found.verdict, **fields, "moves_left": found.moves_left})
    elif found.verdict is replays.Verdict.UNWINNABLE:
        say(*_cannot_be_won(position))
    elif move and written:
        why = f"This is a guess: the solver found no win yet. {_MORE_TIME}"
        if found.moves_left:
            why = f"It starts a win in {plural(found.moves_left, 'move')}."
        say(f"{bold(written)}  {move_in_words(move)}", why)
    elif found.verdict is replays.Verdict.WINNABLE:
        say(_WON)
    else:
        say(f"The solver found no win yet, and no new move to try. {_MORE_TIME}")


@app.command(cls=ReadsFiles)
def solve(
    context: typer.Context,
    ref: RefArgument = None,
    seconds: Seconds = SOLVE_SECONDS,
    positions: Annotated[
        int | None, typer.Option(metavar="N", help="Give up after this many positions.")
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Keep the win as a line.")] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Find a win from a position, or prove that there is none.

    Example: cardlog solve :@0 --save
    """
    library = open_library(context, db)
    position = locate(context, library, ref, to_save=save)
    found = replays.solve(position.board, seconds, positions=positions)
    saved = None
    if save and _has_moves(found.moves):
        with for_writing(library, position) as game:
            saved = game.add_line("solution", found.moves, position, solver=True)
    elif found.moves:
        take_help(library, position, lambda game: game.take_line(found.moves, position))
    searched = plural(found.positions, "position")
    if as_json:
        fields = {"moves": list(map(move_json, found.moves)), "positions": found.positions}
        say_json({"verdict": found.verdict, **fields, "saved": saved, "kernel": found.kernel})
    elif found.verdict is replays.Verdict.UNWINNABLE:
        say(*_cannot_be_won(position))
    elif found.verdict is replays.Verdict.UNKNOWN:
        more = "A larger --positions may settle it." if found.positions == positions else _MORE_TIME
        say(f"{bold('Unknown')}: no win and no proof after {searched}.", more)
    elif found.moves:
        say(f"{bold('Winnable')} in {plural(len(found.moves), 'move')}:")
        say(*draw_moves(position.board, found.moves), *_saved(position, saved))
    else:
        say(_WON)


@app.command(cls=ReadsFiles)
def analyze(
    context: typer.Context,
    ref: RefArgument = None,
    seconds: Seconds = SOLVE_SECONDS,
    save: Annotated[
        bool, typer.Option("--save", help="Keep the rescue, and mark the move.")
    ] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Find the move that lost a game, and a win from just before it.

    Example: cardlog analyze --save
    """
    library = open_library(context, db)
    position = locate(context, library, ref, to_save=save)
    found = replays.analyze(position.game.start.board, position.moves, seconds)
    won = position.seek(found.last_winnable or 0)
    saved = None
    if save and _has_moves(found.rescue):
        from ...replays.solving.review import save_rescue

        with for_writing(library, position) as game:
            saved = save_rescue(game, position, found)
    elif found.rescue:
        take_help(library, position, lambda game: game.take_line(found.rescue, won))
    if as_json:
        names = ("last_winnable", "first_unwinnable", "losing_move")
        fields = {name: getattr(found, name) for name in names}
        say_json(fields | {"rescue": list(map(move_json, found.rescue)), "saved": saved})
        return
    if found.rescue:
        blunder = position.seek(found.losing_move).move if found.losing_move else None
        marks = top_marks(won.board, blunder.source, blunder.count) if blunder else set()
        say(heading(won), "", *draw_board(won.board, marks), "")
        say(f"A win from @{won.at}, in {plural(len(found.rescue), 'move')}:")
        say(*draw_moves(won.board, found.rescue), *_saved(won, saved), "")
    say(*_conclusion(position, found))


def _conclusion(position: Position, found: "replays.Analysis") -> list[str]:
    won, lost = found.last_winnable, found.first_unwinnable
    if position.status is Status.WON:
        return [f"{_WON} `cardlog review` looks for wasted moves."]
    if won == position.at:
        return [bold("You can still win.")]
    if lost == 0:
        start = "deal" if position.game.start.deal else "board"
        return [bold(f"This {start} could never be won.")]
    if found.losing_move and (after := position.seek(found.losing_move)).move:
        return [
            f"{bold(f'Move {after.at} lost the game')}: {after.notation},"
            f" {move_in_words(after.move)}."
        ]
    if won is None and lost is None:
        known = "The solver could not tell whether this game can be won, or ever could."
    elif won is None:
        known = f"The game was lost by move {lost}, and perhaps from the start."
    elif lost is None:
        known = f"The game could be won at @{won}; after that the solver could not tell."
    else:
        known = f"One of moves {won + 1} to {lost} lost the game."
    return [bold(known), _MORE_TIME]


def _cannot_be_won(position: Position) -> list[str]:
    verdict = f"{bold('Unwinnable')}: no way of playing on wins."
    return [verdict, "`cardlog analyze` finds where it was lost."] if position.at else [verdict]


def _has_moves(moves: Sequence[Move]) -> bool:
    if not moves:
        warn("there are no winning moves to save")
    return bool(moves)


def _saved(position: Position, line: str | None) -> list[str]:
    return [f"Saved as {plain(f'{position.game.name}:{line}')}."] if line else []
