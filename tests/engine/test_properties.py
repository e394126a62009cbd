"""What holds in every position."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from cardlog.engine import Move, decide, expand, legal_moves, play, status, write_move
from cardlog.engine.board import check_board, take_back
from cardlog.engine.cards import RANKS
from cardlog.engine.notation import ByPlace
from cardlog.engine.places import PLACES
from support import boards, layout


@given(boards())
def test_cards_are_conserved_and_moves_can_be_taken_back(board):
    for move in legal_moves(board):
        after = play(board, move)
        check_board(after)
        assert take_back(after, move) == board


@given(boards())
def test_the_generator_and_the_checker_agree(board):
    requests = product(PLACES.values(), PLACES.values(), (None, *range(1, 14)))
    rulings = (decide(board, ByPlace(*request)) for request in requests)
    accepted, listed = (
        {move for move in rulings if isinstance(move, Move)},
        list(legal_moves(board)),
    )
    assert (set(listed), len(listed)) == (accepted, len(accepted))
    assert (status(board) == "playing") == bool(listed)


@given(boards())
def test_written_moves_read_back(board):
    for move in legal_moves(board):
        assert decide(board, write_move(board, move)) == move


def check_expansions(board):
    for move in legal_moves(board):
        singles = expand(board, move)
        assert all(single.count == 1 for single in singles)
        assert play(board, *singles) == play(board, move)


@given(boards())
def test_a_run_equals_its_expansion(board):
    check_expansions(board)


@given(st.sampled_from(["bakers-game", "seahaven"]), st.integers(0, 5), st.integers(0, 5))
def test_long_runs_equal_their_expansions(variant, cells, piles):
    run = " ".join(f"{rank}S" for rank in reversed(RANKS[:12]))
    board = layout(variant, f"{run} | KS | 6S" + " | " * piles, "- " * cells)
    limit = (cells + 1) * (2**piles if variant == "bakers-game" else 1)
    assert isinstance(decide(board, "12"), Move) == (limit >= 12)
    check_expansions(board)
