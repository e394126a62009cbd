import json
import re
from itertools import accumulate, zip_longest

import pytest
from hypothesis import given

from cardlog.engine import VARIANTS, Card, InputError, Suit, deal, play
from cardlog.engine.board import locate_cards
from cardlog.replays.formats.boards.board import board_lines
from cardlog.replays.formats.reading.pipeline import read_board
from support import TESTS, boards, win

FRESH = deal("freecell", 617)
NUMBER, MOVES = win("freecell")


def first_with(wanted):
    """The first position of a FreeCell win that has some property."""
    board, moves = deal("freecell", NUMBER), iter(MOVES)
    while not wanted(board):
        board = play(board, next(moves))
    return board


def by_pile(board):
    return "\n".join(board_lines(board)) + "\n"


def bare(board):
    return "".join(" ".join(pile) + "\n" for pile in board.piles)


def by_row(board, gap="  ", between=" "):
    return "".join(between.join(row) + "\n" for row in zip_longest(*board.piles, fillvalue=gap))


def top(board):
    return "\n".join(board_lines(board)[:2]) + "\n"


WAYS = {
    "as written": lambda text: text,
    "lower case": str.lower,
    "tens and symbols": lambda text: text.replace("T", "10").translate(str.maketrans("CD", "♣♦")),
    "commas": lambda text: text.replace(" ", ", "),
    "tabs": lambda text: text.replace(" ", "\t"),
    "double spaced": lambda text: "\n" + text.replace("\n", "\n\n"),
    "title": lambda text: "Can anyone free the AS here?\n\n" + text,
    "number as title": lambda text: "#617\n" + text,
    "column numbers": lambda text: "1 2 3 4 5 6 7 8\n" + text,
    "headers": lambda text: "Variant: FreeCell\nDeal: 617\n" + text,
    "sign-off like a header": lambda text: text + "\nSource: my phone\n",
    "code tags": lambda text: f"[code]\n{text}[/code]",
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "shape", [bare, by_row, lambda b: ": " + bare(b).replace("\n", "\n: ")[:-2]]
)
def test_however_it_was_saved_it_is_the_same_board(audit, shape, way):
    report = audit(WAYS[way](shape(FRESH)))
    assert (report.fault, report.warnings, report.moves) == (None, (), 0)
    assert report.game().board == FRESH


@given(boards())
def test_every_position_reads_back(save, board):
    variant = next(name for name, row in VARIANTS.items() if row.rules == board.rules)
    assert read_board(save(by_pile(board)), variant) == board


@pytest.mark.parametrize("variant", ["bakers-two-deck", "freecell", "eight-off", "seahaven"])
def test_the_shape_names_the_variant(audit, variant):
    board = deal(variant, 5)
    as_json = json.dumps({"tableau piles": board.piles, "cells": board.cells}, indent=1)
    for content in (by_pile(board), top(board) + by_row(board), as_json):
        report = audit(content)
        assert (report.variant, report.start, report.game().board) == (variant, "custom", board)
        assert VARIANTS[variant].title in report.assumed[-1]


@pytest.mark.parametrize(("variant", "given"), [("seahaven", None), ("eight-off", "eight-off")])
def test_a_short_last_row_is_dealt_to_the_cells(save, variant, given):
    board = deal(variant, 5)
    assert read_board(save(by_row(board) + " ".join(filter(None, board.cells))), given) == board


@pytest.mark.parametrize("cells", [1, 2, 5, 6])
def test_the_number_of_cells_reads_back(save, cells):
    board = deal("freecell", 1, cells)
    assert read_board(save(by_pile(board))) == board


@pytest.mark.parametrize("cells", ["Freecells:      6S", "FC: - 6S", "freecells: * 6s * *"])
def test_a_card_stays_in_its_cell(save, cells):
    board = play(deal("freecell", 1), "1b")
    assert read_board(save(f"Founds: H-0\n{cells}\n{bare(board)}")) == board


