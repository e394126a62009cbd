"""Reading files: finding the games in them, and auditing each."""

import sys
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO

import attrs

from ....engine import VARIANTS, Board, InputError, Remedy, deal
from ....engine.errors import leave_out
from ....engine.house_rules import (
    HouseRules,
    parse_house_rules,
    with_house_rules,
    write_house_rules,
)
from ....engine.variants import find_variant
from ....engine.wording import near_miss, plural, quote
from ....events import Started
from ....events import opening as labels
from ...auditing.report import RecordError, Report
from ...games.game import Game
from ...read_options import ReadOptions
from .. import formats
from ..parsing.cutting import Record, games_in
from ..parsing.file_lines import open_file
from ..parsing.interface import FileLine, Format
from ..parsing.left_out_moves import READINGS
from ..parsing.opening import asked_for, names_its_variant
from ..parsing.other_rules import under_rules_that_fit
from ..parsing.prose import without_sign_off
from ..parsing.unsupported import unknown

__all__ = [
    "Record",
    "audit_record",
    "check_options",
    "find_records",
    "overruled",
    "read_board",
    "read_game",
    "with_board_read",
]


def find_records(
    path: str | Path | IO[bytes], options: ReadOptions
) -> Generator[Record, None, None]:
    """Each game in a file (`-` is standard input), with only one in memory at a time."""
    opened = str(path) if isinstance(path, str | PathLike) else path
    source, number = opened if isinstance(opened, str) else str(getattr(path, "name", "-")), 0
    forced = formats()[options.format] if options.format else None
    try:
        with open_file(opened) as file:
            games = games_in(file, list(formats().values()), forced)
            for number, (record, more) in enumerate(games, 1):
                several = more or number > 1
                yield attrs.evolve(record, source=f"{source}#{number}" if several else source)
    except RecordError as error:
        yield Record(f"{source}#{number + 1}" if number else source, fault=error.fault)


def audit_record(record: Record, options: ReadOptions) -> Report:
    """Audit one game. Whatever is wrong with it is a fault in the report."""
    if record.fault or record.format is None:
        fault = record.fault or unknown(record.rows).fault
        return Report(
            verdict=record.verdict, source=record.source, format=record.format, fault=fault
        )
    options = with_board_read(options)
    report = _read(formats()[record.format], list(enumerate(record.rows, record.first)), options)
    return attrs.evolve(
        report,
        source=record.source,
        format=report.format or record.format,
        assumed=(*record.assumed, *report.assumed),
        warnings=(*report.warnings, *overruled(report, record, options)),
        others=None,
    )


def _read(kind: Format, rows: Sequence[FileLine], options: ReadOptions) -> Report:
    """A record is taken at its word first. Only a fault leads to trying what else it may mean."""
    report, skipped = _attempt(kind, rows, options), list[str]()
    if not report.fault:
        return report
    if not kind.signature:
        kept, skipped = without_sign_off(rows, kind.owns)
        if kept != rows:
            rows, report = kept, _attempt(kind, kept, options)
    report = under_rules_that_fit(
        report, lambda guess: _attempt(kind, rows, attrs.evolve(options, guess=guess))
    )
    return attrs.evolve(report, assumed=(*report.assumed, *skipped))


def _attempt(kind: Format, rows: Sequence[FileLine], options: ReadOptions) -> Report:
    try:
        return kind.read(rows, options)
    except RecordError as error:
        return Report(verdict=error.verdict, fault=error.fault)


def overruled(report: Report, record: Record, options: ReadOptions) -> Iterator[str]:
    """A warning for each option that the file contradicts."""
    if report.variant is None:
        return
    if options.variant and find_variant(options.variant).name != report.variant:
        yield f"the variant {options.variant} was not used: the record says {report.variant}"
    if options.cells not in (None, report.cells):
        yield f"the number of cells, {options.cells}, was not used: the record says {report.cells}"
    if options.deal not in (None, report.deal):
        found = f"says {report.deal}" if report.deal else "starts from another board"
        yield f"deal {options.deal} was not used: the record {found}"
    if options.board and record.format and formats()[record.format].sealed:
        yield "the board given was not used: the record has its own board"
    for key, word in asked_for(options).items():
        if _would_change(report.variant, report.house_rules, {key: word}):
            said = write_house_rules(report.house_rules) or "the usual rules"
            yield f"the house rule {key}={word} was not used: the record says {said}"


def _would_change(variant: str, house_rules: HouseRules, more: HouseRules) -> bool:
    row = VARIANTS[variant]
    changed = with_house_rules(row, None, {**house_rules, **more})
    return changed != with_house_rules(row, None, house_rules)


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
        raise InputError(
            "a deal and a board both say where the game starts", remedy=leave_out("deal", "board")
        )
    variant = "freecell" if options.variant is None else options.variant
    deal(
        variant,
        1 if options.deal is None else options.deal,
        options.cells,
        house_rules=options.house_rules,
    )
    if options.board:
        _given_start(options)


def with_board_read(options: ReadOptions) -> ReadOptions:
    """The options, carrying what their `board` file holds."""
    if not options.board:
        return options
    start, named = _given_start(options)
    return attrs.evolve(options, start=start, start_is_named=named)


def _given_start(options: ReadOptions) -> tuple[Started, bool]:
    """The start that the file `board` holds, and whether the file names its variant."""
    assert options.board
    try:
        stat = options.board.stat()
        # A pipe can be read only once, and a file may have changed since it was read.
        version = (stat.st_mtime_ns, stat.st_size) if options.board.is_file() else stat.st_ino
    except (OSError, ValueError):
        version = None
    house_rules = write_house_rules(options.house_rules or {})
    return _cached_start(options.board, options.variant, options.cells, house_rules, version)


@lru_cache(8)
def _cached_start(
    path: Path, variant: str | None, cells: int | None, house_rules: str, version: object
) -> tuple[Started, bool]:
    return _read_start(path, variant, cells, parse_house_rules([house_rules]))


def _read_start(
    path: str | Path, variant: str | None, cells: int | None, house_rules: HouseRules | None
) -> tuple[Started, bool]:
    options = ReadOptions(variant=variant, cells=cells, house_rules=house_rules)
    game = read_game(path, options=options)
    start, moves = game.start, game.position().length
    if moves:
        raise InputError(
            f"{path} is a game of {plural(moves, 'move')}, not a board",
            "Take a board from it.",
            Remedy("export", ("board", f"{path}@0")),
        )
    if variant and find_variant(variant).name != start.variant:
        raise InputError(f"{path} is a board of {start.variant}, not {variant}")
    if cells not in (None, start.board.rules.cells):
        raise InputError(f"{path} has {plural(start.board.rules.cells, 'cell')}, not {cells}")
    if _would_change(start.variant, labels.house_rules(start), asked := asked_for(options)):
        said = start.house_rules or "the usual rules"
        raise InputError(f"{path} is a board under {said}, not {write_house_rules(asked)}")
    return start, bool(game.report and names_its_variant(game.report))


def read_board(
    path: str | Path,
    variant: str | None = None,
    cells: int | None = None,
    house_rules: HouseRules | None = None,
) -> Board:
    """The one board in a file. Raises `InputError` if it is not a board under these rules."""
    return _read_start(path, variant, cells, house_rules)[0].board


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
