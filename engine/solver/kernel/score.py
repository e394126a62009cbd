"""How far from a win a position looks."""

import cython

from .bits import LANE, bit, first, lower_in_suit, size
from .native import Cards, Int
from .piles import HELD, LEADER, NEAR, SCORE, Piles
from .position import Position
from .weights import Weights


@cython.cfunc
def score_position(position: Position, piles: Piles, weights: Weights) -> Int:
    """The sum of the `weights` that apply, but for those that depend on the search."""
    return score_layout(position, piles, weights) + score_digging(position, piles, weights)


@cython.cfunc
def score_layout(position: Position, piles: Piles, weights: Weights) -> Int:
    score, room = 0, position.free_cells()
    for slot in range(piles.slots):
        score += piles.rows[position.layout[slot], SCORE]
        room += piles.takes_any & (position.layout[slot] == 0)
    score += weights.no_room * (room < 1) + weights.room_1 * (room < 2)
    score += weights.room_2 * (room < 3) + weights.room_3 * (room < 4)

    cards = position.in_cells
    while cards:
        card, cards = first(cards), cards & cards - 1
        home = position.lower if position.higher & bit(card) else position.higher
        each = weights.card + weights.cell + weights.cell_rank * (card & 15)
        each += weights.cell_wait * (size(lower_in_suit(card) & ~home) + 1)
        score += each * (1 + (position.twice_in_cells >> card & 1))

    lower = position.lower
    level = lower & lower >> 16 & lower >> 32 & lower >> 48 & LANE
    return score + weights.uneven * (size(lower) - 4 * size(level))


@cython.cfunc
def score_digging(position: Position, piles: Piles, weights: Weights) -> Int:
    """What it costs to reach the cards that the foundations want, and those that could hold others.

    Each round looks one card deeper into every pile, and charges for what is still out of reach.
    """
    buried = _in_any_pile(position, piles, HELD) & ~position.in_cells
    wanted, leaders = position.wanted(), _in_any_pile(position, piles, LEADER)
    wanted, wanted_next = wanted & buried, wanted << 1 & ~wanted & buried
    score = 0
    for depth in range(8):
        near = _in_any_pile(position, piles, NEAR + depth)
        score += weights.dig * size(wanted & ~near) + weights.dig_next * size(wanted_next & ~near)
        if depth < 4:
            homeless = ~piles.guests(near)
            score += weights.dig_near * size(wanted & ~near)
            score += weights.cell_dig * size(position.in_cells & homeless)
            score += weights.run_dig * size(leaders & homeless)
    return score


@cython.cfunc
def _in_any_pile(position: Position, piles: Piles, column: Int) -> Cards:
    cards = 0
    for slot in range(10):
        cards |= piles.rows[position.layout[slot], column]
    return cards
