"""How short the solver's wins are: `python benchmarks/par.py [--python] [VARIANT ...]`.

Lengths are in single moves. Times are CPU times, and include finding the first win and the
engine's checks. No deal here was used for tuning. The FreeCell optima are those that Hiroki
Sukegawa and Kunihito Hoki published.
"""

import json
import sys
import time
from pathlib import Path
from statistics import mean

from cardlog.engine import VARIANTS, deal
from cardlog.engine.solver import Budget, find_par, search
from cardlog.replays.solving.pick_deal import listed_deals

CASES = Path(__file__).parents[1] / "tests/cases/shortest.jsonl"
SHORTEST = {
    (row["variant"], row["deal"]): row["single_moves"]
    for row in map(json.loads, CASES.read_text().splitlines())
}
DEALS = {"bakers-two-deck": range(1, 201), "doublet-cell": listed_deals()}


def measure(variant: str, kernel: str | None) -> None:
    wins, times = {}, []
    for number in DEALS.get(variant, range(1, 51)):
        start = time.process_time()
        board = deal(variant, number)
        if win := search(board, Budget(100_000, kernel=kernel)).moves:
            wins[number] = find_par(board, win, Budget(kernel=kernel))
            times.append(time.process_time() - start)
    par = mean(win.single_moves for win in wins.values())
    bound = mean(win.at_least for win in wins.values())
    print(
        f"{variant}, {len(wins)} wins: par {par:.2f}, bound {bound:.2f}, gap {par - bound:.2f};"
        f" {sum(win.is_shortest for win in wins.values())} proven shortest;"
        f" {mean(times):.3f} s a deal, at most {max(times):.3f}",
        flush=True,
    )
    known = [(win, SHORTEST[variant, n]) for n, win in wins.items() if (variant, n) in SHORTEST]
    if known:
        over = sum(win.single_moves for win, _ in known) / sum(best for _, best in known) - 1
        print(
            f"  against {len(known)} optima: {over:.2%} over;"
            f" {sum(win.single_moves == best for win, best in known)} met;"
            f" {sum(win.at_least > best for win, best in known)} bounds above one"
        )


if __name__ == "__main__":
    names = [word for word in sys.argv[1:] if word != "--python"]
    if unknown := set(names) - set(VARIANTS):
        sys.exit(f"no variant {', '.join(unknown)}; choose from {', '.join(VARIANTS)}")
    for name in names or VARIANTS:
        measure(name, "python" if "--python" in sys.argv else None)
