"""Recording what the solver shows a player, so that the moves which follow it count as helped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from ...events.errors import ReadOnlyError
from ..games.game import Game, Position, present
from .library import Library


@contextmanager
def for_writing(library: Library | None, at: Position) -> Iterator[Game]:
    """A position's game, ready to be changed: from `library` if one is given, or as it is open.

    A command that seldom writes opens its library read-only, so that it works on a read-only file.
    """
    if library is None:
        yield present(at.game)
    elif library.readonly:
        with Library(library.path) as writable:
            yield writable.game(at.game.name)
    else:
        yield library.game(at.game.name)


def record_help(at: Position, take: Callable[[Game], None], library: Library | None = None) -> None:
    """Have a position's game `take` what is about to be shown. If this raises, show nothing.

    A game in a file or in a read-only database cannot be played on, so it records nothing.
    """
    if present(at.game).stored:
        with suppress(ReadOnlyError), for_writing(library, at) as game:
            take(game)
