"""How `decide` plays, undoes and redoes moves.

The engine judges them, and the history says on which line they go.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from .. import engine
from ..engine import Board, CardlogError, IllegalMoveError, InputError, Move, Refusal, RefusedError
from ..engine.board import apply_moves
from ..engine.wording import plural
from .evolve import evolve
from .fold import fold
from .help import with_help_marked
from .names import MAIN, free_line_name, id_on, is_provisional, name_by_author, without_author
from .state import LineKey, State
from .tree import ROOT
from .types import Branched, Event, Forked, Moved, Redone, Switched, TookBack


def judge_moves(board: Board, asked: Iterable[str | Move], auto: bool = False) -> list[Moved]:
    """Ask the engine about each move in turn, and raise at the first that it refuses."""
    requests, played = list(split_moves(asked)), []
    for number, request in enumerate(requests, 1):
        try:
            move = engine.decide(board, request)
            if isinstance(move, Refusal):
                written = request if isinstance(request, str) else request.source + request.target
                raise IllegalMoveError(move, written.strip())
        except CardlogError as error:
            if len(requests) > 1:
                where = f"That is move {number} of the {len(requests)} given; none was played."
                error.hint = f"{where} {error.hint or ''}".strip()
            raise
        played.append(Moved(move))
        board = apply_moves(board, (move,))
    for move in engine.safe_moves(board) if auto else ():
        # With no move before it, the first safe move counts as made by hand, so undo stops there.
        played.append(Moved(move, auto=bool(played)))
    return played


def split_moves(moves: Iterable[str | Move]) -> Iterator[str | Move]:
    """`6h, 4h 1a` as three moves. Text with none in it stays, to be refused as unreadable."""
    for move in moves:
        words = move.replace(",", " ").split() if isinstance(move, str) else []
        yield from words if words else (move,)


def events_for_moves(state: State, moves: Sequence[Moved]) -> tuple[Event, ...]:
    """Legal moves from where the player stands, after whatever their line needs first."""
    moves = with_help_marked(state, state.cursor, moves)
    if moves and state.writer != state.lines[state.line].owner:
        to_own_line = _to_own_line(state, moves[0].move)
        events = to_own_line, *_along_the_line(evolve(state, to_own_line), moves)
    else:
        events = _along_the_line(state, moves)
    return *events, *name_takeback(state, state.cursor, events)


def name_takeback(state: State, start: int, events: Sequence[Event]) -> tuple[TookBack, ...]:
    """If moves from `start` replace one of the writer's, an id by which copies count that once."""
    name, before = state.writer.name, state.tally(state.writer.name)
    if start == before.left_off and not state.tree.children(start):
        return ()  # the usual move, which goes on from their last
    after = fold(events, state)
    if after.tally(name).takebacks == before.takebacks:
        return ()
    return (TookBack(id_on(state.board_at(start), after.board.cells, before.takebacks)),)


def new_line_id(state: State, node: int, name: str, solver: bool = False) -> str:
    """An id that none of the writer's lines has had."""
    owner, board = state.writer._replace(solver=solver), state.board_at(node)
    ids = (id_on(board, seq, owner.name, name) for seq in count(state.seq))
    return next(id for id in ids if LineKey(owner, id) not in state.labels)


def _to_own_line(state: State, move: Move) -> Switched | Branched:
    """A line is carried on by its owner alone. Anyone else goes on one of theirs, or starts one."""
    here, tree, writer = state.cursor, state.tree, state.writer
    child = tree.child(here, move)
    for name, line in state.oldest_first.items():
        if line.owner == writer and (
            line.tip == here or (child and tree.leads_to(child, line.tip))
        ):
            return Switched(name, here)
    other = state.lines[state.line].owner
    wanted = MAIN if other.solver else without_author(state.line, other.name)
    name = name_by_author(wanted, writer.name, state.owners)
    label = without_author(name, writer.name)
    return Branched(name, here, new_line_id(state, here, name), None if name == label else label)


def _along_the_line(state: State, moves: Sequence[Moved]) -> tuple[Event, ...]:
    """Moves that repeat the line are a redo. If the next one leaves it, the line forks first."""
    tree, line = state.tree, state.lines[state.line]
    node, repeated, alike = line.cursor, 0, True
    for moved in moves if node != line.tip else ():
        child = tree.child(node, moved.move)
        if child is None or not tree.leads_to(child, line.tip):
            break
        node, repeated = child, repeated + 1
        alike &= (
            tree.moved(child).auto == moved.auto
            and state.writer in tree.plays(child)
            and moved.help in (None, state.tally(state.writer.name).helped.get(child))
        )
    # A move is recorded afresh if it is now made by hand, with help, or by someone new to it.
    events: list[Event] = [Redone(node)] if repeated and alike else [*moves[:repeated]]
    if node != line.tip and repeated < len(moves):
        held = any(
            other.owner == line.owner and tree.leads_to(line.tip, other.tip)
            for name, other in state.lines.items()
            if name != state.line and not is_provisional(other.id)
        )
        kept = None if held else free_line_name(state.line, state.lines)
        events.append(Forked(kept, new_line_id(state, node, state.line)))
    return (*events, *moves[repeated:])


# Undo and redo go by turns: a move, with the automatic moves that it set off.


def undo_to(state: State, turns: int) -> int:
    """The node that is this many turns back. Raises if there is none."""
    return _go(state, "undo", turns, _turns_back(state))


def redo_to(state: State, turns: int) -> int:
    """The node that is this many turns further along the line. Raises if there is none."""
    return _go(state, "redo", turns, _turns_ahead(state))


def _turns_back(state: State) -> Iterator[int]:
    node = state.cursor
    while node != ROOT:
        auto, node = state.tree.moved(node).auto, state.tree.parent(node)
        if node == ROOT or not auto:
            yield node


def _turns_ahead(state: State) -> Iterator[int]:
    nodes = state.tree.path(state.tip, state.cursor)
    for number, node in enumerate(nodes, 1):
        if node == state.tip or not state.tree.moved(nodes[number]).auto:
            yield node


def _go(state: State, verb: str, turns: int, stops: Iterator[int]) -> int:
    possible = 0
    for possible, node in enumerate(stops, 1):
        if possible == turns:
            return node
    if not possible:
        where = "the deal" if verb == "undo" else f"the tip of line {state.line}"
        raise RefusedError(f"nothing to {verb}: this is {where}", _what_is_possible(state))
    if turns < 1:
        raise InputError(f"cannot {verb} {turns} moves", "Give a number from 1 up.")
    raise RefusedError(
        f"cannot {verb} {turns:,} moves", f"You can {verb} {plural(possible, 'move')} at most."
    )


def _what_is_possible(state: State) -> str:
    options = {
        "make a move": True,
        "undo": state.cursor != ROOT,
        "redo": state.cursor != state.tip,
        "switch to another line": len(state.lines) > 1,
    }
    return f"You can {', or '.join(option for option, possible in options.items() if possible)}."
