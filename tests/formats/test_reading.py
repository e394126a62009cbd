import gzip
import io
import os
import pickle
import re
import sys
import tracemalloc
from pathlib import Path

import pytest

from cardlog.engine import InputError, RefusedError, deal
from cardlog.events.limits import MAX_EVENTS, MAX_LINE
from cardlog.replays import export
from cardlog.replays.formats import formats
from cardlog.replays.formats.boards.board import board_lines
from cardlog.replays.formats.native.log_lines import write_log
from cardlog.replays.formats.reading.decoding import RawFile, numbered_lines
from cardlog.replays.formats.reading.pipeline import (
    audit_record,
    check_options,
    find_records,
    read_game,
)
from cardlog.replays.read_options import ReadOptions
from support import win

GAME = "Variant: freecell\nDeal: 1\n\n1a 2b\n"
PLAIN = ReadOptions()


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n\n", "empty"),
        (bytes(range(256)), "binary"),
        (bytes(5000), "binary"),
        (gzip.compress(GAME.encode(), mtime=0), "compressed"),
        (pickle.dumps({"a": 1}), "a pickle"),
        (pickle.dumps("PySolFC", 0), "PySolFC"),
        ('<?xml version="1.0"?>\n<!DOCTYPE kpat>\n<dealer id="3"/>', "old format"),
        ("Talon: 4D 5S\n<AS> KH\n", "Klondike or Spider"),
        ("".join(": " + "AS " * n + "\n" for n in range(1, 8)), "Klondike"),
        (": AS 2S 3S 4S 5S 6S\n" * 4 + ": AS 2S 3S 4S 5S\n" * 6, "Spider"),
        ("Dear diary,\nI won.", "text of an unknown kind"),
        ('{"a": 1}', "JSON of an unknown kind"),
    ],
)
def test_other_files_are_refused_by_name(audit, content, named):
    report = audit(content)
    assert report.verdict == "unreadable"
    assert named in report.fault.message
    assert "fc-solve" in report.fault.hint


@pytest.mark.parametrize(
    ("name", "why"), [("none", "no such"), (".", "folder"), ("x" * 999, "long")]
)
def test_a_file_that_cannot_be_opened(tmp_path, name, why):
    (record,) = find_records(tmp_path / name, PLAIN)
    assert why in audit_record(record, PLAIN).fault.message


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((GAME * 2).encode("utf-16"))))
    assert [audit_record(record, PLAIN).source for record in find_records("-", PLAIN)] == [
        "-#1",
        "-#2",
    ]


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs /dev/fd")
def test_a_board_from_a_pipe_serves_every_game(audit_all):
    out, into = os.pipe()
    os.write(into, "\n".join(board_lines(deal("freecell", 1))).encode())
    os.close(into)
    reports = audit_all("Variant: freecell\n1a\n" * 2, board=Path(f"/dev/fd/{out}"))
    os.close(out)
    assert [report.moves for report in reports] == [1, 1]


def test_records_can_go_to_another_process(save):
    (record,) = find_records(save(GAME), PLAIN)
    assert audit_record(pickle.loads(pickle.dumps(record)), PLAIN).moves == 2


def test_a_log_is_cut_only_at_real_line_ends(audit, audit_all):
    game = audit(GAME + "{a\u2028b\x85c <kpat-game}").game()
    reports = audit_all("\n" + "".join(write_log(game)) * 2)
    assert [(r.format, r.game().events) for r in reports] == [("log", game.events)] * 2


def test_memory_does_not_grow_with_the_games_in_a_log(audit, save):
    path = save(export(audit(GAME + "ac ca " * 15).game()) * 3000)
    tracemalloc.start()
    count = sum(1 for _ in find_records(path, PLAIN))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 3000
    assert peak < path.stat().st_size / 4


