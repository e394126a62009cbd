"""Looking around, lines, notes, files and new games."""

from functools import partialmethod

import pytest

from cardlog.cli.player import Player, run
from cardlog.cli.player.move_list import MoveRow, MoveRows
from cardlog.events import Branched
from cardlog.replays import Position
from support import game_of, win

OPENING = win("bakers-two-deck")[1][:30]


@pytest.fixture
def played(game):
    return game.move(*OPENING).position


def test_looking_around_appends_nothing(sit, library, game, played):
    before = game.events

    @sit(played)
    async def _(terminal):
        for key, at in {
            "left": 29,
            "pageup": 19,
            "down": 20,
            "home": 0,
            "up": 0,
            "end": 30,
        }.items():
            await terminal.press(key)
            assert terminal.position.board == played.seek(at).board
            assert terminal.rows[0].endswith(f" {at}/30")
        await terminal.click(terminal.find("25  J♠ a2"))
        assert terminal.message == "25. J♠ from cell a to pile 2"
        await terminal.click(terminal.find("‹"))
        assert terminal.position.at == 24
        await terminal.press(*"+++++ ")
        await terminal.until(lambda: terminal.position.at == 30)
        await terminal.press(*"------ ")
        assert terminal.rows[0].endswith("▶ 0.5/s  0/30")
        await terminal.press(" ")
        assert "/s" not in terminal.rows[0]

    assert library.game("first").events == before


def test_a_move_in_the_past_starts_a_line(sit, game, played, snapshot):
    @sit(played)
    async def _(terminal):
        await terminal.press("home", *["right"] * 5, "2", "c")
        assert terminal.text == snapshot(name="forked")
        await terminal.click(terminal.find("╰ main-2"))
        assert terminal.position.ref == "first:main-2@6"
        await terminal.press("t")
        await terminal.until(lambda: "Lines" in terminal.text)
        assert terminal.text == snapshot(name="lines")
        await terminal.press("up", "enter")
        await terminal.until(lambda: "Lines" not in terminal.text)
        assert terminal.position.ref == "first:main@6"

    assert [(line.name, line.length) for line in game.lines()] == [("main", 6), ("main-2", 30)]
    assert game.position("main-2").board == played.board


def test_lines_are_promoted_and_deleted_from_their_list(sit, game, played):
    game.add_line("side", ["2a", "2b"], played.seek(2))

    @sit(played.seek(1))
    async def _(terminal):
        async def choose(*keys):
            await terminal.press("t")
            await terminal.until(lambda: "Lines" in terminal.text)
            await terminal.press(*keys)
            await terminal.until(lambda: "Lines" not in terminal.text)

        await choose("down", "m")
        assert (terminal.position.ref, terminal.position.length) == ("first:main@1", 4)
        await choose("down", "d")
        [gone] = game.deleted_lines()
        restore = f"cardlog branch --restore {game.id[:8]}:{gone.id}"
        assert terminal.message == f"Deleted line main-2. `{restore}` brings it back."
        await choose("d")
        assert "only line" in terminal.message

    assert [(line.name, line.length) for line in game.lines()] == [("main", 4)]


def test_a_glyph_is_set_shown_and_withdrawn(sit, game, played):
    @sit(played.seek(2))
    async def _(terminal):
        await terminal.press("!")
        await terminal.type("?!")
        assert f"{terminal.position.notation} ?!" in terminal.text
        await terminal.press("!")
        await terminal.type("good")
        assert "no glyph" in terminal.message
        await terminal.press("!", "ctrl+u")
        await terminal.type("none")
        assert terminal.position.glyphs == ()


def test_undo_and_notes_act_on_the_position_shown(sit, game, played):
    @sit(played.seek(20))
    async def _(terminal):
        await terminal.type("jquit? 3a")
        assert (terminal.position.at, game.position().at) == (20, 30)
        await terminal.press("u")

    assert game.position().at == 19
    assert game.position(at=20).notes == ("quit? 3a",)


def test_names_and_notes_stay_text(sit, library, snapshot):
    game = library.new("freecell", 1, name="[bold]mine")
    game.branch("[reverse]idea")
    game.note("[red]a[/] \x1b[2J\n日本語のメモはとても長いです")

    @sit(game.position())
    async def _(terminal):
        await terminal.press("left")
        assert "\x1b" not in terminal.text
        assert terminal.text == snapshot


def test_a_file_opens_read_only(sit, game, played):
    @sit(game_of(game.events).position())
    async def _(terminal):
        assert "read-only" in terminal.rows[0]
        for keys in ("1", "u", "r", "j", ["/", "1", "9", "enter"]):
            await terminal.press("escape", *keys)
            assert terminal.message.startswith("✗ this game is read from a file")
        await terminal.press("left")
        assert terminal.position.at == 29


