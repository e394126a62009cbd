"""Trying a losing move again, blind."""

from collections.abc import Iterator
from contextlib import suppress

from ...engine import Status
from ...events import DamagedGameError
from ..games.game import Position, proved_marks
from ..solving.analysis import analyze
from ..solving.review import played_lines
from ..solving.time_limits import HINT_SECONDS, ShouldStop
from .library import Library


def before_losing_move(
    position: Position, seconds: float = HINT_SECONDS, *, stop: ShouldStop | None = None
) -> Position | None:
    """Just before the move that lost the game on the way here, if one is proved or can be found."""
    if position.status is Status.WON:
        return None
    tree = position.game.state.tree
    proved = (mark.on for mark in proved_marks(position.game) if mark.mark == "losing")
    losing = next((tree.depth(on) for on in proved if tree.leads_to(on, position.node)), None)
    start = position.game.start.board
    losing = losing or analyze(start, position.moves, seconds, stop=stop).losing_move
    return position.seek(losing - 1) if losing else None


def puzzles(library: Library, seconds: float = HINT_SECONDS) -> Iterator[Position]:
    """Just before each of the player's losing moves, the newest game first.

    Anonymous moves count as theirs: those of another program's saves have no name.
    """
    mine = (library.player, None)
    for summary in reversed(list(library.games())):
        with suppress(DamagedGameError):
            game, seen = library.game(summary.name), set()
            for end in played_lines(game):
                if game.state.lines[end.line].owner.name in mine:
                    found = before_losing_move(end, seconds)
                    if found and found.node not in seen and found.seek(found.at + 1).by in mine:
                        seen.add(found.node)
                        yield found


def practice(position: Position) -> Position:
    """The same position in a game that is kept only in memory, and knows nothing of what came next.

    >>> lost = read_game(bundled_games()["doublet-cell-loss"]).position()
    >>> attempt = practice(before_losing_move(lost))
    >>> attempt.at, attempt.length
    (24, 24)
    """
    start = position.game.start
    game = Library(":memory:").new(start.variant, start.deal, board=start.board, name="practice")
    return game.move(*position.moves).position
