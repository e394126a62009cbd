"""What an audit finds out about one game."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any, Literal

import attrs

from ...engine import Board, Place, RefusedError, Remedy, Rule, Status
from ...engine.house_rules import HouseRules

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
    OTHER_RULES = "other-rules"
    CONTRADICTS_OPTION = "contradicts-option"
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
    remedy: Remedy | None = None

    @property
    def accuses(self) -> bool:
        """Whether the record breaks a rule or says what is untrue, rather than being unclear."""
        untrue = (Check.FALSE_DEAL, Check.FALSE_BOARD, Check.FALSE_RESULT)
        return isinstance(self.rule, Rule) or self.rule in untrue

    @property
    def where(self) -> str:
        """Such as `move 7, line 113`; empty if the fault is the whole record's."""
        parts = (("move", self.move), ("line", self.line), ("column", self.column))
        return ", ".join(f"{word} {number}" for word, number in parts if number is not None)


@attrs.frozen(kw_only=True)
class Findings:
    """A verdict and its grounds. After a fault, `status` and `moves` describe the legal part.

    `assumed` lists what the source did not say and the reader had to take for granted.
    `solver` says that a solver made the last of the `moves`.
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
    house_rules: HouseRules = attrs.field(factory=dict, hash=False)
    player: str | None = None
    result: Status | None = None
    takebacks: int = 0
    hints: int = 0
    solver: bool = False


class IllegalRecordError(RefusedError):
    """A record's fault, with the way to its `legal_part`: a `Game`, made only if it is wanted."""

    legal_part: Callable[[], Any]
