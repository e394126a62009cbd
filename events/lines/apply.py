"""How `evolve` applies the events about lines. Each function returns the next state.

Each raises `BadEventError` if its event names a line or a position that cannot be meant.
"""

from attrs import evolve as replace

from ...engine import InputError
from ...engine.wording import quote
from ..errors import BadEventError, require
from ..names import check_name
from ..people import NOBODY, Author, signature_of
from ..state import Deletion, LineEnd, LineKey, LineState, State
from ..tree import ROOT
from ..types import Branched, Discarded, Forked, Reached, Renamed
from .identity import next_version, unused_labels
from .naming import without_author


def carried_on(state: State, line: LineState, tip: int, cursor: int) -> LineState:
    """Return a line with a new tip and cursor, after a move of the writer's."""
    owned = tip if _may_change(state, line.owner) else line.owned
    return LineState(line.key, tip, cursor, line.born, owned)


def _may_change(state: State, owner: Author) -> bool:
    # A copy may have heard of an alias of unsigned play since someone changed that.
    by = owner.signature
    return by in (state.writer.signature, None) or state.may_change(by, state.writer.signature)


def stand(state: State, name: str, node: int) -> State:
    """Make a line the current one, standing at one of its nodes."""
    line = _find(state, name)
    require(state.tree.leads_to(node, line.tip), f"position {node} is not on the line")
    lines = state.lines.insert(name, line._replace(cursor=node))
    return replace(state, board=state.board_at(node), line=name, lines=lines)


def branch(state: State, event: Branched) -> State:
    """Add a line with its first label, and stand on it."""
    node, name = state.require_node(event.to), event.line
    owner = state.writer._replace(solver=True) if event.solver else state.writer
    line = LineState.new(LineKey(owner, event.id or str(state.seq)), node, state.seq)
    state = _counting(_add(state, name, line), line.key)
    state = give_label(state, line.key, ROOT, 0, event.label or name)
    return stand(state, name, node)


def fork(state: State, event: Forked) -> State:
    """Cut the current line where it stands, under a new key. The old key keeps the old tip."""
    name, old, kept = state.line, state.lines[state.line], event.kept
    is_taken_over = old.owner.signature == NOBODY
    require(old.cursor != old.tip or is_taken_over, "the line already ends where it stands")
    cut = LineState.new(LineKey(state.writer, event.id or str(state.seq)), old.cursor, old.born)
    state = _counting(replace(state, lines=state.lines.insert(name, cut)), cut.key)
    state = give_label(state, cut.key, ROOT, 0, _label_in(state, name, cut.owner))
    if kept is None:
        ends_there = any(line.tip == old.tip for line in state.lines.values())
        require(ends_there or bool(state.tree.children(old.tip)), "no line keeps the old tip")
    else:
        state = _add(state, kept, old._replace(cursor=old.tip, born=state.seq))
    if not _may_change(state, old.owner):
        return state
    if kept is None:
        state = replace(state, let_go=state.let_go.insert(old.end))
        return _withdraw_unused_labels(state, old.key, [])
    label = _label_in(state, kept, old.owner)
    return give_label(state, old.key, old.owned, next_version(state, old.key), label)


def _label_in(state: State, name: str, owner: Author) -> str:
    return without_author(name, state.people.resolve(owner.signature))


def rename(state: State, event: Renamed) -> State:
    """Change a line's name here and, if the event has a version, its label in every copy."""
    line = _find(state, event.line)
    current = event.name if state.line == event.line else state.line
    state = replace(state, line=current, lines=state.lines.remove(event.line))
    state = _add(state, event.name, line)
    if not event.version or not _may_change(state, line.owner):
        return state
    on = state.require_node(event.on or line.owned)
    state = give_label(state, line.key, on, event.version, event.label or event.name)
    return _withdraw_unused_labels(state, line.key, [line.tip])


def reach(state: State, event: Reached) -> State:
    """Carry a line on to where it ends in another copy, or add it if its name is new."""
    name, tip = event.line, state.require_node(event.to)
    if name not in state.lines:
        line = LineState.new(LineKey(state.writer, event.id), tip, state.seq)
        return _counting(_add(state, name, line), line.key)
    line = state.lines[name]
    require(line.key == (state.writer, event.id), f"line {name} is not that line of the writer's")
    require(state.tree.leads_to(line.owned, tip), f"position {tip} does not carry the line on")
    # The player stays where they are. Any other line that stood at its tip goes on with it.
    stays = name == state.line or line.cursor != line.tip
    cursor = line.cursor if stays and state.tree.leads_to(line.cursor, tip) else tip
    board = state.board_at(cursor) if name == state.line else state.board
    lines = state.lines.insert(name, line._replace(tip=tip, cursor=cursor, owned=tip))
    return replace(state, board=board, lines=lines)


def discard(state: State, event: Discarded) -> State:
    """Record that a line is deleted, hidden or restored. A `Removed` or `Reached` follows."""
    owner = Author(signature_of(event.by, event.player_id), event.solver)
    end = LineEnd(LineKey(owner, event.id), state.require_node(event.on))
    if event.solver or _may_change(state, owner):
        deletion = Deletion(event.version, holds=not event.restored)
        state = replace(state, deleted=state.deleted.insert(end, deletion))
    elif not event.restored:
        return replace(state, hidden=state.hidden.insert(end))
    return replace(state, hidden=state.hidden.discard(end)) if event.restored else state


def remove(state: State, name: str) -> State:
    """Take a line, other than the current one, off this copy's list."""
    _find(state, name)
    require(name != state.line, "the current line cannot be removed")
    return replace(state, lines=state.lines.remove(name))


def give_label(state: State, line: LineKey, on: int, version: int, label: str | None) -> State:
    """Record a version of a line's label at a node. None is a tombstone for that version."""
    labels = state.labels_of(line).with_label(
        on, version, label if label is None else _usable(label)
    )
    return replace(state, labels=state.labels.insert(line, labels))


def _withdraw_unused_labels(state: State, line: LineKey, tips: list[int]) -> State:
    """Leave tombstones for labels that were replaced, so that no export repeats them."""
    if state.labels_of(line).lines > 1:
        tips = [each.tip for each in state.lines.values() if each.key == line]
    for on, version in unused_labels(state, line, tips):
        state = give_label(state, line, on, version, None)
    return state


def _find(state: State, name: str) -> LineState:
    require(name in state.lines, f"there is no line {quote(name)}")
    return state.lines[name]


def _add(state: State, name: str, line: LineState) -> State:
    require(name not in state.lines, f"there is already a line {quote(name)}")
    return replace(state, lines=state.lines.insert(_usable(name), line))


def _counting(state: State, key: LineKey) -> State:
    """Count one more line that has this key."""
    labels = state.labels_of(key)
    return replace(state, labels=state.labels.insert(key, labels._replace(lines=labels.lines + 1)))


def _usable(name: str) -> str:
    try:
        check_name(name)
    except InputError as error:
        raise BadEventError(error.message) from None
    return name
