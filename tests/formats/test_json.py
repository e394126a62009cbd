"""The json format, and its schema."""

import json

import jsonschema
import pytest

from cardlog.engine import VARIANTS, RefusedError
from cardlog.engine.house_rules import house_rule_choices
from cardlog.replays import Library, export, read_board
from cardlog.replays.formats import writers
from cardlog.replays.formats.native.json import KEYS, MOVE_KEYS
from cardlog.replays.formats.writing import WriteRequest
from support import ROOT, send, win

SCHEMA = json.loads((ROOT / "docs" / "game.schema.json").read_text())
fits = jsonschema.Draft202012Validator(SCHEMA).is_valid

GAME = {"variant": "freecell", "deal": 1, "moves": ["1a", {"from": "1", "to": "b"}]}
ONE_LINE, PRETTY = json.dumps(GAME), json.dumps(GAME, indent=2)
BOARD = {
    "variant": "freecell",
    "piles": [["KC", "QC"], [], [], [], [], [], [], []],
    "cells": [None, "KD", None, None],
    "foundations": {"C": [11], "D": [12], "H": [13], "S": [13]},
}


def moving(*moves):
    return GAME | {"moves": ["1a", *moves]}


def test_the_schema_has_the_readers_keys_and_the_engines_house_rules():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    assert tuple(SCHEMA["properties"]) == (*KEYS, "hints")
    assert tuple(SCHEMA["$defs"]["move"]["properties"]) == MOVE_KEYS
    rules = SCHEMA["properties"]["house_rules"]["properties"]
    assert list(rules) == list(house_rule_choices())
    for key, words in house_rule_choices().items():
        assert key == "piles" or [w for w in rules[key]["enum"] if isinstance(w, str)] == words


@pytest.mark.parametrize(
    "text",
    [
        ONE_LINE,
        PRETTY,
        json.dumps(GAME, indent=0),
        "\ufeff" + PRETTY.replace("\n", "\r\n"),
        PRETTY.encode("utf-16"),
        f"My game\n\n```json\n{PRETTY}\n```\n",
        f"Hi,\n\n{PRETTY}\n\nThanks, Ann\n",
        "".join(f"> {row}\n" for row in PRETTY.splitlines()),
        json.dumps(GAME | dict.fromkeys(("piles", "cells", "player", "house_rules"))),
        json.dumps(GAME | {"deal": 1.0}),
        json.dumps(moving("6D:cell")),
        json.dumps(moving({"from": "1", "to": "b", "count": 1, "cards": ["6D"], "auto": False})),
        *(
            json.dumps(GAME | {"player": name})
            for name in ("tableau piles", '"cardlog": {', "[" * 50)
        ),
    ],
)
def test_however_it_is_laid_out(audit, text):
    report = audit(text)
    assert (report.format, report.deal, report.fault, report.warnings) == ("json", 1, None, ())
    assert report.game().board.cells == ("6S", "6D", None, None)


def test_a_programs_own_keys_are_ignored_with_a_warning(audit):
    report = audit(json.dumps(moving({"seq": 2, "from": "1", "to": "b"}) | {"seconds": 1.5}))
    assert (report.format, report.moves) == ("json", 2)
    assert report.warnings == ("2 unknown keys ignored: 'seconds', 'seq'",)


