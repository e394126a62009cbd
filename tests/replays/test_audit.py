"""An audit finds the first fault, whatever was done to the record."""

import json
from pathlib import Path

import attrs
import pytest

from cardlog.engine import Card, Move, Place, Rule, deal, decide, play
from cardlog.events import Branched, Moved, Noted, Started, Undone
from cardlog.replays import Check, audit, bundled_games, export
from support import forge, win

BOARD = deal("freecell", 1)
START = Started("freecell", 1, BOARD)
FIRST = Moved(decide(BOARD, "1a"))


@pytest.fixture
def check(tmp_path):
    def run(text):
        (tmp_path / "game").write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(audit(tmp_path / "game"))

    return run


def record(variant, number, moves, more=""):
    return f"Variant: {variant}\nDeal: {number}\n{more}\n" + "\n".join(moves.split()) + "\n"


def after(variant, count, move):
    number, moves = win(variant)
    return variant, number, " ".join([*moves[:count], move])


# For each rule, a game whose last move breaks it.
BREAKS = {
    "no-such-place": ("freecell", 1, "1a 9b"),
    "from-home": after("freecell", 5, "h1"),
    "same-place": ("freecell", 1, "1a aa"),
    "empty-source": ("freecell", 1, "1a b1"),
    "one-card": ("freecell", 1, "1a 1bv2"),
    "cell-full": ("freecell", 1, "1a 2a"),
    "cell-to-cell": ("doublet-cell", 1, "1a ab"),
    "foundation-order": ("freecell", 1, "1a 1h"),
    "no-building": ("doublet-cell", 1, "1a a1"),
    "build-order": ("freecell", 1, "1a 12"),
    "wrong-count": after("bakers-two-deck", 5, "86v2"),
    "not-a-run": after("bakers-two-deck", 30, "19v3"),
    "run-too-long": after("bakers-two-deck", 15, "14"),
    "kings-only": after("seahaven", 26, "12"),
    "from-cell-only": after("doublet-cell", 25, "17"),
    "card-not-free": ("freecell", 1, "1a AS:home"),
    "no-empty-pile": ("freecell", 1, "1a 6S:empty"),
}


@pytest.mark.parametrize("rule", sorted(set(Rule) - {Rule.WRONG_CARDS, Rule.NO_REFILL}))
def test_a_record_fails_with_each_rule_at_the_right_move(check, rule):
    variant, number, moves = BREAKS[rule]
    [report] = check(record(variant, number, moves))
    *legal, _ = moves.split()
    fault = report.fault
    assert (report.verdict, fault.rule) == ("illegal", rule)
    assert (fault.move, fault.line, report.moves) == (len(legal) + 1, len(legal) + 4, len(legal))
    assert fault.board == play(deal(variant, number), *legal)


def moved(source, target, *cards):
    return Moved(Move(Place(source), Place(target), tuple(map(Card, cards))))


@pytest.mark.parametrize(
    ("events", "verdict", "rule", "move"),
    [
        ([START, FIRST, moved("1", "b", "AS")], "illegal", "wrong-cards", 2),
        ([START, FIRST, moved("1", "h", "6D")], "illegal", "foundation-order", 2),
        ([START, moved("1", "2")], "illegal", "build-order", 1),
        ([START, moved("10", "o", "AS")], "illegal", "no-such-place", 1),
        ([START, FIRST, Branched("side", 1), moved("h", "1", "AS")], "illegal", "from-home", 1),
        ([START, FIRST, Undone(7)], "tampered", "bad-history", None),
        ([START, Noted(1, "late", "0a1b2c3d", 2**63)], "tampered", "bad-history", None),
        ([START, Noted(1, "early", "0a1b2c3d", -1)], "tampered", "bad-history", None),
        ([FIRST], "tampered", "bad-history", None),
        ([attrs.evolve(START, deal=2)], "tampered", "false-deal", None),
        ([attrs.evolve(START, deal=0)], "tampered", "false-deal", None),
        ([attrs.evolve(START, variant="bakers-game")], "tampered", "false-variant", None),
        ([attrs.evolve(START, variant="spider")], "tampered", "false-variant", None),
        (
            [Started("freecell", None, attrs.evolve(BOARD, piles=((),) * 8))],
            "tampered",
            "wrong-deck",
            None,
        ),
    ],
)
def test_recomputed_hashes_do_not_help(check, events, verdict, rule, move):
    [report] = check(forge(events))
    fault = report.fault
    assert (report.verdict, fault.rule, fault.move, fault.line) == (
        verdict,
        rule,
        move,
        len(events) + 1,
    )


