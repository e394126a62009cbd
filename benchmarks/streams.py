"""What reads every game, beside `audit --all`; and `diff` as lines grow."""

import random
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from common import print_table, record, scratch, won_games

from cardlog.replays import Library, Position, audit, diff, export_to, import_games, read_log

ROUNDS = 3


def least(*jobs: Callable[[], object]) -> list[float]:
    """Each job's least CPU time. They take turns, so that noise falls on all alike."""
    spent: list[list[float]] = [[] for _ in jobs]
    for _ in range(ROUNDS):
        for job, times in zip(jobs, spent, strict=True):
            began = time.process_time()
            job()
            times.append(time.process_time() - began)
    return list(map(min, spent))


def to_and_fro(moves: int, seed: int) -> Position:
    chance, game = random.Random(seed), Library(":memory:").new("freecell", 1, cells=8)
    trips = (chance.choice(["ac ca", "bd db"]) for _ in range(moves // 2))
    return game.move("1a 2b", *trips).position


def main(folder: Path) -> None:
    (folder / "games.txt").write_text("".join(record(*game) for game in won_games()))
    with Library(folder / "games.db") as library:
        import_games(library, folder / "games.txt")
        jobs = {
            "audit": lambda: deque(audit(library=library), 0),
            "the feed": lambda: deque(read_log(library), 0),
            "export as CSV": lambda: export_to(library, folder / "all.csv", overwrite=True),
            "export as SQLite": lambda: export_to(library, folder / "all.sqlite", overwrite=True),
        }
        spent = least(*jobs.values())
    rows = [[job, f"{s:.2f} s", f"{s / spent[0]:.2f}"] for job, s in zip(jobs, spent, strict=True)]
    print_table([["Every game", "CPU time", "Times the audit"], *rows])
    short, long = ([to_and_fro(moves, seed) for seed in (1, 2)] for moves in (10_000, 100_000))
    quick, slow = least(lambda: diff(*short), lambda: diff(*long))
    print(f"diff: 10,000 moves {quick:.2f} s; 100,000 moves {slow:.2f} s; ratio {slow / quick:.1f}")


if __name__ == "__main__":
    with scratch() as made:
        main(Path(made))
