"""`decide`: from a state and a command to the events that carry it out, or a refusal."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import count
from typing import assert_never, get_args

from ..engine import Board, InputError, Move, RefusedError, Remedy, expand, play
from ..engine.legality import is_won
from ..engine.wording import quote
from .commands import (
    AddLine,
    AddMark,
    AddNote,
    Branch,
    By,
    Command,
    DeleteLine,
    DeleteNote,
    EditNote,
    Extend,
    Graft,
    Merge,
    PlayMove,
    PlayMoves,
    PromoteLine,
    Redo,
    RenameLine,
    Resign,
    RestoreLine,
    SetGlyph,
    Start,
    Switch,
    TakeHint,
    TakeLine,
    TakeVerdicts,
    Undo,
    WithdrawMark,
)
from .evolve import evolve
from .facts import Facts, LineReach
from .fold import fold
from .help import with_help_marked
from .limits import check_text
from .lines import deleted_lines, ends_of, identities, line_named, next_version, position_ids
from .merge import events_for
from .moving import events_for_moves, judge_moves, name_takeback, new_line_id, redo_to, undo_to
from .names import (
    MAIN,
    check_name,
    free_line_name,
    id_on,
    is_provisional,
    name_by_author,
    with_author,
)
from .opening import check_start, started_on
from .state import Deletion, LineEnd, MarkKey, NoteKey, NoteState, State
from .tree import ROOT, Author
from .types import (
    Branched,
    Deleted,
    Discarded,
    Edited,
    Event,
    Glyph,
    Glyphed,
    Hinted,
    Marked,
    Noted,
    Redone,
    Renamed,
    Resigned,
    Shown,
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
        case Undo(turns):
            return (Undone(undo_to(state, turns)),)
        case Redo(turns):
            return (Redone(redo_to(state, turns)),)
        case Branch(name, node):
            return (_branch(state, name, _node(state, node)),)
        case Switch(line, node):
            return _switch(state, line_named(state, line), node)
        case AddLine():
            return _add_line(state, command)
        case RenameLine(line, name):
            return _rename_line(state, line_named(state, line), name)
        case DeleteLine(line):
            return _delete_line(state, line_named(state, line))
        case RestoreLine(line):
            return _restore_line(state, _deleted_line(state, line))
        case PromoteLine(line):
            return _promote(state, line_named(state, line))
        case SetGlyph(glyph, node):
            return _set_glyph(state, glyph, _node(state, node))
        case AddNote(text, node, time):
            return _add_note(state, text, _node(state, node), time)
        case EditNote():
            return _edit_note(state, command)
        case DeleteNote(id, was):
            note = _note_to_change(state, id, was, "It was not deleted.")
            return (Deleted(note.on, note.id),)
        case TakeHint(move, node):
            return _show(state, Hinted(_node(state, node), move), [move])
        case TakeVerdicts(node):
            return _show(state, Shown(_node(state, node)), [])
        case TakeLine(moves, node):
            return _show(state, Shown(_node(state, node), moves), moves) if moves else ()
        case AddMark():
            return _add_mark(state, command)
        case WithdrawMark(mark):
            return _withdraw_mark(state, mark)
        case Resign():
            return _resign(state)
        case By(player, inner):
            return _as_player(state, player, inner)
        case Extend(events):
            return events
        case Merge(new, stand):
            return events_for(state, new, stand)
        case Start():
            raise RefusedError("the game has started already")
        case _:
            assert_never(command)


def _begin(command: Command) -> tuple[Event, ...]:
    match command:
        case Start(variant, deal, board, player):
            check_start(started := started_on(variant, deal, board, player))
            return (started,)
        case Extend(events):
            return events
        case _:
            raise RefusedError("the game has not started")


def _as_player(state: State, player: str | None, command: Command) -> tuple[Event, ...]:
    """`Signed` goes first if the writer changes, unless the command comes to nothing."""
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
    return Branched(_free(state, name), node, new_line_id(state, node, name))


def _add_line(state: State, command: AddLine) -> tuple[Event, ...]:
    node, writer = _node(state, command.node), state.writer
    moves = judge_moves(state.board_at(node), command.moves)
    check_name(name := free_line_name(command.name, state.lines))
    branched = Branched(name, node, new_line_id(state, node, name, command.solver))
    back = Switched(state.line, state.cursor)
    if command.solver:
        return Signed(writer.name, solver=True), branched, *moves, Signed(writer.name), back
    events: tuple[Event, ...] = branched, *with_help_marked(state, node, moves)
    return *events, *name_takeback(state, node, events), back


def _rename_line(state: State, old: str, name: str) -> tuple[Event, ...]:
    line = state.lines[old]
    if not state.may_change(line.owner.name):
        raise RefusedError(
            f"line {old} is by {quote(line.owner.name or '')}, who alone can rename it",
            "Branch from its end, to have its moves under a name of your own.",
        )
    if name == old:
        return ()
    return (Renamed(old, _free(state, name, old), version=next_version(state, line.key)),)


def _delete_line(state: State, name: str) -> tuple[Event, ...]:
    if len(state.lines) == 1:
        raise RefusedError(f"{name} is the only line", "To put the game away, hide it.")
    events = [_discarded(state, end, restored=False) for end in ends_of(state, state.lines[name])]
    discarded = fold(events, state)
    removal = events_for(discarded, Facts())
    notes = _withdraw_notes(state, fold(removal, discarded), state.lines[name].tip)
    return *events, *notes, *removal


def _withdraw_notes(before: State, after: State, tip: int) -> Iterator[Deleted]:
    """The writer's notes that only a deleted line showed. Unseen, they would still be exported."""
    tree, path = after.tree, after.tree.path(tip)

    def is_unseen(node: int) -> bool:
        return not any(tree.leads_to(node, line.tip) for line in after.lines.values())

    for node in path[bisect_left(path, True, key=is_unseen) :]:
        for note in before.notes_by_node.get(node, ()):
            if before.may_change(note.by):
                yield Deleted(node, note.id, with_line=True)


