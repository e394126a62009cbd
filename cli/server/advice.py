"""Asking the solver. It searches beside the library's thread, so play goes on meanwhile."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import accumulate
from typing import TypeVar

from starlette.requests import Request

from ... import replays
from ...engine import RefusedError, play
from ...replays import Hint, Position
from ...replays.library.practice import before_found_loss, before_proved_loss
from ...replays.library.session import Session
from ...replays.page import view
from ...replays.solving.advice import Advice, Question, good_move, still_winnable, winning_moves
from ...replays.solving.time_limits import HINT_SECONDS, ShouldStop, deadline
from ..drawing.review import review_summary
from .changes import Looking, position_of
from .messages import Answer, route
from .threads import workers_of

T = TypeVar("T")


async def _think(
    request: Request, looking: Looking, question: Callable[[Position, ShouldStop], T]
) -> tuple[Position, T]:
    workers = workers_of(request)
    position = await workers.in_library(lambda: position_of(workers.games, looking))
    return position, await workers.think(request, partial(question, position))


async def _advise(request: Request, looking: Looking, ask: Question) -> tuple[Position, Advice]:
    position, advice = await _think(request, looking, ask)
    await workers_of(request).in_library(lambda: Session(position).take_advice(advice))
    return position, advice


async def _hint(request: Request, looking: Looking) -> Answer:
    position, advice = await _advise(request, looking, good_move)
    found = advice.found
    assert isinstance(found, Hint)
    move = found.move
    return {
        "verdict": found.verdict,
        "move": move and view.carrying(position.board, move),
        "movesLeft": found.moves_left,
    }


async def _winnable(request: Request, looking: Looking) -> Answer:
    _, advice = await _think(request, looking, still_winnable)
    return {"verdict": advice.found}


async def _verdicts(request: Request, looking: Looking) -> Answer:
    position, advice = await _advise(request, looking, winning_moves)
    found = advice.found
    assert isinstance(found, Mapping)
    return {"moves": [[*view.carrying(position.board, move), found[move]] for move in found]}


async def _review(request: Request, looking: Looking) -> Answer:
    position, found = await _think(request, looking, lambda at, stop: replays.review(at, stop=stop))
    if position.game.stored:
        await workers_of(request).in_library(partial(_keep, found))
    mistakes = [(one.mark, one.first, one.last) for one in found.mistakes]
    return {
        "summary": review_summary(found),
        "mistakes": mistakes,
        "singleMoves": found.single_moves,
        "par": found.solver_moves,
        "atLeast": found.par and found.par.at_least,
        "why": _why(found),
    }


def _keep(found: "replays.Review") -> None:
    """The answer has the moves of `why`. The page sees others only in the line that is saved."""
    found.take(waste=False, rescue=False, furthest=True)
    found.save()


def _why(found: "replays.Review") -> Answer | None:
    """`furthest` is played from the position `at`, and `instead` from the one before it."""
    why, at = found.analysis.why, found.analysis.first_unwinnable
    if why is None or at is None:
        return None
    before = found.position.seek(max(0, at - 1)).board
    boards = accumulate(why.furthest, play, initial=found.position.seek(at).board)
    return {
        "at": at,
        "text": why.text,
        "mostHome": why.most_home,
        "stuck": why.stuck,
        "furthest": list(map(view.carrying, boards, why.furthest)),
        "instead": [view.carrying(before, move) for move in found.instead],
    }


async def _practise(request: Request, looking: Looking) -> Answer:
    workers = workers_of(request)
    position = await workers.in_library(lambda: position_of(workers.games, looking))
    puzzle = await workers.in_library(partial(before_proved_loss, position)) or await workers.think(
        request, lambda stop: before_found_loss(position, deadline(HINT_SECONDS, stop))
    )
    if puzzle is None:
        raise RefusedError("there is nothing to practise: no move was found that threw a win away")
    opened = await workers.in_library(partial(workers.games.practise, looking.game, puzzle))
    return {"key": opened.key}


ROUTES = (
    route("hint", Looking, _hint),
    route("winnable", Looking, _winnable),
    route("verdicts", Looking, _verdicts),
    route("review", Looking, _review),
    route("practise", Looking, _practise),
)
