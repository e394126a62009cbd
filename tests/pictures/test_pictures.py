"""SVG, PNG and GIF: what they show is read back from the drawing or from its pixels."""

import re
import subprocess
import sys
from collections import Counter
from io import BytesIO
from xml.etree.ElementTree import fromstring

import attrs
import pytest
from PIL import Image, ImageChops, ImageSequence, ImageStat

from cardlog.engine import VARIANTS, InputError, RefusedError, deal
from cardlog.replays import bundled_games, export, read_game
from cardlog.replays.formats.pictures import gif
from cardlog.replays.formats.pictures.scene import GOLD, Scene

SVG = "{http://www.w3.org/2000/svg}"


def pieces(what):
    scene = Scene.of(what)
    return list(scene.pieces(scene.height))


def cards(what):
    found = ((re.search(r"-(?:card|covered)-(\w\w)", each.markup), each) for each in pieces(what))
    return [(name[1], piece) for name, piece in found if name]


def ringed(position):
    [ring] = [each for each in pieces(position) if f'stroke="{GOLD}"' in each.markup]
    return [
        name
        for name, card in cards(position)
        if card.x == ring.x and ring.y <= card.y <= ring.y + ring.height - card.height
    ]


def frames(content):
    opened = Image.open(BytesIO(content))
    return [(each.convert("RGB"), each.info["duration"]) for each in ImageSequence.Iterator(opened)]


def every_table():
    for name, variant in VARIANTS.items():
        for cells in range(max(variant.dealt_cells, default=-1) + 1, 13):
            yield deal(name, 1, cells)
    board = deal("bakers-two-deck", 1)
    yield attrs.evolve(board, piles=(sum(board.piles, ()), *[()] * 9))


def test_on_every_table_each_card_is_drawn_with_its_rank_and_suit_in_view():
    for board in every_table():
        drawn, height = cards(board), Scene.of(board).height
        held = [card for place in board.places for card in board.cards_at(place)]
        assert [name for name, _ in drawn] == held
        boxes = [each for each in pieces(board) if "scale(0." in each.markup and each.height > 90]
        assert len(boxes) >= len(held) + 4 * board.rules.decks
        for number, box in enumerate(boxes):
            assert box.width >= 70
            assert 0 < box.x < 800 - box.width and 0 < box.y < height - box.height
            for later in boxes[number + 1 :]:
                if abs(later.x - box.x) < box.width and abs(later.y - box.y) < box.height:
                    assert later.y - box.y >= 0.3 * box.width


@pytest.mark.parametrize("name", ["bakers-two-deck-win", "doublet-cell-win"])
def test_the_ring_is_round_the_cards_that_moved(name):
    end = read_game(bundled_games()[name]).position()
    for position in end.steps(1, end.at - 1):
        assert ringed(position) == list(position.move.cards)


def test_a_card_that_leaves_home_is_ringed_where_it_lands(library):
    win = read_game(bundled_games()["doublet-cell-loss"]).position(at=1)
    game = library.new("doublet-cell", 4995, house_rules={"from-home": "yes"})
    assert ringed(game.move("1h", "ha").position) == list(win.move.cards)


def test_an_svg_stands_alone_and_users_text_stays_text(library):
    game = library.new("bakers-two-deck", 1)
    game.note(text := '</title><script>alert("&")</script> "#cardlog-nothing"')
    game.note("bell \x07")
    svg = export(game, "svg")
    root = fromstring(svg)
    tags = {each.tag.removeprefix(SVG) for each in root.iter()}
    assert tags <= {"svg", "title", "defs", "g", "use", "path", "rect", "circle", "stop"} | {
        "radialGradient"
    }
    assert root.find(f"{SVG}title").text == f"Baker's Two-Deck deal 1\n{text}\nbell \ufffd"
    ids = Counter(each.get("id") for each in root.iter() if each.get("id"))
    links = {each.get("{http://www.w3.org/1999/xlink}href") for each in root.iter(f"{SVG}use")}
    assert max(ids.values()) == 1 and {link[1:] for link in links} <= set(ids)
    assert "var(" not in svg and "class=" not in svg and "currentColor" not in svg


