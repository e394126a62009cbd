"""A position on a line, and stepping from it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

import attrs

from ...engine import Board, InputError, Move, Status, status, write_move
from ...engine.board import apply_moves, take_back
from ...engine.dead_ends import is_dead_end
from ...engine.wording import plural
from ...events import State
from ...events.lines import line_named
from ...events.notes import NoteState
from ...events.people import Author, name_in
from ...events.tree import ROOT
from ...events.types import Glyph, Help, Mark


@attrs.frozen
class Note:
    """A comment on the position after `at` moves. `time` is when it was written, if known.

    It is `new` if the latest import brought or changed it.
    """

    at: int
    id: str
    by: str | None
    time: int | None
    text: str
    new: bool = False


def public_note(state: State, note: NoteState, arrived: range = range(0)) -> Note:
    at, by = state.tree.depth(note.on), state.people.name(note.by)
    return Note(at, note.id, by, note.time, note.text, note.changed in arrived)


@attrs.frozen
class Opinion:
    """Someone's `glyph`, such as `?!`, for move number `at`. Unlike a mark, it proves nothing."""

    at: int
    by: str | None
    glyph: Glyph


def opinions(state: State, node: int) -> tuple[Opinion, ...]:
    given = state.glyphs_on(node).items() if node in state.glyphs else ()
    return tuple(Opinion(state.tree.depth(node), name_in(by), glyph) for by, glyph in given)


class Route:
    """One line of a game's state. Its positions share it, so the way is worked out once."""

    def __init__(self, state: State, line: str) -> None:
        self.state, self.tree, self.line = state, state.tree, line_named(state, line)
        self.tip = state.lines[self.line].tip

    @cached_property
    def nodes(self) -> list[int]:
        return [ROOT, *self.tree.path(self.tip)]

    @cached_property
    def marks(self) -> dict[int, Mark]:
        """By node. A stretch is marked only on lines that follow it to its end."""
        # Losing marks come last, so that they win where marks overlap.
        marks = sorted(self.state.standing_marks, key=lambda one: one.mark == "losing")
        on_line = (one for one in marks if self.tree.leads_to(one.on, self.tip))
        return {node: one.mark for one in on_line for node in self.tree.path(one.on, one.since)}


@attrs.frozen(eq=False)
class LinePosition:
    """The board after `at` moves of a line. Events and commands call it by its `node`."""

    at: int
    board: Board = attrs.field(repr=False)
    node: int = attrs.field(repr=False)
    _route: Route = attrs.field(repr=False)

    @property
    def line(self) -> str:
        """The name of its line."""
        return self._route.line

    @property
    def length(self) -> int:
        """How many moves the whole line has."""
        return self._route.tree.depth(self._route.tip)

    @property
    def status(self) -> Status:
        """That of its board."""
        return status(self.board)

    @property
    def move(self) -> Move | None:
        """The move that led here; None at the deal."""
        return self._route.tree.moved(self.node).move if self.at else None

    @property
    def auto(self) -> bool:
        """Whether that move was an automatic one."""
        return self.at > 0 and self._route.tree.moved(self.node).auto

    @property
    def notation(self) -> str | None:
        """That move as it is written."""
        move = self.move
        return write_move(take_back(self.board, move), move) if move else None

    @property
    def moves(self) -> list[Move]:
        """Every move from the deal to here."""
        return self._route.tree.moves(self.node)

    @property
    def notes(self) -> tuple[str, ...]:
        """The texts of the `comments`."""
        return tuple(note.text for note in self._route.state.notes_by_node.get(self.node, ()))

    @property
    def comments(self) -> tuple[Note, ...]:
        """The notes on this position, oldest first, with their authors."""
        state = self._route.state
        return tuple(public_note(state, note) for note in state.notes_by_node.get(self.node, ()))

    @property
    def by(self) -> str | None:
        """Who played the move that led here, or had the solver play it."""
        return self._route.state.people.name(self._author().signature) if self.at else None

    @property
    def help(self) -> Help | None:
        """Whether that move came from a hint, or from the solver."""
        if not self.at:
            return None
        author = self._author()
        return "solver" if author.solver else self._route.state.help_with(self.node, author)

    @property
    def glyphs(self) -> tuple[Opinion, ...]:
        """What people think of that move."""
        return opinions(self._route.state, self.node)

    @property
    def mark(self) -> Mark | None:
        """What a saved review says of that move."""
        return self._route.marks.get(self.node)

    @property
    def dead_end(self) -> bool:
        """Whether moves remain, but a short search proves that no card can ever go home again."""
        return is_dead_end(self.board)

    def _author(self) -> Author:
        return self._route.state.play(self.node, self._route.state.lines[self.line].owner)[0]

    def seek(self, at: int) -> Self:
        """The position after `at` moves of this line. Raises `InputError` if there is none.

        It costs the same at any depth.

        >>> Library(":memory:").new("freecell", 1).move("1a 1b").position.seek(1).notation
        '1a'
        """
        tree, nodes = self._route.tree, self._route.nodes
        if not 0 <= at < len(nodes):
            raise InputError(
                f"there is no position @{at}: line {self.line} has {plural(self.length, 'move')}",
                f"Choose from @0 to @{self.length}.",
            )
        if at == self.at + 1:
            board = apply_moves(self.board, (tree.moved(nodes[at]).move,))
        elif at == self.at - 1:
            board = take_back(self.board, tree.moved(self.node).move)
        else:
            board = tree.board(nodes[at])
        return attrs.evolve(self, at=at, board=board, node=nodes[at])

    def steps(self, start: int = 0, stop: int | None = None) -> Iterator[Self]:
        """Each position from `start` to `stop` (here, by default), backwards if need be."""
        last = self if stop is None else self.seek(stop)
        return self.seek(start)._walk(last.at)

    def _walk(self, stop: int) -> Iterator[Self]:
        yield (position := self)
        while position.at != stop:
            yield (position := position.seek(position.at + (1 if stop > self.at else -1)))


def shared_moves(left: Sequence[Move], right: Sequence[Move]) -> int:
    """How many moves two lines begin with in common."""
    parted = (at for at, (one, other) in enumerate(zip(left, right, strict=False)) if one != other)
    return next(parted, min(len(left), len(right)))
