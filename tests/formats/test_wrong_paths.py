"""Where a path is wanted, a game's text or a wrong type gets a short error that says so."""

import io
import sys

import pytest

from cardlog.engine import InputError
from cardlog.replays import audit, export, import_games, read_board, read_game

READERS = {
    "import": import_games,
    "audit": lambda library, path: list(audit(path)),
    "audit with a library": lambda library, path: list(audit(path, library=library)),
    "read_game": lambda library, path: read_game(path),
    "read_board": lambda library, path: read_board(path),
}
MISTAKES = {
    "a log": export,
    "a text record": lambda game: export(game, "text"),
    "one line of JSON": lambda game: export(game, "json").strip(),
    "bytes": lambda game: export(game).encode(),
    "a text stream": lambda game: io.StringIO(export(game)),
    "a game": lambda game: game,
    "a list": lambda game: ["one.txt"],
    "nothing": lambda game: None,
}


@pytest.mark.parametrize("mistake", MISTAKES)
@pytest.mark.parametrize("reader", READERS)
def test_the_error_says_what_is_wanted(library, reader, mistake):
    wrong = MISTAKES[mistake](library.new("freecell", 1))
    with pytest.raises(InputError) as raised:
        READERS[reader](library, wrong)
    assert raised.value.message.startswith("a path or a binary stream is wanted, not ")
    assert len(raised.value.message) < 120
    assert "io.BytesIO" in raised.value.hint


@pytest.mark.parametrize("reader", READERS)
def test_the_hint_works(library, reader):
    text = export(library.new("freecell", 1))
    found = READERS[reader](library, io.BytesIO(text.encode()))
    assert [one.fault for one in found] == [None] if "audit" in reader else found


def test_a_ref_is_not_a_games_text(library):
    with pytest.raises(InputError, match="a stored game or a path is wanted, not the text"):
        library.resolve(export(library.new("freecell", 1)))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such names")
def test_a_file_may_have_a_line_break_in_its_name(tmp_path):
    (file := tmp_path / "two\nlines").write_text("Deal: 1\n\n1a\n")
    assert read_game(str(file)).position().at == 1
