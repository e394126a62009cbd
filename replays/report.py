"""What an audit says about one game."""

from collections.abc import Callable
from enum import StrEnum
from typing import Literal

import attrs

from ..engine import Board, CardlogError, InputError, Place, RefusedError, Rule, Status, status
from ..engine.deals import is_fresh
from ..engine.variants import VARIANTS
from ..engine.wording import plural
from ..events import Started
from .game import Game

AuditVerdict = Literal["legal", "illegal", "tampered", "unreadable"]


class Check(StrEnum):
    """The stable id of each way a record can fail other than by a move's `Rule`."""

    UNREADABLE_FILE = "unreadable-file"
    UNSUPPORTED_FORMAT = "unsupported-format"
    MALFORMED = "malformed"
    TOO_LARGE = "too-large"
    NO_DEAL = "no-deal"
    WRONG_DECK = "wrong-deck"
    UNREADABLE_MOVE = "unreadable-move"
    AMBIGUOUS_MOVE = "ambiguous-move"
    UNDECIDED = "undecided"
    FALSE_VARIANT = "false-variant"
    FALSE_DEAL = "false-deal"
    FALSE_BOARD = "false-board"
    FALSE_RESULT = "false-result"
    BROKEN_CHAIN = "broken-chain"
    CUT_OFF = "cut-off"
    BAD_HISTORY = "bad-history"


@attrs.frozen
class Fault:
    """Where a record first goes wrong.

    `move` counts from 1 as the source does, and `line` and `column` are the file's. `board` is
    the one just before; `marked` holds the places whose top cards are at issue, with how many.
    """

    rule: Rule | Check
    message: str
    move: int | None = None
    line: int | None = None
    column: int | None = None
    hint: str | None = None
    board: Board | None = attrs.field(default=None, repr=False)
    marked: tuple[tuple[Place, int], ...] = ()

    @property
    def where(self) -> str:
        """Such as `move 7, line 113`; empty if the fault is the whole record's."""
        parts = (("move", self.move), ("line", self.line), ("column", self.column))
        return ", ".join(f"{word} {number}" for word, number in parts if number is not None)


@attrs.frozen(kw_only=True)
class Report:
    """The audit of one game. After a fault, `status` and `moves` describe the legal part.

    `assumed` lists what the source did not say and the reader had to take for granted.
    """

    verdict: AuditVerdict
    source: str = ""
    format: str | None = None
    reading: str | None = None
    assumed: tuple[str, ...] = ()
    variant: str | None = None
    cells: int | None = None
    deal: int | None = None
    start: Literal["numbered", "custom", "mid-game"] | None = None
    status: Status | None = None
    moves: int = 0
    lines: int = 1
    undos: int = 0
    warnings: tuple[str, ...] = ()
    fault: Fault | None = None
    _make: Callable[[], Game] | None = attrs.field(default=None, repr=False, eq=False)

    def game(self) -> Game:
        """The game that was audited. Raises the fault, if there is one."""
        if self.fault:
            raise self._error(self.fault)
        if self._make is None:
            raise InputError(f"{self.source} was audited in another process", "Use jobs=1.")
        return self._make()

    def _error(self, fault: Fault) -> CardlogError:
        kind = InputError if self.verdict == "unreadable" else RefusedError
        where = ", ".join(filter(None, (self.source, fault.where)))
        more = "`cardlog audit` shows the board there." if fault.board else None
        assumed = [f"Assumed: {'; '.join(self.assumed)}."] if self.assumed else []
        hint = " ".join(filter(None, (*assumed, fault.hint or more)))
        return kind(f"{where}: {fault.message} [{fault.rule}]", hint or None)


def report_on(start: Started, board: Board, moves: int, verdict: AuditVerdict) -> Report:
    """A report on a game whose start is sound and whose legal moves end on `board`."""
    cells, usual = start.board.rules.cells, VARIANTS[start.variant].rules.cells
    fresh = start.deal is not None or is_fresh(start.variant, start.board)
    warnings = []
    if not fresh:
        home = plural(start.board.cards_home, "card")
        warnings.append(f"the game began mid-way, with {home} already home")
    if cells != usual:
        warnings.append(f"played with {plural(cells, 'cell')} instead of the usual {usual}")
    return Report(
        verdict=verdict,
        variant=start.variant,
        cells=cells,
        deal=start.deal,
        start="numbered" if start.deal else "custom" if fresh else "mid-game",
        status=status(board),
        moves=moves,
        warnings=tuple(warnings),
    )
