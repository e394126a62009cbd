"""Reviewing a line: the move that lost it and why, the stretches that wasted moves, and par."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import attrs

from ...engine import Board, Move, Status, solver
from ...engine.arguments import explains_arguments
from ...engine.solver import Solution, Verdict, as_single_moves
from ...engine.solver.shortcuts import find_shortcuts
from ...events.commands import AddMark, Command, TakeLine, TakeVerdicts, WithdrawMark
from ...events.opening import began_midway
from ...events.results import borrowed
from ...events.state import MarkKey
from ...events.types import Mark
from ..games.game import Game, Position, record_over_par, send, your_signature
from .analysis import Analysis, WhyMoveLost, analyze, distinct
from .budgets import budget
from .time_limits import SOLVE_SECONDS, ShouldStop, deadline

# A deal that is hard to win at all is not worth a review's whole time.
_ANY_WIN_SECONDS = 2.0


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
    """What is known of the moves up to `position`.

    `par` is the shortest win found from the start, if any. If the review `timed_out`, all that it
    says is true, but more time might find a shorter one. A `short` review has no waste or par.
    """

    position: Position
    analysis: Analysis
    mistakes: tuple[Mistake, ...]
    par: Solution | None = None
    timed_out: bool = False
    short: bool = False

    @property
    def outcome(self) -> Literal["won", "lost", "still winnable", "never winnable", "undecided"]:
        """A line is `lost` once it cannot be won, even if moves remain."""
        lost = self.analysis.first_unwinnable
        if self.position.status is Status.WON:
            return "won"
        if lost is not None:
            return "lost" if lost else "never winnable"
        return "still winnable" if self.analysis.last_winnable == self.position.at else "undecided"

    @property
    def single_moves(self) -> int:
        """How many single moves the line takes: the unit of par and waste."""
        return len(as_single_moves(self.position.game.start.board, self.position.moves))

    @property
    def solver_moves(self) -> int | None:
        """Par, as a number of single moves."""
        return self.par.single_moves if self.par else None

    @property
    def over_par(self) -> int | None:
        """By how many single moves a win is longer than par; None if the time ran out."""
        if self.position.status is not Status.WON or self.timed_out or not self.par:
            return None
        return self.single_moves - len(self.par.moves)

    @property
    def instead(self) -> tuple[Move, ...]:
        """The moves that are proven to keep the win where the losing move was played."""
        if isinstance(self.analysis.why, WhyMoveLost):
            return self.analysis.why.instead
        return self.analysis.rescue[:1] if self.analysis.losing_move else ()

    @property
    def wasted(self) -> int:
        """How many single moves the better ways spare in all."""
        return sum(mistake.saved for mistake in self.mistakes)

    def verdict(self, at: int) -> Verdict:
        """The verdict of the position after `at` moves."""
        won, lost = self.analysis.last_winnable, self.analysis.first_unwinnable
        if won is not None and at <= won:
            return Verdict.WINNABLE
        return Verdict.UNWINNABLE if lost is not None and at >= lost else Verdict.UNKNOWN

    def mistake(self, at: int) -> Mistake | None:
        """The mistake that move `at` is part of."""
        return next((one for one in self.mistakes if one.first <= at <= one.last), None)

    def take(
        self,
        game: Game | None = None,
        *,
        waste: bool = True,
        rescue: bool = True,
        par: bool = False,
        furthest: bool = False,
    ) -> None:
        """Record what you are shown: the moves `instead`, and each of the lines that is named.

        It also settles the game's marks: those that this review bears out are proved here, and
        those that it disproves are withdrawn. If the line is your own win, the statistics learn
        how far over par it is. Give the `game` if the one reviewed was opened read-only.
        """
        found, seek = self.analysis, self.position.seek
        before = seek(found.last_winnable or 0).node
        shown: list[Command] = [TakeVerdicts(before)] if self.instead else []
        if waste:
            wasted = (one for one in self.mistakes if one.mark == "wasted")
            shown += (TakeLine(one.better, seek(one.first - 1).node) for one in wasted)
        if rescue and (found.losing_move or self.short):
            shown.append(TakeLine(found.rescue, before))
        if par and self.par:
            shown.append(TakeLine(self.par.moves, seek(0).node))
        if furthest and found.why:
            shown.append(TakeLine(found.why.furthest, seek(found.first_unwinnable or 0).node))
        self._send(game or self.position.game, shown)

    def save(self, game: Game | None = None) -> str | None:
        """Keep the marks, and one improved line of the solver's, whose name is returned.

        That is `rescue`, a win from before the losing move; or with no such move `better`, the
        line with its waste taken out. Like `take`, it settles the marks that the game had.
        """
        game, seek = game or self.position.game, self.position.seek
        self._send(game, [self._marking(one) for one in self.mistakes])
        if self.analysis.losing_move or self.short:
            before = seek(self.analysis.last_winnable or 0)
            return keep_line(game, "rescue", self.analysis.rescue, before)
        if not self.mistakes:
            return None
        at, better = self.mistakes[0].first - 1, _without_waste(self.position.moves, self.mistakes)
        return keep_line(game, "better", better[at:], seek(at))

    def _marking(self, mistake: Mistake) -> AddMark:
        """A losing move's mark has each choice's verdict, for a page that has no solver."""
        before, after = self.position.seek(mistake.first - 1), self.position.seek(mistake.last)
        mark = AddMark(mistake.mark, after.node, before.node, mistake.better)
        if mistake.mark != "losing":
            return mark
        why = self.analysis.why
        as_bad = why.as_bad if isinstance(why, WhyMoveLost) else ()
        winning, losing = distinct(before.board, self.instead), distinct(before.board, as_bad)
        return attrs.evolve(mark, winning=winning, losing=losing)

    def _send(self, game: Game, commands: Sequence[Command]) -> None:
        tree = self.position.game.state.tree
        claims = {
            mark: self._bears_out(mark.mark, tree.depth(mark.since) + 1, tree.depth(mark.on))
            for mark in self.position.game.state.standing_marks
            if tree.leads_to(mark.on, self.position.node)
        }
        withdrawn = [WithdrawMark(mark) for mark in claims if claims[mark] is False]
        added = [MarkKey(c.node, c.since, c.mark) for c in commands if isinstance(c, AddMark)]
        proved = [*filter(claims.get, claims), *added]
        send(game, self.position, *withdrawn, *commands, proved=proved)
        self._record_over_par(game)

    def _record_over_par(self, game: Game) -> None:
        """A game counts by your shortest win from the deal in which you played every move."""
        state = game.state.seen_by(you := your_signature(game))
        if self.over_par is None or began_midway(state.start):
            return
        own = [win for win in state.tally(you).wins if not borrowed(state, you, win)]
        if self.position.node in own:
            best = min(len(as_single_moves(game.start.board, state.tree.moves(w))) for w in own)
            record_over_par(game, max(0, best - (self.solver_moves or 0)))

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
        # If no card moves twice, no way can be shorter. Otherwise one may just have been missed.
        cards = [card for move in moves for card in move.cards]
        return False if len(moves) == len(cards) == len(set(cards)) else None


@explains_arguments
def review(
    position: Position,
    seconds: float = SOLVE_SECONDS,
    *,
    stop: ShouldStop | None = None,
    progress: Callable[[str], object] | None = None,
    short: bool = False,
) -> Review:
    """Judge every move up to a position. `progress` is told, often, what is being done.

    A `short` review looks only for where and why the game was lost.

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
    losing = analysis.losing_move
    mistakes = [Mistake("losing", losing, losing, analysis.rescue)] if losing else []
    if short:
        return Review(position, analysis, tuple(mistakes), short=True)
    tell("Looking for wasted moves")
    if losing:
        after = wasted_stretches(position, losing)
        mistakes = [*wasted_stretches(position.seek(losing - 1)), *mistakes, *after]
    else:
        mistakes = wasted_stretches(position)
    par = _par(start, moves, analysis, mistakes, doing("Looking for the shortest win"))
    timed_out = over() and not (par and par.is_shortest)
    return Review(position, analysis, tuple(mistakes), par, timed_out)


