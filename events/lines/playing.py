"""Which line a move goes on: the current one, another of the player's, a new one, or a fork."""

from collections.abc import Iterator, Sequence

from ...engine import Move
from ..names import MAIN, is_provisional
from ..people import NOBODY
from ..state import State
from ..tree import ROOT
from ..types import Branched, Event, Forked, Labelled, Moved, Redone, Switched, signing
from .identity import identities, next_version
from .naming import free_line_name, name_by_author, new_line_id, without_author


def is_on_own_line(state: State) -> bool:
    return state.is_same(state.lines[state.line].owner, state.writer)


def to_own_line(state: State, move: Move) -> Switched | Branched | Forked:
    """Return the event that takes the writer from another's line to one of their own.

    Only its owner carries a line on. So this switches to a line of the writer's that the move fits;
    or takes over a line that is nobody's, at its tip; or else starts a new line.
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


def along_the_line(state: State, moves: Sequence[Moved]) -> tuple[Event, ...]:
    """Return the events for moves on the writer's own line.

    Moves that repeat the line are a redo. If the next one leaves it, the line forks first.
    """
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
            if name != state.line and not is_provisional(other.key.id)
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
            yield Labelled(old.key.id, old.tip, version, label)
            yield from [signing(state.writer)] * (not is_signed)
