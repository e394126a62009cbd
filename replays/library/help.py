"""Recording what a player is shown: a friend's news, or the solver's help for their next moves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

from ...events.errors import DatabaseError, ReadOnlyError
from ..games.game import Game, Position, present
from .library import Library

if TYPE_CHECKING:
    from ..solving.review import Review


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


def record_review(
    library: Library, found: "Review", *, rescue: bool, furthest: bool, par: bool = False
) -> None:
    """Record what is about to be shown of a review. With nothing to record, nothing is written."""
    analysis = found.analysis
    shown = found.mistakes or par or (furthest and analysis.why) or (rescue and analysis.rescue)
    if shown or found.position.game.state.marks or found.over_par is not None:
        take = partial(found.take, rescue=rescue, par=par, furthest=furthest)
        record_help(found.position, take, library)


def mark_read(library: Library, at: Position) -> None:
    """Record that what a friend has sent was shown. It writes only if the game is `new`."""
    if at.game.stored and library.summary(at.game.name).new:
        with suppress(DatabaseError), for_writing(library, at) as game:
            game.mark_read()
