"""`decide`: from a state and a command to the events that carry it out, or a refusal."""

from collections.abc import Iterable
from itertools import count
from typing import assert_never, get_args

from ..engine import Board, InputError, Move, RefusedError, expand, play
from ..engine.legality import is_won
from ..engine.wording import quote
from . import commands, types
from .draft import Draft
from .evolve import evolve
from .fold import fold
from .help import with_help_marked
from .limits import check_text
from .lines import editing, line_named
from .lines.naming import free_line_name, new_line_id
from .merge import events_for
from .moving import events_for_moves, judge_moves, name_takeback, redo, undo
from .names import check_name, id_on, is_provisional
from .notes import NoteKey, NoteState
from .opening import check_start, started_on
from .people import NOBODY, Author, Signature, id_in
from .state import LineEnd, MarkKey, State
from .tree import ROOT


def decide(state: State | None, command: commands.Command) -> tuple[types.Event, ...]:
    """Return the events that carry out a command; none if it is done already.

    Before `Start`, the state is None. A command that is not wrapped in `By` is that of whoever
    wrote last. It touches no clock and no database.

    Raises `RefusedError` if the rules or the history say no, and `InputError` if the command makes
    no sense.

    >>> state = Library(":memory:").new("freecell", 1).state
    >>> [event.move for event in decide(state, PlayMove("1a"))]
    [Move(source='1', target='a', cards=('6S',))]
    """
    if state is None:
        return _begin(command)

    match command:
        case commands.PlayMove(move, auto):
            return events_for_moves(state, judge_moves(state.board, [move], auto))
        case commands.PlayMoves(moves, auto):
            return events_for_moves(state, judge_moves(state.board, moves, auto))
        case commands.Graft(moves):
            judge_moves(state.board, [moved.move for moved in moves])
            return events_for_moves(state, moves)
        case commands.Undo(turns):
            return (undo(state, turns),)
        case commands.Redo(turns):
            return (redo(state, turns),)
        case commands.Branch(name, node):
            return (editing.branch(state, name, _node(state, node)),)
        case commands.Switch(line, node):
            return editing.switch(state, line_named(state, line), node)
        case commands.AddLine():
            return _add_line(state, command)
        case commands.RenameLine(line, name):
            return editing.rename(state, line_named(state, line), name)
        case commands.DeleteLine(line):
            return editing.delete(Draft(state, evolve), line_named(state, line))
        case commands.RestoreLine(line):
            return _restore_line(state, editing.deleted_line(state, line))
        case commands.PromoteLine(line):
            return editing.promote(state, line_named(state, line))
        case commands.SetGlyph(glyph, node):
            return _set_glyph(state, glyph, _node(state, node))
        case commands.AddNote(text, node, time):
            return _add_note(state, text, _node(state, node), time)
        case commands.EditNote():
            return _edit_note(state, command)
        case commands.DeleteNote(id, was):
            note = _note_to_change(state, id, was, "It was not deleted.")
            return (types.Deleted(note.on, note.key.id, revision=note.revision),)
        case commands.TakeHint(move, node):
            return _show(state, types.Hinted(_node(state, node), move), [move])
        case commands.TakeVerdicts(node):
            return _show(state, types.Shown(_node(state, node)), [])
        case commands.TakeLine(moves, node):
            return _show(state, types.Shown(_node(state, node), moves), moves) if moves else ()
        case commands.AddMark():
            return _add_mark(state, command)
        case commands.WithdrawMark(mark):
            return _withdraw_mark(state, mark)
        case commands.Resign():
            return _resign(state)
        case commands.By(player, inner):
            return _as_player(state, player, inner)
        case commands.Extend(events):
            return events
        case commands.Merge(new, stand):
            return events_for(state, new, stand)
        case commands.Start():
            raise RefusedError("the game has started already")
        case _:
            assert_never(command)


