"""What the benchmarks share: real games, fresh processes, and tables."""

import gc
import multiprocessing
import platform
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from cardlog.engine import deal, play, write_move
from cardlog.engine.solver import Budget, search

T = TypeVar("T")

VARIANT = "bakers-two-deck"
GAMES, TURN = 1000, 20
# Inside the checkout, because the system's temporary folder may be in memory.
WORK = Path(__file__).parent.parent / "build" / "bench"
CARDLOG = str(Path(sys.executable).with_name("cardlog"))


def scratch() -> TemporaryDirectory[str]:
    WORK.mkdir(parents=True, exist_ok=True)
    return TemporaryDirectory(dir=WORK)


def _win(number: int) -> str:
    board, words = deal(VARIANT, number), []
    for move in search(board, Budget(50_000)).moves:
        words.append(write_move(board, move))
        board = play(board, move)
    return " ".join(words)


def won_games() -> list[tuple[int, list[str]]]:
    """The solver's wins of a thousand different deals, found once and kept."""
    kept = WORK / "wins.txt"
    if not kept.exists():
        print(f"Solving {GAMES:,} deals, once...", file=sys.stderr)
        found = (f"{number} {moves}\n" for number in count(1) if (moves := _win(number)))
        WORK.mkdir(parents=True, exist_ok=True)
        kept.write_text("".join(islice(found, GAMES)))
    return [
        (int(number), moves) for number, *moves in map(str.split, kept.read_text().splitlines())
    ]


def record(number: int, moves: Sequence[str], player: str = "bench") -> str:
    lines = (" ".join(moves[at : at + 20]) for at in range(0, len(moves), 20))
    return f"Variant: {VARIANT}\nDeal: {number}\nPlayer: {player}\n\n" + "\n".join(lines) + "\n\n"


def in_new_process(work: Callable[..., T], *arguments: Any) -> T:
    """So that no measurement finds a cache that an earlier one has warmed."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def take_turns(*jobs: tuple[Any, ...]) -> list[tuple[float, list[Any]]]:
    """Each job's wall time and what it yielded. A job is a generator function and its arguments.

    They alternate every few items, because a machine's speed drifts from second to second.
    """
    running = {number: work(*arguments) for number, (work, *arguments) in enumerate(jobs)}
    # Else the garbage collector's passes over the inputs would be charged to whoever set them off.
    gc.freeze()
    spent, results = [0.0] * len(jobs), [[] for _ in jobs]
    while running:
        for number, items in list(running.items()):
            began = time.perf_counter()
            turn = list(islice(items, TURN))
            spent[number] += time.perf_counter() - began
            results[number] += turn
            if len(turn) < TURN:
                del running[number]
    return list(zip(spent, results, strict=True))


def time_commands(*commands: Sequence[str], rounds: int) -> list[float]:
    """Each command's mean wall time. They take turns, so that noise falls on all alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, spent in zip(commands, times, strict=True):
            began = time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            spent.append(time.perf_counter() - began)
    return list(map(mean, times))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """As Markdown, ready for docs/performance.md."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in (rows[0], ["-" * width for width in widths], *rows[1:]):
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |")
    print(
        f"\nPython {platform.python_version()}, SQLite {sqlite3.sqlite_version},"
        f" {multiprocessing.cpu_count()} cores, {platform.system()} {platform.machine()}\n"
    )
