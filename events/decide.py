"""`decide`: from a state and a command to the events that carry it out, or a refusal."""

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from .. import engine
from ..engine import Board, CardlogError, IllegalMoveError, InputError, Move, Refusal, RefusedError
from ..engine.board import apply_moves
from ..engine.wording import plural, quote
from .commands import (
    AddLine,
    AddNote,
    Branch,
    Command,
    Extend,
    Graft,
    Merge,
    PlayMove,
    PlayMoves,
    Redo,
    RenameLine,
    Start,
    Switch,
    Undo,
)
from .labels import check_start, labelled
from .limits import check_text
from .merge import merge
from .names import check_name, free_line_name
from .state import State
from .tree import ROOT
from .types import (
    Branched,
    Event,
    Forked,
    Moved,
    Noted,
    Redone,
    Renamed,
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
            return _play(state, _judge(state.board, [move], auto))
        case PlayMoves(moves, auto):
            return _play(state, _judge(state.board, moves, auto))
        case Graft(moves):
            _judge(state.board, [moved.move for moved in moves])
            return _play(state, moves)
        case Undo(count):
            return (Undone(_go(state, "undo", count, _turns_back(state))),)
        case Redo(count):
            return (Redone(_go(state, "redo", count, _turns_ahead(state))),)
        case Branch(name, node):
            return (Branched(_free(state, name), _node(state, node)),)
        case Switch(line, node):
            return _switch(state, line, node)
        case AddLine(name, moves, node):
            return _add_line(state, name, moves, _node(state, node))
        case RenameLine(line, name):
            state.find_line(line)
            return () if name == line else (Renamed(line, _free(state, name)),)
        case AddNote(text, node):
            return _note(state, text, _node(state, node))
        case Extend(events):
            return events
        case Merge(copy):
            return merge(state, copy)
        case Start():
            raise RefusedError("the game has started already")
        case _:
            assert_never(command)


def _begin(command: Command) -> tuple[Event, ...]:
    match command:
        case Start(variant, deal, board):
            check_start(started := labelled(variant, deal, board))
            return (started,)
        case Extend(events):
            return events
        case _:
            raise RefusedError("the game has not started")


def _judge(board: Board, asked: Iterable[str | Move], auto: bool = False) -> list[Moved]:
    """Ask the engine about each move in turn, and raise at the first that it refuses."""
    requests, played = list(split_moves(asked)), []
    for number, request in enumerate(requests, 1):
        try:
            move = engine.decide(board, request)
            if isinstance(move, Refusal):
                written = request if isinstance(request, str) else request.source + request.target
                raise IllegalMoveError(move, written.strip(), "`cardlog moves` lists legal moves.")
        except CardlogError as error:
            if len(requests) > 1:
                where = f"That is move {number} of the {len(requests)} given; none was played."
                error.hint = f"{where} {error.hint}"
            raise
        played.append(Moved(move))
        board = apply_moves(board, (move,))
    for move in engine.safe_moves(board) if auto else ():
        # Asked for by themselves, safe moves are a turn of their own for undo to take back.
        played.append(Moved(move, auto=bool(played)))
    return played


def split_moves(moves: Iterable[str | Move]) -> Iterator[str | Move]:
    """`6h, 4h 1a` as three moves. Text with none in it stays, to be refused as unreadable."""
    for move in moves:
        words = move.replace(",", " ").split() if isinstance(move, str) else []
        yield from words if words else (move,)


def _play(state: State, moves: Sequence[Moved]) -> tuple[Event, ...]:
    """Moves that repeat the line are a redo. If the next one leaves it, the line forks first."""
    tree, node, repeated, alike = state.tree, state.cursor, 0, True
    for moved in moves if node != state.tip else ():
        child = tree.child(node, moved.move)
        if child is None or not tree.leads_to(child, state.tip):
            break
        node, repeated = child, repeated + 1
        alike &= tree.moved(child).auto == moved.auto
    # What was automatic last time may be by hand now, and undo must go by the latest.
    events: list[Event] = [Redone(node)] if repeated and alike else [*moves[:repeated]]
    if node != state.tip and repeated < len(moves):
        tips = [line.tip for line in state.lines.values()]
        held = tree.children(state.tip) or tips.count(state.tip) > 1
        events.append(Forked(None if held else free_line_name(state.line, state.lines)))
    return (*events, *moves[repeated:])


def _turns_back(state: State) -> Iterator[int]:
    """Where each undo in a row would land. A turn is a move with the automatic ones after it."""
    node = state.cursor
    while node != ROOT:
        auto, node = state.tree.moved(node).auto, state.tree.parent(node)
        if node == ROOT or not auto:
            yield node


def _turns_ahead(state: State) -> Iterator[int]:
    """Where each redo in a row would land."""
    ahead = state.tree.path(state.tip, state.cursor)
    for number, node in enumerate(ahead, 1):
        if node == state.tip or not state.tree.moved(ahead[number]).auto:
            yield node


def _go(state: State, verb: str, count: int, turns: Iterator[int]) -> int:
    """The node that is `count` turns away."""
    possible = 0
    for possible, node in enumerate(turns, 1):
        if possible == count:
            return node
    if not possible:
        where = "the deal" if verb == "undo" else f"the tip of line {state.line}"
        raise RefusedError(f"nothing to {verb}: this is {where}", _what_is_possible(state))
    if count < 1:
        raise InputError(f"cannot {verb} {count} moves", "Give a number from 1 up.")
    raise RefusedError(
        f"cannot {verb} {count:,} moves", f"You can {verb} {plural(possible, 'move')} at most."
    )


def _what_is_possible(state: State) -> str:
    options = {
        "make a move": True,
        "undo": state.cursor != ROOT,
        "redo": state.cursor != state.tip,
        "switch to another line": len(state.lines) > 1,
    }
    return f"You can {', or '.join(option for option, possible in options.items() if possible)}."


def _switch(state: State, name: str, node: int | None) -> tuple[Event, ...]:
    line = state.find_line(name)
    node = line.cursor if node is None else node
    if not state.tree.leads_to(node, line.tip):
        raise RefusedError(
            f"line {name} has changed, and no longer passes that position",
            "`cardlog tree` shows the lines as they are now.",
        )
    return () if (name, node) == (state.line, state.cursor) else (Switched(name, node),)


def _add_line(state: State, name: str, moves: Iterable[str | Move], node: int) -> tuple[Event, ...]:
    played = _judge(state.tree.board(node), moves)
    name = _free(state, free_line_name(name, state.lines))
    return Branched(name, node), *played, Switched(state.line, state.cursor)


def _note(state: State, text: str, node: int) -> tuple[Event, ...]:
    check_text(text)
    if not text.strip():
        raise InputError("the note is empty", "Give its text in quotes.")
    return () if text in state.notes_by_node.get(node, ()) else (Noted(node, text),)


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
