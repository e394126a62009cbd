"""The kernels: choosing one, its limits, and its guards."""

import _thread
import os
import subprocess
import sys
import threading
from itertools import accumulate, chain, count, repeat

import attrs
import pytest

from cardlog.engine import VARIANTS, Card, InputError, deal, legal_moves, play
from cardlog.engine.board import unordered
from cardlog.engine.deals import MAX_DEAL
from cardlog.engine.rare_deals import rare_deals
from cardlog.engine.solver import (
    Budget,
    Kernel,
    Verdict,
    available_kernels,
    choose_kernel,
    find_par,
    judge_deal,
    search,
    winnable_deals,
)
from cardlog.engine.solver.kernel import best_first

pytestmark = pytest.mark.skipif(
    len(available_kernels()) < 2 and not os.environ.get("CI"), reason="the kernel is not built"
)

TWO_DECK = deal("bakers-two-deck", 1)
LOST = deal("freecell", 11982)
ENDLESS = deal(
    "bakers-two-deck", 15, 7, house_rules={"empty-pile": "none", "build": "alternate-colours"}
)


def test_the_compiled_kernel_is_the_default_and_either_can_be_forced():
    assert available_kernels() == (Kernel.COMPILED, Kernel.PYTHON)
    for board in (deal("freecell", 1), deal("doublet-cell", 2217)):
        assert search(board, Budget()).kernel == "compiled"
        assert search(board, Budget(kernel="python")).kernel == "python"
    with pytest.raises(InputError, match="no kernel 'fast'"):
        choose_kernel("fast")


def test_the_source_takes_over_where_it_was_not_compiled_and_says_so_once():
    program = """
import sys
sys.modules["cardlog.engine.solver.kernel._compiled"] = None
from cardlog.engine import InputError, deal, solver
from cardlog.replays import solve
for _ in range(2):
    found = solve(deal("doublet-cell", 2217))
print(found.verdict, found.kernel)
try:
    solver.choose_kernel("compiled")
except InputError as error:
    print(error, error.hint)
"""
    command = [sys.executable, "-W", "always::UserWarning", "-c", program]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.stdout.startswith("winnable python\nthe solver was not compiled")
    assert "uv cache clean cardlog" in ran.stdout
    assert ran.stderr.count("the solver is slow, as it was not compiled. Install") == 1


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("rule", [{}, {"from-home": "yes"}, {"runs": "free"}, {"piles": 6}])
def test_with_a_limit_the_kernels_find_the_same_win(variant, rule):
    board = deal(variant, 3, house_rules=rule)
    found = [search(board, Budget(300, kernel=kernel), shorten=True) for kernel in Kernel]
    assert found[0] == found[1]


def test_both_kernels_dig_alike():
    for number in (*range(1, 40), 2217):
        for cells in (0, 4, 9):
            board = deal("doublet-cell", number, cells)
            assert search(board, Budget()) == search(board, Budget(kernel="python"))


@pytest.mark.parametrize("first", [1, 2**31 - 100, 2**32 - 100, MAX_DEAL - 200])
def test_both_kernels_scan_alike(first):
    found = [
        list(
            winnable_deals(
                "doublet-cell", first, first + 200, 8, house_rules={"piles": 7}, kernel=k
            )
        )
        for k in Kernel
    ]
    assert found[0] == found[1] != []


def test_only_deals_that_are_dug_out_can_be_scanned():
    for variant, last in (("freecell", 9), ("doublet-cell", MAX_DEAL + 1)):
        with pytest.raises(InputError):
            list(winnable_deals(variant, 1, last))


@pytest.mark.parametrize("cells", [1, 2, 3])
def test_every_rare_deal_can_be_won(cells):
    listed = rare_deals(VARIANTS["doublet-cell"], deal("doublet-cell", 1, cells).rules)
    assert {judge_deal("doublet-cell", n, cells, Budget()) for n in listed} == {Verdict.WINNABLE}
    assert not rare_deals(VARIANTS["freecell"], deal("freecell", 1, cells).rules)


