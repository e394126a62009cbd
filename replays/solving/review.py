"""Reviewing a line: the move that lost it, and the stretches that wasted moves."""

from collections.abc import Callable, Iterator, Sequence

import attrs

from ...engine import Board, Move, Status
from ...engine.solver import Verdict
from ...engine.solver.shortcuts import Shortcut, find_shortcuts
from ...events.commands import AddMark
from ...events.types import Mark
from ..games.game import Game, Position, send
from .analysis import Analysis, analyze, solve
from .time_limits import SOLVE_SECONDS, ShouldStop, deadline

# The solver's own length is only a yardstick, so it is not waited for.
_YARDSTICK_SECONDS = 2.0


@attrs.frozen
class Mistake:
    """Moves `first` to `last`, and the `better` ones to play instead. Both marks are proven.

    For the `losing` move, those win. For `wasted` ones, they reach the same board and spare
    `saved` single moves.
    """

    mark: Mark
    first: int
    last: int
    better: tuple[Move, ...]
    saved: int = 0


@attrs.frozen
class Review:
    """What is known of the moves up to `position`. `solver_moves` is its own win's length."""

    position: Position
    analysis: Analysis
    mistakes: tuple[Mistake, ...]
    solver_moves: int | None

    @property
    def wasted(self) -> int:
        """How many single moves the better ways spare in all."""
        return sum(mistake.saved for mistake in self.mistakes)

    def verdict(self, at: int) -> Verdict:
        """That of the position after `at` moves."""
        won, lost = self.analysis.last_winnable, self.analysis.first_unwinnable
        if won is not None and at <= won:
            return Verdict.WINNABLE
        return Verdict.UNWINNABLE if lost is not None and at >= lost else Verdict.UNKNOWN

    def mistake(self, at: int) -> Mistake | None:
        """The one that move `at` is part of."""
        return next((one for one in self.mistakes if one.first <= at <= one.last), None)

    def save(self, game: Game | None = None) -> None:
        """Keep the marks, and the better moves as the solver's lines, in one transaction.

        Give the `game` if the one reviewed was opened read-only.
        """
        seek = self.position.seek
        marks = (
            AddMark(m.mark, seek(m.last).node, seek(m.first - 1).node, m.better)
            for m in self.mistakes
        )
        send(game or self.position.game, self.position, *marks)


def review(
    position: Position,
    seconds: float = SOLVE_SECONDS,
    *,
    stop: ShouldStop | None = None,
    progress: Callable[[str], object] | None = None,
) -> Review:
    """Judge every move up to a position. `progress` is told, often, what is being done.

    >>> found = review(read_game(bundled_games()["doublet-cell-loss"]).position())
    >>> [(one.mark, one.first) for one in found.mistakes if one.mark == "losing"]
    [('losing', 25)]
    """
    over, start, moves = deadline(seconds, stop), position.game.start.board, position.moves
    tell = progress or (lambda doing: None)

    def doing(what: str) -> ShouldStop:
        def told_then_over() -> bool:
            tell(what)
            return over()

        return told_then_over

    analysis = Analysis(position.at, None)
    if position.status is not Status.WON:
        analysis = analyze(start, moves, seconds, stop=doing("Looking for the losing move"))
    tell("Looking for wasted moves")
    if losing := analysis.losing_move:
        mistakes = [
            *_wasted(start, moves[: losing - 1], 0),
            Mistake("losing", losing, losing, analysis.rescue),
            *_wasted(position.seek(losing).board, moves[losing:], losing),
        ]
    else:
        mistakes = list(_wasted(start, moves, 0))
    yardstick = solve(start, _YARDSTICK_SECONDS, stop=doing("Solving the deal"))
    return Review(position, analysis, tuple(mistakes), len(yardstick.moves) or None)


def _wasted(start: Board, moves: Sequence[Move], before: int) -> Iterator[Mistake]:
    """Stretches that touch are one."""
    joined: list[Shortcut] = []
    for found in find_shortcuts(start, moves):
        if joined and joined[-1].end == found.start:
            last = joined.pop()
            found = Shortcut(
                last.start, found.end, last.better + found.better, last.saved + found.saved
            )
        joined.append(found)
    for one in joined:
        yield Mistake("wasted", before + one.start + 1, before + one.end, one.better, one.saved)


def save_rescue(game: Game, line: Position, analysis: Analysis) -> str:
    """Keep an analysis's win as the solver's line, and mark the losing move. Returns the name."""
    before = line.seek(analysis.last_winnable or 0)
    name = game.add_line("rescue", analysis.rescue, before, solver=True)
    if analysis.losing_move:
        after = line.seek(analysis.losing_move)
        send(game, line, AddMark("losing", after.node, before.node, analysis.rescue))
    return name


def played_lines(game: Game) -> Iterator[Position]:
    """The end of every line that a person played."""
    for line in game.lines():
        if line.length and not line.solver:
            yield game.position(line.name, line.length)
