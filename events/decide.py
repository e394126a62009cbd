"""`decide`: from a state and a command to the events that carry it out, or a refusal."""

from typing import assert_never

from ..engine import InputError, RefusedError, Remedy
from ..engine.wording import quote
from . import turns
from .commands import (
    AddLine,
    AddMark,
    AddNote,
    Branch,
    By,
    Command,
    DeleteNote,
    EditNote,
    Extend,
    Graft,
    Merge,
    PlayMove,
    PlayMoves,
    Redo,
    RenameLine,
    Resign,
    Start,
    Switch,
    TakeHint,
    Undo,
)
from .evolve import evolve
from .labels import check_start, labelled
from .limits import check_text
from .marks import judge_mark
from .merge import merge
from .moving import events_for_moves, judge_moves, mark_help, new_identity
from .names import check_name, free_line_name
from .state import NoteState, State
from .tree import Author
from .types import (
    Branched,
    Deleted,
    Edited,
    Event,
    Hinted,
    Noted,
    Redone,
    Renamed,
    Resigned,
    Signed,
    Switched,
    Undone,
)


def decide(state: State | None, command: Command) -> tuple[Event, ...]:
    """The events that a command comes to; none if it is done already. Before `Start`, no state.

    Raises `RefusedError` if the rules or the history say no, and `InputError` if the command
    makes no sense. It touches no clock and no database.

    >>> state = Library(":memory:").new("freecell", 1).state
    >>> [event.move for event in decide(state, PlayMove("1a"))]
    [Move(source='1', target='a', cards=('6S',))]
    """
    if state is None:
        return _begin(command)

    match command:
        case PlayMove(move, auto):
            return events_for_moves(state, judge_moves(state.board, [move], auto))
        case PlayMoves(moves, auto):
            return events_for_moves(state, judge_moves(state.board, moves, auto))
        case Graft(moves):
            judge_moves(state.board, [moved.move for moved in moves])
            return events_for_moves(state, moves)
        case Undo(count):
            return (Undone(turns.back(state, count)),)
        case Redo(count):
            return (Redone(turns.ahead(state, count)),)
        case Branch(name, node):
            return (_branch(state, name, _node(state, node)),)
        case Switch(line, node):
            return _switch(state, line, node)
        case AddLine():
            return _add_line(state, command)
        case RenameLine(line, name):
            version = state.find_line(line).version + 1
            return () if name == line else (Renamed(line, _free(state, name), version=version),)
        case AddNote(text, node, time):
            return _add_note(state, text, _node(state, node), time)
        case EditNote(id, text):
            note = _own_note(state, id)
            edited = Edited(note.on, note.id, _note_text(text), note.version + 1)
            return () if text == note.text else (edited,)
        case DeleteNote(id):
            note = _own_note(state, id)
            return (Deleted(note.on, note.id),)
        case TakeHint(move, node):
            judge_moves(state.board_at(node := _node(state, node)), [move])
            return () if (state.writer.name, node, move) in state.hints else (Hinted(node, move),)
        case AddMark():
            return _add_mark(state, command)
        case Resign():
            return _resign(state)
        case By(player, inner):
            return _as_player(state, player, inner)
        case Extend(events):
            return events
        case Merge():
            return merge(state, command)
        case Start():
            raise RefusedError("the game has started already")
        case _:
            assert_never(command)


def _begin(command: Command) -> tuple[Event, ...]:
    match command:
        case Start(variant, deal, board, player):
            check_start(started := labelled(variant, deal, board, player))
            return (started,)
        case Extend(events):
            return events
        case _:
            raise RefusedError("the game has not started")


def _as_player(state: State, player: str | None, command: Command) -> tuple[Event, ...]:
    """One event says who is writing, and only when that changes."""
    if state.writer == Author(player):
        return decide(state, command)
    events = decide(evolve(state, Signed(player)), command)
    return events and (Signed(player), *events)


def _switch(state: State, name: str, node: int | None) -> tuple[Event, ...]:
    line = state.find_line(name)
    node = line.cursor if node is None else node
    if not state.tree.leads_to(node, line.tip):
        raise RefusedError(
            f"line {name} has changed, and no longer passes that position",
            remedy=Remedy("list-lines"),
        )
    return () if (name, node) == (state.line, state.cursor) else (Switched(name, node),)


def _branch(state: State, name: str, node: int) -> Branched:
    return Branched(_free(state, name), node, new_identity(state, node, name))


def _add_line(state: State, command: AddLine) -> tuple[Event, ...]:
    node, writer = _node(state, command.node), state.writer
    moves, back = (
        judge_moves(state.board_at(node), command.moves),
        Switched(state.line, state.cursor),
    )
    branched = _branch(state, free_line_name(command.name, state.lines), node)
    if command.solver:
        return Signed(writer.name, solver=True), branched, *moves, Signed(writer.name), back
    return branched, *mark_help(state, node, moves), back


def _add_mark(state: State, command: AddMark) -> tuple[Event, ...]:
    """The mark if it is new, and a line of the solver's for the better moves if they are."""
    marked = judge_mark(state, command)
    events: tuple[Event, ...] = () if marked in state.marks else (marked,)
    node: int | None = command.since
    for move in command.better:
        node = node and state.tree.child(node, move)
    if node:
        return events
    name = "rescue" if command.mark == "losing" else f"better {state.tree.depth(command.since) + 1}"
    return *_add_line(state, AddLine(name, command.better, command.since, solver=True)), *events


def _add_note(state: State, text: str, node: int, time: int | None) -> tuple[Event, ...]:
    there = state.notes_by_node.get(node, ())
    if any((note.by, note.text) == (state.writer.name, text) for note in there):
        return ()
    return (Noted(node, _note_text(text), new_identity(state, node, text, time), time),)


def _note_text(text: str) -> str:
    check_text(text)
    if not text.strip():
        raise InputError("the note is empty", "Give its text in quotes.")
    return text


def _own_note(state: State, id: str) -> NoteState:
    note = state.find_note(id)
    if note.by != state.writer.name:
        whose = "an anonymous player" if note.by is None else quote(note.by)
        raise RefusedError(f"note {note.id} is by {whose}", "Answer it with a note of your own.")
    return note


def _resign(state: State) -> tuple[Event, ...]:
    tally = state.results.tally(state.writer.name)
    if tally.won:
        raise RefusedError("you have won this game, so there is nothing to resign")
    return () if tally.resigned else (Resigned(),)


def _node(state: State, node: int | None) -> int:
    if node is not None and node not in state.tree:
        raise InputError(f"this game has no position {node}", "Take the `node` of a position.")
    return state.cursor if node is None else node


def _free(state: State, name: str) -> str:
    """The name, if a new line can have it."""
    check_name(name)
    if name in state.lines:
        raise InputError(
            f"there is already a line {quote(name)}",
            f"Switch to it, or choose another name, such as {free_line_name(name, state.lines)}.",
        )
    return name
