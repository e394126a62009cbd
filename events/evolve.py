"""`evolve`: from a state and an event to the next state. It applies; it never judges a move."""

import re
from functools import partial
from typing import assert_never

from attrs import evolve as replace
from rpds import HashTrieMap

from ..engine import Board, Move
from ..engine.board import apply_moves
from ..engine.legality import is_won
from ..engine.wording import quote
from . import types
from .errors import BadEventError, require
from .limits import LAST_TIME, MAX_EVENTS
from .lines import apply
from .names import MAIN, id_on, is_provisional, provisional_id
from .notes import EVERY_REVISION, FIRST, NoteKey, Register, Text, revision_of
from .people import NOBODY, Author, People, signature_of
from .state import MAIN_ID, Labels, LineEnd, LineKey, LineState, MarkKey, State
from .tallies import Tally, latest
from .tree import ROOT, Tree

_REVISION = re.compile(r"[0-9]{1,9}(\.[0-9]{1,10})?")


def evolve(state: State | None, event: types.Event) -> State:
    """Apply one event to a state, and return the next state. Earlier states stay valid.

    Before `Started`, the state is None. Raises a `CardlogError` if the event names a line or a
    position that cannot be meant.

    >>> game = Library(":memory:").new("freecell", 1)
    >>> game.move("1a", "1b").position.at, game.undo().at
    (2, 1)
    >>> reduce(evolve, game.events, None).board == game.board
    True
    """
    if state is None:
        return _begin(event)

    state = replace(state, seq=state.seq + 1)
    writer = state.writer
    tally = state.tally_under(writer.signature)
    match event:
        case types.Moved(on=None):
            return _apply_move(state, event)
        case types.Moved():
            return _add_move_from_elsewhere(state, event)
        case types.Signed(name, solver, player_id):
            by = signature_of(name, player_id)
            return replace(state, writer=Author(by, solver), people=state.people.meeting(by))
        case types.Aliased(name, version, player_id):
            old = signature_of(name, player_id)
            require(old != NOBODY and version >= 0, "that cannot be an alias")
            return replace(state, people=state.people.with_alias(old, writer.signature, version))
        case types.Undone(to):
            return _undo(state, to)
        case types.Redone(to):
            return _redo(state, to)
        case types.Switched(line, to):
            return apply.stand(state, line, to)

        case types.Branched():
            return apply.branch(state, event)
        case types.Forked():
            # A fork counts as a turn, so a copy that only repeated the moves is seen to be older.
            tally = tally_in_play(state)
            return _with_tally(apply.fork(state, event), tally._replace(turn=tally.turn + 1))
        case types.Renamed():
            return apply.rename(state, event)
        case types.Reached():
            return apply.reach(state, event)
        case types.Labelled(id, on, version, label):
            return apply.give_label(
                state, LineKey(writer, id), state.require_node(on), version, label
            )
        case types.LetGo(id, on):
            let_go = state.let_go.insert(LineEnd(LineKey(writer, id), state.require_node(on)))
            return replace(state, let_go=let_go)
        case types.Discarded():
            return apply.discard(state, event)
        case types.Removed(line=name) | types.Dropped(line=name):
            return state if name is None else apply.remove(state, name)

        case types.Noted():
            return _note(state, event)
        case types.Edited():
            return _edit_note(state, event)
        case types.Deleted():
            return _delete_note(state, event)
        case types.Glyphed(on, glyph, version):
            require(state.require_node(on) != ROOT, "no move leads to the deal")
            given = state.glyphs.get(on) or HashTrieMap()
            given = given.insert(writer.signature, (version, glyph))
            return replace(state, glyphs=state.glyphs.insert(on, given))
        case types.Marked():
            return _mark(state, event)

        case types.Hinted() | types.Shown():
            state.require_node(event.on)
            return replace(state, shown=state.shown.insert((event, writer.signature)))
        case types.Helped(on, help):
            require(state.require_node(on) != ROOT, "no move leads to the deal")
            return _with_tally(state, tally.with_help(on, help))
        case types.TookBack(id):
            return _with_tally(state, tally.with_takeback(id))
        case types.Counted(takebacks, hints):
            possible = all(0 <= count <= MAX_EVENTS for count in (takebacks, hints))
            require(possible, "no game has such counts")
            return _with_tally(state, tally.with_totals(takebacks, hints))
        case types.LeftOff(on, turn):
            return _with_tally(state, tally._replace(left_off=state.require_node(on), turn=turn))
        case types.Resigned():
            return _with_tally(state, tally._replace(resigned=True))
        case types.Started():
            raise BadEventError("it does not belong at this point in a game")
        case _:
            assert_never(event)


