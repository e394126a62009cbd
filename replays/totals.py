"""A player's record, variant by variant."""

from collections.abc import Iterable

import attrs

from ..engine import VARIANTS, Status
from ..events.storage.catalog import Summary


@attrs.frozen
class Stats:
    """Totals for one variant. Streaks count finished games, in the order they were added."""

    variant: str
    games: int = 0
    wins: int = 0
    losses: int = 0
    streak: int = 0
    best_streak: int = 0
    moves: int = 0
    undos: int = 0


def stats(games: Iterable[Summary]) -> list[Stats]:
    """Totals for each variant that has been played."""
    totals = {variant: Stats(variant) for variant in VARIANTS}
    for game in games:
        if old := totals.get(game.variant or ""):
            won, lost = game.status == Status.WON, game.status == Status.LOST
            streak = 0 if lost else old.streak + won
            totals[old.variant] = Stats(
                old.variant,
                old.games + 1,
                old.wins + won,
                old.losses + lost,
                streak,
                max(old.best_streak, streak),
                old.moves + game.moves,
                old.undos + game.undos,
            )
    return [total for total in totals.values() if total.games]
