"""Better ways through stretches of a line."""

import random
from itertools import accumulate

import pytest

from cardlog.engine import VARIANTS, IllegalMoveError, deal, decide, expand, legal_moves, play
from cardlog.engine.board import unordered
from cardlog.engine.solver.shortcuts import find_shortcuts
from support import layout, win

BOARD = layout("freecell", "KD 9C 5H | KS 6S | KH 2C |")


def shortcuts(text):
    board, moves = BOARD, []
    for word in text.split():
        moves.append(decide(board, word))
        board = play(board, word)
    return [
        (found.start, found.end, [move.source + move.target for move in found.better])
        for found in find_shortcuts(BOARD, moves)
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("12 3a", []),
        ("1a a2", [(0, 2, ["12"])]),
        ("3a ab", [(0, 2, ["3b"])]),
        ("12 2a a2", [(1, 3, [])]),
        ("3a 12 a4", [(0, 3, ["12", "34"])]),
    ],
)
def test_plain_waste(line, expected):
    assert shortcuts(line) == expected


def test_an_illegal_line_is_refused():
    with pytest.raises(IllegalMoveError):
        find_shortcuts(BOARD, [decide(BOARD, "12")] * 2)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("rules", [{}, {"from-home": "yes", "runs": "free"}])
def test_every_better_way_is_shorter_and_ends_where_it_says(variant, rules):
    chance, (number, words) = random.Random(variant), win(variant)
    start = play(deal(variant, number, house_rules=rules), *words[: len(words) * 2 // 3])
    board, moves = start, []
    while len(moves) < 50 and (choices := list(legal_moves(board))):
        moves.append(chance.choice(choices))
        board = play(board, moves[-1])
    boards, done = list(accumulate(moves, play, initial=start)), 0
    for found in find_shortcuts(start, moves):
        assert done <= found.start < found.end
        done = found.end
        assert unordered(play(boards[found.start], *found.better)) == unordered(boards[done])
        singles = sum(len(expand(boards[at], moves[at])) for at in range(found.start, done))
        assert singles - len(found.better) == found.saved > 0
    assert done or variant == "doublet-cell"