@pytest.mark.parametrize(
    "excess",
    [
        "x" * (MAX_LINE + 1),
        "é" * (MAX_LINE // 2 + 1),
        ("ab ba " * 1000 + "\n") * (MAX_EVENTS // 2000),
    ],
    ids=["line", "line in bytes", "moves"],
)
def test_a_game_beyond_the_limits_does_not_stop_the_next(audit_all, excess):
    first, second = audit_all(f"{GAME}{excess}\n{GAME}")
    assert (first.verdict, first.fault.rule, second.verdict) == ("unreadable", "too-large", "legal")


def test_a_game_of_too_many_bytes(audit):
    assert audit(": AS\n" * 30_000).fault.rule == "too-large"


def test_moves_alone_are_a_text_record(audit):
    number, moves = win("freecell")
    report = audit(" ".join(moves), deal=number)
    assert (report.format, report.status, report.start) == ("text", "won", "numbered")
    assert report.assumed == ("the rules of FreeCell, with 4 cells",)
    assert audit("1a 2b").fault.rule == "no-deal"
    assert audit("1e", deal=1).variant == "eight-off"


def test_the_format_can_be_forced(audit):
    assert audit("6a 6b", deal=1).moves == 2
    assert audit("6a 6b", deal=1, format="standard").moves == 5


@pytest.mark.parametrize("forced", formats())
@pytest.mark.parametrize("content", ["-=-", "```\n```\n", "  =====\n\n"])
def test_a_forced_format_refuses_a_file_of_mere_decoration(audit, forced, content):
    assert audit(content, format=forced).verdict == "unreadable"


@pytest.mark.parametrize("kind", ["text", "log", "reply"])
@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("variant", "seahaven", "the game is FreeCell, not Seahaven"),
        ("deal", 2, "the game is deal 1, not deal 2"),
        ("cells", 5, "the game has 3 cells, not 5"),
        ("house_rules", {"runs": "limited"}, "under runs=free, not runs=limited"),
        ("board", 2, "another board"),
    ],
)
def test_an_option_that_the_file_contradicts_refuses_it(audit, save, kind, option, value, message):
    def board(number):
        return save("\n".join(board_lines(deal("freecell", number))), f"{number}.board")

    text = export(audit("Cells: 3\nRules: runs=free\n" + GAME).game(), kind)
    report = audit(text, **{option: board(value) if option == "board" else value})
    assert (report.verdict, report.fault.rule) == ("unreadable", "contradicts-option")
    assert (message in report.fault.message, report.fault.remedy.about) == (True, (option,))
    assert audit(text, variant="FreeCell", deal=1, cells=3).fault is None
    assert audit(text, board=board(1)).fault is None


def test_a_board_contradicts_a_deal_or_cells_too(audit):
    text = "\n".join(board_lines(deal("freecell", 1)))
    assert "a board of its own, not deal 2" in audit(text, deal=2).fault.message
    assert "4 cells, not 2" in audit(text, cells=2).fault.message
    assert audit("#1 (every move written)\n1a", reading="horne").fault.rule == "contradicts-option"


def test_nested_lists_in_a_pages_display_are_refused(audit):
    page = export(audit(GAME + "{" + "[" * 5000 + "}").game(), "html")
    assert audit(page).fault is None
    nested = re.sub(r'(id="cardlog-view"[^>]*>)', r"\1" + "[" * 41_000, page)
    assert audit(nested).fault.rule == "too-large"


def test_a_stream_of_one_game():
    assert read_game(io.BytesIO(GAME.encode())).position().at == 2
    with pytest.raises(InputError, match="several games"):
        read_game(io.BytesIO(GAME.encode() * 2))


@pytest.mark.parametrize(
    "shape",
    [
        '{{"tableau piles": {}}}',
        '{{"cardlog":2,"game":{}}}',
        '{{"cardlog":2,"game":"0123456789abcdef","name":"a","events":1,"seal":""}}\n{{"seq":1,"body":{}}}',
    ],
    ids=["solvitaire", "header", "event"],
)
@pytest.mark.parametrize("depth", [50, 900, 41_000])
def test_nested_lists_are_refused(audit, shape, depth):
    assert audit(shape.format("[" * depth + "]" * depth)).verdict in ("unreadable", "tampered")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"variant": "freecel"}, "Did you mean freecell?"),
        ({"format": "standrd"}, "Did you mean standard?"),
        ({"reading": "horn"}, "Did you mean horne?"),
        ({"cells": 13}, "0 to 12"),
        ({"variant": "eight-off", "cells": 2}, "at least 7"),
        ({"deal": 0}, "no deal 0"),
        ({"deal": 1, "board": Path("x")}, "both say where"),
        ({"board": Path("no-such-board")}, "no such file"),
    ],
)
def test_wrong_options(given, said):
    with pytest.raises(InputError) as caught:
        check_options(ReadOptions(**given))
    assert said in f"{caught.value.message} {caught.value.hint}"


