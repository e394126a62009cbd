"""`evolve`: from a state and an event to the next state. It applies; it never judges a move."""

import re
from functools import partial
from typing import assert_never

from attrs import evolve as replace
from rpds import HashTrieMap

from ..engine import Board, InputError, Move
from ..engine.board import apply_moves
from ..engine.legality import is_won
from ..engine.wording import quote
from .errors import BadEventError
from .limits import LAST_TIME, MAX_EVENTS
from .lines import next_version, unused_labels
from .names import MAIN, check_name, id_on, is_provisional, provisional_id, without_author
from .notes import EVERY_REVISION, FIRST, NoteKey, Register, Text, revision_of
from .people import NOBODY, Author, People, signature_of
from .state import (
    MAIN_ID,
    Deletion,
    Labels,
    LineEnd,
    LineKey,
    LineState,
    MarkKey,
    State,
)
from .tallies import Tally, latest
from .tree import ROOT, Tree
from .types import (
    Aliased,
    Branched,
    Counted,
    Deleted,
    Discarded,
    Dropped,
    Edited,
    Event,
    Forked,
    Glyphed,
    Helped,
    Hinted,
    Labelled,
    LeftOff,
    LetGo,
    Marked,
    Moved,
    Noted,
    Reached,
    Redone,
    Removed,
    Renamed,
    Resigned,
    Shown,
    Signed,
    Started,
    Switched,
    TookBack,
    Undone,
    starter,
)

_UNTOUCHED = Tally()
_REVISION = re.compile(r"[0-9]{1,9}(\.[0-9]{1,10})?")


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
        return _begin(event)

    state = replace(state, seq=state.seq + 1)
    writer = state.writer
    tally = state.tallies.get(writer.signature) or _UNTOUCHED
    match event:
        case Moved(on=None):
            return _apply_move(state, event)
        case Moved():
            return _add_move_from_elsewhere(state, event)
        case Signed(name, solver, player_id):
            by = signature_of(name, player_id)
            return replace(state, writer=Author(by, solver), people=state.people.meeting(by))
        case Aliased(name, version, player_id):
            old = signature_of(name, player_id)
            _require(old != NOBODY and version >= 0, "that cannot be an alias")
            return replace(state, people=state.people.with_alias(old, writer.signature, version))
        case Undone(to):
            return _undo(state, to)
        case Redone(to):
            return _redo(state, to)
        case Switched(line, to):
            return _stand(state, line, to)

        case Branched():
            return _branch(state, event)
        case Forked():
            return _fork(state, event)
        case Renamed():
            return _rename(state, event)
        case Reached():
            return _reach(state, event)
        case Labelled(id, on, version, label):
            return _label(state, LineKey(writer, id), _node(state, on), version, label)
        case LetGo(id, on):
            let_go = state.let_go.insert(LineEnd(LineKey(writer, id), _node(state, on)))
            return replace(state, let_go=let_go)
        case Discarded():
            return _discard(state, event)
        case Removed(line=name) | Dropped(line=name):
            return state if name is None else _remove(state, name)

        case Noted():
            return _note(state, event)
        case Edited():
            return _edit_note(state, event)
        case Deleted():
            return _delete_note(state, event)
        case Glyphed(on, glyph, version):
            _require(_node(state, on) != ROOT, "no move leads to the deal")
            given = state.glyphs.get(on) or HashTrieMap()
            given = given.insert(writer.signature, (version, glyph))
            return replace(state, glyphs=state.glyphs.insert(on, given))
        case Marked():
            return _mark(state, event)

        case Hinted() | Shown():
            _node(state, event.on)
            return replace(state, shown=state.shown.insert((event, writer.signature)))
        case Helped(on, help):
            _require(_node(state, on) != ROOT, "no move leads to the deal")
            return _with_tally(state, tally.with_help(on, help))
        case TookBack(id):
            return _with_tally(state, tally.with_takeback(id))
        case Counted(takebacks, hints):
            possible = all(0 <= count <= MAX_EVENTS for count in (takebacks, hints))
            _require(possible, "no game has such counts")
            return _with_tally(state, tally.with_totals(takebacks, hints))
        case LeftOff(on, turn):
            return _with_tally(state, tally._replace(left_off=_node(state, on), turn=turn))
        case Resigned():
            return _with_tally(state, tally._replace(resigned=True))
        case Started():
            raise BadEventError("it does not belong at this point in a game")
        case _:
            assert_never(event)


