"""The solver's figures: `python benchmarks/solver.py [SECTION ...]`, by default all of them.

Each section runs in one process. `two-deck` needs fc-solve. No deal here was used for tuning.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from cardlog.engine import Board, deal, play
from cardlog.replays import Verdict, hint, solve
from cardlog.replays.solving.pick_deal import listed_deals
from cardlog.replays.solving.survey import survey

KNOWN = json.loads((Path(__file__).parents[1] / "tests/cases/verdicts.json").read_text())
SECONDS = 5
FC_SOLVE = (
    "fc-solve -l lg --decks-num 2 --stacks-num 10 --freecells-num 8"
    " --sequences-are-built-by suit -m -snx"
)


class Watch:
    """Adds up wall and CPU time, that of child processes too."""

    def __init__(self) -> None:
        self.wall = self.cpu = 0.0

    def __enter__(self) -> None:
        self.wall -= time.perf_counter()
        self.cpu -= self._cpu()

    def __exit__(self, *exception: object) -> None:
        self.wall += time.perf_counter()
        self.cpu += self._cpu()

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f} s of CPU)"

    @staticmethod
    def _cpu() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime


def _verdict(variant: str, number: int) -> Verdict:
    return next(survey(variant, number, number, seconds=SECONDS, jobs=1)).verdict


def _fc_solve(board: Board, watch: Watch) -> int | None:
    """The length of fc-solve's win, if it finds one in time."""
    text = "".join(f": {' '.join(pile)}\n" for pile in board.piles)
    try:
        with watch:
            out = subprocess.run(
                FC_SOLVE.split(), input=text, text=True, capture_output=True, timeout=SECONDS
            ).stdout
    except subprocess.TimeoutExpired:
        return None
    moves, won, _ = out.partition("This game is solveable")
    return len(moves.split()) - 1 if won else None  # the first word is a rule of dashes


def two_deck() -> None:
    searching, solving, theirs = Watch(), Watch(), Watch()
    lengths, their_lengths, wins = [], [], 0
    for number in range(1, 301):
        board = deal("bakers-two-deck", number)
        if shutil.which("fc-solve") and (length := _fc_solve(board, theirs)):
            their_lengths.append(length)
        with searching:
            wins += _verdict("bakers-two-deck", number) is Verdict.WINNABLE
        with solving:
            if moves := solve(board, SECONDS).moves:
                lengths.append(len(moves))
    print(f"Baker's Two-Deck 1-300: {wins} won within {SECONDS} s each; search {searching}")
    print(f"  solve: median {median(lengths):g} moves, {solving}")
    print(f"  of which shortening: {solving.cpu - searching.cpu:.2f} s of CPU")
    if not their_lengths:
        print("  fc-solve is not installed")
        return
    print(f"  fc-solve: {len(their_lengths)} won, median {median(their_lengths):g} moves, {theirs}")
    print(
        f"  search / fc-solve: {searching.wall / theirs.wall:.1f} by the clock,"
        f" {searching.cpu / theirs.cpu:.1f} by CPU;"
        f" lines {1 - median(lengths) / median(their_lengths):.0%} shorter"
    )


def doublet() -> None:
    watch, deals = Watch(), 1_000_000
    with watch:
        rows = survey("doublet-cell", 1, deals, jobs=1)
        open_deals = {number: v for number, v in rows if v is not Verdict.UNWINNABLE}
    wins = [number for number, verdict in open_deals.items() if verdict is Verdict.WINNABLE]
    known = KNOWN["doublet-cell"]
    agrees = [number for number in wins if number <= known["deals"][1]] == known["winnable"]
    print(f"Doublet Cell 1-{deals}: {len(wins)} winnable, {len(open_deals) - len(wins)} unknown")
    print(f"  equal to the reference: {agrees}; to the shipped list: {wins == [*listed_deals()]}")
    print(f"  {watch}, {deals / watch.cpu:,.0f} deals a second of CPU")


def bakers_game() -> None:
    known, watch = KNOWN["bakers-game"], Watch()
    with watch:
        verdicts = dict(survey("bakers-game", *known["deals"], seconds=SECONDS, jobs=1))
    against = [
        number
        for number, verdict in verdicts.items()
        if verdict is not Verdict.UNKNOWN
        and number not in known["undecided"]
        and (verdict is Verdict.UNWINNABLE) != (number in known["unwinnable"])
    ]
    counts = ", ".join(f"{count} {name}" for name, count in Counter(verdicts.values()).items())
    print(f"Baker's Game 1-300: {counts}; {len(against)} against the reference; {watch}")


def freecell() -> None:
    for number in (11982, 1941, 98714):
        watch = Watch()
        with watch:
            found = solve(deal("freecell", number))
        print(f"FreeCell {number}: {found.verdict} after {found.positions:,} positions, {watch}")


def hints() -> None:
    for variant in ("bakers-two-deck", "freecell"):
        for number in (1, 2, 3):
            board, played, watch = deal(variant, number), [], Watch()
            first = hint(board).moves_left
            with watch:
                while len(played) < 1000 and (move := hint(board, played=played).move):
                    played.append(move)
                    board = play(board, move)
            print(
                f"Hints, {variant} {number}: {len(played)} followed (the first line had {first}),"
                f" {board.cards_home} cards home, {watch.cpu / len(played):.2f} s of CPU each"
            )


def memory() -> None:
    watch = Watch()
    with watch:
        found = solve(deal("bakers-two-deck", 15, 7), float("inf"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    print(
        f"No time limit, Baker's Two-Deck 15 with 7 cells: {found.verdict} after"
        f" {found.positions:,} positions, {watch}, peak {peak / 1e6:.0f} MB"
    )


SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (two_deck, doublet, bakers_game, freecell, hints, memory)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"no section {', '.join(unknown)}; choose from {', '.join(SECTIONS)}")
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
        print(f"  load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores", flush=True)
