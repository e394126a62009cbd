"""Gathering the commands, and running one of them."""

import io
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Annotated, Any

import typer

from ..engine import CardlogError
from .command_classes import PlainCommand, ReadsFiles
from .options import AsJson, Database, explain
from .overview import Overview
from .shells import is_closed_pipe
from .terminal import complain, say, warn

_CLOSED_PIPE = 141


def _modules() -> Iterator[ModuleType]:
    """Each module of commands. None is loaded before its turn, and the most used come first."""
    from .commands import playing, viewing

    yield from (playing, viewing)
    from .commands import (
        auditing,
        backup,
        comparing,
        lines,
        log,
        ranking,
        replay,
        reviewing,
        rules,
        serve,
        sharing,
        shelf,
        solving,
        survey,
        tour,
    )

    yield from (auditing, backup, comparing, lines, log, ranking, replay, reviewing, rules, serve)
    yield from (sharing, shelf, solving, survey, tour)


def commands() -> Iterator[tuple[str, Any]]:
    """Each decorated function, with its name."""
    for module in _modules():
        for command in module.app.registered_commands:
            yield command.name or command.callback.__name__, command


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"cardlog {version('cardlog')}")
        raise typer.Exit


def _root(
    context: typer.Context,
    db: Database = None,
    as_json: AsJson = False,
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Version control for solitaire. New here? Try: cardlog demo"""
    # So that these two options may stand before the command as well as after it.
    given = {name: value for name, value in (("db", db), ("as_json", as_json)) if value}
    context.default_map = {context.invoked_subcommand or "": given}


def build(only: str | None = None) -> typer.Typer:
    """The Typer application, with just this command if it is one, and else with all."""
    app = typer.Typer(
        name="cardlog",
        cls=Overview,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    named = next((found for found in commands() if found[0] == only), None)
    for name, command in [named] if named else commands():
        kind = ReadsFiles if command.cls is ReadsFiles else PlainCommand
        app.command(name, cls=kind)(command.callback)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status."""
    if sys.stdout is None or sys.stderr is None:
        return _CLOSED_PIPE
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = invoke(arguments)
        sys.stdout.flush()
    except OSError as error:
        # Python would otherwise fail again, loudly, flushing on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if is_closed_pipe(error):
            return _CLOSED_PIPE
        complain(f"cannot write {error.filename or 'the output'}: {error.strerror or error}")
        return 2
    return status


def invoke(arguments: Sequence[str]) -> int:
    """Hand a command line to Typer. Only the command it names is built, to start quickly."""
    words = list(arguments)
    first = words[2:3] if words[:1] == ["--db"] else words[:1]
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *where, **more: warn(str(message))
            build(*first)(words, prog_name="cardlog", obj=invoke)
    except CardlogError as error:
        return explain(error)
    except SystemExit as ended:
        # Typer turns a closed pipe into status 1, which here means that the rules said no.
        if is_closed_pipe(ended.__context__):
            return _CLOSED_PIPE
        return int(ended.code or 0)
    return 0
