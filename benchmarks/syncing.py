"""What `sync` and `list --find` cost in a large library: python benchmarks/syncing.py [GAMES]"""

import resource
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from common import CARDLOG, print_table, record, scratch, won_games

from cardlog.replays import Library, export_to, import_games, sync

ROUNDS = 5
# The games that change are whole wins. The rest are cut short, since nothing timed reads them.
WHOLE, SHORT = 3 * ROUNDS, 5


def cpu_time(db: Path, *words: object) -> float:
    """Of a whole command, in seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [CARDLOG, *map(str, words), "--db", str(db)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(games: int) -> None:
    with scratch() as work:
        db, folder, records = (Path(work, name) for name in ("big.db", "shared", "games.txt"))
        folder.mkdir()
        wins = enumerate(islice(cycle(won_games()), games))
        records.write_text(
            "".join(
                record(deal, moves if n < WHOLE else moves[:SHORT], f"player {n}")
                for n, (deal, moves) in wins
            )
        )
        with Library(db) as library:
            import_games(library, records)
            first = [summary.game for summary in islice(library.games(), WHOLE)]
        cpu_time(db, "sync", folder, "--all")
        assert len(list(folder.iterdir())) == games

        times: dict[str, list[float]] = {}

        def measure(what: str, *words: object) -> None:
            times.setdefault(what, []).append(cpu_time(db, *words))

        friend = Library(Path(work, "friend.db"), player="friend")
        for number in range(ROUNDS):
            measure("list", "list")
            measure("list --find, matching one game", "list", "--find", f"player {games - 1}")
            measure("list --find, matching all", "list", "--find", "player")
            measure("sync, nothing new", "sync", folder)

            mine, theirs, by_hand = first[3 * number : 3 * number + 3]
            with Library(db) as library:
                library.game(mine).note("mine")
            measure("sync, one game to send", "sync", folder)

            for game in (theirs, by_hand):
                import_games(friend, *folder.glob(f"{game}-*"))
                friend.game(game).note("theirs")
            # Through a folder of its own, so that the friend need not take in every game.
            (outbox := Path(work, f"outbox-{number}")).mkdir()
            sync(friend, outbox, theirs)
            for file in outbox.iterdir():
                file.rename(folder / file.name)
            measure("sync, one game to take in", "sync", folder)

            export_to(friend.game(by_hand), file := Path(work, "one.cardlog"), overwrite=True)
            measure("import of one changed game", "import", file)
            cpu_time(db, "sync", folder)
        friend.close()

    medians = {what: median(spent) for what, spent in times.items()}
    rows = [(what, f"{s:.2f}", f"{s / medians['list']:.2f}") for what, s in medians.items()]
    print_table([(f"{games:,} games", "CPU seconds", "times `list`"), *rows])


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
