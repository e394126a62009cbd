"""What Typer's commands lack: plain help, a check on repeats, and the options that all share."""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperOption

from ..engine import InputError
from ..engine.house_rules import parse_house_rules
from ..engine.wording import quote
from ..replays import ReadOptions, front
from . import options
from .call import Call

_READING = "Reading files"


def refuse_repeated_options(command: Any, ctx: Any, args: list[str]) -> None:
    """Given two values for an option that takes one, Typer would silently use the last."""
    if ctx.resilient_parsing:  # the shell is asking for completions
        return
    values, _, _ = _with_every_option_repeatable(command).make_parser(ctx).parse_args(list(args))
    # The options before the command's name count too.
    earlier = ctx.meta.setdefault("option values", {})
    for option in command.params:
        if option.name in values and isinstance(option, TyperOption) and not option.multiple:
            given = earlier[option.name] = [*earlier.get(option.name, ()), *values[option.name]]
            first, *others = dict.fromkeys(given)
            if others and option.is_flag:
                both = f"{option.opts[0]} and {option.secondary_opts[0]}"
                raise InputError(f"{both} contradict each other", "Give only one.")
            if others:
                both = f"{quote(first)} and {quote(others[0])}"
                raise InputError(f"{option.opts[0]} is given as both {both}", "Give only one.")


@lru_cache(maxsize=64)
def _with_every_option_repeatable(command: Any) -> TyperCommand:
    """A twin of a command, whose parser keeps all of an option's values."""
    parameters = list(map(copy, command.params))
    for parameter in parameters:
        parameter.multiple = isinstance(parameter, TyperOption)
    return TyperCommand(command.name, params=parameters)


class Command(TyperCommand):
    context_class = Call
    writes = False

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeated_options(self, ctx, args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        """Hand the shared options to the `Call`, and the others to the command's function."""
        ctx.writes = self.writes
        ctx.as_json, ctx.db = ctx.params.pop("as_json", False), ctx.params.pop("db", None)
        names = [name for name in ctx.params if name.startswith("read_")]
        given = {name.removeprefix("read_"): ctx.params.pop(name) for name in names}
        given["house_rules"] = parse_house_rules(given.get("house_rules") or ()) or None
        if any(value is not None for value in given.values()):
            ctx.read_options = ReadOptions(**given)
        return super().invoke(ctx)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        """Plain text, as the main help is. Rich's boxes cut words short in a narrow terminal."""
        known = {"readers": ", ".join(front.formats()), "writers": ", ".join(front.writers())}
        sections = defaultdict(list)
        parameters: list[Any] = self.get_params(ctx)
        for parameter in parameters:
            # Without a metavar, Typer would show Python's name for the type.
            parameter.metavar = parameter.metavar or parameter.name.upper()
            name, text = parameter.get_help_record(ctx)
            if isinstance(parameter, TyperArgument):
                sections["Arguments"].append((parameter.metavar, text))
            else:
                panel = parameter.rich_help_panel or "Options"
                sections[panel].append((name, text.format(**known)))
        # Only the commands whose job is to read files explain these; the others name them.
        reading = [] if self.name in ("audit", "import") else sections.pop(_READING, [])
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)
        if reading:
            with formatter.section(f"{_READING} (see `cardlog audit --help`)"):
                formatter.write_text(", ".join(name.split()[0] for name, _ in reading))


_option = partial(options.option, rich_help_panel=_READING)


def _shared_options(as_json: bool = options.AS_JSON, db: Path | None = options.DATABASE) -> None:
    """Never run: it declares the options that nearly every command takes."""


def _read_options(
    variant: str | None = _option(
        "VARIANT", "The rules, if the file does not name them.", "--variant"
    ),
    cells: int | None = _option("N", "The number of cells, if the file does not give it."),
    deal: int | None = _option("N", "The deal that a bare list of moves starts from."),
    board: Path | None = _option("FILE", "The board that a bare list of moves starts from."),
    format: str | None = _option("NAME", "Instead of detecting it: {readers}."),
    reading: str | None = _option(
        "NAME", "For standard notation: horne, every-move, raymond, longest-run or single-cards."
    ),
    house_rules: list[str] | None = _option(
        "KEY=VALUE", "A house rule, if the file gives none. Repeat it for more.", "--rule"
    ),
) -> None:
    """Never run: it declares an option for each field of `ReadOptions`."""


def _build(function: Callable[..., None]) -> Any:
    alone = typer.Typer(add_completion=False)
    alone.command(function.__name__.removesuffix("_"), cls=Command)(function)
    return typer.main.get_command(alone)


def command(
    *, writes: bool = False, reads_files: bool = False, without: str | None = None
) -> Callable[[Callable[..., None]], Callable[[], Any]]:
    """Declare a command, whose function takes a `Call` and then its own parameters.

    It gains --json and --db, but for the one that it is `without`; and if it `reads_files`, the
    options for that. Its library is read-only unless it `writes`. The function's name then
    stands for a call that builds the command, so that only the one which is run is built.
    """

    def build(function: Callable[..., None]) -> Any:
        built = _build(function)
        built.writes = writes
        built.params += [one for one in _build(_shared_options).params if without not in one.opts]
        taken = {flag for own in built.params for flag in own.opts}
        for option in _build(_read_options).params if reads_files else ():
            # `export` has a --format of its own, so there this one is --input-format.
            if taken.intersection(option.opts):
                option.opts = [flag.replace("--", "--input-") for flag in option.opts]
            option.name = f"read_{option.name}"
            built.params.append(option)
        return built

    return lambda function: partial(build, function)
