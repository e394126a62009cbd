"""Taking a diverged copy's moves, lines and notes, matching moves by their path from the deal."""

from .names import free_line_name, stem
from .state import State
from .tree import ROOT
from .types import Branched, Event, Noted, Switched


def merge(ours: State, theirs: State) -> tuple[Event, ...]:
    """The events that add what only `theirs` has, and leave the player where they stand."""
    known = _match(ours, theirs)
    already = set(known)
    # Theirs are reserved, so that no suffixed name takes the place of one that is free.
    reserved = {*ours.lines, *theirs.lines}
    arrivals = _earlier_arrivals(ours)
    events: list[Event] = []

    for name, line in theirs.oldest_first.items():
        if line.tip in already and not _is_new_bookmark(ours, theirs, name):
            continue
        unknown, node = [], line.tip
        while node not in known:
            unknown.append(node)
            node = theirs.tree.parent(node)
        if name not in ours.lines:
            events.append(Branched(name, known[node]))
        elif earlier := arrivals.pop((name, known[node]), None):
            events.append(Switched(earlier, known[node]))
        else:
            reserved.add(free := free_line_name(name, reserved))
            events.append(Branched(free, known[node]))
        for node in reversed(unknown):
            events.append(theirs.tree.moved(node))
            known[node] = ours.seq + len(events)
    if events:
        events.append(Switched(ours.line, ours.cursor))

    for node, texts in theirs.notes_by_node.items():
        here = set(ours.notes_by_node.get(known[node], ()))
        events += [Noted(known[node], text) for text in dict.fromkeys(texts) if text not in here]
    return tuple(events)


def _match(ours: State, theirs: State) -> dict[int, int]:
    """Our node for each of theirs that we have."""
    known = {ROOT: ROOT}
    for node in theirs.tree.nodes():
        parent = known.get(theirs.tree.parent(node))
        if here := parent and ours.tree.child(parent, theirs.tree.moved(node).move):
            known[node] = here
    return known


def _earlier_arrivals(ours: State) -> dict[tuple[str | None, int], str]:
    """The suffixed lines that merges brought, by their own name and tip, to be carried on."""
    return {
        (stem(name), line.tip): name
        for name, line in ours.oldest_first.items()
        if line.branched and name != ours.line
    }


def _is_new_bookmark(ours: State, theirs: State, name: str) -> bool:
    """Whether a line with no new move is worth having for its name alone.

    It never gets a suffix, which is why sending copies back and forth settles.
    """
    automatic = stem(name) in theirs.lines or stem(name) in theirs.former_names
    return not (automatic or name in ours.lines or name in ours.former_names)
