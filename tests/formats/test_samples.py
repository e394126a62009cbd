"""Other programs' and players' own files, which are not part of the project."""

import os
from pathlib import Path

import pytest

from cardlog.engine import deal
from cardlog.replays.formats.reading.pipeline import audit_record, find_records
from cardlog.replays.read_options import ReadOptions
from support import ROOT

SAMPLES = Path(os.environ.get("CARDLOG_SAMPLES", ROOT.parent / "shared" / "samples"))
pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample files are absent")

TWO_DECK = {"variant": "bakers-two-deck", "deal": 3}
WON = [
    ("verify/freecell-24.txt", {}, 138, 4),
    ("verify/bakers-game-24.txt", {"variant": "bakers-game"}, 102, 4),
    ("standard/1.txt", {}, None, 4),
    ("standard/2.txt", {}, None, 4),
    ("standard/5.txt", {}, None, 4),
    ("standard/7.txt", {}, None, 1),
    ("standard/1150.txt", {}, None, 0),
    ("standard/5490.txt", {}, None, 4),
    ("fc-solve/two-deck-3.sam.txt", {}, 261, 8),
    ("fc-solve/two-deck-3.pictures.txt", {}, 261, 8),
    ("fc-solve/two-deck-3.m.txt", TWO_DECK, 261, 8),
    ("fc-solve/two-deck-3.snx.txt", TWO_DECK, 261, 8),
    ("fc-solve/freecell-8.sn.txt", {"deal": 8}, 116, 4),
    ("verify/bakers-game-24.txt", {}, 102, 4),
    ("other/fcpro.txt", {}, None, 1),
    ("other/hart-upload.txt", {}, 89, 4),
    ("other/hart-log.txt", {}, 89, 4),
]
FAULTY = [
    ("verify/freecell-24.txt", {"variant": "bakers-game"}, "illegal", "move 7, line 113", "JD"),
    ("verify/freecell-24-wrong-1.txt", {}, "illegal", "move 63, line 1009", "3 cards, not 2"),
    ("verify/relaxed-freecell-11982.txt", {}, "illegal", "move 17,", "allow 2"),
    ("standard/8005.txt", {}, "illegal", "move 64,", "cell c is empty"),
    ("standard/5.txt", {"reading": "longest-run"}, "illegal", "move 54,", ""),
    ("fc-solve/seahaven-1-bad.sam.txt", {}, "illegal", "move 52,", "8C cannot go onto an empty"),
    ("boards/24-with-7-cols.txt", {}, "unreadable", "", "7 piles where 8 are needed"),
    ("boards/24-with-stray-d-char.txt", {}, "unreadable", "line 8", "'d' is not a card"),
]


def sample(name, **given):
    options = ReadOptions(**given)
    (record,) = find_records(SAMPLES / name, options)
    return audit_record(record, options)


@pytest.mark.parametrize(("name", "options", "moves", "cells"), WON)
def test_wins(name, options, moves, cells):
    report = sample(name, **options)
    assert (report.verdict, report.status, report.cells) == ("legal", "won", cells)
    assert moves in (None, report.moves)
    assert any("1 move to spare" in warning for warning in report.warnings) == ("5490" in name)


@pytest.mark.parametrize(("name", "options", "verdict", "where", "why"), FAULTY)
def test_faults(name, options, verdict, where, why):
    report = sample(name, **options)
    assert report.verdict == verdict
    assert report.fault.where.startswith(where)
    assert why in report.fault.message


@pytest.mark.parametrize(
    ("name", "variant", "number"),
    [
        ("rows-617.txt", "freecell", 617),
        ("rows-two-deck-3.txt", "bakers-two-deck", 3),
        ("solvitaire-617.json", "freecell", 617),
    ],
)
def test_deals(name, variant, number):
    assert sample(f"boards/{name}").game().board == deal(variant, number)


def test_a_blank_line_is_an_empty_pile():
    assert sample("boards/24-mid.txt").game().board.empty_piles == ("3",)


def test_macroxue():
    records = find_records(SAMPLES / "other/macroxue.txt", ReadOptions())
    assert [audit_record(record, ReadOptions()).status for record in records] == ["won"] * 4
