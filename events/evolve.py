"""`evolve`: from a state and an event to the next state. It applies; it never judges a move."""

from typing import assert_never

from attrs import evolve as replace
from rpds import HashTrieMap

from ..engine import Board, InputError, Move
from ..engine.board import apply_moves
from ..engine.legality import is_won
from ..engine.wording import quote
from .errors import BadEventError
from .identities import derived_line_id, derived_note_id, is_solvers_name
from .limits import LAST_TIME, MAX_EVENTS
from .names import check_name
from .state import MAIN, LineState, Naming, NoteState, State
from .tree import ROOT, Author, Tree
from .types import (
    Branched,
    Counted,
    Deleted,
    Dropped,
    Edited,
    Event,
    Forked,
    Hinted,
    Marked,
    Moved,
    Noted,
    Redone,
    Renamed,
    Resigned,
    Signed,
    Started,
    Switched,
    Undone,
)


def evolve(state: State | None, event: Event) -> State:
    """The state after one more event. Before `Started` it is None. Earlier states stay valid.

    Raises a `CardlogError` if the event names a line or a position that cannot be meant.

    >>> game = Library(":memory:").new("freecell", 1)
    >>> game.move("1a", "1b").position.at, game.undo().at
    (2, 1)
    >>> reduce(evolve, game.events, None).board == game.board
    True
    """
    if state is None:
        if not isinstance(event, Started):
            raise BadEventError("the log does not begin with a started event")
        main = LineState(ROOT, ROOT, 1, derived_line_id(MAIN), Author(event.player), MAIN)
        tree = Tree.of(event.board, main.owner)
        return State(event, event.board, tree, HashTrieMap({MAIN: main}))

    state, writer = replace(state, seq=state.seq + 1), state.writer.name
    match event:
        case Moved():
            return _apply_move(state, event)
        case Signed(by, solver):
            return replace(state, signed=Author(by, solver))
        case Hinted(on, move):
            return replace(state, hints=state.hints.insert((writer, _node(state, on), move)))
        case Undone(to):
            _require(to < state.cursor, "that position is not an earlier one")
            return _stand(replace(state, results=state.results.after_undo(writer)), state.line, to)
        case Redone(to):
            _require(to > state.cursor, "that position is not a later one")
            return _stand(replace(state, results=state.results.after_redo()), state.line, to)
        case Switched(line, to):
            return _stand(state, line, to)
        case Branched(line, to):
            return _stand(_add(state, line, _new_line(state, event)), line, to)
        case Forked():
            return _fork(state, event)
        case Dropped():
            return _drop(state, event)
        case Renamed():
            return _rename(state, event)
        case Noted():
            return _note(state, event)
        case Edited(on, id, text, version):
            note = state.notes.get((on, id))
            if note is None:
                raise BadEventError(f"there is no note {quote(id)} on position {on}")
            note = note._replace(text=text, version=version, changed=state.seq)
            return replace(state, notes=state.notes.insert((on, id), note))
        case Deleted(on, id):
            return replace(state, notes=state.notes.insert((_node(state, on), id), None))
        case Marked(on, since):
            _require(
                since < on and state.tree.leads_to(since, _node(state, on)), "it marks no move"
            )
            return replace(state, marks=state.marks.insert(event))
        case Counted(takebacks, hints):
            _require(0 <= takebacks <= MAX_EVENTS >= hints >= 0, "no game has such counts")
            return replace(state, results=state.results.with_counts(writer, takebacks, hints))
        case Resigned():
            return replace(state, results=state.results.after_resigning(writer))
        case Started():
            raise BadEventError("it does not belong at this point in a game")
        case _:
            assert_never(event)


def _apply_move(state: State, moved: Moved) -> State:
    seq, line, writer = state.seq, state.lines[state.line], state.writer
    board = board_after(state.board, [moved.move])
    # A move that was played here before leads to the same node, on whatever line.
    if node := state.tree.child(line.cursor, moved.move):
        tree = state.tree.replay(node, moved, writer)
    else:
        node, tree = seq, state.tree.grow(line.cursor, state.board, seq, (moved,), writer)
    tip = node if line.cursor == line.tip else line.tip
    _require(node == tip or tree.leads_to(node, tip), "the move leaves its line before the tip")
    results = state.results
    if not writer.solver:
        results = results.after_choosing(writer, state.tree, line.cursor, moved, node)
        results = results.after_reaching(writer.name, tip, is_won(board))
    lines = state.lines.insert(state.line, line._replace(tip=tip, cursor=node))
    return replace(state, board=board, tree=tree, lines=lines, results=results)


