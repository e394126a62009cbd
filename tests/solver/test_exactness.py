"""The solver's short cuts, held to the engine's own moves."""

import math
import random

import attrs
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from solver.endings import ending, random_rules

from cardlog.engine import (
    Build,
    EmptyPile,
    Rules,
    Runs,
    Status,
    deal,
    expand,
    legal_moves,
    play,
    safe_moves,
    status,
)
from cardlog.engine.board import apply_moves, unordered
from cardlog.engine.dead_ends import is_dead_end
from cardlog.engine.solver import Budget, Verdict, available_kernels, guess, search
from cardlog.engine.solver.kernels import load, weights
from support import WINS, boards, layout


def wins_unpruned(board, most=math.inf):
    """Try every legal move of every position; None if there are more than `most`."""
    seen, waiting = {board}, [board]
    while waiting:
        board = waiting.pop()
        if status(board) is Status.WON:
            return True
        if len(seen) > most:
            return None
        new = {apply_moves(board, [move]) for move in legal_moves(board)} - seen
        seen |= new
        waiting += sorted(new, key=lambda board: board.cards_home)
    return False


def verdicts_of(board, limit=None):
    """What the kernels say."""
    return {search(board, Budget(limit, kernel=kernel)).verdict for kernel in available_kernels()}


def settled(board):
    return play(board, *safe_moves(board))


@pytest.mark.parametrize("decks", [1, 2])
@pytest.mark.parametrize("empty_pile", EmptyPile)
@pytest.mark.parametrize("build", Build)
def test_verdicts_equal_an_unpruned_search(decks, build, empty_pile):
    chance, verdicts = random.Random(f"{decks} {build} {empty_pile}"), set()
    for _ in range(30):
        piles = chance.randint(1, 3)
        rules = Rules(decks, piles, chance.randint(0, 2), build, empty_pile, chance.random() < 0.5)
        rules = attrs.evolve(rules, runs=chance.choice(list(Runs)))
        board = ending(rules, chance, chance.randint(6, 11))
        expected = Verdict.WINNABLE if wins_unpruned(board) else Verdict.UNWINNABLE
        assert verdicts_of(board) == {expected}, board
        verdicts.add(expected)
    assert len(verdicts) == 2


@pytest.mark.parametrize("decks", [1, 2])
@pytest.mark.parametrize("build", Build)
def test_so_do_verdicts_when_cards_come_back_from_home(decks, build):
    chance, verdicts = random.Random(f"{decks} {build}"), set()
    for _ in range(40):
        empty_pile, runs = chance.choice(list(EmptyPile)), chance.choice(list(Runs))
        rules = Rules(decks, 2, chance.randint(0, 1), build, empty_pile, True, True, runs)
        board = ending(rules, chance, chance.randint(4, 9))
        if (wins := wins_unpruned(board, most=400)) is not None:
            expected = Verdict.WINNABLE if wins else Verdict.UNWINNABLE
            assert verdicts_of(board) == {expected}, board
            verdicts.add(expected)
    assert len(verdicts) == 2


@st.composite
def endings(draw):
    rules = Rules(
        draw(st.integers(1, 2)),
        draw(st.integers(1, 10)),
        draw(st.integers(0, 12)),
        draw(st.sampled_from(Build)),
        draw(st.sampled_from(EmptyPile)),
        draw(st.booleans()),
        draw(st.booleans()),
        draw(st.sampled_from(Runs)),
    )
    return ending(rules, random.Random(draw(st.integers())), draw(st.integers(12, 13)))


@settings(max_examples=150)
@given(boards() | endings())
def test_among_boards_to_avoid_every_single_move_is_a_step(board):
    """With each move but one avoided, the search has to start with that one."""
    board = settled(board)
    singles = [move for move in legal_moves(board) if expand(board, move) == [move]]
    afters = {unordered(after := play(board, move)): after for move in singles}
    afters.pop(unordered(board), None)
    assume(len(afters) > 1)
    key, only = random.Random(len(afters)).choice(list(afters.items()))
    others = [after for other, after in afters.items() if other != key]
    assume(unordered(settled(only)) not in afters or settled(only) == only)
    first = guess(board, others)
    assume(first or board.rules.runs is Runs.LIMITED)
    assert first is not None
    assert first.count > 1 or unordered(play(board, first)) == key


