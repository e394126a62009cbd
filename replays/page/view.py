"""A game as the browser takes it: slots, steps, lines, notes and rule values."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ...engine import VARIANTS, Board, Card, Move, Place, Rules, Suit, status, write_move
from ...engine.board import apply_moves
from ...engine.describe import describe as describe_rules
from ...engine.describe import describe_rule, gist
from ...engine.house_rules import house_rules_of
from ...events import Edited, Marked, Noted
from ...events.chain import strict_json
from ...events.lines import identities
from ...events.opening import began_midway
from ...events.people import Author, Signature, in_order
from ...events.results import first_player, part_of, players
from ...events.tree import ROOT, Tree
from ...events.types import starter
from ..games.game import Game

# An audit compares a page's view with what `describe` gives. So raise this with any change to
# that, or honest pages that are already out would fail.
VERSION = 4
# For each older version: the keys that still mean what they did, so must equal today's,
_LASTING: dict[int, tuple[str, ...]] = {
    1: ("name", "variant", "deal", "player", "date", "usualCells", "midGame", "slots", "steps"),
}
_LASTING[2] = (*_LASTING[1], "id", "rules", "houseRules", "marks")
# and its other keys.
_CHANGED = {
    1: ("version", "lines", "notes"),
    2: ("version", "lines", "notes", "names", "plays", "owners", "ownPlays", "noteAuthors"),
}
_SINCE_4 = ("signatures", "people", "starter", "alsoSolved", "takebacks")


def describe(game: Game, known: int = 0) -> dict[str, Any]:
    """The game as slots that hold cards, and steps that carry cards from slot to slot.

    Each step is listed once, however many lines share it, and after the step that it follows.
    Steps are only ever added, so a browser that has the first `known` need not be told them again.
    """
    state, start, tree = game.state, game.start, game.state.tree
    steps, index = _steps(tree, known)
    lines, known_as = state.trunk_first, identities(state)
    notes = sorted(state.all_notes, key=lambda note: note.on)
    owners = (line.owner.signature for line in lines.values())
    people = {*state.tallies, *owners, *(note.by for note in notes)}
    marks = state.standing_marks
    people |= {*marks.values()}
    people |= {by for on in state.glyphs for by in state.glyphs_on(on)}
    people |= {author.signature for node in tree.nodes() for author in tree.plays(node)}
    people |= {*map(state.people.resolve, people)}
    names = {by: number for number, by in enumerate(sorted(people, key=in_order))}

    def credit(node: int, author: Author) -> tuple[object, ...]:
        return names[author.signature], state.help_with(node, author), author.solver

    shown = {node: tree.lead(node) for node in tree.nodes()}
    return {
        "version": VERSION,
        "id": game.id,
        "name": game.name,
        "variant": VARIANTS[start.variant].title,
        "deal": start.deal,
        "player": first_player(state),
        "starter": starter(start).signature,
        "solvers": start.solver,
        "date": start.date,
        "usualCells": VARIANTS[start.variant].rules.cells,
        "midGame": began_midway(start),
        "rules": rule_values(start.board.rules),
        "houseRules": start.house_rules,
        "slots": slots(start.board),
        "steps": steps,
        # Anyone is given by an index in these three: what they signed as, the index of the
        # signature that stands for that person, and the name that they are now called by.
        "signatures": list(names),
        "people": [names[state.people.resolve(by)] for by in names],
        "names": list(map(state.people.name, names)),
        # How far anyone's order of play has got, so that a visitor's moves come after it.
        "turn": max((tally.turn for tally in state.tallies.values()), default=0),
        # For each run of steps alike: its first, the index of its player's name, any help, and
        # whether the solver played it.
        "plays": [
            [index[next(run)], *alike]
            for alike, run in groupby(shown, lambda node: credit(node, shown[node]))
        ],
        # The same for each other person who played a step, and whether it was automatic for them.
        "alsoPlayed": [
            [index[node], *credit(node, author), play.moved.auto]
            for node in shown
            for author, play in sorted(tree.plays(node).items(), key=lambda one: one[1].seq)
            if author != shown[node] and not author.solver
        ],
        "alsoSolved": [
            index[node]
            for node in shown
            if not shown[node].solver and any(author.solver for author in tree.plays(node))
        ],
        "lines": [[name, index[line.tip]] for name, line in lines.items()],
        # For each line: its owner, the id that a reply carries it on by, its own id and its label.
        "owners": [
            [names[line.owner.signature], line.owner.solver, line.key.id, *known_as[name]]
            for name, line in lines.items()
        ],
        "notes": [[index[note.on], note.text] for note in notes],
        # The second text of a note also gives the id that a reply knows it by.
        "noteAuthors": [
            [
                names[note.by],
                note.id,
                note.version,
                note.time,
                *[note.key.id] * (note.id != note.key.id),
            ]
            for note in notes
        ],
        "glyphs": [
            [index[on], names[by], glyph]
            for on in sorted(state.glyphs)
            for by, glyph in state.glyphs_on(on).items()
        ],
        "marks": [[index[on], index[since], mark] for on, since, mark in marks],
        # For each mark: its author, and the choices before it that they found winning and losing.
        "reviews": [[names[by], *_verdicts(state.marks[key][0])] for key, by in marks.items()],
        "results": [[names[by], *how] for by, *how in results(game)],
        # For each result, the ids of its take-backs, so that none of a visitor's counts twice.
        "takebacks": [sorted(state.tally(by).takeback_ids) for by in players(state)],
    }


def results(game: Game, you: Signature = None) -> list[list[Any]]:
    """Each person's signature, result, whether they resigned, take-backs and hints.

    Given that of whoever holds the library, unsigned play is theirs, as in its list.
    """
    state = game.state.seen_by(you)
    parts = ((one, part_of(state, one), state.tally(one).resigned) for one in players(state))
    return [[by, part.result, resigned, part.takebacks, part.hints] for by, part, resigned in parts]


def _verdicts(mark: Marked) -> list[list[list[object]]]:
    """Moves by their places, since nothing has checked that they are legal."""
    return [
        [[move.source, move.target, move.cards[0]] for move in moves]
        for moves in (mark.winning, mark.losing)
    ]


def nodes(tree: Tree) -> list[int]:
    """The node of each step."""
    return [ROOT, *tree.nodes()]


def rule_values(rules: Rules) -> dict[str, object]:
    """Those that the slots do not show, for the page's checker."""
    return {
        "build": rules.build.value,
        "emptyPile": rules.empty_pile.value,
        "cellToCell": rules.cell_to_cell,
        "fromHome": rules.from_home,
        "runs": rules.runs.value,
    }


