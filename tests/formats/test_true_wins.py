"""True wins as people and other programs write them down. None may be refused or accused."""

import re
from email.message import EmailMessage
from itertools import zip_longest

import pytest

from cardlog.engine import deal, decide, play, write_move
from cardlog.replays import export
from cardlog.replays.formats.boards.board import board_lines
from cardlog.replays.formats.reading import decoding
from support import TESTS, WINS, win

CASES = TESTS / "cases" / "misread-by-3"
PILES, _, MOVES = (CASES / "board-then-standard-moves.txt").read_text().partition("\n\n")
NUMBERS = "1  2  3  4  5  6  7  8"
ROWS = (CASES / "rows-numbers-below.txt").read_text().removesuffix(f"\n{NUMBERS}\n")
WEB = (CASES / "web-one-based.txt").read_text()
NAMED = "Variant: FreeCell\nDeal: 1\nPlayer: {}\n\n6a 6b\n"


@pytest.fixture
def case(audit):
    return lambda name, **options: audit((CASES / name).read_bytes(), **options)


@pytest.mark.parametrize(
    ("name", "number", "status", "moves", "reading"),
    [
        ("web-one-based.txt", None, "won", 129, None),
        ("web-card-glyphs.txt", None, "won", 129, None),
        ("board-then-standard-moves.txt", None, "won", 107, "horne"),
        ("colon-board-then-standard-moves.txt", None, "won", 107, "horne"),
        ("raymond-long-run-illegal.txt", 40003, "won", 115, "raymond-longest-run"),
        ("raymond-long-run-playing.txt", 40007, "won", 118, "raymond-longest-run"),
        ("app-mail.txt", None, "won", 125, "raymond-longest-run"),
        ("fcpro-f-header.txt", 706, "won", 107, "horne"),
        ("fcpro-att-header.txt", 805, "won", 125, "every-move"),
        ("pysol-plain-seed.pso", 617, "won", 103, None),
        ("rows-numbers-below.txt", None, "playing", 0, None),
        ("numeric-glyphs.txt", 1, "playing", 2, None),
        ("html-only.eml", 1, "playing", 2, None),
    ],
)
@pytest.mark.parametrize("options", [{}, {"variant": "freecell"}])
def test_the_cases(case, name, number, status, moves, reading, options):
    report = case(name, **options)
    assert (report.fault, report.player, report.deal) == (None, None, number)
    assert (report.status, report.moves, report.reading) == (status, moves, reading)


def test_freecell_pros_solver_gets_its_own_wins(case, audit):
    report = case("fcpro-att-header.txt")
    assert (report.cells, report.solver) == (2, True)
    assert not audit(f"#706 Attempt: 1 NumFcs=4 (FCPro - Solved)\n{MOVES}").solver


@pytest.mark.parametrize(
    "layout",
    [
        "{piles}\n{moves}",
        "{piles}\n\nMoves:\n{moves}\nCheers,\nnorth\n",
        "{piles}\n\nSolution: {moves}",
        "Game #706\n{piles}\n\n{moves}",
        "Player: north\n\n{piles}\n\n{moves}",
        "Variant: FreeCell\nResult: won\n{piles}\n\n{{at last}} {moves}",
        "Variant: FreeCell\nDeal: 706\n\n{moves}",
        "Foundations: H-0 C-0 D-0 S-0\nFreecells:\n{piles}\n\n{moves}",
        "{rows}\n\n{moves}",
        "{numbers}\n{rows}\n{numbers}\n\nAnd this is how it went.\n\n{moves}",
    ],
)
@pytest.mark.parametrize("spelt", [str, str.upper, str.lower])
def test_a_board_and_then_standard_notation(audit, layout, spelt):
    text = spelt(layout.format(piles=PILES, rows=ROWS, moves=MOVES, numbers=NUMBERS))
    report = audit(text)
    assert (report.fault, report.status, report.moves) == (None, "won", 107)
    assert report.game().start.board == deal("freecell", 706)
    assert report.deal == (706 if "706" in layout else None)


@pytest.mark.parametrize("row", WINS[::7], ids=lambda row: f"{row['variant']}-{row['deal']}")
@pytest.mark.parametrize("begins", [0, 30])
def test_a_board_without_colons_and_then_every_move(audit, row, begins):
    moves = row["moves"].split()
    board = play(deal(row["variant"], row["deal"]), *moves[:begins])
    lines = [text.removeprefix(": ") if text != ":" else "-" for text in board_lines(board)]
    report = audit("\n".join([*lines, *moves[begins:]]), variant=row["variant"])
    assert (report.fault, report.status, report.moves) == (None, "won", len(moves) - begins)


