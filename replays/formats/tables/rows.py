"""A game's moves as the rows of a table."""

from collections.abc import Callable, Iterator

from ....engine.places import HOME
from ....events import Moved
from ....events.people import Author
from ....events.state import LineState, State
from ....events.tree import ROOT
from ...games.game import Game
from ...games.position import Route

Row = tuple[object, ...]
Columns = dict[str, type]

LABEL_COLUMNS: Columns = {"game": str, "name": str, "variant": str, "deal": int, "cells": int}
MOVE_COLUMNS: Columns = {
    **LABEL_COLUMNS,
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


def move_rows(game: Game, text: Callable[[object], object] = lambda same: same) -> Iterator[Row]:
    """Each line from the deal to its end, so a move that lines share has a row in each.

    What users have typed goes through `text`. A `Position` for each row would be too slow.
    """
    state, start, times = game.state, game.start, game.times()
    labels = tuple(map(text, label_cells(game)))
    for name, line in state.trunk_first.items():
        home, free = start.board.cards_home, len(start.board.empty_cells)
        marks, first, author = Route(state, name).marks, (*labels, text(name)), None
        for at, (node, player, moved, seq) in enumerate(_plays(state, line), 1):
            if player != author:
                author, by = player, text(state.people.name(player.signature))
                helped = dict(state.tally(player.signature).helped)
            source, target = moved.move.source, moved.move.target
            home += (target is HOME) - (source is HOME)
            free += source.is_cell - target.is_cell
            help = "solver" if player.solver else helped.get(node)
            yield (
                *first,
                *(at, str(source), str(target), " ".join(moved.move.cards), int(moved.auto), by),
                *(help, times[seq - 1] or None, home, free, marks.get(node), start.house_rules),
            )


def _plays(state: State, line: LineState) -> Iterator[tuple[int, Author, Moved, int]]:
    """Each node of a line, who is shown as playing its move, the move, and the event's `seq`."""
    tree, stretch = state.tree, state.tree.stretch(ROOT)
    for node in tree.path(line.tip):
        if node in tree._replays:
            author = state.play(node, line.owner)[0]
            yield node, author, tree.moved(node), tree.plays(node)[author].seq
            continue
        if not 0 <= node - stretch.first < len(stretch.moves):
            stretch = tree.stretch(node)
        yield node, stretch.author, stretch.moves[node - stretch.first], node


def label_cells(game: Game) -> Row:
    """The values of the `LABEL_COLUMNS`."""
    start = game.start
    return game.id, game.name, start.variant, start.deal, start.board.rules.cells
