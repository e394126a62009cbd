"""Asking the solver for a move, for a win, or where a game was lost."""

from collections.abc import Sequence
from typing import Any

from ... import replays
from ...engine import Move, write_move
from ...engine.wording import plural
from ...replays import Library, Position, front
from ...replays.front import (
    HINT_SECONDS,
    SOLVE_SECONDS,
    for_writing,
    record_help,
    record_review,
    wording,
)
from ..as_json import pick
from ..call import Call
from ..command import command
from ..drawing.board import draw_board, top_marks
from ..drawing.position import draw_moves, heading, move_in_words
from ..drawing.review import draw_furthest, draw_rescue, draw_why, shows_rescue
from ..options import REF, flag, option, seconds_option
from ..terminal import bold, plain, say, say_json, warn, wrapped

_UNWINNABLE = f"{bold('Unwinnable')}: no way of playing on wins."
_WON = "The game is won."
_MORE_TIME = "A larger --seconds may settle it."

FULL = flag("--full", "Print wins, however long.")
FURTHEST = flag("--furthest", "If it is lost, draw how far play can get, and what is stuck.")


@command(reads_files=True)
def hint(
    call: Call, ref: str | None = REF, seconds: float = seconds_option(default=HINT_SECONDS)
) -> None:
    """Suggest a move that keeps the game winnable. If you play it, it is marked as a hint.

    Example: cardlog hint
    """
    position = call.locate(ref)
    found = replays.hint(position.board, seconds, played=position.moves)
    move = found.move
    if move:
        record_help(position, lambda game: game.take_hint(move, position), call.library)
    written = write_move(position.board, move) if move else None
    if call.as_json:
        fields = {"verdict": found.verdict, "move": move, "notation": written}
        say_json(fields | {"moves_left": found.moves_left})
    elif found.verdict is replays.Verdict.UNWINNABLE:
        say(_UNWINNABLE, *_where_lost(position))
    elif move and written:
        why = f"This is a guess: the solver found no win yet. {_MORE_TIME}"
        if found.moves_left:
            why = f"It starts a win in {wording.singles(found.moves_left)}."
        say(f"{bold(written)}  {move_in_words(move)}", why)
    elif found.verdict is replays.Verdict.WINNABLE:
        say(_WON)
    else:
        say(f"The solver found no win yet, and no new move to try. {_MORE_TIME}")


@command(reads_files=True)
def solve(
    call: Call,
    ref: str | None = REF,
    seconds: float = seconds_option(default=SOLVE_SECONDS),
    positions: int | None = option("N", "Give up after this many positions."),
    save: bool = flag("--save", "Keep the win, or the --furthest play, as a line."),
    grade: bool = flag("--grade", "Say how hard it is, and do not print the win."),
    furthest: bool = FURTHEST,
) -> None:
    """Find a win from a position, or prove that there is none and say why.

    Example: cardlog solve :@0 --save
    """
    position = call.locate(ref, to_save=save)
    found = replays.solve(position.board, seconds, positions=positions)
    winnable, why = found.verdict is replays.Verdict.WINNABLE, found.why
    graded = replays.grade(position.board) if grade and winnable else None
    line = why.furthest if why else found.moves
    if line and (call.as_json or (furthest if why else not grade)):
        record_help(position, lambda game: game.take_line(line, position), call.library)
    saved = None
    if save and furthest and why:
        saved = _keep_furthest(call.library, position, why)
    elif save and _has_moves(found.moves):
        with for_writing(call.library, position) as game:
            saved = game.add_line("solution", found.moves, position, solver=True)
    if call.as_json:
        fields = pick(found, "verdict", "moves", "single_moves", "at_least")
        fields |= {"why": why_json(why), "positions": found.positions}
        fields |= {"saved": saved, "kernel": found.kernel}
        say_json(fields | ({"difficulty": graded and graded.difficulty} if grade else {}))
    elif found.verdict is replays.Verdict.UNWINNABLE:
        board = ["", *draw_furthest(position, why)] if why and furthest else []
        say(
            _UNWINNABLE, *draw_why(why), *(board or _where_lost(position)), *_saved(position, saved)
        )
    elif not winnable:
        more = "A larger --positions may settle it." if found.positions == positions else _MORE_TIME
        searched = plural(found.positions, "position")
        say(f"{bold('Unknown')}: no win and no proof after {searched}.", more)
    elif found.moves:
        below = wrapped([graded.text]) if graded else draw_moves(position.board, found.moves)
        say(f"{bold('Winnable')}: {wording.par_in_words(found)}.", *below, *_saved(position, saved))
    else:
        say(_WON)