def board_after(board: Board, moves: list[Move]) -> Board:
    try:
        return apply_moves(board, moves)
    except IndexError:
        raise BadEventError("a move does not fit the board") from None


def _stand(state: State, name: str, node: int) -> State:
    line = _find(state, name)
    _require(state.tree.leads_to(node, line.tip), f"position {node} is not on the line")
    lines = state.lines.insert(name, line._replace(cursor=node))
    return replace(state, board=state.board_at(node), line=name, lines=lines)


def _new_line(state: State, event: Branched) -> LineState:
    node, name = _node(state, event.to), event.line
    owner = state.writer if event.id else Author(state.writer.name, is_solvers_name(name))
    label = _usable(event.label or name)
    return LineState(node, node, state.seq, event.id or derived_line_id(name), owner, label)


def _fork(state: State, event: Forked) -> State:
    old, kept = state.lines[state.line], event.kept
    _require(old.cursor != old.tip, "the line already ends where it stands")
    cut = old._replace(tip=old.cursor)
    if event.id:
        cut = cut._replace(id=event.id, owner=state.writer, version=0)
    state = replace(state, lines=state.lines.insert(state.line, cut))
    if kept is None:
        _require(state.is_held(old.tip), "no line keeps the old tip")
        return _drop(state, Dropped(old.id, old.tip)) if event.id else state
    state = _add(state, kept, old._replace(cursor=old.tip, born=state.seq, label=kept))
    # Other copies call the old line what its owner does. Anonymous copies may each have a `main`.
    return (
        _rename(state, Renamed(kept, kept, version=old.version + 1))
        if event.id and old.owner.name
        else state
    )


def _drop(state: State, event: Dropped) -> State:
    state = replace(state, dropped=state.dropped.insert((event.id, _node(state, event.to))))
    if event.line is None:
        return state
    tip = _find(state, event.line).tip
    state = replace(state, lines=state.lines.remove(event.line))
    _require(event.line != state.line and state.is_held(tip), "the line cannot be spared")
    return state


def _rename(state: State, event: Renamed) -> State:
    line, namings = _find(state, event.line), state.namings
    if (version := event.version) is None:
        line = line._replace(label=event.name)
    elif version:
        on, label = _node(state, event.on or line.tip), _usable(event.label or event.name)
        namings = namings.insert(Naming(line.id, on, version, label), state.seq)
        version, label = max((version, label), (line.version, line.label))
        line = line._replace(version=version, label=label)
    current = event.name if state.line == event.line else state.line
    state = replace(state, line=current, lines=state.lines.remove(event.line), namings=namings)
    return _add(state, event.name, line)


def _note(state: State, event: Noted) -> State:
    on, by = _node(state, event.on), state.writer.name
    _require(0 <= (event.time or 0) <= LAST_TIME, "the note's time is out of range")
    key = on, event.id or derived_note_id(state.board_at(on), state.tree.depth(on), by, event.text)
    note: NoteState | None = NoteState(*key, event.text, by, event.time, state.seq, state.seq)
    # Noted again, it is only found to be older: a merge in format 1 dated notes by their arrival.
    if key in state.notes:
        note = (known := state.notes[key]) and known._replace(time=event.time or known.time)
    return replace(state, notes=state.notes.insert(key, note))


def _node(state: State, node: int) -> int:
    _require(node in state.tree, f"there is no position {node}")
    return node


def _find(state: State, name: str) -> LineState:
    _require(name in state.lines, f"there is no line {quote(name)}")
    return state.lines[name]


def _add(state: State, name: str, line: LineState) -> State:
    _require(name not in state.lines, f"there is already a line {quote(name)}")
    return replace(state, lines=state.lines.insert(_usable(name), line))


def _usable(name: str) -> str:
    try:
        check_name(name)
    except InputError as error:
        raise BadEventError(error.message) from None
    return name


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise BadEventError(otherwise)
