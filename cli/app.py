"""The table of commands, and running one of them."""

import io
import os
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup

from .options import AsJson, Database
from .terminal import complain, say

# Help section -> command -> "module.function" in `commands`.
SECTIONS = {
    "Start here": {"demo": "tour.demo", "examples": "tour.examples", "rules": "rules.rules"},
    "Play": {
        "new": "playing.new",
        "move": "playing.move",
        "undo": "playing.undo",
        "redo": "playing.redo",
        "play": "playing.play",
    },
    "Look": {
        "show": "viewing.show",
        "moves": "viewing.moves",
        "replay": "replay.replay",
        "log": "log.log",
    },
    "Branch and compare": {
        "branch": "lines.branch",
        "switch": "lines.switch",
        "note": "lines.note",
        "graft": "lines.graft",
        "tree": "lines.tree",
        "diff": "comparing.diff",
    },
    "Audit and share": {
        "audit": "auditing.audit",
        "export": "sharing.export",
        "import": "sharing.import_",
    },
    "Solve": {
        "hint": "solving.hint",
        "solve": "solving.solve",
        "analyze": "solving.analyze",
        "survey": "survey.survey",
    },
    "Keep order": {
        "list": "shelf.list_",
        "stats": "shelf.stats",
        "rename": "shelf.rename",
        "hide": "shelf.hide",
        "unhide": "shelf.unhide",
        "reindex": "shelf.reindex",
    },
}
COMMANDS = [name for section in SECTIONS.values() for name in section]

_CLOSED_PIPE = 141


def _drop_type_names(parameters: Iterable[Any]) -> None:
    """Typer shows Python's type names, which make a flag look as if it took a value."""
    for parameter in parameters:
        parameter.metavar = parameter.metavar or str(parameter.name).upper()
        if isinstance(parameter, TyperArgument) or parameter.is_flag:
            vars(parameter)["display_type_rich"] = lambda *_, **__: ""


class _Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _drop_type_names(self.get_params(ctx))
        super().format_help(ctx, formatter)


class _Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _drop_type_names(self.get_params(ctx))
        super().format_help(ctx, formatter)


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
        cls=_Group,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for title, section in SECTIONS.items():
        for name in filter(set(names).__contains__, section):
            module, function = section[name].split(".")
            command = getattr(import_module(f".commands.{module}", __package__), function)
            app.command(name, cls=_Command, rich_help_panel=title)(command)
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
        if isinstance(error, BrokenPipeError):
            return _CLOSED_PIPE
        complain(f"cannot write {error.filename or 'the output'}: {error.strerror or error}")
        return 2
    return status


def invoke(arguments: Sequence[str]) -> int:
    """Hand a command line to Typer. Only the command it names is loaded, to start quickly."""
    words = list(arguments)
    first = words[2:3] if words[:1] == ["--db"] else words[:1]
    try:
        build(first if set(first) & set(COMMANDS) else COMMANDS)(words, prog_name="cardlog")
    except SystemExit as ended:
        # Typer turns a closed pipe into status 1, which here means that the rules said no.
        if isinstance(ended.__context__, BrokenPipeError):
            return _CLOSED_PIPE
        return int(ended.code or 0)
    return 0
