"""Reading files: finding their format, cutting them into games, and auditing each."""

import sys
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import chain, dropwhile, islice
from pathlib import Path

import attrs

from ..engine import Board, InputError, deal
from ..engine.variants import find_variant
from ..engine.wording import near_miss, plural, quote
from ..events import Started
from ..events.limits import MAX_LINE
from .auditing.report import RecordError, Report
from .findings import AuditVerdict, Check, Fault
from .formats import formats
from .formats.parsing.file_lines import Excess, open_file
from .formats.parsing.headers import known_key
from .formats.parsing.interface import FileLine, Format
from .formats.parsing.left_out_moves import READINGS
from .formats.parsing.unsupported import refuse_other_games, unknown
from .formats.parsing.words import DEAL_TITLE
from .game import Game
from .read_options import ReadOptions

_HEAD_LINES = 200


@attrs.frozen
class Record:
    """One game's lines, the first of them line `first` of its file; or why there are none."""

    source: str
    format: str | None = None
    first: int = 1
    rows: Sequence[str] = attrs.field(default=(), repr=False)
    fault: Fault | None = None
    verdict: AuditVerdict = "unreadable"


def find_records(path: str | Path, options: ReadOptions) -> Generator[Record, None, None]:
    """Each game in a file (`-` is standard input), with only one in memory at a time."""
    source, number = str(path), 0
    try:
        with open_file(source) as file:
            rows = dropwhile(lambda row: not (row[1].strip() or _excess(row)), file.rows())
            head = _head(rows)
            kind = _detect(head, options)
            for number, (record, more) in enumerate(_games(kind, chain(head, rows)), 1):
                several = more or number > 1
                yield attrs.evolve(record, source=f"{source}#{number}" if several else source)
    except RecordError as error:
        yield Record(f"{source}#{number + 1}" if number else source, fault=error.fault)


def _head(rows: Iterator[FileLine]) -> list[FileLine]:
    head, size, filled = [], 0, 0
    for row in rows:
        head.append(row)
        size, filled = size + len(row[1]) + 10, filled + bool(row[1].strip())
        if filled == _HEAD_LINES or size > MAX_LINE or _excess(row):
            break
    return head


def _detect(head: Sequence[FileLine], options: ReadOptions) -> Format:
    lines = [line for _, line in head]
    if any(map(str.strip, lines)):
        if options.format:
            return formats()[options.format]
        for kind in formats().values():
            if kind.sealed and kind.recognises(lines):
                return kind
        refuse_other_games(list(_without_free_text(lines)))
        for kind in formats().values():
            if not kind.sealed and kind.recognises(lines):
                return kind
    if head and (fault := _excess(head[-1])):
        raise RecordError(fault)
    raise unknown(lines)


def _without_free_text(lines: Sequence[str]) -> Iterator[str]:
    """What stands before the first note, less the headers: either may quote anything."""
    for line in lines:
        if not known_key(line) and not DEAL_TITLE.match(line):
            before, brace, _ = line.partition("{")
            yield before
            if brace:
                return


def _excess(row: FileLine) -> Fault | None:
    line, text = row
    return Fault(Check.TOO_LARGE, text.limit, line=line) if isinstance(text, Excess) else None


def _marked(kind: Format, rows: Iterator[FileLine]) -> Iterator[FileLine | None]:
    starts = kind.starts_game()
    for row in rows:
        if starts(row[1]):
            yield None
        yield row


def _games(kind: Format, rows: Iterator[FileLine]) -> Iterator[tuple[Record, bool]]:
    """Each game, and whether another follows. One that is too large is skipped, not kept."""
    lines: list[str] = []
    first, size, fault = 1, 0, None
    for row in kind.split(rows) if kind.split else _marked(kind, rows):
        if row is None:
            if fault or any(map(str.strip, lines)):
                yield Record("", kind.name, first, lines, fault), True
            lines, size, fault = [], 0, None
        elif not fault:
            number, line = row
            if not lines:
                first = number
            lines.append(line)
            size += len(line if line.isascii() else line.encode()) + 1
            if isinstance(line, Excess):
                lines, fault = [], _excess(row)
            elif size > kind.max_bytes or len(lines) > kind.max_lines:
                lines, fault = [], Fault(Check.TOO_LARGE, kind.limit, line=number)
    cut = kind.promises_more(lines)
    yield Record("", kind.name, first, lines, fault), cut
    if cut:
        message, last = "the file is cut off: more games should follow", first + len(lines) - 1
        yield Record("", fault=Fault(Check.CUT_OFF, message, line=last), verdict="tampered"), False


