import csv
import io

import pytest

from cardlog.replays.formats.tables.spreadsheet import csv_text


def csv_rows(rows):
    return csv_text(rows).removeprefix("\ufeff")


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def test_rows_end_in_a_newline_and_none_is_empty():
    assert csv_rows([("player", "moves"), ("north", 3), (None, 0)]) == "player,moves\nnorth,3\n,0\n"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1"])
def test_text_that_would_be_a_formula_stays_text(text):
    assert cells(csv_rows([[text]])) == [["'" + text]]


def test_a_file_starts_with_the_mark_by_which_excel_knows_utf_8():
    assert csv_text([["José"], ["b"]]).encode() == b"\xef\xbb\xbfJos\xc3\xa9\nb\n"


def test_a_negative_number_stays_a_number():
    assert csv_rows([[-1, -0.5]]) == "-1,-0.5\n"


@pytest.mark.parametrize("text", ["a,=b", 'a",=b', "a\n=b", "a\r=b", "a\r\n", "♠ = spades"])
def test_text_stays_in_its_cell(text):
    assert cells(csv_rows([[text, text]])) == [[text, text]]
