"""What Typer's commands lack: plain help, a check on repeats, and options for reading files."""

from collections import defaultdict
from copy import copy
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperOption

from ..engine import InputError
from ..engine.house_rules import parse_house_rules
from ..engine.wording import quote
from ..replays import ReadOptions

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


class PlainCommand(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeated_options(self, ctx, args)
        return super().parse_args(ctx, args)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        """Plain text, as the main help is. Rich's boxes cut words short in a narrow terminal."""
        # The formats are loaded only now, since most commands never need them.
        from ..replays.front import formats, writers

        known = {"readers": ", ".join(formats()), "writers": ", ".join(writers())}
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


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, rich_help_panel=_READING)


_reading = typer.Typer(add_completion=False)


@_reading.command()
def _read_options(
    read_variant: Annotated[
        str | None, _option("--variant", "VARIANT", "The rules, if the file does not name them.")
    ] = None,
    read_cells: Annotated[
        int | None, _option("--cells", "N", "The number of cells, if the file does not give it.")
    ] = None,
    read_deal: Annotated[
        int | None, _option("--deal", "N", "The deal that a bare list of moves starts from.")
    ] = None,
    read_board: Annotated[
        Path | None, _option("--board", "FILE", "The board that a bare list of moves starts from.")
    ] = None,
    read_format: Annotated[
        str | None, _option("--format", "NAME", "Instead of detecting it: {readers}.")
    ] = None,
    read_reading: Annotated[
        str | None,
        _option(
            "--reading",
            "NAME",
            "For standard notation: horne, every-move, raymond, longest-run or single-cards.",
        ),
    ] = None,
    read_house_rules: Annotated[
        list[str] | None,
        _option("--rule", "KEY=VALUE", "A house rule, if the file gives none. Repeat it for more."),
    ] = None,
) -> None:
    """Never run: it declares an option for each field of `ReadOptions`."""


class ReadsFiles(PlainCommand):
    """A command that also takes the options above. `read_options` gives their values."""

    def __init__(self, name: str, **settings: Any) -> None:
        super().__init__(name, **settings)
        taken = {flag for own in self.params for flag in own.opts}
        for option in typer.main.get_command(_reading).params:
            # `export` has a --format of its own, so there this one is --input-format.
            if taken.intersection(option.opts):
                option.opts = [flag.replace("--", "--input-") for flag in option.opts]
            self.params.append(option)

    def invoke(self, ctx: Any) -> Any:
        names = [name for name in ctx.params if name.startswith("read_")]
        given = {name.removeprefix("read_"): ctx.params.pop(name) for name in names}
        given["house_rules"] = parse_house_rules(given["house_rules"] or ()) or None
        if any(value is not None for value in given.values()):
            ctx.meta[__name__] = ReadOptions(**given)
        return super().invoke(ctx)


def read_options(context: typer.Context) -> ReadOptions | None:
    """What a `ReadsFiles` command was told about its files, if anything."""
    return context.meta.get(__name__)
