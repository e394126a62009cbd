"""Sixteen writers on one database, killed at random 5,000 times, while it is backed up.

No acknowledged event may be missing from the file, or from a backup that began after it.
For a shorter run, give the number of kills.
"""

import multiprocessing
import os
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from itertools import count
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Event
from pathlib import Path

from common import CARDLOG, scratch

from cardlog.events import Noted
from cardlog.replays import Library, audit

WRITERS, KILLS, GAMES = 16, 5000, 8
# Longer than sqlite-utils' own batches of 100, so that half a batch would show.
BATCH = ["ab", "ba"] * 75

Receipts = Counter[tuple[str, ...]]


def write(path: Path, receipts: Path, seed: int) -> None:
    """Append for ever, and after each commit write down what was acknowledged."""
    chance = random.Random(seed)
    out = os.open(receipts / str(seed), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    with Library(path) as library:
        game = library.game(f"game{seed % GAMES}")
        for turn in count():
            if chance.random() < 0.01:
                receipt = f"moves {game.move(*BATCH).position.at}"
            else:
                game.note(f"{seed}-{turn}")
                receipt = f"note {seed}-{turn}"
            os.write(out, f"{game.name} {receipt}\n".encode())
            time.sleep(chance.uniform(0, 0.02))


def read_receipts(receipts: Path) -> Receipts:
    lines = (line for file in receipts.iterdir() for line in file.read_text().split("\n")[:-1])
    return Counter(tuple(line.split()) for line in lines)


def faults_in(path: Path, acknowledged: Receipts) -> dict[str, int]:
    with Library(path, readonly=True) as library:
        reports = list(audit(library=library))
    stored = {
        (report.source, "note", event.text)
        for report in reports
        if not report.fault
        for event in report.game().events
        if isinstance(event, Noted)
    }
    stored |= {
        (r.source, "moves", str(at)) for r in reports for at in range(1, r.moves + 1, len(BATCH))
    }
    return {
        "acknowledged writes lost": sum(n - (one in stored) for one, n in acknowledged.items()),
        "half batches": sum(report.moves % len(BATCH) != 1 for report in reports),
        "games that fail an audit": sum(bool(r.fault or r.warnings) for r in reports),
    }


def back_up(path: Path, receipts: Path, stop: Event, results: Connection) -> None:
    """Make and check one backup after another, and then send whether each was good."""
    copy, good = path.with_name("backup.db"), []
    while not stop.is_set():
        acknowledged = read_receipts(receipts)
        command = [CARDLOG, "backup", copy, "--force", "--db", path]
        made = subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 0
        good.append(made and not any(faults_in(copy, acknowledged).values()))
    results.send(good)


def main(folder: Path, kills: int) -> int:
    path, receipts = folder / "games.db", folder / "receipts"
    receipts.mkdir()
    with Library(path) as library:
        for number in range(GAMES):
            library.new("freecell", 1, name=f"game{number}").move("1a")

    chance, seeds, began = random.Random(1), count(), time.perf_counter()
    stop, (results, sender) = multiprocessing.Event(), multiprocessing.Pipe(duplex=False)
    backups = multiprocessing.Process(target=back_up, args=(path, receipts, stop, sender))
    backups.start()
    sender.close()

    def start() -> multiprocessing.Process:
        writer = multiprocessing.Process(target=write, args=(path, receipts, next(seeds)))
        writer.start()
        return writer

    writers, failed = [start() for _ in range(WRITERS)], 0
    for kill in range(kills):
        time.sleep(chance.uniform(0.02, 0.16))
        victim = writers.pop(chance.randrange(len(writers)))
        failed += not victim.is_alive()
        victim.kill()
        victim.join()
        if kill < kills - WRITERS:
            writers.append(start())
    stop.set()
    good = results.recv()
    backups.join()

    # After any command, the file must be whole without its side files.
    subprocess.run([CARDLOG, "list", "--db", path], check=True, stdout=subprocess.DEVNULL)
    acknowledged = read_receipts(receipts)
    faults = faults_in(Path(shutil.copy(path, folder / "alone.db")), acknowledged) | {
        "writers that failed by themselves": failed,
        "backups that failed, lacked a write or failed an audit": good.count(False),
        "side files left": len(list(folder.glob("games.db-*"))),
    }
    # Some writers are killed before their first write, while they load a game or wait for the lock.
    wrote = sum(file.stat().st_size > 0 for file in receipts.iterdir())
    print(f"{WRITERS} writers, {kills:,} kills, {time.perf_counter() - began:.0f} s")
    print(f"{acknowledged.total():,} acknowledged writes, from {wrote:,} of the killed writers")
    print(f"{len(good):,} backups")
    for what, number in faults.items():
        print(f"{what}: {number}")
    return any(faults.values())


if __name__ == "__main__":
    with scratch() as made:
        sys.exit(main(Path(made), int(sys.argv[1]) if sys.argv[1:] else KILLS))
