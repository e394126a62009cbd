"""Hints and "where did I lose?". No test depends on which win the solver finds."""

import re
from threading import Event

import pytest

from cardlog.cli.player.asking import in_words
from cardlog.engine import Status, legal_moves, play
from cardlog.replays import (
    Analysis,
    Exercise,
    Verdict,
    bundled_games,
    exercises,
    import_games,
    review,
    solve,
)
from cardlog.replays.solving import advice
from cardlog.replays.solving.analysis import Hint
from support import win


@pytest.fixture
def doublet(library):
    return library.new("doublet-cell", win("doublet-cell")[0])


def test_a_hint_is_shown_and_enter_plays_it(sit, doublet):
    @sit(doublet.position())
    async def _(terminal):
        await terminal.press("i")
        await terminal.until(lambda: "Enter plays it" in terminal.message)
        assert "▼" in terminal.text
        assert doublet.position().at == 0
        await terminal.press("enter")

    assert doublet.position(at=1).help == "hint"
    assert solve(doublet.board).verdict is Verdict.WINNABLE


def test_where_it_was_lost_is_marked_and_the_win_can_be_kept(sit, doublet):
    while not (
        losing := [
            move
            for move in legal_moves(doublet.board)
            if solve(play(doublet.board, move)).verdict is Verdict.UNWINNABLE
        ]
    ):
        doublet.move(solve(doublet.board).moves[0])
    lost = doublet.move(losing[0]).position

    @sit(lost)
    async def _(terminal):
        await terminal.press("w")
        await terminal.until(lambda: "Lost at" in terminal.message)
        assert terminal.message.startswith(f"Lost at move {lost.at} of {lost.at}: {lost.notation}.")
        assert terminal.position.at == lost.at - 1
        assert f"{lost.notation} x" in terminal.text
        await terminal.press("j")
        await terminal.type("so that was it")
        await terminal.press("y", "end")
        assert (terminal.position.line, terminal.position.status) == ("rescue", Status.WON)

    assert (doublet.position().ref, doublet.lines()[-1].solver) == (lost.ref, True)
    assert doublet.position().mark == "losing"


def test_the_screen_answers_while_the_solver_thinks_and_a_stale_search_stops(
    sit, game, monkeypatch
):
    started, stopped = Event(), Event()

    def endless(board, *, played, stop):
        started.set()
        while not stop():
            stopped.wait(0.01)
        stopped.set()
        return Hint(Verdict.UNKNOWN)

    monkeypatch.setattr(advice, "hint", endless)

    @sit(game.move("6h").position)
    async def _(terminal):
        await terminal.press("i")
        await terminal.until(started.is_set)
        assert "thinking…" in terminal.rows[0]
        await terminal.press("left")
        await terminal.app.workers.wait_for_complete()
        await terminal.settle()
        assert (stopped.is_set(), terminal.message) == (True, "The deal")
        started.clear()
        stopped.clear()
        await terminal.press("i")
        await terminal.until(started.is_set)
        await terminal.press("q")

    assert stopped.is_set()


@pytest.mark.parametrize(
    ("won", "lost", "said"),
    [
        (None, None, "The solver could not tell in time."),
        (None, 0, "It could never be won."),
        (None, 2, "Lost by move 2, and perhaps from the start."),
        (3, None, "Still winnable after move 3."),
        (1, None, "Undecided after move 1."),
        (1, 3, "Lost between moves 2 and 3."),
    ],
)
def test_an_analysis_claims_only_what_was_proven(game, monkeypatch, won, lost, said):
    monkeypatch.setattr(
        "cardlog.replays.solving.review.analyze", lambda *_, **__: Analysis(won, lost)
    )
    found = advice.where_lost(game.move("6h", "4h", "1h").position, bool)
    assert in_words(found).startswith(said)
    assert found.blunder is None


@pytest.fixture
def lost(library):
    import_games(library, bundled_games()["doublet-cell-loss"], name="lost")
    return library.game()


def test_can_i_still_win_gives_no_move_away(sit, lost):
    @sit(lost.position(at=24))
    async def _(terminal):
        await terminal.press("z")
        await terminal.until(lambda: terminal.message == "Yes: you can still win.")
        assert "▼" not in terminal.text
        await terminal.press("right", "z")
        await terminal.until(lambda: terminal.message.startswith("No:"))


