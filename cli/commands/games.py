"""The games in a database: listing, counting, naming, hiding and backing them up."""

import shlex
import time
from datetime import date
from functools import partial
from pathlib import Path

import attrs
import typer

from ... import replays
from ...engine import InputError
from ...engine.house_rules import parse_house_rules
from ...engine.wording import duration, plural
from ...replays import Library, Summary
from ...replays.front import MAX_NAME, STDIN, game_title, is_solvers, parse_ref
from ..call import Call
from ..command import command
from ..drawing.position import new_mark, status_word
from ..drawing.table import draw_table
from ..options import FORCE, GAME, argument, flag, option, ref_argument, variant_option
from ..terminal import dim, plain, remark, say, say_json

_VARIANT = variant_option("Only this variant.", "--variant")
_PLAYER = option("NAME", "Only this player's lines.")


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter("give the year, month and day, as in 2026-12-31.") from None


@command()
def list_(
    call: Call,
    variant: str | None = _VARIANT,
    result: str | None = option("RESULT", "Only games that are playing, won or lost.", "--result"),
    status: str | None = option(
        "STATUS", "The same, of the board where each game stands.", "--status"
    ),
    hidden: bool = flag("--all", "Include hidden games."),
    player: str | None = _PLAYER,
    find: str | None = option("TEXT", "Only games with this in their row, lines or notes."),
    deal: int | None = option("N", "Only this deal."),
    since: date | None = option("DATE", "Only games played since, as 2026-12-31.", parser=_day),
    recent: bool = flag("--recent", "The latest activity first."),
) -> None:
    """List the games, oldest first; * marks the one last played.

    Example: cardlog list --variant doublet-cell --result won
    """
    matching = partial(
        call.library.games,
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
    if call.as_json:
        say_json(*games)
        return
    last, you = call.library.last_played(), player or call.library.player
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
        _say_none(call.library, filtered=any(one is not None for one in filters))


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


@command()
def stats(
    call: Call,
    variant: str | None = _VARIANT,
    player: str | None = _PLAYER,
    cells: int | None = option("N", "Only games with N cells."),
    rule: list[str] | None = option("KEY=VALUE", "Only games with this house rule."),
    everyone: bool = flag("--everyone", "Count other people's play too."),
) -> None:
    """Count your games, wins, streaks, time, hints and moves over par for each variant.

    Example: cardlog stats --variant bakers-two-deck
    """
    if everyone and player:
        raise InputError("--everyone and --player both say whose play counts", "Give only one.")
    games = list(call.library.games(variant, player=player, everyone=everyone))
    count = partial(replays.stats, cells=cells, house_rules=parse_house_rules(rule or ()))
    totals = count(games)
    others = sum(one.games for one in count(attrs.evolve(g, yours=not g.yours) for g in games))
    if call.as_json:
        say_json(*totals)
    elif totals:
        say(*_draw_stats(totals))
    elif not others:
        _say_none(call.library, filtered=bool(variant or player or rule) or cells is not None)
    if others:
        call.sum_up(f"Left out {plural(others, 'game')} of others; --everyone counts them too.")


def _draw_stats(totals: "list[replays.Stats]") -> list[str]:
    counts, pars, times = [], [], []
    for one in totals:
        title = game_title(one.variant, None, one.cells, one.house_rules)
        numbers = (one.games, one.wins, one.losses, one.streak, one.best_streak, one.moves)
        counts.append([title, *(f"{n:,}" for n in (*numbers, one.takebacks, one.hints))])
        if one.wins or one.losses:
            rate = "-" if one.win_rate is None else f"{one.win_rate:.0%}"
            over_par = "-" if one.over_par is None else f"{one.over_par:.1f}"
            pars.append([title, rate, f"{one.reviewed:,}", over_par])
        if one.seconds is not None:
            spans = (one.seconds, one.mean_seconds, one.best_seconds)
            times.append([title, *(duration(seconds) or "-" for seconds in spans)])
    tables = (
        (["games", "wins", "losses", "streak", "best", "moves", "take-backs", "hints"], counts),
        (["win rate", "reviewed wins", "single moves over par"], pars),
        (["time played", "mean win", "best win"], times),
    )
    drawn = (draw_table(["variant", *heads], rows, heads) for heads, rows in tables if rows)
    return [row for table in drawn for row in ("", *table)][1:]


@command(writes=True)
def rename(
    call: Call,
    old: str = ref_argument("A game, or a line as :LINE or GAME:LINE.", default=..., metavar=None),
    name: str = argument("Its new name.", default=...),
) -> None:
    """Rename a game or a line.

    Example: cardlog rename :main-2 first-try
    """
    ref = parse_ref(old)
    if ref.at is not None:
        raise InputError("a position has no name", "Give it a line with `cardlog branch`.")
    game = call.library.game(ref.game)
    if ref.line is None:
        said = f"Game {game.name} is now {name}."
        game.rename(name)
    else:
        said = f"Line {ref.line} of {game.name} is now {name}."
        game.rename_line(ref.line, name)
    call.answer({"game": game.id, "name": game.name, "line": ref.line and name}, plain(said))


@command(writes=True)
def hide(call: Call, game: str | None = GAME) -> None:
    """Leave a game out of `list` and `stats`. Nothing is deleted.

    Example: cardlog hide first
    """
    hidden = call.library.hide(game)
    undo = f"cardlog unhide {shlex.quote(hidden.name)}"
    call.answer(hidden, plain(f"{hidden.name} is hidden; `{undo}` brings it back."))


@command(writes=True)
def unhide(call: Call, game: str | None = GAME) -> None:
    """Bring a hidden game back.

    Example: cardlog unhide first
    """
    listed = call.library.hide(game, hidden=False)
    call.answer(listed, plain(f"{listed.name} is listed."))


@command(writes=True)
def reindex(call: Call) -> None:
    """Rebuild the list of games from the events, and mend a damaged file.

    Example: cardlog reindex
    """
    call.library.reindex()
    count = sum(1 for _ in call.library.games(hidden=True))
    call.answer({"games": count}, f"Indexed {plural(count, 'game')}.")


@command()
def backup(
    call: Call,
    file: Path = argument("Where to put the copy.", default=..., readable=False),
    force: bool = FORCE,
) -> None:
    """Copy the whole database, even while it is in use.

    To restore it, delete any -wal and -shm files beside the database, and copy FILE over it.

    Example: cardlog backup games-backup.db
    """
    if str(file) == STDIN:
        raise InputError(
            "a backup cannot be printed", "Name a file, or use `cardlog export --all`."
        )
    count = replays.backup(call.library, file, overwrite=force)
    said = f"Backed up {plural(count, 'game')} to {file}."
    call.answer({"file": str(file), "games": count}, plain(said))
