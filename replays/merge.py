"""Taking a diverged copy's moves, lines and notes, matching moves by their path from the deal."""

from ..events import Branched, Event, Noted, Switched
from ..events.history import History
from ..events.tree import ROOT
from .naming import free_line_name, stem


def merge(ours: History, theirs: History) -> list[Event]:
    """The events that add what only `theirs` has, and leave the player where they stand."""
    known = _match(ours, theirs)
    already = set(known)
    # Theirs are reserved, so that no suffixed name takes the place of one that is free.
    reserved = {*ours.lines, *theirs.lines}
    arrivals = _earlier_arrivals(ours)
    events: list[Event] = []

    for name, line in theirs.lines.items():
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
            events.append(theirs.moved(node))
            known[node] = len(ours.events) + len(events)
    if events:
        events.append(Switched(ours.line, ours.cursor))

    for node, texts in theirs.notes.items():
        here = set(ours.notes.get(known[node], ()))
        events += [Noted(known[node], text) for text in dict.fromkeys(texts) if text not in here]
    return events


def _match(ours: History, theirs: History) -> dict[int, int]:
    """Our node for each of theirs that we have."""
    known = {ROOT: ROOT}
    for stretch in theirs.tree.stretches:
        here = known.get(stretch.parent or ROOT)
        for node in range(max(stretch.first, ROOT + 1), stretch.last + 1):
            here = here and ours.child(here, theirs.moved(node))
            if not here:
                break
            known[node] = here
    return known


def _earlier_arrivals(ours: History) -> dict[tuple[str | None, int], str]:
    """The suffixed lines that merges brought, by their own name and tip, to be carried on."""
    branched = {event.line for event in ours.events if isinstance(event, Branched)}
    return {
        (stem(name), line.tip): name
        for name, line in ours.lines.items()
        if name in branched and name != ours.line
    }


def _is_new_bookmark(ours: History, theirs: History, name: str) -> bool:
    """Whether a line with no new move is worth having for its name alone.

    It never gets a suffix, which is why sending copies back and forth settles.
    """
    automatic = stem(name) in theirs.lines or stem(name) in theirs.former_names
    return not (automatic or name in ours.lines or name in ours.former_names)
