"""The claims about length, held on real deals to a search that leaves no move out."""

from heapq import heappop, heappush
from itertools import accumulate

import pytest

from cardlog.engine import deal, play
from cardlog.engine.solver import Budget, available_kernels, search


def fewest_moves(board, most=200_000):
    """A* over every single move; None if it meets `most` positions.

    It knows only that each card goes home, and that with one deck a card which covers a lower one
    of its suit moves before that.
    """
    rules = board.rules

    def estimate(piles, cells):
        covering = (
            any(under.suit is card.suit and under.rank < card.rank for under in pile[:at])
            for pile in piles
            for at, card in enumerate(pile)
        )
        return len(cells) + sum(map(len, piles)) + (sum(covering) if rules.decks == 1 else 0)

    def starts_pile(card, from_cell):
        return {"any": True, "kings": card.rank == 13, "from-cell": from_cell}[rules.empty_pile]

    def moves(piles, cells, home):
        taken = [(c, piles, cells[:at] + cells[at + 1 :]) for at, c in enumerate(cells)]
        for at, pile in enumerate(piles):
            if pile:
                taken.append((pile[-1], (*piles[:at], pile[:-1], *piles[at + 1 :]), cells))
        for card, left, held in taken:
            if (wants := (card.suit, card.rank - 1)) in home:
                others = list(home)
                others.remove(wants)
                yield left, held, (*others, (card.suit, card.rank))
            if len(held) < rules.cells:
                yield left, (*held, card), home
            for at, pile in enumerate(left):
                if rules.builds_on(card, pile[-1]) if pile else starts_pile(card, held != cells):
                    yield (*left[:at], (*pile, card), *left[at + 1 :]), held, home

    home = tuple((suit, top) for suit, tops in enumerate(board.foundations) for top in tops)
    waiting, seen = [(0, 0, (board.piles, tuple(filter(None, board.cells)), home))], {}
    while len(seen) < most:
        _, cost, state = heappop(waiting)
        if not any(state[0]) and not state[1]:
            return -cost
        for after in moves(*state):
            after = tuple(tuple(sorted(part)) for part in after)
            if 1 - cost < seen.get(after, 999):
                seen[after] = 1 - cost
                heappush(waiting, (1 - cost + estimate(*after[:2]), cost - 1, after))
    return None


@pytest.mark.parametrize(("number", "cells"), [(801916, 4), (1679065, 2)])
def test_doublet_cell_has_no_shorter_win(number, cells):
    board = deal("doublet-cell", number, cells)
    fewest = fewest_moves(board)
    for kernel in available_kernels():
        found = search(board, Budget(kernel=kernel), shorten=True)
        assert (found.at_least, found.single_moves) == (fewest, fewest)


def test_a_card_may_have_to_be_parked_before_it_is_in_the_way():
    """The search above finds 79 too, but takes long."""
    assert search(deal("doublet-cell", 94145), Budget(), shorten=True).single_moves == 79


@pytest.mark.parametrize(
    ("variant", "left"),
    [("freecell", 35), ("bakers-game", 50), ("seahaven", 50), ("eight-off", 40)],
)
def test_nor_do_positions_of_other_games_that_are_proven(variant, left):
    compared = 0
    for number in (1, 2, 3):
        board = deal(variant, number)
        line = search(board, Budget(200), shorten=True).moves
        for late in list(accumulate(line, play, initial=board))[-left:][:1] if line else ():
            found = search(late, Budget(2000), shorten=True)
            if found.is_shortest and (fewest := fewest_moves(late, 10_000)):
                assert found.single_moves == fewest, late
                compared += 1
    assert compared
