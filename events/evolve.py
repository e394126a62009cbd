"""`evolve`: from a state and an event to the next state. It applies; it never judges a move."""

from typing import assert_never

from attrs import evolve as replace

from ..engine import Board, InputError, Move
from ..engine.board import apply_moves
from ..engine.wording import quote
from .errors import BadEventError
from .names import check_name
from .state import LineState, State
from .tree import Tree
from .types import (
    Branched,
    Event,
    Forked,
    Moved,
    Noted,
    Redone,
    Renamed,
    Started,
    Switched,
    Undone,
)


def evolve(state: State | None, event: Event) -> State:
    """The state after one more event. Before `Started` it is None. Earlier states stay valid.

    Raises a `CardlogError` if the event names a line or a position that cannot be meant.

    >>> game = Library(":memory:").new("freecell", 1)
    >>> game.move("1a", "1b").position.at, game.undo().at
    (2, 1)
    >>> reduce(evolve, game.events, None).board == game.board
    True
    """
    if state is None:
        if not isinstance(event, Started):
            raise BadEventError("the log does not begin with a started event")
        return State(event, event.board, Tree.of(event.board))

    state = replace(state, seq=state.seq + 1)
    match event:
        case Moved():
            return _play(state, event)
        case Undone(to):
            _require(to < state.cursor, "that position is not an earlier one")
            return _stand(replace(state, undos=state.undos + 1), state.line, to)
        case Redone(to):
            _require(to > state.cursor, "that position is not a later one")
            return _stand(state, state.line, to)
        case Switched(line, to):
            return _stand(state, line, to)
        case Branched(line, to):
            _require(to in state.tree, f"there is no position {to}")
            return _stand(_add(state, line, LineState(to, to, state.seq, True)), line, to)
        case Forked(kept):
            return _fork(state, kept)
        case Renamed(line, name):
            return _rename(state, line, name)
        case Noted(on):
            _require(on in state.tree, f"there is no position {on}")
            return replace(state, notes=state.notes.insert(state.seq, event))
        case Started():
            raise BadEventError("it does not belong at this point in a game")
        case _:
            assert_never(event)


def _play(state: State, moved: Moved) -> State:
    tree, line = state.tree, state.lines[state.line]
    # A move that was played here before leads to the same node, on whatever line.
    if node := tree.child(line.cursor, moved.move):
        tree = tree.replay(node, moved)
    else:
        node, tree = state.seq, tree.grow(line.cursor, state.board, state.seq, (moved,))
    tip = node if line.cursor == line.tip else line.tip
    _require(node == tip or tree.leads_to(node, tip), "the move leaves its line before the tip")
    lines = state.lines.insert(state.line, replace(line, tip=tip, cursor=node))
    return replace(state, board=board_after(state.board, [moved.move]), tree=tree, lines=lines)


def board_after(board: Board, moves: list[Move]) -> Board:
    try:
        return apply_moves(board, moves)
    except IndexError:
        raise BadEventError("a move does not fit the board") from None


def _stand(state: State, name: str, node: int) -> State:
    line = _find(state, name)
    _require(state.tree.leads_to(node, line.tip), f"position {node} is not on the line")
    lines = state.lines.insert(name, replace(line, cursor=node))
    return replace(state, board=state.tree.board(node), line=name, lines=lines)


def _fork(state: State, kept: str | None) -> State:
    old = state.lines[state.line]
    _require(old.cursor != old.tip, "the line already ends where it stands")
    state = replace(state, lines=state.lines.insert(state.line, replace(old, tip=old.cursor)))
    if kept is not None:
        return _add(state, kept, LineState(old.tip, old.tip, state.seq))
    held = state.tree.children(old.tip) or any(line.tip == old.tip for line in state.lines.values())
    _require(bool(held), "no line keeps the old tip")
    return state


def _rename(state: State, old: str, new: str) -> State:
    state = _add(state, new, _find(state, old))
    return replace(
        state,
        line=new if state.line == old else state.line,
        lines=state.lines.remove(old),
        former_names=state.former_names.insert(old),
    )


def _find(state: State, name: str) -> LineState:
    _require(name in state.lines, f"there is no line {quote(name)}")
    return state.lines[name]


def _add(state: State, name: str, line: LineState) -> State:
    try:
        check_name(name)
    except InputError as error:
        raise BadEventError(error.message) from None
    _require(name not in state.lines, f"there is already a line {quote(name)}")
    return replace(state, lines=state.lines.insert(name, line))


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise BadEventError(otherwise)
