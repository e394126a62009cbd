"""The exported file: its size, and the log that it carries."""

import json
from hashlib import sha256
from importlib.resources import files

import pytest

from cardlog.engine import deal
from cardlog.events import Noted, Started
from cardlog.events.limits import MAX_LINE, MAX_NAME, MAX_TEXT
from cardlog.events.tree import ROOT
from cardlog.replays.auditing.report import RecordError, Report, verdict_on
from cardlog.replays.formats import formats
from cardlog.replays.formats.native.log_lines import write_log
from cardlog.replays.games.findings import Check
from cardlog.replays.page import view
from cardlog.replays.read_options import ReadOptions
from support import TESTS, game_of, page_of


def read(text):
    try:
        return formats()["html"].parse(list(enumerate(text.split("\n"), 1)), ReadOptions())
    except RecordError as error:
        return Report(verdict=verdict_on(error.fault), fault=error.fault)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def test_a_page_is_small_and_always_the_same(library, won):
    bare = len(page_of(library.new("bakers-two-deck", 1).position()))
    text = page_of(won("bakers-two-deck").position())
    assert bare < 175_000
    assert len(text) - bare < 60_000
    assert page_of(read(text).game().position()) == text


def test_the_page_gives_its_log_back(branched, marked_up):
    for game in (branched, marked_up):
        text = page_of(game.position())
        report = read(text)
        assert formats()["html"].recognises(text.split("\n")[:5])
        assert (report.verdict, report.warnings) == ("legal", ())
        assert list(write_log(report.game())) == list(write_log(game))


def test_text_in_a_game_cannot_start_another_page(marked_up):
    rows = page_of(marked_up.position()).splitlines()
    assert list(formats()["html"].split(enumerate(rows * 2))).count(None) == 1


def test_styles_and_scripts_are_ascii():
    for file in files("cardlog.replays.page").iterdir():
        if file.name.endswith((".css", ".js")):
            assert file.read_bytes().isascii(), file.name


@pytest.mark.parametrize("character", ["<", "🂡", "\\", "\x01"])
def test_the_longest_texts_make_no_line_too_long(character):
    board, longest = deal("freecell", 1), character * MAX_TEXT
    game = game_of(
        [Started("freecell", 1, board, longest[:MAX_NAME], longest), Noted(ROOT, longest)]
    )
    text = page_of(game.position())
    assert max(map(len, text.encode().split(b"\n"))) < MAX_LINE
    report = read(text)
    assert (report.game().start, report.warnings) == (game.start, ())
    assert report.game().position().notes == game.position().notes


def test_lines_share_their_moves(won):
    game = won("bakers-two-deck")
    alone, fork = len(page_of(game.position())), game.position(at=200)
    for number in range(100):
        game.add_line(f"try-{number}", [], fork)
    assert len(page_of(game.position())) - alone < 100 * 400


def test_an_edited_log_is_tampered_at_its_line_in_the_page(branched):
    text = page_of(branched.position()).replace("a queen shows", "a king shows")
    report = read(text)
    assert (report.verdict, report.fault.rule) == ("tampered", Check.BROKEN_CHAIN)
    assert report.fault.line == line_of(text, "a king shows")


def test_a_page_cut_off_in_its_log_says_so(branched):
    text = page_of(branched.position())
    assert read(text[: text.index("a queen shows")]).fault.rule == Check.CUT_OFF


@pytest.mark.parametrize(
    ("old", "new"),
    [('"playing"', '"won"'), ('[5,"a queen shows"]', '[5,"easy"]'), ('"deal":1\n', '"deal":2\n')],
)
def test_a_page_that_shows_other_than_its_log_is_tampered(branched, old, new):
    text = page_of(branched.position())
    report = read(text.replace(old, new, 1))
    assert (report.verdict, report.fault.rule) == ("tampered", Check.FALSE_BOARD)
    assert report.fault.line == line_of(text, 'id="cardlog-view"')


