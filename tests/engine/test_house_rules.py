"""House rules: how they are spelt, and what each one changes."""

import attrs
import pytest

from cardlog.engine import (
    VARIANTS,
    AmbiguousMoveError,
    Build,
    EmptyPile,
    InputError,
    Runs,
    deal,
    decide,
    expand,
    legal_moves,
    play,
    safe_moves,
    status,
    write_move,
)
from cardlog.engine.deals import is_fresh
from cardlog.engine.describe import describe
from cardlog.engine.house_rules import (
    house_rules_of,
    parse_house_rules,
    with_house_rules,
    write_house_rules,
)
from support import layout

FREECELL = VARIANTS["freecell"]
EVERY = "build=any-suit, empty-pile=none, cell-to-cell=no, piles=5, from-home=yes, runs=free"


def under(board, **values):
    return attrs.evolve(board, rules=attrs.evolve(board.rules, **values))


def test_house_rules_read_back():
    found = house_rules_of(FREECELL, with_house_rules(FREECELL, 2, parse_house_rules([EVERY])))
    assert (write_house_rules(found), found["piles"]) == (EVERY, 5)
    assert {type(value) for value in found.values()} == {str, int}


def test_spelling_is_free_and_usual_values_are_not_house_rules():
    found = parse_house_rules([" BUILD = Alternate_Colors,", "from home=No"])
    assert found == {"build": "alternate-colours", "from-home": "no"}
    assert house_rules_of(FREECELL, with_house_rules(FREECELL, 3, found)) == {}


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("kings", "KEY=VALUE"),
        ("emty-pile=kings", "Did you mean empty-pile"),
        ("empty-pile=king", "Did you mean kings"),
        ("piles=3", "4 to 10"),
        ("cells=3", "on its own"),
        ("runs=", "limited, free"),
        ("runs=free,runs=limited", "Keep one"),
    ],
)
def test_a_bad_house_rule_gets_a_hint(text, hint):
    with pytest.raises(InputError) as raised:
        parse_house_rules([text])
    assert hint in raised.value.hint


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("piles", [4, 7, 10])
def test_cards_are_dealt_across_the_piles(variant, piles):
    board = deal(variant, 7, house_rules={"piles": piles})
    assert len(board.piles) == piles
    assert [pile[0] for pile in board.piles[:4]] == [pile[0] for pile in deal(variant, 7).piles[:4]]
    assert is_fresh(variant, board)


def test_house_rules_are_described():
    text = " ".join(describe(FREECELL, None, parse_house_rules([EVERY])))
    for words in ("5 piles", "in any suit", "takes nothing", "may not", "come back", "any length"):
        assert words in text


def test_any_suit_and_no_refill():
    board = under(layout("freecell", "5H | 6D |", "KS"), build=Build.ANY_SUIT)
    assert decide(board, "12").cards == ("5H",)
    closed = under(board, empty_pile=EmptyPile.NONE)
    assert {decide(closed, move).rule for move in ("13", "a3")} == {"no-refill"}


def test_a_free_run_stays_whole_only_if_it_cannot_be_carried():
    board = under(layout("bakers-game", "2C 7S 6S 5S | 8S |", "-"), runs=Runs.FREE)
    assert len(expand(board, decide(board, "12"))) == 5
    assert expand(board, move := decide(board, "13")) == [move]
    assert move.count == 3


def test_moves_from_home():
    board = under(layout("freecell", "6S | 9S |", "-", H=(5,), C=(2,)), from_home=True)
    assert decide(board, "h1") == decide(board, "5H:6S") == decide(board, "h5H:1")
    assert play(board, "h1").foundations[2] == (4,)
    with pytest.raises(AmbiguousMoveError):
        decide(board, "ha")
    refused = {"h2": "build-order", "4H:a": "card-not-free", "hh": "same-place", "h3v2": "one-card"}
    assert {move: decide(board, move).rule for move in refused} == refused
    assert decide(under(board, empty_pile=EmptyPile.FROM_CELL), "5H:3").rule == "from-cell-only"
    assert decide(under(board, from_home=False), "h5H:1").rule == "from-home"


def test_a_twin_in_play_is_meant_before_the_one_at_home():
    board = under(layout("bakers-two-deck", "6H | 5H", "-", H=(5, 2)), from_home=True)
    assert decide(board, "5H:1").source == "2"
    assert write_move(board, decide(board, "h1")) == "h5H:1"
    assert write_move(board, decide(board, "2H:a")) == "2H:a"


def test_a_move_from_home_keeps_a_game_alive_but_not_a_won_one():
    stuck = layout("freecell", "6S", "", H=(5,))
    assert (status(stuck), status(under(stuck, from_home=True))) == ("lost", "playing")
    won = under(layout("freecell", "|", **dict.fromkeys("CDHS", (13,))), from_home=True)
    assert list(legal_moves(won)) == []


def test_a_card_waits_for_those_that_could_come_back_onto_it():
    board = layout("freecell", "5H", C=(4,), S=(4,), H=(4,), D=(2,))
    assert safe_moves(board)
    assert not safe_moves(under(board, from_home=True))
    assert not safe_moves(under(board, build=Build.ANY_SUIT))
