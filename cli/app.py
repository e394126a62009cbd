"""Gathering the commands, and running one of them."""

import io
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from ..engine import CardlogError
from .command_classes import PlainCommand, PlainGroup, ReadsFiles
from .commands import (
    auditing,
    backup,
    comparing,
    lines,
    log,
    playing,
    replay,
    reviewing,
    rules,
    sharing,
    shelf,
    solving,
    survey,
    tour,
    viewing,
)
from .options import AsJson, Database, explain
from .shells import is_closed_pipe
from .terminal import complain, say, warn

# The sections of the help, each with the modules whose commands it lists.
SECTIONS = {
    "Start here": (tour, rules),
    "Play": (playing,),
    "Look": (viewing, replay, log),
    "Branch and compare": (lines, comparing),
    "Audit and share": (auditing, sharing),
    "Solve": (solving, reviewing, survey),
    "Keep order": (shelf, backup),
}
COMMANDS = {
    command.name or command.callback.__name__: (section, command)
    for section, modules in SECTIONS.items()
    for module in modules
    for command in module.app.registered_commands
}

_CLOSED_PIPE = 141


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
    """Version control for solitaire: replay, audit, branch and share games.

    New here? Try: cardlog demo
    """
    # So that these two options may stand before the command as well as after it.
    given = {name: value for name, value in (("db", db), ("as_json", as_json)) if value}
    context.default_map = {context.invoked_subcommand or "": given}


def build(names: Iterable[str] = COMMANDS) -> typer.Typer:
    """The Typer application, with these commands."""
    app = typer.Typer(
        name="cardlog",
        cls=PlainGroup,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in names:
        section, command = COMMANDS[name]
        kind = ReadsFiles if command.cls is ReadsFiles else PlainCommand
        app.command(name, cls=kind, rich_help_panel=section)(command.callback)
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
            build(first if set(first) & set(COMMANDS) else COMMANDS)(
                words, prog_name="cardlog", obj=invoke
            )
    except CardlogError as error:
        return explain(error)
    except SystemExit as ended:
        # Typer turns a closed pipe into status 1, which here means that the rules said no.
        if is_closed_pipe(ended.__context__):
            return _CLOSED_PIPE
        return int(ended.code or 0)
    return 0
