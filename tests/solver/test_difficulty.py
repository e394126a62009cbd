"""Grades, which must not change from one machine or release to the next without notice."""

from cardlog.engine import deal, play
from cardlog.engine.solver import Budget, Grade, available_kernels, grade, search
from cardlog.engine.solver.kernels import load
from cardlog.replays.solving.pick_deal import listed_deals


def test_grades_are_the_same_everywhere():
    two_deck = [grade(deal("bakers-two-deck", number)).wins for number in range(1, 7)]
    doublet = [grade(deal("doublet-cell", number)).wins for number in listed_deals()[:6]]
    assert (two_deck, doublet) == ([1, 0, 0, 1, 2, 1], [1, 4, 10, 20, 3, 4])


def test_the_player_plays_alike_compiled_or_not():
    players = [load(kernel).Player(deal("freecell", 5), 3000) for kernel in available_kernels()]
    tries = [[player.wins() for _ in range(12)] for player in players]
    assert tries[0] == tries[-1]
    assert set(tries[0]) == {True, False}


def test_a_lost_deal_is_never_won_and_an_all_but_won_one_always():
    assert grade(deal("freecell", 11982)) == grade(deal("doublet-cell", 1)) == Grade(0)
    board = deal("freecell", 1)
    assert grade(play(board, *search(board, Budget()).moves[:-2])) == Grade(20)


def test_a_grade_gives_its_reason():
    assert [Grade(wins).difficulty for wins in (1, 5, 6)] == ["medium", "medium", "easy"]
    assert Grade(0).text == (
        "Hard: a careful but fallible player, who takes nothing back, wins none of 20 tries."
    )
