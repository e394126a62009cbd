"""The arguments and options that commands share, and what they do with them."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from .. import replays
from ..engine import VARIANTS, CardlogError, InputError
from ..events import DatabaseError
from ..replays import Check, Findings, Game, Library, Position, ReadOptions
from ..replays.front import IllegalRecordError, for_writing, parse_ref
from .command_classes import read_options
from .running import explain
from .terminal import dim, plain, remark, warn


def _starting(typed: str, choices: Iterable[str]) -> list[str]:
    return [choice for choice in choices if choice.startswith(typed)]


def complete_variant(incomplete: str) -> list[str]:
    return _starting(incomplete, VARIANTS)


def complete_ref(context: typer.Context, incomplete: str) -> list[str]:
    """Game names, or after a colon that game's lines."""
    path = context.params.get("db") or context.find_root().params.get("db")
    with suppress(CardlogError), Library(path, readonly=True) as library:
        game, colon, _ = incomplete.partition(":")
        if colon:
            lines = library.game(game).lines()
            return _starting(incomplete, (f"{game}:{line.name}" for line in lines))
        return _starting(incomplete, (summary.name for summary in library.games()))
    return []


def move_number(text: str) -> int:
    """`40`, or as a REF writes it, `@40` or `:@40`."""
    try:
        return int(str(text).removeprefix(":@").removeprefix("@"))
    except ValueError:
        raise typer.BadParameter("give a move number, such as 40.") from None


Database = Annotated[
    Path | None,
    typer.Option(
        "--db",
        metavar="PATH",
        readable=False,
        help="The database. Default: $CARDLOG_DB, or a file in your data folder.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object per line.")]
RefArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="REF",
        help="A position: GAME, GAME:LINE@N, :LINE, :@N or a file. Default: where you stand."
        " GAME@{N} is the game after event N of its log, and GAME@{TIME} at that time.",
        autocompletion=complete_ref,
    ),
]
GameArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="GAME", help="Default: the game last played.", autocompletion=complete_ref
    ),
]
GameOption = Annotated[
    str | None,
    typer.Option(
        "--game",
        "-g",
        metavar="GAME",
        help="A name or id prefix. Default: the game last played.",
        autocompletion=complete_ref,
    ),
]
VariantArgument = Annotated[
    str, typer.Argument(help="See `cardlog rules`.", autocompletion=complete_variant)
]
Cells = Annotated[
    int | None, typer.Option(metavar="N", help="The number of cells, 0 to 12, if not the usual.")
]

Seconds = Annotated[float, typer.Option(metavar="S", help="Give up after this long.")]
HouseRuleOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--rule", metavar="KEY=VALUE", help="A house rule, such as empty-pile=kings. Repeatable."
    ),
]


def open_library(context: typer.Context, db: Path | None, *, writes: bool = False) -> Library:
    """The library, open until the command ends; or in a batch, the one that is open already."""
    shared = context.find_object(Library)
    if shared and db in (None, shared.path):
        # Another process may have run `whoami` since the last request.
        shared.refresh()
        return shared
    return context.with_resource(Library(db, readonly=not writes))


def mark_read(library: Library, at: Position) -> None:
    """For a command that shows what a friend has sent. It writes only if the game is `new`."""
    if at.game.stored and library.summary(at.game.name).new:
        with suppress(DatabaseError), for_writing(library, at) as game:
            game.mark_read()


def refuse_in_batch(context: typer.Context, why: str) -> None:
    """For a command that would never hand the batch its answer."""
    if context.find_object(Library):
        raise InputError(why, "Run it as a command of its own.")


def locate(
    context: typer.Context, library: Library, ref: str | None, to_save: bool = False
) -> Position:
    """The position that a REF names. For a file, also say how it was read.

    With `to_save` a file is refused at once, since nothing that a search finds can be saved in it.
    """
    [position] = locate_each(context, library, ref)
    if to_save:
        position.game.check_stored()
    return position


def locate_each(
    context: typer.Context, library: Library, *refs: str | None, up_to_fault: bool = False
) -> list[Position]:
    """The options for reading describe the files among the REFs, or with none, the stored games.

    With `up_to_fault`, an illegal record gives its legal part, and its fault ends the command.
    """
    options, positions = read_options(context), []
    for ref in refs:
        try:
            positions.append(library.resolve(ref, options))
        except IllegalRecordError as error:
            if not up_to_fault:
                raise
            context.call_on_close(partial(explain, error))
            game = error.legal_part()
            try:
                positions.append(parse_ref(ref or "").locate(game))
            except InputError:  # it lies beyond the fault
                positions.append(game.position())
    reports = [position.game.report for position in positions if position.game.report]
    for report in reports:
        mention_reading(report)
    if options and not reports:
        for game in (position.game for position in positions):
            _hold_to_options(library, game, options)
    return positions


def _hold_to_options(library: Library, game: Game, options: ReadOptions) -> None:
    """Refuse a stored game that is not the one described, as its audit does."""
    [report] = replays.audit(game.id, library=library, options=options)
    if (fault := report.fault) and fault.rule is Check.CONTRADICTS_OPTION:
        error = InputError(f"{game.name}: {fault.message} [{fault.rule}]", fault.hint, fault.remedy)
        error.rule = fault.rule
        raise error
    if options.format or options.reading:
        warn(f"{game.name} is a stored game, so how to read a file does not apply")


def mention_reading(report: Findings) -> None:
    if report.assumed:
        remark(dim(plain(f"{report.source}: {how_read(report)}")))
    for warning in report.warnings:
        warn(f"{report.source}: {warning}")


def how_read(report: Findings) -> str:
    """Such as `read as standard; assumed FreeCell`."""
    assumed = f"; assumed {'; '.join(report.assumed)}" if report.assumed else ""
    return f"read as {report.format}{assumed}"


def need_terminal(otherwise: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("the player needs a terminal", otherwise)
