"""Verdicts on numbered deals, and picking deals that can be won."""

import json
import subprocess
import sys

import pytest

from cardlog.engine import VARIANTS, InputError, RefusedError, Status, deal, play, status
from cardlog.engine.solver import Budget, grade, judge_deal, search
from cardlog.replays import Verdict, solve
from cardlog.replays.solving import pick_deal as winnable
from cardlog.replays.solving.pick_deal import cannot_be_won, listed_deals, pick_deal
from support import TESTS

KNOWN = json.loads((TESTS / "cases" / "verdicts.json").read_text())


def test_every_listed_doublet_cell_deal_is_won():
    listed = listed_deals()
    assert len(set(listed)) == 288
    assert [number for number in listed if number <= 100_000] == KNOWN["doublet-cell"]["winnable"]
    for number in listed:
        board = deal("doublet-cell", number)
        assert status(play(board, *solve(board).moves)) is Status.WON


@pytest.mark.parametrize(("cells", "wins"), [(4, 4), (6, 131)])
def test_doublet_cell_wins_among_ten_thousand_deals(cells, wins):
    verdicts = [judge_deal("doublet-cell", n, cells, Budget()) for n in range(1, 10_001)]
    assert verdicts.count(Verdict.WINNABLE) == wins
    assert Verdict.UNKNOWN not in verdicts


def test_bakers_game_verdicts():
    for number in range(1, 15):
        lost = number in KNOWN["bakers-game"]["unwinnable"]
        verdict = judge_deal("bakers-game", number, None, Budget(100_000))
        assert verdict is (Verdict.UNWINNABLE if lost else Verdict.WINNABLE), number


@pytest.mark.parametrize(
    ("number", "verdict"), [(11982, "unwinnable"), (1941, "winnable"), (98714, "winnable")]
)
def test_famous_freecell_deals(number, verdict):
    assert search(deal("freecell", number), Budget(100_000)).verdict == verdict


@pytest.mark.parametrize(
    ("variant", "cells"), [*((name, None) for name in VARIANTS), ("doublet-cell", 5)]
)
def test_a_picked_deal_can_be_won(variant, cells):
    number = pick_deal(variant, cells, winnable=True)
    assert judge_deal(variant, number, cells, Budget()) is Verdict.WINNABLE


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
@pytest.mark.parametrize("variant", ["doublet-cell", "bakers-two-deck"])
def test_a_new_game_has_the_difficulty_that_was_asked_for(cli, variant, difficulty):
    assert cli(f"new {variant} --difficulty {difficulty}").status == 0
    (found,) = cli("solve --grade --json").json
    assert (found["verdict"], found["difficulty"]) == ("winnable", difficulty)


def test_the_list_of_easy_deals_agrees_with_the_grader():
    listed = listed_deals("easy-bakers-two-deck")
    for number in [*range(1, 12), *listed[::20]]:
        is_easy = grade(deal("bakers-two-deck", number)).difficulty == "easy"
        assert is_easy == (number in listed), number


@pytest.mark.parametrize("rest", ["tough", "easy --deal 1", "easy --any"])
def test_a_bad_difficulty_starts_no_game(cli, library, rest):
    assert (cli(f"new freecell --difficulty {rest}").status, list(library.games())) == (2, [])


def test_picking_gives_up_when_no_deal_can_be_won(monkeypatch):
    monkeypatch.setattr(winnable, "SEARCH_SECONDS", 0.02)
    with pytest.raises(RefusedError, match="no deal of Doublet Cell with 0 cells"):
        pick_deal("doublet-cell", 0, winnable=True)


def test_picking_checks_the_variant_and_cells():
    for variant, cells in (("spider", None), ("eight-off", 2)):
        with pytest.raises(InputError):
            pick_deal(variant, cells, winnable=False)


def test_blind_and_listed_picks_do_not_load_the_solver():
    program = """
import sys
from cardlog.replays.solving.pick_deal import pick_deal
pick_deal("freecell", winnable=False), pick_deal("doublet-cell", winnable=True)
sys.exit("cardlog.engine.solver" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_only_a_quick_proof_calls_a_deal_lost():
    assert cannot_be_won("doublet-cell", 1)
    assert cannot_be_won("bakers-game", 1, 0)
    assert not cannot_be_won("doublet-cell", 2217)
    assert cannot_be_won("freecell", 11982)
