"""How a format is written."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import NoReturn

import attrs

from ...engine import Board, InputError, Remedy
from ...engine.wording import plural, quote
from ...events.people import name_in
from ...events.results import first_player
from ..games.game import Game, Position
from ..games.position import Note

# Files that go beside another, each as its name and content.
Attachments = Iterator[tuple[str, bytes]]


def not_text(*_: object) -> NoReturn:
    raise InputError("this format is binary, so it needs a file", "Name one.", Remedy("name-file"))


@attrs.frozen
class Contents:
    """How many lines a file holds, and who wrote its notes. None has no name, and comes last."""

    lines: int = 0
    notes_by: tuple[str | None, ...] = ()

    @staticmethod
    def of(lines: int, notes: Iterable[Note]) -> "Contents":
        return Contents(lines, in_order(note.by for note in notes))


def in_order(authors: Iterable[str | None]) -> tuple[str | None, ...]:
    return tuple(sorted(set(authors), key=lambda by: (by is None, by or "")))


def lines_in_view(position: Position) -> Contents:
    """A `contents` for a format with all lines but the deleted ones, and the notes on them."""
    lines = position.game.lines()
    return Contents.of(len(lines), (note for line in lines for note in line.comments))


@attrs.frozen(kw_only=True)
class Writer:
    """How a format is written. Most need only `write`; a binary one has another way instead."""

    # The text of the line up to a position, or else of its `whole_game`.
    write: Callable[[Position], str] = not_text
    whole_game: bool = False
    # For a format of one line that can also hold them all: the text of a game.
    write_game: Callable[[Game], str] | None = None
    # What `write` puts in a file. A picture, or a `whole_game` with every note, need not say.
    contents: Callable[[Position], Contents] | None = None
    # Its place in lists of formats.
    order: int = 100
    # A file with one of these gets this format by default.
    extensions: tuple[str, ...] = ()
    # What a reader of the file will not learn from it.
    caveats: Callable[[Position], Iterable[str]] = lambda position: ()

    # For a file of several games: one game's text, made ready for another after it.
    followed: Callable[[str], str] | None = None
    # What a file begins with, once, however many games it holds.
    heading: str = ""
    # A game's text without the heading, in pieces, if it may be too large to hold.
    pieces: Callable[[Game], Iterator[str]] | None = None
    # Fills an empty database with any number of games.
    fill: Callable[[Path, Iterable[Game]], None] | None = None

    # Draws one position, or a bare board.
    picture: Callable[[Position | Board], str | bytes] | None = None
    # Draws the line from a move number up to a position. Gives the file, and its caveats.
    animate: Callable[[Position, int], tuple[bytes, Iterable[str]]] | None = None
    # The text for a file with the given stem, and the pictures that it links to.
    illustrate: Callable[[Position, str], tuple[str, Attachments]] | None = None

    @property
    def binary(self) -> bool:
        return self.write is not_text


@attrs.frozen
class Credit:
    """Who played a line, as far as a format with one name and no history can say.

    The solver made move `solver_from`, and all later ones count as its own. `player` is set if one
    person played every move before that. `hints` are those of whoever played, in the whole game.
    """

    player: str | None
    solver_from: int | None
    hints: int

    @staticmethod
    def of(position: Position) -> "Credit":
        state = position.game.state
        owner, path = state.lines[position.line].owner, state.tree.path(position.node)
        authors = (state.play(node, owner)[0] for node in path)
        resolve = state.people.resolve
        people = [resolve(by.signature) for by in takewhile(lambda by: not by.solver, authors)]
        each = set(people) if path else {resolve(owner.signature)}
        return Credit(
            player=name_in(each.pop()) if len(each) == 1 else None,
            solver_from=len(people) + 1 if len(people) < len(path) else None,
            hints=sum(state.tally(name).hints for name in set(people)),
        )

    def caveats(self, position: Position) -> Iterator[str]:
        """What a reader would learn from the moves themselves, and cannot from this."""
        for step in islice(position.steps(), 1, None):
            if self.solver_from and step.at >= self.solver_from:
                is_said = step.help == "solver"
            else:
                is_said = (step.by, step.help) == (self.player, None)
            if not is_said:
                yield (
                    "this format leaves out who played each move, and with what help;"
                    " a text record keeps that"
                )
                return


def with_blank_line(text: str) -> str:
    """A `followed` for formats that part their games so."""
    return f"{text}\n"


def left_out(position: Position, holds: Collection[str], notes: int) -> Iterator[str]:
    """What is lost by a file that `holds` only some of `player` and `date`, and this many notes."""
    start, state = position.game.start, position.game.state
    labels = {"player": first_player(state), "date": start.date}
    lost = [f"the {key} {quote(text)}" for key, text in labels.items() if text and key not in holds]
    if (
        missing := sum(len({n.text for n in there}) for there in state.notes_by_node.values())
        - notes
    ):
        lost.append(plural(missing, "note"))
    if others := len(state.lines) - 1:
        lost.append(plural(others, "other line"))
    if lost:
        listed = " and ".join(filter(None, (", ".join(lost[:-1]), lost[-1])))
        yield f"this format leaves out {listed}; the log format keeps everything"
