"""`diff` aligns two lines where they reach the same position."""

import random

import attrs
import pytest

from cardlog.engine import deal, decide, expand, legal_moves, play
from cardlog.replays import Library, diff
from support import win


def end_of(moves, variant="freecell", number=1):
    return Library(":memory:").new(variant, number).move(*moves).position


@pytest.mark.parametrize(
    ("left", "right", "stretches"),
    [
        ("1a 2b", "1a 2b", []),
        ("1a 2b", "1c 2d", []),
        ("1a 2b", "1a 3b", []),
        ("1a 2b 3c", "2a 1b 3c", [((1, 2, 2), (1, 2, 2))]),
        ("1a 2b", "1a ac cd da 2b", [((2, 1, 0), (2, 4, 3))]),
        ("1a ab 2a 3c 4d", "1a 2b 4c 3d", [((2, 2, 1), (2, 1, 0)), ((4, 5, 2), (3, 4, 2))]),
    ],
)
def test_stretches_lie_between_meetings(left, right, stretches):
    found = diff(end_of([left]), end_of([right])).stretches
    assert list(map(attrs.astuple, found)) == stretches


def test_one_extra_move_does_not_throw_two_wins_out_of_step(cli, library):
    number, moves = win("freecell")
    game = library.new("freecell", number, name="one")
    steps = game.move(*moves).position.steps()
    at = next(step for step in steps if step.move and step.move.target.is_cell)
    cell, spare = at.move.target, at.board.empty_cells[0]
    longer = library.new("freecell", number, name="other")
    longer.move(*moves[: at.at], cell + spare, spare + cell, *moves[at.at :])
    assert cli("diff one other --json").json[0]["stretches"] == [
        {
            "left": {"first": at.at + 1, "last": at.at, "single_moves": 0},
            "right": {"first": at.at + 1, "last": at.at + 2, "single_moves": 2},
        }
    ]
    said = cli("diff one other").out
    assert "the right takes 2 single moves more (0 against 2):" in said
    assert "home" not in said


@pytest.mark.parametrize("seed", range(20))
def test_stretches_account_for_the_whole_difference_between_two_wins(seed):
    """The second win plays runs card by card, and takes detours."""
    chance, (number, words) = random.Random(seed), win("freecell")
    left, board, moves = end_of(words, number=number), deal("freecell", number), []
    wasted = 0
    for move in left.moves:
        there = chance.choice(list(legal_moves(board)))
        back = decide(
            play(board, there), attrs.evolve(there, source=there.target, target=there.source)
        )
        if chance.random() < 0.2 and there.count == 1 and isinstance(back, type(there)):
            moves, wasted = [*moves, there, back], wasted + 2
        moves += expand(board, move) if chance.random() < 0.5 else [move]
        board = play(board, move)
    right = end_of(moves, number=number)
    found = diff(left, right).stretches

    def shape(end, at):
        board = end.seek(at).board
        return sorted(board.piles), sorted(map(str, board.cells))

    assert sum(one.right.single_moves - one.left.single_moves for one in found) == wasted > 0
    for one in found:
        assert shape(left, one.left.first - 1) == shape(right, one.right.first - 1)
        assert shape(left, one.left.last) == shape(right, one.right.last)


def test_a_board_and_a_move_print_as_text():
    board = deal("freecell", 1)
    move = decide(board, "1a")
    assert str(move) == "6S from pile 1 to cell a"
    rows = str(play(board, move, "6b", "6c", "6h")).splitlines()
    assert rows[:4] == [
        "home:  AC -- -- --",
        "cells: 6S 3D 2C --",
        " 1  2  3  4  5  6  7  8",
        "JD 2D 9H JC 5D 7H 7C 5H",
    ]
    assert rows[-1] == "   9C 2H 6H"