def _restore_line(state: State, end: LineEnd) -> tuple[Event, ...]:
    event = _discarded(state, end, restored=True)
    # Restored, the line is one more fact for this copy to show.
    back = Facts([LineReach(end.key, position_ids(state.tree)[end.tip])])
    events = event, *_restore_notes(state, end.tip)
    return *events, *events_for(fold(events, state), back)


def _restore_notes(state: State, tip: int) -> Iterator[Event]:
    """A withdrawal holds in every copy, so these come back as new notes with their old times."""
    on_line = [note for note in state.set_aside.values() if state.tree.leads_to(note.on, tip)]
    writer = state.writer
    for note in sorted(on_line, key=lambda note: note.born):
        if state.may_change(note.by):
            if writer != Author(note.by):
                writer = Author(note.by)
                yield Signed(note.by)
            id = _new_note_id(state, note.on, note.by, note.text, note.time)
            yield Noted(note.on, note.text, id, note.time or 0)
    if writer != state.writer:
        yield Signed(*state.writer)


def _discarded(state: State, end: LineEnd, restored: bool) -> Discarded:
    owner, version = end.key.owner, (state.deleted.get(end) or Deletion()).version + 1
    return Discarded(end.key.id, owner.name, end.tip, version, owner.solver, restored)


def _deleted_line(state: State, text: str) -> LineEnd:
    deleted = deleted_lines(state)
    found = [
        end
        for end, (id, label) in deleted.items()
        if text.lower() == id or text in (label, with_author(label, end.key.owner.name))
    ]
    if len(found) != 1:
        listed = ", ".join(f"{label} ({id})" for id, label in deleted.values())
        problem = "more than one deleted line is" if found else "there is no deleted line"
        raise InputError(f"{problem} {quote(text)}", f"Give an id: {listed}." if listed else None)
    owner = found[0].key.owner
    by_owner = (state.deleted.get(found[0]) or Deletion()).holds
    if by_owner and not (owner.solver or state.may_change(owner.name)):
        raise RefusedError(f"{quote(owner.name or '')} deleted that line, and alone can restore it")
    return found[0]


def _promote(state: State, name: str) -> tuple[Event, ...]:
    if name == MAIN:
        return ()
    promoted = Renamed(name, MAIN, version=0)
    if MAIN not in state.lines:
        return (promoted,)
    label, owner = identities(state)[MAIN].label, state.lines[MAIN].owner.name
    owners = state.owners | {MAIN: state.lines[name].owner.name}
    return Renamed(MAIN, name_by_author(label, owner, owners), version=0), promoted


