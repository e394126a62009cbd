"""How time and memory grow with the number of games, the length of one, and what is merged.

`growth.py copies` measures only the merging, as the least CPU time of three runs. `show` and `move`
are means of seven, and the other commands are run once.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path

from common import (
    CARDLOG,
    VARIANT,
    in_new_process,
    print_table,
    record,
    scratch,
    time_commands,
    won_games,
)

from cardlog.engine import Board, Move, legal_moves, play
from cardlog.events import Branched, Event, Moved, Noted, Signed
from cardlog.events.chain.file_log import FileLog
from cardlog.replays import Game, Library, export, import_games

SHUFFLING = ("ab", "ba")
TABLES = ("csv", "sqlite")


def measure(*words: object) -> str:
    """A command's wall time and peak memory."""
    began = time.perf_counter()
    process = subprocess.Popen([CARDLOG, *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return f"{time.perf_counter() - began:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def player_step(path: Path) -> float:
    from player import step_seconds

    with Library(path) as library:
        return step_seconds(library.resolve())


def many_games(file: Path, count: int) -> None:
    """The same deals come round again under other players' names, which makes them other games."""
    with file.open("w") as out:
        for number, game in enumerate(islice(cycle(won_games()), count)):
            out.write(record(*game, player=f"player {number}"))


def one_game(file: Path, count: int) -> None:
    file.write_text(record(1, ["1a", *SHUFFLING * (count // 2)]))


def column(folder: Path, write: Callable[[Path, int], None], count: int) -> list[str]:
    text, log, path = (folder / f"{count}.{kind}" for kind in ("txt", "cardlog", "db"))
    # A child's peak memory starts from its parent's, so this process must stay small.
    in_new_process(write, text, count)
    db = ("--db", str(path))
    cells = [
        measure("import", text, *db),
        measure("audit", text),
        measure("audit", "--all", *db),
        measure("export", "--all", "-o", log, *db),
        *(measure("export", "--all", "-o", folder / f"{count}.{kind}", *db) for kind in TABLES),
        measure("import", log, "--db", folder / f"{count}-again.db"),
        measure("list", *db),
    ]
    if write is many_games:
        measure("new", VARIANT, "--deal", 1, *db)
        measure("move", "1a", *SHUFFLING * 100, *db)
    moves = ([CARDLOG, "move", move, *db] for move in SHUFFLING)
    show, move, _ = time_commands([CARDLOG, "show", *db], *moves, rounds=7)
    return [
        *cells,
        *(f"{spent * 1000:.0f} ms" for spent in (show, move, in_new_process(player_step, path))),
    ]


def many_lines(path: Path) -> None:
    """A line of 100,000 moves, with a thousand others leaving it."""
    with Library(path) as library:
        game = library.new(VARIANT, 1)
        main = game.move("1a", *SHUFFLING * 50_000).position
        for number in range(1, 1001):
            game.add_line(f"idea{number}", ["2c", "3d"], main := main.seek(100 * number))


def ways_on(board: Board) -> Iterator[tuple[Move, Move]]:
    return ((one, two) for one in legal_moves(board) for two in legal_moves(play(board, one)))


def answer(game: Game, shape: str, count: int) -> Iterator[Event]:
    """South plays north's trunk too, and then adds lines, lines by other people, or notes."""
    trunk = list(game.position().steps())
    yield from (Signed("south"), Branched("again", 1, "again"), *map(Moved, trunk[-1].moves))
    ways = {step.node: cycle(ways_on(step.board)) for step in trunk[:100]}
    for number, step in enumerate(step for step in trunk[:100] for _ in range(count // 100)):
        if shape == "notes":
            yield Noted(step.node, f"note {number}", f"{number:08x}", 1_800_000_000)
            continue
        if shape == "authors":
            yield Signed(f"player {number}")
        yield Branched(f"idea {number}", step.node, f"{number:08x}")
        yield from map(Moved, next(ways[step.node]))


def merge_and_draw(shape: str, count: int) -> tuple[float, float]:
    """The processor time to import a copy into a game that has gone on, and to export its page."""
    number, moves = won_games()[0]
    with Library(":memory:", player="north") as library:
        game = library.new(VARIANT, number).move(*moves).position.game
        events = [*game.events, *answer(game, shape, count)]
        sent = export(Game(FileLog.written(game.id, game.name, events, 0))).encode()
        game.note("meanwhile")
        began = time.process_time()
        [imported] = import_games(library, BytesIO(sent))
        merged = time.process_time()
        assert imported.outcome == "merged" and len(imported.news) >= count
        export(library.game(), "html")
        return merged - began, time.process_time() - merged


def copies() -> None:
    rows = [["", "merge", "ten times as many", "ratio", "page", "ten times as many", "ratio"]]
    for shape, few in (("lines", 500), ("authors", 200), ("notes", 500)):
        rows.append([f"{few} {shape}"])
        # The least of three runs, since noise only ever adds.
        small, large = (
            map(
                min,
                zip(*(in_new_process(merge_and_draw, shape, count) for _ in range(3)), strict=True),
            )
            for count in (few, 10 * few)
        )
        for one, ten in zip(small, large, strict=True):
            rows[-1] += [f"{one:.2f} s", f"{ten:.2f} s", f"{ten / one:.1f}"]
    print_table(rows)


def main(folder: Path) -> None:
    work = ["import text", "audit text", "audit --all", "export --all"]
    work += [*(f"export --all --format {kind}" for kind in TABLES), "import .cardlog", "list"]
    columns = [["", *(f"`{name}`" for name in (*work, "show", "move")), "a step in `play`"]]
    for write, unit, counts in (
        (many_games, "games", (1000, 10_000)),
        (one_game, "moves in one game", (30_000, 300_000)),
    ):
        columns += [[f"{count:,} {unit}", *column(folder, write, count)] for count in counts]
    print_table(list(zip(*columns, strict=True)))

    in_new_process(many_lines, path := folder / "lines.db")
    print("A line of 100,000 moves with 1,000 others:")
    for line in ("show", "tree", "diff :main :idea1000", "diff :main :idea1", "replay"):
        print(f"  {line}: {measure(*line.split(), '--db', path)}")


if __name__ == "__main__":
    copies()
    if sys.argv[1:] != ["copies"]:
        with scratch() as made:
            main(Path(made))
