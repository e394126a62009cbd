"""Given this game, when this request, then these events or this refusal."""

from itertools import pairwise

import attrs
import pytest

from cardlog.engine import (
    VARIANTS,
    Card,
    IllegalMoveError,
    InputError,
    RefusedError,
    Status,
    deal,
    play,
)
from cardlog.engine.rare_deals import rare_deals
from cardlog.events import Forked, Moved, PlayMove, Redone, decide
from cardlog.events.commands import AddMark
from cardlog.replays import Library, diff, replay, solve, stats
from cardlog.replays.games.game import send
from support import WINS, rows, win


@pytest.fixture
def game(library):
    return library.new("bakers-two-deck", 1, name="one")


def test_moves_are_played_all_or_none(game, library):
    before = rows(library.path)
    with pytest.raises(IllegalMoveError):
        game.move("6h", "4h", "9h")
    assert (rows(library.path), game.position().at) == (before, 0)


def test_undo_takes_back_automatic_moves_and_redo_brings_them_back(game):
    game.move("2a")
    assert game.move("5b", auto=True).position.at == 5
    assert [event.auto for event in game.events[1:]] == [False, False, True, True, True]
    assert (game.undo().at, game.redo().at, game.undo(2).at) == (1, 5, 0)


def test_safe_moves_asked_for_alone_are_undone_alone(game):
    game.move("2a")
    assert (game.move(auto=True).position.at, game.undo().at) == (4, 1)


def test_the_same_move_is_a_redo_and_another_forks(game):
    game.move("6h", "4h", "1h")
    game.undo(3)
    played = game.move("6h", "2a")
    assert (played.redone, played.kept) == (1, "main-2")
    assert game.events[-3:] == (
        Redone(2),
        Forked("main-2", game.state.lines["main"].key.id),
        Moved(played.position.move),
    )
    assert game.position("main-2").board == play(deal("bakers-two-deck", 1), "6h", "4h", "1h")


def test_going_back_and_forth_between_two_ideas_adds_no_more_lines(game):
    game.move("1a", "1b")
    game.undo()
    for move in ["2b", "1b"] * 4:
        game.move(move)
        game.undo()
    assert len(game.lines()) == 3


def test_a_move_in_the_past_starts_a_line(game):
    game.move("6h", "4h")
    played = game.move("2a", at=game.position(at=1))
    assert (played.position.at, played.kept) == (2, "main-2")


def test_a_move_is_judged_against_what_another_writer_left(game, library):
    with Library(library.path) as other:
        other.game().move("1a")
    with pytest.raises(IllegalMoveError, match="already holds"):
        game.move("2a")
    assert game.position().at == 1


def test_a_position_keeps_its_moment(game):
    before = game.move("6h", "4h").position
    game.undo(2)
    game.move("1a")
    assert [step.notation for step in before.steps()] == [None, "6h", "4h"]
    with pytest.raises(RefusedError, match="has changed"):
        game.switch(before)


def test_a_position_of_another_game_is_refused(game, library):
    with pytest.raises(InputError):
        game.note("elsewhere", library.new("freecell", 1).position())


def test_add_line_leaves_the_player_standing(game):
    game.move("6h")
    assert [game.add_line("win", ["1a", "1b"], game.position(at=0)) for _ in "ab"] == [
        "win",
        "win-2",
    ]
    assert (game.position().ref, game.position("win").at) == ("one:main@1", 2)


def test_notes_show_on_every_line_through_their_position(game):
    game.move("6h", "4h")
    game.note("shared", game.position(at=1))
    game.branch("idea")
    assert game.position("idea", 1).notes == ("shared",)
    assert [line.notes for line in game.lines()] == [((1, "shared"),), ()]


@pytest.mark.parametrize(
    "name", ["", " ", "a:b", "a@b", "a#b", "a/b", "-x", " x", "a\nb", "x" * 101, "\ud800"]
)
def test_unusable_names(game, library, name):
    before = rows(library.path)
    for call in (game.branch, game.rename, lambda name: game.rename_line("main", name)):
        with pytest.raises(InputError):
            call(name)
    with pytest.raises(InputError):
        library.new("freecell", 1, name=name)
    assert rows(library.path) == before