@command(reads_files=True)
def analyze(
    call: Call,
    ref: str | None = REF,
    seconds: float = seconds_option(default=SOLVE_SECONDS),
    save: bool = flag("--save", "Keep the rescue, and mark the move."),
    full: bool = FULL,
    furthest: bool = FURTHEST,
) -> None:
    """Find the move that lost a game, and why: a short review.

    Example: cardlog analyze --save
    """
    position = call.locate(ref, to_save=save)
    reviewed = replays.review(position, seconds, short=True)
    found = reviewed.analysis
    won = position.seek(found.last_winnable or 0)
    rescued = shows_rescue(reviewed, full or call.as_json)
    record_review(call.library, reviewed, rescue=rescued, furthest=furthest or call.as_json)
    saved = None
    # With --furthest there may be a line to keep although there is no win.
    if save and (found.rescue if furthest and found.why else _has_moves(found.rescue)):
        with for_writing(call.library, position) as game:
            saved = reviewed.save(game)
    stuck = show_furthest(call.library, reviewed, save) if furthest else []
    if call.as_json:
        fields = pick(found, "last_winnable", "first_unwinnable", "losing_move")
        say_json(fields | {"why": why_json(found.why), "rescue": found.rescue, "saved": saved})
        return
    if found.rescue:
        blunder = position.seek(found.losing_move).move if found.losing_move else None
        marks = top_marks(won.board, blunder.source, blunder.count) if blunder else set()
        say(*heading(won), "", *draw_board(won.board, marks), "")
    rescue = draw_rescue(reviewed, full) if found.rescue else []
    say(*_conclusion(reviewed), *draw_why(found.why), *rescue, *_saved(won, saved), *stuck)


def show_furthest(library: Library, found: "replays.Review", save: bool) -> list[str]:
    """The rows for `--furthest`, once its line is kept if it is to be."""
    if (why := found.analysis.why) is None:
        return []
    lost = found.position.seek(found.analysis.first_unwinnable or 0)
    saved = _keep_furthest(library, lost, why) if save else None
    return ["", *draw_furthest(lost, why), *_saved(lost, saved)]


def _keep_furthest(library: Library, lost: Position, why: "replays.Why") -> str | None:
    with for_writing(library, lost) as game:
        return front.keep_line(game, "furthest", why.furthest, lost)


def why_json(why: "replays.Why | None") -> dict[str, Any] | None:
    if why is None:
        return None
    instead = ["instead"] if isinstance(why, replays.WhyMoveLost) else []
    return pick(why, "most_home", "furthest", "stuck", *instead, "text")


def _conclusion(reviewed: "replays.Review") -> list[str]:
    found, said = reviewed.analysis, bold(front.wording.conclusion(reviewed))
    if reviewed.outcome == "won":
        return [f"{said}. `cardlog review` looks for wasted moves."]
    if found.losing_move and (after := reviewed.position.seek(found.losing_move)).move:
        return [f"{said}: {after.notation}, {move_in_words(after.move)}."]
    if reviewed.outcome in ("still winnable", "never winnable"):
        return [f"{said}."]
    return [f"{said}.", _MORE_TIME, *([f"From @{found.first_unwinnable}:"] if found.why else [])]


def _where_lost(position: Position) -> list[str]:
    return ["`cardlog analyze` finds where it was lost."] if position.at else []


def _has_moves(moves: Sequence[Move]) -> bool:
    if not moves:
        warn("there are no winning moves to save")
    return bool(moves)


def _saved(position: Position, line: str | None) -> list[str]:
    return [f"Saved as {plain(f'{position.game.name}:{line}')}."] if line else []
