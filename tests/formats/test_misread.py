"""Honest files that are easy to misread, and others of their kinds. None may be called illegal."""

import json
import re
from functools import cache
from itertools import accumulate, zip_longest

import attrs
import pytest

from cardlog.engine import Card, Suit, deal, decide, expand, play
from cardlog.replays import read_game
from cardlog.replays.auditing.report import recorded_line
from cardlog.replays.formats.boards.board import board_lines
from support import TESTS, WINS, win

CASES = TESTS / "cases" / "misread"
KINGS = {"empty-pile": "kings"}
OPENING = play(deal("freecell", 1), "6a", "6b", "6h")
FREECELL_WINS = [row for row in WINS if row["variant"] == "freecell"]


@pytest.fixture
def case(audit):
    return lambda name, **options: audit((CASES / name).read_bytes(), **options)


@pytest.mark.parametrize(
    ("name", "options", "number", "house_rules", "status", "moves"),
    [
        ("pysol-demo-win.pso", {}, ..., {}, "won", 104),
        ("kpat-forecell-unplayed.kpat", {}, None, KINGS, "playing", 0),
        ("kpat-forecell.kpat", {}, None, KINGS, "playing", 8),
        ("forecell.fcs.txt", {}, None, KINGS, "won", 132),
        ("kpat-custom.kpat", {}, ..., {"build": "any-suit"}, "playing", 2),
        ("single-cards.sol", {}, 3, {}, "won", 80),
        ("numbers-first.txt", {"deal": 13}, 13, {}, "won", 85),
        ("f-for-foundation.txt", {"deal": 13}, 13, {}, "won", 85),
        ("hart-no-header.txt", {"deal": 1}, 1, {}, "playing", 6),
        ("solvitaire-boards.txt", {}, 1, {}, "playing", 3),
        ("dbm-solver.txt", {}, 1, {}, "playing", 3),
        ("board-in-notes.md", {}, None, {}, "playing", 0),
        ("from-in-a-note.eml", {}, 1, {}, "playing", 3),
    ],
)
def test_freecell_cases(case, name, options, number, house_rules, status, moves):
    report = case(name, **options)
    assert (report.fault, report.variant, report.cells) == (None, "freecell", 4)
    assert (report.house_rules, report.status, report.moves) == (house_rules, status, moves)
    assert number in (..., report.deal)
    assert report.start != "mid-game"


def test_where_the_cases_stand(case):
    for name in ("solvitaire-boards.txt", "dbm-solver.txt", "from-in-a-note.eml"):
        assert case(name).game().board == OPENING
    assert "\nFrom here" in case("from-in-a-note.eml").game().position(at=2).notes[0]
    assert case("board-in-notes.md").game().board == deal("freecell", 5)


def test_two_deck_freecell():
    game = read_game(CASES / "pysol-double-freecell.pso")
    wanted = json.loads((CASES / "pysol-double-freecell.expected.json").read_text())
    assert list(map(list, game.board.piles)) == wanted["piles"]
    assert (list(game.board.cells), game.board.cards_home) == (wanted["cells"], wanted["home"])
    assert game.report.moves == 40


@pytest.mark.parametrize(
    ("name", "cause"), [("kpat-12-piles.kpat", "12 piles"), ("simple-simon.txt", "Simple Simon")]
)
def test_another_game_is_named(case, name, cause):
    report = case(name)
    assert (report.verdict, report.fault.rule) == ("unreadable", "unsupported-format")
    assert cause in report.fault.message


def test_a_reply_that_inflates_past_the_limit_is_refused(case):
    report = case("reply-inflates.txt")
    assert (report.verdict, report.fault.rule) == ("unreadable", "too-large")


def test_the_demo_won_and_the_save_counts_the_help(case):
    line = recorded_line(case("pysol-demo-win.pso"))
    assert (line.solver_from, line.hints, line.takebacks) == (0, 3, 5)


@pytest.mark.parametrize(
    ("name", "options", "first"),
    [
        ("misread/forecell.fcs.txt", {}, 0),
        ("misread/dbm-solver.txt", {}, 0),
        ("misread/solvitaire-boards.txt", {}, 0),
        ("misread/numbers-first.txt", {}, 0),
        ("notations/hart.txt", {}, 0),
        ("notations/macroxue.txt", {}, 0),
        ("notations/patsolve.txt", {"deal": 30}, 0),
        ("notations/verbs.txt", {"deal": 30}, 0),
        ("notations/arrows.txt", {}, None),
        ("misread/single-cards.sol", {}, None),
        ("misread/f-for-foundation.txt", {"deal": 13}, None),
        ("presets/pysol-8.pso", {}, None),
        ("presets/kpat-bakers.kpat", {}, None),
    ],
)
def test_only_what_no_person_writes_is_a_solvers(audit_all, name, options, first):
    reports = audit_all((CASES.parent / name).read_bytes(), **options)
    assert {recorded_line(report).solver_from for report in reports} == {first}


@cache
def single_moves(number, moves):
    """A win as moves of one card each."""
    board, singles = deal("freecell", number), []
    for word in moves.split():
        for move in expand(board, decide(board, word)):
            singles.append(move)
            board = play(board, move)
    return singles