def _begin(event: Event) -> State:
    if not isinstance(event, Started):
        raise BadEventError("the log does not begin with a started event")
    by = starter(event)
    main = LineState(ROOT, ROOT, 1, MAIN_ID, by, ROOT)
    lines = HashTrieMap({MAIN: main})
    labels: HashTrieMap[LineKey, Labels] = HashTrieMap(
        {main.key: Labels(lines=1).with_label(ROOT, 0, MAIN)}
    )
    people = People().meeting(by.signature)
    return State(event, event.board, Tree.of(event.board, by), lines, labels, by, people)


# Moves


def _apply_move(state: State, moved: Moved) -> State:
    line, by = state.lines[state.line], _mover(state, moved)
    board = board_after(state.board, [moved.move])
    tree, node = _grow(state, line.cursor, state.board, moved)
    tip = node if line.cursor == line.tip else line.tip
    _require(node == tip or tree.leads_to(node, tip), "the move leaves its line before the tip")
    tallies = state.tallies
    if not by.solver:
        mine, tally = partial(state.has_played, by), tally_in_play(state)
        tally = tally.after_choosing(state.tree, mine, line.cursor, node, moved.help)
        tally = tally.having_moved(tip, last_turn(state) + 1, node if is_won(board) else None)
        tallies = tallies.insert(by.signature, tally.after_step(tree, node))
    lines = state.lines.insert(state.line, carried_on(state, line, tip, node))
    return replace(state, board=board, tree=tree, lines=lines, tallies=tallies)


def _add_move_from_elsewhere(state: State, moved: Moved) -> State:
    _require(0 <= (moved.time or 0) <= LAST_TIME, "the move's time is out of range")
    on, by = _node(state, moved.on or 0), _mover(state, moved)
    before = state.board_at(on)
    won = is_won(board_after(before, [moved.move]))
    tree, node = _grow(state, on, before, moved)
    state = replace(state, tree=tree)
    if by.solver:
        return state
    tally = state.tallies.get(by.signature) or _UNTOUCHED
    tally = tally.having_moved(tally.left_off, tally.turn, node if won else None)
    return _with_tally(state, tally.with_help(node, moved.help) if moved.help else tally)


def _mover(state: State, moved: Moved) -> Author:
    return state.writer._replace(solver=True) if moved.solver else state.writer


def _grow(state: State, parent: int, board: Board, moved: Moved) -> tuple[Tree, int]:
    """A move that was played there before leads to the same node, on whatever line."""
    tree, by = state.tree, _mover(state, moved)
    if node := tree.child(parent, moved.move):
        return tree.replay(node, moved, by, state.seq), node
    return tree.grow(parent, board, state.seq, (moved,), by), state.seq


def board_after(board: Board, moves: list[Move]) -> Board:
    try:
        return apply_moves(board, moves)
    except IndexError:
        raise BadEventError("a move does not fit the board") from None


def carried_on(state: State, line: LineState, tip: int, cursor: int) -> LineState:
    owned = tip if _may_change(state, line.owner) else line.owned
    return LineState(tip, cursor, line.born, line.id, line.owner, owned)


def _may_change(state: State, owner: Author) -> bool:
    # A copy may have heard of an alias of unsigned play since someone changed that.
    by = owner.signature
    return by in (state.writer.signature, None) or state.may_change(by, state.writer.signature)


def tally_in_play(state: State) -> Tally:
    """The writer's tally, going on from where they left off under any signature of theirs."""
    you = state.writer.signature
    own = state.tallies.get(you) or _UNTOUCHED
    if len(state.people.signatures(you)) == 1:
        return own
    last = latest(state.tallies_of(you), state.tree)
    return own._replace(
        left_off=last.left_off, turn=last.turn, undone=last.undone, redone=last.redone
    )


def last_turn(state: State) -> int:
    """How far the writer's order of play has got. Unsigned play may have been anyone's."""
    if state.writer.signature is None:
        return max((tally.turn for tally in state.tallies.values()), default=0)
    return max(tally_in_play(state).turn, state.tallies.get(None, _UNTOUCHED).turn)


def _undo(state: State, to: int) -> State:
    _require(to < state.cursor, "that position is not an earlier one")
    tally, after = tally_in_play(state), _stand(state, state.line, to)
    count = sum(one.takebacks for one in state.tallies_of(state.writer.signature))
    id = id_on(state.board, after.at, count)
    return _with_tally(after, tally.after_undo(state.tree, state.cursor, id))


