"""From the search's steps to the engine's moves, which have yet to be judged."""

from collections.abc import Iterable
from functools import lru_cache

from ...board import Board, Move
from ...places import CELLS, HOME, PILES
from .bits import CARDS, CODES
from .native import Int
from .position import CELL, COUNT, SOURCE, SUITS, TARGET, Position
from .steps import take_step
from .store import PARENT, STEP, Store


def way_to(store: Store, node: Int) -> tuple[int, list[int]]:
    """A node's first ancestor, and the steps from there."""
    steps = []
    while store.nodes[node, PARENT]:
        steps.append(store.nodes[node, STEP])
        node = store.nodes[node, PARENT]
    return node, steps[::-1]


def write_line(start: Position, board: Board, steps: list[int], empties_cells: bool) -> list[Move]:
    """The safe moves of a board, which is `start`, and then the moves of these steps."""
    made: list[int] = []
    position = Position(start.piles)
    position.copy(start)
    position.made = made
    position.send_safe_cards()
    for step in steps:
        take_step(position, step)
        if empties_cells:
            position.empty_cells()
    return place_moves(board, made)


def place_moves(board: Board, made: Iterable[int]) -> list[Move]:
    """Noted moves as the engine's, each through the right cell."""
    move: Int
    cell: Int
    cells, moves = [CODES[card] if card else 0 for card in board.cells], []
    for move in made:
        cell = 0
        if move >> SOURCE & 15 == CELL:
            cell = cells.index(move & 63)
            cells[cell] = 0
        elif move >> TARGET & 15 == CELL:
            cell = cells.index(0)
            cells[cell] = move & 63
        moves.append(_read_move(move << 4 | cell))
    return moves


# Making a move costs more than finding it, and the same ones come up again and again.
@lru_cache(maxsize=2**16)
def _read_move(placed: Int) -> Move:
    at: Int
    move: Int = placed >> 4
    places, cards = (*PILES, CELLS[placed & 15], HOME), [CARDS[move & 63]]
    for at in range((move >> COUNT & 15) - 1):
        cards.append(CARDS[16 * (move >> SUITS + 2 * at & 3) + (move & 15) - at - 1])
    return Move(places[move >> SOURCE & 15], places[move >> TARGET & 15], tuple(cards))
