"""cardlog beside its peers, in one run of about five minutes. docs/performance.md has the method.

Each pair runs in a new process, and the two take turns every 20 games. Boards are rebuilt in a new
connection. A durable move is `Game.move`, or the peer's command and `save`, over 50 games. Ours
also writes the game's row in the list of games, which is a second page in each commit.
"""

import compileall
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import chess.pgn
import eventsourcing_peer as peer
from common import (
    CARDLOG,
    VARIANT,
    WORK,
    in_new_process,
    print_table,
    record,
    scratch,
    take_turns,
    time_commands,
    won_games,
)

from cardlog.replays import Library, audit, export, importing
from cardlog.replays.sharing.imports import BATCH_GAMES

ROUNDS = 3
SINGLY = 50
CHESS_GAMES, CHESS_PLIES = 1000, 80

EMPTY_COMMAND = """
import cattrs, sqlite_utils, typer

def main(path: str) -> None:
    sqlite_utils.Database(path).execute("SELECT count(*) FROM sqlite_master").fetchone()

typer.run(main)
"""


def import_file(path: Path, file: Path) -> Iterator[str | None]:
    with Library(path) as library:
        for imported in importing(library, file):
            assert imported.outcome == "added"
            yield imported.game


def rebuild(path: Path, ids: Sequence[str]) -> Iterator[None]:
    with Library(path, readonly=True) as library:
        for game in ids:
            assert library.game(game).board.cards_home == 104
            yield


def move_singly(path: Path, games: Sequence[tuple[int, list[str]]]) -> Iterator[None]:
    with Library(path) as library:
        for number, moves in games:
            game = library.new(VARIANT, number)
            for move in moves:
                game.move(move)
            yield


def audit_file(file: Path) -> Iterator[None]:
    for report in audit(file):
        assert (report.verdict, report.status) == ("legal", "won")
        yield


def write_pgn(file: Path) -> int:
    """Seeded games of random legal moves; returns how many moves they hold."""
    chance, moves = random.Random(1), 0
    with file.open("w") as out:
        for _ in range(CHESS_GAMES):
            board = chess.Board()
            while board.ply() < CHESS_PLIES and (legal := list(board.legal_moves)):
                board.push(chance.choice(legal))
            moves += board.ply()
            print(chess.pgn.Game.from_board(board), end="\n\n", file=out)
    return moves


def read_pgn(file: Path) -> Iterator[None]:
    with file.open() as games:
        while game := chess.pgn.read_game(games):
            assert not game.errors
            yield


def time_startup(folder: Path, path: Path, game: tuple[int, list[str]]) -> list[float]:
    """The empty command, `show`, and `move`, near the end of a game in a full database."""
    with Library(path) as library:
        played = library.new(VARIANT, game[0])
        for move in game[1]:
            board = played.move(move).position.board
            if played.position().at > 120 and len(board.empty_cells) in range(1, len(board.cells)):
                break
    empty = board.empty_cells[0]
    full = next(place for place in board.places if place.is_cell and board.cards_at(place))
    (folder / "empty.py").write_text(EMPTY_COMMAND)
    # As installing does; else a checkout that Python cannot write to would compile on each run.
    for layer in ("engine", "events", "replays", "cli"):
        compileall.compile_dir(WORK.parent.parent / layer, quiet=1)
    base, show, there, back = time_commands(
        [sys.executable, str(folder / "empty.py"), str(path)],
        [CARDLOG, "show", "--db", str(path)],
        [CARDLOG, "move", full + empty, "--db", str(path)],
        [CARDLOG, "move", empty + full, "--db", str(path)],
        rounds=21,
    )
    return [base, show, (there + back) / 2]


def row(work: str, figures: tuple[float, float], unit: str, target: float) -> list[str]:
    (ours, theirs), is_rate = figures, unit.endswith("/s")
    ratio = ours / theirs
    met = "yes" if (ratio >= target if is_rate else ratio <= target) else "NO"
    goal = f"{'at least' if is_rate else 'at most'} {target:g}"
    return [work, f"{ours:,.0f} {unit}", f"{theirs:,.0f}", f"{ratio:.2f}", goal, met]


def main(folder: Path) -> None:
    games = won_games()
    moves, few = (sum(len(line) for _, line in part) for part in (games, games[:SINGLY]))
    text, log, pgn = folder / "games.txt", folder / "games.cardlog", folder / "games.pgn"
    text.write_text("".join(record(*game) for game in games))
    plies = write_pgn(pgn)
    read = [report.game() for report in audit(text)]
    log.write_text("".join(map(export, read)))
    plain = [peer.plain(game.start.board, game.position().moves) for game in read]

    rates: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)

    def race(name: str, counts: tuple[int, int], *jobs: tuple[Any, ...]) -> list[list[Any]]:
        (our_time, ours), (their_time, theirs) = in_new_process(take_turns, *jobs)
        rates[name].append((counts[0] / our_time, counts[1] / their_time))
        return [ours, theirs]

    events = moves + len(games)
    for turn in range(ROUNDS):
        ours, theirs, *spare = (folder / f"{turn}-{number}.db" for number in range(6))
        ids = race(
            "text",
            (moves, moves),
            (import_file, ours, text),
            (peer.save_batched, theirs, plain, BATCH_GAMES),
        )
        race(
            "log",
            (moves, moves),
            (import_file, spare[0], log),
            (peer.save_batched, spare[1], plain, BATCH_GAMES),
        )
        race("rebuild", (events, events), (rebuild, ours, ids[0]), (peer.rebuild, theirs, ids[1]))
        singly = (
            (move_singly, spare[2], games[:SINGLY]),
            (peer.save_singly, spare[3], plain[:SINGLY]),
        )
        race("single", (few, few), *singly)
        race("audit", (moves, plies), (audit_file, text), (read_pgn, pgn))
    middle = {
        name: sorted(pairs, key=lambda pair: pair[0] / pair[1])[ROUNDS // 2]
        for name, pairs in rates.items()
    }
    sizes = ours.stat().st_size / moves, theirs.stat().st_size / moves
    base, show, move = (spent * 1000 for spent in time_startup(folder, ours, games[0]))

    print(f"{len(games):,} games of Baker's Two-Deck, {moves:,} moves\n")
    print_table(
        [
            ["Work", "cardlog", "Peer", "Ratio", "Target", "Met"],
            row("Rebuild boards", middle["rebuild"], "events/s", 5),
            row("Import text records", middle["text"], "moves/s", 2),
            row("Import .cardlog files", middle["log"], "moves/s", 2),
            row("One durable move", middle["single"], "moves/s", 0.65),
            row("Size on disk", sizes, "bytes/move", 0.55),
            row("Audit text records", middle["audit"], "moves/s", 4),
            row("`cardlog show`", (show, base), "ms", 1.2),
            row("`cardlog move`", (move, base), "ms", 1.2),
        ]
    )


if __name__ == "__main__":
    with scratch() as made:
        main(Path(made))
