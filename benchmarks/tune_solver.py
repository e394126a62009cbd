"""Fit the compiled search's weights: `python benchmarks/tune_solver.py [--write] [SET ...]`.

Each set, such as `finding:freecell`, starts from the defaults in engine/solver/scoring.py. An
evolution strategy moves it by counts of positions and moves, never by time, so a run gives the
same weights again. They are compared with those in engine/solver/tuned.py, or written there.
"""

import math
import random
import sys
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from cardlog.engine import Board, deal
from cardlog.engine.solver import Budget, compiled, tuned
from cardlog.engine.solver.budget import OutOfBudgetError
from cardlog.engine.solver.scoring import Scoring

FIRST_DEAL = 1_000_001  # far above those that benchmarks/solver.py measures
PAIRS, SPREAD, PACE = 8, 0.4, 1.2
HEAVIEST = 20_000


class Plan(NamedTuple):
    rounds: int
    deals: int  # fresh ones for each round
    positions: int  # for each search
    cells: tuple[int | None, ...] = (None,)  # fewer cells make hard deals common


PLANS = {
    "finding:bakers-two-deck": Plan(70, 40, 3000, (8, 8, 7)),
    "finding:freecell": Plan(60, 80, 1000, (4, 4, 3)),
    "finding:bakers-game": Plan(30, 60, 1000),
    "finding:seahaven": Plan(30, 60, 1000),
    "shortening:bakers-two-deck": Plan(40, 10, 1500),
    "shortening:freecell": Plan(25, 10, 500),
    "shortening:bakers-game": Plan(20, 10, 500),
    "shortening:seahaven": Plan(20, 10, 500),
}

Loss = Callable[[Board, Scoring, int], float]


def effort(board: Board, weights: Scoring, positions: int) -> float:
    """The root lies between the mean, which one deal can decide, and the median."""
    budget = Budget(positions)
    try:
        line = compiled.find_line(board, budget, finding=weights)
    except OutOfBudgetError:
        return math.sqrt(2 * positions)
    # Judging two moves of a win takes about as long as searching one position.
    return math.sqrt(budget.spent + len(compiled.read_line(line or b"")) / 2)


def length(board: Board, weights: Scoring, positions: int) -> float:
    try:
        line = compiled.find_line(board, Budget(positions), positions, (), Scoring(), weights)
    except OutOfBudgetError:
        return 0
    return len(compiled.read_line(line or b""))


def tune(name: str) -> Scoring:
    kind, variant = name.split(":")
    plan, chance = PLANS[name], random.Random(name)
    loss: Loss = effort if kind == "finding" else length
    boards = (deal(variant, n, plan.cells[n % len(plan.cells)]) for n in count(FIRST_DEAL))
    # A weight moves in proportion to its size when it is large, and can cross zero when small.
    units = [default / 2 for default in Scoring()]
    point = [math.asinh(2.0)] * len(units)

    def weights(direction: list[float], distance: float) -> Scoring:
        moved = (x + distance * d for x, d in zip(point, direction, strict=True))
        values = (round(unit * math.sinh(x)) for unit, x in zip(units, moved, strict=True))
        return Scoring(*(max(-HEAVIEST, min(value, HEAVIEST)) for value in values))

    def total(candidate: Scoring, batch: list[Board]) -> float:
        return math.fsum(loss(board, candidate, plan.positions) for board in batch)

    for done in range(plan.rounds):
        batch = list(islice(boards, plan.deals))
        directions = [[chance.choice((-1.0, 1.0)) for _ in point] for _ in range(PAIRS)]
        gains = [
            total(weights(d, -SPREAD), batch) - total(weights(d, SPREAD), batch) for d in directions
        ]
        scale = math.sqrt(mean(gain**2 for gain in gains)) or 1
        stride = SPREAD * PACE * (1 - done / plan.rounds) / scale
        for at, column in enumerate(zip(*directions, strict=True)):
            point[at] += stride * mean(gain * d for gain, d in zip(gains, column, strict=True))
    return weights(point, 0)


def write(sets: dict[str, dict[str, Scoring]]) -> None:
    text = '"""Written by `python benchmarks/tune_solver.py --write`."""\n\n'
    text += "from .scoring import Scoring\n\n# fmt: off\n"
    for kind, variants in sets.items():
        text += f"{kind.upper()} = {{\n"
        for variant, weights in variants.items():
            fields = [f"{field}={value}," for field, value in weights._asdict().items()]
            rows = (" ".join(fields[at : at + 5]) for at in range(0, len(fields), 5))
            text += f'    "{variant}": Scoring(\n'
            text += "".join(f"        {row}\n" for row in rows) + "    ),\n"
        text += "}\n"
    Path(tuned.__file__).write_text(text)


if __name__ == "__main__":
    names = [word for word in sys.argv[1:] if word != "--write"] or list(PLANS)
    if unknown := set(names) - set(PLANS):
        sys.exit(f"no set {', '.join(unknown)}; choose from {', '.join(PLANS)}")
    if not compiled.IS_BUILT:
        sys.exit("the compiled kernel is not built")
    shipped = {"finding": dict(tuned.FINDING), "shortening": dict(tuned.SHORTENING)}
    for name in names:
        kind, variant = name.split(":")
        found = tune(name)
        print(f"{name}: {'as shipped' if found == shipped[kind][variant] else found}", flush=True)
        shipped[kind][variant] = found
        if "--write" in sys.argv:
            write(shipped)
