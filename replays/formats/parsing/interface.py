"""The interface through which every file format is read and written."""

from collections.abc import Callable, Iterator, Sequence

import attrs

from ....engine import Remedy
from ....events.limits import MAX_EVENTS
from ...auditing.report import RecordError, Report
from ...games.findings import Check, Fault
from ...read_options import ReadOptions
from ..writing import Writer

# A file's line: its number, counted from 1, and its text without the line ending.
FileLine = tuple[int, str]

# The most that one game may take up, unless its format says otherwise.
MAX_GAME_BYTES = 256_000_000
MAX_TEXT_BYTES = 32_000_000
MAX_GAME_LINES = 2 * MAX_EVENTS + 100


def malformed(
    message: str,
    line: int | None = None,
    column: int | None = None,
    hint: str | None = None,
    remedy: Remedy | None = None,
) -> RecordError:
    return RecordError(
        Fault(Check.MALFORMED, message, line=line, column=column, hint=hint, remedy=remedy)
    )


@attrs.frozen(kw_only=True)
class Format:
    """A kind of file. Formats are tried in the `order` given, lowest first.

    `recognises` looks at a file's first lines. `starts_game` is made afresh for each file, and
    then asked of each line in turn whether a new game begins there; a format that must look
    ahead gives `split` instead, which passes the rows on with None between games. `read` audits
    one game's lines; what is wrong with them is a fault in its report, or a `RecordError`.
    `promises_more` says whether a game's lines announce another game after them.

    Sentences after a game are skipped, but for the lines that its format `owns`. A binary format
    is known by the pattern `signature`, and its one line is the file, a character for each byte.
    A `last_resort` recognises so little that a remark in a mail may pass for it.

    A `sealed` format carries a hashed log: it has its own board, and its notes may quote anything.
    """

    name: str
    order: int
    read: Callable[[Sequence[FileLine], ReadOptions], Report]
    recognises: Callable[[Sequence[str]], bool] = lambda head: False
    writer: Writer | None = None
    starts_game: Callable[[], Callable[[str], bool]] = lambda: lambda text: False
    split: Callable[[Iterator[FileLine]], Iterator[FileLine | None]] | None = None
    promises_more: Callable[[Sequence[str]], bool] = lambda lines: False
    sealed: bool = False
    owns: Callable[[str], object] = lambda text: False
    last_resort: bool = False
    signature: bytes | None = None
    max_bytes: int = MAX_GAME_BYTES
    max_lines: int = MAX_GAME_LINES

    @property
    def limit(self) -> str:
        limits = f"{self.max_bytes:,} bytes and {self.max_lines:,} lines"
        return f"one game in the {self.name} format takes at most {limits}"


def with_blank_line(text: str) -> str:
    """A `followed` for formats that part their games so."""
    return f"{text}\n"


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
