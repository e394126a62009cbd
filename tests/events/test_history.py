"""The reducers are pure, and refuse events that cannot be meant."""

import copy
import random
from itertools import pairwise

import pytest
from hypothesis import given

from cardlog.engine import deal, decide, play
from cardlog.events import (
    Branched,
    Forked,
    Moved,
    Noted,
    Redone,
    Renamed,
    Started,
    Switched,
    Undone,
)
from cardlog.events.boards import board_at, boards_at
from cardlog.events.errors import BadEventError
from cardlog.events.history import fold
from cardlog.events.tree import Tree
from cardlog.events.types import Selected
from cardlog.replays import Library
from support import steps, wander

BOARD = deal("freecell", 1)
START = Started("freecell", 1, BOARD)
A, B = Moved(decide(BOARD, "1a")), Moved(decide(BOARD, "2a"))


@given(steps)
def test_folding_one_by_one_equals_folding_at_once_and_changes_nothing(script):
    with Library(":memory:") as library:
        game = library.new("freecell", 1)
        wander(game, script)
    history = fold(game.events[:1])
    for event in game.events[1:]:
        before = copy.deepcopy(history)
        after = fold([event], history)
        assert history == before
        history = after
    assert history == fold(game.events)
    tips = [line.tip for line in history.lines.values()]
    for node, board in boards_at(history, tips).items():
        moves = [moved.move for moved in history.moves(node)]
        assert board == board_at(history, node) == play(BOARD, *moves)


def test_climbing_a_tree_of_many_stretches():
    tree, chance, parents = Tree(), random.Random(1), {}
    for node in range(3, 600, 2):
        parents[node] = max(1, node - 2 * chance.choice([1] * 9 + [3]))
        tree.grow(parents[node], node, node)
    for tip in parents:
        way = [1, *tree.path(tip)]
        assert all(parents[node] == before for before, node in pairwise(way))
        assert [tree.ancestor(tip, depth) for depth in range(len(way))] == way


def test_the_same_move_on_another_line_is_the_same_node():
    history = fold([START, A, Branched("again", 1), A])
    assert [line.tip for line in history.lines.values()] == [2, 2]


@pytest.mark.parametrize(
    "events",
    [
        [A],
        [START, START],
        [START, Selected("x")],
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
    ],
)
def test_senseless_events_are_refused_by_seq(events):
    with pytest.raises(BadEventError) as raised:
        fold(events)
    assert raised.value.seq == len(events)
