import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardlog.engine import VARIANTS, deal, play
from cardlog.events import Noted, Started
from cardlog.replays import export
from cardlog.replays.auditing.report import recorded_line
from cardlog.replays.formats.boards.board import board_lines
from cardlog.replays.formats.native.log_lines import write_log
from support import game_of, win

CLEAN = "Variant: Baker's Two-Deck\nDeal: 1\nPlayer: Zoë\n\n6h 4h 1h\n6a 6b {a queen} 86\n"
HEAD = "Variant: freecell\nDeal: 1\n"

SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows": CLEAN.replace("'", "’").encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "dos end mark": CLEAN + "\x1a",
    "no last newline": CLEAN.rstrip(),
    "double spaced": "\n\n" + CLEAN.replace("\n", "\n\n"),
    "no blank line": CLEAN.replace("\n\n", "\n"),
    "indented": "  " + CLEAN.replace("\n", " \n    "),
    "title": "My best game {so far}\n======\n\n" + CLEAN,
    "title like a header": "Subject: look at this\n" + CLEAN,
    "numbered title": "#12 in the series\n" + CLEAN,
    "fenced": f"```\n{CLEAN}```\n",
    "case": CLEAN.replace("Variant", "VARIANT ").replace("Deal: ", "deal:#").replace("6h", "6H"),
    "header order": "Player: Zoë\n" + CLEAN.replace("Player: Zoë\n", ""),
    "numbers and commas": CLEAN.replace("6h 4h 1h", "1. 6h, 2.4h,3) 1h;"),
    "tabs and hard spaces": CLEAN.replace("6h 4h 1h", "6h\t4h\u00a01h"),
    "dashes": CLEAN.replace("6h 4h", "6-h 4–h"),
    "by card": CLEAN.replace("6h 4h", "A♦:home ac:home"),
    "padded note": CLEAN.replace(" {a queen} ", "{ a queen }"),
    "closing result": CLEAN + "\nResult: playing\n",
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_it_is_the_same_game(audit, way):
    clean, report = audit(CLEAN), audit(SAVED[way])
    assert (report.fault, report.warnings, report.moves) == (None, (), 6)
    assert report.game().events == clean.game().events


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_a_rare_encoding_is_refused_by_name(audit, encoding):
    assert (
        "UTF-32 or in UTF-16 with no byte order mark" in audit(CLEAN.encode(encoding)).fault.message
    )


def test_an_accent_far_down_a_windows_file(audit_all):
    reports = audit_all((f"{HEAD}1a {{{'x' * 9000}}}\n" * 10 + CLEAN).encode("cp1252"))
    assert reports[-1].player == "Zoë"


@pytest.mark.parametrize(
    ("value", "first"), [("yes", 0), ("From Move 2", 1), ("from move 1.", 0), ("no", None)]
)
def test_a_solver_is_credited(audit, value, first):
    report = audit(f"{HEAD}Solver: {value}\n1a 2b")
    assert (recorded_line(report).solver_from, report.warnings) == (first, ())


def test_a_solver_header_that_cannot_be_true_or_is_only_words(audit):
    assert "only 2 moves" in audit(f"{HEAD}Solver: from move 3\n1a 2b").fault.message
    assert "no move 0" in audit(f"{HEAD}Solver: from move 0\n1a 2b").fault.message
    report = audit(f"{HEAD}Solver: none used\n1a")
    assert report.game().position(at=0).notes == ("Solver: none used",)
    assert "Solver: yes" in report.warnings[0]


@pytest.mark.parametrize(
    "record", [HEAD + "Player: {}\n1a", "#1 {}\n1a", "Deal: 1\nPlayer: {}\n3D to temp"]
)
def test_a_players_name_has_a_limit(audit, record):
    assert audit(record.format("x" * 100)).player == "x" * 100
    assert audit(record.format("x" * 101)).fault.rule == "too-large"


def test_an_unknown_header_at_the_end_is_no_sign_off(audit):
    assert audit(HEAD + "Event: club night\n").game().position().notes == ("Event: club night",)


def test_headers_and_notes_reach_the_game(audit):
    game = audit(CLEAN.replace("\n\n", "\nDate: 2026-03-01\n\n{first}")).game()
    assert (game.start.player, game.start.date, game.start.deal) == ("Zoë", "2026-03-01", 1)
    assert [step.notes for step in game.position().steps() if step.notes] == [
        ("first",),
        ("a queen",),
    ]
    assert game.position(at=5).notes == ("a queen",)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_win_reads_back(audit, variant):
    number, moves = win(variant)
    game = audit(f"Variant: {variant}\nDeal: {number}\n{' '.join(moves)} {{done}}").game()
    written = export(game.position(), "text")
    assert "Result: won" in written
    assert audit(written).game().events == game.events
    assert audit(export(game.position(at=9), "text")).game().board == game.position(at=9).board


def test_a_game_from_a_mid_game_board_reads_back(audit):
    start = play(deal("freecell", 1, 6), "1a", "2f")
    record = "\n".join(["Variant: freecell", "Cells: 6", *board_lines(start), "ab"])
    report = audit(record)
    assert (report.start, report.game().board) == ("mid-game", play(start, "ab"))
    assert audit(export(report.game().position(), "text")).game().events == report.game().events


TRICKY = st.lists(
    st.sampled_from([*"{}\\ \n\r\tu\x00\u2028\ufeff\x1aé", "0041", "\nVariant: x\n", "\nDeal: 2"])
    | st.characters(codec="utf-8"),
    min_size=1,
).map("".join)


