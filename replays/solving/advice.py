"""Asking the solver about a position while play goes on."""

from collections.abc import Callable, Mapping

import attrs

from ...engine import Move
from ...engine.solver import Verdict, Why
from ..games.game import Game, Position
from .analysis import Hint, can_be_won, hint, move_verdicts, why_lost
from .review import Review, review
from .time_limits import ShouldStop


@attrs.frozen
class Advice:
    """What the solver `found` about the position `asked`, to be shown at `position`.

    It may suggest a `move` there. `blunder` is the number of the losing move, if one was found.
    """

    asked: Position
    found: Hint | Review | Why | Verdict | Mapping[Move, Verdict]
    position: Position
    move: Move | None = None
    blunder: int | None = None

    def take(self, game: Game) -> None:
        """Record what this shows the player, so that moves which follow it are marked."""
        match self.found:
            case Hint(move=Move() as move):
                game.take_hint(move, self.position)
            case Review() as found:
                found.take(game, rescue=False)
                if self.move:
                    game.take_hint(self.move, self.position)
            case Why(furthest=moves):
                game.take_line(moves, self.position)
            case Mapping():
                game.take_verdicts(self.position)


Question = Callable[[Position, ShouldStop], Advice]


def good_move(position: Position, stop: ShouldStop) -> Advice:
    found = hint(position.board, played=position.moves, stop=stop)
    return Advice(position, found, position, found.move)


def where_lost(position: Position, stop: ShouldStop) -> Advice:
    reviewed = review(position, stop=stop, short=True)
    found = reviewed.analysis
    if found.last_winnable is None:
        return Advice(position, reviewed, position)
    there, first = position.seek(found.last_winnable), next(iter(found.rescue), None)
    return Advice(position, reviewed, there, first, found.losing_move)


def how_far(position: Position, stop: ShouldStop) -> Advice:
    return Advice(position, why_lost(position.board, stop=stop), position)


def still_winnable(position: Position, stop: ShouldStop) -> Advice:
    return Advice(position, can_be_won(position.board, stop=stop), position)


def winning_moves(position: Position, stop: ShouldStop) -> Advice:
    return Advice(position, move_verdicts(position.board, stop=stop), position)
