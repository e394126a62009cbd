"""What solvers other than fc-solve write, and fc-solve when it fails."""

import pytest

from cardlog.engine import deal, expand, play
from cardlog.replays.formats.boards.board import board_lines
from cardlog.replays.formats.solvers import by_card
from support import TESTS, win

CASES = TESTS / "cases" / "notations"
HART = (CASES / "hart.txt").read_text()
FRESH = deal("freecell", 1)


@pytest.mark.parametrize(
    ("name", "options", "variant", "moves", "house_rules"),
    [
        ("patsolve.txt", {"deal": 30}, "freecell", 115, {}),
        ("arrows.txt", {}, "freecell", 115, {}),
        ("verbs.txt", {"board": CASES / "suit-first.board"}, "freecell", 115, {}),
        ("verbs.txt", {"deal": 30}, "freecell", 115, {}),
        (
            "patsolve-seahaven.txt",
            {"board": CASES / "patsolve-seahaven.board"},
            "seahaven",
            76,
            {"empty-pile": "any"},
        ),
        ("patsolve-seahaven.txt", {"deal": 2}, "seahaven", 76, {"empty-pile": "any"}),
    ],
)
def test_wins_by_card(audit, name, options, variant, moves, house_rules):
    report = audit((CASES / name).read_text(), **options)
    assert (report.fault, report.status, report.variant) == (None, "won", variant)
    assert (report.moves, report.house_rules) == (moves, house_rules)


@pytest.mark.parametrize(
    "above",
    ["Deal: 30\n", "#30\nA winner.\n115 moves.\n", (CASES / "suit-first.board").read_text()],
)
def test_the_deal_may_stand_above_the_moves(audit, above):
    report = audit(above + (CASES / "patsolve.txt").read_text())
    assert (report.fault, report.status, report.warnings) == (None, "won", ())


def test_twins_are_told_apart_by_what_follows(audit):
    number, moves = win("bakers-two-deck")
    game = audit(f"Variant: bakers-two-deck\nDeal: {number}\n{' '.join(moves)}").game()
    board, lines = game.start.board, []
    for move in game.position().moves:
        for single in expand(board, move):
            onto = board.cards_at(single.target)[-1:] or ["empty pile"]
            goal = "temp" if single.target.is_cell else onto[0]
            lines.append(f"{single.cards[0]} {'out' if single.target == 'h' else f'to {goal}'}")
            board = play(board, single)
    report = audit("\n".join(lines), deal=number)
    assert (report.fault, report.status, report.variant) == (None, "won", "bakers-two-deck")


@pytest.mark.parametrize(
    ("moves", "verdict", "rule", "line"),
    [
        ("3D to temp\n2C ot", "unreadable", "unreadable-move", 2),
        ("3D to tmep\n2C to temp", "unreadable", "unreadable-move", 1),
        ("3D to temp\nfrecell C1", "unreadable", "unreadable-move", 2),
        ("3D to temp\n2C out", "illegal", "foundation-order", 2),
        ("3D to temp\nAC out", "illegal", "card-not-free", 2),
        ("3D to empty pile", "illegal", "no-empty-pile", 1),
    ],
)
def test_faults_by_card(audit, moves, verdict, rule, line):
    report = audit(moves, deal=1)
    assert (report.verdict, report.fault.rule, report.fault.line) == (verdict, rule, line)


def test_ranks_that_could_start_at_0_or_1_are_settled_by_play(audit):
    assert audit("2\nfreecell D2\nfreecell C1", deal=1).game().board == play(FRESH, "6a", "6b")
    assert audit("2\nfreecell D3\nfreecell C2", deal=1).game().board == play(FRESH, "6a", "6b")
    assert "not clear" in audit("freecell C8", deal=1).fault.message
    assert "counts 3 moves" in audit("3\nfreecell D2", deal=1).warnings[0]


def test_a_search_that_gives_up_accuses_nobody(audit, monkeypatch):
    monkeypatch.setattr(by_card, "SEARCH_BUDGET", -100)
    assert audit((CASES / "arrows.txt").read_text()).fault.rule == "undecided"


