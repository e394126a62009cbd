"""`cardlog batch` against a process for each move, and its memory over many requests.

Run: python benchmarks/batch.py [REQUESTS]. Memory is read from /proc, so that part needs Linux.
"""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from statistics import median

from common import CARDLOG, print_table, scratch

from cardlog.replays import bundled_games, read_game

TARGET = 100
BATCH_ROUNDS = 5

Request = Sequence[str]


def whole_game() -> list[Request]:
    """The requests that deal and play the bundled win of Baker's Two-Deck, move by move."""
    game = read_game(bundled_games()["bakers-two-deck-win"])
    moves = [["move", step.notation] for step in game.position().steps(1)]
    return [["new", game.start.variant, "--deal", str(game.start.deal)], *moves]


@contextmanager
def batch(db: Path) -> Iterator[tuple[Callable[[Request], dict], int]]:
    """A function that sends a request and waits for its answer, and the batch's process id."""
    command = [CARDLOG, "batch", "--db", str(db)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(request: Request) -> dict:
            process.stdin.write(json.dumps(request).encode() + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        yield ask, process.pid


def by_batch(db: Path, requests: Sequence[Request]) -> dict:
    with batch(db) as (ask, _):
        return [ask(request) for request in requests][-1]["rows"][0]


def by_processes(db: Path, requests: Sequence[Request]) -> dict:
    for request in requests:
        command = [CARDLOG, *request, "--json", "--db", str(db)]
        printed = subprocess.run(command, check=True, capture_output=True).stdout
    return json.loads(printed)


def timed(play: Callable[..., dict], db: Path, requests: Sequence[Request]) -> tuple[float, float]:
    """The wall time and cardlog's CPU time for a whole game, with starting and ending."""

    def clocks() -> tuple[float, float]:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), used.ru_utime + used.ru_stime

    before = clocks()
    assert play(db, requests)["status"] == "won"
    wall, cpu = (now - then for now, then in zip(clocks(), before, strict=True))
    return wall, cpu


def speed(folder: Path) -> None:
    requests = whole_game()
    slow = timed(by_processes, folder / "processes.db", requests)
    rounds = [timed(by_batch, folder / f"batch-{n}.db", requests) for n in range(BATCH_ROUNDS)]
    quick = [median(times) for times in zip(*rounds, strict=True)]
    rows = [[f"{len(requests) - 1} moves", "a process for each", "`batch`", "ratio", "met"]]
    for clock, theirs, ours in zip(("wall time", "CPU time"), slow, quick, strict=True):
        met = "yes" if theirs / ours >= TARGET else "NO"
        rows.append([clock, f"{theirs:.1f} s", f"{ours:.2f} s", f"{theirs / ours:.0f}", met])
    print_table(rows)


def traffic() -> Iterator[tuple[Request, int]]:
    """Game after game, with looks and refusals among the moves, and each one's exit status."""
    new, *moves = whole_game()
    for number in count():
        yield [*new, "--name", f"game-{number}"], 0
        for move in moves:
            yield from ((move, 0), (["show"], 0), (["move", "nonsense"], 2))


def memory(folder: Path, total: int) -> None:
    rows = [["requests", "resident memory"]]
    with batch(folder / "memory.db") as (ask, pid):
        for done, (request, status) in enumerate(islice(traffic(), total), 1):
            assert ask(request)["exit"] == status
            if done % (total // 5) == 0:
                pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
                rows.append([f"{done:,}", f"{pages * resource.getpagesize() / 1e6:.1f} MB"])
    print_table(rows)


if __name__ == "__main__":
    with scratch() as name:
        speed(Path(name))
        memory(Path(name), int(sys.argv[1]) if sys.argv[1:] else 100_000)
