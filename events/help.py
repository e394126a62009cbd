"""Which moves a person had help with: those that the solver had shown them.

Boards are compared without the order of their cells and piles, so putting a card in another
empty place than the one shown is still taking the help.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import attrs

from ..engine import Board, Move, expand
from ..engine.board import apply_moves, unordered
from .state import State
from .types import Help, Hinted, Moved


class _Seen(NamedTuple):
    """The boards along some moves that were shown, numbered in order. Verdicts have just one."""

    boards: Mapping[Hashable, int]
    help: Help

    def covers(self, before: Hashable, after: Hashable) -> bool:
        if before not in self.boards:
            return False
        return len(self.boards) == 1 or self.boards.get(after, 0) > self.boards[before]


def with_help_marked(state: State, start: int, moves: Sequence[Moved]) -> list[Moved]:
    """Return the writer's moves from the node `start`, each with the help that they had."""
    tree, you, seen = state.tree, state.writer, list(_seen(state))
    if not (seen or tree.children(start)):
        return list(moves)
    marked, board = [], state.board_at(start)
    node: int | None = start
    for moved in moves:
        before, board = board, apply_moves(board, (moved.move,))
        node = node and tree.child(node, moved.move)
        helps = {one.help for one in seen if one.covers(_shape(before), _shape(board))}
        # The solver's line for someone else helps only those who follow it move for move.
        if node and any(by.solver for by in tree.plays(node)) and state.is_in_view(node):
            helps.add("solver")
        # A move that they had found by themselves stays theirs when the solver finds it too.
        if node and state.has_played(you, node):
            helps.discard("solver")
        marked.append(attrs.evolve(moved, help=min(helps)) if helps and not moved.auto else moved)
    return marked


def _seen(state: State) -> Iterator[_Seen]:
    for what, by in state.shown:
        if state.people.same(by, state.writer.signature):
            board = state.board_at(what.on)
            if isinstance(what, Hinted):
                yield _Seen(_boards_along(board, (what.move,)), "hint")
            else:
                yield _Seen(_boards_along(board, what.moves), "solver" if what.moves else "hint")
    for stretch in state.tree.stretches():
        by, solver = stretch.author
        if solver and stretch.moves and state.may_change(by, state.writer.signature):
            moves = tuple(moved.move for moved in stretch.moves)
            yield _Seen(_boards_along(stretch.board, moves), "solver")


@lru_cache(256)
def _boards_along(board: Board, moves: tuple[Move, ...]) -> Mapping[Hashable, int]:
    """With those inside each run, since a player may carry it card by card."""
    boards = {_shape(board): 0}
    for move in moves:
        for single in expand(board, move):
            board = apply_moves(board, (single,))
            boards.setdefault(_shape(board), len(boards))
    return boards


def _shape(board: Board) -> Hashable:
    return unordered(board), board.foundations
