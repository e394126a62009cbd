"""`replay` in the player, an illegal record, and choosing a game."""

from pathlib import Path

import pytest

from cardlog.cli.player.felt import Felt
from cardlog.cli.player.replay import ReplayScreen
from cardlog.replays import audit, bundled_games, import_games, read_game, replay

ILLEGAL = "Variant: FreeCell\nDeal: 1\n\n1a 2b 3a 4c\n"


def watching(library, end, rate=0.01, **how):
    return lambda: ReplayScreen(library, end.seek(0), lambda at: replay(end, at or 0, **how), rate)


def test_space_pauses_the_arrows_step_and_q_quits(sit, library, game):
    end = game.move("6h 4h 1h 6a").position

    @sit(None, screen=watching(library, end))
    async def _(terminal):
        assert "▶" in terminal.rows[0]
        await terminal.press("space")
        assert "▶" not in terminal.rows[0]
        await terminal.press("right", "right", "right", "left", "1", "a", "u")
        assert terminal.position.at == 2
        await terminal.press("+", "+", "+", "+", "+", "+", "space")
        await terminal.until(lambda: "▶" not in terminal.rows[0])
        assert (terminal.position.at, terminal.app.return_code) == (4, None)
        await terminal.press("q")
        assert terminal.app.return_code == 0

    assert len(library.game().events) == 5


def test_no_frame_of_the_two_deck_win_is_cut_at_80_by_24(sit, library):
    end = read_game(bundled_games()["bakers-two-deck-win"]).position()
    tallest = max(end.steps(), key=lambda step: max(map(len, step.board.piles)))

    @sit(None, screen=watching(library, end))
    async def _(terminal):
        await terminal.app.screen.action_request(f"step({tallest.at})")
        await terminal.settle()
        spots = terminal.app.screen.query_one(Felt).picture.spots
        assert sum(bool(spot.count) for _, spot in spots) == 104 - tallest.board.cards_home


def test_an_illegal_record_is_watched_up_to_its_fault(sit, library, tmp_path):
    (file := tmp_path / "bad.txt").write_text(ILLEGAL)
    [report] = audit(file)

    @sit(None, screen=watching(library, report.legal_part().position()))
    async def _(terminal):
        await terminal.press("end")
        assert "illegal from here: cell a already holds 6S" in terminal.message


@pytest.mark.parametrize(
    ("line", "ats"),
    [
        ("replay bad.txt", [0, 1, 2]),
        ("replay bad.txt --to 4", [0, 1, 2]),
        ("show bad.txt", [2]),
        ("show bad.txt@1", [1]),
        ("show bad.txt@4", [2]),
        ("diff bad.txt@1 bad.txt", [1]),
        ("moves bad.txt", []),
        ("export bad.txt", []),
    ],
)
def test_commands_go_as_far_as_the_last_legal_move(cli, line, ats):
    Path("bad.txt").write_text(ILLEGAL)
    ran = cli(f"{line} --json")
    assert (ran.status, [row.get("at", row.get("common")) for row in ran.json]) == (1, ats)
    assert "bad.txt, move 3, line 4" in ran.err


def test_with_no_game_last_played_it_offers_the_stored_ones(sit, library):
    import_games(library, *bundled_games().values())

    @sit(None)
    async def _(terminal):
        assert "New game" in terminal.text
        assert terminal.text.count(" moves") == 4
        await terminal.press("down", "enter")
        assert terminal.position.game.name in {game.name for game in library.games()}

    @sit(None)
    async def _(terminal):
        await terminal.press("enter")
        await terminal.type("7")
        await terminal.settle()
        assert terminal.position.game.start.deal == 7
