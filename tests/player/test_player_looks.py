"""The table at every size, and without colour."""

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Region, Size

from cardlog.cli.player import keys
from cardlog.cli.player.felt import LitBoard, Picture
from cardlog.engine import deal
from cardlog.replays.wording import face
from support import ROOT, boards, win


def with_tall_piles(cells, first, second):
    board = deal("bakers-two-deck", 1, cells)
    cards = [card for pile in board.piles for card in pile]
    rest = cards[first + second :]
    piles = (cards[:first], cards[first : first + second], *(rest[n::8] for n in range(8)))
    return attrs.evolve(board, piles=tuple(map(tuple, piles)))


def test_twenty_cards_and_twelve_cells_fit_80_by_24_and_more_are_folded(sit, library, snapshot):
    board = with_tall_piles(12, 20, 23)

    @sit(library.new("bakers-two-deck", board=board, name="tall").position())
    async def _(terminal):
        assert terminal.text == snapshot
        x, y = terminal.point("1", 20)
        assert [row[x : x + 4].strip() for row in terminal.rows[y : y + 20]] == [
            face(card) for card in board.piles[0]
        ]
        await terminal.click(terminal.find("+4"))
        assert terminal.message.endswith(" ".join(map(face, board.piles[1][:4])))


@pytest.mark.parametrize("variant", ["bakers-two-deck", "freecell"])
def test_a_large_terminal(sit, library, snapshot, variant):
    number, moves = win(variant)

    @sit(library.new(variant, number).move(*moves[:30]).position, (132, 40))
    async def _(terminal):
        await terminal.press("1")
        assert terminal.text == snapshot


def test_without_colour_suits_selection_and_destinations_still_show(
    sit, game, monkeypatch, snapshot
):
    monkeypatch.setenv("NO_COLOR", "1")

    @sit(game.move(*win("bakers-two-deck")[1][:30]).position)
    async def _(terminal):
        await terminal.press("1")
        assert terminal.text == snapshot
        strips = terminal.app.screen._compositor.render_strips()
        styles = {segment.style for strip in strips for segment in strip if segment.style}
        assert all(ink.is_default for s in styles for ink in (s.color, s.bgcolor) if ink)


def test_help_and_shrinking_to_nothing(sit, game, snapshot):
    @sit(game.position())
    async def _(terminal):
        before = terminal.text
        await terminal.click(terminal.find("? help"))
        await terminal.until(lambda: "How to play" in terminal.text)
        assert terminal.text == snapshot
        await terminal.press("escape")
        for size in ((60, 20), (20, 6), (2, 2), (80, 24)):
            await terminal.pilot.resize_terminal(*size)
        await terminal.until(lambda: terminal.text == before)


@given(boards(), st.integers(62, 220), st.integers(21, 70), st.booleans())
def test_every_card_is_drawn_where_a_click_finds_it(board, width, height, colour):
    picture = Picture(LitBoard(board), Size(width, height), colour)
    rows = [picture.row(y).text.translate(str.maketrans("♢♡", "♦♥")) for y in range(height)]
    assert {len(row) for row in rows} == {width}
    assert all(Region(0, 0, width, height).contains_region(area) for area, _ in picture.spots)
    cards = [(area, spot) for area, spot in picture.spots if spot.count]
    folded = sum(len(spot.folded) for _, spot in picture.spots)
    assert len(cards) + folded + board.cards_home == 52 * board.rules.decks
    for area, spot in cards:
        assert picture.spot_at(area.offset) == spot
        drawn = " ".join(row[area.x : area.right] for row in rows[area.y : area.bottom])
        assert face(board.cards_at(spot.place)[-spot.count]) in drawn.split()


def test_the_manual_names_every_key():
    manual = (ROOT / "docs" / "player.md").read_text("utf-8")
    shown = [word for group in keys.GROUPS.values() for key in group for word in key.shown.split()]
    assert [word for word in shown if f"`{word}`" not in manual] == []


@pytest.mark.parametrize(
    ("key", "whole"),
    [
        ("t", ["main  1 move by north", "idea  2 moves by the solver", "d deletes · Esc "]),
        ("N", ["Baker's Two-Deck  104 cards  10 piles  8 cells"]),
        ("?", ["1-9 0     a pile; 0 is pile 10", "Home End  the deal, the last move"]),
    ],
)
@pytest.mark.parametrize("columns", [50, 80])
def test_dialogs_cut_and_fold_nothing_that_matters(sit, library, key, whole, columns):
    library.whoami("north")
    game = library.new("freecell", 1)
    played = game.move("1a").position
    game.add_line("idea", ["1b"], played, solver=True)

    @sit(played, (columns, 24))
    async def _(terminal):
        await terminal.press(key)
        await terminal.until(lambda: "╭─" in terminal.text)
        assert [text for text in whole if text not in terminal.text] == []