def _begin(command: commands.Command) -> tuple[types.Event, ...]:
    match command:
        case commands.Start(variant, deal, board, player):
            check_start(started := started_on(variant, deal, board, player))
            return (started,)
        case commands.Extend(events):
            return events
        case _:
            raise RefusedError("the game has not started")


def _as_player(state: State, you: Signature, command: commands.Command) -> tuple[types.Event, ...]:
    """Decide a command as `you`. If it has events and the writer changes, `Signed` goes first."""
    first: list[types.Event] = [] if state.writer == Author(you) else [types.signing(Author(you))]
    # Old releases took all unnamed players for one, and so this one goes on from their play.
    is_own_play = not isinstance(command, commands.Merge | commands.Switch)
    if is_own_play and id_in(you) and state.has_unsigned_play:
        first.append(types.Aliased(None, 0))
    events = decide(fold(first, state) if first else state, command)
    return events and (*first, *events)


def _as(author: Author, state: State, *events: types.Event) -> tuple[types.Event, ...]:
    """Sign some events in someone else's name, and then hand back to the writer."""
    return types.signing(author), *events, types.signing(state.writer)


def _add_line(state: State, command: commands.AddLine) -> tuple[types.Event, ...]:
    node, writer = _node(state, command.node), state.writer
    moves = judge_moves(state.board_at(node), command.moves)
    check_name(name := free_line_name(command.name, state.lines))
    branched = types.Branched(name, node, new_line_id(state, node, name, command.solver))
    back = types.Switched(state.line, state.cursor)
    if command.solver:
        return *_as(writer._replace(solver=True), state, branched, *moves), back
    events: tuple[types.Event, ...] = branched, *with_help_marked(state, node, moves)
    return *events, *name_takeback(state, node, events), back


def _restore_line(state: State, end: LineEnd) -> tuple[types.Event, ...]:
    if not editing.may_restore(state, end):
        return editing.restore_as_own(state, end)
    events = editing.restore(Draft(state, evolve), end)
    # Format 3 withdrew a line's notes with it, so they are written again.
    for key, note in sorted(state.notes.items(), key=lambda one: one[1].born):
        is_own = state.may_change(note.by, state.writer.signature)
        if note.set_aside and is_own and state.tree.leads_to(key.on, end.tip):
            events += _add_note(fold(events, state), note.set_aside, key.on, note.time)
    return events


def _set_glyph(state: State, glyph: types.Glyph | None, node: int) -> tuple[types.Event, ...]:
    if glyph not in (None, *get_args(types.Glyph)):
        raise InputError(
            f"there is no glyph {quote(str(glyph))}", f"Use {' '.join(get_args(types.Glyph))}"
        )
    if node == ROOT:
        raise InputError("no move leads to the deal", "Give the position after the move.")
    version, old = state.glyph_by(node, state.writer.signature)
    if glyph != old:
        return (types.Glyphed(node, glyph, version + 1),)
    # With no glyph of your own to withdraw, it is the one that is nobody's.
    for by in () if glyph else (NOBODY, None):
        version, old = state.glyph_by(node, by)
        if old and state.may_change(by, state.writer.signature):
            return _as(Author(by), state, types.Glyphed(node, None, version + 1))
    return ()


def _show(
    state: State, what: types.Hinted | types.Shown, moves: Iterable[Move]
) -> tuple[types.Event, ...]:
    judge_moves(state.board_at(what.on), moves)
    return () if (what, state.writer.signature) in state.shown else (what,)


def _add_mark(state: State, command: commands.AddMark) -> tuple[types.Event, ...]:
    """Mark some moves, unless they have that mark with as great a saving and these verdicts."""
    saved, key = _judge_mark(state, command), MarkKey(command.node, command.since, command.mark)
    known, _ = state.marks.get(key) or (None, None)
    winning, losing = command.winning, command.losing
    has_verdicts = known and {*winning} <= {*known.winning} and {*losing} <= {*known.losing}
    if known and has_verdicts and not known.withdrawn and known.saved >= saved:
        return ()
    return (types.Marked(*key, saved, known.version + 1 if known else 0, False, winning, losing),)


