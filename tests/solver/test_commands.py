"""`solve`, `hint`, `analyze` and `survey` as a person or a script meets them."""

import shutil

import pytest

from cardlog.replays import Analysis, Verdict, bundled_games
from cardlog.replays.solving.survey import SurveyRow
from support import session

LOST = """Variant: Doublet Cell
Deal: 4995

1h 4a 4b 4c 1d 1h 4h 3h dh 8h 3h 3h 4d 4h dh 6d 6h ah 6a 6h dh 1h 6h ch 8c 4d c4 2c
"""


@pytest.fixture
def lost(cli, tmp_path):
    (tmp_path / "lost.txt").write_text(LOST)
    assert cli("import lost.txt --name lost").status == 0


def test_what_a_person_sees(cli, lost, transcript):
    cli("new doublet-cell --deal 1 --name hopeless")
    cli("switch lost")
    assert transcript == session(
        cli,
        "analyze --save",
        "analyze @3",
        "analyze --full --furthest --save",
        "review --all",
        "analyze :rescue@end",
        "hint",
        "hint @24",
        "hint :rescue@end",
        "solve @24 --save",
        "solve --save",
        "solve --furthest",
        "solve @0 --grade",
        "solve @0 --positions 3",
        "solve lost.txt --save",
        "solve --seconds 0",
        "analyze hopeless",
        "survey doublet-cell --deals 2,001-3,000",
        "survey doublet-cell --deals 2001-3000 --only winnable",
    )


def test_a_saved_win_is_a_won_line(cli, lost):
    (found,) = cli("solve @0 --save --json").json
    (end,) = cli("show :solution@end --json").json
    assert (found["verdict"], found["saved"]) == ("winnable", "solution")
    assert (end["status"], end["at"]) == ("won", len(found["moves"]))
    assert cli("show --json").json[0]["line"] == "main"


def test_hint_json_names_a_legal_move(cli, lost):
    (found,) = cli("hint @24 --json").json
    legal = [{name: move[name] for name in found["move"]} for move in cli("moves @24 --json").json]
    assert found["move"] in legal
    assert cli("hint --json").json[0]["move"] is None


@pytest.mark.parametrize("name", ["doublet-cell-loss", "bakers-two-deck-loss"])
def test_the_losing_move_of_a_bundled_game_is_found(cli, tmp_path, name):
    shutil.copy(bundled_games()[name], tmp_path / "lost.txt")
    (found,) = cli("analyze lost.txt --json").json
    assert found["last_winnable"] + 1 == found["first_unwinnable"] == found["losing_move"]
    assert sum(step["to"] == "h" for step in found["rescue"]) > 20
    assert not (tmp_path / "cardlog.db").exists()


@pytest.mark.parametrize(
    ("won", "first_lost", "words"),
    [
        (None, None, "The solver could not tell in time."),
        (None, 9, "Lost by move 9, and perhaps from the start"),
        (4, None, "Undecided after move 4."),
        (4, 9, "Lost between moves 5 and 9."),
    ],
)
def test_what_is_not_proven_is_not_claimed(cli, lost, monkeypatch, won, first_lost, words):
    monkeypatch.setattr(
        "cardlog.replays.solving.review.analyze", lambda *_, **__: Analysis(won, first_lost)
    )
    assert words in cli("analyze").out


def test_survey_json_is_one_object_a_deal(cli):
    rows = cli("survey doublet-cell --deals 2216-2217 --json").json
    assert [(row["deal"], row["verdict"]) for row in rows] == [
        (2216, "unwinnable"),
        (2217, "winnable"),
    ]


@pytest.mark.parametrize(
    "rest",
    ["9-1", "0-5", "1-9999999999", "one", "1-", "1 --jobs 0", "1 --seconds nan", "1 --resume ."],
)
def test_a_bad_survey_is_explained(cli, rest):
    ran = cli(f"survey freecell --deals {rest}")
    assert (ran.status, ran.out) == (2, "")
    assert "hint:" in ran.err


def test_an_interrupted_survey_says_how_to_go_on(cli, monkeypatch):
    def interrupted(*_, **__):
        yield SurveyRow(1, 4, Verdict.WINNABLE, 90)
        raise KeyboardInterrupt

    monkeypatch.setattr("cardlog.replays.solving.survey.survey_rows", interrupted)
    ran = cli("survey freecell --deals 1-9")
    assert ran.status == 130
    assert "--deals 2-9" in ran.err