WAYS = {
    "standard": lambda number, words: f"#{number}\n{' '.join(words)}",
    "alone": lambda number, words: " ".join(words),
    "published": lambda number, words: f"{number}, {len(words)}, {' '.join(words)}, 10, 20",
    "deal first": lambda number, words: f"{number} {' '.join(words)}",
    "f for home": lambda number, words: " ".join(words).replace("h", "f").upper(),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("row", FREECELL_WINS[:6], ids=lambda row: row["deal"])
def test_wins_of_single_cards_and_one_wrong_move_in_them(audit, row, way):
    number = row["deal"]
    words = [move.source + move.target for move in single_moves(number, row["moves"])]
    report = audit(WAYS[way](number, words), deal=number)
    assert (report.fault, report.status, report.moves) == (None, "won", len(words))
    words[50] = "33"
    report = audit(WAYS[way](number, words), deal=number)
    assert (report.verdict, report.fault.move) == ("illegal", 51)


@pytest.mark.parametrize("top", ["13 ", "13, 85,\n"])
def test_a_deals_number_that_looks_like_a_move(audit, top):
    moves = (CASES / "numbers-first.txt").read_text().split(", ")[2]
    assert audit(top + moves, deal=13).status == "won"


def test_a_table_of_shortest_solutions(audit_all):
    line = (CASES / "numbers-first.txt").read_text().strip() + "\n"
    reports = audit_all("deal, length, moves, nodes, time\n" + line * 2 + line.replace(" ", "\xa0"))
    assert [(report.deal, report.status) for report in reports] == [(13, "won")] * 3


def test_piles_counted_from_0_are_another_notation(audit):
    number, moves = win("freecell")
    shifted = " ".join(re.sub("(?<!v)[1-8]", lambda n: str(int(n[0]) - 1), move) for move in moves)
    report = audit(shifted, deal=number)
    assert (report.verdict, report.fault.rule) == ("unreadable", "unreadable-move")


def test_cells_that_the_header_leaves_out_are_another_game(audit):
    number, moves = win("freecell")
    text = " ".join(re.sub("(?<!v)a", "g", move) for move in moves)
    assert audit(f"#{number}\n{text}").fault.rule == "other-rules"
    assert audit(f"#{number} (4 cells)\n{text}").verdict == "illegal"


def test_a_solution_that_builds_in_any_suit_is_another_game(audit, fc_solve):
    board = "\n".join(board_lines(deal("freecell", 3))[2:]) + "\n"
    printed = fc_solve(board, "--sequences-are-built-by rank -p -t -sam")
    assert (audit(printed).verdict, audit(printed).fault.rule) == ("unreadable", "other-rules")
    assert audit(printed, house_rules={"build": "any-suit"}).status == "won"
    assert audit(printed, variant="freecell").verdict == "illegal"


def boards_of_a_win():
    number, moves = win("freecell")
    return list(
        accumulate(single_moves(number, " ".join(moves)), play, initial=deal("freecell", number))
    )


def as_dbm(boards):
    blocks = ("\n".join(board_lines(board)).replace("   -", "    ") for board in boards)
    between = "\n\n==\nColumn 0 -> Column 1\n--------\n"
    return ">>>Queue Stats: 1\nSuccess!\n--------\n" + between.join(blocks) + "\n\n==\nEND\n"


def as_solvitaire(boards):
    def row(cards):
        return "".join(f"{card}\t" for card in cards).replace("T", "10") + "\n"

    def printed(board):
        tops = [Card.of(h[0], suit) if (h := board.foundations[suit])[0] else "[]" for suit in Suit]
        rows = zip_longest(*(pile or ("[]",) for pile in board.piles), fillvalue="")
        return (
            f"--- Foundations ---------\n{row(tops)}--- Cells ---------------\n"
            f"{row(card or '[]' for card in board.cells)}--- Tableau Piles -------\n"
            f"{''.join(map(row, rows))}{'=' * 35}\n"
        )

    return (
        f"Solution:\n{''.join(map(printed, boards))}\nSolution Type: solved\nStates Searched: 99\n"
    )


@pytest.mark.parametrize("write", [as_dbm, as_solvitaire])
def test_a_whole_series_of_boards(audit, audit_all, write):
    boards = boards_of_a_win()
    reports = audit_all(write(boards) * 2)
    assert [(report.status, report.moves) for report in reports] == [("won", len(boards) - 1)] * 2
    assert audit(write(boards).expandtabs()).status == "won"
    assert audit(write(boards)[:3000]).fault.rule in ("cut-off", "malformed")
    report = audit(write([*boards[:30], boards[2], *boards[31:]]))
    assert (report.verdict, report.fault.move) == ("illegal", 30)


def test_a_solver_may_sort_its_piles_and_send_cards_home_unprinted(audit):
    boards = boards_of_a_win()
    last = max(n for n in range(1, len(boards)) if boards[n].cards_home == boards[n - 1].cards_home)
    shown = [attrs.evolve(b, piles=tuple(sorted(b.piles))) for b in (*boards[:last], boards[-1])]
    assert audit(as_dbm(shown)).status == "won"


def test_harts_records_without_headers(audit_all):
    text = (CASES / "hart-no-header.txt").read_text()
    assert [report.moves for report in audit_all(f"{text}\n{text}", deal=1)] == [6, 6]
    assert [report.moves for report in audit_all(f"Won | at last\nDeal: 1\n{text}")] == [6]
    assert audit_all(text)[0].fault.rule == "no-deal"
