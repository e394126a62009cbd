"""Budgets, hints, and finding the move that lost."""

import math
import random

import attrs
import pytest

from cardlog.engine import IllegalMoveError, InputError, Status, deal, legal_moves, play, status
from cardlog.engine import solver as engine_solver
from cardlog.engine.solver import Budget, as_single_moves, search
from cardlog.replays import Analysis, Hint, Solution, Verdict, analyze, hint, solve
from support import layout

TWO_DECK = deal("bakers-two-deck", 1)
DOUBLET = deal("doublet-cell", 2217)


def astray(start, seed):
    """Part of a win, then random moves."""
    chance = random.Random(seed)
    moves = list(search(start, Budget()).moves[: chance.randrange(20)])
    board = play(start, *moves)
    while len(moves) < 30 and (choices := list(legal_moves(board))):
        moves.append(chance.choice(choices))
        board = play(board, moves[-1])
    return moves


def test_solve_is_repeatable_and_shortens_its_win():
    found = solve(TWO_DECK)
    assert found == solve(TWO_DECK)
    assert status(play(TWO_DECK, *found.moves)) is Status.WON
    assert len(found.moves) < len(as_single_moves(TWO_DECK, search(TWO_DECK, Budget()).moves))


def test_each_budget_ends_in_unknown():
    assert solve(TWO_DECK, positions=5) == Solution(Verdict.UNKNOWN, (), 5)
    assert solve(DOUBLET, positions=5) == Solution(Verdict.UNKNOWN, (), 5)
    assert solve(TWO_DECK, 1e-9).verdict is Verdict.UNKNOWN
    assert solve(TWO_DECK, math.inf, stop=lambda: True).verdict is Verdict.UNKNOWN
    assert search(deal("freecell", 11982), Budget(memory=100_000)).verdict is Verdict.UNKNOWN


@pytest.mark.parametrize("seconds", [0, -1, math.nan])
def test_bad_time_limits_are_refused(seconds):
    for ask in (solve, hint, lambda board, seconds: analyze(board, [], seconds)):
        with pytest.raises(InputError, match="seconds"):
            ask(DOUBLET, seconds)


def test_other_bad_questions_are_refused():
    with pytest.raises(InputError, match="positions"):
        solve(DOUBLET, positions=0)
    with pytest.raises(InputError, match="deck is wrong"):
        solve(layout("freecell", "AS | KD"))
    with pytest.raises(IllegalMoveError):
        analyze(DOUBLET, solve(DOUBLET).moves[5:])


@pytest.mark.parametrize(("variant", "number"), [("doublet-cell", 2217), ("bakers-game", 1)])
def test_following_hints_wins_without_repeating_a_position(variant, number, monkeypatch):
    # Longer lines wander more, so this is the harder case as well as the quicker.
    monkeypatch.setattr("cardlog.engine.solver.par._limit", lambda *_: 0)
    monkeypatch.setattr("cardlog.replays.solving.analysis._shortened", lambda _, win, *__: win)
    board, played, seen = deal(variant, number), [], set()
    while (found := hint(board, math.inf, played=played)).move:
        played.append(found.move)
        board = play(board, found.move)
        position = frozenset(board.piles), board.foundations
        assert position not in seen
        assert len(played) < 200
        seen.add(position)
    assert (status(board), found) == (Status.WON, Hint(Verdict.WINNABLE))


def test_a_hint_without_a_win():
    assert hint(deal("doublet-cell", 1)) == Hint(Verdict.UNWINNABLE)
    board = deal("freecell", 11982)
    guess = hint(board, stop=lambda: True)
    assert (guess.verdict, guess.moves_left) == (Verdict.UNKNOWN, None)
    assert guess.move in legal_moves(board)


@pytest.mark.parametrize("seed", range(10))
def test_analyze_agrees_with_solving_every_position(seed):
    moves = astray(DOUBLET, seed)
    boards = [play(DOUBLET, *moves[:at]) for at in range(len(moves) + 1)]
    lost = [solve(board).verdict for board in boards].index(Verdict.UNWINNABLE)
    found = analyze(DOUBLET, moves)
    assert (found.last_winnable, found.first_unwinnable, found.losing_move) == (
        lost - 1,
        lost,
        lost,
    )
    assert status(play(boards[lost - 1], *found.rescue)) is Status.WON


def test_analyze_without_a_losing_move():
    hopeless, win = deal("doublet-cell", 1), solve(DOUBLET).moves
    assert analyze(hopeless, [next(legal_moves(hopeless))]) == Analysis(
        None, 0, (), solve(hopeless).why
    )
    assert analyze(DOUBLET, win) == Analysis(len(win), None)
    assert analyze(DOUBLET, win[:9]) == Analysis(9, None, solve(play(DOUBLET, *win[:9])).moves)
    assert analyze(DOUBLET, win[:9], stop=lambda: True) == Analysis(None, None)


def test_analyze_gives_a_range_round_what_it_cannot_decide(monkeypatch):
    moves = astray(DOUBLET, 0)
    lost = analyze(DOUBLET, moves).losing_move
    hard = {play(DOUBLET, *moves[:at]) for at in range(lost, len(moves))}

    def short_of_memory(board, budget, **options):
        return search(board, attrs.evolve(budget, limit=0) if board in hard else budget, **options)

    monkeypatch.setattr(engine_solver, "search", short_of_memory)
    found = analyze(DOUBLET, moves)
    assert (found.last_winnable, found.losing_move) == (lost - 1, None)
    assert lost < found.first_unwinnable <= len(moves)