@pytest.mark.parametrize(
    ("text", "verdict", "rule", "move"),
    [
        (record("freecell", 1, "1a", "Result: won\n"), "illegal", "false-result", None),
        (record("freecell", 1, "1a 1z"), "unreadable", "unreadable-move", 2),
        (record("bakers-two-deck", 1, "6h JS:cell"), "unreadable", "ambiguous-move", 2),
        (
            forge([START]).replace('"cardlog":1', '"cardlog":99'),
            "unreadable",
            "unsupported-format",
            None,
        ),
        (forge([START]).replace('"events":1', '"events":1000001'), "unreadable", "too-large", None),
        (forge([START]) + "x" * 1_000_001, "unreadable", "too-large", None),
        (forge([START]).replace('"seq":1', '"seq":"1"'), "unreadable", "malformed", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_other_faults(check, text, verdict, rule, move):
    [report] = check(text)
    assert (report.verdict, report.fault.rule) == (verdict, Check(rule))
    assert move is None or report.fault.move == move


@pytest.fixture
def log(library):
    game = library.new("freecell", 1)
    game.move("1a", "1b")
    game.undo()
    game.redo()
    game.undo()
    game.move("2b")
    game.note('a note with "cardlog": in it')
    game.branch("idea")
    game.rename_line("idea", "plan")
    game.switch(game.position("main"))
    return export(game).splitlines(keepends=True)


def changed(value):
    """Each way of changing one value inside `value`."""
    if isinstance(value, dict):
        return [value | {key: new} for key in value for new in changed(value[key])]
    if isinstance(value, list):
        return [value[:-1], *([new, *value[1:]] for new in changed(value[0]))]
    if isinstance(value, str):
        return [value[:-1] + ("1" if value[-1] == "0" else "0")]
    return [1 if value is None else value + 1]


def test_changing_dropping_repeating_or_swapping_any_line_is_caught(check, log):
    [report] = check("".join(log))
    assert (report.verdict, report.moves, report.lines, report.undos) == ("legal", 2, 3, 2)
    for at, line in enumerate(log):
        edits = [[], [line, line], *([json.dumps(new) + "\n"] for new in changed(json.loads(line)))]
        copies = [log[:at] + edit + log[at + 1 :] for edit in edits]
        for other in range(at):
            copies.append([*log[:other], line, *log[other + 1 : at], log[other], *log[at + 1 :]])
        for copy in copies:
            verdicts = {report.verdict for report in check("".join(copy))}
            assert "tampered" in verdicts or (at == 0 and verdicts == {"unreadable"}), copy


def test_a_cut_anywhere_shows(check, log):
    text = "".join(log)
    for end in range(len(log[0]), len(text) - 1, 23):
        [report] = check(text[:end])
        assert (report.verdict, report.fault.rule) == ("tampered", "cut-off")


def test_respelling_the_json_changes_nothing(check, log):
    respelt = "\r\n\r\n".join(json.dumps(json.loads(line), sort_keys=True) for line in log)
    [report] = check(respelt.encode("utf-16"))
    assert export(report.game()) == "".join(log)


def test_jobs_keep_the_order_and_the_reports(tmp_path):
    file = tmp_path / "many.txt"
    file.write_text(
        "".join(record("freecell", n, "1a 1h" if n % 7 else "1a") for n in range(1, 131))
    )
    targets = (file, tmp_path / "missing", next(iter(bundled_games().values())).parent)
    reports = list(audit(*targets))
    assert [report.deal for report in reports[:130]] == list(range(1, 131))
    assert list(audit(*targets, jobs=2)) == reports


def test_unusual_starts_are_warned_of(library):
    library.new("freecell", 1, cells=6)
    library.new("freecell", board=BOARD)
    library.new("freecell", board=play(BOARD, "1a"))
    found = [(report.start, len(report.warnings)) for report in audit(library=library)]
    assert found == [("numbered", 1), ("custom", 0), ("mid-game", 1)]


def test_a_log_may_be_pasted_in_a_code_fence_but_not_laid_out_anew(check, log):
    assert [report.verdict for report in check(f"```json\n{''.join(log)}```\n")] == ["legal"]
    for indent in (None, 2):
        [report] = check(json.dumps(list(map(json.loads, log)), indent=indent))
        assert (report.verdict, report.format) == ("unreadable", "log")


def test_house_rules_are_judged_by_and_warned_of(check, library):
    number, moves = win("seahaven")
    game = library.new("seahaven", number, house_rules={"empty-pile": "none"})
    game.move(*moves[:26])
    [report] = check(export(game))
    assert (report.house_rules, report.warnings) == (
        {"empty-pile": "none"},
        ("played under house rules: empty-pile=none",),
    )
    source = next(place for place in game.board.places if game.board.cards_at(place))
    refill = moved(source, game.board.empty_piles[0], game.board.cards_at(source)[-1])
    assert check(forge([*game.events, refill]))[0].fault.rule == Rule.NO_REFILL
    unlabelled = attrs.evolve(game.start, house_rules=None)
    assert check(forge([unlabelled]))[0].fault.rule == "false-variant"


@pytest.mark.parametrize("kind", ["file", "folder"])
@pytest.mark.parametrize(
    "line", ["audit week1", "rank week1 --variant freecell --deal 1", "show week1@0"]
)
def test_a_word_with_two_meanings_is_refused(cli, library, kind, line):
    game = library.new("freecell", 1, name="week1")
    path = Path("week1/entry.txt" if kind == "folder" else "week1")
    path.parent.mkdir(exist_ok=True)
    path.write_text("Deal: 1\n1a 2a\n")
    ran = cli(line)
    assert (ran.status, ran.out) == (2, "")
    assert f"both a stored game and a {kind}" in ran.err
    assert "./week1" in ran.err and game.id in ran.err
    assert (cli("audit ./week1").status, cli(f"audit {game.id}").status) == (1, 0)


def test_a_stored_game_is_held_to_the_options_too(cli, library):
    library.new("freecell", 11, name="mine")
    ran = cli("audit mine --deal 1")
    assert (ran.status, "deal 11, not deal 1" in ran.out) == (2, True)