def test_a_boards_last_line_is_no_sign_off(save):
    board = first_with(
        lambda b: all(b.foundations[suit][0] in (1, 10, 11, 12, 13) for suit in Suit)
    )
    home, *rest = board_lines(board)
    assert read_board(save("\n".join([*rest, home]))) == board
    numbered = "".join(f"Pile {n}: {' '.join(pile)}\n" for n, pile in enumerate(board.piles, 1))
    assert read_board(save(top(board) + numbered)) == board


def test_numbered_piles(save):
    numbered = "".join(f"Pile {n}: {' '.join(pile)}\n" for n, pile in enumerate(FRESH.piles, 1))
    assert read_board(save(numbered)) == FRESH


@pytest.mark.parametrize(("gap", "between"), [("  ", " "), ("--", " "), ("", ","), ("", "\t")])
def test_a_position_by_row(save, gap, between):
    board = play(deal("freecell", 1), "2a", "2b", "6c")
    assert read_board(save(top(board) + by_row(board, gap, between))) == board


def test_blank_lines_are_empty_piles_only_where_piles_are_lacking(audit):
    board = first_with(lambda b: len(b.empty_piles) == 1 and b.piles[0] and b.piles[-1])
    assert audit(top(board) + bare(board)).game().board == board
    assert audit("\n" + top(board) + "\n" + bare(board) + "\n\n").game().board == board
    unclear = audit(top(board) + bare(board).replace("\n", "\n\n"))
    assert "not clear which" in unclear.fault.message


@pytest.mark.parametrize(
    ("old", "new", "rule", "message"),
    [
        ("7D", "7X", "malformed", "'7X' is not a card"),
        ("7D", "7H", "wrong-deck", "missing 7D; surplus 7H"),
        ("H-0", "H-X", "malformed", "cannot read 'H-X' as a foundation"),
        ("H-0", "H-A H-2", "malformed", "more foundations"),
        ("H-0", "H-2", "wrong-deck", "surplus AH 2H"),
        ("Freecells:", "FC:\nFreecells:", "malformed", "given twice"),
        ("\n: AH KH TC JS 2S QH", "", "malformed", "7 piles where 8 are needed"),
        ("\n: AH KH TC JS 2S QH", "", "malformed", "missing AH 2S TC JS QH KH"),
    ],
)
def test_faults(audit, old, new, rule, message):
    report = audit(by_pile(FRESH).replace(old, new))
    assert (report.verdict, report.fault.rule) == ("unreadable", rule)
    assert message in report.fault.message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"tableau piles": [["AH", "1X"]]}', "'1X' is not a card"),
        ('{"tableau piles": [["AH", 5]]}', "'5' is not a card"),
        ('{"tableau piles": "AH"}', "lists"),
        ('{"tableau piles": [', "not JSON"),
        ('{"tableau piles": [], "hole": "AS"}', "'hole'"),
        ('{"tableau piles": [], "stock": ["AS"]}', "Klondike"),
    ],
)
def test_faults_in_json(audit, content, message):
    assert message in audit(content).fault.message


def test_broken_json_is_reported_on_its_line(audit):
    assert audit('\n{"tableau piles": [\n["AH"]\n["2H"]]}').fault.line == 4


def test_a_file_of_boards(audit_all):
    reports = audit_all(by_pile(FRESH) + "\n" + by_pile(deal("seahaven", 1)))
    assert [report.game().board for report in reports] == [FRESH, deal("seahaven", 1)]


@pytest.mark.parametrize(
    ("content", "variant", "message"),
    [
        (by_pile(FRESH), "seahaven", "8 piles where 10"),
        (
            "FC: "
            + board_lines(deal("eight-off", 1))[1][10:-4]
            + "\n"
            + bare(deal("eight-off", 1)),
            "freecell",
            "uses 7 cells",
        ),
        ("Variant: freecell\nDeal: 1\n1a", None, "a game of 1 move"),
        ("Variant: freecell\nDeal: 1", "bakers-game", "not Baker's Game"),
    ],
)
def test_read_board_refuses_another_game(save, content, variant, message):
    with pytest.raises(InputError, match=message):
        read_board(save(content), variant)


