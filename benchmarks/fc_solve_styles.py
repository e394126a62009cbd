"""Audit fc-solve's wins in every style: `python benchmarks/fc_solve_styles.py [DEALS [FIRST]]`.

The deals start at a random number unless FIRST is given, so that each run meets new ones.
"""

import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from cardlog.engine import deal
from cardlog.replays import ReadOptions, audit
from cardlog.replays.formats.boards.board import board_lines

GAMES = {
    "freecell": "",
    "bakers-two-deck": "--decks-num 2 --stacks-num 10 --freecells-num 8"
    " --sequences-are-built-by suit",
}
STYLES = ("", "-p -t", "-p -t -sam", "-p -t -sam -sn", "-m", "-m -snx", "-m -sn")
SOLVED = "This game is solveable."
MOST_STATES = 200_000


def solution(variant: str, number: int, style: str) -> str:
    """What fc-solve prints for a deal."""
    flags = f"-l lg -mi {MOST_STATES} {GAMES[variant]} {style}".split()
    layout = "\n".join(board_lines(deal(variant, number))) + "\n"
    run = subprocess.run(["fc-solve", *flags], input=layout, capture_output=True, text=True)
    return run.stdout


def main(deals: int = 200, first: int | None = None) -> int:
    first = first or random.randrange(1, 2**31 - 10 * deals)
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "solution.txt")
        for variant in GAMES:
            won, unfinished, solved, number = Counter[str](), Counter[str](), 0, first - 1
            while solved < deals:
                number += 1
                sentences = solution(variant, number, "-m")
                if SOLVED not in sentences:
                    continue
                solved += 1
                moves = sentences.count("Move ")
                for style in STYLES:
                    printed = solution(variant, number, style)
                    path.write_text(printed)
                    # Only a list of moves needs to be told what it belongs to.
                    told = ReadOptions(variant=variant, deal=number) if "-m" in style else None
                    (report,) = audit(path, options=told)
                    found = (report.verdict, report.variant, report.status, report.moves)
                    if found == ("legal", variant, "won", moves):
                        won[style] += 1
                    elif SOLVED not in printed and report.verdict != "illegal":
                        # fc-solve 5.0.0 aborts while drawing a few two-deck games.
                        unfinished[style] += 1
                    else:
                        failures += 1
                        print(f"FAILED {variant} {number} [{style}]: {found} {report.fault}")
            print(f"{variant}: deals {first}-{number}, of which fc-solve won {solved}")
            for style in STYLES:
                cut = f"; fc-solve broke off {unfinished[style]}" if unfinished[style] else ""
                print(f"  {style or '(no flags)':16}{won[style]} audited as won{cut}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
