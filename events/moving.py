"""How `decide` plays moves: the engine judges them, and the history says on which line they go."""

from collections.abc import Iterable, Iterator, Sequence

import attrs

from .. import engine
from ..engine import Board, CardlogError, IllegalMoveError, Move, Refusal
from ..engine.board import apply_moves
from .evolve import evolve
from .identities import make_id
from .names import free_line_name, name_by_author
from .state import MAIN, State
from .types import Branched, Event, Forked, Help, Moved, Redone, Switched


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
        # Asked for by themselves, safe moves are a turn of their own for undo to take back.
        played.append(Moved(move, auto=bool(played)))
    return played


def split_moves(moves: Iterable[str | Move]) -> Iterator[str | Move]:
    """`6h, 4h 1a` as three moves. Text with none in it stays, to be refused as unreadable."""
    for move in moves:
        words = move.replace(",", " ").split() if isinstance(move, str) else []
        yield from words if words else (move,)


def events_for_moves(state: State, moves: Sequence[Moved]) -> tuple[Event, ...]:
    """Legal moves from where the player stands, after whatever their line needs first."""
    moves, writer = mark_help(state, state.cursor, moves), state.writer
    if moves and writer.name is not None and writer != state.lines[state.line].owner:
        to_own_line = _to_own_line(state, moves[0].move)
        return to_own_line, *_along_the_line(evolve(state, to_own_line), moves)
    return _along_the_line(state, moves)


def mark_help(state: State, node: int, moves: Sequence[Moved]) -> list[Moved]:
    """Mark each move from `node` on that the writer was shown, by a hint or a solver's line."""
    marked, writer = list(moves), state.writer
    if not (state.hints or state.tree.children(node)):
        return marked
    for index, moved in enumerate(moves):
        child = state.tree.child(node, moved.move)
        authors = state.tree.plays(child) if child else {}
        help: Help | None = None
        if (writer.name, node, moved.move) in state.hints:
            help = "hint"
        elif writer not in authors and any(author.solver for author in authors):
            help = "solver"
        if help and not moved.auto:
            marked[index] = attrs.evolve(moved, help=help)
        if child is None:
            break
        node = child
    return marked


def new_identity(state: State, node: int, *facts: object) -> str:
    """The id of a line or a note that the writer makes now."""
    return make_id(state.board_at(node), state.seq, state.writer.name, *facts)


def _to_own_line(state: State, move: Move) -> Switched | Branched:
    """A line has one owner. Anyone else with a name goes on a line of theirs, or starts one."""
    here, tree, writer = state.cursor, state.tree, state.writer
    child = tree.child(here, move)
    for name, line in state.oldest_first.items():
        if line.owner == writer and (
            line.tip == here or (child and tree.leads_to(child, line.tip))
        ):
            return Switched(name, here)
    other = state.lines[state.line]
    label = MAIN if other.owner.solver else other.label
    name = name_by_author(label, writer.name, state.owners)
    return Branched(name, here, new_identity(state, here, name), None if name == label else label)


def _along_the_line(state: State, moves: Sequence[Moved]) -> tuple[Event, ...]:
    """Moves that repeat the line are a redo. If the next one leaves it, the line forks first."""
    tree, line = state.tree, state.lines[state.line]
    node, repeated, alike = line.cursor, 0, True
    for moved in moves if node != line.tip else ():
        child = tree.child(node, moved.move)
        if child is None or not tree.leads_to(child, line.tip):
            break
        node, repeated, last = child, repeated + 1, tree.moved(child)
        alike &= last.auto == moved.auto and moved.help in (None, last.help)
    # A move that is now made by hand, or with help, is recorded afresh.
    events: list[Event] = [Redone(node)] if repeated and alike else [*moves[:repeated]]
    if node != line.tip and repeated < len(moves):
        held = any(
            other.owner.name == line.owner.name and tree.leads_to(line.tip, other.tip)
            for name, other in state.lines.items()
            if name != state.line
        )
        kept = None if held else free_line_name(state.line, state.lines)
        events.append(Forked(kept, new_identity(state, node, state.line)))
    return (*events, *moves[repeated:])
