"""The solver's figures: `python benchmarks/solver.py [SECTION ...]`, by default all of them.

Everything runs on one core, and times are CPU times, those of child processes included. `two-deck`
and `freecell` need fc-solve. No deal here was used for tuning.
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
from statistics import mean

from cardlog.engine import Board, Move, Place, deal, decide, play
from cardlog.engine.notation import ByPlace
from cardlog.engine.solver import Budget, Verdict, choose_kernel, judge_deal, search, winnable_deals
from cardlog.replays import analyze, hint, solve
from cardlog.replays.solving.budgets import chosen_kernel
from cardlog.replays.solving.survey import win_rate

CASES = Path(__file__).parents[1] / "tests/cases"
KNOWN = json.loads((CASES / "verdicts.json").read_text())
SECONDS = 5
KERNEL = choose_kernel(chosen_kernel())
FC_SOLVE = (
    "fc-solve -l lg --decks-num 2 --stacks-num 10 --freecells-num 8"
    " --sequences-are-built-by suit -m -snx"
)
RANGE_SOLVER = "freecell-solver-range-parallel-solve"


class Watch:
    """Adds up CPU time, that of child processes too."""

    def __init__(self) -> None:
        self.cpu = 0.0

    def __enter__(self) -> "Watch":
        self.cpu -= self._cpu()
        return self

    def __exit__(self, *exception: object) -> None:
        self.cpu += self._cpu()

    def __str__(self) -> str:
        return f"{self.cpu:.2f} s"

    @staticmethod
    def _cpu() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime


def _verdict(variant: str, number: int, cells: int | None = None) -> Verdict:
    """As in a survey: the deal is made, searched for five seconds of CPU, and any win checked."""
    end = time.process_time() + SECONDS
    return judge_deal(
        variant, number, cells, Budget(stop=lambda: time.process_time() >= end, kernel=KERNEL)
    )


def _summary(verdicts: dict[int, Verdict]) -> str:
    counts = Counter(verdicts.values())
    low, high = win_rate(counts)
    return (
        ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict)
        + f"; {counts[Verdict.WINNABLE] / len(verdicts):.2%} ({low:.2%} to {high:.2%})"
    )


def _fc_solve(board: Board, watch: Watch) -> int | None:
    """The length of fc-solve's win, if it finds one in time. Only its own process is timed."""
    text = "".join(f": {' '.join(pile)}\n" for pile in board.piles)
    ours = time.process_time()
    try:
        with watch:
            out = subprocess.run(
                FC_SOLVE.split(), input=text, text=True, capture_output=True, timeout=SECONDS
            ).stdout
    except subprocess.TimeoutExpired:
        return None
    finally:
        watch.cpu -= time.process_time() - ours
    moves, won, _ = out.partition("This game is solveable")
    return len(moves.split()) - 1 if won else None  # the first word is a rule of dashes


def two_deck() -> None:
    if not shutil.which("fc-solve"):
        sys.exit("fc-solve is not installed")
    ours, theirs, idle = Watch(), Watch(), Watch()
    verdicts, their_lengths, both = {}, {}, [0.0, 0.0]
    won = play(board := deal("bakers-two-deck", 1), *search(board, Budget()).moves[:-1])
    for number in range(1, 1001):
        board, before = deal("bakers-two-deck", number), (ours.cpu, theirs.cpu)
        with ours:
            verdicts[number] = _verdict("bakers-two-deck", number)
        if length := _fc_solve(board, theirs):
            their_lengths[number] = length
            both = [both[0] + ours.cpu - before[0], both[1] + theirs.cpu - before[1]]
        _fc_solve(won, idle)  # it refuses this board, so only its start is timed
    missed = [number for number in their_lengths if verdicts[number] is not Verdict.WINNABLE]
    print(f"Baker's Two-Deck 1-1000: {_summary(verdicts)}; {ours}")
    print(f"  fc-solve: {len(their_lengths)} won, {theirs}, of which starting {idle}")
    print(f"  won by fc-solve alone: {missed}; time / fc-solve's: {ours.cpu / theirs.cpu:.2f}")
    print(
        f"  on the deals that it wins: {both[0]:.2f} s / {both[1]:.2f} s = {both[0] / both[1]:.2f}"
    )


