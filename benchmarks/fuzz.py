"""Fuzz every reader with Hypothesis: `python benchmarks/fuzz.py [SECONDS]`.

Sound files of each format are cut, spliced and garbled. The run fails on a traceback, on a file
that takes more than PATIENCE seconds of CPU or more than MEMORY bytes, or on a legal game that
does not survive export.
"""

import json
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from fc_solve_styles import GAMES, STYLES, solution
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cardlog.engine import VARIANTS, RefusedError
from cardlog.replays import ReadOptions, audit, read_game
from cardlog.replays.formats import formats
from cardlog.replays.formats.readings import CONVENTIONS
from cardlog.replays.sharing.exports import export

PATIENCE = 20
MEMORY = 600_000_000
CASES = Path(__file__).parent.parent / "tests" / "cases"
WINS = CASES / "wins.jsonl"
PIECES = [
    *'{}\\:#-,.()[]"\t\n\r\0 \ufeff\u2028\u0663\u00b2',
    *("\n\n", "    ", "10", "0", "9" * 30, "AS", "KH", "10♦", "H-K", "--", "h1", "26v2", "5H:home"),
    *("Variant: seahaven\n", "Deal: 2\n", "Cells: 0\n", "Result: won\n", "Player: \\ud800\n"),
    *("Freecells: - - - - - -\n", "Foundations: H-K H-K H-K\n", ":\n", "#3 (9 freecells)\n"),
    *(
        "Move 2 cards from stack 9 to freecell 11\n",
        "Move: 9a\n",
        "=" * 20 + "\n",
        "-=" * 12 + "\n",
    ),
    *("--- --- --- ---\n", " --  --  --  --\n", "This game is solveable.\n", "null", "[[[", "1e9"),
    *("\n> ", ">", "\n-- \n", "\nCheers,\n", "\nFrom: a\nTo: b\n", "Rules: piles=5\n", "=?x?b?=?="),
    *("\n7C ->\n", "\nKS to empty pile\n", "S13", "H0", "1D", "|", "~", "\n2:1r\n", "NumFcs=1"),
    *("<state>", "</state>", "&a;", "target7", "store9", "freecell11", 'current="true"'),
    *("Solver: from move 3\n", "\n```\n", "\nFrom here\n", "[]", "--- Cells ---\n", "3, 5, "),
    *("Iterations count exceeded.\n", "; format=flowed", "text/html", "message/rfc822"),
    *("$1", " *\n", "0a", "\U0001f0ac", "<div>", "charset=utf-7", "Game: ", "{[%line a]}"),
]


def corpus(path: Path) -> list[bytes]:
    """Sound files of every format."""
    files = []
    wins = {row["variant"]: row for row in map(json.loads, WINS.read_text().splitlines())}
    for variant, row in wins.items():
        path.write_text(f"Variant: {variant}\nDeal: {row['deal']}\n\n{{a note}} {row['moves']}")
        game = read_game(path)
        for at in (0, 25, None):
            files += [export(game.position(at=at), kind) for kind in ("text", "board")]
        files += [export(game, "log"), row["moves"], f"#{row['deal']} A Name\n{row['moves']}"]
        with suppress(RefusedError):
            files.append(export(game.position(at=25), "standard"))
        for board in (game.start.board, game.position(at=25).board):
            rows = zip_longest(*board.piles, fillvalue="  ")
            files.append("\n".join(map(" ".join, rows)))
            files.append(json.dumps({"tableau piles": board.piles, "cells": board.cells}))
        if variant in GAMES:
            files.append(export(game, "html"))
    if shutil.which("fc-solve"):
        files += [solution(variant, 3, style) for variant in GAMES for style in STYLES]
    else:
        print("fc-solve is not installed, so its formats have no sound files", file=sys.stderr)
    files += ["".join(f"> {line}\n" for line in text.split("\n")) for text in files[::9]]
    others = sorted([*CASES.glob("saves/*.pso"), *CASES.glob("saves/*.kpat")])
    others += sorted(
        [*CASES.glob("notations/*"), *CASES.glob("misread*/*"), *CASES.glob("presets/*")]
    )
    return [text.encode() for text in files] + [file.read_bytes() for file in others] * 2


