import re
from functools import cache

import pytest

from cardlog.engine import deal, play
from cardlog.replays.formats import readings
from cardlog.replays.formats.boards.board import board_lines
from support import win

FLAGS = {
    "freecell": "",
    "bakers-two-deck": "--decks-num 2 --stacks-num 10 --freecells-num 8"
    " --sequences-are-built-by suit",
    "eight-off": "-g eight_off",
    "seahaven": "-g seahaven",
}
WITH_BOARDS = ["", "-sam", "-p -t", "-p -t -sam", "-p -t -sam -sn", "-p -sam -snx"]
MOVES_ONLY = ["-m", "-m -snx", "-m -sn"]
DEALS = [("freecell", 8), ("freecell", 40), ("bakers-two-deck", 3), ("bakers-two-deck", 9)]


@pytest.fixture(scope="session")
def solve(fc_solve):
    @cache
    def solve(style, variant="freecell", number=8, cells=None):
        layout = "\n".join(board_lines(deal(variant, number, cells))) + "\n"
        preset = "" if variant in ("eight-off", "seahaven") else "-l lg"
        return fc_solve(layout, f"{preset} {FLAGS[variant]} {style}")

    return solve


@pytest.mark.parametrize(("variant", "number"), [*DEALS, ("eight-off", 3), ("seahaven", 3)])
def test_every_style_gives_the_same_win(audit, solve, variant, number):
    moves = (
        audit(solve("-m", variant, number), variant=variant, deal=number).game().position().moves
    )
    for style in WITH_BOARDS + MOVES_ONLY:
        given = {"deal": number} if style in MOVES_ONLY else {}
        report = audit(solve(style, variant, number), **given)
        assert (report.fault, report.status, report.variant) == (None, "won", variant), style
        assert (report.format, report.moves, report.warnings) == ("fc-solve", len(moves), ())
        # Without counts, another set of run lengths may win too.
        assert style == "-m -sn" or report.game().position().moves == moves


@pytest.mark.parametrize("style", WITH_BOARDS + MOVES_ONLY)
def test_pasted_without_its_banner_ending_or_trailing_blanks(audit, solve, style):
    pasted = solve(style).partition("\n")[2].partition("This game")[0]
    report = audit("A win at last\n\n" + re.sub(" *\n", "\r\n", pasted), deal=8)
    assert (report.fault, report.status, report.start) == (None, "won", "numbered")


@pytest.mark.parametrize("style", ["-p -t", "-p -t -sam"])
def test_a_forum_may_collapse_the_blanks_of_the_cells(audit, solve, style):
    assert audit(re.sub(" +", " ", solve(style))).status == "won"


@pytest.mark.parametrize("style", ["", "-p -t -sam"])
@pytest.mark.parametrize("cells", [3, 6])
def test_printed_boards_show_the_number_of_cells(audit, solve, style, cells):
    report = audit(solve(f"{style} --freecells-num {cells}", cells=cells))
    assert (report.status, report.variant, report.cells) == ("won", "freecell", cells)


@pytest.mark.parametrize("style", ["", "-p -t", "-p -t -sam"])
def test_a_printed_board_that_lies_is_illegal(audit, solve, style):
    frames = solve(style).split("=" * 20)
    frames[3] = frames[3].replace("KS", "??").replace("KH", "KS").replace("??", "KH")
    report = audit(("=" * 20).join(frames))
    assert (report.verdict, report.fault.rule, report.fault.move) == ("illegal", "false-board", 3)
    assert report.moves == 2


@pytest.mark.parametrize("style", ["", "-p -t", "-p -t -sam"])
@pytest.mark.parametrize("lost", [12, 40, 61])
def test_a_file_cut_inside_a_board_is_not_illegal(audit, solve, style, lost):
    whole = ("=" * 20).join(solve(style).split("=" * 20)[:4]).rstrip()
    report = audit(whole[:-lost])
    assert (report.verdict, report.fault.rule, report.moves) == ("unreadable", "cut-off", 2)


def test_a_picture_left_out_is_no_move(audit, solve):
    frames = solve("-p -t").split("=" * 20)
    report = audit(("=" * 20).join(frames[:1] + frames[5:]))
    assert (report.verdict, report.fault.move) == ("illegal", 1)


@pytest.mark.parametrize("style", WITH_BOARDS + MOVES_ONLY)
def test_the_wrong_rules_are_caught(audit, solve, style):
    report = audit(solve(style), variant="bakers-game", deal=8)
    assert (report.verdict, report.fault.rule) == ("illegal", "build-order")


@pytest.mark.parametrize("style", WITH_BOARDS + MOVES_ONLY)
def test_copied_from_a_web_page_with_hard_spaces(audit, solve, style):
    report = audit(solve(style).replace(" ", "\u00a0"), deal=8)
    assert (report.fault, report.status) == (None, "won")


def test_solveable_is_a_claim(audit):
    report = audit("-=-=-=-=-=-=-=-=-=-=-=-\n\n1a 2b\n\nThis game is solveable.\n", deal=1)
    assert (report.verdict, report.fault.rule, report.fault.line) == ("illegal", "false-result", 5)


@pytest.mark.parametrize(
    ("content", "verdict", "rule", "where"),
    [
        ("Move a card from stack 0 to freecell 99", "illegal", "no-such-place", "move 1, line 2"),
        ("Move a card from stack 0 to the moon", "unreadable", "unreadable-move", "move 1, line 2"),
        ("1a\nlots of luck\n2b", "unreadable", "unreadable-move", "move 2, line 3, column 1"),
        ("1a 2b\n3c ?? 4d", "unreadable", "unreadable-move", "move 4, line 3, column 4"),
        (
            "Move a card from stack 0 to freecell 0\n so",
            "unreadable",
            "malformed",
            "line 3, column 2",
        ),
    ],
)
def test_faults(audit, content, verdict, rule, where):
    report = audit(f"-=-=-=-=-=-=-=-=-=-=-=-\n{content}", deal=1)
    assert (report.verdict, report.fault.rule, report.fault.where) == (verdict, rule, where)


def test_moves_alone_need_a_deal_or_a_board(audit, solve, save):
    assert audit(solve("-m")).fault.remedy.about == ("deal", "board")
    start = save("\n".join(board_lines(deal("freecell", 8))), "board.txt")
    assert audit(solve("-m"), board=start).status == "won"


def test_a_search_that_gives_up_does_not_call_the_game_illegal(audit, solve, monkeypatch):
    monkeypatch.setattr(readings, "SEARCH_BUDGET", 0)
    report = audit(solve("-m -sn"), deal=8)
    assert (report.verdict, report.fault.rule) == ("unreadable", "undecided")


def test_many_solutions_in_one_file(audit_all, solve):
    failed = "I could not solve this game.\nTotal number of states checked is 3.\n"
    reports = audit_all(solve("-p -t") + failed + solve(""))
    assert [report.status for report in reports] == ["won", None, "won"]
    assert "no solution" in reports[1].fault.message


@pytest.mark.parametrize("variant", FLAGS)
def test_fc_solve_takes_a_board_from_the_middle_of_a_game(audit, fc_solve, variant):
    number, moves = win(variant)
    middle = play(deal(variant, number), *moves[:-25])
    report = audit(fc_solve("\n".join(board_lines(middle)) + "\n", f"{FLAGS[variant]} -p -t -sam"))
    assert (report.fault, report.status, report.start) == (None, "won", "mid-game")
    assert report.game().start.board == middle