def test_read_game(save):
    path = save(GAME + GAME.replace("2b", "2a"))
    assert read_game(path, 1).report.source == f"{path}#1"
    with pytest.raises(RefusedError, match="#2, move 2, line 8"):
        read_game(path, 2)
    for number, message in ((None, "several games"), (3, "holds 2 games"), (0, "no game")):
        with pytest.raises(InputError, match=message):
            read_game(path, number)


@pytest.mark.parametrize("header", ["#1", "Deal: 1"])
@pytest.mark.parametrize(("moves", "column"), [("1a 13. 2b", 4), ("1. 1a 13)", 7)])
def test_a_move_with_a_full_stop_is_not_skipped_as_a_number(audit, header, moves, column):
    fault = audit(f"{header}\n{moves}\n").fault
    assert (fault.rule, fault.line, fault.column) == ("unreadable-move", 2, column)


def test_rows_of_moves_may_be_numbered(audit):
    rows = "".join(f"{number}. ab ba\n" for number in range(2, 15))
    assert audit(f"Deal: 1\n1. 1a\n{rows}").moves == 27


def test_unfinished_moves_alone_take_the_reading_that_goes_furthest(audit):
    # Cell b is free again only if its two has gone home unwritten.
    reports = [audit(moves, deal=1) for moves in ("6a 6b", "6a 6b 6b", "6a 6b 6b 1h")]
    found = [(report.format, report.fault and report.fault.move) for report in reports]
    assert found == [("text", None), ("standard", None), ("standard", 4)]


@pytest.mark.parametrize(
    "remark", ["(1freecell)", "(1 fc)", "(single freecell)", "(a freecell)", "(freecells: 1)"]
)
def test_other_ways_to_give_the_cells(audit, remark):
    assert audit(f"#1 Anonymous {remark}\n1a\n").cells == 1


def test_the_name_of_a_program_is_not_a_number_of_cells(audit):
    assert audit("#1 Attempt: 2 Freecell Pro\n1a\n").cells == 4


@pytest.mark.parametrize("header", ["#1.150", "#1 150", "#1 3a"])
def test_an_unclear_header_is_refused(audit, header):
    assert (audit(f"{header}\n1a\n").verdict, audit(f"{header}\n1a\n").fault.line) == (
        "unreadable",
        1,
    )


@pytest.mark.parametrize(("title", "number"), [("Game #617", 617), ("#618", None), ("#0", None)])
def test_a_title_numbers_a_board_only_if_it_is_true(audit, title, number):
    report = audit("\n".join([title, *board_lines(deal("freecell", 617))]))
    assert (report.verdict, report.deal) == ("legal", number)


def test_trimmed_fc_solve_output_still_shows_its_extra_cells(audit, fc_solve):
    printed = fc_solve(
        "\n".join(board_lines(deal("freecell", 3))[2:]) + "\n", "--freecells-num 6 -p -t -sam"
    )
    report = audit("\n".join(map(str.rstrip, printed.splitlines())), variant="freecell")
    assert (report.verdict, report.status, report.cells) == ("legal", "won", 6)


@pytest.mark.parametrize("blank", ["\n", " \r\n"])
def test_a_flood_of_blank_lines_is_counted_and_not_read(audit_all, blank):
    flood = blank * 3_000_000
    assert sum(1 for _ in numbered_lines(RawFile(io.BytesIO(flood.encode())))[0]) < 2_600_000
    first, second = audit_all(GAME + flood + GAME + "zz")
    assert (first.fault.rule, second.fault.line) == ("too-large", 3_000_009)


def test_a_game_far_down_a_file_is_found(audit):
    assert audit("\n" * 200_000 + GAME).moves == 2
