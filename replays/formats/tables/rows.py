"""A game as rows of four tables: its moves, its lines, its notes, and the game itself."""

from collections.abc import Iterator
from itertools import islice

from ....events import Moved
from ....events.fold import fold
from ....events.labels import began_midway
from ....events.storage.repository import StoredLog
from ...games.game import Game, log_of
from ...games.notes import Note
from ...games.outline import Line

Row = tuple[object, ...]
Columns = dict[str, type]

GAME_COLUMNS: Columns = {
    "game": str,
    "name": str,
    "variant": str,
    "deal": int,
    "cells": int,
    "house_rules": str,
    "player": str,
    "result": str,
    "takebacks": int,
    "hints": int,
    "mid_game": int,
    "hidden": int,
}
LINE_COLUMNS: Columns = {
    "game": str,
    "line": str,
    "by": str,
    "solver": int,
    "parent": str,
    "forks_at": int,
    "length": int,
    "status": str,
}
MOVE_COLUMNS: Columns = {
    "game": str,
    "name": str,
    "variant": str,
    "deal": int,
    "cells": int,
    "line": str,
    "at": int,
    "from": str,
    "to": str,
    "cards": str,
    "auto": int,
    "by": str,
    "help": str,
    "time": int,
    "home": int,
    "free_cells": int,
    "mark": str,
    "house_rules": str,
}
NOTE_COLUMNS: Columns = {
    "game": str,
    "line": str,
    "at": int,
    "note": str,
    "by": str,
    "time": int,
    "text": str,
}


def game_row(game: Game) -> Row:
    start, tally, log = game.start, game.state.results.total, log_of(game)
    listed = log.repository.catalog.by_id(game.id) if isinstance(log, StoredLog) else None
    return (
        *_labels(game),
        *(start.house_rules, start.player, str(game.result), tally.takebacks, tally.hints),
        *(began_midway(start), bool(listed and listed.hidden)),
    )


def line_row(game: Game, line: Line) -> Row:
    shape = line.parent, line.forks_at, line.length, str(line.status)
    return game.id, line.name, line.by, line.solver, *shape


def note_row(game: Game, line: Line, note: Note) -> Row:
    return game.id, line.name, note.at, note.id, note.by, note.time, note.text


def move_rows(game: Game) -> Iterator[Row]:
    """Each line from the deal to its end, so a move that lines share has a row in each."""
    labels, house_rules = _labels(game), game.start.house_rules
    times = [entry.time or None for entry in log_of(game).entries()]
    replays = _replays(game)
    for line in game.state.oldest_first:
        start = game.position(line, 0)
        for step in islice(start.steps(0, start.length), 1, None):
            move, board, by = step.move, step.board, step.by
            assert move
            time = times[replays.get((step.node, by), step.node) - 1]
            yield (
                *labels,
                *(line, step.at, str(move.source), str(move.target), " ".join(move.cards)),
                *(int(step.auto), by, step.help, time),
                *(board.cards_home, len(board.empty_cells), step.mark, house_rules),
            )


def _labels(game: Game) -> Row:
    start = game.start
    return game.id, game.name, start.variant, start.deal, start.board.rules.cells


def _replays(game: Game) -> dict[tuple[int, str | None], int]:
    """The `seq` at which a person first played the move to a node that another had reached."""
    events, tree = game.events, game.state.tree
    nodes, state = set(tree.nodes()), None
    found: dict[tuple[int, str | None], int] = {}
    for seq, event in enumerate(events, 1):
        if isinstance(event, Moved) and seq not in nodes:
            state = fold(events[state.seq if state else 0 : seq], state)
            if not state.writer.solver and state.writer != tree.stretch(state.cursor).author:
                found.setdefault((state.cursor, state.writer.name), seq)
    return found
