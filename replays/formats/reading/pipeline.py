"""Reading a file. Each stage hands its result to the next.

| Stage | Makes |
|---|---|
| `mail.py` | of a saved mail, the files in it |
| `decoding.py` | of a file's bytes, numbered lines |
| `unwrap.py` | of those, lines without quoting, forwarded headers or notes around a fence |
| `records.py` | of those, one record for each game, with its format and without a sign-off |
| the format's `parse` | of a record, a `WrittenGame` |
| `starts.py` | of that, the rules and boards that it may start from |
| `candidates.py` | the referee's trial of each start, under each reading |
| `verdict.py` | of the trials, the report |
"""

import io
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO

import attrs

from ....engine import Board, InputError, Remedy, deal
from ....engine.arguments import explains_arguments
from ....engine.errors import leave_out
from ....engine.house_rules import HouseRules, parse_house_rules, write_house_rules
from ....engine.wording import near_miss, plural, quote
from ...auditing.report import RecordError, Report, names_its_variant, verdict_on
from ...games.findings import Check, Fault
from ...games.game import Game
from ...games.refs import is_content
from ...read_options import GivenStart, ReadOptions
from .. import formats
from ..format import SUPPORTED, Format
from ..headers import known_key
from .candidates import try_candidates
from .decoding import RawFile, numbered_lines
from .mail import MailPart, is_mail, parts_of
from .records import Record, binary_record, cut_records
from .unwrap import is_a_record, unwrap
from .verdict import held_to_options, report_from

File = str | Path | IO[bytes]


def check_files(*paths: object) -> None:
    """Raise `InputError` unless each is a path or a binary stream. A game's own text is neither."""
    wanted = "a path or a binary stream is wanted"
    hint = "To read what is in memory, pass io.BytesIO(text.encode()) or io.BytesIO(data)."
    for path in paths:
        if isinstance(path, str) and is_content(path):
            raise InputError(f"{wanted}, not the text {quote(path)}", hint)
        if isinstance(path, io.TextIOBase):
            raise InputError(f"{wanted}, not a text stream", f'Open a file with "rb". {hint}')
        if not isinstance(path, str | PathLike) and not hasattr(path, "read"):
            raise InputError(f"{wanted}, not {type(path).__name__}", hint)


def find_records(path: File, options: ReadOptions) -> Generator[Record, None, None]:
    """Each game in a file, one at a time. `-` is standard input."""
    source, number = _name_of(path), 0
    forced = formats()[options.format] if options.format else None
    try:
        with _opened(path) as stream:
            file = RawFile(stream)
            found = _in_mail(parts_of(file), forced) if is_mail(file) else _in_file(file, forced)
            for number, record in enumerate(found, 1):
                several = record.followed or number > 1
                yield attrs.evolve(record, source=f"{source}#{number}" if several else source)
    except RecordError as error:
        yield Record(f"{source}#{number + 1}" if number else source, fault=error.fault)


def _in_file(file: RawFile, forced: Format | None) -> Iterable[Record]:
    if save := binary_record(file):
        return [save]
    lines, guessed = numbered_lines(file)
    records = cut_records(unwrap(lines), forced)
    return (_with_guess(record, guessed) for record in records) if guessed else records


def _with_guess(record: Record, encoding: str) -> Record:
    """Short files in different code pages look alike, so the report shows what the guess gave."""
    affected = [text for text in record.rows if not text.isascii()]
    if not affected:
        return record
    shown = next((text for text in affected if known_key(text) == "player"), None) or " ".join(
        word for word in affected[0].split() if not word.isascii()
    )
    said = (
        f"the text is in {encoding}, where it reads {quote(shown.strip(), 120)}"
        " (if that is garbled, save the file as UTF-8)"
    )
    return attrs.evolve(record, assumed=(said, *record.assumed))


def _in_mail(parts: Sequence[MailPart], forced: Format | None) -> list[Record]:
    """The records of each part that has any. Beside an attached game, a covering note has none."""
    found: list[tuple[MailPart, list[Record]]] = []
    refusals: list[Fault] = []
    for part in parts:
        try:
            # Even a format that is asked for is not forced on a covering note or a picture.
            records = list(_in_file(RawFile(io.BytesIO(part.data)), None))
            if forced:
                records = list(_in_file(RawFile(io.BytesIO(part.data)), forced))
            found.append((part, records))
        except RecordError as error:
            fault = attrs.evolve(error.fault, message=f"{part.name}: {error}")
            if fault.rule is Check.TOO_LARGE:
                found.append((part, [Record(fault=fault)]))
            elif part.attached:
                refusals.append(fault)
    if any(part.attached for part, _ in found):
        found = [(part, held) for part, held in found if part.attached or _is_a_game(held[0])]
    if not found:
        nothing = Fault(Check.UNSUPPORTED_FORMAT, "this mail holds no game", hint=SUPPORTED)
        raise RecordError(refusals[0] if refusals else nothing)
    read = {id(part) for part, _ in found}
    skipped = dict.fromkeys(p.name for p in parts if id(p) not in read and p.data.strip())
    said = [f"no game is in {' or '.join([*skipped][:5])}"] if skipped else []
    return [
        attrs.evolve(
            record,
            assumed=(f"the record is in {part.name}", *said, *record.assumed),
            followed=record is not found[-1][1][-1],
        )
        for part, records in found
        for record in records
    ]


def _is_a_game(record: Record) -> bool:
    return bool(record.fault) or is_a_record(formats()[record.format or ""], record.rows)


