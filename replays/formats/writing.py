"""How a format is written."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path
from typing import NoReturn

import attrs

from ...engine import Board, InputError, Remedy
from ...engine.wording import plural, quote
from ...events.lines import deleted_lines
from ...events.people import name_in
from ...events.results import first_player
from ..games.game import Game, Position
from ..games.position import Note, public_note


def not_text(*_: object) -> NoReturn:
    raise InputError("this format is binary, so it needs a file", "Name one.", Remedy("name-file"))


@attrs.frozen
class WriteRequest:
    """What to write. Only a `picture` is given a bare board."""

    what: Game | Position | Board
    # An animation begins after this many moves.
    start: int = 0
    # The file's name without its extension, if other files may go beside it.
    stem: str | None = None

    @property
    def position(self) -> Position:
        assert not isinstance(self.what, Board)
        return self.what.position() if isinstance(self.what, Game) else self.what


@attrs.frozen
class Contents:
    """How many lines a file holds, and who wrote its notes. None has no name, and comes last."""

    lines: int = 0
    notes_by: tuple[str | None, ...] = ()
    deleted_lines: int = 0

    @staticmethod
    def of(lines: int, notes: Iterable[Note], deleted_lines: int = 0) -> "Contents":
        return Contents(lines, sorted_names(note.by for note in notes), deleted_lines)


def sorted_names(authors: Iterable[str | None]) -> tuple[str | None, ...]:
    return tuple(sorted(set(authors), key=lambda by: (by is None, by or "")))


def lines_in_view(game: Game) -> Contents:
    """The contents of a file with all lines but the deleted ones, and the notes on them."""
    lines = game.lines()
    return Contents.of(len(lines), (note for line in lines for note in line.comments))


def whole_log(game: Game) -> Contents:
    """The contents of a file that carries a game's log."""
    state, deleted = game.state, deleted_lines(game.state)
    # Another's line that was deleted only here goes out, but not its label or its notes.
    hidden = sum(end in state.hidden for end in deleted)
    notes = (public_note(state, note) for note in state.notes_in_view)
    return Contents.of(len(state.lines) + hidden, notes, len(deleted))


@attrs.frozen
class Output:
    """One game's part of a file, without the `heading`. A `streamed` format gives it in pieces."""

    data: str | bytes | Iterator[str]
    contents: Contents = Contents()
    # What a reader of the file will not learn from it.
    caveats: Iterable[str] = ()
    # The name and the bytes of each file that goes beside it.
    attachments: Iterable[tuple[str, bytes]] = ()


@attrs.frozen(kw_only=True)
class Writer:
    """How a format is written, and what it can hold: unless it says more, a line to a position."""

    write: Callable[[WriteRequest], Output] = not_text
    # Takes the place of `write` for a database, which it fills with any number of games.
    fill: Callable[[Path, Iterable[Game]], None] | None = None
    # Its place in lists of formats.
    order: int = 100
    # A file with one of these gets this format by default.
    extensions: tuple[str, ...] = ()
    binary: bool = False
    # It holds every line: always, or only if it is given a game rather than a position.
    whole_game: bool = False
    variations: bool = False
    # It draws one position or a bare board; or each position of a line.
    picture: bool = False
    animated: bool = False

    # For a file of several games: one game's text, made ready for another after it.
    followed: Callable[[str], str] | None = None
    # What a file begins with, once, however many games it holds.
    heading: str = ""
    # A game's text may be too large to hold.
    streamed: bool = False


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
    every_note = sum(len({note.text for note in there}) for there in state.notes_by_node.values())
    if missing := every_note - notes:
        lost.append(plural(missing, "note"))
    if others := len(state.lines) - 1:
        lost.append(plural(others, "other line"))
    if lost:
        listed = " and ".join(filter(None, (", ".join(lost[:-1]), lost[-1])))
        yield f"this format leaves out {listed}; the log format keeps everything"