VERSION = f'{{"version":{view.VERSION}'


@pytest.mark.parametrize(
    ("old", "new", "rule", "cause"),
    [
        (VERSION, '{"version":99', Check.UNSUPPORTED_FORMAT, "a later release or was altered"),
        (VERSION, '{"version"', Check.MALFORMED, "missing or damaged"),
        (VERSION, '{"version":0', Check.MALFORMED, "missing or damaged"),
        (VERSION, '{"version":true', Check.MALFORMED, "missing or damaged"),
        (VERSION, '{"version":[]', Check.MALFORMED, "missing or damaged"),
        (VERSION, '{"edition":3', Check.MALFORMED, "missing or damaged"),
        ('id="cardlog-view"', 'id="other"', Check.MALFORMED, "missing or damaged"),
        ('id="cardlog-view">', 'id="cardlog-view">[]</script>', Check.MALFORMED, "damaged"),
    ],
)
def test_a_page_whose_display_cannot_be_checked_is_unreadable(branched, old, new, rule, cause):
    report = read(page_of(branched.position()).replace(old, new))
    assert (report.verdict, report.fault.rule) == ("unreadable", rule)
    assert cause in report.fault.message


@pytest.mark.parametrize("older", range(1, view.VERSION))
def test_a_page_cannot_pass_for_an_older_one(branched, older):
    report = read(page_of(branched.position()).replace(VERSION, f'{{"version":{older}'))
    assert (report.verdict, report.fault.rule) == ("tampered", Check.FALSE_BOARD)


@pytest.mark.parametrize("release", range(1, view.VERSION))
def test_the_page_of_an_older_release_is_checked(release):
    text = (TESTS / f"fixtures/format-{release}.html").read_text()
    assert (read(text).verdict, read(text).warnings) == ("legal", ())
    assert read(text.replace('"playing"', '"won"', 1)).verdict == "tampered"
    # Release 1 had no marks, and this page of release 2 has one.
    old, new = {
        1: (',"notes":', ',"marks":[],"notes":'),
        2: ('[25,24,"l', '[24,23,"l'),
        3: ('"playing",false,3,1]', '"playing",false,0,1]'),
    }[release]
    assert read(text.replace(old, new, 1)).verdict == "tampered"


def test_the_view_changes_only_with_its_version(library, branched, won):
    """If this fails, raise `view.VERSION` as well: pages already out are compared by it."""
    games = (branched, won("bakers-two-deck"), won("eight-off"))
    for game in games:
        game.id = "0123456789abcdef"
    views = [view.describe(game) for game in games]

    def digest(views):
        spelt = json.dumps(views).replace(library.repository().signature, "you")
        return sha256(spelt.encode()).hexdigest()[:16]

    # Today's view still holds all that release 1 wrote for these games.
    first = [
        "name",
        "variant",
        "deal",
        "player",
        "date",
        "usualCells",
        "midGame",
        "slots",
        "steps",
        "lines",
        "notes",
    ]
    as_first = [{"version": 1} | {key: each[key] for key in first} for each in views]
    assert digest(as_first) == "d4f061012c20a21d"
    for each in views:
        # A note has its time, and an id that is made from that.
        each["noteAuthors"] = [(author, len(id)) for author, id, *_ in each["noteAuthors"]]
        # A line's ids are made from its owner's, which is random.
        each["owners"] = [(by, solver, label) for by, solver, _, _, label in each["owners"]]
    assert (view.VERSION, digest(views)) == (4, "ee2295ee5a5bf961")


def test_other_pages_are_unreadable(branched):
    report = read("<!DOCTYPE html>\n<p>My best game: 1a 2b</p>")
    assert (report.verdict, report.fault.rule) == ("unreadable", Check.UNSUPPORTED_FORMAT)
    twice = page_of(branched.position()).replace('id="cardlog-view"', 'id="cardlog-log"')
    assert "more than one log" in read(twice).fault.message
