"""From the search's steps to the engine's moves, which have yet to be judged."""

from collections.abc import Iterable
from functools import cache

from ...board import Board, Move
from ...places import CELLS, HOME, PILES
from .bits import CARDS, CODES
from .native import Int
from .piles import Piles
from .position import CELL, Position
from .steps import take_step
from .store import PARENT, STEP, Store

_PLACES = (*PILES, HOME, HOME, *CELLS)  # by slot, `FOUNDATION`, or the number of a cell after it


def way_to(store: Store, node: Int) -> tuple[int, list[int]]:
    """A node's first ancestor, and the steps from there."""
    steps = []
    while store.nodes[node, PARENT]:
        steps.append(store.nodes[node, STEP])
        node = store.nodes[node, PARENT]
    return node, steps[::-1]


def write_line(piles: Piles, board: Board, steps: Iterable[int], empties_cells: bool) -> list[Move]:
    """The board's safe moves, and then the moves of these steps."""
    position = Position(piles, board)
    made: list[tuple[int, int, int, int]] = []
    position.made = made
    position.send_safe_cards()
    for step in steps:
        take_step(position, step)
        if empties_cells:
            position.empty_cells()
    return place_moves(board, made)


def place_moves(board: Board, made: Iterable[tuple[int, int, int, int]]) -> list[Move]:
    """Moves as `Position.move` takes them, with the cells and the cards of runs filled in."""
    source: Int
    target: Int
    count: Int
    piles = [list(pile) for pile in board.piles]
    cells, moves = [CODES[card] if card else 0 for card in board.cells], []
    for source, target, card, count in made:
        if source == CELL:
            source = cells.index(card)
            cells[source], source = 0, source + CELL + 2
        if target == CELL:
            target = cells.index(0)
            cells[target], target = card, target + CELL + 2
        if count == 1:
            move = _single_move(source << 12 | target << 6 | card)
        else:
            move = Move(
                PILES[source], PILES[target], tuple(piles[source][len(piles[source]) - count :])
            )
        if source < CELL:
            del piles[source][len(piles[source]) - count :]
        if target < CELL:
            piles[target] += move.cards
        moves.append(move)
    return moves


# Making a move costs more than finding it, and the same ones come up again and again.
@cache
def _single_move(packed: int) -> Move:
    return Move(_PLACES[packed >> 12], _PLACES[packed >> 6 & 63], (CARDS[packed & 63],))
