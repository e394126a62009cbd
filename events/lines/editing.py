"""How `decide` switches to, starts, renames, deletes, restores and promotes lines.

Each of those returns the events that do it, and none if it is done already.
"""

from ...engine import InputError, RefusedError, Remedy
from ...engine.wording import quote
from ..draft import Draft
from ..names import MAIN, check_name
from ..state import Deletion, LineEnd, State
from ..types import Branched, Discarded, Event, Renamed, Switched
from .ends import discarded, ends_of, line_ends
from .identity import deleted_lines, identities, next_version
from .naming import free_line_name, name_by_author, new_line_id, with_author
from .reconcile import reconcile


def switch(state: State, name: str, node: int | None) -> tuple[Event, ...]:
    """Stand on a line. Raises `RefusedError` if it does not pass the node."""
    line = state.lines[name]
    node = line.cursor if node is None else node
    if not state.tree.leads_to(node, line.tip):
        raise RefusedError(
            f"line {name} has changed, and no longer passes that position",
            remedy=Remedy("list-lines"),
        )
    return () if (name, node) == (state.line, state.cursor) else (Switched(name, node),)


def branch(state: State, name: str, node: int) -> Branched:
    """Start a line at a node. Raises `InputError` if the name is unusable or taken."""
    return Branched(_free(state, name), node, new_line_id(state, node, name))


def rename(state: State, old: str, name: str) -> tuple[Event, ...]:
    """Rename a line. Raises `RefusedError` if it is another's, `InputError` for a bad name."""
    line = state.lines[old]
    if not state.may_change(line.owner.signature, state.writer.signature):
        raise RefusedError(
            f"line {old} is by {state.who(line.owner.signature)}, who alone can rename it",
            "Branch from its end, to have its moves under a name of your own.",
        )
    if name == old:
        return ()
    return (Renamed(old, _free(state, name, old), version=next_version(state, line.key)),)


def delete(draft: Draft, name: str) -> tuple[Event, ...]:
    """Take a line out of view. Raises `RefusedError` if it is the only one."""
    state = draft.state
    if len(state.lines) == 1:
        raise RefusedError(f"{name} is the only line", "To put the game away, hide it.")
    for end in ends_of(state, state.lines[name]):
        draft.write(_discarded(state, end, restored=False))
    return _reconciled(draft)


def restore(draft: Draft, end: LineEnd) -> tuple[Event, ...]:
    """Bring a line back into view, if `may_restore` allows that."""
    draft.write(_discarded(draft.state, end, restored=True))
    return _reconciled(draft, end)


def may_restore(state: State, end: LineEnd) -> bool:
    """Whether a line is the writer's to bring back. One that its owner deleted stays deleted."""
    owner, is_deleted = end.key.owner, (state.deleted.get(end) or Deletion()).holds
    return (
        not is_deleted or owner.solver or state.may_change(owner.signature, state.writer.signature)
    )


def _reconciled(draft: Draft, *restored: LineEnd) -> tuple[Event, ...]:
    """Finish a draft. With a line gone or back, a spare one may be needed, or needed no longer."""
    state = draft.state
    reconcile(draft, state, [*line_ends(state), *restored])
    draft.sign(state.writer)
    return tuple(draft.events)


def restore_as_own(state: State, end: LineEnd) -> tuple[Event, ...]:
    """Make a line of the writer's from the moves of one that its owner deleted."""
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


def deleted_line(state: State, text: str) -> LineEnd:
    """Find a deleted line by label or id. Raises `InputError` unless exactly one fits."""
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


def promote(state: State, name: str) -> tuple[Event, ...]:
    """Call a line `main` in this copy, and give the old `main` another name."""
    if name == MAIN:
        return ()
    promoted = Renamed(name, MAIN, version=0)
    if MAIN not in state.lines:
        return (promoted,)
    label, owner = identities(state)[MAIN].label, state.owners[MAIN]
    owners = state.owners | {MAIN: state.owners[name]}
    return Renamed(MAIN, name_by_author(label, owner, owners), version=0), promoted


def _free(state: State, name: str, renaming: str | None = None) -> str:
    """Return a name for a line of the writer's. Raises `InputError` if it is unusable or taken."""
    check_name(name)
    # The writer's own `idea` may be shown here as `idea (north)`.
    shown_as = with_author(name, state.people.resolve(state.writer.signature))
    if name in state.lines or (shown_as in state.lines and shown_as != renaming):
        raise InputError(
            f"there is already a line {quote(name if name in state.lines else shown_as)}",
            f"Switch to it, or choose another name, such as {free_line_name(name, state.lines)}.",
        )
    return name