def test_freecell_pro_says_its_cells(audit):
    report = audit("#1 Attempt: 1 NumFcs=1 (FCPro - Solved)\n1a 2b")
    assert (report.cells, report.fault.rule) == (1, "no-such-place")
    notes = audit("#1 Attempt: 1 NumFcs=4 (FCPro - Solved)\n1a").game().position(at=0).notes
    assert notes == ("Attempt: 1 NumFcs=4", "FCPro - Solved")


@pytest.mark.parametrize("before", ["", "https://example.org/freecell.html?deal="])
def test_macroxue_wins(audit_all, before):
    lines = (CASES / "macroxue.txt").read_text().split()
    reports = audit_all("".join(f"{before}{line}\n" for line in lines))
    assert [(report.format, report.status) for report in reports] == [("macroxue", "won")] * 3
    assert len({report.assumed for report in reports}) == 3


def test_macroxue_cells_close_up(audit):
    # The two of clubs went home, so the six of spades is second to the three of diamonds.
    assert audit("1:6r6r1rb2").fault.message.startswith("6S cannot go on")
    assert audit("1:6r6rb1").fault.message == "b names no card: the cells hold 1 card"


@pytest.mark.parametrize(
    ("line", "rule", "where"),
    [
        ("1:1r2r3r4r5r", "cell-full", "move 5, line 1, column 11"),
        ("1:1r2r3", "unreadable-move", "move 3, line 1, column 7"),
        ("1:1r2r\n3r12", "build-order", "move 4, line 2, column 3"),
    ],
)
def test_macroxue_faults(audit, line, rule, where):
    assert (audit(line).fault.rule, audit(line).fault.where) == (rule, where)


def test_hart_uploaded_or_logged(audit, audit_all):
    log = "2026/01/02 03:04:05 INFO --gameno 1\n" * 300
    uploaded = audit(HART)
    logged = audit_all((log + HART.replace("w7,", "w7,\n").replace("~", "\n")) * 2)
    assert (uploaded.format, uploaded.status, uploaded.warnings) == ("hart", "won", ())
    assert [report.game().events for report in logged] == [uploaded.game().events] * 2
    assert sum(not step.auto for step in uploaded.game().position().steps(1)) == HART.count("~") + 1


@pytest.mark.parametrize(
    ("record", "rule"),
    [
        ("1|6a|4D|f|", "wrong-cards"),
        ("1|6a|3D|f|AC", "foundation-order"),
        ("1|6a|", "unreadable-move"),
    ],
)
def test_hart_faults(audit, record, rule):
    report = audit(f"1,1,2,w7,{record}")
    assert (report.fault.rule, report.fault.move, report.moves) == (rule, 1, 0)


def test_fc_solve_gave_up(audit):
    report = audit((CASES / "gave-up.txt").read_text(), deal=30)
    assert (report.verdict, "gave up" in report.fault.message) == ("unreadable", True)


@pytest.mark.parametrize("flags", ["-m", "-sel -m -snx", "-p -t -sam", "-sel"])
def test_a_partial_solution_is_not_another_game(audit, fc_solve, flags):
    board = "\n".join(board_lines(deal("freecell", 30))) + "\n"
    report = audit(fc_solve(board, f"-mi 5 -hoi {flags}"), deal=30)
    assert (report.verdict, report.status) == ("legal", "playing")
    assert "as far as it got" in report.warnings[0]


def test_a_partial_solution_may_follow_the_verdict(audit):
    report = audit("Iterations count exceeded.\n-=-=-=-=-=-=-\n\n1a 2b\n", deal=1)
    assert (report.moves, "gave up" in report.warnings[0]) == (2, True)


def test_a_macroxue_line_in_a_sentence(audit):
    report = audit("Look at 1:8r875752, which is stuck.")
    assert (report.fault, report.moves, "skipped" in report.assumed[0]) == (None, 4, True)
    assert "a space" in audit("1:8r875752 8285").fault.message


def test_games_by_card_under_headers(audit_all):
    reports = audit_all("Deal: 1\n3D to temp\n\nDeal: 1\n6S to temp\nResult: won\n")
    assert [report.fault and report.fault.rule for report in reports] == [None, "false-result"]
