"""Playing through the screen: mouse, keys and typed moves."""

import sqlite3
from contextlib import closing
from itertools import count
from types import SimpleNamespace

import pytest
from textual import events

from cardlog.engine import Status, deal, decide, play
from support import win


def written(game):
    return [step.notation for step in game.position().steps(1)] if game.position().at else []


@pytest.fixture
def a_second_a_change(monkeypatch):
    ticks = SimpleNamespace(time=count(1_800_000_000).__next__)
    monkeypatch.setattr("cardlog.events.storage.repository.time", ticks)


@pytest.mark.usefixtures("a_second_a_change")
def test_a_whole_game_of_bakers_two_deck_by_keys(sit, library, game, snapshot):
    _, moves = win("bakers-two-deck")

    @sit(game.position())
    async def _(terminal):
        await terminal.press("s")
        board, keys = game.board, []
        for text in moves:
            move = decide(board, text)
            keys += [move.source[-1]]
            if decide(board, text.partition("v")[0]) != move:
                # Part of a run: put back all but one card, then take as many as are wanted.
                keys += ["down"] * 13 + ["up"] * (move.count - 1)
            keys += [move.target[-1]]
            board = play(board, move)
        await terminal.press(*keys)
        await terminal.until(lambda: terminal.position.at == len(moves))
        assert terminal.text == snapshot

    stored = library.game("first").position()
    assert (stored.status, stored.at) == (Status.WON, len(moves))


@pytest.mark.usefixtures("a_second_a_change")
def test_a_whole_game_of_doublet_cell_by_mouse(sit, library, snapshot):
    number, moves = win("doublet-cell")

    @sit(library.new("doublet-cell", number, name="mouse").position())
    async def _(terminal):
        await terminal.press("s")
        for at, text in enumerate(moves, 1):
            source, target = text.split("-")
            await terminal.click(terminal.point(source, 1), terminal.point(target[0]))
            assert terminal.position.at == at
        assert terminal.text == snapshot

    assert library.game("mouse").board == play(deal("doublet-cell", number), *moves)


def test_destinations_light_up_and_a_refusal_says_why(sit, game, snapshot):
    game.move("6h", "4h", "1h", "6a", "6b")

    @sit(game.position())
    async def _(terminal):
        await terminal.click(terminal.point("8", 1))
        assert terminal.text == snapshot
        await terminal.click(terminal.point("1", 1))
        assert terminal.message == "✗ J♠ cannot go on 6♥: piles build down in the same suit."
        await terminal.click(terminal.point("8", 3))
        assert terminal.message == "✗ 7♣ is buried: the cards on it are not its run."
        await terminal.press("c")
        assert terminal.message == "✗ cell c is empty."
        await terminal.press("h")
        assert terminal.message == "✗ nothing comes back from the foundations."

    assert game.position().at == 5


def test_a_double_click_sends_a_card_home_or_else_to_a_cell(sit, game):
    @sit(game.position())
    async def _(terminal):
        await terminal.press("s")
        for _ in range(2):
            await terminal.click(*[terminal.point("6", 1)] * 2)
        await terminal.press("4", "4", "1", "enter", "6", "-", "c")

    assert written(game) == ["6h", "6a", "4h", "1h", "6c"]


def test_a_card_can_be_dragged(sit, game):
    @sit(game.position())
    async def _(terminal):
        terminal.mouse(events.MouseDown, terminal.point("2", 1))
        terminal.mouse(events.MouseMove, terminal.point("c"))
        await terminal.settle()
        assert "▼c" in terminal.text
        terminal.mouse(events.MouseUp, terminal.point("c"))
        await terminal.settle()

    assert written(game)[0] == "2c"


@pytest.mark.parametrize(("clicked", "expected"), [(1, "19v1"), (2, "19v2")])
def test_the_card_clicked_decides_how_much_of_a_run_moves(sit, library, clicked, expected):
    game = library.new("bakers-two-deck", 1, cells=9)
    game.move(*win("bakers-two-deck")[1][:30])

    @sit(game.position())
    async def _(terminal):
        await terminal.click(terminal.point("1", clicked), terminal.point("9"))

    assert written(game)[30] == expected


def test_safe_cards_go_home_and_undo_takes_them_back_too(sit, game):
    @sit(game.position())
    async def _(terminal):
        await terminal.press("2", "a")
        assert terminal.message == "1. 5♦ from pile 2 to cell a; 3 safe cards went home."
        await terminal.press("u")
        assert (terminal.message, game.position().at) == ("Took back 4 moves.", 0)
        await terminal.press("u")
        assert terminal.message == "✗ nothing to undo: this is the deal."
        await terminal.press("r", "r")
        assert terminal.message == "✗ nothing to redo: this is the end of the line."

    assert game.position().at == 4


def test_typed_moves_are_played_all_or_none(sit, game):
    @sit(game.position())
    async def _(terminal):
        await terminal.type("s/6h, AC:home 10a")
        assert written(game) == ["6h", "4h", "10a"]
        await terminal.type("/1h 2h")
        assert (
            terminal.message == "✗ 2h is illegal: 5♦ cannot go home: diamonds need A♦ or 2♦ next."
        )
        await terminal.type("/[red]x")
        assert terminal.message.startswith("✗ cannot read '[red]x' as a move. Write source")
        await terminal.type("/@1")
        assert terminal.position.at == 1

    assert game.position().at == 3


def test_a_locked_database_is_a_message_and_keeps_the_note_that_was_typed(sit, library, game):
    @sit(game.position())
    async def _(terminal):
        with closing(sqlite3.connect(library.path)) as other:
            other.execute("BEGIN IMMEDIATE")
            await terminal.press("2", "a")
            assert "is locked by another program" in terminal.message
            assert terminal.position.at == 0
            await terminal.type("jpatience")
            assert "is locked by another program" in terminal.message
        await terminal.type("j")

    assert game.position().notes == ("patience",)


def test_moves_from_another_terminal_show_up(sit, game, elsewhere):
    @sit(game.position())
    async def _(terminal):
        elsewhere.move("6h", "4h")
        await terminal.until(lambda: terminal.position.at == 2)
        assert terminal.position.board == elsewhere.board
        await terminal.press("left")
        elsewhere.move("1h")
        await terminal.until(lambda: terminal.position.length == 3)
        assert terminal.position.at == 1


@pytest.mark.parametrize(("begun", "finished"), [("6", "a"), ("/6a", "enter")])
def test_a_move_is_not_played_on_a_board_that_has_changed(
    sit, game, elsewhere, monkeypatch, begun, finished
):
    monkeypatch.setattr("cardlog.cli.player.view.POLL_SECONDS", 1000)

    @sit(game.position())
    async def _(terminal):
        await terminal.press(*begun)
        elsewhere.move("6h")
        if finished == "enter":
            terminal.app.screen.poll()
        await terminal.press(finished)
        assert "moved on elsewhere" in terminal.message
        assert terminal.position.board == elsewhere.board

    assert written(game) == ["6h"]