def test_no_two_cards_look_alike_in_a_png():
    board = deal("freecell", 1)
    image = Image.open(BytesIO(export(board, "png"))).convert("RGB")
    assert image.width == 800
    strips = {
        name: image.crop((card.x + 4, card.y + 3, card.x + card.width - 4, card.y + 21))
        for name, card in cards(board)
    }
    assert len({strip.tobytes() for strip in strips.values()}) == 52
    for name, strip in strips.items():
        colours = {colour for _, colour in strip.getcolors(10_000)}
        assert ((0xC4, 0x20, 0x2C) if name[1] in "DH" else (0x1B, 0x1C, 0x22)) in colours


def test_a_bare_board_is_only_a_picture():
    with pytest.raises(InputError, match="format gif needs a game"):
        export(deal("freecell", 1), "gif")


def test_a_gif_has_each_position_and_dwells_on_notes_and_the_end(library):
    game = library.new("freecell", 1)
    game.move("1a 1b 2c 2d")
    game.note("Two cells are gone.", at=2)
    shown = frames(export(game, "gif"))
    assert [time for _, time in shown] == [1500, 600, 2760, 600, 5000]
    for at, (frame, _) in enumerate(shown):
        # Only the felt's shading and the palette tell a frame from a still.
        still = Image.open(BytesIO(export(game.position(at=at), "png"))).convert("RGB")
        for _, card in cards(game.position(at=at)):
            box = (card.x + 4, card.y + 3, card.x + card.width - 4, card.y + 21)
            assert (
                max(ImageStat.Stat(ImageChops.difference(frame.crop(box), still.crop(box))).mean)
                < 6
            )
        bar = [frame.getpixel((x, frame.height - 62)) for x in range(800)]
        assert sum(red > 200 for red, _, _ in bar) == 200 * at


def test_a_gif_begins_where_asked_and_has_a_limit(cli, library, tmp_path, monkeypatch):
    library.new("freecell", 1, name="first").move("1a 1b 2c 2d")
    assert cli("export first@3 --from 2 -o a.gif").status == 0
    assert len(frames((tmp_path / "a.gif").read_bytes())) == 2
    assert len(frames(export(library.game(), "gif", start=4))) == 1
    assert "cannot begin at @4" in cli("export first@3 --from 4 -o b.gif").err
    assert "Leave out --from" in cli("export --from 1 -o b.png").err
    assert not list(tmp_path.glob("b.*"))
    monkeypatch.setattr(gif, "MAX_FRAMES", 4)
    with pytest.raises(RefusedError, match="5 frames, and the limit is 4"):
        export(library.game(), "gif")
    assert len(frames(export(library.game(), "gif", start=1))) == 4


@pytest.mark.parametrize("file", ["a.svg", "a.png", "a.gif"])
@pytest.mark.parametrize(
    ("note", "warning"),
    [
        ("cafe\u0301, Привет, 7♥\ufe0f", ""),
        ("上手", "boxes"),
        ("long " * 200, "cut"),
        ("w" * 999, "cut"),
    ],
)
def test_text_that_a_picture_cannot_show_is_owned_up_to(cli, library, file, note, warning):
    library.new("doublet-cell", 1).note(note)
    ran = cli(f"export -o {file}")
    assert ran.status == 0 and warning in ran.err and bool(ran.err) == bool(warning)


def test_the_libraries_load_only_for_png_and_gif():
    script = (
        "import sys; from cardlog.engine import deal; from cardlog.replays import export;"
        "export(deal('freecell', 1), 'svg'); print({'PIL', 'resvg_py'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_board_and_a_position_show_themselves_in_a_notebook(library):
    position = library.new("freecell", 1).move("1a").position
    assert position._repr_svg_() == export(position, "svg")
    assert position.board._repr_svg_() == export(position.board, "svg")
