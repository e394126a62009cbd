"""The public calls, as a newcomer might make them."""

import inspect
import pickle
import typing
from io import BytesIO

import pytest

from cardlog import engine, replays
from cardlog.engine import IllegalMoveError, InputError, deal
from cardlog.engine.arguments import explains_arguments
from cardlog.replays import Library


@pytest.fixture
def game():
    game = Library(":memory:").new("freecell", 1, name="first")
    game.move("1a 1b")
    return game


def test_printing_a_board_draws_it(game, capsys):
    print(game.board)
    assert capsys.readouterr().out.splitlines()[:4] == [
        "home:  -- -- -- --",
        "cells: 6S 6D -- --",
        " 1  2  3  4  5  6  7  8",
        "JD 2D 9H JC 5D 7H 7C 5H",
    ]


def test_a_game_switches_to_a_line_by_its_name_or_id(game):
    assert game.move("2b", at=1).kept == "main-2"
    assert game.switch("main-2").ref == game.position().ref == "first:main-2@2"
    game.undo()
    assert game.switch(game.lines()[0].id).ref == "first:main@2"
    assert game.switch("main-2").ref == "first:main-2@1"
    with pytest.raises(InputError, match="main-3"):
        game.switch("main-3")


def test_switching_finds_a_line_that_another_writer_made(tmp_path):
    with Library(tmp_path / "a.db") as ours, Library(tmp_path / "a.db") as theirs:
        game = ours.new("freecell", 1, name="first")
        theirs.game("first").add_line("idea", ["1a"])
        assert game.switch("idea").line == "idea"


def test_a_line_is_added_from_one_text(game):
    assert game.position(game.add_line("idea", "2a 2b", at=0)).length == 2


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("game.switch(2)", "Game.switch() takes Position or str for to, not int"),
        ("game.move(['2c'])", "Game.move() takes str or Move for moves, not list[str]"),
        ("game.note('a', 'main')", "Game.note() takes Position or int or None for at, not str"),
        ("game.position(at='1')", "Game.position() takes int or None for at, not str"),
        ("game.position().seek('1')", "seek() takes int for at, not str"),
        ("Library(5)", "Library() takes str or Path or None for path, not int"),
        ("library.new('freecell', '1')", "Library.new() takes int or None for deal, not str"),
        ("library.games(deal='1')", "Library.games() takes int or None for deal, not str"),
        ("solve(game)", "solve() takes Board for board, not Game"),
        ("review(game)", "review() takes Position for position, not Game"),
        ("diff(game, game)", "diff() takes Position for left, not Game"),
        ("stats(library)", "stats() takes Iterable[Summary] for games, not Library"),
        ("list(read_log('first'))", "read_log() takes Game or Library for source, not str"),
        ("list(legal_moves(game))", "legal_moves() takes Board for board, not Game"),
        ("audit('a.txt', jobs='2')", "audit() takes int for jobs, not str"),
        ("import_games('a.db', BytesIO(), name=5)", "takes Library for library, not str"),
        ("list(importing(library, BytesIO(), name=5))", "takes str or None for name, not int"),
        ("sync('folder', library)", "sync() takes Library for library, not str"),
        ("backup('a.db', 'b.db')", "backup() takes Library for library, not str"),
        ("only_lines('first', ['main'])", "only_lines() takes Game for game, not str"),
        ("deal(1, 'freecell')", "deal() takes str or Variant for variant, not int"),
    ],
)
def test_a_wrong_argument_is_told_what_is_wanted(game, call, said):
    names = {name: getattr(one, name) for one in (engine, replays) for name in one.__all__}
    before = game.events
    with pytest.raises(InputError) as caught:
        eval(call, {**names, "game": game, "library": Library(":memory:"), "BytesIO": BytesIO})
    assert caught.value.message.endswith(said)
    assert isinstance(caught.value, TypeError)
    assert game.events == before


def test_other_errors_are_left_as_they_are(game):
    @explains_arguments
    def faulty(count: int, names: list[str]):
        raise KeyError(count)

    with pytest.raises(KeyError):
        faulty(1, ["a"])
    with pytest.raises(TypeError, match="missing 1 required"):
        deal("freecell")
    with pytest.raises(IllegalMoveError):
        game.move("2a")


def test_every_explained_call_has_annotations_that_can_be_read():
    things = [getattr(one, name) for one in (engine, replays) for name in one.__all__]
    for kind in (Library, replays.Game, replays.Position):
        things += [method for name, method in vars(kind).items() if not name.startswith("_")]
    explained = [one for one in things if inspect.isfunction(one) and hasattr(one, "__wrapped__")]
    assert {deal, replays.solve, replays.Game.move} <= set(explained)
    assert all(map(typing.get_type_hints, explained))


def test_an_explained_call_can_go_to_another_process():
    assert pickle.loads(pickle.dumps(replays.solve)) is replays.solve
