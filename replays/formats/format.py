"""What a file format is: how it is recognised, cut into records, parsed and written."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

import attrs

from ...engine import InputError, RefusedError, Remedy
from ...engine.wording import quote
from ...events.limits import MAX_EVENTS
from ..auditing.report import RecordError, Report
from ..games.findings import Check, Fault
from ..read_options import ReadOptions
from .writing import Output, Writer, WriteRequest
from .written import WrittenGame

# A file's line: its number, counted from 1, and its text without the line ending.
FileLine = tuple[int, str]
# Passes a file's lines on, with None between two records.
Split = Callable[[Iterator[FileLine]], Iterator[FileLine | None]]

# The most that one record may take up, unless its format says otherwise.
MAX_GAME_BYTES = 256_000_000
MAX_TEXT_BYTES = 32_000_000
MAX_GAME_LINES = 2 * MAX_EVENTS + 100

SUPPORTED = (
    "cardlog reads its own logs, pages, JSON and text records, PySolFC and KPatience saves,"
    " FreeCell standard notation, the solutions of fc-solve and other solvers, and boards by pile,"
    " by row or in Solvitaire's JSON."
)
STOCK_GAME = "a Klondike or Spider layout, with a stock or face-down cards"


@attrs.frozen(kw_only=True)
class Format:
    """A kind of file. Formats are tried on a file in their `order`, lowest first."""

    name: str
    order: int
    # One record's lines as a game, with no move judged. Raises `RecordError` if they are not one.
    # A log leaves nothing to be guessed, so its format gives the log's audit instead.
    parse: Callable[[Sequence[FileLine], ReadOptions], WrittenGame | Report]
    # Asked of a file's first lines.
    recognises: Callable[[Sequence[str]], bool] = lambda first_lines: False
    # For a binary format, a pattern of its first bytes. Its one line has a character for each byte.
    signature: bytes | None = None
    # It recognises so little that a remark in a mail may pass for it.
    last_resort: bool = False
    # It is a copy of a game, with that game's id, and its notes may quote anything.
    is_copy: bool = False
    split: Split = lambda rows: rows
    # Whether a record announces that another follows it.
    promises_more: Callable[[Sequence[str]], bool] = lambda lines: False
    # Whether a line is the format's own, though it may look like a sign-off.
    owns: Callable[[str], object] = lambda text: False
    # The names of the readings that a user may choose from.
    readings: Collection[str] = ()
    # Whether a `!` after the last move is a glyph, rather than the end of a sentence.
    has_glyphs: bool = False
    writer: Writer | None = None
    max_bytes: int = MAX_GAME_BYTES
    max_lines: int = MAX_GAME_LINES

    @property
    def limit(self) -> str:
        limits = f"{self.max_bytes:,} bytes and {self.max_lines:,} lines"
        return f"one game in the {self.name} format takes at most {limits}"

    def write_within_limits(self, request: WriteRequest) -> Output:
        """The writer's output. Raises `RefusedError` if it is too large to be read back."""
        assert self.writer
        output = self.writer.write(request)
        text = output.data
        assert isinstance(text, str)
        # One to spare, for the blank line that may part it from the next game.
        size, lines = len(text if text.isascii() else text.encode()) + 1, text.count("\n") + 1
        if size > self.max_bytes or lines > self.max_lines:
            raise RefusedError(
                f"this game could not be read back: {self.limit}",
                "A log can hold any game.",
                Remedy("export", ("log",)),
            )
        return output


def split_at(opens: Callable[[str], object]) -> Split:
    """A `split` for records that each have one opening line. A title stays with the first."""

    def split(rows: Iterator[FileLine]) -> Iterator[FileLine | None]:
        begun = False
        for row in rows:
            if opens(row[1]):
                if begun:
                    yield None
                begun = True
            yield row

    return split


def malformed(
    message: str,
    lineno: int | None = None,
    column: int | None = None,
    hint: str | None = None,
    remedy: Remedy | None = None,
) -> RecordError:
    return RecordError(
        Fault(Check.MALFORMED, message, line=lineno, column=column, hint=hint, remedy=remedy)
    )


def cannot_read(
    text: str, what: str, lineno: int, column: int | None = None, hint: str | None = None
) -> RecordError:
    return malformed(f"cannot read {quote(text.strip())} as {what}", lineno, column, hint)


@contextmanager
def at_line(lineno: int | None) -> Iterator[None]:
    """Turn the engine's complaints about a value into a fault on this line."""
    try:
        yield
    except InputError as error:
        raise malformed(error.message, lineno, hint=error.hint) from None


def too_large(limit: str, lineno: int | None = None) -> RecordError:
    return RecordError(Fault(Check.TOO_LARGE, limit, line=lineno))


def unsupported(kind: str) -> RecordError:
    return declined(f"this is {kind}, which cardlog does not read", SUPPORTED)


def declined(message: str, hint: str | None = None, remedy: Remedy | None = None) -> RecordError:
    """For a file that may be sound, but is not a game that cardlog reads."""
    return RecordError(Fault(Check.UNSUPPORTED_FORMAT, message, hint=hint, remedy=remedy))
