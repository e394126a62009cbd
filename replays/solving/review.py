"""Reviewing a line: the move that lost it, and the stretches that wasted moves."""

from collections.abc import Callable, Iterator, Sequence

import attrs

from ...engine import Board, Move, Status
from ...engine.solver import Verdict
from ...engine.solver.shortcuts import Shortcut, find_shortcuts
from ...events.commands import AddMark, Command, TakeLine, WithdrawMark
from ...events.state import MarkKey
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

    def take(self, game: Game | None = None) -> None:
        """Record that you were shown the better moves, and settle the marks that the game has.

        Those that this review bears out are then proved here, and those that it disproves are
        withdrawn. Give the `game` if the one reviewed was opened read-only.
        """
        self._send(game or self.position.game, saving=False)

    def save(self, game: Game | None = None) -> None:
        """The same, and keep the marks, with the better moves as the solver's lines."""
        self._send(game or self.position.game, saving=True)

    def _send(self, game: Game, saving: bool) -> None:
        seek, tree = self.position.seek, self.position.game.state.tree
        own = {
            MarkKey(seek(one.last).node, seek(one.first - 1).node, one.mark): one.better
            for one in self.mistakes
        }
        claims = {
            mark: self._bears_out(mark.mark, tree.depth(mark.since) + 1, tree.depth(mark.on))
            for mark in self.position.game.state.standing_marks
            if tree.leads_to(mark.on, self.position.node)
        }
        commands: list[Command] = [WithdrawMark(mark) for mark in claims if claims[mark] is False]
        for mark, better in own.items():
            keep = AddMark(mark.mark, mark.on, mark.since, better)
            commands.append(keep if saving else TakeLine(better, mark.since))
        proved = [*filter(claims.get, claims), *(own if saving else ())]
        send(game, self.position, *commands, proved=proved)

    def _bears_out(self, mark: Mark, first: int, last: int) -> bool | None:
        """Whether a mark on these moves is true, or None if this review cannot tell."""
        if mark == "losing":
            before, after = self.verdict(last - 1), self.verdict(last)
            if first != last or before is Verdict.UNWINNABLE or after is Verdict.WINNABLE:
                return False
            return True if Verdict.UNKNOWN not in (before, after) else None
        moves = self.position.moves[first - 1 : last]
        if any(find_shortcuts(self.position.seek(first - 1).board, moves)):
            return True
        # No way is shorter than one that moves each card once, unless twins could change places.
        cards = [card for move in moves for card in move.cards]
        return False if len(moves) == len(cards) == len(set(cards)) else None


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
        mark = AddMark("losing", after.node, before.node, analysis.rescue)
        send(game, line, mark, proved=[MarkKey(after.node, before.node, "losing")])
    return name


def played_lines(game: Game) -> Iterator[Position]:
    """The end of every line that a person played."""
    for line in game.lines():
        if line.length and not line.solver:
            yield game.position(line.name, line.length)
