"""`fold`: the same as `reduce(evolve, events, state)`, but quick over a run of new moves."""

from collections.abc import Sequence
from itertools import groupby
from typing import cast

from attrs import evolve as replace

from ..engine.legality import is_won
from .errors import BadEventError
from .evolve import board_after, evolve, last_turn, tally_in_play
from .lines.apply import carried_on
from .state import State
from .tree import BLOCK, ROOT
from .types import TAGS, Event, Moved


def fold(events: Sequence[Event], state: State | None = None) -> State:
    """Apply events to a state, or to none, and return the state after them.

    Raises `BadEventError`, with its `seq`, at the first event that makes no sense.
    """
    for kind, group in groupby(events, type):
        run, done = tuple(group), 0
        while done < len(run):
            seq = state.seq + 1 if state else 1
            try:
                # As many as one stretch of the tree can hold.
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
    """Whether the moves just carry on the writer's own, so that none is a hint or a take-back.

    Unless cards may come back from home, only the last of them can then be a win.
    """
    here, tree = state.cursor, state.tree
    return (
        not (tree.children(here) or state.board.rules.from_home)
        and (here == ROOT or state.writer in tree.plays(here))
        and not any(moved.help or moved.solver or moved.on is not None for moved in moves)
    )


def _grow(state: State, moves: tuple[Moved, ...]) -> State:
    line, last, writer = state.lines[state.line], state.seq + len(moves), state.writer
    board = board_after(state.board, [moved.move for moved in moves])
    tallies = state.tallies
    if not writer.solver:
        turn, won_at = last_turn(state) + len(moves), last if is_won(board) else None
        tally = tally_in_play(state).having_moved(last, turn, won_at)
        tallies = tallies.insert(writer.signature, tally.undo_over())
    return replace(
        state,
        seq=last,
        board=board,
        tree=state.tree.grow(line.cursor, state.board, state.seq + 1, moves, writer),
        lines=state.lines.insert(state.line, carried_on(state, line, last, last)),
        tallies=tallies,
    )
