"""Par and its bound, held to a search of every legal move."""

import json
import random
from heapq import heappop, heappush
from itertools import count

import attrs
import pytest
from solver.endings import ending, random_rules

from cardlog.engine import (
    VARIANTS,
    IllegalMoveError,
    InputError,
    deal,
    decide,
    expand,
    legal_moves,
    play,
)
from cardlog.engine.board import apply_moves, unordered
from cardlog.engine.legality import is_won
from cardlog.engine.solver import Budget, as_single_moves, available_kernels, find_par, search
from cardlog.engine.solver.shortcuts import find_shortcuts
from support import ROOT, win

SHORTEST = list(map(json.loads, (ROOT / "tests/cases/shortest.jsonl").read_text().splitlines()))
KERNELS = available_kernels()
compiled_only = pytest.mark.skipif(len(KERNELS) < 2, reason="the kernel is not built")


def fewest_single_moves(board, most=1500):
    """A* that knows only that each card must go home; None if it meets `most` positions."""
    ties, seen = count(), set()
    cards = 52 * board.rules.decks
    waiting = [(0, 0, 0, 0, board)]
    while len(seen) < most:
        *_, cost, board = heappop(waiting)
        if is_won(board):
            return cost
        if unordered(board) not in seen:
            seen.add(unordered(board))
            for move in legal_moves(board):
                after, paid = apply_moves(board, [move]), cost + len(expand(board, move))
                heappush(waiting, (paid + cards - after.cards_home, -paid, next(ties), paid, after))
    return None


def small_wins(chance, rules, sizes, wanted):
    """Boards with a win, and the length of their shortest."""
    while wanted:
        board = ending(rules(), chance, chance.randint(*sizes))
        found = search(board, Budget(300)).moves
        if found and (fewest := fewest_single_moves(board)):
            wanted -= 1
            yield board, found, fewest


def known_win(variant, **house_rules):
    number, words = win(variant)
    start = board = deal(variant, number, house_rules=house_rules)
    moves = []
    for word in words:
        moves.append(decide(board, word))
        board = play(board, word)
    return start, moves


@pytest.mark.parametrize("seed", range(4))
def test_the_shortest_win_lies_between_the_bound_and_par(seed):
    chance, detours = random.Random(seed), 0
    for board, found, fewest in small_wins(
        chance, lambda: random_rules(chance, (2, 4), (0, 3)), (7, 12), 30
    ):
        detours += fewest > 52 * board.rules.decks - board.cards_home
        for kernel in KERNELS:
            for positions in (0, 5, 60, 200, 20_000 if kernel == "compiled" else 500):
                par = find_par(board, found, Budget(positions, kernel=kernel))
                assert par.at_least <= fewest <= par.single_moves, board
                assert par.single_moves == len(as_single_moves(board, par.moves))
                assert is_won(play(board, *par.moves))
            if kernel == "compiled" and board.rules.runs == "limited":
                assert par.is_shortest, board
    assert detours > 15


@compiled_only
def test_with_cells_to_spare_the_bound_for_two_decks_is_often_met_and_never_passed():
    chance, rules = random.Random(1), attrs.evolve(VARIANTS["bakers-two-deck"].rules, cells=12)
    exact = 0
    for _ in range(60):
        board = ending(attrs.evolve(rules, piles=5), chance, 44)
        if found := search(board, Budget(2000)).moves:
            quick, full = (find_par(board, found, Budget(size)) for size in (400, 20_000))
            assert quick.at_least <= full.single_moves, board
            exact += quick.at_least == full.single_moves
    assert exact > 10


@compiled_only
def test_a_bound_is_never_above_a_win_found_with_more_effort():
    """On boards too large for the search above, where layers overflow and budgets end."""
    chance, raised = random.Random(1), 0
    for _ in range(150):
        board = ending(random_rules(chance, (4, 8), (2, 6)), chance, chance.randint(20, 40))
        if found := search(board, Budget(2000)).moves:
            pars = [find_par(board, found, Budget(size)) for size in (0, 100, 500, 3000)]
            assert max(par.at_least for par in pars) <= min(par.single_moves for par in pars), board
            raised += pars[-1].at_least > pars[0].at_least
    assert raised > 20


