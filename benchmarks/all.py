"""`make bench`: run every benchmark, or those that are named, one after another.

Each one's output is shown, and kept in build/bench/NAME.txt. One that fails does not stop the rest.
Some need fc-solve or Playwright's Chromium. Run them on a quiet machine.
"""

import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
RESULTS = HERE.parent / "build" / "bench"
NOT_BENCHMARKS = {"all", "common", "eventsourcing_peer", "tune_solver"}
BENCHMARKS = sorted({file.stem for file in HERE.glob("*.py")} - NOT_BENCHMARKS)
# The arguments of each run, where the manual's figures need more than a plain one.
RUNS = {"par": ([], ["--python", "doublet-cell"])}


def run(name: str, arguments: list[str]) -> bool:
    """Says whether the benchmark passed."""
    command = [sys.executable, "-u", HERE / f"{name}.py", *arguments]
    with (
        (RESULTS / f"{name}.txt").open("a", encoding="utf-8") as kept,
        subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process,
    ):
        for line in process.stdout:
            print(line, end="", flush=True)
            kept.write(line)
    return process.returncode == 0


def main(names: list[str]) -> str | None:
    if unknown := [name for name in names if name not in BENCHMARKS]:
        return f"no benchmark {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}"
    RESULTS.mkdir(parents=True, exist_ok=True)
    failed = []
    for name in names or BENCHMARKS:
        print(f"## {name}\n", flush=True)
        (RESULTS / f"{name}.txt").unlink(missing_ok=True)
        began = time.monotonic()
        if not all(run(name, arguments) for arguments in RUNS.get(name, [[]])):
            failed.append(name)
        print(f"({name} took {time.monotonic() - began:.0f} s)\n", flush=True)
    return f"failed: {', '.join(failed)}" if failed else None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