CASES = TESTS / "cases" / "notations"


@pytest.mark.parametrize(
    "name", ["suit-first.board", "zero-for-ten.board", "solvitaire-numbers.json"]
)
def test_other_programs_deals(name):
    assert read_board(CASES / name) == deal("freecell", 30)


@pytest.mark.parametrize("name", ["grid.board", "solvitaire-mid.json"])
def test_other_programs_positions(name):
    assert read_board(CASES / name) == read_board(CASES / "grid.expected.board")


def test_a_deal_from_the_right_has_not_begun_mid_way(audit):
    report = audit((CASES / "mirrored.board").read_text())
    assert (report.start, report.warnings) == ("custom", ())


SPELLINGS = {
    "ace as 1": lambda card: card.replace("T", "10").replace("A", "1"),
    "ten as 0": lambda card: card.replace("T", "0"),
    "numbers": lambda card: f"{card.rank}{card[1]}",
    "suit first": lambda card: card[1] + card[0].replace("T", "10"),
    "suit first from 0": lambda card: f"{card[1]}{card.rank - 1}",
    "suit first from 1": lambda card: f"{card[1]}{card.rank}".lower(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("above", ["", "#617\n", "Variant: FreeCell\n"])
@pytest.mark.parametrize("shape", [bare, by_row, by_pile])
def test_other_spellings(audit, shape, above, spelling):
    text = re.sub(r"\b\w[CDHS]\b", lambda card: SPELLINGS[spelling](Card(card[0])), shape(FRESH))
    assert audit(above + text).game().board == FRESH


@pytest.mark.parametrize("slip", ["1D", "0D", "D7", "11D"])
def test_one_odd_card_is_a_slip_and_not_a_spelling(audit, slip):
    assert f"'{slip}' is not a card" in audit(bare(FRESH).replace("7D", slip)).fault.message


def positions_of(variant):
    number, moves = win(variant)
    return list(accumulate(moves, play, initial=deal(variant, number)))[:-1]


def tops(board):
    return [Card.of(board.foundations[s][0], s) if board.foundations[s][0] else None for s in Suit]


@pytest.mark.parametrize("cursor", [False, True])
def test_an_unlabelled_first_row(audit, cursor):
    for board in positions_of("freecell")[1:-2]:
        first = "".join(f" {card or '  '}" for card in (*board.cells, *tops(board)))
        first = ">" + first[1:] if cursor else first
        rows = "".join(f" {row}\n" for row in by_row(board).splitlines())
        assert audit(f"{first}\n{rows}").game().board == board


@pytest.mark.parametrize("variant", ["freecell", "seahaven"])
def test_patsolve_lists_the_cells_and_foundations_last(audit, variant):
    # A blank line at the top of a file is not taken for a pile.
    for board in (board for board in positions_of(variant) if board.piles[0]):
        extra = [" ".join(filter(None, cards)) for cards in (board.cells, tops(board))]
        found = audit(bare(board) + "\n".join(extra)).game().board
        assert (found.piles, found.foundations) == (board.piles, board.foundations)
        assert list(filter(None, found.cells)) == list(filter(None, board.cells))


def test_patsolve_deals_seahaven_to_the_usual_cells():
    assert read_board(CASES / "patsolve-seahaven.board") == deal("seahaven", 2)


@pytest.mark.parametrize("variant", ["freecell", "bakers-two-deck"])
def test_solvitaire_lists_every_card_that_is_home(audit, variant):
    for board in positions_of(variant)[::7]:
        home = [card for card, place in locate_cards(board) if place == "h"]
        cells = [[card] if card else [] for card in board.cells]
        text = json.dumps({"tableau piles": board.piles, "cells": cells, "foundations": home})
        assert audit(text).game().board == board
