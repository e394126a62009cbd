"""The arguments and options that commands share."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..engine import VARIANTS, CardlogError
from ..replays import Library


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


ref_argument = partial(typer.Argument, metavar="REF", autocompletion=complete_ref)
ref_option = partial(typer.Option, metavar="REF", autocompletion=complete_ref)
move_option = partial(typer.Option, metavar="N", parser=move_number)
TARGETS = typer.Argument(metavar="TARGET", help="Files, folders, stored games, or - for stdin.")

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
    ref_argument(
        help="A position: GAME, GAME:LINE@N, :LINE, :@N or a file. Default: where you stand."
        " GAME@{N} is the game after event N of its log, and GAME@{TIME} at that time."
    ),
]
GameArgument = Annotated[
    str | None, ref_argument(metavar="GAME", help="Default: the game last played.")
]
GameOption = Annotated[
    str | None,
    ref_option(
        "--game", "-g", metavar="GAME", help="A name or id prefix. Default: the game last played."
    ),
]
VariantArgument = Annotated[
    str, typer.Argument(help="See `cardlog rules`.", autocompletion=complete_variant)
]
Cells = Annotated[
    int | None, typer.Option(metavar="N", help="The number of cells, 0 to 12, if not the usual.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")]
Seconds = Annotated[float, typer.Option(metavar="S", help="Give up after this long.")]
HouseRuleOptions = Annotated[
    list[str] | None,
    typer.Option(
        "--rule", metavar="KEY=VALUE", help="A house rule, such as empty-pile=kings. Repeatable."
    ),
]
