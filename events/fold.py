"""`fold`: the same as `reduce(evolve, events, state)`, but quick over a run of new moves."""

from collections.abc import Sequence
from itertools import groupby
from typing import cast

from attrs import evolve as replace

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
                if state and kind is Moved and done < len(run) - 1 and _at_a_leaf(state):
                    state = _grow(state, cast(tuple[Moved], run[done : done + BLOCK - seq % BLOCK]))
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


def _at_a_leaf(state: State) -> bool:
    return not state.tree.children(state.cursor)


def _grow(state: State, moves: tuple[Moved, ...]) -> State:
    """From a leaf every move reaches a new node, so the states in between can be skipped."""
    line, last = state.lines[state.line], state.seq + len(moves)
    return replace(
        state,
        seq=last,
        board=board_after(state.board, [moved.move for moved in moves]),
        tree=state.tree.grow(line.cursor, state.board, state.seq + 1, moves),
        lines=state.lines.insert(state.line, replace(line, tip=last, cursor=last)),
    )
