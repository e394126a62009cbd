"""Every reply in a text arrives, whatever a chat has done to the text."""

import textwrap

import pytest

from cardlog.replays import export
from support import TESTS

CASES = TESTS / "cases" / "misread-by-3"


@pytest.fixture
def replies(audit):
    first = export(audit("Deal: 1\nPlayer: south\n\n6a {a \\} and a \\\\} 6b").game(), "reply")
    game = audit("Deal: 2\nPlayer: west\n\n1a").game()
    quoting = export(game, "text") + "{" + first.replace("{", "(").replace("}", ")") + "}"
    return [first, export(audit(quoting).game(), "reply"), export(game, "reply")]


def found(reports):
    return [(report.fault, report.warnings, report.game().events) for report in reports]


@pytest.mark.parametrize("name", ["one-line", "after-a-name", "refilled"])
def test_the_cases(audit_all, name):
    reports = audit_all((CASES / f"two-replies-{name}.txt").read_bytes())
    assert [str(report.game().position().notation) for report in reports] == ["3c", "1c"]


@pytest.mark.parametrize("sender", ["", "[02/01, 09:31] South: ", "Dean: ", "10:32 <a1>: "])
@pytest.mark.parametrize("width", [1, 2, 3, 7, 19, 72, 5000])
def test_any_wrapping_and_any_sender(audit, audit_all, replies, sender, width):
    text = "".join(sender + reply for reply in replies)
    wanted = found(map(audit, replies))
    assert found(audit_all(text)) == wanted
    assert found(audit_all(" ".join(text.split()))) == wanted
    if not sender:
        assert found(audit_all(textwrap.fill(text, width))) == wanted
        cut = "\n".join(text[at : at + width] for at in range(0, len(text), width))
        assert found(audit_all(cut)) == wanted


def test_a_reply_cut_short_in_a_note_does_not_hide_the_next(audit_all, replies):
    cut = replies[0][: replies[0].index("and a")]
    reports = audit_all(f"{cut}\n{replies[0]}{replies[2]}")
    assert [report.verdict for report in reports] == ["unreadable", "legal", "legal"]
