"""A game as the browser takes it: slots, steps, lines, notes and rule values."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ...engine import VARIANTS, Board, Card, Move, Place, Rules, Suit, status, write_move
from ...engine.board import apply_moves
from ...events import Moved
from ...events.labels import began_midway
from ...events.storage import strict_json
from ...events.tree import ROOT, Author, Tree
from ..games.game import Game

# An audit compares a page's view with what `describe` gives for the page's version. So raise this
# with any change to that, or honest pages that are already out would fail.
VERSION = 2


def describe(game: Game, version: int = VERSION, known: int = 0) -> dict[str, Any]:
    """The game as slots that hold cards, and steps that carry cards from slot to slot.

    Each step is listed once, however many lines share it, and after the step that it follows.
    Steps are only ever added, so a browser that has the first `known` need not be told them again.
    """
    state, start = game.state, game.start
    steps, index = _steps(state.tree, known)
    notes = [note for there in state.notes_by_node.values() for note in there]
    if version == 1:
        notes.sort(key=lambda note: (note.on, note.born))
    view = {
        "version": version,
        "name": game.name,
        "variant": VARIANTS[start.variant].title,
        "deal": start.deal,
        "player": start.player,
        "date": start.date,
        "usualCells": VARIANTS[start.variant].rules.cells,
        "midGame": began_midway(start),
        "slots": slots(start.board),
        "steps": steps,
        "lines": [[name, index[line.tip]] for name, line in state.oldest_first.items()],
        "notes": [[index[note.on], note.text] for note in notes],
    }
    if version == 1:
        return view
    plays = [state.tree.play(node) for node in state.tree.nodes()]
    owners = [line.owner for line in state.oldest_first.values()]
    replayed = [node for node in state.tree.nodes() if len(state.tree.plays(node)) > 1]
    people = [
        *(author.name for author, _ in plays),
        *(o.name for o in owners),
        *(n.by for n in notes),
        *(author.name for node in replayed for author in state.tree.plays(node)),
    ]
    names = {name: number for number, name in enumerate(dict.fromkeys(people))}
    return view | {
        "id": game.id,
        "rules": rule_values(start.board.rules),
        "houseRules": start.house_rules,
        "names": list(names),
        # For each run of steps alike: its first, the index of its player's name, any help, and
        # whether the solver played it.
        "plays": [
            [next(steps_alike)[0], *credit]
            for credit, steps_alike in groupby(
                enumerate(plays, 1), key=lambda step: _credit(names, *step[1])
            )
        ],
        "owners": [
            [names[line.owner.name], line.owner.solver, line.id, line.label]
            for line in state.oldest_first.values()
        ],
        # For each line, the steps that its owner played as well as someone else.
        "ownPlays": [
            [
                [index[node], *_credit(names, author, moved), moved.auto]
                for node in replayed
                if state.tree.leads_to(node, line.tip)
                for author, moved in [state.tree.play(node, line.owner)]
                if author != state.tree.play(node)[0]
            ]
            for line in state.oldest_first.values()
        ],
        "marks": sorted([index[one.on], index[one.since], one.mark] for one in state.marks),
        "noteAuthors": [[names[note.by], note.id] for note in notes],
    }


def _credit(names: dict[str | None, int], author: Author, moved: Moved) -> tuple[object, ...]:
    return names[author.name], moved.help, author.solver


def rule_values(rules: Rules) -> dict[str, object]:
    """Those that the slots do not show, for the page's checker."""
    return {
        "build": rules.build.value,
        "emptyPile": rules.empty_pile.value,
        "cellToCell": rules.cell_to_cell,
        "fromHome": rules.from_home,
        "runs": rules.runs.value,
    }


def spell(view: dict[str, Any]) -> Iterator[str]:
    """The view as JSON, with each item of a list on a line of its own."""
    for number, (key, value) in enumerate(view.items()):
        lead = f'{"," if number else "{"}"{key}":'
        if isinstance(value, list) and value:
            yield lead + "["
            yield from (strict_json.dumps(item) + "," for item in value[:-1])
            yield strict_json.dumps(value[-1]) + "]"
        else:
            yield lead + strict_json.dumps(value)
    yield "}"


def slots(board: Board) -> list[list[object]]:
    """Piles, cells, then each suit's foundations: kind, name, and cards from the buried one."""
    found: list[list[object]] = [
        ["pile" if place.is_pile else "cell", place, list(board.cards_at(place))]
        for place in board.places
    ]
    for suit in Suit:
        for height in board.foundations[suit]:
            found.append(["home", suit.letter, [Card.of(rank + 1, suit) for rank in range(height)]])
    return found


def _slot(board: Board, place: Place, card: Card, leaves: bool) -> int:
    """The index in `slots` of the place that `card` leaves or goes to."""
    if place.is_pile:
        return place.slot
    if place.is_cell:
        return len(board.piles) + place.slot
    # The first foundation that takes the card, or the last that has it: the higher stays first.
    heights = board.foundations[card.suit]
    foundation = sum(top >= card.rank for top in heights) - leaves
    return len(board.places) + card.suit * board.rules.decks + foundation


def _standing(board: Board) -> list[object]:
    return [board.cards_home, board.cells.count(None), status(board).value]


def carrying(board: Board, move: Move) -> list[object]:
    """A move about to be made: its two slots, its cards and its notation."""
    card = move.cards[0]
    ends = _slot(board, move.source, card, True), _slot(board, move.target, card, False)
    return [*ends, " ".join(move.cards), write_move(board, move)]


def _steps(tree: Tree, known: int) -> tuple[list[list[object]], dict[int, int]]:
    """The steps after the `known` ones, and the index of every node's.

    A step is: cards home, cells free, status; then, but for the deal, the step before, the two
    slots, the cards, the notation, and 1 if the move was automatic.
    """
    board, last = tree.board(ROOT), ROOT
    nodes = [ROOT, *tree.nodes()]
    steps = [] if known else [_standing(board)]
    index = {node: number for number, node in enumerate(nodes)}
    for node in nodes[max(known, 1) :]:
        before, moved = tree.parent(node), tree.moved(node)
        board = board if before == last else tree.board(before)
        move = carrying(board, moved.move)
        board, last = apply_moves(board, (moved.move,)), node
        steps.append([*_standing(board), index[before], *move, int(moved.auto)])
    return steps, index


def can_be_checked(shown: dict[str, Any]) -> bool:
    return shown.get("version") in range(1, VERSION + 1)


def shows(shown: dict[str, Any], game: Game) -> bool:
    return shown == describe(game, shown["version"])