def test_a_card_stays_out_to_hold_the_second_of_the_next_lower():
    home = dict.fromkeys("CDS", (13, 13))
    board = layout("bakers-two-deck", "KH QH JH 9H TH | QH KH JH", "", H=(10, 8), **home)
    assert verdicts_of(play(board, "2h")) == {Verdict.UNWINNABLE}
    assert verdicts_of(board) == {Verdict.WINNABLE}


@pytest.mark.parametrize("row", WINS, ids=lambda row: f"{row['variant']}-{row['deal']}")
def test_no_position_of_a_known_win_is_called_unwinnable(row):
    board = deal(row["variant"], row["deal"])
    for move in row["moves"].split():
        board = play(board, move)
        assert Verdict.UNWINNABLE not in verdicts_of(board, 8)


@pytest.mark.parametrize("number", [16, 26, 34])
def test_nor_in_two_decks_with_few_cells(number):
    board = deal("bakers-two-deck", number, 4)
    line = search(board, Budget(50_000)).moves
    assert line
    for move in line:
        board = play(board, move)
        assert Verdict.UNWINNABLE not in verdicts_of(board, 30)


def test_both_searches_agree_on_doublet_cell():
    chance, rules = random.Random(1), deal("doublet-cell", 1).rules
    small = [attrs.evolve(rules, piles=4, cells=cells) for cells in range(4)]
    deals = [deal("doublet-cell", number) for number in (1, 2, 3, 2217)]
    for board in map(settled, deals + [ending(each, chance, 13) for each in small * 20]):
        general = load(None).BestFirst(board, weights(None, board.rules), Budget())
        assert general.run() == load(None).Digger(board.rules, Budget()).run(board)


@pytest.mark.parametrize("seed", range(4))
def test_the_kernels_give_the_same_answers(seed):
    chance, verdicts = random.Random(seed), []
    for _ in range(60):
        board = ending(random_rules(chance, (2, 6), (0, 4)), chance, chance.randint(14, 34))
        found = [
            (
                search(board, Budget(150, kernel=k), shorten=True, explain=True),
                guess(board, kernel=k),
            )
            for k in available_kernels()
        ]
        assert found[0] == found[-1], board
        verdicts.append(found[0][0].verdict)
    assert min(verdicts.count(Verdict.WINNABLE), verdicts.count(Verdict.UNWINNABLE)) > 10


def never_goes_home(board):
    """Try every legal move of every position; None if there are many."""
    seen, waiting = {unordered(board)}, [board]
    while waiting and len(seen) < 150:
        board = waiting.pop()
        for move in legal_moves(board):
            if move.target == "h":
                return False
            if unordered(after := apply_moves(board, [move])) not in seen:
                seen.add(unordered(after))
                waiting.append(after)
    return None if waiting else True


def test_dead_ends_equal_an_unpruned_search():
    chance, answers = random.Random(1), []
    for _ in range(1200):
        rules = attrs.evolve(random_rules(chance, (2, 5), (0, 3)), from_home=False)
        board = ending(rules, chance, chance.randint(14, 30))
        if (stuck := never_goes_home(board)) is not None:
            answers.append(is_dead_end(board))
            assert answers[-1] == (stuck and status(board) is Status.PLAYING), board
    assert min(answers.count(True), answers.count(False)) > 100


def test_a_dead_end_needs_a_proof():
    board = layout("freecell", "AS KD KH 9C | AH KS KC 5D", "-")
    assert is_dead_end(board)
    assert not is_dead_end(layout("freecell", "|"))
    shuffling = layout("freecell", "AS KD KH 9C 4S | AH KS KC 5D | AD QS QH 5H", "-")
    assert is_dead_end(shuffling)
    assert not is_dead_end(shuffling, positions=1)
