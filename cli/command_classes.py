"""Typer's command classes, with plainer help and with the options for reading files."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperCommand

from ..engine.house_rules import parse_house_rules
from ..replays import ReadOptions


def _prepare_help(parameters: list[Any]) -> None:
    # The formats are loaded only now, since most commands never need them.
    from ..replays.formats import formats, writers

    for parameter in parameters:
        parameter.help = (parameter.help or "").format(
            readers=", ".join(formats()), writers=", ".join(writers())
        )
        # Typer shows Python's type names, which make a flag look as if it took a value.
        parameter.metavar = parameter.metavar or str(parameter.name).upper()
        if isinstance(parameter, TyperArgument) or parameter.is_flag:
            vars(parameter)["display_type_rich"] = lambda *_, **__: ""


class PlainCommand(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _prepare_help(self.get_params(ctx))
        super().format_help(ctx, formatter)


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, rich_help_panel="Reading files")


_USUAL = ("--db", "--json")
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
            "--reading", "NAME", "For standard notation: horne, every-move, raymond or longest-run."
        ),
    ] = None,
    read_house_rules: Annotated[
        list[str] | None,
        _option("--rule", "KEY=VALUE", "A house rule, if the file gives none. Repeat it for more."),
    ] = None,
) -> None:
    """Never run: it declares an option for each field of `ReadOptions`."""


class ReadsFiles(PlainCommand):
    """A command that also takes the options above. `read_options` gives what they came to."""

    def __init__(self, name: str, **settings: Any) -> None:
        super().__init__(name, **settings)
        taken = {flag for own in self.params for flag in own.opts}
        for option in typer.main.get_command(_reading).params:
            if taken.intersection(option.opts):
                option.opts = [flag.replace("--", "--input-") for flag in option.opts]
            self.params.append(option)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Setting each option up takes a millisecond, which is spared when none can be meant.
        if not (
            ctx.resilient_parsing
            or any(word.startswith("-") and word not in _USUAL for word in args)
        ):
            self.params = [own for own in self.params if not str(own.name).startswith("read_")]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        names = [name for name in ctx.params if name.startswith("read_")]
        given = {name.removeprefix("read_"): ctx.params.pop(name) for name in names}
        given["house_rules"] = parse_house_rules(given.get("house_rules") or ()) or None
        if any(value is not None for value in given.values()):
            ctx.meta[__name__] = ReadOptions(**given)
        return super().invoke(ctx)


def read_options(context: typer.Context) -> ReadOptions | None:
    """What a `ReadsFiles` command was told about its files, if anything."""
    return context.meta.get(__name__)