def test_the_reason_is_given_and_the_furthest_position_can_be_stepped_to(sit, lost):
    @sit(lost.position())
    async def _(terminal):
        await terminal.press("w")
        await terminal.until(lambda: "at most 19 cards" in terminal.message)
        assert "Instead: 3c 4c 6c." in terminal.message
        assert terminal.message.endswith("y keeps it as a line.")
        await terminal.press("x")
        await terminal.until(lambda: "as far as it gets" in terminal.text)
        assert terminal.position.board.cards_home == 19
        assert sorted(re.findall(r"✗ *(\d.)", terminal.text)) == ["3♥", "6♣", "6♦", "9♠"]
        await terminal.press("left", "i", "u")
        assert terminal.position.at == 27
        await terminal.press("escape")
        await terminal.until(lambda: terminal.position.ref == "lost:main@24")

    assert [line.name for line in lost.lines()] == ["main"]


def test_a_wasted_stretch_is_practised_until_the_same_board_is_reached(sit, library):
    import_games(library, bundled_games()["doublet-cell-win"])
    exercise = next(one for one in exercises(library) if one.position.at == 28)

    @sit(None, exercises=iter([exercise]))
    async def _(terminal):
        assert terminal.message.startswith("Reach the same board in 2 single moves, not 4")
        await terminal.press("/")
        await terminal.type("d7 2c 2h 7d")
        await terminal.until(lambda: "no shorter" in terminal.message)
        await terminal.press("u", "u", "u", "u", "2", "c", "i")
        await terminal.until(lambda: "Enter plays it" in terminal.message)
        await terminal.press("enter")
        await terminal.until(lambda: "the same board, 2 single moves sooner" in terminal.message)


def test_verdicts_follow_the_board_until_they_are_turned_off(sit, lost):
    @sit(lost.position(at=24))
    async def _(terminal):
        await terminal.press("v")
        await terminal.until(lambda: terminal.message.startswith("Still win:"))
        assert "8c" in terminal.message.partition("Lose:")[2]
        await terminal.press("right")
        await terminal.until(lambda: terminal.message.startswith("Lose:"))
        await terminal.press("v", "left")
        assert terminal.message.startswith("24. ")


def test_a_hint_in_practice_on_a_games_past_counts_in_the_game(sit, lost):
    past = lost.as_of(lost.state.seq - 1)

    @sit(None, exercises=iter([Exercise(past.position("main", 24))]))
    async def _(terminal):
        await terminal.press("i")
        await terminal.until(lambda: "Enter plays it" in terminal.message)

    lost.refresh()
    puzzle = lost.position("main", 24)
    move = advice.good_move(puzzle, bool).move
    assert lost.move(move, at=puzzle, auto=False).position.help == "hint"


def test_practice_judges_each_try_and_shows_an_answer_only_on_request(sit, lost, library):
    review(lost.position()).save()
    before, puzzle = lost.lines(), lost.position("main", 24)

    @sit(None, exercises=map(Exercise, [puzzle, lost.position("main", 3)]))
    async def _(terminal):
        assert "Find a move" in terminal.message
        assert ("p next" in terminal.text, "N new" in terminal.text) == (True, False)
        assert not any(giveaway in terminal.text for giveaway in ("8c x", "rescue", "▼", " 25 "))
        await terminal.press("8", "c")
        await terminal.until(lambda: "That loses too" in terminal.message)
        await terminal.press("u", "i")
        await terminal.until(lambda: "Enter plays it" in terminal.message)
        await terminal.press("enter")
        await terminal.until(lambda: "That keeps the win" in terminal.message)
        await terminal.press("p")
        assert terminal.position.at == 3
        await terminal.until(lambda: terminal.app.screen._question is None)
        await terminal.press("p")
        assert "last position" in terminal.message

    lost.refresh()
    assert lost.lines() == before
    assert lost.move("6c", at=puzzle).position.help == "hint"


@pytest.mark.parametrize("key", "Nj!R")
def test_practice_refuses_what_it_would_not_keep(sit, lost, key):
    @sit(None, exercises=iter([Exercise(lost.position("main", 24))]))
    async def _(terminal):
        await terminal.press(key)
        assert "practice keeps no game" in terminal.message
