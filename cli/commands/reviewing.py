"""Learning from a game: its review, and trying its mistakes again."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from ... import replays
from ...engine import InputError
from ...replays import Library, Position, front
from ...replays.front import HINT_SECONDS, SOLVE_SECONDS, for_writing, record_review
from ..as_json import position_json
from ..call import Call, need_terminal
from ..command import command
from ..drawing.review import draw_review, draw_totals, shows_rescue
from ..options import flag, option, ref_argument
from ..progress import Progress
from ..terminal import plain, remark, say, say_json
from .solving import FULL, FURTHEST, show_furthest, why_json

_LINE = "A game, a line or a file: all of the line, or up to :LINE@N."
_EACH = "The time for each line."


@command(reads_files=True)
def review(
    call: Call,
    ref: str | None = ref_argument(f"{_LINE} Default: the line you are on."),
    seconds: float = option("S", _EACH, default=SOLVE_SECONDS),
    save: bool = flag("--save", "Keep the marks and one improved line in the game."),
    full: bool = FULL,
    furthest: bool = FURTHEST,
    everything: bool = flag(
        "--all", "Review every line that a person played, in every listed game, and sum up."
    ),
) -> None:
    """Judge every move of a line: which one lost it and why, which were wasted, and par.

    Example: cardlog review first --save
    """
    if everything and ref:
        raise InputError("--all takes no REF", "Give one or the other.")
    library, as_json = call.library, call.as_json
    lines = _every_line(library) if everything else [call.locate_end(ref, save)]
    reviews = []
    with Progress() as progress:
        for position in lines:

            def show(doing: str, where: str = position.ref) -> None:
                progress.update(plain(f"{where}: {doing}..."))

            found = replays.review(position, seconds, progress=show)
            reviews.append(found)
            progress.clear()
            rescue, par = shows_rescue(found, full or as_json), full and not as_json
            record_review(library, found, rescue=rescue, furthest=furthest or as_json, par=par)
            saved = _save(library, found) if save and found.mistakes else []
            stuck = show_furthest(library, found, save) if furthest else []
            if as_json:
                say_json(*_moves_json(found))
            else:
                say(*draw_review(found, full), *saved, *stuck, *([""] if everything else []))
    if everything and not as_json:
        say(*draw_totals(reviews))


def _save(library: Library, found: "replays.Review") -> list[str]:
    with for_writing(library, found.position) as game:
        line = found.save(game)
    also = f", and the line {plain(f'{game.name}:{line}')}" if line else ""
    return [f"Saved the marks{also}."]


def _every_line(library: Library) -> Iterator[Position]:
    for summary in library.games():
        yield from front.played_lines(library.game(summary.name))


def _moves_json(found: "replays.Review") -> Iterator[dict[str, Any]]:
    """A stretch's `better` stands on its first move, since that is where it is played from."""
    end = found.position
    for at, move in enumerate(end.moves, 1):
        mistake = found.mistake(at)
        yield {
            "game": end.game.id,
            "line": end.line,
            "at": at,
            "move": move,
            "verdict": found.verdict(at),
            "mark": mistake and mistake.mark,
            "better": mistake.better if mistake and mistake.first == at else None,
            "stretch": mistake and [mistake.first, mistake.last],
            "why": why_json(found.analysis.why) if at == found.analysis.losing_move else None,
            "par": found.solver_moves,
            "at_least": found.par and found.par.at_least,
        }


@command(reads_files=True)
def practice(
    call: Call,
    ref: str | None = ref_argument(f"{_LINE} Default: each of your games in turn."),
    seconds: float = option("S", _EACH, default=HINT_SECONDS),
) -> None:
    """Try your losing moves and costliest waste again, blind, in the full-screen player.

    Example: cardlog practice first
    """
    found = replays.exercises(call.locate_end(ref) if ref else call.library, seconds)
    if not call.as_json:
        need_terminal("--json lists the positions instead.")
    if (first := next(found, None)) is None:
        remark("There is nothing to practise: no losing move or wasted stretch was found.")
    elif call.as_json:
        for one in chain([first], found):
            stretch = one.waste and [one.waste.first, one.waste.last]
            mistake = {"mistake": "wasted" if one.waste else "losing", "stretch": stretch}
            say_json(position_json(one.position) | mistake)
    else:
        from ..player import run_practice

        run_practice(call.library, chain([first], found))
