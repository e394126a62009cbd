"""Holding a review's mark to the rules, as far as that takes no search."""

from collections.abc import Iterable

from ..engine import Board, InputError, Move, RefusedError, expand, play
from ..engine.legality import is_won
from .commands import AddMark
from .state import State
from .types import Marked


def judge_mark(state: State, command: AddMark) -> Marked:
    """Raises unless the better moves win, or reach the same board in fewer single moves."""
    tree, node, since = state.tree, command.node, command.since
    if node == since or node not in tree or not tree.leads_to(since, node):
        raise InputError("a mark needs some moves of a line")
    start = tree.board(since)
    end, singles = _count_singles(start, command.better)
    if command.mark == "losing":
        if tree.parent(node) != since or not is_won(end):
            raise RefusedError("a losing move is marked only with a win from just before it")
        return Marked(node, since, command.mark)
    goal, played = _count_singles(start, (tree.moved(to).move for to in tree.path(node, since)))
    if end != goal or singles >= played:
        raise RefusedError("moves are marked as wasted only with a shorter way to the same board")
    return Marked(node, since, command.mark, played - singles)


def _count_singles(board: Board, moves: Iterable[Move]) -> tuple[Board, int]:
    count = 0
    for move in moves:
        before, board = board, play(board, move)
        count += len(expand(before, move))
    return board, count