def _judge_mark(state: State, command: commands.AddMark) -> int:
    """Check a mark's proof, and return how many single moves the better ones save.

    Raises `InputError` if it marks no moves, `IllegalMoveError` for an illegal move, and
    `RefusedError` unless the better moves win, or reach the same board sooner.
    """
    tree, node, since = state.tree, command.node, command.since
    if node == since or node not in tree or not tree.leads_to(since, node):
        raise InputError("a mark needs some moves of a line")
    start = tree.board(since)
    end, singles = _count_singles(start, command.better)
    for move in (*command.winning, *command.losing):
        play(start, move)
    if command.mark == "losing":
        if tree.parent(node) != since or not is_won(end):
            raise RefusedError("a losing move is marked only with a win from just before it")
        return 0
    goal, played = _count_singles(start, (tree.moved(to).move for to in tree.path(node, since)))
    if end != goal or singles >= played:
        raise RefusedError("moves are marked as wasted only with a shorter way to the same board")
    return played - singles


def _count_singles(board: Board, moves: Iterable[Move]) -> tuple[Board, int]:
    singles = 0
    for move in moves:
        before, board = board, play(board, move)
        singles += len(expand(before, move))
    return board, singles


def _withdraw_mark(state: State, key: MarkKey) -> tuple[types.Event, ...]:
    known, _ = state.marks.get(key) or (None, None)
    if known is None or known.withdrawn:
        return ()
    return (types.Marked(*key, version=known.version + 1, withdrawn=True),)


def _add_note(state: State, text: str, node: int, time: int | None) -> tuple[types.Event, ...]:
    by, there = state.writer.signature, state.notes_by_node.get(node, ())
    if any(note.text == text and state.people.same(note.by, by) for note in there):
        return ()
    board, text = state.board_at(node), _note_text(text)
    ids = (id_on(board, seq, by, text, time) for seq in count(state.seq))
    id = next(id for id in ids if NoteKey(node, id, by) not in state.notes)
    return (types.Noted(node, text, id, time or 0),)


def _edit_note(state: State, command: commands.EditNote) -> tuple[types.Event, ...]:
    text = _note_text(command.text)
    note = _note_to_change(state, command.id, command.was, f"You wrote: {text}")
    if text == note.text:
        return ()
    # A record's note gives way to the real one, so new words need a note of their own.
    if is_provisional(note.id):
        withdrawn = types.Deleted(note.on, note.id, revision=note.revision)
        return withdrawn, *_add_note(state, text, note.on, note.time)
    # Above every version so far, so that the text keeps the note's id and meets no tombstone.
    version = state.notes[note.key].last_version + 1
    return (types.Edited(note.on, note.key.id, text, version, note.revision),)


def _note_text(text: str) -> str:
    check_text(text)
    if not text.strip():
        raise InputError("the note is empty", "Give it some text.")
    return text


def _note_to_change(state: State, id: str, was: str | None, otherwise: str) -> NoteState:
    note = state.find_note(id)
    if not state.may_change(note.by, state.writer.signature):
        raise RefusedError(
            f"note {note.id} is by {state.who(note.by)}", "Answer it with a note of your own."
        )
    if was not in (None, note.text):
        raise RefusedError(
            f"note {note.id} has changed since you read it",
            f"It now says: {note.text} / {otherwise}",
        )
    return note


def _resign(state: State) -> tuple[types.Event, ...]:
    tally = state.seen_by(state.writer.signature).tally(state.writer.signature)
    if tally.wins:
        raise RefusedError("you have won this game, so there is nothing to resign")
    return () if tally.resigned else (types.Resigned(),)


def _node(state: State, node: int | None) -> int:
    if node is not None and node not in state.tree:
        raise InputError(f"this game has no position {node}", "Take the `node` of a position.")
    return state.cursor if node is None else node
