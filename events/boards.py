"""The second reducer: a path of the tree, folded into a board. It applies; it never judges."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from ..engine import Board
from ..engine.board import apply_moves, take_back
from .errors import BadEventError
from .history import History
from .tree import ROOT
from .types import Moved

_MOVE = attrgetter("move")


def board_at(history: History, node: int) -> Board:
    """The board at a node, in time proportional to its depth."""
    return _descend(history, history.start.board, ROOT, node)


def travel(history: History, board: Board, node: int, goal: int) -> Board:
    """The board at `goal`, given the one at `node`, in time proportional to their distance."""
    fork = history.tree.fork(node, goal)
    if fork != node:
        if history.tree.depth(node) > 2 * history.tree.depth(fork):
            return board_at(history, goal)
        for moved in reversed(history.moves(node, fork)):
            board = take_back(board, moved.move)
    return _descend(history, board, fork, goal)


def advance(board: Board, moves: Iterable[Moved]) -> Board:
    try:
        return apply_moves(board, map(_MOVE, moves))
    except IndexError:
        raise BadEventError("a move does not fit the board") from None


def _descend(history: History, board: Board, node: int, goal: int) -> Board:
    return advance(board, history.moves(goal, node))


def boards_at(
    history: History,
    nodes: Iterable[int],
    descend: Callable[[History, Board, int, int], Board] = _descend,
) -> dict[int, Board]:
    """The boards at these nodes and at every fork, passing each move of the tree once, in order.

    An audit passes its own `descend`, which judges the moves from one node to a later one.
    """
    stretches = history.tree.stretches
    stops = {*nodes, *(s.parent for s in stretches[1:]), *(s.last for s in stretches)} - {ROOT}
    waiting = sorted(stops, reverse=True)
    boards = {ROOT: history.start.board}
    for stretch in stretches:
        node = stretch.parent or ROOT
        while waiting and waiting[-1] <= stretch.last:
            goal = waiting.pop()
            boards[goal] = descend(history, boards[node], node, goal)
            node = goal
    return boards
