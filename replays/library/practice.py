"""Trying mistakes again, blind: losing moves, and the stretches that wasted most."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate, islice

import attrs

from ...engine import Move, Status, play
from ...engine.arguments import explains_arguments
from ...engine.board import unordered
from ...engine.solver import Verdict, as_single_moves
from ...events import DamagedGameError
from ...events.people import Author
from ..games.game import Game, Position, proved_marks, your_signature
from ..games.position import shared_moves
from ..solving.advice import Advice
from ..solving.analysis import find_loss
from ..solving.review import Mistake, played_lines, wasted_stretches
from ..solving.time_limits import HINT_SECONDS, ShouldStop, deadline
from .help import record_help
from .library import Library

_RECENT_LINES = 20
_COSTLIEST = 5


@attrs.frozen
class Exercise:
    """A position just before a mistake.

    The task is to keep the win; or, given a stretch of `waste`, to reach the `goal` that it
    reached in fewer single moves.
    """

    position: Position
    waste: Mistake | None = None

    @property
    def goal(self) -> Position:
        """The position that the wasted stretch reached; with no `waste`, `position` itself."""
        return self.position.seek(self.waste.last) if self.waste else self.position

    def spent(self, attempt: Position) -> int:
        """How many single moves have been made since `position`."""
        return len(as_single_moves(self.position.board, attempt.moves[self.position.at :]))

    def is_reached(self, attempt: Position) -> bool:
        """Whether this is the goal's board. Which cell or pile is which does not matter."""
        return unordered(attempt.board) == unordered(self.goal.board)

    def better_move(self, attempt: Position) -> Move | None:
        """The next move of the shorter way, if the attempt is on it."""
        better = self.waste.better if self.waste else ()
        boards = accumulate(better, play, initial=self.position.board)
        return dict(zip(boards, better, strict=False)).get(attempt.board)


@explains_arguments
def before_losing_move(
    position: Position, seconds: float = HINT_SECONDS, *, stop: ShouldStop | None = None
) -> Position | None:
    """Just before the move that lost the game on the way here, if one is proved or can be found."""
    tree = position.game.state.tree
    proved = (mark.on for mark in proved_marks(position.game) if mark.mark == "losing")
    losing = next((tree.depth(on) for on in proved if tree.leads_to(on, position.node)), None)
    if not losing and position.status is not Status.WON:
        over = deadline(seconds, stop)
        losing = find_loss(position.game.start.board, position.moves, over).losing_move
    return position.seek(losing - 1) if losing else None


@explains_arguments
def puzzles(
    library: Library, seconds: float = HINT_SECONDS, *, stop: ShouldStop | None = None
) -> Iterator[Position]:
    """Just before each of the player's losing moves, the newest game first."""
    seen = set()
    for end in _your_lines(library, stop):
        found = before_losing_move(end, seconds, stop=stop)
        if found and (key := (found.game.id, found.node)) not in seen and _is_your_move(found):
            seen.add(key)
            yield found


@explains_arguments
def exercises(
    source: Library | Position, seconds: float = HINT_SECONDS, *, stop: ShouldStop | None = None
) -> Iterator[Exercise]:
    """Losing moves, and then the costliest wasted stretches: of your games, or of one line."""
    before_loss = partial(before_losing_move, seconds=seconds, stop=stop)
    if isinstance(source, Position):
        lost = before_loss(source)
        yield from [Exercise(lost)] if lost else []
        wasted = list(_waste(lost or source))
    else:
        yield from map(Exercise, puzzles(source, seconds, stop=stop))
        recent = islice(_your_lines(source, stop), _RECENT_LINES)
        found = (one for end in recent for one in _waste(before_loss(end) or end))
        # Lines share their first moves, and so may share a stretch.
        once = {(one.position.game.id, one.position.node): one for one in found}
        wasted = [one for one in once.values() if _is_your_move(one.position)]
    yield from sorted(wasted, key=lambda one: -one.waste.saved if one.waste else 0)[:_COSTLIEST]


def _waste(end: Position) -> Iterator[Exercise]:
    """A stretch that ends where it began leaves nothing to find."""
    return (Exercise(end.seek(one.first - 1), one) for one in wasted_stretches(end) if one.better)


def _your_lines(library: Library, stop: ShouldStop | None) -> Iterator[Position]:
    for summary in reversed(list(library.games())):
        if stop and stop():
            return
        with suppress(DamagedGameError):
            game = library.game(summary.name)
            for end in played_lines(game):
                if _may_be_yours(game, game.state.lines[end.line].owner):
                    yield end


def _is_your_move(before: Position) -> bool:
    """Whether you played the next move."""
    game, plays = before.game, before.game.state.tree.plays(before.seek(before.at + 1).node)
    return any(_may_be_yours(game, by) for by in plays)


def _may_be_yours(game: Game, by: Author) -> bool:
    """A record that names nobody is as good to practise on."""
    return game.state.may_change(by.signature, your_signature(game))


@explains_arguments
def practice(position: Position, name: str = "practice") -> Position:
    """The same position in a game that is kept only in memory, and knows nothing of what came next.

    >>> lost = read_game(bundled_games()["doublet-cell-loss"]).position()
    >>> attempt = practice(before_losing_move(lost))
    >>> attempt.at, attempt.length
    (24, 24)
    """
    start = position.game.start
    game = Library(":memory:").new(start.variant, start.deal, board=start.board, name=name)
    return game.move(*position.moves).position if position.at else game.position()


def record_practice_help(start: Position, advice: Advice) -> None:
    """Record in the game itself what the solver shows in a try at the exercise that begins here.

    A try that has left the game's moves is not kept, so the way to the advice counts as shown too.
    """
    tried = advice.position.moves
    fork = start.seek(shared_moves(start.moves, tried))
    since = tried[fork.at :]

    def take(game: Game) -> None:
        if isinstance(advice.found, Verdict):
            if since and advice.found is not Verdict.UNKNOWN:
                game.take_verdicts(fork)
        elif since:
            game.take_line([*since, advice.move] if advice.move else since, fork)
        elif advice.move:
            game.take_hint(advice.move, fork)
        else:
            game.take_verdicts(fork)

    record_help(start, take)
