"""Finding the run lengths that fc-solve's `-sn` leaves out."""

from collections.abc import Sequence

import attrs

from ....engine import Board, Move, decide
from ....engine.board import apply_moves
from ....engine.legality import is_won, run_length
from ....engine.notation import ByPlace
from .left_out_moves import is_open

# How many moves the search may try, beyond one pass through the record.
BUDGET = 300_000

# The counts chosen so far, as a linked list: a move's index, its count, and the earlier ones.
_Chosen = tuple[int, int, "_Chosen"] | None


@attrs.frozen
class Found:
    """The requests with the best counts found, and whether better ones may exist."""

    requests: list[ByPlace]
    gave_up: bool


def search(board: Board, requests: Sequence[ByPlace]) -> Found:
    """Counts that win; failing that, the first counts that keep the most moves legal."""
    stack: list[tuple[int, Board, _Chosen]] = [(0, board, None)]
    seen: set[tuple[int, Board]] = set()
    best: _Chosen = None
    reached, left = -1, BUDGET + len(requests)
    while stack and left > 0:
        index, board, chosen = stack.pop()
        while index < len(requests):
            request, left = requests[index], left - 1
            if chosen and chosen[0] == index:
                request = _counted(request, chosen[1])
            elif is_open(board, request) and (counts := _counts(board, request)):
                if (index, board) not in seen:
                    seen.add((index, board))
                    stack += [(index, board, (index, count, chosen)) for count in counts]
                break
            move = decide(board, request)
            if not isinstance(move, Move):
                break
            board, index = apply_moves(board, (move,)), index + 1
        if index > reached:
            reached, best = index, chosen
        if index == len(requests) and is_won(board):
            best, stack = chosen, []
    counted = list(requests)
    while best:
        index, count, best = best
        counted[index] = _counted(counted[index], count)
    return Found(counted, gave_up=bool(stack))


def _counted(request: ByPlace, count: int) -> ByPlace:
    return ByPlace(request.source, request.target, count)


def _counts(board: Board, request: ByPlace) -> list[int]:
    """The legal lengths, the longest last."""
    lengths = range(1, run_length(board, board.cards_at(request.source)) + 1)
    return [n for n in lengths if isinstance(decide(board, _counted(request, n)), Move)]
