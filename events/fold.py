"""`fold`: the same as `reduce(evolve, events, state)`, but quick over a run of new moves."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import cast

from attrs import evolve as replace

from ..engine.legality import is_won
from .errors import BadEventError
from .evolve import board_after, evolve
from .state import State
from .tree import BLOCK
from .types import TAGS, Event, Moved


def fold(events: Sequence[Event], state: State | None = None) -> State:
    """The state after these events. A `BadEventError` says which of them made no sense."""
    for kind, group in groupby(events, type):
        run, done = tuple(group), 0
        while done < len(run):
            seq = state.seq + 1 if state else 1
            try:
                ahead = cast("tuple[Moved]", run[done : done + BLOCK - seq % BLOCK])
                if state and kind is Moved and _only_grows(state, ahead):
                    state = _grow(state, ahead)
                else:
                    state = evolve(state, run[done])
            except BadEventError as error:
                raise BadEventError(
                    f"event {seq} ({TAGS[kind]}): {error.message}", seq=seq
                ) from None
            done += state.seq - seq + 1
    if state is None:
        raise BadEventError("the log does not begin with a started event", seq=1)
    return state


def _only_grows(state: State, moves: tuple[Moved, ...]) -> bool:
    """Whether moves are all new and unaided, and go on from where a person left off.

    Only the last can then be a win, unless cards may come back from home.
    """
    return not (
        (state.cursor != state.results.last_tip and not state.writer.solver)
        or state.tree.children(state.cursor)
        or state.board.rules.from_home
        or any(map(attrgetter("help"), moves))
    )


def _grow(state: State, moves: tuple[Moved, ...]) -> State:
    line, last, writer = state.lines[state.line], state.seq + len(moves), state.writer
    board = board_after(state.board, [moved.move for moved in moves])
    results = state.results
    return replace(
        state,
        seq=last,
        board=board,
        tree=state.tree.grow(line.cursor, state.board, state.seq + 1, moves, writer),
        lines=state.lines.insert(state.line, line._replace(tip=last, cursor=last)),
        results=results
        if writer.solver
        else results.after_reaching(writer.name, last, is_won(board)),
    )
