"""The full-screen player."""

import os
from collections.abc import Iterator

from ...replays import Library, Position
from .app import Player

# The screen stands still while a writer waits its turn, so it does not wait long.
LOCK_SECONDS = 1.0


def run(library: Library, position: Position | None) -> None:
    """Open the player at a position, or with none offer the variants. Returns when it is quit."""
    with Library(library.path, timeout=LOCK_SECONDS, player=library.player) as impatient:
        if str(library.path) != ":memory:":
            library = impatient
            if position and position.game.stored:
                position = library.game(position.game.name).position(position.line, position.at)
        _run(library, position)


def run_practice(library: Library, first: Position, more: Iterator[Position]) -> None:
    """Open the player on copies of these positions, one after another. Nothing is stored."""
    _run(library, first, more)


def _run(
    library: Library, position: Position | None, puzzles: Iterator[Position] | None = None
) -> None:
    # An empty NO_COLOR asks for nothing, but Textual would obey it.
    if os.environ.get("NO_COLOR") == "":
        del os.environ["NO_COLOR"]
    player = Player(library, position, puzzles)
    player.run()
    if player.return_code:
        raise SystemExit(player.return_code)
