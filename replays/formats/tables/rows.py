"""A game as rows of four tables: its moves, its lines, its notes, and the game itself."""

from collections.abc import Iterator
from itertools import islice

from ....events.opening import began_midway
from ....events.results import whole_game
from ...games.game import Game
from ...games.outline import Line
from ...games.position import Note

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
    start, tally = game.start, whole_game(game.state)
    return (
        *_labels(game),
        *(start.house_rules, start.player, str(tally.result), tally.takebacks, tally.hints),
        *(began_midway(start), game.hidden),
    )


def line_row(game: Game, line: Line) -> Row:
    shape = line.parent, line.forks_at, line.length, str(line.status)
    return game.id, line.name, line.by, line.solver, *shape


def note_row(game: Game, line: Line, note: Note) -> Row:
    return game.id, line.name, note.at, note.id, note.by, note.time, note.text


def move_rows(game: Game) -> Iterator[Row]:
    """Each line from the deal to its end, so a move that lines share has a row in each."""
    labels, house_rules = _labels(game), game.start.house_rules
    times, tree = game.times(), game.state.tree
    for line, owner in ((name, one.owner) for name, one in game.state.trunk_first.items()):
        start = game.position(line, 0)
        for step in islice(start.steps(0, start.length), 1, None):
            move, board, by = step.move, step.board, step.by
            assert move
            time = times[tree.plays(step.node)[tree.play(step.node, owner)[0]].seq - 1] or None
            yield (
                *labels,
                *(line, step.at, str(move.source), str(move.target), " ".join(move.cards)),
                *(int(step.auto), by, step.help, time),
                *(board.cards_home, len(board.empty_cells), step.mark, house_rules),
            )


def _labels(game: Game) -> Row:
    start = game.start
    return game.id, game.name, start.variant, start.deal, start.board.rules.cells
