"""`make bench`: cardlog beside its peers, in one run. docs/performance.md has the method."""

import compileall
import random
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import median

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
    time_commands,
    won_games,
)

from cardlog.replays import Library, audit, export, importing

ROUNDS = 3
SINGLY = 50
CHESS_GAMES, CHESS_PLIES = 500, 80

EMPTY_COMMAND = """
import cattrs, sqlite_utils, typer

def main(path: str) -> None:
    sqlite_utils.Database(path).execute("SELECT count(*) FROM sqlite_master").fetchone()

typer.run(main)
"""


def import_file(path: Path, file: Path) -> float:
    began = time.perf_counter()
    with Library(path) as library:
        outcomes = {imported.outcome for imported in importing(library, file)}
    assert outcomes == {"added"}
    return time.perf_counter() - began


def rebuild(path: Path, ids: Sequence[str]) -> float:
    began = time.perf_counter()
    with Library(path, readonly=True) as library:
        home = sum(library.game(game).board.cards_home for game in ids)
    assert home == 104 * len(ids)
    return time.perf_counter() - began


def move_singly(
    path: Path, games: Sequence[tuple[int, list[str]]], plain: Sequence[peer.Plain]
) -> tuple[float, float]:
    """Our time and the peer's. They take turns game by game, because a disk's speed drifts."""
    ours = theirs = 0.0
    app = peer.open_app(f"{path}.peer")
    with Library(path) as library:
        for (number, moves), played in zip(games, plain, strict=True):
            game = library.new(VARIANT, number)
            began = time.perf_counter()
            for move in moves:
                game.move(move)
            ours += time.perf_counter() - began
            theirs += peer.save_singly(app, played)
    return ours, theirs


def audit_file(file: Path) -> float:
    began = time.perf_counter()
    assert {(report.verdict, report.status) for report in audit(file)} == {("legal", "won")}
    return time.perf_counter() - began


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


def read_pgn(file: Path) -> float:
    began = time.perf_counter()
    with file.open() as games:
        while game := chess.pgn.read_game(games):
            assert not game.errors
    return time.perf_counter() - began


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


def main(folder: Path) -> None:
    games = won_games()
    moves, few = (sum(len(line) for _, line in part) for part in (games, games[:SINGLY]))
    text, log, pgn = folder / "games.txt", folder / "games.cardlog", folder / "games.pgn"
    text.write_text("".join(record(*game) for game in games))
    plies = write_pgn(pgn)
    read = [report.game() for report in audit(text)]
    log.write_text("".join(map(export, read)))
    plain = [peer.plain(game.start.board, game.position().moves) for game in read]

    times: defaultdict[str, list[float]] = defaultdict(list)
    for turn in range(ROUNDS):
        ours, theirs = folder / f"ours{turn}.db", folder / f"theirs{turn}.db"
        saving, ids = in_new_process(peer.save_batched, str(theirs), plain)
        times["peer save"].append(saving)
        singly = folder / f"singly{turn}.db", games[:SINGLY], plain[:SINGLY]
        for name, spent in zip(
            ("single", "peer single"), in_new_process(move_singly, *singly), strict=True
        ):
            times[name].append(spent)
        for name, *call in (
            ("import text", import_file, ours, text),
            ("import log", import_file, folder / f"log{turn}.db", log),
            ("peer rebuild", peer.rebuild, str(theirs), ids),
            ("rebuild", rebuild, ours, [game.id for game in read]),
            ("peer read", read_pgn, pgn),
            ("audit", audit_file, text),
        ):
            times[name].append(in_new_process(*call))
    took = {name: median(spent) for name, spent in times.items()}
    sizes = [path.stat().st_size / moves for path in (ours, theirs)]
    base, show, move = time_startup(folder, ours, games[0])

    def row(
        work: str, ours: float, theirs: float, unit: str, target: float, most: bool = False
    ) -> list[str]:
        ratio = ours / theirs
        met = "yes" if (ratio <= target if most else ratio >= target) else "NO"
        goal = f"{'at most' if most else 'at least'} {target:g}"
        return [work, f"{ours:,.0f} {unit}", f"{theirs:,.0f}", f"{ratio:.2f}", goal, met]

    events, saved = moves + len(games), moves / took["peer save"]
    print(f"{len(games):,} games of Baker's Two-Deck, {moves:,} moves\n")
    print_table(
        [
            ["Work", "cardlog", "Peer", "Ratio", "Target", "Met"],
            row(
                "Rebuild boards",
                events / took["rebuild"],
                events / took["peer rebuild"],
                "events/s",
                8,
            ),
            row("Import text records", moves / took["import text"], saved, "moves/s", 2),
            row("Import .cardlog files", moves / took["import log"], saved, "moves/s", 2),
            row(
                "One durable move", few / took["single"], few / took["peer single"], "moves/s", 1.2
            ),
            row("Size on disk", sizes[0], sizes[1], "bytes/move", 0.6, most=True),
            row(
                "Audit text records", moves / took["audit"], plies / took["peer read"], "moves/s", 3
            ),
            row("`cardlog show`", show * 1000, base * 1000, "ms", 1.3, most=True),
            row("`cardlog move`", move * 1000, base * 1000, "ms", 1.3, most=True),
        ]
    )


if __name__ == "__main__":
    with scratch() as made:
        main(Path(made))
