"""Refine the solver's weights: `python benchmarks/tune_solver.py [ROUNDS]`.

An evolution strategy, starting from the shipped weights, on Baker's Two-Deck deals that those find
hard. It counts positions, not time, so a run is repeatable. The result is noisy: before copying it
to engine/solver/weights.py, compare the two means printed at the end, which are from fresh deals.
"""

import math
import random
import sys
from collections.abc import Iterable
from itertools import count, islice
from statistics import mean

import attrs

from cardlog.engine import deal
from cardlog.engine.solver import Budget, search
from cardlog.engine.solver.weights import Weights

FIRST_DEAL = 100_001  # far above those that benchmarks/solver.py measures
HARD, CAP = 1000, 6000
TRIALS, DEALS_A_TRIAL, SPREAD, PACE = 8, 8, 0.2, 0.7


def positions(weights: Iterable[float], number: int, cap: int) -> int:
    board = deal("bakers-two-deck", number)
    return search(board, Budget(cap), weights=Weights(*map(round, weights))).positions


def tune(start: list[float], rounds: int) -> list[float]:
    chance, weights = random.Random(1), start
    hard = (number for number in count(FIRST_DEAL) if positions(start, number, HARD) == HARD)

    def moved(direction: list[float], distance: float) -> list[float]:
        return [w * math.exp(distance * d) for w, d in zip(weights, direction, strict=True)]

    def effort(candidate: list[float], deals: list[int]) -> float:
        return sum(math.log(100 + positions(candidate, number, CAP)) for number in deals)

    for _ in range(rounds):
        deals = list(islice(hard, DEALS_A_TRIAL))
        directions = [[chance.gauss() for _ in start] for _ in range(TRIALS)]
        gains = [
            effort(moved(d, -SPREAD), deals) - effort(moved(d, SPREAD), deals) for d in directions
        ]
        scale = math.sqrt(mean(gain**2 for gain in gains)) or 1
        step = [
            mean(gain * d for gain, d in zip(gains, column, strict=True)) / scale
            for column in zip(*directions, strict=True)
        ]
        weights = moved(step, SPREAD * PACE)
        print(Weights(*map(round, weights)), flush=True)
    return weights


if __name__ == "__main__":
    shipped = list(attrs.astuple(Weights()))
    tuned = tune(shipped, int(sys.argv[1]) if sys.argv[1:] else 100)
    for label, candidate in (("shipped", shipped), ("tuned", tuned)):
        spent = mean(positions(candidate, number, 50_000) for number in range(20_001, 20_501))
        print(f"{label}: {spent:.0f} positions a deal")
