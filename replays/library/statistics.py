"""A player's record, variant by variant."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

import attrs

from ...engine import VARIANTS, Status
from ...engine.arguments import explains_arguments
from ...engine.house_rules import HouseRules, write_house_rules
from ...events.opening import read_house_rules
from ...events.storage import Summary


@attrs.frozen
class Stats:
    """Totals for one variant with the same `cells` and house rules.

    Streaks count finished games, in the order they were added. A game that began mid-way, or
    was won with borrowed moves, is no win, and neither extends a streak nor ends one.

    `win_rate` is the share of wins among wins and losses. `over_par` is the mean, in single moves,
    of the wins that have been `reviewed`. `seconds` is the time played; `mean_seconds` and
    `best_seconds` are those of the wins that were `timed`. Each is None with nothing to go by.
    """

    variant: str
    games: int = 0
    wins: int = 0
    losses: int = 0
    streak: int = 0
    best_streak: int = 0
    moves: int = 0
    undos: int = 0
    takebacks: int = 0
    hints: int = 0
    house_rules: HouseRules = attrs.field(factory=dict, hash=False)
    win_rate: float | None = None
    over_par: float | None = None
    reviewed: int = 0
    cells: int | None = None
    seconds: int | None = None
    mean_seconds: float | None = None
    best_seconds: int | None = None
    timed: int = 0


@explains_arguments
def stats(
    games: Iterable[Summary], *, cells: int | None = None, house_rules: HouseRules | None = None
) -> list[Stats]:
    """Totals for each variant that has been played, by the `result` of each game that is `yours`.

    With `cells` or `house_rules`, only the games that have them count.
    """
    wanted = read_house_rules(write_house_rules(house_rules or {})).items()
    games = (g for g in games if cells in (None, g.cells) and wanted <= g.house_rules.items())
    return [_totals(alike) for alike in _by_rules(games)]


def stats_with_history(games: Iterable[Summary]) -> list[tuple[Stats, list[float]]]:
    """The same totals, each with its `win_rate` as it stood after every win and loss."""
    return [(_totals(alike), _win_rates(alike)) for alike in _by_rules(games)]


def _by_rules(games: Iterable[Summary]) -> list[list[Summary]]:
    """Your games, grouped and ordered by variant, by cells (the usual first) and by house rules."""
    groups = defaultdict(list)
    for game in games:
        if game.yours and (variant := VARIANTS.get(game.variant or "")):
            order = list(VARIANTS).index(variant.name)
            cells = -1 if game.cells == variant.rules.cells else game.cells or 0
            groups[order, cells, write_house_rules(game.house_rules)].append(game)
    return [groups[key] for key in sorted(groups)]


def _is_win(game: Summary) -> bool:
    return game.result == Status.WON and not (game.mid_game or game.borrowed)


def _win_rates(games: list[Summary]) -> list[float]:
    outcomes = (_is_win(game) for game in games if _is_win(game) or game.result == Status.LOST)
    return [wins / finished for finished, wins in enumerate(accumulate(outcomes), 1)]


def _totals(games: list[Summary]) -> Stats:
    wins, rates, streaks = list(filter(_is_win, games)), _win_rates(games), [0]
    for game in games:
        ends_it = game.result == Status.LOST and not game.mid_game
        streaks.append(0 if ends_it else streaks[-1] + _is_win(game))
    over_par = [win.over_par for win in wins if win.over_par is not None]
    times = [game.seconds for game in games if game.seconds is not None]
    win_times = [win.seconds for win in wins if win.seconds is not None]
    return Stats(
        variant=games[0].variant or "",
        cells=games[0].cells,
        house_rules=games[0].house_rules,
        games=len(games),
        wins=len(wins),
        losses=len(rates) - len(wins),
        win_rate=rates[-1] if rates else None,
        streak=streaks[-1],
        best_streak=max(streaks),
        moves=sum(game.moves for game in games),
        undos=sum(game.undos for game in games),
        takebacks=sum(game.takebacks for game in games),
        hints=sum(game.hints for game in games),
        over_par=sum(over_par) / len(over_par) if over_par else None,
        reviewed=len(over_par),
        seconds=sum(times) if times else None,
        mean_seconds=sum(win_times) / len(win_times) if win_times else None,
        best_seconds=min(win_times, default=None),
        timed=len(win_times),
    )
