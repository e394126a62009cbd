import re

import pytest

from cardlog.engine import RefusedError, deal, decide
from cardlog.engine.notation import parse_move
from cardlog.replays import export
from cardlog.replays.formats.boards.board import board_lines
from cardlog.replays.formats.readings import CONVENTIONS
from support import WINS, layout

FREECELL_WINS = [row for row in WINS if row["variant"] == "freecell"]
# In deal 1 this uncovers the aces of clubs and spades, with the two of clubs in a cell.
OPENING = "6a 6b"


def text_game(audit, moves, number=1, headers=""):
    return audit(f"Variant: freecell\nDeal: {number}\n{headers}\n{moves}").game()


@pytest.mark.parametrize(
    ("header", "cells", "player", "notes"),
    [
        ("#1", 4, None, ()),
        ("Game #1", 4, None, ()),
        ("#1 A. Player Attempt: 7 (2 freecells)", 2, "A. Player", ("Attempt: 7",)),
        ("#1 A. Player (7th try -- 2 freecells)", 2, "A. Player", ("7th try",)),
        ("#1\t(3rd try -- Three Freecells)", 3, None, ("3rd try",)),
        ("#1 FreeCell fan (5 free cells)", 5, "FreeCell fan", ()),
        ("#1 A FreeCell fan", 4, "A FreeCell fan", ()),
    ],
)
def test_headers(audit, header, cells, player, notes):
    report = audit(f"{header}\n1a\t2b \n")
    game = report.game()
    assert (report.format, report.variant, report.cells) == ("standard", "freecell", cells)
    assert (game.start.player, game.position(at=0).notes) == (player, notes)
    assert audit(export(game.position(), "standard")).game().events == game.events


@pytest.mark.parametrize("header", ["#1 (many freecells)", "#1 (13 freecells)", "#0", "#1 1a 2b"])
def test_a_header_that_cannot_be_trusted(audit, header):
    report = audit(f"{header}\n1a")
    assert (report.verdict, report.fault.line) == ("unreadable", 1)


def test_automatic_moves_are_restored_and_flagged(audit):
    report = audit(f"#1\n{OPENING}")
    steps = list(report.game().position().steps(1))
    assert [(step.move.cards[0], step.auto) for step in steps] == [
        ("3D", False),
        ("2C", False),
        ("AC", True),
        ("AS", True),
        ("2C", True),
    ]
    assert report.reading == "horne"


def test_faults_are_numbered_as_written(audit):
    report = audit(f"#1\n{OPENING}\n1c 2c")
    assert (report.fault.where, report.reading) == ("move 4, line 3, column 4", "horne")
    assert audit(f"#1\n{OPENING} ??").fault.where == "move 3, line 2, column 7"


def test_raymonds_rule_is_the_more_eager():
    position = layout("freecell", "5H|KS", H=(4,), D=(2,), C=(3,), S=(3,))
    assert CONVENTIONS["horne"].automatic(position) is None
    assert CONVENTIONS["raymond"].automatic(position).source == "1"
    behind = layout("freecell", "5H|KS", H=(4,), D=(1,), C=(3,), S=(3,))
    assert CONVENTIONS["raymond"].automatic(behind) is None


@pytest.mark.parametrize(("reading", "count"), [("horne", 2), ("longest-run", 4)])
def test_the_length_of_a_run_onto_an_empty_pile(reading, count):
    position = layout("freecell", "9H 8S 7H 6S 5H||", "KS KD KH -")
    assert (
        decide(position, CONVENTIONS[reading].with_count(position, parse_move("12"))).count == count
    )


def test_every_move_written_is_tried_next(audit):
    moves = f"{OPENING} 6h 6h bh"
    assert (audit(f"#1\n{moves}").reading, audit(f"#1\n{moves}").moves) == ("every-move", 5)
    assert audit(f"#1\n{moves}", reading="horne").verdict == "illegal"


def test_moves_to_spare_are_warned_of(audit, save):
    nearly = layout("freecell", "KS|||||||", C=(13,), D=(13,), H=(13,), S=(12,))
    start = save("\n".join(board_lines(nearly)), "board.txt")
    report = audit("1a ah", board=start, format="standard")
    assert (report.status, report.moves) == ("won", 2)
    assert "1 move to spare" in report.warnings[-1]
    assert audit("1a ah xx", board=start, reading="horne").verdict == "unreadable"


def test_many_games_under_a_title(audit_all):
    reports = audit_all("Some solutions\n\n#1\n1a\n\n#2 (zero freecells)\n1a\n#3\n1a 2b\n")
    assert [(report.deal, report.verdict) for report in reports] == [
        (1, "legal"),
        (2, "illegal"),
        (3, "legal"),
    ]


def test_automatic_moves_are_left_out_in_writing(audit):
    assert export(audit(f"#1\n{OPENING}").game().position(), "standard") == f"#1\n{OPENING}\n"


def test_the_header_says_what_help_there_was(audit):
    text = f"#1 north (solver from move 2) (hints taken: 1)\n{OPENING}\n"
    report = audit(text)
    assert (report.solver, report.hints, report.game().position(at=0).notes) == (True, 1, ())
    assert export(report.game().position(), "standard") == text


def test_a_game_that_leaves_an_ace_out_says_so(audit):
    game = text_game(audit, OPENING)
    written = export(game.position(), "standard")
    assert written == f"#1 (every move written)\n{OPENING}\n"
    assert audit(written).game().events == game.events


@pytest.mark.parametrize("row", FREECELL_WINS, ids=lambda row: row["deal"])
def test_what_is_written_reads_back(audit, row):
    game = text_game(audit, row["moves"], row["deal"])
    for position in (game.position(at=10), game.position(at=30), game.position()):
        try:
            written = export(position, "standard")
        except RefusedError as error:
            number = int(re.search(r"move (\d+) takes", error.message)[1])
            assert "v" in position.seek(number).notation
        else:
            assert audit(written).game().position().moves == position.moves


@pytest.mark.parametrize(
    ("record", "why"),
    [
        ("Variant: seahaven\nDeal: 1", "Seahaven"),
        ("\n".join(board_lines(deal("freecell", 1))), "number"),
    ],
)
def test_what_cannot_be_written(audit, record, why):
    with pytest.raises(RefusedError, match=why):
        export(audit(record).game().position(), "standard")
