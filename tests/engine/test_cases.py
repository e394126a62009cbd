"""The engine against the cases of an independent implementation."""

import pytest

from cardlog.engine import deal, legal_moves, play, status
from support import WINS, board_from_json, cases


def test_deals():
    for row in cases("deals.jsonl"):
        assert deal(row["variant"], row["deal"]) == board_from_json(row), row["deal"]


def test_legal_moves_and_status():
    for row in cases("legal-moves.jsonl"):
        board = board_from_json(row)
        found = sorted([move.source, move.target, move.count] for move in legal_moves(board))
        assert (found, status(board)) == (sorted(row["legal"]), row["status"]), row


@pytest.mark.parametrize("row", WINS, ids=lambda row: f"{row['variant']}-{row['deal']}")
def test_wins(row):
    assert status(play(deal(row["variant"], row["deal"]), *row["moves"].split())) == "won"