@given(note=TRICKY, player=TRICKY.map(lambda name: name[:100]))
def test_any_text_survives(audit_all, note, player):
    start = Started("freecell", 1, deal("freecell", 1), player)
    game = game_of([start, Noted(1, note), Noted(1, note + "!")])
    reports = audit_all(export(game.position(), "text") * 2)
    assert [report.game().events for report in reports] == [game.events] * 2


@pytest.mark.parametrize(
    "quoted",
    [
        '"cardlog": 1',
        'see "seq": 4',
        '{"cardlog":1}\n{"seq":1,"body":{"to":"a"}}',
        "<!doctype html>",
        '<kpat-game game-type="freecell">',
        "<AS> of spades",
        "dealt\nTalon: 4D 5S",
        '"tableau piles": []',
        "won\nThis game is solveable.\nMove a card from stack 1 to freecell 0",
    ],
)
def test_a_note_or_a_name_may_quote_another_format(audit, quoted):
    start = Started("freecell", 1, deal("freecell", 1), quoted)
    game = game_of([start, Noted(1, quoted)])
    assert audit(export(game.position(), "text")).game().events == game.events


def test_a_header_above_a_log_is_only_its_title(audit):
    game = audit(HEAD + "1a").game()
    report = audit(HEAD + "".join(write_log(game)))
    assert (report.format, report.game().events) == ("log", game.events)


@pytest.mark.parametrize(
    ("record", "verdict", "rule", "where"),
    [
        (HEAD + "1a\n2. 2b {x}  3a", "illegal", "cell-full", "move 3, line 4, column 12"),
        (HEAD + "1a zz 1a", "unreadable", "unreadable-move", "move 2, line 3, column 4"),
        (HEAD + "1a } 2b", "unreadable", "unreadable-move", "move 2, line 3, column 4"),
        (HEAD + "h1", "illegal", "from-home", "move 1, line 3, column 1"),
        (HEAD + "9a", "illegal", "no-such-place", "move 1, line 3, column 1"),
        (HEAD + "Result: won\n1a", "illegal", "false-result", "line 3"),
        (HEAD + "Result: maybe", "unreadable", "malformed", "line 3"),
        (HEAD + "Reslt: won", "unreadable", "malformed", "line 3"),
        (HEAD + "Deal: 2\n1a", "unreadable", "malformed", "line 3"),
        (HEAD + "Cells: 13", "unreadable", "malformed", "line 3"),
        (HEAD + "1a {a 2b {b}", "unreadable", "malformed", "line 3"),
        (HEAD + "1a {oops\n2b", "unreadable", "malformed", "line 3, column 4"),
        ("Varient: seahaven\nDeal: 1", "unreadable", "malformed", "line 1"),
        ("Variant seahaven\nDeal: 1", "unreadable", "malformed", "line 1"),
        ("Variant: klondike\nDeal: 1", "unreadable", "malformed", "line 1"),
        ("Variant: freecell\nDeal: 0", "unreadable", "malformed", "line 2"),
        ("1a 2b\n" + HEAD, "unreadable", "malformed", "line 1"),
        ("Variant: freecell\n1a", "unreadable", "no-deal", ""),
        (HEAD + "\n".join(board_lines(deal("freecell", 2))), "illegal", "false-deal", "line 2"),
    ],
)
def test_faults(audit, record, verdict, rule, where):
    report = audit(record)
    assert (report.verdict, report.fault.rule, report.fault.where) == (verdict, rule, where)


def test_a_fault_shows_the_board_before_it(audit):
    report = audit(HEAD + "1a 2a")
    assert report.fault.board == play(deal("freecell", 1), "1a")
    assert (report.fault.marked, report.moves) == ((("2", 1), ("a", 1)), 1)


def test_twins_make_a_move_ambiguous(audit):
    report = audit("Variant: bakers-two-deck\nDeal: 3\n6H:cell")
    assert (report.verdict, report.fault.rule) == ("unreadable", "ambiguous-move")


def test_one_bad_record_does_not_stop_the_next(audit_all):
    parts = [
        HEAD + "1a {never closed\n2b\n\n",
        HEAD + "1a {a note with\nDeal: 2\nin it} 2b\nResult: playing\n\n",
        "Result: won\n" + HEAD + "\n",
        HEAD,
        HEAD + "zz\n",
        "Player: last\n" + HEAD + "1a {x}",
    ]
    reports = audit_all("".join(parts))
    assert [(report.verdict, report.moves) for report in reports] == [
        ("unreadable", 0),
        ("legal", 2),
        ("illegal", 0),
        ("legal", 0),
        ("unreadable", 0),
        ("legal", 1),
    ]
    assert reports[5].source.endswith("game.txt#6")
    assert reports[5].game().start.player == "last"


@pytest.mark.parametrize(
    ("tail", "warning"),
    [("Event: club night\n1a", "unknown header"), ("1a {see {b}", "} may be")],
)
def test_what_may_be_a_slip_is_warned_of(audit, tail, warning):
    report = audit(HEAD + tail)
    assert (report.verdict, report.moves) == ("legal", 1)
    assert warning in report.warnings[0]


def test_two_players_of_one_deal_are_two_games(audit):
    first, again, other = (audit(f"{HEAD}Player: {name}\n1a").game().id for name in "AAB")
    assert first == again != other