def _par(
    start: Board,
    moves: Sequence[Move],
    analysis: Analysis,
    mistakes: Sequence[Mistake],
    over: ShouldStop,
) -> Solution | None:
    """It starts from the line's own best win too, so that par is never longer than that."""
    if analysis.first_unwinnable == 0:
        return None
    wins: list[Sequence[Move]] = []
    if (won := analysis.last_winnable) is not None:
        before = [one for one in mistakes if one.last <= won]
        wins.append([*_without_waste(moves[:won], before), *analysis.rescue])
    if win := solver.search(start, budget(stop=deadline(_ANY_WIN_SECONDS, over))).moves:
        wins.append(win)
    if not wins:
        return None
    best = min((as_single_moves(start, win) for win in wins), key=len)
    return solver.find_par(start, best, budget(stop=over))


def _without_waste(moves: Sequence[Move], wasted: Sequence[Mistake]) -> list[Move]:
    """The line with each wasted stretch replaced by its better moves."""
    line = list(moves)
    for one in reversed(wasted):
        line[one.first - 1 : one.last] = one.better
    return line


def wasted_stretches(end: Position, since: int = 0) -> list[Mistake]:
    """Those after move `since`. Stretches that touch are joined into one."""
    joined: list[Mistake] = []
    for found in find_shortcuts(end.seek(since).board, end.moves[since:]):
        first, better, saved = since + found.start + 1, found.better, found.saved
        if joined and joined[-1].last + 1 == first:
            before = joined.pop()
            first, better, saved = before.first, before.better + better, before.saved + saved
        joined.append(Mistake("wasted", first, since + found.end, better, saved))
    return joined


def keep_line(game: Game, name: str, moves: Sequence[Move], at: Position) -> str | None:
    """Add the solver's moves as a line, unless one has them already. Returns that line's name."""
    if not moves:
        return None
    game.refresh()
    tree = game.state.tree
    if end := tree.find(moves, at.node):
        for known, line in game.state.lines.items():
            if tree.leads_to(end, line.tip):
                return known
    return game.add_line(name, moves, at, solver=True)


def played_lines(game: Game) -> Iterator[Position]:
    """The end of every line that a person played."""
    for line in game.lines():
        if line.length and not line.solver:
            yield game.position(line.name, line.length)