def _begin(event: types.Event) -> State:
    if not isinstance(event, types.Started):
        raise BadEventError("the log does not begin with a started event")
    by = types.starter(event)
    main = LineState.new(LineKey(by, MAIN_ID), ROOT, 1)
    lines = HashTrieMap({MAIN: main})
    labels: HashTrieMap[LineKey, Labels] = HashTrieMap(
        {main.key: Labels(lines=1).with_label(ROOT, 0, MAIN)}
    )
    people = People().meeting(by.signature)
    return State(event, event.board, Tree.of(event.board, by), lines, labels, by, people)


# Moves


def _apply_move(state: State, moved: types.Moved) -> State:
    line, by = state.lines[state.line], _mover(state, moved)
    board = board_after(state.board, [moved.move])
    tree, node = _grow(state, line.cursor, state.board, moved)
    tip = node if line.cursor == line.tip else line.tip
    require(node == tip or tree.leads_to(node, tip), "the move leaves its line before the tip")
    tallies = state.tallies
    if not by.solver:
        mine, tally = partial(state.has_played, by), tally_in_play(state)
        tally = tally.after_choosing(state.tree, mine, line.cursor, node, moved.help)
        tally = tally.having_moved(tip, last_turn(state) + 1, node if is_won(board) else None)
        tallies = tallies.insert(by.signature, tally.after_step(tree, node))
    lines = state.lines.insert(state.line, apply.carried_on(state, line, tip, node))
    return replace(state, board=board, tree=tree, lines=lines, tallies=tallies)


def _add_move_from_elsewhere(state: State, moved: types.Moved) -> State:
    require(0 <= (moved.time or 0) <= LAST_TIME, "the move's time is out of range")
    on, by = state.require_node(moved.on or 0), _mover(state, moved)
    before = state.board_at(on)
    won = is_won(board_after(before, [moved.move]))
    tree, node = _grow(state, on, before, moved)
    state = replace(state, tree=tree)
    if by.solver:
        return state
    tally = state.tally_under(by.signature)
    tally = tally.having_moved(tally.left_off, tally.turn, node if won else None)
    return _with_tally(state, tally.with_help(node, moved.help) if moved.help else tally)


def _mover(state: State, moved: types.Moved) -> Author:
    return state.writer._replace(solver=True) if moved.solver else state.writer


def _grow(state: State, parent: int, board: Board, moved: types.Moved) -> tuple[Tree, int]:
    """Add a move to the tree, and return its node too. A repeated move keeps its first node."""
    tree, by = state.tree, _mover(state, moved)
    if node := tree.child(parent, moved.move):
        return tree.replay(node, moved, by, state.seq), node
    return tree.grow(parent, board, state.seq, (moved,), by), state.seq


def board_after(board: Board, moves: list[Move]) -> Board:
    """Apply moves without judging them. Raises `BadEventError` if one does not fit the board."""
    try:
        return apply_moves(board, moves)
    except IndexError:
        raise BadEventError("a move does not fit the board") from None


def tally_in_play(state: State) -> Tally:
    """Return the writer's tally, going on from where they left off under any signature."""
    you = state.writer.signature
    own = state.tally_under(you)
    if len(state.people.signatures(you)) == 1:
        return own
    last = latest(state.tallies_of(you), state.tree)
    return own._replace(
        left_off=last.left_off, turn=last.turn, undone=last.undone, redone=last.redone
    )


