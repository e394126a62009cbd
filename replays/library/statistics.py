"""A player's record, variant by variant."""

from collections.abc import Iterable, Iterator

import attrs

from ...engine import VARIANTS, Status
from ...engine.house_rules import HouseRules, write_house_rules
from ...events.opening import read_house_rules
from ...events.storage import Summary

# Puts totals in order: by variant, its usual cells first, and then by house rules.
_Key = tuple[int, int, str]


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


def stats(
    games: Iterable[Summary], *, cells: int | None = None, house_rules: HouseRules | None = None
) -> list[Stats]:
    """Totals for each variant that has been played, by the `result` of each game that is `yours`.

    With `cells` or `house_rules`, only the games that have them count.
    """
    totals = dict(_running_totals(games, cells, house_rules))
    return [totals[key] for key in sorted(totals)]


def stats_with_history(games: Iterable[Summary]) -> list[tuple[Stats, list[float]]]:
    """The same totals, each with its `win_rate` as it stood after every win and loss."""
    totals: dict[_Key, Stats] = {}
    rates: dict[_Key, list[float]] = {}
    for key, total in _running_totals(games):
        totals[key], so_far = total, rates.setdefault(key, [])
        if total.win_rate is not None and total.wins + total.losses > len(so_far):
            so_far.append(total.win_rate)
    return [(totals[key], rates[key]) for key in sorted(totals)]


def _running_totals(
    games: Iterable[Summary], cells: int | None = None, house_rules: HouseRules | None = None
) -> Iterator[tuple[_Key, Stats]]:
    """After each game that counts: a key that orders its variant and rules, and their totals."""
    wanted = read_house_rules(write_house_rules(house_rules or {})).items()
    totals: dict[_Key, Stats] = {}
    for game in games:
        counts = cells in (None, game.cells) and wanted <= game.house_rules.items()
        if counts and game.yours and game.variant and game.variant in VARIANTS:
            other_cells = (
                -1 if game.cells == VARIANTS[game.variant].rules.cells else game.cells or 0
            )
            key = (
                list(VARIANTS).index(game.variant),
                other_cells,
                write_house_rules(game.house_rules),
            )
            old = totals.get(key) or Stats(
                game.variant, house_rules=game.house_rules, cells=game.cells
            )
            totals[key] = _with_game(old, game)
            yield key, totals[key]


def _with_game(old: Stats, game: Summary) -> Stats:
    won, lost = (
        game.result == Status.WON and not (game.mid_game or game.borrowed),
        game.result == Status.LOST,
    )
    streak = 0 if lost and not game.mid_game else old.streak + won
    wins, losses, reviewed, over_par = old.wins + won, old.losses + lost, old.reviewed, old.over_par
    if won and game.over_par is not None:
        total = round((over_par or 0) * reviewed) + game.over_par
        reviewed, over_par = reviewed + 1, total / (reviewed + 1)
    if game.seconds is not None:
        old = _with_time(old, game.seconds, won)
    return attrs.evolve(
        old,
        games=old.games + 1,
        wins=wins,
        losses=losses,
        win_rate=wins / (wins + losses) if wins + losses else None,
        over_par=over_par,
        reviewed=reviewed,
        streak=streak,
        best_streak=max(old.best_streak, streak),
        moves=old.moves + game.moves,
        undos=old.undos + game.undos,
        takebacks=old.takebacks + game.takebacks,
        hints=old.hints + game.hints,
    )


def _with_time(old: Stats, seconds: int, won: bool) -> Stats:
    old = attrs.evolve(old, seconds=(old.seconds or 0) + seconds)
    if not won:
        return old
    mean = (round((old.mean_seconds or 0) * old.timed) + seconds) / (old.timed + 1)
    best = seconds if old.best_seconds is None else min(seconds, old.best_seconds)
    return attrs.evolve(old, mean_seconds=mean, best_seconds=best, timed=old.timed + 1)
