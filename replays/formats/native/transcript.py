"""The transcript: a whole game in plain text, the same in every copy and on every run.

People keep transcripts as snapshots, so the layout is promised (`docs/snapshots.md`). For that
reason it shares no wording or drawing with the rest of cardlog.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ....engine import Board, Card, Status, Suit, status, write_move
from ....engine.board import apply_moves
from ....engine.places import PILES
from ....events import State, results
from ....events.lines import identities
from ....events.people import Author, Signature, name_in
from ....events.tree import ROOT
from ....events.types import starter
from ...games.game import Game, Position
from ..writing import Output, Writer, WriteRequest, lines_in_view

# What JSON leaves as it is, but may end a line, act on a terminal or turn text around.
_UNSAFE = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]")
_HELP = {None: "", "hint": ", after a hint", "solver": ", shown by the solver"}


def transcript(game: Game, to: Position | None = None) -> Iterator[str]:
    """The text, a block at a time: of the whole game, or of one line up `to` a position."""
    state, start = to._route.state if to else game.state, game.start
    remarks = _remarks(state)
    yield "cardlog transcript 1\n"
    rules = [
        f"variant {start.variant}",
        f"deal {start.deal or 'none'}",
        f"house rules {start.house_rules or 'none'}",
    ]
    yield _block("Start", *rules, *remarks[ROOT], *_board(start.board))
    lines = _in_order(state)
    yield from _lines(state, [(lines[to.line][0], to.node)] if to else lines.values(), remarks)
    is_part = to and (state is not game.state or len(lines) > 1 or to.at < to.length)
    yield _block("Results", *(_results_at(state, to) if to and is_part else _results(game)))


def _block(heading: str, *rows: str) -> str:
    return f"\n{heading}\n" + "".join(f"  {row}\n" for row in rows)


def _lines(
    state: State, lines: Iterable[tuple[str, int]], remarks: defaultdict[int, list[str]]
) -> Iterator[str]:
    """Each move is shown once, in the first line that has it."""
    tree = state.tree
    shown_in = {ROOT: ""}
    for name, tip in lines:
        fork, nodes = tip, []
        while fork not in shown_in:
            nodes.append(fork)
            fork = tree.parent(fork)
        board = tree.board(fork)
        origin = f"move {tree.depth(fork)} of {shown_in[fork]}" if fork != ROOT else "the start"
        # The first line stands right under the opening board.
        yield _block(f"Line {name}", f"from {origin}", *(_board(board) if shown_in[ROOT] else ()))
        shown_in[ROOT] = name
        for node in reversed(nodes):
            shown_in[node], move = name, tree.moved(node).move
            heading = f"Move {tree.depth(node)}: {write_move(board, move)} ({' '.join(move.cards)})"
            board = apply_moves(board, (move,))
            yield _block(heading, *_plays(state, node), *remarks.get(node, ()), *_board(board))
        yield _block(f"End at move {tree.depth(tip)}: {status(board)}")


def _in_order(state: State) -> dict[str, tuple[str, int]]:
    """Each line's title and tip. The order rests on owners and labels, which every copy shares."""
    labels = {name: identity.label for name, identity in identities(state).items()}
    people, first = state.owners, starter(state.start).signature

    def order(name: str) -> tuple[object, ...]:
        line, label, person = state.lines[name], labels[name], people[name]
        began = state.people.same(person, first)
        # Of two people with no name, by their moves, since their ids differ from run to run.
        moves = [] if name_in(person) else list(map(str, state.tree.moves(line.tip)))
        return line.owner.solver, not began, _by_name(person), label != "main", label, moves

    def title(name: str) -> str:
        owner = Author(people[name], state.lines[name].owner.solver)
        return f"{_quoted(labels[name])} by {_author(owner)}"

    return {name: (title(name), state.lines[name].tip) for name in sorted(state.lines, key=order)}


def _plays(state: State, node: int) -> Iterator[str]:
    rows = []
    for author, moved in state.authors(node).items():
        how = _HELP[state.help_with(node, author)]
        row = f"played by {_author(author)}{', automatic' if moved.auto else ''}{how}"
        rows.append((author.solver, _by_name(author.signature), row))
    return (row for *_, row in sorted(rows))


def _remarks(state: State) -> defaultdict[int, list[str]]:
    """The glyphs, marks and notes of each node, in that order."""
    found: defaultdict[int, list[str]] = defaultdict(list)
    depth, resolve = state.tree.depth, state.people.resolve
    for node in state.glyphs:
        given = sorted(state.glyphs_on(node).items(), key=lambda one: (_by_name(one[0]), one[1]))
        found[node] += [f"glyph by {_person(by)}: {glyph}" for by, glyph in given]
    marks = state.standing_marks
    for key in sorted(marks, key=lambda key: (depth(key.since), key.mark)):
        claim = f"{key.mark}, from move {depth(key.since) + 1}"
        found[key.on].append(f"mark by {_person(resolve(marks[key]))}: {claim}")
    for node, notes in state.notes_by_node.items():
        by_author = sorted(notes, key=lambda note: (_by_name(resolve(note.by)), note.text))
        found[node] += [
            f"note by {_person(resolve(note.by))}: {_quoted(note.text)}" for note in by_author
        ]
    return found


def _results(game: Game) -> Iterator[str]:
    yield f"game: {game.result}"
    rows = []
    for person in results.players(state := game.state):
        part, resigned = results.part_of(state, person), ", resigned" * state.tally(person).resigned
        borrowed = f", borrowed {part.borrowed}" if part.borrowed else ""
        rows.append((_by_name(person), f"{_person(person)}: {part.result}{resigned}{borrowed}"))
    yield from (row for _, row in sorted(rows))


def _results_at(state: State, to: Position) -> Iterator[str]:
    """As the board has them there, so that nothing which is played later changes them."""
    tree, last = state.tree, state.authors(to.node) if to.at else ()
    people = {by for node in tree.path(to.node) for by in state.authors(node) if not by.solver}
    yield f"game: {to.status if people.intersection(last) else Status.PLAYING}"
    for by in sorted(people, key=lambda by: (_by_name(by.signature), by in last)):
        yield f"{_person(by.signature)}: {to.status if by in last else Status.PLAYING}"


def _board(board: Board) -> Iterator[str]:
    def row(label: str, cards: Iterable[Card | None]) -> str:
        return " ".join((f"{label:>5} |", *(card or "--" for card in cards)))

    heights = ((suit, height) for suit in Suit for height in board.foundations[suit])
    yield row("home", (Card.of(height, suit) if height else None for suit, height in heights))
    yield row("cells", board.cells)
    yield from map(row, PILES, board.piles)


def _author(author: Author) -> str:
    return f"{'the solver for ' if author.solver else ''}{_person(author.signature)}"


def _by_name(person: Signature) -> str:
    return name_in(person) or ""


def _person(person: Signature) -> str:
    return _quoted(name) if (name := name_in(person)) else "anonymous"


def _quoted(text: str) -> str:
    """Users' text as a JSON string, which cannot leave its quotes or its line."""
    spelt = json.dumps(text, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", spelt)


def _write(request: WriteRequest) -> Output:
    game = request.position.game
    return Output(transcript(game), lines_in_view(game))


WRITERS = {
    "transcript": Writer(
        write=_write,
        streamed=True,
        whole_game=True,
        order=64,
        extensions=(".transcript",),
        followed=lambda text: text,
    )
}
