"""A game: looking through its history, and sending it commands."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import partial

import attrs

from ...engine import Board, InputError, Move, Remedy, Status
from ...engine.arguments import methods_explain_arguments
from ...engine.board import as_svg
from ...engine.errors import give
from ...events import Command, Event, Started, State, commands, types
from ...events.chain.file_log import FileLog
from ...events.people import Signature, name_in
from ...events.results import Part, part_of, players, whole_game
from ...events.state import MarkKey
from ...events.storage import StoredLog, for_you, now
from ...events.types import Glyph, Help
from .findings import Findings
from .graft import Stop, default_start, follow
from .outline import DeletedLine, Line, deleted, outline
from .past import PastLog, log_as_of
from .position import LinePosition, Route


@methods_explain_arguments
@attrs.frozen(eq=False)
class Position(LinePosition):
    """The board after `at` moves of a line. It never changes, whatever the game does later."""

    game: "Game"

    @property
    def ref(self) -> str:
        """The REF that names this position."""
        source = self.game.report.source if self.game.report else self.game.name
        when = f"@{{{self.game.state.seq}}}" if isinstance(self.game.log, PastLog) else ""
        return f"{source}{when}:{self.line}@{self.at}"

    def _repr_svg_(self) -> str | None:
        return as_svg(self)


@attrs.frozen
class Played:
    """What a call to play moves did.

    The last `count` moves to `position` were played, the first `redone` of them as a redo. If
    the line forked, `kept` names a line that holds its old moves. `stop` says why a graft ended.
    """

    position: Position
    count: int
    redone: int = 0
    kept: str | None = None
    stop: Stop | None = None


@methods_explain_arguments
class Game:
    """A game from a `Library` or a file. One from a file has a `report`, and cannot be changed.

    It shows what it last read or wrote. Each change is one transaction, which first takes in other
    writers' changes. It raises `RefusedError` if the rules or the game's history say no, and
    `InputError` for an unknown line, note or position. Where a change takes `at`, that is a
    `Position` or a move number of the current line; left out, it is where the player stands.
    """

    id: str
    name: str
    report: Findings | None
    # For cardlog's own use; it is not public.
    log: StoredLog | FileLog

    def __init__(self, log: StoredLog | FileLog) -> None:
        self.id, self.name, self.report = log.id, log.name, None
        self.log = log

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    @property
    def events(self) -> tuple[Event, ...]:
        """Every event, in order: the one at index 0 has `seq` 1."""
        return self.log.events

    @property
    def state(self) -> State:
        """What the events add up to."""
        return self.log.state

    @property
    def start(self) -> Started:
        """The first event: the variant, the deal number and the opening board."""
        return self.state.start

    @property
    def board(self) -> Board:
        """The board where the player stands."""
        return self.state.board

    @property
    def stored(self) -> bool:
        """Whether the game is in a database, rather than read from a file."""
        return isinstance(self.log, StoredLog)

    @property
    def hidden(self) -> bool:
        """Whether its library leaves it out of lists."""
        log = self.log
        listed = isinstance(log, StoredLog) and log.repository.catalog.by_id(self.id)
        return bool(listed and listed.hidden)

    @property
    def player(self) -> str | None:
        """The name of who signs the changes made through this object; None if they have none."""
        return self.log.repository.player if isinstance(self.log, StoredLog) else None

    @property
    def result(self) -> Status:
        """Won if a person has won, and lost if all have lost, wherever the player stands."""
        return whole_game(self.state).result

    @property
    def players(self) -> list[Part]:
        """The result and counts of each person who has moved or resigned."""
        state = self.state
        return [
            attrs.evolve(part_of(state, one), you=is_yours(self, one)) for one in players(state)
        ]

    @property
    def your_part(self) -> Part:
        """Your result and counts."""
        you = your_signature(self)
        return attrs.evolve(part_of(self.state.seen_by(you), you), you=True)

    @property
    def seconds(self) -> int | None:
        """The time that you have played a stored game, as in its `Summary`."""
        if not isinstance(self.log, StoredLog):
            return None
        repository = self.log.repository
        listed = repository.catalog.by_id(self.id, partial(for_you, you=repository.signature))
        return listed.seconds if listed else None

    def position(self, line: str | None = None, at: int | None = None) -> Position:
        """The position after `at` moves of a line; by default, where the current line stands."""
        state = self.state
        route = Route(state, state.line if line is None else line)
        node = state.lines[route.line].cursor
        position = Position(state.tree.depth(node), state.board_at(node), node, route, self)
        return position if at is None else position.seek(at)

    def lines(self) -> list[Line]:
        """Every line, `main` first and then by age, with its fork, result and notes."""
        arrived = range(0)
        if isinstance(self.log, StoredLog):
            arrived = self.log.repository.catalog.arrived(self.id)
        return outline(self.state, arrived, proved_marks(self), partial(is_yours, self))

    def times(self) -> list[int]:
        """When each of the `events` happened, in Unix seconds; 0 where that is unknown."""
        return self.log.times()

    def as_of(self, when: int | datetime) -> "Game":
        """The game as it stood after the event with this `seq`, or at a time. It is read-only.

        A time with no zone is local. Raises `InputError` if either is outside the game.

        >>> game = Library(":memory:").new("freecell", 1)
        >>> game.move("1a 1b").position.at, game.undo(2).at, game.as_of(3).position().at
        (2, 0, 2)
        """
        past = Game(log_as_of(self.log, when))
        past.report = self.report
        return past

    def refresh(self) -> bool:
        """Take in what other writers have added, and say whether there was anything."""
        return isinstance(self.log, StoredLog) and self.log.catch_up()

    def move(
        self, *moves: str | Move, auto: bool = False, at: Position | int | None = None
    ) -> Played:
        """Play moves, unless any is refused; with `auto`, safe cards then go home.

        One text may hold several moves. Raises `IllegalMoveError` for one that breaks a rule, and
        `UnreadableMoveError` or `AmbiguousMoveError` for text that is not one move.

        >>> game = Library(":memory:").new("freecell", 1, name="first")
        >>> game.move("1a", "1b").position.ref
        'first:main@2'
        >>> game.move("2b", at=1).kept
        'main-2'
        """
        return self._send_moves(commands.PlayMoves(moves, auto), self._position(at))

    def graft(self, source: Position, start: int | None = None) -> Played:
        """Play here, for as long as they work, the moves from `@start` up to `source`.

        By default they begin after the one move where the lines part, which is the one changed.
        """
        self._stored_log().catch_up()
        here = self.position()
        start = default_start(here, source) if start is None else start
        if start >= source.at:
            raise InputError(
                f"{source.ref} has no moves after @{start} to graft",
                "Name another line, or say after which move to begin.",
                give("start"),
            )
        moves, stop = follow(here.board, source.steps(start), partial(_help_for_you, source.game))
        return attrs.evolve(self._send_moves(commands.Graft(tuple(moves)), here), stop=stop)

    def undo(self, count: int = 1) -> Position:
        """Take back moves, each with its automatic moves, and return the position. None is lost.

        >>> game = Library(":memory:").new("freecell", 1)
        >>> game.move("1a 1b").position.at, game.undo(2).at, game.redo().at
        (2, 0, 1)
        """
        self._send(commands.Undo(count))
        return self.position()

    def redo(self, count: int = 1) -> Position:
        """Go forward again along the current line, and return the position."""
        self._send(commands.Redo(count))
        return self.position()

    def branch(self, name: str, at: Position | int | None = None) -> Position:
        """Start a line at a position (by default, here), stand on it, and return the position.

        >>> game = Library(":memory:").new("freecell", 1, name="first")
        >>> game.branch("idea").ref
        'first:idea@0'
        """
        self._send(commands.Branch(name, self._node(at)), select=True)
        return self.position()

    def switch(self, to: Position | str) -> Position:
        """Stand at a position, or where the line with this name or id was left, and return that.

        This becomes the game last played.
        """
        if isinstance(to, str):
            self.refresh()
            to = self.position(to)
        self._send(commands.Switch(to.line, self._node(to)), select=True)
        return self.position()

    def add_line(
        self,
        name: str,
        moves: Iterable[str | Move],
        at: Position | int | None = None,
        *,
        solver: bool = False,
    ) -> str:
        """Keep moves from a position as a new line, without going there, and return its name.

        A name that is taken gets a suffix. A `solver`'s line wins nothing for anyone.
        """
        moves = (moves,) if isinstance(moves, str) else moves
        _, events = self._send(commands.AddLine(name, tuple(moves), self._node(at), solver))
        return next(event.line for event in events if isinstance(event, types.Branched))

    def note(self, text: str, at: Position | int | None = None) -> str:
        """Attach a comment to a position (by default, here), on every line through it.

        Returns the note's id.

        >>> game = Library(":memory:", player="north").new("freecell", 1)
        >>> game.edit_note(game.note("a hrad deal"), "a hard deal")
        >>> [(note.by, note.text) for note in game.position().comments]
        [('north', 'a hard deal')]
        """
        node = self._node(at)
        self._send(commands.AddNote(text, node, now()))
        there = self.state.notes_by_node[node or self.state.cursor]
        return next(note.id for note in there if note.text == text and is_yours(self, note.by))

    def edit_note(self, id: str, text: str, *, was: str | None = None) -> None:
        """Change the text of a note that is yours or nobody's.

        It is refused if the note no longer says what it `was`, which by default is what this
        object last read.
        """
        self._send(commands.EditNote(id, text, was or self._as_last_read(id)))

    def delete_note(self, id: str, *, was: str | None = None) -> None:
        """Withdraw a note, on the terms of `edit_note`. Only this database keeps what it said."""
        self._send(commands.DeleteNote(id, was or self._as_last_read(id)))

    def take_hint(self, move: Move, at: Position | int | None = None) -> None:
        """Record that you were shown a move, so that it is marked if you play it there."""
        self._send(commands.TakeHint(move, self._node(at)))

    def take_verdicts(self, at: Position | int | None = None) -> None:
        """Record that you were shown which moves can win, so that any move there is marked."""
        self._send(commands.TakeVerdicts(self._node(at)))

    def take_line(self, moves: Iterable[Move], at: Position | int | None = None) -> None:
        """Record that you were shown the solver's moves, which are marked if you play them."""
        self._send(commands.TakeLine(tuple(moves), self._node(at)))

    def resign(self) -> None:
        """Give the game up. Playing on to a win still makes it won."""
        self._send(commands.Resign())

    def rename_line(self, line: str, name: str) -> None:
        """Give a line that is yours or nobody's another name."""
        self._send(commands.RenameLine(line, name))

    def delete_line(self, line: str) -> int:
        """Take a line out of view: yours or the solver's in every copy, and another's only here.

        Notes that no other line shows go out of view with it. Returns how many of those are yours.
        """
        before, _ = self._send(commands.DeleteLine(line))
        assert before
        unseen = (note for note in before.notes_in_view if not self.state.is_in_view(note.on))
        return sum(is_yours(self, note.by) for note in unseen)

    def deleted_lines(self) -> list[DeletedLine]:
        """The lines that `restore_line` can bring back."""
        return list(deleted(self.state, partial(is_yours, self)))

    def restore_line(self, line: str) -> str:
        """Bring back the deleted line with this label or id, with its notes, and return its name.

        One that someone else has deleted as its owner comes back as a line of your own.
        """
        _, events = self._send(commands.RestoreLine(line))
        added = (
            event.line for event in events if isinstance(event, types.Reached | types.Branched)
        )
        return next(added, self.state.line)

    def promote_line(self, line: str) -> None:
        """Make a line `main` here, and so the trunk. The old `main` takes another name."""
        self._send(commands.PromoteLine(line))

    def set_glyph(self, glyph: Glyph | None, at: Position | int | None = None) -> None:
        """Give your opinion of the move that led to a position, such as `?!`. None withdraws it."""
        self._send(commands.SetGlyph(glyph, self._node(at)))

    def mark_read(self) -> None:
        """Say that you have seen what the latest import brought, so that it is no longer `new`."""
        repository = self._stored_log().repository
        if (listed := repository.catalog.by_id(self.id)) and listed.new:
            repository.shelve(types.Read(self.id))

    def rename(self, name: str) -> None:
        """Give the game another name in this database."""
        log = self._stored_log()
        log.repository.name_game(self.id, name)
        self.name = log.name = name

    def check_stored(self) -> None:
        """Raise `InputError` if the game was read from a file, and so cannot be changed."""
        self._stored_log()

    def _stored_log(self) -> StoredLog:
        if isinstance(self.log, PastLog) and present(self).stored:
            raise self.log.refusal()
        if not isinstance(self.log, StoredLog):
            raise InputError(
                "this game is read from a file, so it cannot be changed",
                "Import it first.",
                Remedy("import"),
            )
        return self.log

    def _as_last_read(self, note: str) -> str | None:
        with suppress(InputError):  # another writer may have added it since
            return self.state.find_note(note).text
        return None

    def _position(self, at: Position | int | None) -> Position | None:
        if isinstance(at, int):
            self.refresh()
            return self.position(at=at)
        # A file may hold a diverged copy with the same id, whose nodes mean something else.
        if at and self.stored and (at.game.id != self.id or not present(at.game).stored):
            raise InputError(f"{at.ref} is not a position of {self.name}")
        return at

    def _node(self, at: Position | int | None) -> int | None:
        position = self._position(at)
        return position.node if position else None

    def _send(
        self, *asked: Command, select: bool = False
    ) -> tuple[State | None, tuple[Event, ...]]:
        """Have the stored log handle commands, in the player's name."""
        log = self._stored_log()
        signed = [commands.By(log.repository.signature, command) for command in asked]
        return log.handle(*signed, select=select)

    def _send_moves(self, command: Command, at: Position | None) -> Played:
        switch_first = [commands.Switch(at.line, at.node)] if at else []
        before, events = self._send(*switch_first, command, select=True)
        assert before
        position = self.position()
        count = position.at - (at or before).at
        # A player who leaves another's line for a new one has nothing to redo.
        old = before.lines.get(position.line)
        redone = min(count, before.tree.depth(old.tip) - position.at + count) if old else 0
        for index, event in enumerate(events):
            if old and isinstance(event, types.Forked):
                new = sum(isinstance(later, types.Moved) for later in events[index:])
                kept = event.kept or self.state.line_through(old.tip)
                return Played(position, count, count - new, kept)
        return Played(position, count, redone)


