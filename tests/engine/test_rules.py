"""Each rule, allowed and refused."""

import pickle

import attrs
import pytest

from cardlog.engine import (
    VARIANTS,
    AmbiguousMoveError,
    Card,
    EmptyPile,
    IllegalMoveError,
    InputError,
    Move,
    Place,
    Rule,
    Suit,
    UnreadableMoveError,
    deal,
    decide,
    play,
    safe_moves,
    status,
    write_move,
)
from cardlog.engine.board import check_board
from cardlog.engine.variants import find_variant
from support import layout

BAKER, DOUBLET = "bakers-two-deck", "doublet-cell"
LONG_RUN = "9S 8S 7S 6S 5S"
NO_REFILL = attrs.evolve(layout(BAKER, " | KS").rules, empty_pile=EmptyPile.NONE)

ALLOWED = [
    (layout(BAKER, "8S | 7S"), "21", "7S"),
    (layout(BAKER, "8S | KD 7S 6S"), "21", "7S 6S"),
    (layout(BAKER, "8S | KD 7S 6S"), "21v2", "7S 6S"),
    (layout(BAKER, "7S | KD 7S 6S"), "21", "6S"),
    (layout(BAKER, " | KD 7S 6S"), "21", "7S 6S"),
    (layout(BAKER, " | KD 7S 6S"), "21v1", "6S"),
    (layout(BAKER, f" | {LONG_RUN}", "- 2C"), "21", "6S 5S"),
    (layout(BAKER, f"TS | {LONG_RUN} | | ", "- 2C"), "21", LONG_RUN),
    (layout(BAKER, "8S", "7S -"), "ab", "7S"),
    (layout(BAKER, "8S", "7S -"), "a1", "7S"),
    (layout(BAKER, "4H", H=(3, 0)), "1h", "4H"),
    (layout(BAKER, "AH", H=(3, 0)), "1h", "AH"),
    (layout(DOUBLET, "8S"), "1a", "8S"),
    (layout(DOUBLET, "AS"), "1h", "AS"),
    (layout(DOUBLET, "8S | ", "7S"), "a2", "7S"),
    (layout(DOUBLET, "8S", "AS"), "ah", "AS"),
    (layout("freecell", "8S | 7H 6C"), "21", "7H 6C"),
    (layout("bakers-game", "8S | 7S"), "21", "7S"),
    (layout("eight-off", " | 2C KS QS"), "21", "KS QS"),
    (layout("seahaven", " | 2C", "KS"), "a1", "KS"),
    (layout(BAKER, "8S | KD 7S 6S"), "7s:8s", "7S 6S"),
    (layout(BAKER, " | KD 7S 6S"), "6♠:empty", "6S"),
    (layout(BAKER, "10D", "TD -"), "10d:cell", "TD"),
    (layout(BAKER, "AH 2C | AH"), "AH:home", "AH"),
]

REFUSED = [
    (layout("freecell", "8S | 7H"), "9a", "no-such-place"),
    (layout("freecell", "8S | 7H"), "1e", "no-such-place"),
    (layout("freecell", "8S | 7H", ""), "1a", "no-such-place"),
    (layout(BAKER, "2H", H=(1, 0)), "h1", "from-home"),
    (layout(BAKER, "2H", H=(1, 1)), "AH:cell", "from-home"),
    (layout(BAKER, "8S"), "11", "same-place"),
    (layout(BAKER, "8S | "), "21", "empty-source"),
    (layout(BAKER, "8S"), "a1", "empty-source"),
    (layout(BAKER, "8S 7S"), "1av2", "one-card"),
    (layout(BAKER, "8S 7S"), "8S:cell", "one-card"),
    (layout(BAKER, "8S", "7S"), "1a", "cell-full"),
    (layout(BAKER, "8S", "7S"), "8S:cell", "cell-full"),
    (layout(DOUBLET, "8S", "7S -"), "ab", "cell-to-cell"),
    (layout(BAKER, "3H", H=(3, 0)), "1h", "foundation-order"),
    (layout(DOUBLET, "8S | 7S"), "21", "no-building"),
    (layout(DOUBLET, "8S", "7S"), "a1", "no-building"),
    (layout(BAKER, "8S | 7C"), "21", "build-order"),
    (layout(BAKER, "8S | 9S"), "21", "build-order"),
    (layout(BAKER, "AS | KS"), "21", "build-order"),
    (layout("freecell", "8S | 7C"), "21", "build-order"),
    (layout(BAKER, "8S | 7S 6S"), "21v1", "wrong-count"),
    (layout(BAKER, " | 7S 6S"), "21v3", "wrong-count"),
    (layout(BAKER, "8S | 7S 6H"), "21", "not-a-run"),
    (layout(BAKER, " | 7S 6H"), "21v2", "not-a-run"),
    (layout(BAKER, f"TS | {LONG_RUN} | ", "- 2C"), "21", "run-too-long"),
    (layout(BAKER, f" | {LONG_RUN}", "- 2C"), "21v3", "run-too-long"),
    (layout("seahaven", "TS | 9S 8S 7S | | ", "- 2C"), "21", "run-too-long"),
    (layout("eight-off", " | KS QS JS", "-"), "21", "run-too-long"),
    (layout("eight-off", " | QS"), "21", "kings-only"),
    (layout("seahaven", " | KS QS"), "21v1", "kings-only"),
    (layout(DOUBLET, " | KS"), "21", "from-cell-only"),
    (layout(BAKER, "AH 2C"), "AH:home", "card-not-free"),
    (layout(BAKER, "8S 2C | 7S"), "7S:8S", "card-not-free"),
    (layout(BAKER, "8S"), "8S:empty", "no-empty-pile"),
    (layout(BAKER, "8S"), Move(Place("1"), Place("a"), (Card("7S"),)), "wrong-cards"),
    (attrs.evolve(layout(BAKER, " | KS"), rules=NO_REFILL), "21", "no-refill"),
]


