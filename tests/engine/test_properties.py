"""What holds in every position."""

from itertools import product

import attrs
from hypothesis import given
from hypothesis import strategies as st

from cardlog.engine import (
    Build,
    EmptyPile,
    Move,
    Runs,
    decide,
    expand,
    legal_moves,
    play,
    status,
    write_move,
)
from cardlog.engine.board import check_board, take_back
from cardlog.engine.cards import DECK, RANKS
from cardlog.engine.notation import ByPlace
from cardlog.engine.places import HOME, PLACES
from support import boards, layout


@st.composite
def house_boards(draw):
    """Positions of ordinary games, played on for a few moves under random house rules."""
    board = draw(boards())
    rules = attrs.evolve(
        board.rules,
        build=draw(st.sampled_from(Build)),
        empty_pile=draw(st.sampled_from(EmptyPile)),
        cell_to_cell=draw(st.booleans()),
        from_home=draw(st.sampled_from([True, True, False])),
        runs=draw(st.sampled_from(Runs)),
    )
    board = attrs.evolve(board, rules=rules)
    for _ in range(draw(st.integers(0, 6))):
        if choices := list(legal_moves(board)):
            board = play(board, draw(st.sampled_from(choices)))
    return board


@given(boards() | house_boards())
def test_cards_are_conserved_and_moves_can_be_taken_back(board):
    for move in legal_moves(board):
        after = play(board, move)
        check_board(after)
        assert take_back(after, move) == board


@given(boards() | house_boards())
def test_the_generator_and_the_checker_agree(board):
    requests = product(PLACES.values(), PLACES.values(), (None, *range(1, 14)))
    rulings = [decide(board, ByPlace(*request)) for request in requests if request[0] is not HOME]
    rulings += [decide(board, Move(HOME, to, (card,))) for to in PLACES.values() for card in DECK]
    accepted, listed = (
        {move for move in rulings if isinstance(move, Move)},
        list(legal_moves(board)),
    )
    assert (set(listed), len(listed)) == (accepted, len(accepted))
    assert (status(board) == "playing") == bool(listed)


@given(boards() | house_boards())
def test_written_moves_read_back(board):
    for move in legal_moves(board):
        assert decide(board, write_move(board, move)) == move


def check_expansions(board):
    for move in legal_moves(board):
        singles = expand(board, move)
        assert all(single.count == 1 for single in singles) or (
            board.rules.runs is Runs.FREE and singles == [move]
        )
        assert play(board, *singles) == play(board, move)


@given(boards() | house_boards())
def test_a_run_equals_its_expansion(board):
    check_expansions(board)


@given(st.sampled_from(["bakers-game", "seahaven"]), st.integers(0, 5), st.integers(0, 5))
def test_long_runs_equal_their_expansions(variant, cells, piles):
    run = " ".join(f"{rank}S" for rank in reversed(RANKS[:12]))
    board = layout(variant, f"{run} | KS | 6S" + " | " * piles, "- " * cells)
    limit = (cells + 1) * (2**piles if variant == "bakers-game" else 1)
    assert isinstance(decide(board, "12"), Move) == (limit >= 12)
    check_expansions(board)