def audit_record(record: Record, options: ReadOptions) -> Report:
    """Audit one game. Whatever is wrong with it is a fault in the report."""
    if record.fault or record.format is None:
        fault = record.fault or unknown(record.rows).fault
        return Report(
            verdict=record.verdict, source=record.source, format=record.format, fault=fault
        )
    try:
        if options.board:
            options = attrs.evolve(options, start=_given_start(options))
        rows = list(enumerate(record.rows, record.first))
        report = formats()[record.format].read(rows, options)
    except RecordError as error:
        report = Report(verdict=error.verdict, fault=error.fault)
    return attrs.evolve(
        report,
        source=record.source,
        format=report.format or record.format,
        warnings=(*report.warnings, *_overruled(report, record, options)),
    )


def _overruled(report: Report, record: Record, options: ReadOptions) -> Iterator[str]:
    """A warning for each option that the file contradicts."""
    if report.variant is None:
        return
    if options.variant and find_variant(options.variant).name != report.variant:
        yield f"`variant={options.variant}` was not used: the record says {report.variant}"
    if options.cells not in (None, report.cells):
        yield f"`cells={options.cells}` was not used: the record says {report.cells}"
    if options.deal not in (None, report.deal):
        found = f"says {report.deal}" if report.deal else "starts from another board"
        yield f"`deal={options.deal}` was not used: the record {found}"
    if options.board and record.format and formats()[record.format].sealed:
        yield "`board=` was not used: the record has its own board"


def check_options(options: ReadOptions) -> None:
    """Raise `InputError` if the options are wrong whatever file they are used on."""
    for what, name, known in (
        ("format", options.format, formats()),
        ("reading", options.reading, READINGS),
    ):
        if name is not None and name not in known:
            hints = (near_miss(name, known), f"The {what}s are {', '.join(known)}.")
            raise InputError(f"there is no {what} {quote(name)}", " ".join(filter(None, hints)))
    if options.deal is not None and options.board is not None:
        raise InputError("`deal=` and `board=` both say where the game starts", "Pass only one.")
    variant = "freecell" if options.variant is None else options.variant
    deal(variant, 1 if options.deal is None else options.deal, options.cells)
    if options.board:
        _given_start(options)


def _given_start(options: ReadOptions) -> Started:
    assert options.board
    try:
        stat = options.board.stat()
        # A pipe can be read only once, and a file may have changed since it was read.
        version = (stat.st_mtime_ns, stat.st_size) if options.board.is_file() else stat.st_ino
    except (OSError, ValueError):
        version = None
    return _cached_start(options.board, options.variant, options.cells, version)


@lru_cache(8)
def _cached_start(path: Path, variant: str | None, cells: int | None, version: object) -> Started:
    return _read_start(path, variant, cells)


def _read_start(path: str | Path, variant: str | None, cells: int | None) -> Started:
    game = read_game(path, options=ReadOptions(variant=variant, cells=cells))
    start, moves = game.start, game.position().length
    if moves:
        raise InputError(
            f"{path} is a game of {plural(moves, 'move')}, not a board",
            f"Take a board from it with `export({path}@0, format=board)`.",
        )
    if variant and find_variant(variant).name != start.variant:
        raise InputError(f"{path} is a board of {start.variant}, not {variant}")
    if cells not in (None, start.board.rules.cells):
        raise InputError(f"{path} has {plural(start.board.rules.cells, 'cell')}, not {cells}")
    return start


def read_board(path: str | Path, variant: str | None = None, cells: int | None = None) -> Board:
    """The one board in a file. Raises `InputError` if it is not a board of this variant."""
    return _read_start(path, variant, cells).board


def read_game(
    path: str | Path, number: int | None = None, options: ReadOptions | None = None
) -> Game:
    """A file's only game, or its `number`th. Raises the audit's fault, if there is one.

    The game's `report` says what was assumed.

    >>> game = read_game(bundled_games()["doublet-cell-win"])
    >>> game.start.deal, game.position().at, game.report.format
    (2217, 85, 'text')
    """
    options = options or ReadOptions()
    check_options(options)
    if number is not None and number < 1:
        raise InputError(f"there is no game {path}#{number}", "Games are counted from 1.")
    with closing(find_records(path, options)) as games:
        count, record = deque(enumerate(islice(games, min(number or 1, sys.maxsize)), 1), 1).pop()
    if number is None and record.source != str(path):
        raise InputError(f"{path} holds several games", f"Pick one, as in {path}#1.")
    if number and count < number and record.format:
        raise InputError(
            f"there is no game {path}#{number}: the file holds {plural(count, 'game')}",
            f"Choose from #1 to #{count}.",
        )
    report = audit_record(record, options)
    game = report.game()
    game.report = report
    return game
