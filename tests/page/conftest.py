from itertools import count

import pytest

from cardlog.replays.library.library import Library
from support import page_of, win

MARKUP = (
    "</script><!-- <script>document.title='ran'</script> <img src=x onerror=alert(1)>\n"
    '  &amp; {{log}} \\ "\u2028\u2029\x85 é🂡 <script id="cardlog-log">\n<!doctype html>'
)


@pytest.fixture
def library():
    with Library(":memory:") as library:
        yield library


@pytest.fixture
def won(library):
    def won(variant):
        deal, moves = win(variant)
        game = library.new(variant, deal)
        game.move(*moves)
        return game

    return won


@pytest.fixture
def branched(library):
    """Five moves on main, a line that leaves it after two, and notes on the deal and on each."""
    game = library.new("bakers-two-deck", 1, name="Sunday")
    game.note("a fresh deal")
    game.move("6h", "4h", "1h", "6a", "6b")
    game.note("a queen shows")
    game.add_line("50% sûr", ["2a", "3b", "4c", "5d"], game.position(at=2))
    game.note("greedy", game.position("50% sûr", 4))
    return game


@pytest.fixture
def marked_up(library):
    """A game whose name, second line and only note are full of markup."""
    game = library.new("freecell", 1, name="<b onclick='x'>&lt;{{view}}<!--é")
    game.branch('<img src=x>"')
    game.move("1a")
    game.note(MARKUP)
    return game


@pytest.fixture
def watch(open_page, tmp_path):
    """Opens a position's page, or a page's text."""
    numbers = count()

    def watch(position, fragment="", **options):
        file = tmp_path / f"game-{next(numbers)}.html"
        file.write_bytes((position if isinstance(position, str) else page_of(position)).encode())
        return open_page(file.as_uri(), fragment, **options)

    return watch
