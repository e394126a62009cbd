"""Where undo and redo land. A turn is a move, with the automatic moves that it set off."""

from collections.abc import Iterator

from ..engine import InputError, RefusedError
from ..engine.wording import plural
from .state import State
from .tree import ROOT


def back(state: State, count: int) -> int:
    """The node that is `count` turns back. Raises if there is none."""
    return _go(state, "undo", count, _turns_back(state))


def ahead(state: State, count: int) -> int:
    """The node that is `count` turns further along the line. Raises if there is none."""
    return _go(state, "redo", count, _turns_ahead(state))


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


def _go(state: State, verb: str, count: int, turns: Iterator[int]) -> int:
    possible = 0
    for possible, node in enumerate(turns, 1):
        if possible == count:
            return node
    if not possible:
        where = "the deal" if verb == "undo" else f"the tip of line {state.line}"
        raise RefusedError(f"nothing to {verb}: this is {where}", _what_is_possible(state))
    if count < 1:
        raise InputError(f"cannot {verb} {count} moves", "Give a number from 1 up.")
    raise RefusedError(
        f"cannot {verb} {count:,} moves", f"You can {verb} {plural(possible, 'move')} at most."
    )


def _what_is_possible(state: State) -> str:
    options = {
        "make a move": True,
        "undo": state.cursor != ROOT,
        "redo": state.cursor != state.tip,
        "switch to another line": len(state.lines) > 1,
    }
    return f"You can {', or '.join(option for option, possible in options.items() if possible)}."
