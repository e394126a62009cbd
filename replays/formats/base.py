"""The interface that every file format is read through."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import attrs

from ...events import Started
from ..report import AuditVerdict, Check, Fault, Report

# A file's line: its number, counted from 1, and its text without the line ending.
Row = tuple[int, str]

# The most that one game may take up. A log of MAX_EVENTS moves is about 190 MB.
MAX_GAME_BYTES = 256_000_000
MAX_TEXT_BYTES = 32_000_000


@attrs.frozen(kw_only=True)
class ReadOptions:
    """What a file does not say for itself. `format` overrides detection."""

    variant: str | None = None
    cells: int | None = None
    deal: int | None = None
    board: Path | None = None
    format: str | None = None
    reading: str | None = None
    # What the file `board` holds, filled in before a format is asked to read.
    _start: Started | None = attrs.field(default=None, repr=False)


def given_start(options: ReadOptions) -> Started | None:
    return options._start


class RecordError(Exception):
    """A fault on its way out of a reader."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message)
        self.fault = fault

    @property
    def verdict(self) -> AuditVerdict:
        rule = self.fault.rule
        untrue = (Check.FALSE_DEAL, Check.FALSE_BOARD, Check.FALSE_RESULT)
        return "unreadable" if isinstance(rule, Check) and rule not in untrue else "illegal"


def malformed(
    message: str, line: int | None = None, column: int | None = None, hint: str | None = None
) -> RecordError:
    return RecordError(Fault(Check.MALFORMED, message, line=line, column=column, hint=hint))


@attrs.frozen(kw_only=True)
class Format:
    """A kind of file.

    `recognises` looks at a file's first lines. `starts_game` is made afresh for each file, and
    then asked of each line in turn whether a new game begins there; a format that must look
    ahead gives `split` instead, which passes the rows on with None between games. `read` audits
    one game's lines; what is wrong with them is a fault in its report, or a `RecordError`.
    `promises_more` says whether a game's lines announce another game after them.
    """

    name: str
    recognises: Callable[[Sequence[str]], bool]
    read: Callable[[Sequence[Row], ReadOptions], Report]
    starts_game: Callable[[], Callable[[str], bool]] = lambda: lambda text: False
    split: Callable[[Iterator[Row]], Iterator[Row | None]] | None = None
    promises_more: Callable[[Sequence[str]], bool] = lambda lines: False
    max_bytes: int = MAX_GAME_BYTES


def after_the_first(opens: Callable[[str], object]) -> Callable[[], Callable[[str], bool]]:
    """A `starts_game` that leaves a title with the game below it."""

    def make() -> Callable[[str], bool]:
        seen = 0

        def starts(text: str) -> bool:
            nonlocal seen
            if not opens(text):
                return False
            seen += 1
            return seen > 1

        return starts

    return make
