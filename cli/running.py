"""Running one command line, and what came of it: an exit status, and perhaps an error."""

import warnings
from collections.abc import Sequence
from contextvars import ContextVar
from typing import Any

import attrs
import typer

from ..engine import CardlogError, IllegalMoveError, InputError, RefusedError
from ..events import DatabaseError
from ..replays import Library
from .remedies import what_to_do
from .shells import is_closed_pipe
from .terminal import complain, warn

INTERRUPTED = 130


@attrs.define
class Outcome:
    """`error` is as `--json` gives it. Of several errors, it is the first of the gravest."""

    quiet: bool = False
    status: int = 0
    error: dict[str, str | None] | None = None

    def fail(self, error: CardlogError) -> int:
        """Keep an error and, unless `quiet`, print it. Returns its exit status."""
        status = (
            3 if isinstance(error, DatabaseError) else 1 if isinstance(error, RefusedError) else 2
        )
        hint = what_to_do(error.hint, error.remedy)
        if status > self.status:
            self.status = status
            self.error = {"message": error.message, "hint": hint, "rule": error.rule}
        if not self.quiet:
            # A file's message has its rule already.
            broken = f" [{error.rule}]" if isinstance(error, IllegalMoveError) else ""
            complain(error.message + broken, hint)
        return status


_running: ContextVar[Outcome] = ContextVar("running")


def explain(error: CardlogError) -> int:
    """Report an error that does not end the command. Returns the exit status that it calls for."""
    return _running.get().fail(error)


def run_command(program: Any, words: Sequence[str], library: Library | None = None) -> Outcome:
    """Have Typer's `program` parse and run a command line.

    A batch gives the `library` that it keeps open, and prints the errors in its own way.
    """
    outcome = Outcome(quiet=library is not None)
    token = _running.set(outcome)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *where, **more: warn(str(message))
            status = program.main(words, "cardlog", standalone_mode=False, obj=library)
        outcome.status = status or outcome.status
    except CardlogError as error:
        outcome.fail(error)
    except typer.TyperException as error:
        outcome.fail(_usage_error(error))
    except SystemExit as ended:
        # Typer turns a closed pipe into status 1, which here means that the rules said no.
        if ended.__context__ and is_closed_pipe(ended.__context__):
            raise ended.__context__ from None
        outcome.status = int(ended.code or 0)
    finally:
        _running.reset(token)
    return outcome


def _usage_error(error: typer.TyperException) -> InputError:
    """The command's own example is often all that is needed, as after `undo 2`."""
    context = getattr(error, "ctx", None)
    hint = f"See `{context.command_path if context else 'cardlog'} --help`."
    if context and (example := context.command.help.partition("Example: ")[2].strip()):
        hint = f"For example: `{example}`. {hint}"
    return InputError(" ".join(error.format_message().split()), hint)
