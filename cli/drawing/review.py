"""A review: each mistake with its better way, and the sum of it all."""

from ... import replays
from ...engine import Status
from ...engine.wording import plural
from ..terminal import bold, dim
from .position import draw_moves, heading, mark_in_words, move_in_words, wrapped

_MOVES_SHOWN = 40


def draw_review(found: "replays.Review") -> list[str]:
    rows = [row for mistake in found.mistakes for row in (*_draw(found, mistake), "")]
    return [heading(found.position), "", *rows, *map(bold, wrapped([review_summary(found)]))]


def _draw(found: "replays.Review", mistake: "replays.Mistake") -> list[str]:
    before, after = (found.position.seek(at) for at in (mistake.first - 1, mistake.last))
    mark, better = mark_in_words(mistake.mark), draw_moves(before.board, mistake.better, "    ")
    if mistake.mark == "losing" and after.move:
        top = f"{after.at}. {bold(after.notation or '')}  {move_in_words(after.move)}{mark}"
        return [
            top,
            dim(f"  Instead, this wins in {plural(len(mistake.better), 'move')}:"),
            *better,
        ]
    played = after.moves[before.at :]
    shown = draw_moves(before.board, played[:_MOVES_SHOWN], "    ") + ["    ..."] * bool(
        played[_MOVES_SHOWN:]
    )
    way = "This is the same" if better else "They end where they began"
    return [
        f"Moves {mistake.first} to {mistake.last}{mark}",
        *shown,
        dim(f"  {way}, {plural(mistake.saved, 'single move')} sooner{':' if better else '.'}"),
        *better,
    ]


def review_summary(found: "replays.Review") -> str:
    end, analysis = found.position, found.analysis
    if end.status is Status.WON:
        result = f"Won in {plural(end.at, 'move')}"
    elif analysis.losing_move:
        result = f"Lost at move {analysis.losing_move} of {end.at}"
    elif analysis.last_winnable == end.at:
        result = f"Still winnable after {plural(end.at, 'move')}"
    elif analysis.first_unwinnable is None:
        result = f"Undecided after move {analysis.last_winnable or 0}"
    elif analysis.first_unwinnable == 0:
        result = "It could never be won"
    else:
        result = f"Lost by move {analysis.first_unwinnable}, or earlier"
    needs = f"; the solver needs {found.solver_moves}" if found.solver_moves else ""
    return f"{result}; {found.wasted or 'none'} wasted{needs}."
