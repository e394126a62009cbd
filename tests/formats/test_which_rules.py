"""House rules in files, and the rules that are tried where a file names none."""

import pytest

from cardlog.engine import InputError, deal
from cardlog.replays import export, read_board
from cardlog.replays.formats.boards.board import board_lines
from support import win

KINGS = {"empty-pile": "kings"}
HEAD = "Variant: freecell\nDeal: 1\n"


@pytest.mark.parametrize(
    "line",
    [
        "Rules: empty-pile=kings, from-home=yes",
        "rules: From_Home = Yes; empty pile=kings.",
        "House rules: empty-pile=kings from-home=yes",
    ],
)
def test_the_header(audit, line):
    report = audit(f"{HEAD}{line}\n6a 6b 6h AC:c")
    assert (report.fault, report.house_rules) == (None, KINGS | {"from-home": "yes"})
    assert "Rules: empty-pile=kings, from-home=yes\n" in export(report.game(), "text")


def test_rules_in_words_are_a_note_and_a_wrong_rule_is_refused(audit):
    report = audit(HEAD + "Rules: the usual\n1a")
    assert report.game().position(at=0).notes == ("Rules: the usual",)
    assert "kept as a note" in report.warnings[0]
    fault = audit(HEAD + "Rules: empty-pile=king").fault
    assert (fault.line, "kings" in fault.hint) == (3, True)


def test_the_option_fills_in_what_the_file_leaves_out(audit):
    assert audit(HEAD, house_rules=KINGS).house_rules == KINGS
    assert audit(HEAD, house_rules={"empty-pile": "any"}).warnings == ()
    assert audit(HEAD + "Rules: runs=free", house_rules=KINGS).fault.rule == "contradicts-option"


@pytest.mark.parametrize("piles", [5, 7, 10])
def test_a_bare_board_under_a_number_of_piles(save, piles):
    board = deal("freecell", 1, house_rules={"piles": piles})
    text = "".join(" ".join(pile) + "\n" for pile in board.piles)
    assert read_board(save(text), house_rules={"piles": piles}) == board


def test_an_exported_board_says_its_rules_and_fc_solve_reads_it(audit, save, fc_solve):
    game = audit("Variant: bakers-game\nDeal: 1\nRules: empty-pile=kings").game()
    text = export(game, "board")
    assert text.endswith("\nVariant: Baker's Game\nRules: empty-pile=kings\n")
    assert (audit(text).format, audit(text).game().board) == ("board", game.board)
    board = save(text, "start.board")
    assert audit("1a", board=board).game().start.board == game.board
    with pytest.raises(InputError, match="under empty-pile=kings"):
        read_board(board, house_rules={"empty-pile": "none"})
    plain = "\n".join(board_lines(game.board)) + "\n"
    assert fc_solve(text, "-m -snx") == fc_solve(plain, "-m -snx") != ""


@pytest.mark.parametrize("variant", ["bakers-game", "seahaven", "eight-off", "bakers-two-deck"])
def test_a_win_finds_its_variant(audit, variant):
    number, moves = win(variant)
    report = audit(" ".join(moves), deal=number)
    assert (report.verdict, report.status, report.variant) == ("legal", "won", variant)
    assert report.assumed[0].startswith("the rules of")


def test_named_rules_are_not_second_guessed(audit, save):
    number, moves = win("bakers-game")
    text = " ".join(moves)
    board = save(f"Variant: freecell\nDeal: {number}", "start.txt")
    assert audit(text, deal=number, variant="freecell").verdict == "illegal"
    assert audit(f"Variant: freecell\n{text}", deal=number).verdict == "illegal"
    assert audit(text, board=board).verdict == "illegal"


def test_a_fault_is_given_under_the_likeliest_rules_with_a_hint(audit):
    number, moves = win("bakers-game")
    report = audit(" ".join([*moves[:60], "11"]), deal=number)
    assert (report.verdict, report.variant, report.fault.move) == ("illegal", "bakers-game", 61)
    assert "variant" in report.fault.remedy.about


def test_fewer_cells_are_tried(audit, save):
    # With one cell, two cards go to the empty pile; with more, the eight would go too.
    piles = ["8S 7H 6S", "", "KS QS JS TS 7S 9S", "KH QH JH TH 8H 9H", "KD", "KC", "QD", "QC"]
    text = "Foundations: H-6 S-5 D-J C-J\n" + "".join(f": {pile}\n" for pile in piles)
    report = audit("12 14", board=save(text, "start.board"), reading="every-move")
    assert (report.verdict, report.cells) == ("legal", 1)
    assert "it does not fit FreeCell with 4 cells" in report.assumed


def test_more_cells_or_another_house_rule_are_never_guessed(audit):
    assert audit("#1\n1a 2b 3c 4d 5e").fault.rule == "no-such-place"
    assert audit("6a 6b 6h AC:c", deal=1).verdict == "illegal"
    lines = "".join(f"{card} to temp\n" for card in ("6S", "9C", "2H", "6H", "6C"))
    assert audit(lines, deal=1).fault.move == 5


def test_the_cells_that_a_solver_uses_are_cells_that_it_shows(audit, fc_solve):
    board = "\n".join(board_lines(deal("freecell", 3))[2:]) + "\n"
    report = audit(fc_solve(board, "--freecells-num 6 -m"), deal=3)
    assert (report.status, report.variant, report.cells) == ("won", "freecell", 6)
