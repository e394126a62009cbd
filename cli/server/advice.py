"""Asking the solver. It searches beside the library's thread, so play goes on meanwhile."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeVar

import attrs
from starlette.requests import Request

from ... import replays
from ...engine import RefusedError
from ...replays import Hint, Position, Review, Verdict
from ...replays.front import (
    Advice,
    OpenGames,
    Question,
    ReadOnlyError,
    ShouldStop,
    good_move,
    identities,
    real_choices,
    still_winnable,
    view,
    winning_moves,
)
from ..drawing.review import par_in_words, review_summary, singles
from .changes import Looking, position_of
from .messages import Answer, library_route, route
from .threads import workers_of

T = TypeVar("T")


@attrs.frozen
class Practice:
    """Of the `line` of a `game` up to a `step`, or with none of all games. `done` has ids."""

    game: str | None = None
    line: str | None = None
    step: int | None = None
    done: tuple[str, ...] = ()


async def _think(
    request: Request, looking: Looking, question: Callable[[Position, ShouldStop], T]
) -> tuple[Position, T]:
    workers = workers_of(request)
    position = await workers.in_library(lambda: position_of(workers.games, looking))
    return position, await workers.think(request, partial(question, position))


async def _advise(request: Request, looking: Looking, ask: Question) -> tuple[Position, Advice]:
    """The advice is recorded as help before it is shown."""
    workers = workers_of(request)
    position, advice = await _think(request, looking, ask)
    await workers.in_library(partial(workers.games.take_advice, looking.game, advice))
    return position, advice


async def _hint(request: Request, looking: Looking) -> Answer:
    position, advice = await _advise(request, looking, good_move)
    found = advice.found
    assert isinstance(found, Hint)
    return {
        "verdict": found.verdict,
        "move": found.move and view.carrying(position.board, found.move),
        "movesLeft": found.moves_left,
    }


async def _winnable(request: Request, looking: Looking) -> Answer:
    _, advice = await _advise(request, looking, still_winnable)
    return {"verdict": advice.found}


async def _verdicts(request: Request, looking: Looking) -> Answer:
    position, advice = await _advise(request, looking, winning_moves)
    found = advice.found
    assert isinstance(found, Mapping)
    board, choices = position.board, real_choices(position.board, list(found))
    return {"moves": [[*view.carrying(board, one), found[one], one in choices] for one in found]}


def _dead_end(games: OpenGames, looking: Looking) -> Answer:
    return {"isDeadEnd": position_of(games, looking).dead_end}


def _reviewed(end: Position, stop: ShouldStop) -> Review:
    return replays.review(end, stop=stop)


async def _par(request: Request, looking: Looking) -> Answer:
    """Two numbers, which give no move away. Nothing is stored."""
    _, found = await _think(request, looking, _reviewed)
    if not found.par:
        return {}
    said = f"{singles(found.single_moves)}; {par_in_words(found.par, False)}. "
    return {"over": found.single_moves - len(found.par.moves), "said": said}


async def _review(request: Request, looking: Looking) -> Answer:
    position, found = await _think(request, looking, _reviewed)
    why, losing = found.analysis.why, found.analysis.losing_move
    before = position.seek(losing - 1 if losing else 0).board
    return {
        "summary": review_summary(found),
        "outcome": found.outcome,
        "mistakes": [(one.mark, one.first, one.last, one.saved) for one in found.mistakes],
        "lostAt": found.analysis.first_unwinnable,
        "why": why and why.text,
        "stuck": why.stuck if why else (),
        "instead": [view.carrying(before, move) for move in real_choices(before, found.instead)],
        "better": await workers_of(request).in_library(partial(_keep, found)),
    }


def _keep(found: Review) -> str | None:
    """Save a review where that is possible, and give the id of its better line."""
    game = found.position.game
    if game.stored:
        with suppress(ReadOnlyError):
            # The page sees the better moves only in the line that is saved.
            found.take(waste=False, rescue=False)
            if name := found.save():
                return identities(game.state)[name].id
    return None


async def _practise(request: Request, asked: Practice) -> Answer:
    workers = workers_of(request)
    games = workers.games

    def prepare() -> Callable[[ShouldStop], "replays.Exercise | None"]:
        looking = asked.game and Looking(asked.game, line=asked.line, step=asked.step)
        return games.exercise_search(position_of(games, looking) if looking else None, asked.done)

    found = await workers.think(request, await workers.in_library(prepare))
    if found is None:
        where = "this line" if asked.game else "your games"
        raise RefusedError(
            f"there is {'no more' if asked.done else 'nothing'} to practise in {where}",
            "Practice goes back to moves that threw a win away, or wasted most.",
        )
    return {"key": (await workers.in_library(partial(games.practise, found, asked.game))).key}


def _shortcut(games: OpenGames, looking: Looking) -> Answer:
    """How an attempt at a shorter way stands."""
    exercise, attempt = games.find(looking.game).exercise, position_of(games, looking)
    if exercise is None:
        raise RefusedError("this game is not for practice")
    return {"spent": exercise.spent(attempt), "isReached": exercise.is_reached(attempt)}


def _shortcut_hint(games: OpenGames, looking: Looking) -> Answer:
    found, attempt = games.find(looking.game), position_of(games, looking)
    move = found.exercise and found.exercise.better_move(attempt)
    if not move:
        raise RefusedError("the shorter way does not go on from here", "Undo takes a move back.")
    games.take_advice(found.key, Advice(attempt, Hint(Verdict.UNKNOWN, move), attempt, move))
    return {"verdict": Verdict.UNKNOWN, "move": view.carrying(attempt.board, move)}


ROUTES = (
    route("hint", Looking, _hint),
    route("winnable", Looking, _winnable),
    route("verdicts", Looking, _verdicts),
    route("par", Looking, _par),
    route("review", Looking, _review),
    route("practise", Practice, _practise),
    library_route("dead-end", Looking, _dead_end),
    library_route("shortcut", Looking, _shortcut),
    library_route("shortcut-hint", Looking, _shortcut_hint),
)