def _redo(state: State, to: int) -> State:
    _require(to > state.cursor, "that position is not a later one")
    state = _stand(state, state.line, to)
    tally, line = tally_in_play(state).after_step(state.tree, to), state.lines[state.line]
    if state.is_same(line.owner, state.writer) and state.has_played(state.writer, to):
        tally = tally.having_moved(line.tip, last_turn(state) + 1, None)
    return _with_tally(state, tally)


def _with_tally(state: State, tally: Tally) -> State:
    return replace(state, tallies=state.tallies.insert(state.writer.signature, tally))


# Lines


def _stand(state: State, name: str, node: int) -> State:
    line = _find(state, name)
    _require(state.tree.leads_to(node, line.tip), f"position {node} is not on the line")
    lines = state.lines.insert(name, line._replace(cursor=node))
    return replace(state, board=state.board_at(node), line=name, lines=lines)


def _branch(state: State, event: Branched) -> State:
    node, name = _node(state, event.to), event.line
    owner = state.writer._replace(solver=True) if event.solver else state.writer
    line = LineState(node, node, state.seq, event.id or str(state.seq), owner, node)
    state = _label(
        _counting(_add(state, name, line), line.key), line.key, ROOT, 0, event.label or name
    )
    return _stand(state, name, node)


def _fork(state: State, event: Forked) -> State:
    name, old, kept = state.line, state.lines[state.line], event.kept
    is_taken_over = old.owner.signature == NOBODY
    _require(old.cursor != old.tip or is_taken_over, "the line already ends where it stands")
    here, id = old.cursor, event.id or str(state.seq)
    cut = LineState(here, here, old.born, id, state.writer, here)
    state = _counting(replace(state, lines=state.lines.insert(name, cut)), cut.key)
    state = _label(state, cut.key, ROOT, 0, _label_in(state, name, cut.owner))
    if kept is None:
        _require(state.is_held(old.tip), "no line keeps the old tip")
    else:
        state = _add(state, kept, old._replace(cursor=old.tip, born=state.seq))
    # A fork counts as a turn. A copy that has only repeated the moves is then seen to be older.
    tally = tally_in_play(state)
    state = _with_tally(state, tally._replace(turn=tally.turn + 1))
    if not _may_change(state, old.owner):
        return state
    if kept is None:
        state = replace(state, let_go=state.let_go.insert(old.end))
        return _withdraw_unused_labels(state, old.key, [])
    label = _label_in(state, kept, old.owner)
    return _label(state, old.key, old.owned, next_version(state, old.key), label)


def _label_in(state: State, name: str, owner: Author) -> str:
    return without_author(name, state.people.resolve(owner.signature))


def _rename(state: State, event: Renamed) -> State:
    line = _find(state, event.line)
    current = event.name if state.line == event.line else state.line
    state = replace(state, line=current, lines=state.lines.remove(event.line))
    state = _add(state, event.name, line)
    if not event.version or not _may_change(state, line.owner):
        return state
    on = _node(state, event.on or line.owned)
    state = _label(state, line.key, on, event.version, event.label or event.name)
    return _withdraw_unused_labels(state, line.key, [line.tip])


def _reach(state: State, event: Reached) -> State:
    name, tip = event.line, _node(state, event.to)
    if name not in state.lines:
        line = LineState(tip, tip, state.seq, event.id, state.writer, tip)
        return _counting(_add(state, name, line), line.key)
    line = state.lines[name]
    _require(line.key == (state.writer, event.id), f"line {name} is not that line of the writer's")
    _require(state.tree.leads_to(line.owned, tip), f"position {tip} does not carry the line on")
    # The player stays where they are. Any other line that stood at its tip goes on with it.
    stays = name == state.line or line.cursor != line.tip
    cursor = line.cursor if stays and state.tree.leads_to(line.cursor, tip) else tip
    board = state.board_at(cursor) if name == state.line else state.board
    lines = state.lines.insert(name, line._replace(tip=tip, cursor=cursor, owned=tip))
    return replace(state, board=board, lines=lines)


def _discard(state: State, event: Discarded) -> State:
    owner = Author(signature_of(event.by, event.player_id), event.solver)
    end = LineEnd(LineKey(owner, event.id), _node(state, event.on))
    if event.solver or _may_change(state, owner):
        deletion = Deletion(event.version, holds=not event.restored)
        state = replace(state, deleted=state.deleted.insert(end, deletion))
    elif not event.restored:
        return replace(state, hidden=state.hidden.insert(end))
    return replace(state, hidden=state.hidden.discard(end)) if event.restored else state


