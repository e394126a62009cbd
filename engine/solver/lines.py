"""A kernel only proposes a line. Here the ordinary rules judge it, and count it."""

from collections.abc import Iterable, Iterator

from ..board import Board, Move, ScratchBoard, apply_moves
from ..legality import check_move, is_won
from ..moves import expand


def check_line(board: Board, moves: Iterable[Move]) -> ScratchBoard:
    """Where the solver's moves lead. An illegal one is a fault of the solver's."""
    scratch = ScratchBoard(board)

    def judged() -> Iterator[Move]:
        for move in moves:
            if refusal := check_move(scratch, move):
                raise AssertionError(f"the solver's line is illegal: {refusal.message}")
            yield move

    scratch.apply(judged())
    return scratch


def check_win(board: Board, moves: Iterable[Move]) -> None:
    if not is_won(check_line(board, moves)):
        raise AssertionError("the solver's line does not win")


def as_single_moves(board: Board, moves: Iterable[Move]) -> list[Move]:
    """A legal line with each run carried card by card: the unit in which lengths are compared."""
    singles = []
    for move in moves:
        singles += expand(board, move) if move.count > 1 else [move]
        board = apply_moves(board, (move,))
    return singles
