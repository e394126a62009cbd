"""Making the lines that a copy shows agree with its facts, each under a name of its own."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import count

from ..draft import Draft
from ..names import MAIN, suffixed
from ..people import Author, People
from ..state import LineEnd, State
from ..tree import ROOT
from ..types import Reached, Removed, Renamed, Switched
from .ends import EndFinder, tips_by_key
from .identity import Identity, identify, identities
from .naming import name_by_author, without_author


def reconcile(
    draft: Draft, before: State, reached: Iterable[LineEnd], is_new_log: bool = False
) -> None:
    """Write events that remove, rename, carry on and add lines, until they are the ones to show.

    `reached` has all that lines in view have reached. Their names were last settled in `before`.
    """
    state, finder = draft.state, EndFinder(draft.state)
    wanted = finder.to_show(reached)
    # So that lines keep their order, the `main` that a new log begins with stays only if first.
    names = _names_here(before, finder, wanted[:1] if is_new_log else wanted)
    new_names = _new_names(before, state.people, names, wanted, identify(finder, wanted))
    kept = set(names.values())
    for name in state.oldest_first:
        if name not in kept and name != state.line:
            draft.write(Removed(name))
    _give_names(draft, {old: new_names[end] for end, old in names.items()}, {*new_names.values()})
    for end in wanted:
        name = new_names[end]
        if end not in names or draft.state.lines[name].tip != end.tip:
            draft.write(Reached(name, end.tip, end.key.id), end.key.owner)
    # The current line can go only once there is another to stand on.
    if state.line not in kept:
        leaving = draft.state.line
        draft.write(Switched(*_heir(draft.state, leaving, before.writer)))
        draft.write(Removed(leaving))


def _give_names(draft: Draft, renames: dict[str, str], needed: set[str]) -> None:
    """Rename lines, and leave no `needed` name with a line that is not to have it."""
    spare = (
        name
        for n in count(2)
        if (name := suffixed(MAIN, n)) not in needed and name not in draft.state.lines
    )
    if draft.state.line in needed and draft.state.line not in renames:
        draft.write(Renamed(draft.state.line, next(spare), version=0))
    waiting = []
    for old, new in renames.items():
        if old != new:
            # Two lines may be swapping names, so one goes by a spare name until the other has left.
            step = next(spare) if new in draft.state.lines else new
            draft.write(Renamed(old, step, version=0))
            waiting += [(step, new)] if step != new else []
    for step, new in waiting:
        draft.write(Renamed(step, new, version=0))


def _names_here(state: State, finder: EndFinder, wanted: Sequence[LineEnd]) -> dict[LineEnd, str]:
    """Return the name of each wanted line that a state has already, in whole or in part."""
    tips = {key: finder.in_order(nodes) for key, nodes in tips_by_key(wanted).items()}
    names: dict[LineEnd, str] = {}
    for name, line in state.oldest_first.items():
        if tip := finder.first_through(line.owned, tips.get(line.key, [])):
            names.setdefault(LineEnd(line.key, tip), name)
    return names


def _new_names(
    before: State,
    people: People,
    names: dict[LineEnd, str],
    wanted: Sequence[LineEnd],
    now: dict[LineEnd, Identity],
) -> dict[LineEnd, str]:
    """Name each wanted line. It keeps its name while its label stays, or else takes its label."""
    was = {name: identity.label for name, identity in identities(before).items()}
    owner = {end: people.resolve(end.key.owner.signature) for end in wanted}

    def keeps(end: LineEnd, name: str) -> bool:
        # One that was promoted to `main` here stays so, whatever its owner calls it.
        if name == MAIN and was[name] != MAIN:
            return True
        called = before.people.resolve(end.key.owner.signature)
        is_stale = called != owner[end] and without_author(name, called) != name
        return was[name] == now[end].label and not is_stale

    new_names = {end: name for end, name in names.items() if keeps(end, name)}
    owners = {name: owner[end] for end, name in new_names.items()}
    unnamed = [end for end in wanted if end not in new_names]
    for end in unnamed:
        if now[end].label not in owners:
            new_names[end], owners[now[end].label] = now[end].label, owner[end]
    for end in unnamed:
        if end not in new_names:
            new_names[end] = name_by_author(now[end].label, owner[end], owners)
            owners[new_names[end]] = owner[end]
    return new_names


def _heir(state: State, leaving: str, you: Author) -> tuple[str, int]:
    """Choose a line and a node to stand on, as near as can be to a line that is going.

    That is its owner's line that took over its moves, or else one of yours, or else any.
    """
    old, tree = state.lines[leaving], state.tree
    way = [ROOT, *tree.path(old.cursor)]

    def stance_on(name: str) -> tuple[bool, bool, int, int, str]:
        line = state.lines[name]
        shared = bisect_left(way, True, key=lambda node: not tree.leads_to(node, line.tip))
        is_heir = state.may_change(old.owner.signature, line.owner.signature)
        took_over = (
            is_heir and line.owner.solver == old.owner.solver and tree.leads_to(old.tip, line.tip)
        )
        is_yours = not line.owner.solver and state.may_change(line.owner.signature, you.signature)
        return took_over, is_yours, shared, -line.born, name

    *_, shared, _, name = max(stance_on(name) for name in state.lines if name != leaving)
    return name, way[shared - 1]