def last_turn(state: State) -> int:
    """Return how far the writer's order of play has got. Unsigned play may have been anyone's."""
    if state.writer.signature is None:
        return max((tally.turn for tally in state.tallies.values()), default=0)
    return max(tally_in_play(state).turn, state.tally_under(None).turn)


def _undo(state: State, to: int) -> State:
    require(to < state.cursor, "that position is not an earlier one")
    tally, after = tally_in_play(state), apply.stand(state, state.line, to)
    count = sum(one.takebacks for one in state.tallies_of(state.writer.signature))
    id = id_on(state.board, after.at, count)
    return _with_tally(after, tally.after_undo(state.tree, state.cursor, id))


def _redo(state: State, to: int) -> State:
    require(to > state.cursor, "that position is not a later one")
    state = apply.stand(state, state.line, to)
    tally, line = tally_in_play(state).after_step(state.tree, to), state.lines[state.line]
    if state.is_same(line.owner, state.writer) and state.has_played(state.writer, to):
        tally = tally.having_moved(line.tip, last_turn(state) + 1, None)
    return _with_tally(state, tally)


def _with_tally(state: State, tally: Tally) -> State:
    return replace(state, tallies=state.tallies.insert(state.writer.signature, tally))


# Notes and marks


def _note(state: State, event: types.Noted) -> State:
    require(0 <= (event.time or 0) <= LAST_TIME, "the note's time is out of range")
    by, time = state.writer.signature, event.time or None
    key = NoteKey.of(state.require_node(event.on), event.id or str(state.seq), by)
    known = state.notes.get(key) or Register()
    # A merge repeats a note only to correct its time, or to bring another of its texts.
    note = known._replace(by=by, time=time, born=known.born or state.seq)
    if revision_of(event.version, event.text) in known.texts:
        return _with_note(state, key, note)
    return _with_text(state, key, note, Text(event.version, event.text, state.seq))


def _edit_note(state: State, event: types.Edited) -> State:
    key = state.writers_note(event.on, event.id)
    if key is None or not (note := state.notes[key]).born:
        return state  # another's note stays as it is, and an audit reports the attempt
    note = note.without(_revision(event.replaces)) if event.replaces else note
    return _with_text(state, key, note, Text(event.version, event.text, state.seq))


def _delete_note(state: State, event: types.Deleted) -> State:
    on, id = state.require_node(event.on), event.id
    key = state.writers_note(on, id) or NoteKey.of(on, id, state.writer.signature)
    note = state.notes.get(key) or Register()
    if event.with_line and note.texts:
        note = note._replace(set_aside=max(note.texts.values()).text)
    revision = FIRST if is_provisional(id) else _revision(event.revision or EVERY_REVISION)
    return _with_note(state, key, note.without(revision))


def _revision(text: str) -> str:
    require(bool(_REVISION.fullmatch(text)), f"{quote(text)} is not a revision")
    return text


def _with_text(state: State, key: NoteKey, note: Register, text: Text) -> State:
    require(0 <= text.version < int(EVERY_REVISION), "no note has had so many edits")
    if not is_provisional(key.id):
        # A record's copy of these words is never wanted, even after the note has changed.
        copy = NoteKey(key.on, copied_note_id(state.tree, key.on, text.text), None)
        state = _with_note(state, copy, Register().without(FIRST))
    return _with_note(state, key, note.with_text(text))


def _with_note(state: State, key: NoteKey, note: Register) -> State:
    return replace(state, notes=state.notes.insert(key, note))


def copied_note_id(tree: Tree, on: int, text: str) -> str:
    """Return the id of a note that comes from a record, which does not say whose it is."""
    return provisional_id(tree.depth(on), on != ROOT and tree.moved(on).move.cards, text)


def _mark(state: State, event: types.Marked) -> State:
    on, since = state.require_node(event.on), event.since
    require(since < on and state.tree.leads_to(since, on), "it marks no move")
    key = MarkKey(on, since, event.mark)
    known, _ = state.marks.get(key) or (event, None)
    if (event.version, event.saved) < (known.version, known.saved):
        return state
    return replace(state, marks=state.marks.insert(key, (event, state.writer.signature)))
