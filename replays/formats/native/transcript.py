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
from ....events import State
from ....events.lines import identities
from ....events.tree import ROOT, Author
from ...games.game import Game, Position
from ..writing import Writer, lines_in_view

# What JSON leaves as it is, but may end a line, act on a terminal or turn text around.
_UNSAFE = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]")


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

    def order(name: str) -> tuple[object, ...]:
        owner, label = state.lines[name].owner, labels[name]
        began = owner.name == state.start.player
        return owner.solver, not began, owner.name or "", label != "main", label

    return {
        name: (
            f"{_quoted(labels[name])} by {_author(state.lines[name].owner)}",
            state.lines[name].tip,
        )
        for name in sorted(state.lines, key=order)
    }


def _plays(state: State, node: int) -> Iterator[str]:
    plays = state.tree.plays(node)
    for author in sorted(plays, key=lambda author: (author.solver, author.name or "")):
        help = None if author.solver else state.tally(author.name).helped.get(node)
        how = {None: "", "hint": ", after a hint", "solver": ", shown by the solver"}[help]
        yield f"played by {_author(author)}{', automatic' if plays[author].moved.auto else ''}{how}"


def _remarks(state: State) -> defaultdict[int, list[str]]:
    """The glyphs, marks and notes of each node, in that order."""
    found: defaultdict[int, list[str]] = defaultdict(list)
    depth = state.tree.depth
    for node in state.glyphs:
        given = state.glyphs_on(node).items()
        found[node] += [f"glyph by {_person(by)}: {glyph}" for by, glyph in given]
    marks = state.standing_marks
    for key in sorted(marks, key=lambda key: (depth(key.since), key.mark)):
        claim = f"{key.mark}, from move {depth(key.since) + 1}"
        found[key.on].append(f"mark by {_person(marks[key])}: {claim}")
    for node, notes in state.notes_by_node.items():
        by_author = sorted(notes, key=lambda note: (note.by or "", note.text))
        found[node] += [f"note by {_person(note.by)}: {_quoted(note.text)}" for note in by_author]
    return found


def _results(game: Game) -> Iterator[str]:
    yield f"game: {game.result}"
    for part in game.players:
        resigned = ", resigned" if game.state.tally(part.player).resigned else ""
        borrowed = f", borrowed {part.borrowed}" if part.borrowed else ""
        yield f"{_person(part.player)}: {part.result}{resigned}{borrowed}"


def _results_at(state: State, to: Position) -> Iterator[str]:
    """As the board has them there, so that nothing which is played later changes them."""
    tree, last = state.tree, state.tree.plays(to.node) if to.at else ()
    people = {by for node in tree.path(to.node) for by in tree.plays(node) if not by.solver}
    yield f"game: {to.status if people.intersection(last) else Status.PLAYING}"
    for by in sorted(people, key=lambda by: by.name or ""):
        yield f"{_person(by.name)}: {to.status if by in last else Status.PLAYING}"


def _board(board: Board) -> Iterator[str]:
    def row(label: str, cards: Iterable[Card | None]) -> str:
        return " ".join((f"{label:>5} |", *(card or "--" for card in cards)))

    heights = ((suit, height) for suit in Suit for height in board.foundations[suit])
    yield row("home", (Card.of(height, suit) if height else None for suit, height in heights))
    yield row("cells", board.cells)
    yield from map(row, PILES, board.piles)


def _author(author: Author) -> str:
    return f"{'the solver for ' if author.solver else ''}{_person(author.name)}"


def _person(name: str | None) -> str:
    return "anonymous" if name is None else _quoted(name)


def _quoted(text: str) -> str:
    """Users' text as a JSON string, which cannot leave its quotes or its line."""
    spelt = json.dumps(text, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", spelt)


WRITERS = {
    "transcript": Writer(
        write=lambda position: "".join(transcript(position.game)),
        contents=lines_in_view,
        pieces=transcript,
        whole_game=True,
        order=64,
        extensions=(".transcript",),
        followed=lambda text: text,
    )
}