def freecell() -> None:
    if not shutil.which(RANGE_SOLVER):
        sys.exit("fc-solve is not installed")
    ours, theirs, verdicts = Watch(), Watch(), {}
    # They take turns, because a machine's speed drifts.
    for first in range(1, 32_001, 2000):
        command = [RANGE_SOLVER, str(first), str(first + 1999), "2000", "-l", "lg"]
        with theirs:
            subprocess.run(command, check=True, capture_output=True)
        with ours:
            verdicts |= {n: _verdict("freecell", n) for n in range(first, first + 2000)}
    others = {n: str(verdict) for n, verdict in verdicts.items() if verdict != "winnable"}
    print(f"FreeCell 1-32000: all won but {others}; {ours}")
    print(f"  {RANGE_SOLVER}: {theirs}; time / its time: {ours.cpu / theirs.cpu:.2f}")


def one_deck() -> None:
    for variant in ("bakers-game", "seahaven", "eight-off"):
        with Watch() as watch:
            verdicts = {number: _verdict(variant, number) for number in range(1, 10_001)}
        print(f"{variant} 1-10000: {_summary(verdicts)}; {watch}")
        if known := KNOWN.get(variant):
            first, last = known["deals"]
            against = [
                number
                for number in set(range(first, last + 1)) - set(known["undecided"])
                if (verdicts[number] is Verdict.UNWINNABLE) != (number in known["unwinnable"])
            ]
            print(f"  against the reference, in {first}-{last}: {against}")


def _hasty_games() -> list[tuple[Board, list[Move]]]:
    games = []
    for row in map(json.loads, Path(__file__).with_name("hasty.jsonl").read_text().splitlines()):
        start = board = deal("bakers-two-deck", row["deal"])
        moves = []
        for source, target, count in row["moves"]:
            moves.append(decide(board, ByPlace(Place(source), Place(target), count)))
            board = play(board, moves[-1])
        games.append((start, moves))
    return games


def hasty() -> None:
    games = _hasty_games()
    with Watch() as watch:
        exact = sum(analyze(start, moves).losing_move is not None for start, moves in games)
    print(f"analyze: {exact} of {len(games)} losing moves exact, {watch}")


def why() -> None:
    """The reason for each of those losses, just after the losing move."""
    lost = []
    for start, moves in _hasty_games():
        lost.append(play(start, *moves[: analyze(start, moves).losing_move]))
    watches = [Watch() for _ in lost]
    explained = 0
    for board, watch in zip(lost, watches, strict=True):
        with watch:
            explained += search(board, Budget(), explain=True).why is not None
    with Watch() as plain:
        for board in lost:
            search(board, Budget())
    times = [watch.cpu for watch in watches]
    print(f"why: {explained} of {len(lost)} in {sum(times):.2f} s, at most {max(times):.2f} s")
    print(f"  the verdicts alone: {plain}")


def cells() -> None:
    for count in range(4, 9):
        with Watch() as watch:
            verdicts = {n: _verdict("bakers-two-deck", n, count) for n in range(1, 1001)}
        print(f"Baker's Two-Deck 1-1000, {count} cells: {_summary(verdicts)}; {watch}", flush=True)


def doublet() -> None:
    with Watch() as watch:
        wins = list(winnable_deals("doublet-cell", 1, 1_000_000))
    known = KNOWN["doublet-cell"]
    agrees = [number for number in wins if number <= known["deals"][1]] == known["winnable"]
    print(f"Doublet Cell 1-1000000: {len(wins)} winnable, as in the reference: {agrees}; {watch}")


def hints() -> None:
    boards = [deal("bakers-two-deck", number) for number in range(1, 51)]
    with Watch() as watch:
        left = mean(hint(board).moves_left for board in boards)
    print(f"First hints, Baker's Two-Deck 1-50: {watch.cpu / 50:.3f} s each, wins of {left:.1f}")
    for variant in ("bakers-two-deck", "freecell"):
        for number in (1, 2, 3):
            board, played = deal(variant, number), []
            first = hint(board).moves_left
            with Watch() as watch:
                while len(played) < 1000 and (move := hint(board, played=played).move):
                    played.append(move)
                    board = play(board, move)
            print(
                f"Hints, {variant} {number}: {len(played)} followed (the first line had {first}),"
                f" {board.cards_home} cards home, {watch.cpu / len(played):.2f} s each"
            )


def memory() -> None:
    rules = {"build": "alternate-colours", "empty-pile": "none"}
    with Watch() as watch:
        found = solve(deal("bakers-two-deck", 15, 7, house_rules=rules), float("inf"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    print(
        f"A hard deal with no time limit: {found.verdict} after"
        f" {found.positions:,} positions, {watch}, peak {peak / 1e6:.0f} MB"
    )


SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (two_deck, freecell, one_deck, hasty, why, cells, doublet, hints, memory)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"no section {', '.join(unknown)}; choose from {', '.join(SECTIONS)}")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(f"With the {KERNEL} kernel")
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
        print(f"  load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores", flush=True)
