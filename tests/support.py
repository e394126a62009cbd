"""What the tests share: the reference cases, and boards written in a line."""

import json
from pathlib import Path

import attrs
from hypothesis import strategies as st

from cardlog.engine import VARIANTS, Board, Card, deal, legal_moves, play

TESTS = Path(__file__).parent
ROOT = TESTS.parent


def cases(name):
    return [json.loads(row) for row in (TESTS / "cases" / name).read_text().splitlines()]


WINS = cases("wins.jsonl")


def win(variant):
    """A deal number of this variant, and the moves that win it."""
    row = next(row for row in WINS if row["variant"] == variant)
    return row["deal"], row["moves"].split()


def board_from_json(row):
    return Board(
        attrs.evolve(VARIANTS[row["variant"]].rules, cells=len(row["cells"])),
        tuple(tuple(map(Card, pile)) for pile in row["piles"]),
        tuple(card and Card(card) for card in row["cells"]),
        tuple(tuple(row["foundations"][suit]) for suit in "CDHS"),
    )


def layout(variant, piles, cells="- - - -", **home):
    """A partial board: `piles` split by `|`, `-` for an empty cell, heights such as `H=(3, 0)`."""
    rows = [tuple(map(Card, pile.split())) for pile in piles.split("|")]
    held = tuple(None if word == "-" else Card(word) for word in cells.split())
    rules = attrs.evolve(VARIANTS[variant].rules, piles=len(rows), cells=len(held))
    foundations = tuple(home.get(suit, (0,) * rules.decks) for suit in "CDHS")
    return Board(rules, tuple(rows), held, foundations)


@st.composite
def boards(draw):
    """Positions that play reaches: some way along a win, then a few moves astray."""
    row = draw(st.sampled_from(WINS))
    moves = row["moves"].split()
    board = play(deal(row["variant"], row["deal"]), *moves[: draw(st.integers(0, len(moves)))])
    for _ in range(draw(st.integers(0, 6))):
        if choices := list(legal_moves(board)):
            board = play(board, draw(st.sampled_from(choices)))
    return board