def audit_record(record: Record, options: ReadOptions, *, may_differ: bool = False) -> Report:
    """Audit one game. Whatever is wrong with it is a fault in the report.

    A game that contradicts the options is refused, unless it `may_differ` from them.
    """
    if record.fault or record.format is None:
        return Report(
            verdict=record.verdict, source=record.source, format=record.format, fault=record.fault
        )
    options = with_board_read(options)
    try:
        game = formats()[record.format].parse(list(enumerate(record.rows, record.first)), options)
        report = game if isinstance(game, Report) else report_from(try_candidates(game, options))
    except RecordError as error:
        report = Report(verdict=verdict_on(error.fault), fault=error.fault)
    return attrs.evolve(
        report if may_differ else held_to_options(report, options),
        source=record.source,
        format=report.format or record.format,
        assumed=(*record.assumed, *report.assumed, *record.sign_off),
    )


def _name_of(path: File) -> str:
    return str(path if isinstance(path, str | PathLike) else getattr(path, "name", "-"))


@contextmanager
def _opened(path: File) -> Iterator[IO[bytes]]:
    """Raises `RecordError` if the file cannot be opened, or later cannot be read."""
    try:
        if not isinstance(path, str | PathLike):
            yield path
        elif str(path) != "-":
            if "\0" in str(path):
                raise FileNotFoundError
            with Path(path).open("rb") as stream:
                yield stream
        elif sys.stdin is None:
            raise OSError("standard input is closed")
        else:
            yield sys.stdin.buffer
    except FileNotFoundError:
        raise _unopened("there is no such file", "Check the path.") from None
    except IsADirectoryError:
        raise _unopened("this is a folder, not a file", "Name a file in it.") from None
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise _unopened(f"the file cannot be read: {reason}", "Check the path.") from None


def _unopened(message: str, hint: str) -> RecordError:
    return RecordError(Fault(Check.UNREADABLE_FILE, message, hint=hint))


@explains_arguments
def read_game(path: File, number: int | None = None, options: ReadOptions | None = None) -> Game:
    """A file's only game, or its `number`th. Raises the audit's fault, if there is one.

    `path` may be an open binary file. The game's `report` says what was assumed.

    >>> game = read_game(bundled_games()["doublet-cell-win"])
    >>> game.start.deal, game.position().at, game.report.format
    (2217, 85, 'text')
    """
    check_files(path)
    options, name = options or ReadOptions(), _name_of(path)
    check_options(options)
    if number is not None and number < 1:
        raise InputError(f"there is no game {name}#{number}", "Games are counted from 1.")
    with closing(find_records(path, options)) as games:
        count, record = deque(enumerate(islice(games, min(number or 1, sys.maxsize)), 1), 1).pop()
    if number is None and record.followed:
        raise InputError(f"{name} holds several games", f"Pick one, as in {name}#1.")
    if number and count < number and record.format:
        raise InputError(
            f"there is no game {name}#{number}: the file holds {plural(count, 'game')}",
            f"Choose from #1 to #{count}.",
        )
    report = audit_record(record, options)
    game = report.game()
    game.report = report
    return game


@explains_arguments
def read_board(
    path: File,
    variant: str | None = None,
    cells: int | None = None,
    house_rules: HouseRules | None = None,
) -> Board:
    """The one board in a file. Raises `InputError` if it is not a board under these rules.

    `path` may be an open binary file.
    """
    return _read_start(path, variant, cells, house_rules).event.board


def _read_start(
    path: File, variant: str | None, cells: int | None, house_rules: HouseRules | None
) -> GivenStart:
    game = read_game(path, None, ReadOptions(variant=variant, cells=cells, house_rules=house_rules))
    if moves := game.position().length:
        raise InputError(
            f"{_name_of(path)} is a game of {plural(moves, 'move')}, not a board",
            "Take a board from it.",
            Remedy("export", ("board", f"{_name_of(path)}@0")),
        )
    return GivenStart(game.start, bool(game.report and names_its_variant(game.report)))


def check_options(options: ReadOptions) -> None:
    """Raise `InputError` if the options are wrong whatever file they are used on."""
    readings = [name for kind in formats().values() for name in kind.readings]
    choices = ("format", options.format, list(formats())), ("reading", options.reading, readings)
    for what, name, known in choices:
        if name is not None and name not in known:
            hints = (near_miss(name, known), f"The {what}s are {', '.join(known)}.")
            raise InputError(f"there is no {what} {quote(name)}", " ".join(filter(None, hints)))
    if options.deal is not None and options.board is not None:
        raise InputError(
            "a deal and a board both say where the game starts", remedy=leave_out("deal", "board")
        )
    variant = "freecell" if options.variant is None else options.variant
    number = 1 if options.deal is None else options.deal
    deal(variant, number, options.cells, house_rules=options.house_rules)
    with_board_read(options)


def with_board_read(options: ReadOptions) -> ReadOptions:
    """The options, with what their `board` file holds in place of its path."""
    if not options.board:
        return options
    try:
        stat = options.board.stat()
        # A pipe can be read only once, and a file may have changed since it was read.
        version = (stat.st_mtime_ns, stat.st_size) if options.board.is_file() else stat.st_ino
    except (OSError, ValueError):
        version = None
    house_rules = write_house_rules(options.house_rules or {})
    start = _cached_start(options.board, options.variant, options.cells, house_rules, version)
    return attrs.evolve(options, board=None, start=start)


@lru_cache(8)
def _cached_start(
    path: Path, variant: str | None, cells: int | None, house_rules: str, version: object
) -> GivenStart:
    return _read_start(path, variant, cells, parse_house_rules([house_rules]))
