"""How `decide` plays, undoes and redoes moves.

The engine judges them, and the history says on which line they go.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from .. import engine
from ..engine import Board, CardlogError, IllegalMoveError, InputError, Move, Refusal, RefusedError
from ..engine.board import apply_moves
from ..engine.wording import plural
from .evolve import evolve, tally_in_play
from .fold import fold
from .help import with_help_marked
from .lines import identities, next_version
from .names import MAIN, free_line_name, id_on, is_provisional, name_by_author, without_author
from .people import NOBODY
from .state import LineKey, State
from .tree import ROOT
from .types import (
    Branched,
    Event,
    Forked,
    Labelled,
    Moved,
    Redone,
    Switched,
    TookBack,
    Undone,
    signing,
)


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
    if moves and not _is_on_own_line(state):
        to_own_line = _to_own_line(state, moves[0].move)
        events = to_own_line, *_along_the_line(evolve(state, to_own_line), moves)
    else:
        events = _along_the_line(state, moves)
    return *events, *name_takeback(state, state.cursor, events)


def name_takeback(state: State, start: int, events: Sequence[Event]) -> tuple[TookBack, ...]:
    """If moves from `start` replace one of the writer's, an id by which copies count that once."""
    if start == tally_in_play(state).left_off and not state.tree.children(start):
        return ()  # the usual move, which goes on from their last
    you, after = state.writer.signature, fold(events, state)
    if after.tally(you).takebacks == (before := state.tally(you)).takebacks:
        return ()
    return (TookBack(id_on(state.board_at(start), after.board.cells, before.takebacks)),)


def new_line_id(state: State, node: int, name: str, solver: bool = False) -> str:
    """An id that none of the writer's lines has had."""
    owner, board = state.writer._replace(solver=solver), state.board_at(node)
    ids = (id_on(board, seq, owner.signature, name) for seq in count(state.seq))
    return next(id for id in ids if LineKey(owner, id) not in state.labels)


def _is_on_own_line(state: State) -> bool:
    return state.is_same(state.lines[state.line].owner, state.writer)


def _to_own_line(state: State, move: Move) -> Switched | Branched | Forked:
    """A line is carried on by its owner alone. Anyone else goes on one of theirs, or starts one.

    To play on from the end of a line that is nobody's is to take it over.
    """
    here, tree, other = state.cursor, state.tree, state.lines[state.line].owner
    child = tree.child(here, move)
    for name, line in state.oldest_first.items():
        if state.is_same(line.owner, state.writer) and (
            line.tip == here or (child and tree.leads_to(child, line.tip))
        ):
            return Switched(name, here)
    if other == (NOBODY, False) and here == state.tip:
        return Forked(None, new_line_id(state, here, state.line))
    you, owners = state.people.resolve(state.writer.signature), state.owners
    wanted = MAIN if other.solver else without_author(state.line, owners[state.line])
    name = name_by_author(wanted, you, owners)
    label = without_author(name, you)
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
            and state.has_played(state.writer, child)
            and moved.help in (None, state.help_with(child, state.writer))
        )
    # A move is recorded afresh if it is now made by hand, with help, or by someone new to it.
    events: list[Event] = [Redone(node)] if repeated and alike else [*moves[:repeated]]
    if node != line.tip and repeated < len(moves):
        held = any(
            state.is_same(other.owner, line.owner) and tree.leads_to(line.tip, other.tip)
            for name, other in state.lines.items()
            if name != state.line and not is_provisional(other.id)
        )
        kept = None if held else free_line_name(state.line, state.lines)
        events += _fork(state, kept, new_line_id(state, node, state.line))
    return (*events, *moves[repeated:])


def _fork(state: State, kept: str | None, id: str) -> Iterator[Event]:
    yield Forked(kept, id)
    # A fork labels both lines after the name here, which is wrong if the line was promoted.
    old, known_as, owners = state.lines[state.line], identities(state), state.owners
    label = known_as[state.line].label
    if label != without_author(state.line, owners[state.line]):
        yield Labelled(id, ROOT, 0, label)
        if kept:
            own = {known_as[name].label for name in owners if owners[name] == owners[state.line]}
            version, label = next_version(state, old.key), free_line_name(label, own)
            is_signed = old.owner == state.writer
            yield from [signing(old.owner)] * (not is_signed)
            yield Labelled(old.id, old.tip, version, label)
            yield from [signing(state.writer)] * (not is_signed)


# Undo and redo go by turns: a move, with the automatic moves that it set off.


def undo(state: State, turns: int) -> Undone | Switched:
    """Go this many turns back. It is a take-back only if it takes back a move of the writer's."""
    to = _go(state, "undo", turns, _turns_back(state))
    own = (state.has_played(state.writer, node) for node in state.tree.path(state.cursor, to))
    return Undone(to) if _is_on_own_line(state) and any(own) else Switched(state.line, to)


def redo(state: State, turns: int) -> Redone | Switched:
    """Go this many turns further along the line. On someone else's, that is only to look."""
    to = _go(state, "redo", turns, _turns_ahead(state))
    return Redone(to) if _is_on_own_line(state) else Switched(state.line, to)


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
