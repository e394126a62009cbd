"""The arguments and options that commands share, and the wrapper that makes a command."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..engine import VARIANTS, CardlogError, IllegalMoveError, RefusedError
from ..events import DatabaseError
from ..replays import Library, Position
from .terminal import complain, dim, plain, remark, warn

if TYPE_CHECKING:
    from ..replays import ReadOptions, Report

Command = Callable[..., None]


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
    """`40`, or as a REF writes it, `@40`."""
    try:
        return int(str(text).removeprefix("@"))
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
Ref = Annotated[
    str | None,
    typer.Argument(
        metavar="REF",
        help="A position: GAME, GAME:LINE@N, :LINE, @N or a file. Default: where you stand.",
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

_READ_OPTIONS: dict[str, tuple[Any, str, str]] = {
    "variant": (str, "VARIANT", "The rules, if the file does not name them."),
    "cells": (int, "N", "The number of cells, if the file does not give it."),
    "deal": (int, "N", "The deal that a bare list of moves starts from."),
    "board": (Path, "FILE", "The board that a bare list of moves starts from."),
    "format": (
        str,
        "NAME",
        "Instead of detecting it: log, html, text, board, piles, rows, solvitaire,"
        " fc-solve, standard or moves.",
    ),
    "reading": (str, "NAME", "For standard notation: horne, every-move, raymond or longest-run."),
}


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=None, annotation=annotation)


def _read_parameter(name: str, taken: bool) -> inspect.Parameter:
    kind, metavar, text = _READ_OPTIONS[name]
    flag = f"--input-{name}" if taken else f"--{name}"
    option = typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Reading files")
    return _parameter(f"read_{name}", Annotated[kind | None, option])


def _read_options(given: dict[str, Any]) -> "ReadOptions | None":
    if all(value is None for value in given.values()):
        return None
    from ..replays import ReadOptions

    return ReadOptions(**given)


def command(*, writes: bool = False) -> Callable[[Command], Command]:
    """Make a function a command whose errors are explained, with the right exit status.

    A parameter called `library` becomes `--db`, opened read-only unless the command `writes`.
    One called `options` becomes `--variant`, `--deal` and the other options for reading files.
    """

    def decorate(function: Command) -> Command:
        own = inspect.signature(function).parameters
        shown = [own[name] for name in own if name not in ("library", "options")]
        if "library" in own:
            shown.append(_parameter("db", Database))
        if "options" in own:
            shown += [_read_parameter(name, name in own) for name in _READ_OPTIONS]

        def run(**values: Any) -> None:
            try:
                with ExitStack() as stack:
                    if "library" in own:
                        library = Library(values.pop("db"), readonly=not writes)
                        values["library"] = stack.enter_context(library)
                    if "options" in own:
                        given = {name: values.pop(f"read_{name}") for name in _READ_OPTIONS}
                        values["options"] = _read_options(given)
                    function(**values)
            except CardlogError as error:
                raise typer.Exit(explain(error)) from None

        run.__doc__ = function.__doc__
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in shown}
        vars(run)["__signature__"] = inspect.Signature(shown)
        return run

    return decorate


def explain(error: CardlogError) -> int:
    """Print an error, and return the exit status that goes with it."""
    rule = f" [{error.refusal.rule}]" if isinstance(error, IllegalMoveError) else ""
    complain(error.message + rule, error.hint)
    return 3 if isinstance(error, DatabaseError) else 1 if isinstance(error, RefusedError) else 2


def locate(library: Library, ref: str | None, options: "ReadOptions | None") -> Position:
    """The position that a REF names. For a file, also say how it was read."""
    position = library.resolve(ref, options)
    if position.game.report:
        mention_reading(position.game.report)
    elif options:
        warn(f"{position.game.name} is a stored game, so the options for files are not used")
    return position


def mention_reading(report: "Report") -> None:
    if report.assumed:
        remark(dim(plain(f"{report.source}: {how_read(report)}")))
    for warning in report.warnings:
        warn(f"{report.source}: {warning}")


def how_read(report: "Report") -> str:
    """Such as `read as standard; assumed FreeCell`."""
    assumed = f"; assumed {'; '.join(report.assumed)}" if report.assumed else ""
    return f"read as {report.format}{assumed}"
