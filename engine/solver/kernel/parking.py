"""The moves of a game that is dug out, by A* search.

A win costs its lifts, and a move for each card that is parked: put on an empty pile to free its
cell. The `Digger` knows the lifts to come, so only the parking has to be searched. As `steps.py`
shows, a lift can wait until a card under it goes home or is parked, or until it is parked itself.
That may be long before it is in the way, as by then no cell may be free to pass through.

No shortest win lifts the last card of a pile. Had that card stayed, whichever was parked in its
place could have had its cell, and one move would make up the difference once either went home.
"""

from heapq import heappop, heappush
from typing import NamedTuple

from ...board import Board, Move
from ..budget import OutOfBudgetError
from .bits import ALL_CARDS, CODES, bit, first, size
from .digging import STRANDED, Digger
from .line import place_moves
from .native import Cards
from .position import CELL, COUNT, FOUNDATION, SOURCE, TARGET

_Way = tuple[tuple[int, bool], ...]  # cards, and whether each was parked or went home


class Site(NamedTuple):
    """A position. Any card that is in none of these sets is parked."""

    home: int
    lying: int
    in_cells: int
    needed: int  # the cards that would still lie if none had been lifted early


def dig_line(digger: Digger, board: Board, shortest: bool) -> list[Move]:
    """Moves that get most cards home, for a digger that has run; the fewest, if `shortest`.

    Raises `OutOfBudgetError`.
    """
    in_cells = sum([bit(CODES[card]) for card in board.cells if card])
    start = Site(digger.home, digger.lying, in_cells, digger.lying)
    stranded = digger.toll(digger.home, digger.lying) // STRANDED
    # Among equal estimates, the site with fewest cards out comes first.
    waiting: list[tuple[int, int, int, Site, _Way]] = [(0, 0, 0, start, ())]
    costs = {start: 0}
    with digger.meter:
        while waiting and (not shortest or digger.meter.spend()):
            _, _, cost, site, way = heappop(waiting)
            if size(ALL_CARDS & ~site.home) == stranded:
                return _write_way(board, way)
            for card, paid, after in _ways_on(digger, site) if cost == costs[site] else ():
                if (toll := digger.toll(after.home, after.needed)) < 0:
                    raise OutOfBudgetError
                if toll // STRANDED == stranded and cost + paid < costs.get(after, 999):
                    costs[after], out = cost + paid, size(ALL_CARDS & ~after.home)
                    # Each card that was lifted early may be one of the lifts in the toll.
                    to_come = max(toll - size(after.needed & ~after.lying), 0)
                    estimate = cost + paid + to_come if shortest else 0
                    longer = (*way, (card, after.home == site.home))
                    heappush(waiting, (estimate, out, cost + paid, after, longer))
    raise OutOfBudgetError


def _ways_on(digger: Digger, site: Site) -> list[tuple[int, int, Site]]:
    """Each card that can go home or be parked, what that costs, and where it leads."""
    home: Cards = site.home
    lying: Cards = site.lying
    in_cells: Cards = site.in_cells
    free, cards, found = digger.cells - size(in_cells), digger.choices(home, lying), []
    parked = ALL_CARDS & ~(home | lying | in_cells)
    has_empty_pile = cards and size(digger.bottoms & lying | parked) < digger.slots
    while cards:
        card, cards = first(cards), cards & cards - 1
        covers, gone = digger.above[card, 0] & lying, digger.above[card, 0] | bit(card)
        if size(covers) <= free:
            held = (in_cells | covers) & ~bit(card)
            after = Site(home | bit(card), lying & ~gone, held, site.needed & ~gone)
            found.append((card, size(covers), after))
        if not covers:
            return found
    cards = in_cells | lying & ~digger.bottoms if has_empty_pile else 0
    while cards:
        card, cards = first(cards), cards & cards - 1
        lifted = (digger.above[card, 0] | bit(card)) & lying
        if size(lifted) <= free:
            held = (in_cells | lifted) & ~bit(card)
            found.append((card, size(lifted) + 1, Site(home, lying & ~lifted, held, site.needed)))
    return found


def _write_way(board: Board, way: _Way) -> list[Move]:
    piles, made = [[CODES[card] for card in pile] for pile in board.piles], []
    for card, is_parked in way:
        source = next((slot for slot, pile in enumerate(piles) if card in pile), CELL)
        while source < CELL and card in piles[source]:
            lifted = piles[source].pop()
            made.append((lifted, source, CELL if is_parked or lifted != card else FOUNDATION))
        if is_parked:
            made.append((card, CELL, piles.index([])))
            piles[piles.index([])].append(card)
        elif source == CELL:
            made.append((card, CELL, FOUNDATION))
    noted = [
        card | source << SOURCE | target << TARGET | 1 << COUNT for card, source, target in made
    ]
    return place_moves(board, noted)