def test_a_pile_that_spells_moves_is_still_a_pile(audit):
    piles = ["2C 3C 4C 5C 6C 7C 8C", "AS 2S 3S 4S 5S 6S 7S", "8S 9S TS JS QS KS KD"]
    piles += ["9C TC JC QC KC AC QD", "9H TH JH QH KH AH", "9D TD JD 8D 8H AD"]
    piles += ["2D 3D 4D 5D 6D 7D", "2H 3H 4H 5H 6H 7H"]
    for spelt in (str, str.lower):
        game = audit(spelt("\n".join(piles)) + "\n5h 6h\n").game()
        assert [" ".join(pile) for pile in game.start.board.piles] == piles
        assert game.position().at == 2


def test_a_board_that_lacks_a_card_accuses_nobody(audit):
    report = audit(f"{PILES.replace(' JH', '')}\n\n{MOVES}")
    assert (report.verdict, "JH" in report.fault.message) == ("unreadable", True)


@pytest.mark.parametrize("name", ["board-then-standard-moves.txt", "app-mail.txt"])
@pytest.mark.parametrize("at", [4, 20, 50])
def test_one_wrong_move_in_such_a_win_is_illegal_at_that_move(audit, name, at):
    top, gap, moves = (CASES / name).read_text().rpartition("\n\n")
    words = moves.split()
    # Each cell holds one card, so the second of these cannot be played.
    words[at:at] = ["1a", "1a"]
    report = audit(top + gap + " ".join(words))
    assert (report.verdict, report.fault.move in (at + 1, at + 2)) == ("illegal", True)


@pytest.mark.parametrize("row", WINS[::7], ids=lambda row: f"{row['variant']}-{row['deal']}")
def test_no_reading_finishes_a_record_that_has_every_move_written(audit, row):
    top = f"Variant: {row['variant']}\nDeal: {row['deal']}\n"
    short = " ".join(row["moves"].split()[:-2])
    assert audit(top + short).status == "playing"
    assert audit(f"{top}Result: won\n{short}").fault.rule == "false-result"
    assert audit(f"{top}{row['moves']} 1a").verdict == "illegal"


def one_based(text):
    return re.sub(r"(?<=stack )\d+|(?<=freecell )\d+", lambda n: str(int(n[0]) + 1), text)


@pytest.mark.parametrize("begins", [0, 40, -6])
@pytest.mark.parametrize("variant", ["freecell", "seahaven"])
def test_fc_solve_counts_from_0_and_its_web_page_from_1(audit, fc_solve, variant, begins):
    number, moves = win(variant)
    board = "\n".join(board_lines(play(deal(variant, number), *moves[:begins]))) + "\n"
    printed = fc_solve(board, f"--game {variant} -p -t -sam")
    clean, report = audit(printed, variant=variant), audit(one_based(printed), variant=variant)
    assert (report.status, report.game().events) == ("won", clean.game().events)


def test_the_web_pages_moves_without_their_boards(audit, save):
    lines = WEB.splitlines()
    moves = "\n".join(text for text in lines if text.startswith("Move"))
    assert audit(moves, board=save("\n".join(lines[2:12]), "board")).status == "won"


@pytest.mark.parametrize("at", [1, 2, 60])
def test_a_wrong_move_on_the_web_page_is_illegal_at_that_move(audit, at):
    lines = WEB.splitlines()
    index = [n for n, text in enumerate(lines) if text.startswith("Move")][at - 1]
    lines[index] = "Move a card from stack 3 to stack 3"
    report = audit("\n".join(lines))
    assert (report.verdict, report.fault.move) == ("illegal", at)


@pytest.mark.parametrize("ranks", ["A23456789TJQK", "A23456789TJ.QK"])
def test_a_board_in_unicodes_playing_cards(audit, ranks):
    def picture(card):
        return chr(0x1F0A1 + 16 * "SHDC".index(card[0][1]) + ranks.index(card[0][0]))

    text = re.sub(r"\b\w[CDHS]\b", picture, "\n".join(board_lines(deal("freecell", 1))))
    assert audit(text).game().board == deal("freecell", 1)


@pytest.mark.parametrize("numbers", ["0 1 2 3 4 5 6 7", "1,2,3,4,5,6,7,8", "-----\n" + NUMBERS])
def test_numbers_below_a_board_in_mid_game(audit, numbers):
    board = play(deal("freecell", 1), "6a", "6b", "6h")
    rows = [" ".join(row) for row in zip_longest(*board.piles, fillvalue="  ")]
    assert audit("\n".join([*board_lines(board)[:2], *rows, numbers])).game().board == board


@pytest.mark.parametrize("variant", ["seahaven", "bakers-two-deck"])
def test_0_for_pile_10(audit, variant):
    number, moves = win(variant)
    board, keys = deal(variant, number), []
    for move in moves:
        keys.append(write_move(board, decide(board, move)).replace("10", "0").replace("-", ""))
        board = play(board, move)
    assert audit(f"Variant: {variant}\nDeal: {number}\n{' '.join(keys)}").status == "won"


