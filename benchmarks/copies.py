"""How people and copies scale: python benchmarks/copies.py [names|club|long|growth]..."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path
from shutil import copy

from common import CARDLOG, VARIANT, in_new_process, print_table, record, scratch, won_games

from cardlog.engine import legal_moves
from cardlog.replays import Library, export, import_games, sync

CLUB_GAMES, LONG_GAME, LIBRARY = 10, 900_000, 10_000


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def names(work: Path) -> None:
    """Correcting a name in every game of a large library, beside `reindex`."""
    wins = enumerate(islice(cycle(won_games()), LIBRARY))
    text = "".join(f"{record(*game, 'Nroth')}{{game {n}}}\n" for n, game in wins)
    with Library(work / "names.db") as library:
        library.whoami("Nroth")
        import_games(library, BytesIO(text.encode()))
    rows = [(f"{LIBRARY:,} games", "CPU seconds")]
    for what, run in {
        "reindex": Library.reindex,
        "whoami North --was Nroth": lambda library: library.whoami("North", was="Nroth"),
    }.items():
        times = []
        for _ in range(3):
            with Library(copy(work / "names.db", work / "copy.db")) as library:
                times.append(seconds(lambda library=library, run=run: run(library)))
        rows.append((what, f"{min(times):.1f}"))
    print_table(rows)


def club_of(work: Path, members: int) -> tuple[float, float, float]:
    """Each member plays each game to its end, with a line and a note of their own."""
    (folder := work / f"club-{members}").mkdir()
    club = [Library(":memory:", player=f"member {n}") for n in range(members)]
    for deal, _ in won_games()[:CLUB_GAMES]:
        club[0].new(VARIANT, deal)
    sync(club[0], folder, everything=True)
    for number, member in enumerate(club):
        sync(member, folder)
        for summary in member.games():
            game, moves = member.game(summary.game), dict(won_games())[summary.deal]
            here = game.move(*moves, at=game.position("main", 0)).position.seek(number + 1)
            game.add_line("idea", list(legal_moves(here.board))[-1:], here)
            game.note(f"a note by member {number}", here)
        sync(member, folder)
    one_round = seconds(lambda: [sync(member, folder) for member in club])
    newcomer = min(seconds(lambda: sync(Library(":memory:"), folder)) for _ in range(3))
    return sum(file.stat().st_size for file in folder.iterdir()) / 1e6, newcomer, one_round


def club(work: Path) -> None:
    few, many = club_of(work, 5), club_of(work, 20)
    heads = ("folder, MB", "a newcomer's sync, s", "a round of syncs, s")
    rows = [
        (h, f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}")
        for h, a, b in zip(heads, few, many, strict=True)
    ]
    print_table([(f"{CLUB_GAMES} games", "5 members", "20 members", "ratio"), *rows])


def peak(*words: object) -> str:
    process = subprocess.Popen([CARDLOG, *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:.0f} MB"


def begin_long_game(path: Path) -> None:
    with Library(path) as library:
        library.whoami("north")
        library.new(VARIANT, 1, name="long").move("1a", *("ab", "ba") * (LONG_GAME // 2))


def long(work: Path) -> None:
    north, south = (("--db", work / f"{name}.db") for name in ("north", "south"))
    (folder := work / "long").mkdir()
    # A child's peak memory starts from its parent's, so this process must stay small.
    in_new_process(begin_long_game, north[1])
    rows = [(f"{LONG_GAME:,} moves", "")]
    rows.append(("send it", peak("sync", folder, "long", *north)))
    rows.append(("take it in", peak("sync", folder, *south)))
    for writer, reader, who in ((north, south, "its player's"), (south, north, "a friend's")):
        peak("note", f"{who} note", "--game", "long", *writer)
        rows.append((f"send {who} note", peak("sync", folder, *writer)))
        rows.append((f"take {who} note in", peak("sync", folder, *reader)))
    print_table(rows)


def import_into(people: int) -> float:
    """A record in which each of many people has a variation, merged into a game that has half."""
    deal, moves = won_games()[0]
    game = (library := Library(":memory:")).new(VARIANT, deal)
    steps = list(game.move(*moves).position.steps())

    def text(count: int) -> BytesIO:
        words = list(moves)
        for number in range(count):
            at = number % 100
            again = f"({{[%by player {number}]}} {steps[at + 1].notation})"
            words[at] += f" {again}"
        return BytesIO(record(deal, words, "north").encode())

    import_games(library, text(people // 2), into=game.name)
    return seconds(lambda: import_games(library, text(people), into=game.name))


def opening(renames: int) -> float:
    """One line is renamed again and again, and as many others once each."""
    game = (library := Library(":memory:")).new(VARIANT, 1)
    for number in range(renames // 2):
        game.rename_line(game.position().line, f"name {number}")
        game.rename_line(game.add_line(f"idea {number}", ["1a"]), f"plan {number}")
    assert export(game)
    return min(seconds(library.game) for _ in range(3))


def growth(_: Path) -> None:
    rows = [("", "seconds", "ten times as many", "ratio")]
    for what, run, few in (
        ("import --into, people", import_into, 200),
        ("opening, renames", opening, 200),
    ):
        one, ten = (min(in_new_process(run, count) for _ in range(2)) for count in (few, 10 * few))
        rows.append((f"{what}: {few}", f"{one:.3f}", f"{ten:.3f}", f"{ten / one:.1f}"))
    print_table(rows)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("long", "names", "club", "growth"):
        with scratch() as made:
            {"names": names, "club": club, "long": long, "growth": growth}[part](Path(made))
