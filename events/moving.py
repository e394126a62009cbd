"""How `decide` plays, undoes and redoes moves.

The engine judges them, and the history says on which line they go.
"""

from collections.abc import Iterable, Iterator, Sequence

from .. import engine
from ..engine import Board, CardlogError, IllegalMoveError, InputError, Move, Refusal, RefusedError
from ..engine.board import apply_moves
from ..engine.wording import plural
from . import types
from .evolve import evolve, tally_in_play
from .fold import fold
from .help import with_help_marked
from .lines.playing import along_the_line, is_on_own_line, to_own_line
from .names import id_on
from .state import State
from .tree import ROOT


def judge_moves(board: Board, asked: Iterable[str | Move], auto: bool = False) -> list[types.Moved]:
    """Ask the engine about each move in turn, and return them as events.

    With `auto`, the safe moves home follow. Raises `IllegalMoveError` at the first that is illegal,
    or `InputError` at one that cannot be read.
    """
    requests, played = list(split_moves(asked)), []
    for number, request in enumerate(requests, 1):
        try:
            move = engine.decide(board, request)
            if isinstance(move, Refusal):
                written = request if isinstance(request, str) else request.source + request.target
                raise IllegalMoveError(move, written.strip())
        except CardlogError as error:
            if len(requests) > 1:
                where = f"That is move {number} of the {len(requests)} given; none was played."
                error.hint = f"{where} {error.hint or ''}".strip()
            raise
        played.append(types.Moved(move))
        board = apply_moves(board, (move,))
    for move in engine.safe_moves(board) if auto else ():
        # With no move before it, the first safe move counts as made by hand, so undo stops there.
        played.append(types.Moved(move, auto=bool(played)))
    return played


def split_moves(moves: Iterable[str | Move]) -> Iterator[str | Move]:
    """Split `6h, 4h 1a` into three moves. Text with none stays, to be refused as unreadable."""
    for move in moves:
        words = move.replace(",", " ").split() if isinstance(move, str) else []
        yield from words if words else (move,)


def events_for_moves(state: State, moves: Sequence[types.Moved]) -> tuple[types.Event, ...]:
    """Return the events for legal moves, after any switch or fork that their line needs."""
    moves = with_help_marked(state, state.cursor, moves)
    if moves and not is_on_own_line(state):
        first = to_own_line(state, moves[0].move)
        events = first, *along_the_line(evolve(state, first), moves)
    else:
        events = along_the_line(state, moves)
    return *events, *name_takeback(state, state.cursor, events)


def name_takeback(
    state: State, start: int, events: Sequence[types.Event]
) -> tuple[types.TookBack, ...]:
    """Return a `TookBack` if moves from `start` replace one of the writer's.

    Its id lets copies count that take-back once.
    """
    if start == tally_in_play(state).left_off and not state.tree.children(start):
        return ()  # the usual move, which goes on from their last
    you, after = state.writer.signature, fold(events, state)
    if after.tally(you).takebacks == (before := state.tally(you)).takebacks:
        return ()
    return (types.TookBack(id_on(state.board_at(start), after.board.cells, before.takebacks)),)


# Undo and redo go by turns: a move, with the automatic moves that it set off.


def undo(state: State, turns: int) -> types.Undone | types.Switched:
    """Go this many turns back. It is a take-back only if it takes back a move of the writer's."""
    to = _go(state, "undo", turns, _turns_back(state))
    own = (state.has_played(state.writer, node) for node in state.tree.path(state.cursor, to))
    return (
        types.Undone(to) if is_on_own_line(state) and any(own) else types.Switched(state.line, to)
    )


def redo(state: State, turns: int) -> types.Redone | types.Switched:
    """Go this many turns further along the line. On someone else's, that is only to look."""
    to = _go(state, "redo", turns, _turns_ahead(state))
    return types.Redone(to) if is_on_own_line(state) else types.Switched(state.line, to)


def _turns_back(state: State) -> Iterator[int]:
    node = state.cursor
    while node != ROOT:
        auto, node = state.tree.moved(node).auto, state.tree.parent(node)
        if node == ROOT or not auto:
            yield node


def _turns_ahead(state: State) -> Iterator[int]:
    nodes = state.tree.path(state.tip, state.cursor)
    for number, node in enumerate(nodes, 1):
        if node == state.tip or not state.tree.moved(nodes[number]).auto:
            yield node


def _go(state: State, verb: str, turns: int, stops: Iterator[int]) -> int:
    possible = 0
    for possible, node in enumerate(stops, 1):
        if possible == turns:
            return node
    if not possible:
        where = "the deal" if verb == "undo" else f"the tip of line {state.line}"
        raise RefusedError(f"nothing to {verb}: this is {where}", _what_is_possible(state))
    if turns < 1:
        raise InputError(f"cannot {verb} {turns} moves", "Give a number from 1 up.")
    raise RefusedError(
        f"cannot {verb} {turns:,} moves", f"You can {verb} {plural(possible, 'move')} at most."
    )


def _what_is_possible(state: State) -> str:
    options = {
        "make a move": True,
        "undo": state.cursor != ROOT,
        "redo": state.cursor != state.tip,
        "switch to another line": len(state.lines) > 1,
    }
    return f"You can {', or '.join(option for option, possible in options.items() if possible)}."
