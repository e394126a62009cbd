"""Audit macroxue lines and the same games as text records: `python benchmarks/macroxue.py [N]`.

The games are the solver's wins, respelt. A win that a kind of line cannot spell is passed over.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice
from pathlib import Path

from common import GAMES, print_table, scratch, take_turns

from cardlog.engine import Move, deal, decide, play
from cardlog.engine.notation import ByCard, ByPlace
from cardlog.engine.solver import Budget, search
from cardlog.replays import audit, export
from cardlog.replays.formats.readings import EAGER, EVERY_MOVE, HORNE, Convention

# Solving is slow, and an audit keeps nothing from one game for the next.
DIFFERENT = 100


def spell(number: int, moves: Sequence[Move], reading: Convention) -> str | None:
    board, arrivals, words = deal("freecell", number), [], []
    for wanted in (*moves, None):
        while request := reading.automatic(board):
            arrivals = [cell for cell in arrivals if cell != request.source]
            board = play(board, decide(board, request))
        if not wanted or wanted.cards[0].rank <= board.foundations[wanted.cards[0].suit][0]:
            continue
        move = decide(
            board, ByCard(wanted.cards[0], "cell" if wanted.target.is_cell else wanted.target)
        )
        if not isinstance(move, Move) or move != decide(board, ByPlace(move.source, move.target)):
            return None
        source = "abcd"[arrivals.index(move.source)] if move.source.is_cell else move.source
        arrivals = [
            cell for cell in (*arrivals, move.target) if cell.is_cell and cell != move.source
        ]
        words.append(source + ("r" if move.target.is_cell else move.target))
        board = play(board, move)
    line = "".join(words)
    # The number of moves home is what tells a reader which kind of line it is.
    told = EAGER if "h" not in line else HORNE if line.count("h") < 52 else EVERY_MOVE
    return f"{number}:{line}\n" if told is reading and board.cards_home == 52 else None


def lines(reading: Convention) -> Iterator[str]:
    for number in count(1):
        moves = search(deal("freecell", number), Budget(2000)).moves
        if moves and (line := spell(number, moves, reading)):
            yield line


def statuses(path: Path) -> Iterator[str]:
    return (report.status for report in audit(path))


def main(games: int = GAMES) -> None:
    table = [["Moves home written", "macroxue", "text records", "Ratio"]]
    with scratch() as folder:
        short, long = Path(folder, "lines.txt"), Path(folder, "records.txt")
        for name, reading in (("all", EVERY_MOVE), ("some", HORNE), ("none", EAGER)):
            short.write_text("".join(islice(cycle(islice(lines(reading), DIFFERENT)), games)))
            long.write_text("\n".join(export(report.game(), "text") for report in audit(short)))
            (ours, found), (text, wanted) = take_turns((statuses, short), (statuses, long))
            assert found == wanted == ["won"] * games
            table.append([name, f"{ours:.2f} s", f"{text:.2f} s", f"{ours / text:.2f}"])
    print_table(table)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
