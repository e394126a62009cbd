"""Fit the compiled search's weights: `python benchmarks/tune_solver.py [--write] [SET ...]`.

Each set, such as `finding:freecell`, starts from round values, most of them the defaults in
engine/solver/scoring.py. An evolution strategy moves it by counts of positions and moves, never by
time, so a run gives the same weights again.
They are compared with those in engine/solver/tuned.py, or written there.
"""

import math
import random
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from cardlog.engine import Board, Move, deal
from cardlog.engine.solver import Budget, as_single_moves, compiled, search, tuned
from cardlog.engine.solver.budget import OutOfBudgetError
from cardlog.engine.solver.scoring import Guide, Scoring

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
    "shortening:bakers-two-deck": Plan(22, 3, 20_000),
    "shortening:freecell": Plan(25, 4, 8000),
    "shortening:bakers-game": Plan(15, 4, 4000),
    "shortening:seahaven": Plan(15, 4, 4000),
}
# In shortening, the blockers say much of what these would.
# fmt: off
SHORTENING_START = Scoring(
    card=20, pile=120, pile_rank=2, gap=120, gap_relief=4,
    over_ranks=2, over_suit=30, over_both=40, run_over_suit=10, burial=6,
    buries_holder=20, dig=24, dig_near=10, dig_next=6, cell=20,
    cell_rank=10, cell_wait=6, no_room=200, room_1=100, room_2=40,
    room_3=100, cell_dig=20, run_dig=10, uneven=4, stall=4,
)
# fmt: on

Weights = Scoring | tuple[Scoring, Guide]
Loss = Callable[[Board, Sequence[int], int], float]


def _both(values: Sequence[int]) -> tuple[Scoring, Guide]:
    split = len(Scoring._fields)
    return Scoring(*values[:split]), Guide(*values[split:])


def effort(board: Board, values: Sequence[int], positions: int) -> float:
    """The root lies between the mean, which one deal can decide, and the median."""
    budget = Budget(positions)
    try:
        line = compiled.find_line(board, budget, weights=Scoring(*values)).line
    except OutOfBudgetError:
        return math.sqrt(2 * positions)
    # Judging two moves of a win takes about as long as searching one position.
    return math.sqrt(budget.spent + len(compiled.read_line(line)) / 2)


@lru_cache(maxsize=64)
def _any_win(board: Board) -> list[Move]:
    return as_single_moves(board, search(board, Budget(20_000)).moves)


def length(board: Board, values: Sequence[int], positions: int) -> float:
    """Taken as a reciprocal, so that a search that finds nothing better does not decide a round."""
    if not (win := _any_win(board)):
        return 0
    line, _ = compiled.shorten(board, win, Budget(positions), prove=False, weights=_both(values))
    return -1 / (len(line) - 52 * board.rules.decks)


def tune(name: str) -> Weights:
    kind, variant = name.split(":")
    plan, chance, finding = PLANS[name], random.Random(name), kind == "finding"
    loss: Loss = effort if finding else length
    boards = (deal(variant, n, plan.cells[n % len(plan.cells)]) for n in count(FIRST_DEAL))
    # A weight moves in proportion to its size when it is large, and can cross zero when small.
    units = [start / 2 for start in (Scoring() if finding else (*SHORTENING_START, *Guide()))]
    point = [math.asinh(2.0)] * len(units)

    def weights(direction: list[float], distance: float) -> list[int]:
        moved = (x + distance * d for x, d in zip(point, direction, strict=True))
        values = (round(unit * math.sinh(x)) for unit, x in zip(units, moved, strict=True))
        return [max(-HEAVIEST, min(value, HEAVIEST)) for value in values]

    def gain(direction: list[float], batch: list[Board]) -> float:
        back, on = (
            math.fsum(loss(board, weights(direction, distance), plan.positions) for board in batch)
            for distance in (-SPREAD, SPREAD)
        )
        return back - on

    for done in range(plan.rounds):
        # Shortening is slow, so it has few deals; fresh ones for each direction even out the luck.
        shared = list(islice(boards, plan.deals)) if finding else []
        directions = [[chance.choice((-1.0, 1.0)) for _ in point] for _ in range(PAIRS)]
        gains = [gain(d, shared or list(islice(boards, plan.deals))) for d in directions]
        scale = math.sqrt(mean(each**2 for each in gains)) or 1
        stride = SPREAD * PACE * (1 - done / plan.rounds) / scale
        for at, column in enumerate(zip(*directions, strict=True)):
            point[at] += stride * mean(each * d for each, d in zip(gains, column, strict=True))
    return Scoring(*weights(point, 0)) if finding else _both(weights(point, 0))


def _spelled(weights: Scoring | Guide, indent: str) -> str:
    fields = [f"{field}={value}," for field, value in weights._asdict().items()]
    rows = (f"{indent}    {' '.join(fields[at : at + 5])}\n" for at in range(0, len(fields), 5))
    return f"{type(weights).__name__}(\n{''.join(rows)}{indent})"


def write(sets: dict[str, dict[str, Weights]]) -> None:
    text = '"""Written by `python benchmarks/tune_solver.py --write`."""\n\n'
    text += "from .scoring import Guide, Scoring\n\n# fmt: off\n"
    for kind, variants in sets.items():
        text += f"{kind.upper()} = {{\n"
        for variant, weights in variants.items():
            if isinstance(weights, Scoring):
                spelled = _spelled(weights, "    ")
            else:
                spelled = f"({', '.join(_spelled(part, '    ') for part in weights)})"
            text += f'    "{variant}": {spelled},\n'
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
