"""How long each kind of picture takes to export from the command line, and how large it is."""

import os
import subprocess
import sys
from pathlib import Path

from common import CARDLOG, print_table, scratch

from cardlog.replays import Library, bundled_games, export_to
from cardlog.replays.formats.pictures.gif import MAX_FRAMES


def measure(ref: str, file: Path) -> list[str]:
    command = [CARDLOG, "export", ref, "-o", str(file), "--db", str(file.with_name("none.db"))]
    _, status, used = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    memory = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return [
        f"{used.ru_utime + used.ru_stime:.1f} s",
        f"{memory / 1e6:.0f} MB",
        f"{file.stat().st_size / 1e6:.2f} MB",
    ]


def longest(file: Path) -> str:
    """A game with as many moves as a GIF can show."""
    with Library(":memory:") as library:
        game = library.new("bakers-two-deck", 1)
        game.move("1a", *["ab", "ba"] * (MAX_FRAMES // 2 - 1))
        export_to(game, file)
    return str(file)


def main() -> None:
    win = str(bundled_games()["bakers-two-deck-win"])
    rows = [["Baker's Two-Deck", "CPU time", "Memory", "File"]]
    with scratch() as folder:
        for name, ref, file in (
            ("SVG of the deal", f"{win}@0", "deal.svg"),
            ("PNG of the deal", f"{win}@0", "deal.png"),
            ("GIF of the 237-move win", win, "win.gif"),
            (f"GIF of {MAX_FRAMES:,} frames", longest(Path(folder, "long.cardlog")), "long.gif"),
        ):
            rows.append([name, *measure(ref, Path(folder, file))])
    print_table(rows)


if __name__ == "__main__":
    main()
