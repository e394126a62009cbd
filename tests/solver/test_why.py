"""Why a position is lost, held to a search of every legal move."""

import random

import attrs
import pytest
from solver.endings import ending, random_rules

from cardlog.engine import VARIANTS, Card, Suit, deal, decide, legal_moves, play
from cardlog.engine.board import apply_moves, unordered
from cardlog.engine.solver import Budget, Verdict, Why, available_kernels, search
from cardlog.replays import bundled_games, read_game
from support import layout


def every_foundation(board, most=300):
    """The foundations of every position that play reaches; None if there are many."""
    seen, boards = {unordered(board)}, [board]
    for board in boards:
        if len(boards) > most:
            return None
        for move in legal_moves(board):
            if unordered(after := apply_moves(board, [move])) not in seen:
                seen.add(unordered(after))
                boards.append(after)
    return {board.foundations for board in boards}


def check_losses(chance, rules, wanted):
    gains = 0
    while wanted:
        board = ending(rules(), chance, chance.randint(10, 24))
        if search(board, Budget(200)).verdict is not Verdict.UNWINNABLE:
            continue
        if not (reached := every_foundation(board)):
            continue
        most = max(sum(map(sum, foundations)) for foundations in reached)
        stuck = tuple(
            Card.of(top + 1, suit)
            for suit in Suit
            for deck in range(board.rules.decks)
            if (top := max(foundations[suit][deck] for foundations in reached)) < 13
        )
        for kernel in available_kernels():
            why = search(board, Budget(kernel=kernel), explain=True).why
            assert (why.most_home, why.stuck) == (most, stuck), board
            assert play(board, *why.furthest).cards_home == most
            assert not why.furthest or why.furthest[-1].target == "h"
        wanted, gains = wanted - 1, gains + (most > board.cards_home)
    assert gains > 20


@pytest.mark.parametrize("seed", range(4))
def test_every_claim_is_exact(seed):
    chance = random.Random(seed)
    check_losses(chance, lambda: random_rules(chance, (2, 5), (0, 2)), 100)


def test_so_is_every_claim_in_doublet_cell():
    chance, rules = random.Random(1), VARIANTS["doublet-cell"].rules

    def small():
        piles, cells = chance.randint(2, 5), chance.randint(0, 2)
        return attrs.evolve(rules, piles=piles, cells=cells, from_home=chance.random() < 0.2)

    check_losses(chance, small, 100)


@pytest.mark.parametrize("kernel", available_kernels())
def test_the_bundled_loss(kernel):
    lost = read_game(bundled_games()["doublet-cell-loss"]).position(at=25)
    why = search(lost.board, Budget(kernel=kernel), explain=True).why
    assert why.text_after(lost.moves[-1]) == (
        "After 8♦ to a cell, at most 19 cards can go home."
        " The 6♣, 6♦, 3♥ and 9♠ can never get there."
    )


@pytest.mark.parametrize("kernel", available_kernels())
def test_nothing_is_said_without_a_whole_proof(kernel):
    assert search(deal("freecell", 11982), Budget(50, kernel=kernel), explain=True).why is None
    board = deal("freecell", 1)
    assert search(board, Budget(kernel=kernel), explain=True).why is None
    everything = [play(board, move) for move in legal_moves(board)]
    assert search(board, Budget(kernel=kernel), explain=True, avoid=everything).why is None


@pytest.mark.parametrize(
    ("decks", "stuck", "sentence"),
    [
        (1, "TH", "The 10♥ can never get there."),
        (1, "", "Any one foundation can be completed, but not all of them."),
        (2, "4H", "A second 4♥ can never get there."),
        (2, "6C 6C 8H 8H", "No 6♣ or 8♥ can ever get there."),
        (2, "2C 8H 4H", "No 8♥ can ever get there, nor can a second 2♣ or 4♥."),
    ],
)
def test_the_wording(decks, stuck, sentence):
    why = Why(40, (), tuple(map(Card, stuck.split())), decks)
    assert why.text == f"At most 40 cards can go home. {sentence}"


def test_the_wording_of_the_move():
    board, why = layout("freecell", "KD 9C 8H | TH | AS"), Why(0, (), ())
    assert [why.text_after(decide(board, word)) for word in ("12", "3h")] == [
        "After 9♣ and its run to pile 2, no card can go home.",
        "After A♠ home, no card can go home.",
    ]