def test_several_objects_and_a_broken_one_among_them(audit_all):
    reports = audit_all("\n".join([ONE_LINE, ONE_LINE[:-2], "", PRETTY, ONE_LINE]))
    assert [report.verdict for report in reports] == ["legal", "unreadable", "legal", "legal"]
    assert reports[1].fault.line == 2


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_win_is_written_and_read_back(library, audit, variant):
    deal, moves = win(variant)
    end = library.new(variant, deal).move(*moves).position
    text = export(end, "json")
    assert fits(json.loads(text))
    report = audit(text)
    assert (report.variant, report.deal, report.result) == (variant, deal, "won")
    assert report.game().position().moves == end.moves


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("rules", ["", "--cells 9 --rule from-home=yes --rule runs=free"])
def test_what_show_prints_is_that_board(cli, save, audit, library, variant, rules):
    deal, moves = win(variant)
    cli(f"new {variant} --deal {deal} --name first {rules}")
    assert cli(f"move {' '.join(moves)}").status == 0
    for at in (0, 1, len(moves) // 2, len(moves)):
        shown = cli(f"show first@{at} --json").out
        board = library.game("first").position(at=at).board
        assert fits(json.loads(shown))
        assert read_board(save(shown, "here.json")) == board
        assert audit(shown).deal == (None if at else deal)
        assert not any("key" in warning for warning in audit(shown).warnings)
        if at < len(moves):
            assert cli(f"new {variant} --board here.json --name at{at}").status == 0
            text = export(library.game(f"at{at}"), "json")
            assert fits(json.loads(text))
            assert audit(text).game().board == board


@pytest.mark.parametrize("rules", [{"cells": 0}, {"house_rules": {"piles": 5, "build": "never"}}])
def test_other_numbers_of_cells_and_piles(cli, library, audit, rules):
    game = library.new("freecell", 1, **rules)
    for text in (export(game, "json"), cli("show --json").out):
        assert fits(json.loads(text))
        assert (audit(text).game().board, audit(text).deal) == (game.board, 1)


@pytest.mark.parametrize(
    ("move", "verdict", "rule"),
    [
        ("12", "illegal", "build-order"),
        ({"from": "1", "to": "b", "cards": ["AS"]}, "illegal", "wrong-cards"),
        ({"from": "1", "to": "a"}, "illegal", "cell-full"),
        ("1b 1c", "unreadable", "unreadable-move"),
        ({"from": "1", "to": "b", "count": 2, "cards": ["6D"]}, "unreadable", "unreadable-move"),
        (None, "unreadable", "unreadable-move"),
    ],
)
def test_a_fault_has_its_moves_number(audit, move, verdict, rule):
    report = audit(json.dumps(moving(move, "2c"), indent=1))
    assert (report.verdict, report.fault.rule, report.fault.move) == (verdict, rule, 2)


def test_a_first_move_that_looks_like_the_deal_is_still_a_move(audit):
    assert audit(json.dumps(GAME | {"deal": 12, "moves": ["12", "1a"]})).verdict == "illegal"


@pytest.mark.parametrize(
    ("game", "said"),
    [
        (GAME | {"variant": 1}, "'variant' must be a text, not 1"),
        (GAME | {"deal": "1"}, "'deal' must be a whole number, not the text '1'"),
        (GAME | {"deal": True}, "'deal' must be a whole number, not true"),
        (GAME | {"deal": 1.5}, "not 1.5"),
        (GAME | {"deal": 0}, "deal"),
        (GAME | {"deal": None}, "no deal or board"),
        (GAME | {"cells": 13}, "cells"),
        (GAME | {"cells": "4"}, "'cells'"),
        (GAME | {"cells": [None] * 4}, "no 'piles'"),
        (GAME | {"moves": "1a 1b"}, "'moves' must be a list"),
        (GAME | {"player": ["north"]}, "'player' must be a text, not a list"),
        (GAME | {"player": "n" * 101}, "at most 100"),
        (GAME | {"house_rules": ["runs=free"]}, "must be an object"),
        (GAME | {"house_rules": {"runs": None}}, "cannot be null"),
        (GAME | {"house_rules": {"run": "free"}}, "no house rule 'run'"),
        (GAME | {"solver_from": 0}, "'solver_from' is 0"),
        (moving(12), "must be a text, not 12"),
        (moving({"from": "1"}), "no 'to'"),
        (moving({"from": 1, "to": "b"}), "'from' must be a text"),
        (moving({"from": "0", "to": "b"}), "not a place"),
        (moving({"from": "1", "to": "b", "count": 0}), "1 to 13 cards"),
        (moving({"from": "1", "to": "b", "cards": []}), "1 to 13 cards"),
        (BOARD | {"piles": ["KC QC"]}, "each of 'piles' must be a list"),
        (BOARD | {"piles": [["KX"]]}, "'KX' is not a card"),
        (BOARD | {"cells": [0]}, "a card in 'cells' must be a text"),
        (BOARD | {"foundations": {"clubs": [1]}}, "not a suit"),
        (BOARD | {"foundations": {"C": 11}}, "must be a list"),
        (BOARD | {"foundations": {"C": [14]}}, "0 to 13, not 14"),
        ([GAME], "must be an object, not a list"),
    ],
)
def test_the_reader_and_the_schema_refuse_alike(audit, game, said):
    assert not fits(game)
    for indent in (None, 2):
        report = audit(json.dumps(game, indent=indent))
        assert (report.format, report.verdict) == ("json", "unreadable")
        assert said in report.fault.message


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"moves"', '"mvoes"', "Did you mean moves?"),
        ('"moves"', '"move"', "Did you mean moves?"),
        ('"moves"', '"history"', "a list named 'history'"),
        ('"variant"', '"Variant"', "Did you mean variant?"),
        ('"deal"', '"rules": {}, "deal"', "Did you mean house_rules?"),
        ('"deal"', '"freecells": 2, "deal"', "Did you mean cells?"),
        ('"deal"', '"deal": 2, "deal"', "appears twice"),
        ('"deal"', '"player": "\\ud800", "deal"', "not valid Unicode"),
        ('"deal"', '"solver_from": 3, "deal"', "there are 2 moves"),
        ('"deal"', '"hints": -1, "deal"', "'hints' cannot be -1"),
        ('"from"', '"form"', "Did you mean from?"),
        ('"', "'", "double quotes"),
        ("]", ",]", "not valid JSON"),
        (": 1", ": " + "1" * 5000, "too many digits"),
        ('"1a"', "[" * 100_000, "nested at most 20 deep"),
        ('"1a",', '"1a",\n' * 170_000, "at most 1,000,000 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_slips_and_limits(audit, old, new, said):
    report = audit(ONE_LINE.replace(old, new))
    assert report.verdict == "unreadable"
    assert said in f"{report.fault.message} {report.fault.hint}"


def test_a_game_too_long_to_read_back_is_not_written(library, monkeypatch):
    game = library.new("freecell", 1)
    game.move("1a", *["ab", "ba"] * 10)
    monkeypatch.setattr("cardlog.replays.formats.native.json.write_move", lambda *_: "x" * 50_000)
    with pytest.raises(RefusedError, match="could not be read back"):
        export(game, "json")


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ('{"tableau piles": [["AH"]], "moves": []}', "solvitaire"),
        (f"Deal: 1\n\n{ONE_LINE}\n", "text"),
        ('{"seq":1,"type":"started","body":{"variant":"freecell","deal":1}}', "log"),
    ],
)
def test_other_formats_keep_their_files(audit, text, format):
    assert audit(text).format == format


def test_the_player_is_not_credited_with_the_solvers_moves(audit):
    deal, moves = win("freecell")
    game = Library(":memory:", player="north").new("freecell", deal)
    game.move(*moves[:3])
    game.add_line("solution", moves[3:], solver=True)
    assert json.loads(export(game, "json"))["player"] == "north"

    text = export(game.position("solution", len(moves)), "json")
    assert json.loads(text).items() >= {"player": "north", "solver_from": 4}.items()
    report = audit(text)
    assert (report.status, report.result) == ("won", "playing")
    assert export(report.game(), "json") == text

    game.move(*moves[3:])
    report = audit(export(game, "json"))
    assert (report.player, report.result, report.hints) == ("north", "won", len(moves) - 3)


def test_nor_with_another_persons():
    game = Library(":memory:", player="north").new("freecell", 1)
    game.move("1a")
    send(game, south := Library(":memory:", player="south"))
    theirs = south.game().move("1b", at=1).position
    assert "player" not in json.loads(export(theirs, "json"))
    assert any(
        "who played" in caveat for caveat in writers()["json"].write(WriteRequest(theirs)).caveats
    )
