"""The games in a database: listing, counting, naming, hiding and backing them up."""

import shlex
import time
from datetime import date
from functools import partial
from pathlib import Path
from typing import Annotated

import attrs
import typer

from ... import replays
from ...engine import InputError
from ...engine.house_rules import parse_house_rules
from ...engine.wording import duration, plural
from ...replays import Library, Summary
from ...replays.front import MAX_NAME, STDIN, game_title, is_solvers, parse_ref
from ..drawing.position import new_mark, status_word
from ..drawing.table import draw_table
from ..options import AsJson, Database, GameArgument, complete_ref, complete_variant, open_library
from ..terminal import dim, plain, remark, say, say_json

app = typer.Typer()


VariantFilter = Annotated[
    str | None, typer.Option(help="Only this variant.", autocompletion=complete_variant)
]
PlayerFilter = Annotated[str | None, typer.Option(metavar="NAME", help="Only this player's lines.")]


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter("give the year, month and day, as in 2026-12-31.") from None


@app.command("list")
def list_(
    context: typer.Context,
    variant: VariantFilter = None,
    result: Annotated[
        str | None, typer.Option(help="Only games that are playing, won or lost.")
    ] = None,
    status: Annotated[
        str | None, typer.Option(help="The same, of the board where each game stands.")
    ] = None,
    hidden: Annotated[bool, typer.Option("--all", help="Include hidden games.")] = False,
    player: PlayerFilter = None,
    find: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Only games with this in their row, lines or notes."),
    ] = None,
    deal: Annotated[int | None, typer.Option(metavar="N", help="Only this deal.")] = None,
    since: Annotated[
        date | None,
        typer.Option(metavar="DATE", parser=_day, help="Only games played since, as 2026-12-31."),
    ] = None,
    recent: Annotated[bool, typer.Option("--recent", help="The latest activity first.")] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """List the games, oldest first; * marks the one last played.

    Example: cardlog list --variant doublet-cell --result won
    """
    library = open_library(context, db)
    matching = partial(
        library.games,
        variant,
        status,
        player=player,
        result=result,
        find=find,
        deal=deal,
        since=since,
        recent=recent,
    )
    games = matching(hidden=hidden)
    if as_json:
        for game in games:
            say_json(attrs.asdict(game))
        return
    last, you = library.last_played(), player or library.player
    if rows := [_row(game, game.game == last, you) for game in games]:
        timed = "time" if any(row[4] for row in rows) else ""
        heads = ["  name", "id", "game", "moves", timed, "result", "played"]
        heads.append("player" if any(row[-1] for row in rows) else "")
        spare = [head for head in ("id", "played", "time", "game", "moves") if head in heads]
        say(*draw_table(heads, rows, right=["moves", "time"], spare=spare))
    elif count := sum(1 for _ in matching(hidden=True)):
        remark(f"Left out {plural(count, 'hidden game')}; --all lists those too.")
    else:
        filters = (variant, result, status, player, find, since, deal)
        _say_none(library, filtered=any(one is not None for one in filters))


def _row(game: Summary, last: bool, you: str | None) -> list[str]:
    remarks = {"borrowed": game.borrowed, "hidden": game.hidden}
    return [
        f"{'*' if last else ' '} {plain(game.name)}{new_mark(game.new)}",
        plain(game.game[:8]),
        game_title(game.variant, game.deal, game.cells, game.house_rules),
        str(game.moves),
        duration(game.seconds),
        status_word(plain(game.result))
        + "".join(dim(f" ({word})") for word, holds in remarks.items() if holds),
        time.strftime("%Y-%m-%d", time.localtime(game.played)) if game.played else "",
        _players(game, you),
    ]


def _players(game: Summary, you: str | None) -> str:
    """Whose result the row gives, and how many others are in the game: `south +1`."""
    if is_solvers(game):
        return "the solver"
    parts = sorted(game.players, key=lambda part: part.result != game.result)
    others = (part for part in parts if not (part.player == you if you else part.you))
    names = [part.player or "no name" for part in others if part.player or not part.you]
    names += [game.player] if game.player and game.player not in (you, *names) else []
    if game.yours and (names or you):
        names.insert(0, you or "you")
    more = dim(f" +{len(names) - 1}") if names[1:] else ""
    return plain(names[0][:MAX_NAME]) + more if names else ""


