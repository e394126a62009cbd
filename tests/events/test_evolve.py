"""`evolve` is pure, and refuses events that cannot be meant."""

import random
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlog.engine import deal, decide, play
from cardlog.events import (
    Branched,
    Dropped,
    Forked,
    Glyphed,
    Hinted,
    Moved,
    Noted,
    Reached,
    Redone,
    Removed,
    Renamed,
    Signed,
    Started,
    Switched,
    Undone,
    evolve,
)
from cardlog.events.errors import BadEventError
from cardlog.events.fold import fold
from cardlog.events.people import Author
from cardlog.events.state import MAIN_ID
from cardlog.events.tree import BLOCK, Tree
from cardlog.replays import Library
from support import steps, wander

BOARD = deal("freecell", 1)
START = Started("freecell", 1, BOARD)
A, B = Moved(decide(BOARD, "1a")), Moved(decide(BOARD, "2a"))


@given(steps, st.sampled_from([0, BLOCK // 2 - 3, BLOCK + 5]))
def test_evolve_gives_the_board_and_fold_agrees_and_no_state_changes(script, shuffles):
    with Library(":memory:") as library:
        game = library.new("freecell", 1)
        game.move("1a", *["ab", "ba"] * shuffles)
        wander(game, script)
    states = list(accumulate([None, *game.events], evolve))[1:]
    assert (states[-1], states[-1].board) == (fold(game.events), game.board)
    for seq in range(len(states), max(0, len(states) - 30), -3):
        state = states[seq - 1]
        assert state == fold(game.events[:seq])
        assert state.board == play(BOARD, *state.tree.moves(state.cursor))
        assert fold(game.events[seq:], state) == states[-1]


def test_an_earlier_state_can_go_another_way():
    start = evolve(None, START)
    one, other = evolve(start, A), evolve(start, B)
    assert [state.board.cells[0] for state in (start, one, other)] == [None, "6S", "9C"]
    assert [state.tree.moves(state.cursor) for state in (one, other)] == [[A.move], [B.move]]


def test_climbing_a_tree_of_many_stretches():
    tree, chance, parents = Tree.of(BOARD, Author(None)), random.Random(1), {}
    for node in range(3, 600, 2):
        parents[node] = max(1, node - 2 * chance.choice([1] * 9 + [3]))
        tree = tree.grow(parents[node], BOARD, node, (A,), Author(None))
    for tip in parents:
        way = [1, *tree.path(tip)]
        assert all(parents[node] == before for before, node in pairwise(way))
        assert [tree.ancestor(tip, depth) for depth in range(len(way))] == way


def test_the_same_move_on_another_line_is_the_same_node():
    state = fold([START, A, Branched("again", 1), A])
    assert [line.tip for line in state.lines.values()] == [2, 2]


@pytest.mark.parametrize(
    "events",
    [
        [A],
        [START, START],
        [START, A, Undone(2)],
        [START, A, Undone(0)],
        [START, A, Redone(3)],
        [START, A, Undone(1), B],
        [START, B, Branched("b", 1), A, Undone(1), B],
        [START, A, Forked("old")],
        [START, A, Undone(1), Forked(None)],
        [START, A, Undone(1), Forked("main")],
        [START, Branched("a:b", 1)],
        [START, Branched("b", 2)],
        [START, Switched("other", 1)],
        [START, A, Branched("b", 1), B, Switched("main", 4)],
        [START, Renamed("other", "b")],
        [START, Noted(2, "on itself")],
        [START, Hinted(2, A.move)],
        [START, Glyphed(1, "!")],
        [START, Moved(A.move, on=5, time=0)],
        [START, A, Signed("south"), Reached("main", 2, MAIN_ID)],
        [START, A, Moved(B.move, on=1, time=0), Reached("main", 3, MAIN_ID)],
        [START, A, Dropped("=main", 2, "main")],
        [START, Removed("main")],
    ],
)
def test_senseless_events_are_refused_by_seq(events):
    with pytest.raises(BadEventError) as raised:
        fold(events)
    assert raised.value.seq == len(events)
