"""Which of the moves in a position can still win."""

from collections.abc import Hashable

from ...engine import Board, Move, legal_moves, solver
from ...engine.board import apply_moves, check_board, unordered
from ...engine.solver import Verdict
from .analysis import is_harmless
from .budgets import budget
from .time_limits import HINT_SECONDS, ShouldStop, deadline

_FIRST_POSITIONS = 4000


def can_be_won(
    board: Board, seconds: float = HINT_SECONDS, *, stop: ShouldStop | None = None
) -> Verdict:
    """Just the verdict, which gives no move away."""
    check_board(board)
    return solver.search(board, budget(stop=deadline(seconds, stop))).verdict


def move_verdicts(
    board: Board, seconds: float = HINT_SECONDS, *, stop: ShouldStop | None = None
) -> dict[Move, Verdict]:
    """For each legal move, whether the game can still be won after it. `seconds` is for them all.

    >>> board = read_game(bundled_games()["doublet-cell-loss"]).position(at=24).board
    >>> sorted(set(map(str, move_verdicts(board).values())))
    ['unwinnable', 'winnable']
    """
    over, here = deadline(seconds, stop), _key(board)
    check_board(board)
    boards, keys = {here: board}, {}
    for move in legal_moves(board):
        after = apply_moves(board, (move,))
        keys[move] = here if is_harmless(board, move, after) else _key(after)
        boards.setdefault(keys[move], after)
    found: dict[Hashable, Verdict] = {}
    # In rounds of ever larger budgets, so that one hard move cannot take all the time.
    positions, spent_in_full = _FIRST_POSITIONS, True
    while spent_in_full and not over():
        spent_in_full = False
        for key in [key for key in boards if key not in found]:
            solution = solver.search(boards[key], budget(positions, over))
            if solution.verdict is Verdict.UNKNOWN:
                spent_in_full |= solution.positions == positions
            elif key == here and solution.verdict is Verdict.UNWINNABLE:
                return dict.fromkeys(keys, Verdict.UNWINNABLE)
            else:
                found[key] = solution.verdict
                if solution.verdict is Verdict.WINNABLE:
                    found[here] = Verdict.WINNABLE
        positions *= 4
    return {move: found.get(key, Verdict.UNKNOWN) for move, key in keys.items()}


def _key(board: Board) -> Hashable:
    return unordered(board), board.foundations