def present(game: Game) -> Game:
    """The game itself, unless it is one's past."""
    return Game(game.log.present) if isinstance(game.log, PastLog) else game


def your_signature(game: Game) -> Signature:
    """That of whoever holds a game. In a file, only an unnamed sender is taken to be them."""
    if isinstance(log := present(game).log, StoredLog):
        return log.repository.signature
    sender = game.state.people.resolve(game.state.writer.signature)
    return None if name_in(sender) else sender


def is_yours(game: Game, signature: Signature) -> bool:
    """Whether a signature is yours. What an old release left unsigned is taken to be."""
    people = game.state.people
    return people.resolve(signature) in (people.resolve(your_signature(game)), None)


def _help_for_you(game: Game, step: LinePosition) -> Help | None:
    """A move's help, unless it was someone else's."""
    by = step._author()
    return step.help if by.solver or is_yours(game, by.signature) else None


def proved_marks(game: Game) -> set[MarkKey]:
    """The marks that a review in this database has checked. Any other is only its author's word."""
    log, marks = game.log, game.state.standing_marks
    return log.proved().intersection(marks) if marks and isinstance(log, StoredLog) else set()


def record_over_par(game: Game, over_par: int) -> None:
    """Keep, for the statistics, how many single moves over par a review found your win to be."""
    repository = game._stored_log().repository
    if (listed := repository.catalog.by_id(game.id)) and listed.over_par != over_par:
        repository.shelve(types.Reviewed(game.id, over_par))


def send(game: Game, about: Position, *asked: Command, proved: Iterable[MarkKey] = ()) -> None:
    """Send commands `about` a position, and keep which marks are now `proved`, in one step."""
    game._position(about)
    log = game._stored_log()
    with log.repository.transaction():
        log.prove(proved)
        game._send(*asked)