def _set_glyph(state: State, glyph: Glyph | None, node: int) -> tuple[Event, ...]:
    if glyph not in (None, *get_args(Glyph)):
        raise InputError(
            f"there is no glyph {quote(str(glyph))}", f"Use {' '.join(get_args(Glyph))}"
        )
    if node == ROOT:
        raise InputError("no move leads to the deal", "Give the position after the move.")
    name = state.writer.name
    version, old = state.glyph_by(node, name)
    events: tuple[Event, ...] = () if glyph == old else (Glyphed(node, glyph, version + 1),)
    # An anonymous glyph is yours too, so it gives way.
    version, anonymous = state.glyph_by(node, None)
    if name and anonymous:
        return *events, Signed(None), Glyphed(node, None, version + 1), Signed(name)
    return events


def _show(state: State, what: Hinted | Shown, moves: Iterable[Move]) -> tuple[Event, ...]:
    judge_moves(state.board_at(what.on), moves)
    return () if (what, state.writer.name) in state.shown else (what,)


def _add_mark(state: State, command: AddMark) -> tuple[Event, ...]:
    """The mark, unless the game has it already with as great a saving and these verdicts."""
    saved, key = _judge_mark(state, command), MarkKey(command.node, command.since, command.mark)
    known, _ = state.marks.get(key) or (None, None)
    winning, losing = command.winning, command.losing
    has_verdicts = known and {*winning} <= {*known.winning} and {*losing} <= {*known.losing}
    if known and has_verdicts and not known.withdrawn and known.saved >= saved:
        return ()
    return (Marked(*key, saved, known.version + 1 if known else 0, False, winning, losing),)


def _judge_mark(state: State, command: AddMark) -> int:
    """How many single moves the better ones spare. Raises unless they win, or spare some."""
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


def _withdraw_mark(state: State, key: MarkKey) -> tuple[Event, ...]:
    known, _ = state.marks.get(key) or (None, None)
    if known is None or known.withdrawn:
        return ()
    return (Marked(*key, version=known.version + 1, withdrawn=True),)


def _add_note(state: State, text: str, node: int, time: int | None) -> tuple[Event, ...]:
    by, there = state.writer.name, state.notes_by_node.get(node, ())
    if any((note.by, note.text) == (by, text) for note in there):
        return ()
    return (Noted(node, text, _new_note_id(state, node, by, _note_text(text), time), time or 0),)


def _new_note_id(state: State, node: int, by: str | None, text: str, time: int | None) -> str:
    ids = (id_on(state.board_at(node), seq, by, text, time) for seq in count(state.seq))
    return next(id for id in ids if NoteKey(node, id, by) not in state.notes)


def _edit_note(state: State, command: EditNote) -> tuple[Event, ...]:
    text = _note_text(command.text)
    note = _note_to_change(state, command.id, command.was, f"You wrote: {text}")
    if text == note.text:
        return ()
    # A record's note gives way to the real one, so new words need a note of their own.
    if is_provisional(note.id):
        return Deleted(note.on, note.id), *_add_note(state, text, note.on, note.time)
    return (Edited(note.on, note.id, text, note.version + 1),)


def _note_text(text: str) -> str:
    check_text(text)
    if not text.strip():
        raise InputError("the note is empty", "Give it some text.")
    return text


def _note_to_change(state: State, id: str, was: str | None, otherwise: str) -> NoteState:
    note = state.find_note(id)
    if not state.may_change(note.by):
        raise RefusedError(
            f"note {note.id} is by {quote(note.by or '')}", "Answer it with a note of your own."
        )
    if was not in (None, note.text):
        raise RefusedError(
            f"note {note.id} has changed since you read it",
            f"It now says: {note.text} / {otherwise}",
        )
    return note


def _resign(state: State) -> tuple[Event, ...]:
    tally = state.tally(state.writer.name)
    if tally.wins:
        raise RefusedError("you have won this game, so there is nothing to resign")
    return () if tally.resigned else (Resigned(),)


def _node(state: State, node: int | None) -> int:
    if node is not None and node not in state.tree:
        raise InputError(f"this game has no position {node}", "Take the `node` of a position.")
    return state.cursor if node is None else node


def _free(state: State, name: str, renaming: str | None = None) -> str:
    """The name, if a line of the writer's can have it."""
    check_name(name)
    # The writer's own `idea` may be shown here as `idea (north)`.
    shown_as = with_author(name, state.writer.name)
    if name in state.lines or (shown_as in state.lines and shown_as != renaming):
        raise InputError(
            f"there is already a line {quote(name if name in state.lines else shown_as)}",
            f"Switch to it, or choose another name, such as {free_line_name(name, state.lines)}.",
        )
    return name