@pytest.mark.parametrize("from_home", [False, True])
def test_doublet_cell_is_always_proven_shortest(from_home):
    chance, rules = random.Random(1), VARIANTS["doublet-cell"].rules

    def small():
        piles, cells = chance.randint(3, 5), chance.randint(0, 3)
        return attrs.evolve(rules, piles=piles, cells=cells, from_home=from_home)

    for board, _, fewest in small_wins(chance, small, (8, 11 if from_home else 15), 25):
        for kernel in KERNELS:
            found = search(board, Budget(kernel=kernel), shorten=True)
            assert found.at_least == fewest == found.single_moves == len(found.moves), board


@pytest.mark.parametrize("kernel", KERNELS)
def test_doublet_cell_meets_the_reference(kernel):
    rows = [row for row in SHORTEST if row["variant"] == "doublet-cell"]
    found = [
        search(deal("doublet-cell", row["deal"]), Budget(kernel=kernel), shorten=True)
        for row in rows
    ]
    assert [(one.at_least, one.single_moves) for one in found] == [
        (row["single_moves"],) * 2 for row in rows
    ]


@compiled_only
def test_freecell_stays_either_side_of_the_published_optima():
    pars, optima = [], []
    for row in [row for row in SHORTEST if row["variant"] == "freecell"][:12]:
        board = deal("freecell", row["deal"])
        par = find_par(board, search(board, Budget()).moves, Budget(15_000))
        assert par.at_least <= row["single_moves"] <= par.single_moves
        pars.append(par.single_moves)
        optima.append(row["single_moves"])
    assert sum(pars) < 1.03 * sum(optima)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_par_is_never_longer_than_the_line_it_is_given(variant, kernel):
    board, moves = known_win(variant)
    for positions in (1500 if kernel == "compiled" else 100, 30, 0):
        budget, before = Budget(positions, kernel=kernel), len(as_single_moves(board, moves))
        par = find_par(board, moves, budget)
        assert par.at_least <= par.single_moves <= before
        assert par.positions == budget.spent <= positions
        moves = par.moves


def test_a_line_without_its_waste_still_wins():
    board, moves = known_win("freecell")
    found = find_shortcuts(board, moves)
    tidy = list(moves)
    for shortcut in reversed(found):
        tidy[shortcut.start : shortcut.end] = shortcut.better
    saved = len(as_single_moves(board, moves)) - len(as_single_moves(board, tidy))
    assert is_won(play(board, *tidy))
    assert saved == sum(shortcut.saved for shortcut in found) > 0


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("variant", ["bakers-two-deck", "doublet-cell", "freecell"])
def test_a_stop_or_a_lack_of_memory_leaves_a_true_answer(variant, kernel):
    board, moves = known_win(variant)
    best = find_par(board, moves, Budget(3000)).single_moves
    stopped = find_par(board, moves, Budget(10**12, lambda: True, kernel=kernel))
    assert stopped.positions == 0
    sizes = [int(1.6**power) for power in range(20, 32)] if kernel == "compiled" else [0]
    cramped = [find_par(board, moves, Budget(1500, memory=size, kernel=kernel)) for size in sizes]
    for par in (stopped, *cramped):
        assert par.at_least <= best
        assert is_won(play(board, *par.moves))


def test_only_a_win_can_be_shortened():
    board, moves = known_win("freecell")
    with pytest.raises(InputError, match="does not win"):
        find_par(board, moves[:-1], Budget())
    with pytest.raises(IllegalMoveError):
        find_par(board, moves[1:], Budget())
    won = search(play(board, *moves), Budget(), shorten=True)
    assert (won.single_moves, won.is_shortest) == (0, True)
    assert not search(board, Budget()).is_shortest
