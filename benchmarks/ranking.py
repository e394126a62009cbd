"""Ranking 1,000 entries against auditing them. The target is at most twice as long.

Each entry is a file with a different win, by its own player. It takes a minute or two.
"""

import random
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median

from common import (
    CARDLOG,
    GAMES,
    VARIANT,
    WORK,
    in_new_process,
    print_table,
    record,
    scratch,
    time_commands,
)

from cardlog.engine import deal, legal_moves, play, write_move
from cardlog.engine.board import unordered
from cardlog.engine.solver import Budget, search
from cardlog.replays import audit, export, rank, read_game

DEALS, OPENING = (1, 2, 3), 3


def different_wins() -> list[tuple[int, list[str]]]:
    """The solver's wins after random openings, no two of which reach one position. Found once."""
    kept = WORK / "entries.txt"
    if not kept.exists():
        print(f"Finding {GAMES:,} different wins, once...", file=sys.stderr)
        chance, rows, reached = random.Random(1), [], set()
        for attempt in count():
            number = DEALS[attempt % len(DEALS)]
            board, words = deal(VARIANT, number), []
            for _ in range(OPENING):
                words.append(write_move(board, move := chance.choice(list(legal_moves(board)))))
                board = play(board, move)
            if unordered(board) in reached:
                continue
            reached.add(unordered(board))
            for move in (rest := search(board, Budget(5_000)).moves):
                words.append(write_move(board, move))
                board = play(board, move)
            rows += [f"{number} {' '.join(words)}\n"] if rest else []
            if len(rows) == GAMES:
                break
        kept.write_text("".join(rows))
    return [(int(n), moves) for n, *moves in map(str.split, kept.read_text().splitlines())]


def time_audit(folder: Path) -> float:
    began = time.perf_counter()
    won = sum(report.result == "won" for report in audit(folder))
    spent = time.perf_counter() - began
    assert won == GAMES
    return spent


def time_rank(folder: Path) -> float:
    began = time.perf_counter()
    standings = rank(folder, variant=VARIANT, deals=DEALS)
    spent = time.perf_counter() - began
    assert [(row.wins, row.entries[0].same_as) for row in standings] == [(1, ())] * GAMES
    return spent


def rows_for(kind: str, folder: Path, rounds: int) -> list[list[str]]:
    timed = [
        [in_new_process(job, folder) for job in (time_audit, time_rank)] for _ in range(rounds)
    ]
    calls = [median(times) for times in zip(*timed, strict=True)]
    conditions = ["--variant", VARIANT, *(f"--deal={number}" for number in DEALS)]
    commands = time_commands(
        [CARDLOG, "audit", str(folder)], [CARDLOG, "rank", str(folder), *conditions], rounds=rounds
    )
    return [
        [f"{kind}, {how}", f"{audited:.2f} s", f"{ranked:.2f} s", f"{ranked / audited:.2f}"]
        for how, (audited, ranked) in (("library", calls), ("command", commands))
    ]


def main() -> None:
    with scratch() as work:
        texts, logs = Path(work, "texts"), Path(work, "logs")
        texts.mkdir()
        logs.mkdir()
        wins = different_wins()
        for index, (number, moves) in enumerate(wins):
            (text := texts / f"{index}.txt").write_text(record(number, moves, f"player {index}"))
            (logs / f"{index}.cardlog").write_bytes(export(read_game(text)).encode())
        heads = [f"{GAMES:,} entries, {sum(len(moves) for _, moves in wins):,} moves"]
        rows = [*rows_for("Text records", texts, 3), *rows_for("Logs", logs, 1)]
        print_table([[*heads, "Audit", "Rank", "Ratio"], *rows])


if __name__ == "__main__":
    main()