def _say_none(library: Library, filtered: bool) -> None:
    advice = "" if filtered else " Start one with `cardlog new bakers-two-deck`."
    remark(plain(f"No {'such ' if filtered else ''}games in {library.path}.{advice}"))


@app.command()
def stats(
    context: typer.Context,
    variant: VariantFilter = None,
    player: PlayerFilter = None,
    cells: Annotated[int | None, typer.Option(metavar="N", help="Only games with N cells.")] = None,
    rule: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Only games with this house rule.")
    ] = None,
    everyone: Annotated[
        bool, typer.Option("--everyone", help="Count other people's play too.")
    ] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Count your games, wins, streaks, time, hints and moves over par for each variant.

    Example: cardlog stats --variant bakers-two-deck
    """
    library = open_library(context, db)
    if everyone and player:
        raise InputError("--everyone and --player both say whose play counts", "Give only one.")
    games = list(library.games(variant, player=player, everyone=everyone))
    count = partial(replays.stats, cells=cells, house_rules=parse_house_rules(rule or ()))
    totals = count(games)
    others = sum(one.games for one in count(attrs.evolve(g, yours=not g.yours) for g in games))
    if as_json:
        for total in totals:
            say_json(attrs.asdict(total))
    elif totals:
        heads = ["games", "wins", "losses", "streak", "best", "moves", "take-backs", "hints"]
        say(*draw_table(["variant", *heads], [_stats_row(one) for one in totals], heads))
        heads = ["win rate", "reviewed wins", "single moves over par"]
        if rows := [_par_row(one) for one in totals if one.wins or one.losses]:
            say("", *draw_table(["variant", *heads], rows, heads))
        heads = ["time played", "mean win", "best win"]
        if rows := [_time_row(one) for one in totals if one.seconds is not None]:
            say("", *draw_table(["variant", *heads], rows, heads))
    elif not others:
        _say_none(library, filtered=bool(variant or player or rule) or cells is not None)
    if others:
        left_out = f"Left out {plural(others, 'game')} of others; --everyone counts them too."
        (remark if as_json else say)(left_out)


def _stats_row(total: "replays.Stats") -> list[str]:
    counts = (total.games, total.wins, total.losses, total.streak, total.best_streak, total.moves)
    title = game_title(total.variant, None, total.cells, total.house_rules)
    return [title, *(f"{count:,}" for count in (*counts, total.takebacks, total.hints))]


def _time_row(total: "replays.Stats") -> list[str]:
    times = (total.seconds, total.mean_seconds, total.best_seconds)
    title = game_title(total.variant, None, total.cells, total.house_rules)
    return [title, *(duration(seconds) or "-" for seconds in times)]


def _par_row(total: "replays.Stats") -> list[str]:
    return [
        game_title(total.variant, None, total.cells, total.house_rules),
        "-" if total.win_rate is None else f"{total.win_rate:.0%}",
        f"{total.reviewed:,}",
        "-" if total.over_par is None else f"{total.over_par:.1f}",
    ]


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
        command = plain(f"cardlog unhide {shlex.quote(game.name)}")
        say(f"{plain(game.name)} is hidden; `{command}` brings it back.")
    else:
        say(f"{plain(game.name)} is listed.")


@app.command()
def reindex(context: typer.Context, as_json: AsJson = False, db: Database = None) -> None:
    """Rebuild the list of games from the events, and mend a damaged file.

    Example: cardlog reindex
    """
    library = open_library(context, db, writes=True)
    library.reindex()
    count = sum(1 for _ in library.games(hidden=True))
    if as_json:
        say_json({"games": count})
    else:
        say(f"Indexed {plural(count, 'game')}.")


@app.command()
def backup(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(readable=False, help="Where to put the copy.")],
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    as_json: AsJson = False,
    db: Database = None,
) -> None:
    """Copy the whole database, even while it is in use.

    To restore it, delete any -wal and -shm files beside the database, and copy FILE over it.

    Example: cardlog backup games-backup.db
    """
    if str(file) == STDIN:
        raise InputError(
            "a backup cannot be printed", "Name a file, or use `cardlog export --all`."
        )
    count = replays.backup(open_library(context, db), file, overwrite=force)
    if as_json:
        say_json({"file": str(file), "games": count})
    else:
        say(plain(f"Backed up {plural(count, 'game')} to {file}."))
