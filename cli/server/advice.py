"""Asking the solver. It searches beside the library's thread, so play goes on meanwhile."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from starlette.requests import Request

from ... import replays
from ...engine import RefusedError
from ...replays import Position
from ...replays.page import view
from ...replays.session import Session
from ...replays.solving.time_limits import ShouldStop
from ..drawing.review import review_summary
from .board import Looking, position_of
from .messages import Answer, route
from .workers import workers_of

T = TypeVar("T")


async def _think(
    request: Request, looking: Looking, question: Callable[[Position, ShouldStop], T]
) -> tuple[Position, T]:
    workers = workers_of(request)
    position = await workers.in_library(lambda: position_of(workers.games, looking))
    return position, await workers.think(request, partial(question, position))


async def _hint(request: Request, looking: Looking) -> Answer:
    position, found = await _think(
        request, looking, lambda at, stop: replays.hint(at.board, played=at.moves, stop=stop)
    )
    if move := found.move:
        await workers_of(request).in_library(lambda: Session(position).take_hint(move, position))
    return {
        "verdict": found.verdict,
        "move": move and view.carrying(position.board, move),
        "movesLeft": found.moves_left,
    }


async def _winnable(request: Request, looking: Looking) -> Answer:
    _, verdict = await _think(
        request, looking, lambda at, stop: replays.can_be_won(at.board, stop=stop)
    )
    return {"verdict": verdict}


async def _verdicts(request: Request, looking: Looking) -> Answer:
    position, found = await _think(
        request, looking, lambda at, stop: replays.move_verdicts(at.board, stop=stop)
    )
    return {"moves": [[*view.carrying(position.board, move), found[move]] for move in found]}


async def _review(request: Request, looking: Looking) -> Answer:
    position, found = await _think(request, looking, lambda at, stop: replays.review(at, stop=stop))
    if position.game.stored and found.mistakes:
        await workers_of(request).in_library(found.save)
    mistakes = [(one.mark, one.first, one.last) for one in found.mistakes]
    return {"summary": review_summary(found), "mistakes": mistakes}


async def _practise(request: Request, looking: Looking) -> Answer:
    _, puzzle = await _think(
        request, looking, lambda at, stop: replays.before_losing_move(at, stop=stop)
    )
    if puzzle is None:
        raise RefusedError("there is nothing to practise: no move was found that threw a win away")
    workers = workers_of(request)
    opened = await workers.in_library(partial(workers.games.practise, looking.game, puzzle))
    return {"key": opened.key}


ROUTES = tuple(
    route(answer.__name__[1:], Looking, answer)
    for answer in (_hint, _winnable, _verdicts, _review, _practise)
)