def _remove(state: State, name: str) -> State:
    _find(state, name)
    _require(name != state.line, "the current line cannot be removed")
    return replace(state, lines=state.lines.remove(name))


def _label(state: State, line: LineKey, on: int, version: int, label: str | None) -> State:
    labels = state.labels_of(line).with_label(
        on, version, label if label is None else _usable(label)
    )
    return replace(state, labels=state.labels.insert(line, labels))


def _withdraw_unused_labels(state: State, line: LineKey, tips: list[int]) -> State:
    """So that no export repeats a label that its author has replaced."""
    if state.labels_of(line).lines > 1:
        tips = [each.tip for each in state.lines.values() if each.key == line]
    for on, version in unused_labels(state, line, tips):
        state = _label(state, line, on, version, None)
    return state


def _find(state: State, name: str) -> LineState:
    _require(name in state.lines, f"there is no line {quote(name)}")
    return state.lines[name]


def _add(state: State, name: str, line: LineState) -> State:
    _require(name not in state.lines, f"there is already a line {quote(name)}")
    return replace(state, lines=state.lines.insert(_usable(name), line))


def _counting(state: State, key: LineKey) -> State:
    """With one more line that has this key."""
    labels = state.labels_of(key)
    return replace(state, labels=state.labels.insert(key, labels._replace(lines=labels.lines + 1)))


def _usable(name: str) -> str:
    try:
        check_name(name)
    except InputError as error:
        raise BadEventError(error.message) from None
    return name


# Notes and marks


def _note(state: State, event: Noted) -> State:
    _require(0 <= (event.time or 0) <= LAST_TIME, "the note's time is out of range")
    by, time = state.writer.signature, event.time or None
    key = NoteKey.of(_node(state, event.on), event.id or str(state.seq), by)
    known = state.notes.get(key) or Register()
    # A merge repeats a note only to correct its time, or to bring another of its texts.
    note = known._replace(by=by, time=time, born=known.born or state.seq)
    if revision_of(event.version, event.text) in known.texts:
        return _with_note(state, key, note)
    return _with_text(state, key, note, Text(event.version, event.text, state.seq))


def _edit_note(state: State, event: Edited) -> State:
    key = state.writers_note(event.on, event.id)
    if key is None or not (note := state.notes[key]).born:
        return state  # another's note stays as it is, and an audit reports the attempt
    note = note.without(_revision(event.replaces)) if event.replaces else note
    return _with_text(state, key, note, Text(event.version, event.text, state.seq))


def _delete_note(state: State, event: Deleted) -> State:
    on, id = _node(state, event.on), event.id
    key = state.writers_note(on, id) or NoteKey.of(on, id, state.writer.signature)
    note = state.notes.get(key) or Register()
    if event.with_line and note.texts:
        note = note._replace(set_aside=max(note.texts.values()).text)
    revision = FIRST if is_provisional(id) else _revision(event.revision or EVERY_REVISION)
    return _with_note(state, key, note.without(revision))


def _revision(text: str) -> str:
    _require(bool(_REVISION.fullmatch(text)), f"{quote(text)} is not a revision")
    return text


def _with_text(state: State, key: NoteKey, note: Register, text: Text) -> State:
    _require(0 <= text.version < int(EVERY_REVISION), "no note has had so many edits")
    if not is_provisional(key.id):
        # A record's copy of these words is never wanted, even after the note has changed.
        copy = NoteKey(key.on, copied_note_id(state.tree, key.on, text.text), None)
        state = _with_note(state, copy, Register().without(FIRST))
    return _with_note(state, key, note.with_text(text))


def _with_note(state: State, key: NoteKey, note: Register) -> State:
    return replace(state, notes=state.notes.insert(key, note))


def copied_note_id(tree: Tree, on: int, text: str) -> str:
    """The id that a note has when it comes from a record, which does not say whose it is."""
    return provisional_id(tree.depth(on), on != ROOT and tree.moved(on).move.cards, text)


def _mark(state: State, event: Marked) -> State:
    on, since = _node(state, event.on), event.since
    _require(since < on and state.tree.leads_to(since, on), "it marks no move")
    key = MarkKey(on, since, event.mark)
    known, _ = state.marks.get(key) or (event, None)
    if (event.version, event.saved) < (known.version, known.saved):
        return state
    return replace(state, marks=state.marks.insert(key, (event, state.writer.signature)))


def _node(state: State, node: int) -> int:
    _require(node in state.tree, f"there is no position {node}")
    return node


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise BadEventError(otherwise)
