"""Declaring a command's arguments and options, and those that commands share."""

from contextlib import suppress
from functools import partial
from typing import Any

import typer

from ..engine import VARIANTS, CardlogError
from ..replays import Library


def complete_variant() -> list[str]:
    return list(VARIANTS)


def complete_ref(context: typer.Context, incomplete: str) -> list[str]:
    """Game names, or after a colon that game's lines. Typer keeps those that fit what is typed."""
    path = context.params.get("db") or context.find_root().params.get("db")
    with suppress(CardlogError), Library(path, readonly=True) as library:
        game, colon, _ = incomplete.partition(":")
        if colon:
            return [f"{game}:{line.name}" for line in library.game(game).lines()]
        return [summary.name for summary in library.games()]
    return []


def move_number(text: str) -> int:
    """`40`, or as a REF writes it, `@40` or `:@40`."""
    try:
        return int(str(text).removeprefix(":@").removeprefix("@"))
    except ValueError:
        raise typer.BadParameter("give a move number, such as 40.") from None


def argument(help: str, default: Any = None, **settings: Any) -> Any:
    """A positional argument. Here and for an `option`, a `default` of `...` makes it required."""
    return typer.Argument(default, help=help, **settings)


def option(metavar: str, help: str, *flags: str, default: Any = None, **settings: Any) -> Any:
    """An option that takes a value. With no `flags`, it goes by its parameter's name.

    Give them if the `metavar` is that name too, or Typer would spell the flag in capitals.
    """
    return typer.Option(default, *flags, metavar=metavar, help=help, **settings)


def flag(name: str, help: str, **settings: Any) -> Any:
    return typer.Option(False, name, help=help, **settings)


ref_argument = partial(argument, metavar="REF", autocompletion=complete_ref)
ref_option = partial(option, "REF", autocompletion=complete_ref)
game_option = partial(option, "GAME", autocompletion=complete_ref)
move_option = partial(option, "N", parser=move_number)
variant_option = partial(option, "VARIANT", autocompletion=complete_variant)
seconds_option = partial(option, "S", "Give up after this long.")
targets_argument = partial(
    argument, "Files, folders, stored games, or - for stdin.", metavar="TARGET"
)

DATABASE = option(
    "PATH", "The database. Default: $CARDLOG_DB, or a file in your data folder.", readable=False
)
AS_JSON = flag("--json", "Print one JSON object per line.")
REF = ref_argument(
    "A position: GAME, GAME:LINE@N, :LINE, :@N or a file. Default: where you stand."
    " GAME@{N} is the game after event N of its log, and GAME@{TIME} at that time."
)
GAME = ref_argument("Default: the game last played.", metavar="GAME")
GAME_OPTION = game_option("A name or id prefix. Default: the game last played.", "--game", "-g")
VARIANT = argument("See `cardlog rules`.", default=..., autocompletion=complete_variant)
CELLS = option("N", "The number of cells, 0 to 12, if not the usual.")
FORCE = flag("--force", "Replace FILE if it exists.")
HOUSE_RULES = option("KEY=VALUE", "A house rule, such as empty-pile=kings. Repeatable.", "--rule")