@pytest.mark.parametrize(("board", "move", "cards"), ALLOWED)
def test_allowed(board, move, cards):
    assert decide(board, move).cards == tuple(cards.split())


@pytest.mark.parametrize(("board", "move", "rule"), REFUSED)
def test_refused(board, move, rule):
    assert decide(board, move).rule == rule


def test_every_rule_has_a_sentence(transcript):
    refusals = [decide(board, move) for board, move, _ in REFUSED]
    assert {refusal.rule for refusal in refusals} == set(Rule)
    assert "".join(f"{one.rule}: {one.message}\n" for one in refusals) == transcript


def test_a_card_goes_to_the_first_foundation_that_takes_it():
    board = layout(BAKER, "4H | 4H | 5H", H=(3, 3))
    heights = [play(board, *["1h", "3h", "2h"][:n]).foundations[Suit.HEARTS] for n in (1, 2, 3)]
    assert heights == [(4, 3), (5, 3), (5, 4)]


@pytest.mark.parametrize(
    ("board", "expected"),
    [
        (layout(DOUBLET, " | "), "won"),
        (layout(DOUBLET, "8S | 7S", "9S"), "lost"),
        (layout(DOUBLET, "8S | ", "9S"), "playing"),
        (layout(BAKER, "8S | 7S", "9H"), "playing"),
        (layout(BAKER, "8S | 7H", "9H"), "lost"),
        (layout("seahaven", "8S | ", "9H"), "lost"),
    ],
)
def test_status(board, expected):
    assert status(board) == expected


@pytest.mark.parametrize(
    ("board", "safe"),
    [
        (layout(DOUBLET, "3S 2S AS | 5S"), "AS 2S 3S"),
        (layout("bakers-game", "9S", "TS", S=(8,)), "9S TS"),
        # The 5 may have to hold the second 4.
        (layout(BAKER, "5H", H=(4, 3)), ""),
        (layout(BAKER, "5H | 5H", H=(4, 4)), "5H 5H"),
        # The other 2 lies on the second ace, and needs this foundation more.
        (layout(BAKER, "2H | AH 2H", "KC", H=(1, 0)), ""),
        (layout("freecell", "2H", H=(1,)), "2H"),
        (layout("freecell", "5H", H=(4,), C=(4,), S=(3,)), ""),
        (layout("freecell", "5H", H=(4,), C=(4,), S=(4,)), "5H"),
    ],
)
def test_safe_moves(board, safe):
    assert [move.cards[0] for move in safe_moves(board)] == safe.split()


@pytest.mark.parametrize(
    ("text", "source", "target"),
    [
        ("3a", "3", "a"),
        ("3-A", "3", "a"),
        ("110", "1", "10"),
        ("1–10", "1", "10"),
        ("10k", "10", "k"),
    ],
)
def test_notation(text, source, target):
    move = decide(layout(BAKER, "7S | | 7S | | | | | | | 8S", "- " * 8), text)
    assert (move.source, move.target) == (source, target)


@pytest.mark.parametrize(
    "text", ["", "3", "3i", "11a", "0a", "3a3", "26v", "26v0", "5X:home", "5H:", "٣a"]
)
def test_unreadable(text):
    with pytest.raises(UnreadableMoveError):
        decide(deal(BAKER, 1), text)


def test_twins_make_a_move_ambiguous():
    with pytest.raises(AmbiguousMoveError) as raised:
        decide(layout(BAKER, "7C | 8C | 8C"), "7C:8C")
    assert raised.value.hint == "Choose one of 12, 13."


def test_the_count_is_written_in_hexadecimal_onto_an_empty_pile():
    board = layout(BAKER, " | QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S AS | KS", "- " * 12)
    assert [write_move(board, decide(board, move)) for move in ("21", "23")] == ["21vc", "23"]


@pytest.mark.parametrize(
    ("variant", "number", "cells"),
    [
        (BAKER, 0, None),
        (BAKER, 2**33, None),
        (BAKER, 1, 13),
        (BAKER, 1, -1),
        ("eight-off", 1, 6),
        ("seahaven", 1, 2),
        ("spider", 1, None),
    ],
)
def test_impossible_deals(variant, number, cells):
    with pytest.raises(InputError):
        deal(variant, number, cells)


def test_fewest_cells():
    fewest = {"eight-off": 7, "seahaven": 3}
    for variant in VARIANTS:
        board = deal(variant, 1, fewest.get(variant, 0))
        check_board(board)
        assert len(board.cells) == fewest.get(variant, 0)


def test_variants_by_full_name():
    assert find_variant("baker’s two deck") is VARIANTS[BAKER]


def test_values_survive_pickling_and_refuse_change():
    board = deal(BAKER, 1)
    assert pickle.loads(pickle.dumps(board)).piles[0][0] is Card("j♦")
    with pytest.raises(IllegalMoveError) as raised:
        play(board, "h1")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.refusal) == (str(raised.value), raised.value.refusal)
    with pytest.raises(AttributeError):
        Card("AS").rank = 2
