"""Records in mail and chat."""

import re
from email.message import EmailMessage

import pytest

from cardlog.engine import deal
from cardlog.replays import export
from cardlog.replays.formats.boards.board import board_lines
from support import TESTS

CASES = TESTS / "cases" / "notations"
HEAD = "Variant: freecell\nDeal: 1\n\n"
GAME = HEAD + "6a 6b 6h\n"
FORWARDED = "From: North <north@example.org>\nDate: Sun, 20 Dec\nSubject: week 1\nTo: south\n\n"


def quoted(text, mark="> "):
    return "".join(mark + line for line in text.splitlines(keepends=True))


def mail(text, *attached, **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "north@example.org", "week 1"
    message.set_content(text, **options)
    for number, data in enumerate(attached):
        message.add_attachment(data, "application", "octet-stream", filename=f"file{number}")
    return message.as_bytes()


WAYS = {
    "greeting": lambda text: f"Hi Ed,\n\n{text}",
    "sentence": lambda text: f"{text}I think 3a was the slip, in 85 moves.\n",
    "name": lambda text: f"{text}\nEd\n",
    "signed": lambda text: f"Hello,\n\n{text}\nBe well,\nnorth\n\n-- \n+1 555 12 34\n",
    "quoted": lambda text: f"Try 3a.\n\nOn Sunday, N <n@x.org> wrote:\n{quoted(text)}\nBye\n",
    "quoted twice": lambda text: "Yes.\n> No?\n" + quoted(text + "\nCheers\n", ">> "),
    "above a quotation": lambda text: f"{text}\nOn Sunday, south wrote:\n{quoted(HEAD + '1a')}",
    "below a quotation": lambda text: f"{quoted(HEAD + '1a 2b')}\n\nMine is better.\n\n{text}",
    "forwarded": lambda text: f"---------- Forwarded message ---------\n{FORWARDED}{text}",
    "fenced": lambda text: (
        f"# 5 ideas\n:Author: north\n```sh\nls\n```\nSee:\n```\n{text}```\nor <so>\n"
    ),
    "inline": lambda text: mail(f"Voilà.\n\n{text}\nCheers\n", charset="latin-1", cte="base64"),
    "attached": lambda text: mail("Is 3a 4b better?", b"\x89PNG\r\n", text.encode()),
}
RECORDS = {
    "text": GAME,
    "standard": "#1\n6a 6b\n",
    "board": "\n".join(board_lines(deal("freecell", 1))) + "\n",
    "macroxue": "1:6r6r\n",
    "by card": "Deal: 1\n3D to temp\n",
    "fc-solve": (CASES / "bakers-game.sam.txt").read_text(),
    "hart": (CASES / "hart.txt").read_text(),
    "solvitaire": (CASES / "solvitaire-mid.json").read_text(),
    "grid": (CASES / "grid.board").read_text(),
    "log": None,
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", RECORDS)
def test_it_is_the_same_game_and_what_was_skipped_is_said(audit, kind, way):
    text = RECORDS[kind] or export(audit(GAME).game())
    clean, report = audit(text), audit(WAYS[way](text))
    assert report.fault is None
    assert report.game().events == clean.game().events
    assert len(report.assumed) > len(clean.assumed)


@pytest.mark.parametrize("path", sorted(CASES.glob("mail-*")), ids=lambda path: path.name)
def test_real_mail(audit, path):
    report = audit(path.read_bytes())
    assert (report.variant, report.status, report.moves) == ("doublet-cell", "won", 85)
    assert report.game().start.date is None


@pytest.mark.parametrize(
    "text", ["6a, 6b, 6h.", "6a 6b 6h!", "6a 6b 6h. What next?", "Hi,\n6a 6b 6h.\n\nThanks"]
)
def test_moves_in_a_sentence(audit, text):
    assert (audit(text, deal=1).fault, audit(text, deal=1).moves) == (None, 3)


@pytest.mark.parametrize("text", ["I won!", "Took 85", "1st try", "PS: see you", "Спасибо"])
def test_a_short_remark_right_under_the_moves(audit, text):
    report = audit(GAME + text)
    assert (report.fault, report.moves, text in report.assumed[-1]) == (None, 3, True)


def test_a_last_move_between_piles_may_have_a_full_stop(audit):
    assert audit(HEAD + "1a " + "ab ba " * 5 + "ab 13.").fault.move == 13


@pytest.mark.parametrize(
    "slip", ["8hh", "8hh 7h", "ahh", "ahbh", "zz", "5H:hoem", "7", "6h oops", "Reslt: won"]
)
@pytest.mark.parametrize("after", ["\n", "\n\nCheers,\nnorth\n"])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_mistyped_last_move_is_a_fault(audit, gap, slip, after):
    report = audit(GAME + gap + slip + after)
    assert (report.verdict, report.fault.line) == ("unreadable", 5 + len(gap))


def test_moves_below_a_sentence_are_not_dropped(audit):
    assert audit(GAME + "and then\n6h bh\n").fault.line == 5


def test_a_fault_keeps_its_line_under_quoting(audit):
    assert audit("Look:\n\n" + quoted(HEAD + "1a 2a\n") + "Cheers").fault.line == 6


def test_a_quoted_line_that_was_wrapped(audit):
    assert audit(quoted(HEAD + "6a 6b\n") + "6h\n> 6h\n").moves == 4


def test_a_note_may_quote_mail(audit):
    note = f"see\n> Deal: 2\n> 1a\n{FORWARDED}-- \nnorth"
    for text in (f"{GAME}{{{note}}}\n", quoted(f"{GAME}{{{note}}}\n")):
        assert audit(text).game().position().notes == (note,)


def test_a_save_may_be_attached(audit_all):
    data = (TESTS / "cases" / "saves" / "pysol-freecell-ms1-part.pso").read_bytes()
    assert [report.moves for report in audit_all(mail(GAME, data))] == [3, 30]


def test_mail_as_html_or_flowed(audit):
    markup = "<html><head><style>p {}</style></head><p>" + GAME.replace("\n", "<br>") + "</p>"
    assert audit(mail(markup, subtype="html")).moves == 3
    flowed = mail(HEAD + "6a 6 \nb 6h\n", params={"format": "flowed", "delsp": "yes"})
    assert audit(flowed).moves == 3


def test_a_mail_with_no_game_says_so(audit):
    assert audit(mail("Sorry, I forgot it.")).fault.message == "this mail holds no game"
    assert "'file0': this is a zip" in audit(mail("Here.", b"PK\x03\x04")).fault.message


@pytest.mark.parametrize("ending", [b"\r\n", b"\r", b"  \n"])
def test_a_mail_with_other_line_endings(audit, ending):
    data = (CASES / "mail-inline.eml").read_bytes()
    assert audit(re.sub(rb"(?<=.)\n" if b" " in ending else rb"\n", ending, data)).moves == 85


def test_an_attachments_name_is_decoded(audit):
    data = mail("Here.", GAME.encode()).replace(b'"file0"', b'"=?utf-8?b?Sm9zw6kudHh0?="')
    assert "the record is in the attachment 'José.txt'" in audit(data).assumed


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
@pytest.mark.parametrize("escape", ["", ">"])
def test_a_mailbox_is_cut_only_between_mails(audit_all, escape, ending):
    note = "two aces\n\nFrom here it took 2:30\nof my clock"
    one = mail(f"{GAME}{{{note}}}\n").replace(b"\nFrom here", f"\n{escape}From here".encode())
    mailbox = (b"From north@example.org Sun Dec 20 10:00:00 2026\n" + one + b"\n") * 2
    reports = audit_all(mailbox.replace(b"\n", ending))
    assert [report.game().position().notes for report in reports] == [(note,)] * 2


def nested(depth):
    tops = (f'Content-Type: multipart/mixed; boundary="b{n}"\n\n--b{n}\n' for n in range(depth))
    return "".join(tops) + f"Content-Type: text/plain\n\n{GAME}"


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (nested(31), "30 deep"),
        ("Content-Type: message/rfc822\n\n" * 300 + GAME, "30 deep"),
        ('Content-Type: multipart/mixed; boundary="b"\n\n' + "--b\n\n" * 1001, "1,000 parts"),
        ("From a\nMIME-Version: 1.0\n\n" * 1001, "1,000 parts"),
        (f"Content-Type: text/plain{';a=b' * 1000}\n\n{GAME}", "4,000 characters"),
        ("MIME-Version: 1.0\n" + "\n" * 1_000_001, "1,000,000 lines"),
    ],
    ids=["depth", "forwards", "parts", "mails", "header", "lines"],
)
def test_the_limits_of_a_mail(audit, content, limit):
    fault = audit(content).fault
    assert (fault.rule, limit in fault.message) == ("too-large", True)


def test_a_mail_within_the_limits(audit):
    assert audit(nested(30)).moves == 3


def test_notation_beside_a_fence_is_part_of_the_record(audit):
    report = audit(
        "My game.\n\nDeal: 1\n```\n6a 6b\n```\nand then, at last\n6h\n{an ace,\nat last}"
    )
    assert (report.moves, report.game().position().notes) == (3, ("an ace,\nat last",))