def test_0_for_pile_10_in_a_variation(case, audit):
    game = case("zero-for-pile-ten.txt").game()
    assert [move.source for move in game.position().moves] == ["10", "10"]
    assert audit("Variant: Seahaven\nDeal: 706\n1a (0a) 2d").lines == 2
    assert audit("Variant: FreeCell\nDeal: 706\n1a 0b").verdict == "unreadable"


@pytest.mark.parametrize("text", ["{}", "Here it is:\n{}", "[InternetShortcut]\nURL={}"])
def test_a_link_is_called_one(audit, text):
    fault = audit(text.format((CASES / "solver-bookmark-link.txt").read_text())).fault
    assert ("is a link" in fault.message, "save the solution" in fault.hint) == (True, True)


def attached(data, charset):
    message = EmailMessage()
    message.set_content("Attached.")
    message.add_attachment(data, "text", "plain", filename="game", params={"charset": charset})
    return message.as_bytes()


@pytest.mark.parametrize(
    ("name", "saved_as", "declared"),
    [
        ("Север", "cp1251", "windows-1251"),
        ("Север", "koi8-r", "koi8-r"),
        ("Север", "utf-16-le", "utf-16le"),
        ("北", "iso-2022-jp", "iso-2022-jp"),
        ("北", "shift-jis", "shift_jis"),
        ("Север", "utf-8", "iso-8859-1"),
        ("Север", "utf-16", "us-ascii"),
    ],
)
def test_a_declared_charset_is_honoured(audit, name, saved_as, declared):
    report = audit(attached(NAMED.format(name).encode(saved_as), declared))
    assert (report.player, "UTF-8" in str(report.assumed)) == (name, False)


@pytest.mark.parametrize("declared", ["us-ascii", "utf-8", "unheard-of", "hex"])
def test_an_untrue_charset_leaves_a_guess(audit, declared):
    report = audit(attached(NAMED.format("José").encode("cp1252"), declared))
    assert (report.player, "Windows-1252" in str(report.assumed)) == ("José", True)


def test_a_guessed_encoding_is_reported_with_what_it_gave(case, audit_all, cli):
    assert case("declared-charset.eml").player == "Север"
    ran = cli("import -", (CASES / "windows-1251.txt").read_bytes())
    assert "Windows-1252, where it reads 'Player: Ñåâåð'" in " ".join((ran.out + ran.err).split())
    text = NAMED.format("north") + NAMED.format("south") + "{très bien}"
    first, second = audit_all(text.encode("cp1252"))
    assert (first.assumed, "'{très'" in second.assumed[0]) == ((), True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_no_guess(audit, encoding):
    report = audit(NAMED.format("한 Север").encode(encoding))
    assert (report.player, report.assumed) == ("한 Север", ())


def test_a_stray_byte_in_a_log_spoils_one_game_only(audit, audit_all):
    log = export(audit(NAMED.format("José")).game()).encode()
    reports = audit_all(log.replace("é".encode(), b"\xe9") + log)
    assert [report.verdict for report in reports] == ["tampered", "legal"]


def test_only_a_log_may_be_of_any_size(audit, audit_all, monkeypatch):
    log = export(audit(NAMED.format("north")).game())
    monkeypatch.setattr(decoding, "MAX_FILE_BYTES", 10_000)
    assert [report.verdict for report in audit_all(log * 50)] == ["legal"] * 50
    assert "at most 10,000 bytes" in audit(NAMED.format("north") * 500).fault.message


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("size", range(1, 6))
def test_lines_are_the_same_wherever_a_file_is_cut_into_chunks(ending, size):
    lines = ["é", "", "", "a b", " ", "AS"]
    data = ending.join(lines).encode()
    chunks = (data[at : at + size] for at in range(0, len(data), size))
    assert list(decoding._lines(chunks)) == list(enumerate(lines, 1))


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Variant: FreeCell<p>Deal: 1<p>6a&nbsp;6b",
        "<div>Variant: FreeCell<br></div>\n<div><div>Deal: <b>1</b></div></div><div>6a 6b</div>",
        "<table><tr><td>Variant:<td>FreeCell<tr><td>Deal:<td>1<tr><td>6a<td>6b</table>",
        "<h1>My game</h1>Deal: 1<ul><li>6a<li>6b</ul>",
    ],
)
def test_a_mail_in_html_has_the_lines_that_it_shows(audit, markup):
    report = audit(f"Content-Type: text/html\n\n{markup}")
    assert (report.fault, report.deal, report.moves) == (None, 1, 2)
