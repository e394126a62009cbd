"""`decide`: from a state and a command to the events that carry it out, or a refusal."""

from collections.abc import Iterable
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
from .facts import Facts, reach
from .fold import fold
from .help import with_help_marked
from .limits import check_text
from .lines import deleted_lines, discarded, ends_of, identities, line_named, next_version
from .merge import events_for
from .moving import events_for_moves, judge_moves, name_takeback, new_line_id, redo, undo
from .names import (
    MAIN,
    check_name,
    free_line_name,
    id_on,
    is_provisional,
    name_by_author,
    with_author,
)
from .notes import NoteKey, NoteState
from .opening import check_start, started_on
from .people import NOBODY, Author, Signature, id_in
from .positions import PositionIds
from .state import Deletion, LineEnd, MarkKey, State
from .tree import ROOT
from .types import (
    Aliased,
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
    Renamed,
    Resigned,
    Shown,
    Switched,
    signing,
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
            return (undo(state, turns),)
        case Redo(turns):
            return (redo(state, turns),)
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
            return (Deleted(note.on, note.key.id, revision=note.revision),)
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


def _as_player(state: State, you: Signature, command: Command) -> tuple[Event, ...]:
    """`Signed` goes first if the writer changes, unless the command comes to nothing."""
    first: list[Event] = [] if state.writer == Author(you) else [signing(Author(you))]
    # Old releases took all unnamed players for one, and so this one goes on from their play.
    if id_in(you) and state.has_unsigned_play and not isinstance(command, Merge | Switch):
        first.append(Aliased(None, 0))
    events = decide(fold(first, state) if first else state, command)
    return events and (*first, *events)


def _as(author: Author, state: State, *events: Event) -> tuple[Event, ...]:
    """Events that are in someone else's name, after which the writer goes on."""
    return signing(author), *events, signing(state.writer)


def _who(state: State, by: Signature) -> str:
    name = state.people.name(by)
    return quote(name) if name else "another player"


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
        return *_as(writer._replace(solver=True), state, branched, *moves), back
    events: tuple[Event, ...] = branched, *with_help_marked(state, node, moves)
    return *events, *name_takeback(state, node, events), back


def _rename_line(state: State, old: str, name: str) -> tuple[Event, ...]:
    line = state.lines[old]
    if not state.may_change(line.owner.signature, state.writer.signature):
        raise RefusedError(
            f"line {old} is by {_who(state, line.owner.signature)}, who alone can rename it",
            "Branch from its end, to have its moves under a name of your own.",
        )
    if name == old:
        return ()
    return (Renamed(old, _free(state, name, old), version=next_version(state, line.key)),)


def _delete_line(state: State, name: str) -> tuple[Event, ...]:
    if len(state.lines) == 1:
        raise RefusedError(f"{name} is the only line", "To put the game away, hide it.")
    events = [_discarded(state, end, restored=False) for end in ends_of(state, state.lines[name])]
    return *events, *events_for(fold(events, state), Facts())


def _restore_line(state: State, end: LineEnd) -> tuple[Event, ...]:
    owner, you = end.key.owner, state.writer.signature
    is_deleted = (state.deleted.get(end) or Deletion()).holds
    if is_deleted and not (owner.solver or state.may_change(owner.signature, you)):
        return _restore_as_own(state, end)
    event = _discarded(state, end, restored=True)
    # Restored, the line is one more fact for this copy to show.
    back = Facts([reach(end.key, PositionIds(state.tree)[end.tip])])
    events = [event, *events_for(evolve(state, event), back)]
    for key, note in sorted(state.notes.items(), key=lambda one: one[1].born):
        if (
            note.set_aside
            and state.tree.leads_to(key.on, end.tip)
            and state.may_change(note.by, you)
        ):
            events += _add_note(fold(events, state), note.set_aside, key.on, note.time)
    return tuple(events)


def _restore_as_own(state: State, end: LineEnd) -> tuple[Event, ...]:
    """A line that its owner deleted stays so, but its moves can be a line of the writer's."""
    if any(
        line.tip == end.tip and state.is_same(line.owner, state.writer)
        for line in state.lines.values()
    ):
        return ()
    label = deleted_lines(state)[end].label
    name = name_by_author(label, state.people.resolve(state.writer.signature), state.owners)
    id = new_line_id(state, end.tip, name)
    return Branched(name, end.tip, id, label), Switched(state.line, state.cursor)


def _discarded(state: State, end: LineEnd, restored: bool) -> Discarded:
    return discarded(end, (state.deleted.get(end) or Deletion()).version + 1, restored)


def _deleted_line(state: State, text: str) -> LineEnd:
    deleted, resolve = deleted_lines(state), state.people.resolve
    found = [
        end
        for end, (id, label) in deleted.items()
        if text.lower() == id
        or text in (label, with_author(label, resolve(end.key.owner.signature)))
    ]
    if len(found) != 1:
        listed = ", ".join(f"{label} ({id})" for id, label in deleted.values())
        problem = "more than one deleted line is" if found else "there is no deleted line"
        raise InputError(f"{problem} {quote(text)}", f"Give an id: {listed}." if listed else None)
    return found[0]


def _promote(state: State, name: str) -> tuple[Event, ...]:
    if name == MAIN:
        return ()
    promoted = Renamed(name, MAIN, version=0)
    if MAIN not in state.lines:
        return (promoted,)
    label, owner = identities(state)[MAIN].label, state.owners[MAIN]
    owners = state.owners | {MAIN: state.owners[name]}
    return Renamed(MAIN, name_by_author(label, owner, owners), version=0), promoted


def _set_glyph(state: State, glyph: Glyph | None, node: int) -> tuple[Event, ...]:
    if glyph not in (None, *get_args(Glyph)):
        raise InputError(
            f"there is no glyph {quote(str(glyph))}", f"Use {' '.join(get_args(Glyph))}"
        )
    if node == ROOT:
        raise InputError("no move leads to the deal", "Give the position after the move.")
    version, old = state.glyph_by(node, state.writer.signature)
    if glyph != old:
        return (Glyphed(node, glyph, version + 1),)
    # With no glyph of your own to withdraw, it is the one that is nobody's.
    for by in () if glyph else (NOBODY, None):
        version, old = state.glyph_by(node, by)
        if old and state.may_change(by, state.writer.signature):
            return _as(Author(by), state, Glyphed(node, None, version + 1))
    return ()


def _show(state: State, what: Hinted | Shown, moves: Iterable[Move]) -> tuple[Event, ...]:
    judge_moves(state.board_at(what.on), moves)
    return () if (what, state.writer.signature) in state.shown else (what,)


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
    by, there = state.writer.signature, state.notes_by_node.get(node, ())
    if any(note.text == text and state.people.same(note.by, by) for note in there):
        return ()
    board, text = state.board_at(node), _note_text(text)
    ids = (id_on(board, seq, by, text, time) for seq in count(state.seq))
    id = next(id for id in ids if NoteKey(node, id, by) not in state.notes)
    return (Noted(node, text, id, time or 0),)


def _edit_note(state: State, command: EditNote) -> tuple[Event, ...]:
    text = _note_text(command.text)
    note = _note_to_change(state, command.id, command.was, f"You wrote: {text}")
    if text == note.text:
        return ()
    # A record's note gives way to the real one, so new words need a note of their own.
    if is_provisional(note.id):
        withdrawn = Deleted(note.on, note.id, revision=note.revision)
        return withdrawn, *_add_note(state, text, note.on, note.time)
    # Above every version so far, so that the text keeps the note's id and meets no tombstone.
    version = state.notes[note.key].last_version + 1
    return (Edited(note.on, note.key.id, text, version, note.revision),)


def _note_text(text: str) -> str:
    check_text(text)
    if not text.strip():
        raise InputError("the note is empty", "Give it some text.")
    return text


def _note_to_change(state: State, id: str, was: str | None, otherwise: str) -> NoteState:
    note = state.find_note(id)
    if not state.may_change(note.by, state.writer.signature):
        raise RefusedError(
            f"note {note.id} is by {_who(state, note.by)}", "Answer it with a note of your own."
        )
    if was not in (None, note.text):
        raise RefusedError(
            f"note {note.id} has changed since you read it",
            f"It now says: {note.text} / {otherwise}",
        )
    return note


def _resign(state: State) -> tuple[Event, ...]:
    tally = state.seen_by(state.writer.signature).tally(state.writer.signature)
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
    shown_as = with_author(name, state.people.resolve(state.writer.signature))
    if name in state.lines or (shown_as in state.lines and shown_as != renaming):
        raise InputError(
            f"there is already a line {quote(name if name in state.lines else shown_as)}",
            f"Switch to it, or choose another name, such as {free_line_name(name, state.lines)}.",
        )
    return name
