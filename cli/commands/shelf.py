"""The games in a database: listing, counting, naming and hiding them."""

from typing import Annotated

import attrs
import typer

from ... import replays
from ...engine import VARIANTS, InputError
from ...engine.wording import plural
from ...replays import Library, Summary
from ...replays.refs import parse_ref
from ..drawing.position import game_title, status_word
from ..drawing.table import draw_table
from ..options import AsJson, Database, GameArgument, complete_ref, complete_variant, open_library
from ..terminal import dim, plain, remark, say, say_json

app = typer.Typer()


VariantFilter = Annotated[
    str | None, typer.Option(help="Only this variant.", autocompletion=complete_variant)
]


@app.command("list")
def list_(
    context: typer.Context,
    variant: VariantFilter = None,
    status: Annotated[str | None, typer.Option(help="Only playing, won or lost games.")] = None,
    hidden: Annotated[bool, typer.Option("--all", help="Include hidden games.")] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """List the games, oldest first; * marks the one last played.

    Example: cardlog list --variant doublet-cell --status won
    """
    library = open_library(context, db)
    games = library.games(variant, status, hidden=hidden)
    if as_json:
        for game in games:
            say_json(attrs.asdict(game, recurse=False))
        return
    last = library.last_played()
    if rows := [_row(game, game.game == last) for game in games]:
        say(*draw_table(["  name", "id", "game", "moves", "status"], rows, right=["moves"]))
    else:
        _say_none(library, filtered=bool(variant or status))


def _row(game: Summary, last: bool) -> list[str]:
    return [
        f"{'*' if last else ' '} {plain(game.name)}",
        plain(game.game[:8]),
        game_title(game.variant, game.deal, game.cells),
        str(game.moves),
        status_word(plain(game.status)) + (dim(" (hidden)") if game.hidden else ""),
    ]


def _say_none(library: Library, filtered: bool) -> None:
    advice = "" if filtered else " Start one with `cardlog new bakers-two-deck`."
    remark(plain(f"No {'such ' if filtered else ''}games in {library.path}.{advice}"))


@app.command()
def stats(
    context: typer.Context,
    variant: VariantFilter = None,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Count games, wins, streaks, moves and undos for each variant.

    Example: cardlog stats --variant bakers-two-deck
    """
    library = open_library(context, db)
    totals = replays.stats(library.games(variant))
    if as_json:
        for total in totals:
            say_json(attrs.asdict(total))
    elif totals:
        heads = ["games", "wins", "losses", "streak", "best streak", "moves", "undos"]
        rows = [
            [VARIANTS[total.variant].title, *(f"{count:,}" for count in attrs.astuple(total)[1:])]
            for total in totals
        ]
        say(*draw_table(["variant", *heads], rows, right=heads))
    else:
        _say_none(library, filtered=bool(variant))


@app.command()
def rename(
    context: typer.Context,
    old: Annotated[
        str,
        typer.Argument(
            help="A game, or a line as :LINE or GAME:LINE.", autocompletion=complete_ref
        ),
    ],
    name: Annotated[str, typer.Argument(help="Its new name.")],
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Rename a game or a line.

    Example: cardlog rename :main-2 first-try
    """
    library = open_library(context, db, writes=True)
    ref = parse_ref(old)
    if ref.at is not None:
        raise InputError("a position has no name", "Give it a line with `cardlog branch`.")
    game = library.game(ref.game)
    if ref.line is None:
        said = f"Game {game.name} is now {name}."
        game.rename(name)
    else:
        said = f"Line {ref.line} of {game.name} is now {name}."
        game.rename_line(ref.line, name)
    if as_json:
        say_json({"game": game.id, "name": game.name, "line": ref.line and name})
    else:
        say(plain(said))


@app.command()
def hide(
    context: typer.Context, game: GameArgument = None, as_json: AsJson = False, db: Database = None
) -> None:
    """Leave a game out of `list` and `stats`. Nothing is deleted.

    Example: cardlog hide first
    """
    library = open_library(context, db, writes=True)
    _say_hidden(library.hide(game), as_json)


@app.command()
def unhide(
    context: typer.Context, game: GameArgument = None, as_json: AsJson = False, db: Database = None
) -> None:
    """Bring a hidden game back.

    Example: cardlog unhide first
    """
    library = open_library(context, db, writes=True)
    _say_hidden(library.hide(game, hidden=False), as_json)


def _say_hidden(game: Summary, as_json: bool) -> None:
    if as_json:
        say_json(attrs.asdict(game))
    elif game.hidden:
        say(f"{plain(game.name)} is hidden; `cardlog unhide` brings it back.")
    else:
        say(f"{plain(game.name)} is listed.")


@app.command()
def reindex(context: typer.Context, as_json: AsJson = False, db: Database = None) -> None:
    """Rebuild the list of games from the events.

    Example: cardlog reindex
    """
    library = open_library(context, db, writes=True)
    library.reindex()
    count = sum(1 for _ in library.games(hidden=True))
    if as_json:
        say_json({"games": count})
    else:
        say(f"Indexed {plural(count, 'game')}.")