def test_the_limit_counts_what_a_budget_has_already_spent():
    budget = Budget(100, spent=60)
    assert (search(LOST, budget).verdict, budget.spent) == (Verdict.UNKNOWN, 100)
    assert search(LOST, budget).positions == 100


def test_too_little_memory_never_gives_a_wrong_verdict():
    for board, verdict in ((LOST, Verdict.UNWINNABLE), (TWO_DECK, Verdict.WINNABLE)):
        sizes = (0, *(int(1.3**power) for power in range(40, 62)))
        found = [search(board, Budget(memory=size), shorten=size < 10**6).verdict for size in sizes]
        assert (found[0], found[-1], len(set(found))) == (Verdict.UNKNOWN, verdict, 2)


def test_stop_is_asked_during_the_search_and_its_errors_get_out():
    calls = count()
    found = search(ENDLESS, Budget(stop=lambda: next(calls) == 2))
    assert (found.verdict, found.positions) == (Verdict.UNKNOWN, 2048)
    for board in (ENDLESS, deal("doublet-cell", 2217)):
        with pytest.raises(ZeroDivisionError):
            search(board, Budget(stop=lambda: 1 / 0))


def test_a_stop_while_shortening_keeps_the_win():
    calls = count()
    assert search(TWO_DECK, Budget(stop=lambda: next(calls) > 1), shorten=True).moves


def test_an_error_in_stop_gets_out_of_shortening():
    with pytest.raises(ZeroDivisionError):
        find_par(TWO_DECK, search(TWO_DECK, Budget()).moves, Budget(stop=lambda: 1 / 0))


def test_other_threads_run_and_ctrl_c_ends_a_search():
    begun = threading.Lock()
    begun.acquire()
    interrupter = threading.Thread(target=lambda: (begun.acquire(), _thread.interrupt_main()))
    interrupter.start()
    # This `stop` runs no Python code, so only the kernel can let the thread in, or see the signal.
    stop = chain(map(type(begun).release, [begun]), repeat(False)).__next__
    with pytest.raises(KeyboardInterrupt) as raised:
        search(ENDLESS, Budget(stop=stop))
    interrupter.join()
    assert "search" in [entry.name for entry in raised.traceback]


def test_a_win_keeps_off_the_boards_to_avoid():
    board = deal("freecell", 1)
    avoid = [play(board, move) for move in legal_moves(board) if move.source in "1234"]
    found = search(board, Budget(), shorten=True, avoid=avoid)
    passed = map(unordered, accumulate(found.moves, play, initial=board))
    assert (found.kernel, found.verdict) == ("compiled", "winnable")
    assert set(passed).isdisjoint(map(unordered, avoid))
    everything = [play(board, move) for move in legal_moves(board)]
    assert search(board, Budget(), avoid=everything).verdict is Verdict.UNWINNABLE


def test_a_line_that_does_not_win_is_never_given(monkeypatch):
    write = best_first.write_line
    for part in (slice(1, None), slice(-1)):
        monkeypatch.setattr(best_first, "write_line", lambda *all, part=part: write(*all)[part])
        with pytest.raises(AssertionError, match="the solver's line"):
            search(deal("freecell", 1), Budget(kernel="python"))


@pytest.mark.parametrize(
    "change",
    [
        {"piles": TWO_DECK.piles[:-1]},
        {"piles": (*TWO_DECK.piles, ())},
        {"piles": ((Card("AS"),) * 300, *TWO_DECK.piles[1:])},
        {"cells": (Card("KS"),) * 8},
        {"foundations": ((14, 0),) * 4},
        {"foundations": ((1, 1),) * 4},
        {"foundations": (), "cells": (), "piles": ()},
    ],
)
def test_an_impossible_board_is_refused(change):
    with pytest.raises(InputError, match="cannot search"):
        search(attrs.evolve(TWO_DECK, **change), Budget())