def test_a_word_for_both_a_game_and_a_file_is_refused(game, library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    prefix = game.id[:5]
    assert library.resolve(prefix).game.id == game.id
    for name in ("one", prefix, "odd:name@2"):
        (tmp_path / name).write_text(
            "Variant: FreeCell\nDeal: 1\n\n1a 1b\n" * (1 + (name == "one"))
        )
    for word in ("one", prefix):
        with pytest.raises(InputError, match="both a stored game and a file"):
            library.resolve(word)
    refs = ["./one#2", f"./{prefix}@1", "odd:name@2", "odd:name@2:main@0"]
    assert [(library.resolve(ref).game.stored, library.resolve(ref).at) for ref in refs] == [
        (False, 2),
        (False, 1),
        (False, 2),
        (False, 0),
    ]


def test_an_ambiguous_id_prefix_lists_the_games(library):
    ids = [library.new("freecell", 1).id for _ in range(17)]
    shared = next(game[0] for game in ids if sum(other[0] == game[0] for other in ids) > 1)
    with pytest.raises(InputError, match="more than one") as raised:
        library.game(shared)
    assert min(game for game in ids if game[0] == shared) in raised.value.hint


def test_stats_count_streaks_of_finished_games(library):
    number, moves = win("doublet-cell")
    for result in ["won", "won", "playing", "won", "lost", "won"]:
        game = library.new("doublet-cell", number)
        if result == "lost":
            game.resign()
        game.move(*moves if result == "won" else ())
    game.undo()
    game.redo()
    [total] = stats(library.games())
    assert (total.games, total.wins, total.losses, total.streak, total.best_streak) == (
        6,
        4,
        1,
        1,
        3,
    )
    assert (total.moves, total.undos) == (4 * len(moves), 1)


@pytest.mark.parametrize("row", WINS[::3], ids=lambda row: row["variant"])
def test_graft_follows_the_cards_to_the_same_win(library, row):
    moves = row["moves"].split()
    game = library.new(row["variant"], row["deal"])
    game.move(*moves)
    at = next(n for n, move in enumerate(moves) if move[-1] in "abcd")
    fork = game.branch("idea", game.position(at=at))
    game.move(f"{moves[at].split('-')[0]}{fork.board.empty_cells[-1]}")
    assert game.position().moves != game.position("main", at + 1).moves
    played = game.graft(game.position("main"))
    assert (played.stop, played.position.status) == (None, "won")


def test_graft_stops_with_the_reason_and_keeps_what_worked(game):
    game.move("6a", "4h", "6b", "6c", "86")
    game.branch("idea", game.position(at=0))
    game.move("1a")
    played = game.graft(game.position("main"))
    assert (played.count, played.stop.number, played.stop.refusal.rule) == (2, 4, "card-not-free")


@pytest.mark.parametrize(
    ("other", "common", "meeting"),
    [
        ("1a 2b", 2, None),
        ("2b 1a", 0, (2, 2, True)),
        ("1b 2a", 0, (2, 2, False)),
        ("2b 1a 3c", 0, (2, 2, True)),
        ("1a 2b bc cb", 2, (2, 4, True)),
        ("1a 3b", 1, None),
    ],
)
def test_diff_finds_where_routes_meet(game, library, other, common, meeting):
    left = game.move("1a", "2b").position
    found = diff(left, library.new("bakers-two-deck", 1).move(*other.split()).position)
    assert (found.common, len(found.left)) == (common, 2 - common)
    assert (
        found.meeting and (found.meeting.left, found.meeting.right, found.meeting.exact)
    ) == meeting


def test_an_expanded_replay_is_single_legal_moves_either_way(game):
    end = game.move(*win("bakers-two-deck")[1]).position
    frames = list(replay(end, expand_runs=True))
    assert len(frames) > end.at + 1
    for before, after in pairwise(frames):
        assert (after.move.count, play(before.board, after.move)) == (1, after.board)
    backwards = replay(end, end.at, 0, expand_runs=True)
    assert [frame.board for frame in backwards] == [frame.board for frame in reversed(frames)]


def test_undo_goes_by_how_a_move_was_last_played(game):
    game.move("6h", auto=True)
    game.undo()
    assert [game.move(move).redone for move in ("6h", "1h", "4h")] == [1, 1, 1]
    assert (game.undo().at, game.undo(2).at) == (2, 0)
    game.move("6h", auto=True)
    assert (game.undo().at, game.redo().at, len(game.lines())) == (0, 3, 1)


def test_graft_does_not_mistake_a_twin_for_a_move_already_made(game):
    game.move("6h", "4h", "1h", "6a", "6b")
    game.undo(4)
    game.move("8c")
    played = game.graft(game.position("main-2"))
    assert (played.count, played.stop) == (3, None)


def test_graft_passes_over_a_move_already_made(game):
    game.move("2a", "4h", "6h", "1h")
    game.undo(4)
    game.move("6h")
    assert [step.notation for step in game.graft(game.position("main-2")).position.steps(1)] == [
        "6h",
        "4h",
        "1h",
    ]


@pytest.mark.parametrize("wrong", [{"deal": True}, {"deal": 1, "cells": True}])
def test_nothing_is_stored_that_could_not_be_read(library, wrong):
    with pytest.raises(InputError):
        library.new("freecell", **wrong)


def test_a_move_number_stands_for_a_position_and_a_text_for_many_moves(game):
    assert game.move("6h, 4h 1h").count == 3
    assert game.move("1a", at=0).position.at == 1
    assert game.branch("deal", at=0).at == 0


def test_graft_takes_a_card_from_home_and_not_its_twin(library):
    start = deal("bakers-two-deck", 1, house_rules={"from-home": "yes"})
    # The other AD goes on top of pile 1, where it is free to move too.
    piles = [tuple(card for card in pile if card != "AD") for pile in start.piles]
    piles[0] += (Card("AD"),)
    heights = ((0, 0), (1, 0), (0, 0), (0, 0))
    board = attrs.evolve(start, piles=tuple(piles), foundations=heights)
    source = library.new("bakers-two-deck", board=board).move("hAD:a").position
    grafted = library.new("bakers-two-deck", board=board).graft(source)
    assert grafted.position.moves == source.moves


def test_a_stretch_that_two_reviews_marked_is_listed_once(game):
    at_deal, end = game.state, game.move("1a ab bc cd").position
    for better in ("1a ad", "1d"):
        moves = [event.move for event in decide(at_deal, PlayMove(better))]
        send(game, end, AddMark("wasted", end.node, 1, tuple(moves)))
    assert game.lines()[0].marks == ((1, 4, "wasted"),)


def test_doublet_cell_with_no_cells_is_refused_without_a_search(library, monkeypatch):
    monkeypatch.setattr("cardlog.engine.solver.judge_deal", None)
    with pytest.raises(RefusedError, match="0 cells that can be won, among 500,000,000"):
        library.new("doublet-cell", cells=0)


def test_no_deal_that_one_cell_wins_is_won_without_it():
    listed = rare_deals(VARIANTS["doublet-cell"], deal("doublet-cell", 1, 1).rules)
    assert {solve(deal("doublet-cell", number, 0)).verdict for number in listed} == {"unwinnable"}


def test_the_search_for_a_deal_that_can_be_won_gives_up(library, monkeypatch):
    monkeypatch.setattr("cardlog.replays.solving.pick_deal.SEARCH_SECONDS", 0.02)
    with pytest.raises(RefusedError, match="found no deal"):
        library.new("doublet-cell", cells=0, house_rules={"piles": 4})


def test_a_result_is_a_status_wherever_it_is_given(library):
    game = library.new("freecell", 1)
    game.resign()
    listed = library.summary()
    results = game.result, game.your_part.result, listed.result, listed.players[0].result
    assert all(result is Status.LOST for result in results)


@pytest.mark.parametrize(
    ("stored", "typed"), [("cafe\u0301", "caf\u00e9"), ("caf\u00e9", "cafe\u0301")]
)
def test_a_name_is_found_whether_or_not_its_accents_are_composed(library, stored, typed):
    game = library.new("freecell", 1, name=stored)
    game.branch(f"{stored} line")
    game.note(f"the{stored}")
    assert library.resolve(f"{typed}:{typed} line").ref == f"{stored}:{stored} line@0"
    assert [one.name for one in library.games(find=f"the{typed}")] == [stored]
    with pytest.raises(InputError, match="already"):
        library.new("freecell", 2, name=typed)