@st.composite
def damaged(draw: st.DrawFn, files: list[bytes]) -> bytes:
    def one_of_the_files() -> bytes:
        return files[draw(st.integers(0, len(files) - 1))]

    data = one_of_the_files()
    for _ in range(draw(st.integers(0, 5))):
        # Headers and first boards are short, and deserve half of the attention.
        at = draw(st.integers(0, len(data) if draw(st.booleans()) else min(len(data), 600)))
        size = draw(st.integers(0, 3) | st.integers(0, 300))
        match draw(st.integers(0, 8)):
            case 0:
                data = data[:at]
            case 1:
                data = data[:at] + data[at + size :]
            case 2:
                data = data[:at] + draw(st.binary(max_size=4)) + data[at + size % 4 :]
            case 3:
                data = data[:at] + data[at : at + size] * draw(st.integers(2, 50)) + data[at:]
            case 6 if data:
                # Changing a byte in place leaves a binary file's lengths true.
                data = data[:at] + bytes([draw(st.integers(0, 255))]) + data[at + 1 :]
            case 4:
                data = data[:at] + one_of_the_files()[size:]
            case 5:
                lines = data.split(b"\n")
                lines.insert(size % len(lines), lines.pop(at % len(lines)))
                data = b"\n".join(lines)
            case _:
                data = data[:at] + draw(st.sampled_from(PIECES)).encode() + data[at + size % 3 :]
    if draw(st.integers(0, 19)) == 19:
        data = data.decode(errors="replace").encode(draw(st.sampled_from(["utf-16", "utf-16-be"])))
    return data


OPTIONS = st.sampled_from([ReadOptions(), ReadOptions(deal=3), ReadOptions(deal=30)]) | st.builds(
    ReadOptions,
    variant=st.none() | st.sampled_from(list(VARIANTS)),
    cells=st.none() | st.integers(7, 12),
    deal=st.none() | st.integers(1, 3),
    format=st.none() | st.sampled_from(list(formats())),
    house_rules=st.sampled_from([None, None, {"piles": 7}, {"from-home": "yes", "runs": "free"}]),
    reading=st.none() | st.sampled_from(list(CONVENTIONS)),
)


def check(path: Path, options: ReadOptions, tally: Counter[tuple[str, str]]) -> None:
    for report in list(audit(path, options=options)):
        tally[report.format or "(none)", report.verdict] += 1
        assert (report.verdict == "legal") == (report.fault is None)
        if report.fault:
            report.fault.message.encode()
            continue
        game = report.game()
        for kind in ("log", "text", "board"):
            path.write_bytes(export(game, kind).encode())
            again = read_game(path)
            assert again.board == game.board
            assert kind == "board" or again.start.board == game.start.board


def hang(*_: object) -> None:
    raise RuntimeError(f"one file took more than {PATIENCE} s")


def main(seconds: int = 600) -> None:
    tally, tried = Counter[tuple[str, str]](), 0
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGVTALRM, hang)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "game")

        @settings(
            max_examples=500, deadline=None, database=None, suppress_health_check=list(HealthCheck)
        )
        @given(damaged(corpus(path)), OPTIONS)
        def fuzz(data: bytes, options: ReadOptions) -> None:
            nonlocal tried
            tried += 1
            path.write_bytes(data)
            signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
            try:
                check(path, options, tally)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)

        end = time.monotonic() + seconds
        while time.monotonic() < end:
            fuzz()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    print(f"{tried:,} files in {seconds} s and {peak} MB: no traceback and no hang")
    for (kind, verdict), count in sorted(tally.items()):
        print(f"  {kind:15}{verdict:12}{count:8,}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
