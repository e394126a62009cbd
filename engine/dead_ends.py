"""Dead ends: positions with moves left, from which no card can ever go home again."""

from .board import Board
from .legality import goes_home
from .moves import Status, status

MOST_POSITIONS = 200


def is_dead_end(board: Board, positions: int = MOST_POSITIONS) -> bool:
    """Whether moves remain, but a search of this many positions proves that none leads home.

    True is a proof. False may also mean that the search was too short.
    """
    if board.rules.from_home and board.cards_home:
        return False  # a card that can come back can go home again, and that is not searched
    reach = board.cells.count(None) + 1
    near = (*filter(None, board.cells), *(card for pile in board.piles for card in pile[-reach:]))
    if any(goes_home(board, card) for card in near) or status(board) is not Status.PLAYING:
        return False
    # Every board that is shown gets asked, and most are spared loading the solver.
    from .solver import Budget, is_stuck

    return is_stuck(board, Budget(positions))
