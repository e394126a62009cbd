"""Fit the search's weights: `python benchmarks/tune_solver.py [--write] [SET ...]`.

Each set, such as `finding:freecell`, starts from round values, most of them the defaults in
engine/solver/kernel/weights.py. An evolution strategy moves it by counts of positions and moves,
never by time, so a run gives the same weights again.
`--write` puts them in engine/solver/tuned.py; keep them only if they do better on other deals.
"""

import math
import random
import sys
import textwrap
from dataclasses import asdict
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from cardlog.engine import Board, Move, deal
from cardlog.engine.solver import Budget, as_single_moves, search, tuned
from cardlog.engine.solver.budget import OutOfBudgetError
from cardlog.engine.solver.kernels import load

KERNEL = load("compiled")
FIRST_DEAL = 1_000_001  # far above those that benchmarks/solver.py measures
PAIRS, SPREAD, PACE = 8, 0.3, 0.9
HEAVIEST = 20_000


class Plan(NamedTuple):
    rounds: int
    deals: int  # fresh ones for each round
    positions: int  # for each search
    cells: tuple[int | None, ...] = (None,)  # fewer cells make hard deals common


PLANS = {
    "finding:bakers-two-deck": Plan(200, 100, 4000, (8, 8, 7)),
    "finding:freecell": Plan(200, 200, 1000, (4, 4, 4, 3)),
    "finding:bakers-game": Plan(60, 100, 1000),
    "finding:seahaven": Plan(60, 100, 1000),
    "shortening:bakers-two-deck": Plan(100, 6, 8000),
    "shortening:freecell": Plan(60, 6, 4000),
    "shortening:bakers-game": Plan(30, 6, 2000),
    "shortening:seahaven": Plan(30, 6, 2000),
}
DEFAULTS = asdict(KERNEL.Weights())
NAMES = list(DEFAULTS)
# In shortening, the blockers say much of what the first of these would.
# fmt: off
STARTS = {
    "finding": {name: DEFAULTS[name] for name in NAMES[: NAMES.index("blocker")]},
    "shortening": dict(  # noqa: C408
        card=20, pile=120, pile_rank=2, gap=120, gap_relief=4,
        over_ranks=2, over_suit=30, over_both=40, run_over_suit=10, burial=6,
        buries_holder=20, dig=24, dig_near=10, dig_next=6, cell=20,
        cell_rank=10, cell_wait=6, no_room=200, room_1=100, room_2=40,
        room_3=100, cell_dig=20, run_dig=10, uneven=4, stall=4,
    ) | {name: DEFAULTS[name] for name in NAMES[NAMES.index("blocker") :]},
}
# fmt: on

Weights = dict[str, int]


def effort(board: Board, weights: Weights, positions: int) -> float:
    """The power lies between the mean, which one deal can decide, and the median."""
    budget = Budget(positions)
    finder = KERNEL.BestFirst(board, KERNEL.Weights(**weights), budget)
    try:
        moves = len(finder.line()) if finder.run() else 0
    except OutOfBudgetError:
        return (2 * positions) ** 0.7
    # Judging two moves of a win takes about as long as searching one position.
    return (budget.spent + moves / 2) ** 0.7


@lru_cache(maxsize=64)
def _any_win(board: Board) -> list[Move]:
    return as_single_moves(board, search(board, Budget(20_000)).moves)


def length(board: Board, weights: Weights, positions: int) -> float:
    """A logarithm, so that a search that finds nothing better does not decide a round."""
    if not (win := _any_win(board)):
        return 0
    line, _ = KERNEL.Beam(board, win, KERNEL.Weights(**weights), Budget(positions), ()).run(False)
    return math.log(len(line) - 52 * board.rules.decks)


def tune(name: str) -> Weights:
    kind, variant = name.split(":")
    plan, chance, start = PLANS[name], random.Random(name), STARTS[kind]
    loss = effort if kind == "finding" else length
    boards = (deal(variant, n, plan.cells[n % len(plan.cells)]) for n in count(FIRST_DEAL))
    # A weight moves in proportion to its size when it is large, and can cross zero when small.
    point = [math.asinh(2.0)] * len(start)

    def weights(direction: list[float], distance: float) -> Weights:
        moved = zip(start, point, direction, strict=True)
        values = {key: start[key] / 2 * math.sinh(x + distance * d) for key, x, d in moved}
        return {key: max(-HEAVIEST, min(round(value), HEAVIEST)) for key, value in values.items()}

    def gain(direction: list[float]) -> float:
        """Fresh deals for each direction even out the luck."""
        back, on = weights(direction, -SPREAD), weights(direction, SPREAD)
        batch = islice(boards, plan.deals)
        return math.fsum(loss(b, back, plan.positions) - loss(b, on, plan.positions) for b in batch)

    for done in range(plan.rounds):
        directions = [[chance.choice((-1.0, 1.0)) for _ in point] for _ in range(PAIRS)]
        gains = list(map(gain, directions))
        scale = math.sqrt(mean(each**2 for each in gains)) or 1
        stride = SPREAD * PACE * (1 - done / plan.rounds) / scale
        for at, column in enumerate(zip(*directions, strict=True)):
            point[at] += stride * mean(each * d for each, d in zip(gains, column, strict=True))
    return weights(point, 0)


def write(sets: dict[str, dict[str, Weights]]) -> None:
    text = '"""Written by `python benchmarks/tune_solver.py --write`."""\n\n'
    text += "# ruff: noqa: C408\n# fmt: off\n"
    for kind, variants in sets.items():
        text += f"{kind.upper()} = {{\n"
        for variant, weights in variants.items():
            fields = " ".join(f"{field}={value}," for field, value in weights.items())
            rows = textwrap.indent(textwrap.fill(fields, 92), " " * 8)
            text += f'    "{variant}": dict(\n{rows}\n    ),\n'
        text += "}\n"
    Path(tuned.__file__).write_text(text)


if __name__ == "__main__":
    names = [word for word in sys.argv[1:] if word != "--write"] or list(PLANS)
    if unknown := set(names) - set(PLANS):
        sys.exit(f"no set {', '.join(unknown)}; choose from {', '.join(PLANS)}")
    shipped = {"finding": dict(tuned.FINDING), "shortening": dict(tuned.SHORTENING)}
    for name in names:
        kind, variant = name.split(":")
        found = tune(name)
        print(f"{name}: {found}", flush=True)
        shipped[kind][variant] = found
        if "--write" in sys.argv:
            write(shipped)