def rules_in_words(game: Game) -> dict[str, object]:
    """These are no part of the view, so that a later release may word them better."""
    variant, rules = VARIANTS[game.start.variant], game.start.board.rules
    return {
        "gist": gist(rules),
        "all": describe_rules(variant, rules.cells, house_rules_of(variant, rules)),
        "house": house_rules_in_words(game),
    }


def house_rules_in_words(game: Game) -> list[str]:
    """A sentence for each."""
    variant, rules = VARIANTS[game.start.variant], game.start.board.rules
    return [describe_rule(key, rules) for key in house_rules_of(variant, rules)]


def serialise(view: dict[str, Any]) -> Iterator[str]:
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
    steps = [] if known else [_standing(board)]
    index = {node: number for number, node in enumerate(nodes(tree))}
    for node in nodes(tree)[max(known, 1) :]:
        before, moved = tree.parent(node), tree.moved(node)
        board = board if before == last else tree.board(before)
        move = carrying(board, moved.move)
        board, last = apply_moves(board, (moved.move,)), node
        steps.append([*_standing(board), index[before], *move, int(moved.auto)])
    return steps, index


def shows(shown: dict[str, Any], game: Game) -> bool:
    """Whether a page's view, of this version or an older one, is true to its log."""
    true, version = describe(game), shown["version"]
    if version == VERSION:
        return shown == true
    if version == 3:
        return _shows_as_3(shown, true)
    # Otherwise a page of today could escape the full check by claiming to be older.
    if shown.keys() != {*_LASTING[version], *_CHANGED[version]}:
        return False
    true["lines"].sort(key=lambda line: game.state.lines[line[0]].born)
    true["marks"].sort()
    if any(shown[key] != true[key] for key in (*_LASTING[version], "lines")):
        return False
    # Older releases ordered notes otherwise, and could show one twice.
    index = {node: number for number, node in enumerate(nodes(game.state.tree))}
    written = {str([index[e.on], e.text]) for e in game.events if isinstance(e, Noted | Edited)}
    notes = shown["notes"]
    return isinstance(notes, list) and {*map(str, true["notes"])} <= {*map(str, notes)} <= written


def _shows_as_3(shown: dict[str, Any], true: dict[str, Any]) -> bool:
    """Release 3 took two spellings of a name for two people, and so summed them up otherwise."""
    is_each_one = true["people"] == list(range(len(true["people"])))
    keys = true.keys() - {*_SINCE_4}
    held = keys - {"version"} if is_each_one else {*_LASTING[2], "lines", "notes"} - {"player"}
    return shown.keys() == keys and all(shown[key] == true[key] for key in held)
