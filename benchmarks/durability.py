"""Eight writers on one database, killed at random 500 times. No acknowledged event may be lost."""

import multiprocessing
import os
import random
import sys
import time
from collections import Counter
from itertools import count
from pathlib import Path

from common import scratch

from cardlog.events import Noted
from cardlog.replays import Library, audit

WRITERS, KILLS, GAMES = 8, 500, 3
# Longer than sqlite-utils' own batches of 100, so that half a batch would show.
BATCH = ["ab", "ba"] * 75


def write(path: Path, receipts: Path, seed: int) -> None:
    """Append for ever, and after each commit write down what was acknowledged."""
    chance = random.Random(seed)
    out = os.open(receipts / str(seed), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    with Library(path) as library:
        game = library.game(f"game{seed % GAMES}")
        for turn in count():
            if chance.random() < 0.05:
                receipt = f"moves {game.move(*BATCH).position.at}"
            else:
                game.note(f"{seed}-{turn}")
                receipt = f"note {seed}-{turn}"
            os.write(out, f"{game.name} {receipt}\n".encode())
            time.sleep(chance.uniform(0, 0.004))


def main(folder: Path) -> int:
    path, receipts = folder / "games.db", folder / "receipts"
    receipts.mkdir()
    with Library(path) as library:
        for number in range(GAMES):
            library.new("freecell", 1, name=f"game{number}").move("1a")

    chance, seeds, began = random.Random(1), count(), time.perf_counter()

    def start() -> multiprocessing.Process:
        writer = multiprocessing.Process(target=write, args=(path, receipts, next(seeds)))
        writer.start()
        return writer

    writers, failed = [start() for _ in range(WRITERS)], 0
    for kill in range(KILLS):
        time.sleep(chance.uniform(0.02, 0.2))
        victim = writers.pop(chance.randrange(len(writers)))
        failed += not victim.is_alive()
        victim.kill()
        victim.join()
        if kill < KILLS - WRITERS:
            writers.append(start())

    acknowledged = [
        line.split() for file in receipts.iterdir() for line in file.read_text().splitlines()
    ]
    with Library(path) as library:
        reports = list(audit(library=library))
        games = {f"game{number}": library.game(f"game{number}") for number in range(GAMES)}
        stored = {
            (name, "note", event.text)
            for name, game in games.items()
            for event in game.events
            if isinstance(event, Noted)
        }
    stored |= {
        (r.source, "moves", str(at)) for r in reports for at in range(1, r.moves + 1, len(BATCH))
    }
    times = Counter(map(tuple, acknowledged))
    faults = {
        "acknowledged writes lost": sum(times[receipt] - (receipt in stored) for receipt in times),
        "half batches": sum(report.moves % len(BATCH) != 1 for report in reports),
        "games that fail an audit": sum(bool(r.fault or r.warnings) for r in reports),
        "writers that failed by themselves": failed,
    }
    events = sum(len(game.events) for game in games.values())
    print(f"{WRITERS} writers, {KILLS} kills, {time.perf_counter() - began:.0f} s")
    print(f"{len(acknowledged):,} acknowledged writes, {events:,} events")
    for what, number in faults.items():
        print(f"{what}: {number}")
    return any(faults.values())


if __name__ == "__main__":
    with scratch() as made:
        sys.exit(main(Path(made)))
