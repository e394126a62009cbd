"""Asking the solver. It searches beside the library's thread, so play goes on meanwhile."""

from collections.abc import Callable, Mapping
from functools import partial

from ...engine import RefusedError
from ...replays import Exercise, Hint, Review, Verdict, review
from ...replays.front import OpenGames, ShouldStop, advice, keep_review, real_choices, view, wording
from .changes import Looking, position_of
from .messages import Json
from .threads import Call


async def _advise(call: Call, looking: Looking, ask: advice.Question) -> advice.Advice:
    """The advice is recorded as help before it is shown."""
    position = await call.in_library(position_of, call.games, looking)
    given = await call.think(partial(ask, position))
    await call.in_library(call.games.take_advice, looking.game, given)
    return given


async def _reviewed(call: Call, looking: Looking) -> Review:
    end = await call.in_library(position_of, call.games, looking)
    return await call.think(lambda stop: review(end, stop=stop))


async def _hint(call: Call, looking: Looking) -> Json:
    given = await _advise(call, looking, advice.good_move)
    found, board = given.found, given.asked.board
    assert isinstance(found, Hint)
    return {
        "verdict": found.verdict,
        "move": found.move and view.carrying(board, found.move),
        "movesLeft": found.moves_left,
    }


async def _winnable(call: Call, looking: Looking) -> Json:
    return {"verdict": (await _advise(call, looking, advice.still_winnable)).found}


async def _verdicts(call: Call, looking: Looking) -> Json:
    given = await _advise(call, looking, advice.winning_moves)
    found, board = given.found, given.asked.board
    assert isinstance(found, Mapping)
    choices = real_choices(board, list(found))
    return {"moves": [[*view.carrying(board, one), found[one], one in choices] for one in found]}


def _dead_end(games: OpenGames, looking: Looking) -> Json:
    return {"isDeadEnd": position_of(games, looking).dead_end}


async def _par(call: Call, looking: Looking) -> Json:
    """Two numbers, which give no move away. Nothing is stored."""
    found = await _reviewed(call, looking)
    if not found.par:
        return {}
    said = f"{wording.singles(found.single_moves)}; {wording.par_in_words(found.par, False)}. "
    return {"over": found.single_moves - len(found.par.moves), "said": said}


async def _review(call: Call, looking: Looking) -> Json:
    found = await _reviewed(call, looking)
    why, losing = found.analysis.why, found.analysis.losing_move
    before = found.position.seek(losing - 1 if losing else 0).board
    return {
        "summary": wording.review_summary(found),
        "outcome": found.outcome,
        "mistakes": [(one.mark, one.first, one.last, one.saved) for one in found.mistakes],
        "lostAt": found.analysis.first_unwinnable,
        "why": why and why.text,
        "stuck": why.stuck if why else (),
        "instead": [view.carrying(before, move) for move in real_choices(before, found.instead)],
        "better": await call.in_library(keep_review, found),
    }


async def _practise(
    call: Call,
    game: str | None = None,
    line: str | None = None,
    step: int | None = None,
    done: tuple[str, ...] = (),
) -> Json:
    """Of the `line` of a `game` up to a `step`, or with none of all games. `done` has ids."""

    def prepare() -> Callable[[ShouldStop], Exercise | None]:
        end = position_of(call.games, Looking(game, line=line, step=step)) if game else None
        return call.games.exercise_search(end, done)

    found = await call.think(await call.in_library(prepare))
    if found is None:
        where = "this line" if game else "your games"
        raise RefusedError(
            f"there is {'no more' if done else 'nothing'} to practise in {where}",
            "Practice goes back to moves that threw a win away, or wasted most.",
        )
    return {"key": (await call.in_library(call.games.practise, found, game)).key}


def _shortcut(games: OpenGames, looking: Looking) -> Json:
    """How an attempt at a shorter way stands."""
    exercise, attempt = games.find(looking.game).exercise, position_of(games, looking)
    if exercise is None:
        raise RefusedError("this game is not for practice")
    return {"spent": exercise.spent(attempt), "isReached": exercise.is_reached(attempt)}


def _shortcut_hint(games: OpenGames, looking: Looking) -> Json:
    found, attempt = games.find(looking.game), position_of(games, looking)
    move = found.exercise and found.exercise.better_move(attempt)
    if not move:
        raise RefusedError("the shorter way does not go on from here", "Undo takes a move back.")
    hint = Hint(Verdict.UNKNOWN, move)
    games.take_advice(found.key, advice.Advice(attempt, hint, attempt, move))
    return {"verdict": hint.verdict, "move": view.carrying(attempt.board, move)}


API = {
    "hint": _hint,
    "winnable": _winnable,
    "verdicts": _verdicts,
    "par": _par,
    "review": _review,
    "practise": _practise,
    "dead-end": _dead_end,
    "shortcut": _shortcut,
    "shortcut-hint": _shortcut_hint,
}
