"""The Markdown article, as a Markdown parser reads it."""

import re
import string
from urllib.parse import unquote

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from cardlog.engine import RefusedError
from cardlog.replays import Library, bundled_games, export, export_to, import_games, review
from cardlog.replays.formats.pictures import article

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture
def game(tmp_path):
    with Library(tmp_path / "cardlog.db", player="north") as library:
        game = library.new("freecell", 1, name="first")
        game.move("1a 1b 2c")
        game.note("Too soon?\nPerhaps.", at=2)
        game.add_line("idea", ["3b"], at=1)
        yield game


def test_the_article(game, tmp_path):
    assert export_to(game, tmp_path / "my (best) game.md") == 1
    text = (tmp_path / "my (best) game.md").read_text("utf-8")
    blocks = text.split("\n\n")
    assert blocks[:2] + blocks[3:] == [
        "# FreeCell deal 1",
        "north",
        "## Line: main",
        "3 moves, unfinished, by north.",
        "![The deal](my%20%28best%29%20game-diagram-1.png)",
        "**1.** 6♠ `1a`",
        "Variation *idea* leaves here.",
        "**2.** 6♦ `1b`",
        "![After move 2](my%20%28best%29%20game-diagram-2.png)",
        "> **north:** Too soon?  \n> Perhaps.",
        "**3.** 9♣ `2c`",
        "## Variation: idea",
        "2 moves, unfinished, by north. It leaves *main* after move 1.",
        "**2.** 2♥ `3b`\n",
    ]
    inline = [each for block in MARKDOWN.parse(text) for each in block.children or ()]
    files = [tmp_path / unquote(each.attrs["src"]) for each in inline if each.type == "image"]
    assert sorted(tmp_path.glob("*.png")) == files
    assert files[0].read_bytes() == export(game.position(at=0), "png")


def test_a_resigned_game_says_so(game):
    game.add_line("solution", ["4d"], solver=True)
    game.resign()
    text = export(game, "markdown")
    assert "3 moves, resigned, by north." in text
    assert "4 moves, unfinished, by the solver." in text


def test_with_no_file_the_boards_are_text(game):
    text = export(game, "markdown")
    assert "![" not in text and text.count("```text") == 2
    assert "Cells  a 6♠  b 6♦  c -  d -\nHome   -  -  -  -\n\n    1    2    3" in text
    assert "\n   J♦   2♦   9♥   J♣   5♦   7♥   7♣   5♥\n" in text


def test_a_losing_move_has_its_mark_and_a_diagram(library):
    import_games(library, bundled_games()["doublet-cell-loss"])
    (found := review(library.game().position())).save()
    at = found.analysis.first_unwinnable
    text = export(library.game(), "markdown")
    assert f"`{library.game().position(at=at).notation}` x\n\n```text" in text
    assert f"```\n\n**Move {at} x** This move lost the game." in text
    assert "won, by the solver. It leaves *main*" in text


def test_glyphs_and_marks_cannot_be_taken_for_each_other(library):
    library.whoami("*north*")
    game = library.new("freecell", 1)
    game.move("1a ab 2a")
    game.set_glyph("?!", 3)
    review(game.position(), 0.5).save()
    text = export(game, "markdown")
    assert "`1a` \\~ **2.** 6♠ `ab` \\~" in text
    assert "`2a` (?! by \\*north\\*)" in text


@given(st.text(string.punctuation + " \n1aw", min_size=1, max_size=30).filter(str.strip))
@example("<img src=x onerror=alert(1)> ![a](b) [c](javascript:d) &amp; ~~e~~")
@example("# a\n1. b\n- c\n===\n    d\n```\n| e |\n|---|\n> f\\")
def test_a_note_is_shown_as_it_was_typed(note):
    with Library(":memory:") as library:
        (game := library.new("freecell", 1)).note(note)
        tokens = MARKDOWN.parse(export(game, "markdown"))
    quoted = tokens[[each.type for each in tokens].index("blockquote_open") + 1 : -1]
    assert {each.type for each in quoted} == {"paragraph_open", "inline", "paragraph_close"}
    inline = [each for block in quoted for each in block.children or ()]
    assert {each.type for each in inline} <= {"text", "code_inline", "hardbreak"}
    assert " ".join(each.content for each in inline).split() == note.split()


@pytest.mark.parametrize(
    "word", ["@north", "(#12)", "a/b#3", "GH-4", ":smile:", "$x$", "www.example.org", "<b>", "`@a"]
)
def test_what_github_would_link_is_code_and_no_entity_spoils_a_chat(game, word):
    game.note(f"R&D at 10:30, see {word} now")
    text = export(game, "markdown")
    [shown] = [each for each in MARKDOWN.parse(text) if "R&D at 10:30, see" in each.content]
    assert [each.content for each in shown.children if each.type == "code_inline"] == [word]
    assert not re.search(r"&#?\w+;", text)


def test_a_name_is_shown_as_it_was_typed():
    with Library(":memory:", player="*<b>_x_*") as library:
        (game := library.new("freecell", 1)).note("hm")
        page = MARKDOWN.render(export(game, "markdown"))
    assert page.count("*&lt;b&gt;_x_*") == 3


def test_nothing_is_written_unless_everything_is(game, cli, tmp_path, monkeypatch):
    def written():
        return sorted(each.name for each in tmp_path.iterdir() if "cardlog.db" not in each.name)

    (mine := tmp_path / "a-diagram-2.png").write_text("mine")
    ran = cli("export -o a.md")
    assert ran.status == 2 and "a-diagram-2.png already exists" in ran.err
    assert written() == [mine.name] and mine.read_text() == "mine"
    assert cli("export -o a.md --force").status == 0
    assert written() == ["a-diagram-1.png", "a-diagram-2.png", "a.md"]
    assert mine.read_bytes().startswith(b"\x89PNG")
    monkeypatch.setattr(article, "MAX_DIAGRAMS", 1)
    with pytest.raises(RefusedError, match="more than 1 diagrams"):
        export_to(game, tmp_path / "b.md")
    assert len(written()) == 3
