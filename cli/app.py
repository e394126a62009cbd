"""The program: its list of commands, its help, and how it starts and ends."""

import atexit
import io
import json
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup

from ..engine import InputError
from .command import refuse_repeated_options
from .options import AS_JSON, DATABASE, flag
from .running import Outcome, run_command
from .shells import is_closed_pipe
from .terminal import say

# Every command, under its heading in the help, with the module of `commands/` that has it.
MAIN_JOBS = {
    "The event log": {"log": "history", "show": "viewing", "replay": "replay"},
    "Branch and compare": {"branch": "lines", "tree": "lines", "diff": "viewing"},
    "Audit and test": {"audit": "auditing", "snapshot": "auditing", "rank": "ranking"},
    "Share": {"export": "sharing", "import": "sharing", "sync": "syncing"},
    "Step through": {"play": "playing", "serve": "serve"},
}
OTHER_JOBS = {
    "Start": {"demo": "tour", "examples": "tour", "rules": "rules"},
    "Play": {
        "new": "playing",
        "move": "playing",
        "moves": "viewing",
        "undo": "playing",
        "redo": "playing",
        "resign": "playing",
    },
    "Lines": {"switch": "lines", "graft": "lines", "note": "lines"},
    "Learn": {
        "hint": "solving",
        "review": "reviewing",
        "practice": "reviewing",
        "solve": "solving",
        "analyze": "solving",
        "survey": "survey",
    },
    "Keep": {
        "list": "games",
        "stats": "games",
        "whoami": "whoami",
        "rename": "games",
        "hide": "games",
        "unhide": "games",
        "backup": "games",
        "reindex": "games",
    },
    "Script": {"batch": "batch"},
}
COMMANDS = {
    name: module for job in (MAIN_JOBS | OTHER_JOBS).values() for name, module in job.items()
}

_CLOSED_PIPE = 141


def load_command(name: str) -> Any:
    """Import a command's module, and have Typer build that one command."""
    module = import_module(f".commands.{COMMANDS[name]}", __package__)
    # `list` and `import` are Python's own words, so their functions end in an underscore.
    build = getattr(module, name, None) or getattr(module, f"{name}_")
    return build()


class Cardlog(TyperGroup):
    """Loads each command only when it is called, so that the program starts quickly."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # For a mistyped name, Typer suggests the nearest of those that are loaded.
        for name in [cmd_name] if cmd_name in COMMANDS else COMMANDS:
            if name not in self.commands:
                self.add_command(load_command(name))
        return self.commands.get(cmd_name)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeated_options(self, ctx, args)
        return super().parse_args(ctx, args)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        """The main jobs with a sentence for each command, and then the others by name alone."""
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        width = max(len(name) for names in MAIN_JOBS.values() for name in names)
        for job, names in MAIN_JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), self._gist(ctx, name)) for name in names])
        with formatter.section("More (`cardlog COMMAND --help` explains each)"):
            formatter.write_dl([(job, ", ".join(names)) for job, names in OTHER_JOBS.items()])
        with formatter.section("Options"):
            formatter.write_dl([option.get_help_record(ctx) for option in self.get_params(ctx)])

    def _gist(self, ctx: Any, name: str) -> str:
        return f"{self.get_command(ctx, name).help.partition('.')[0]}."


app = typer.Typer(
    name="cardlog", cls=Cardlog, context_settings={"help_option_names": ["-h", "--help"]}
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"cardlog {version('cardlog')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    db: Path | None = DATABASE,
    as_json: bool = AS_JSON,
    version: bool = flag("--version", "Print the version.", callback=_print_version, is_eager=True),
) -> None:
    """Version control for solitaire: each game is a log of events. New here? Try: cardlog demo"""
    # So that these two options may stand before the command as well as after it.
    given = {name: value for name, value in (("db", db), ("as_json", as_json)) if value}
    context.default_map = {context.invoked_subcommand or "": given}


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit status, even if its output cannot be written."""
    if sys.stdout is None or sys.stderr is None:
        return _CLOSED_PIPE
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = invoke(arguments)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes standard output as it exits, and would print the same error again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if is_closed_pipe(error):
            return _CLOSED_PIPE
        failed = Outcome()
        failed.fail(
            InputError(f"cannot write {error.filename or 'the output'}: {error.strerror or error}")
        )
        return _finish(failed, arguments)
    return status


def invoke(arguments: Sequence[str]) -> int:
    """Hand a command line to Typer, and return its exit status."""
    outcome = run_command(typer.main.get_command(app), arguments or ["--help"])
    return _finish(outcome, arguments)


def _finish(outcome: Outcome, arguments: Sequence[str]) -> int:
    # Not asked of Typer, which may have failed to parse the line.
    if outcome.error and "--json" in takewhile(lambda word: word != "--", arguments):
        sys.stdout.flush()
        sys.stderr.write(json.dumps({"error": outcome.error}) + "\n")
    return outcome.status


@contextmanager
def closing_on_signals() -> Iterator[None]:
    """On SIGTERM or SIGHUP, clean up as after Ctrl-C, and then die of that signal."""
    caught: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        # A closing terminal may send its signal twice.
        if not caught:
            caught.append(number)
            raise KeyboardInterrupt

    # Registered first, so that it runs after the exit handlers of whatever a command loads.
    @atexit.register
    def die() -> None:
        if caught:
            signal.raise_signal(caught[0])

    known = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    # A signal that is being ignored, as nohup has SIGHUP be, stays ignored.
    handled = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]
    for number in handled:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