def test_with_no_game_the_variants_are_offered(sit, library, snapshot):
    @sit(None)
    async def _(terminal):
        assert terminal.text == snapshot
        await terminal.press("down", "down")
        await terminal.type("0")
        await terminal.until(lambda: "there is no deal 0" in terminal.text)
        await terminal.press("backspace")
        await terminal.type("7")
        await terminal.until(lambda: "FreeCell deal 7" in terminal.text)
        await terminal.press("N")
        await terminal.until(lambda: "New game" in terminal.text)
        await terminal.click(terminal.find("Doublet Cell"))
        await terminal.until(lambda: "Doublet Cell deal " in terminal.text)

    assert [game.variant for game in library.games()] == ["freecell", "doublet-cell"]


def test_leaving_the_first_offer_quits_and_stores_nothing(sit, library):
    @sit(None)
    async def _(terminal):
        await terminal.press("escape")
        assert terminal.app.return_code == 0

    assert not library.path.exists()


def test_run_opens_the_position_named_without_appending(library, played, monkeypatch):
    shown = []

    async def glance(pilot):
        await pilot.pause()
        shown.append(pilot.app.screen.session.position.ref)
        pilot.app.exit()

    monkeypatch.setattr(Player, "run", partialmethod(Player.run, headless=True, auto_pilot=glance))
    run(library, played.seek(7))
    assert (shown, library.resolve().at) == (["first:main@7"], 30)


def test_a_step_reads_no_more_of_a_long_line_than_is_in_view(sit, game, monkeypatch):
    tip = game.move("6a", *["ab", "ba"] * 5000).position
    distances, seek = [], Position.seek

    def measured(position, at):
        distances.append(abs(position.at - at))
        return seek(position, at)

    @sit(tip)
    async def _(terminal):
        monkeypatch.setattr(Position, "seek", measured)
        for _ in range(25):
            await terminal.press("left")
        assert "▸ 9976  A♦ ab" in terminal.text

    assert sum(distances) < 25 * 24


def test_a_thousand_lines(sit, library):
    events = [library.new("bakers-two-deck", 1).start]
    events += [Branched(f"idea-{number}", 1) for number in range(1, 1000)]

    @sit(game_of(events).position("main"))
    async def _(terminal):
        assert "╰ idea-19" in terminal.text
        await terminal.press("t")
        await terminal.until(lambda: "Lines" in terminal.text)
        await terminal.press("end", "enter")
        await terminal.until(lambda: terminal.rows[0].count(":idea-999"))


def test_a_line_lists_its_own_forks_and_the_notes_it_passes(game, played):
    game.note("shared", played.seek(1))
    game.note("main only", played.seek(3))
    game.add_line("side", ["2a", "2b"], played.seek(2))
    game.add_line("twig", ["3b"], game.position("side", 3))
    game.add_line("late", ["2a"], played.seek(3))
    lines = {line.name: line for line in game.lines()}
    score = MoveRows(game.lines(), "twig", 20)

    assert [score.row(y) for y in range(score.height)] == [
        MoveRow(0),
        MoveRow(1),
        MoveRow(1, note="shared"),
        MoveRow(2),
        MoveRow(2, fork=lines["main"]),
        MoveRow(3),
        MoveRow(3, fork=lines["side"]),
        MoveRow(4),
    ]
    assert [score.y_of(at) for at in range(5)] == [0, 1, 3, 5, 7]


def test_authors_show_and_a_game_can_be_resigned(sit, library):
    library.whoami("north")
    game = library.new("freecell", 1)
    game.move("1a")
    game.note("hm")

    @sit(game.position(), (120, 24))
    async def _(terminal):
        await terminal.press("left", "right")
        assert terminal.message == "1. 6♠ from pile 1 to cell a by north ✎ north: hm"
        assert "│ north: hm" in terminal.text
        await terminal.press("R", "escape", "R")
        await terminal.type("RR")
        assert (terminal.message, library.game().result) == ("You have not resigned.", "playing")
        await terminal.press("R")
        await terminal.type("yes")
        await terminal.press("t")
        assert "by north" in terminal.text

    assert game.result == "lost"


def test_house_rules_are_chosen_and_a_card_comes_back_from_home(sit, library):
    @sit(None)
    async def _(terminal):
        await terminal.press("1")
        await terminal.press("tab")
        await terminal.type("from-home=yes")
        await terminal.until(lambda: "(from-home=yes)" in terminal.text)
        await terminal.press("s", "6", "h", "4", "h")
        home = terminal.app.screen.query_one("Felt")
        [area] = [area for area, spot in home.picture.spots if spot.card == "AD"]
        await terminal.click(area.offset + home.region.offset, terminal.point("a"))

    assert (library.game().board.cells[0], library.game().board.cards_home) == ("AD", 1)
