"""The report of an audit: its findings, and the game that it found."""

from collections.abc import Iterator

import attrs

from ...engine import Board, CardlogError, InputError, RefusedError, Remedy, Status, status
from ...engine.errors import leave_out
from ...engine.variants import VARIANTS
from ...engine.wording import plural
from ...events import Started, State, limits, opening, results
from ...events.chain.file_log import FileLog
from ..games.findings import AuditVerdict, Check, Fault, Findings, IllegalRecordError
from ..games.game import Game
from .recorded_line import RecordedLine


class RecordError(Exception):
    """A fault on its way out of a reader."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message)
        self.fault = fault


def verdict_on(fault: Fault | None) -> AuditVerdict:
    return "legal" if fault is None else "illegal" if fault.accuses else "unreadable"


def too_many_events(lineno: int | None = None) -> RecordError:
    message = f"a game holds at most {limits.MAX_EVENTS:,} events"
    return RecordError(Fault(Check.TOO_LARGE, message, line=lineno))


@attrs.frozen(kw_only=True)
class Report(Findings):
    """The audit of one game, from which the game itself can be had.

    `game` and `legal_part` need an audit with `jobs=1`.
    """

    # None in a report that came from another process.
    _content: FileLog | RecordedLine | None = attrs.field(default=None, repr=False, eq=False)
    # False if the rules had to be assumed.
    _named: bool = attrs.field(default=True, repr=False, eq=False)

    def game(self) -> Game:
        """The game that was audited. Raises the fault, if there is one."""
        if self.fault:
            raise self._error(self.fault)
        return self.legal_part()

    def legal_part(self) -> Game:
        """The game as far as its last legal move. Raises the fault, if it has no such part."""
        if self.fault and not self._is_watchable():
            raise self._error(self.fault)
        if self._content is None:
            raise InputError(
                f"{self.source} was audited in another process", remedy=leave_out("jobs")
            )
        content = self._content
        game = Game(content.log() if isinstance(content, RecordedLine) else content)
        game.report = self if self.fault else None
        return game

    def _is_watchable(self) -> bool:
        return self.verdict == "illegal" and self._content is not None

    def _error(self, fault: Fault) -> CardlogError:
        refused = IllegalRecordError if self._is_watchable() else RefusedError
        kind = InputError if self.verdict == "unreadable" else refused
        where = ", ".join(filter(None, (self.source, fault.where)))
        see_board = Remedy("audit") if fault.board and not fault.hint else None
        assumed = [f"Assumed: {'; '.join(self.assumed)}."] if self.assumed else []
        hint = " ".join(filter(None, (*assumed, fault.hint)))
        error = kind(
            f"{where}: {fault.message} [{fault.rule}]", hint or None, fault.remedy or see_board
        )
        error.rule = fault.rule
        if isinstance(error, IllegalRecordError):
            error.legal_part = self.legal_part
        return error


def names_its_variant(report: Findings) -> bool:
    return not isinstance(report, Report) or report._named


def recorded_line(report: Report) -> RecordedLine | None:
    """What a record or a save says. None for a log or a reply, which have a history."""
    return report._content if isinstance(report._content, RecordedLine) else None


def report_on(start: Started, board: Board, moves: int, verdict: AuditVerdict) -> Report:
    """A report on a game whose start is sound and whose legal moves end on `board`."""
    fresh, here = not opening.began_midway(start), status(board)
    return Report(
        house_rules=opening.house_rules(start),
        verdict=verdict,
        variant=start.variant,
        cells=start.board.rules.cells,
        deal=start.deal,
        start="numbered" if start.deal else "custom" if fresh else "mid-game",
        status=here,
        result=Status.PLAYING if here is Status.WON and not moves else here,
        player=start.player,
        moves=moves,
        warnings=tuple(what_is_unusual(start)),
    )


def what_is_unusual(start: Started) -> Iterator[str]:
    """Warnings of whatever would make a win look like more than it is."""
    cells, usual = start.board.rules.cells, VARIANTS[start.variant].rules.cells
    if opening.began_midway(start):
        home = start.board.cards_home
        already = f", with {plural(home, 'card')} already home" if home else ""
        yield f"the game began mid-way{already}"
    if cells != usual:
        yield f"played with {plural(cells, 'cell')} instead of the usual {usual}"
    if start.house_rules:
        yield f"played under house rules: {start.house_rules}"


def with_history(report: Report, state: State) -> Report:
    """A report on a game that may have more than one line, or more than one player."""
    total = results.whole_game(state)
    return attrs.evolve(
        report,
        lines=len(state.lines),
        player=results.first_player(state),
        result=total.result,
        undos=total.undos,
        takebacks=total.takebacks,
        hints=total.hints,
        solver=bool(state.at) and state.tree.lead(state.cursor).solver,
    )
