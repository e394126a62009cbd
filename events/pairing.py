"""Telling which positions and lines of two copies of a game are the same."""

from collections import defaultdict
from collections.abc import Iterator

from .identities import derived_line_id, is_derived, is_provisional
from .state import MAIN, LineState, State
from .tree import ROOT


def pair_nodes(ours: State, theirs: State) -> dict[int, int]:
    """Our node for each of theirs that we have. A position is known by its path from the deal."""
    known = {ROOT: ROOT}
    for node in theirs.tree.nodes():
        parent = known.get(theirs.tree.parent(node))
        if here := parent and ours.tree.child(parent, theirs.tree.moved(node).move):
            known[node] = here
    return known


def pair_lines(
    ours: State, theirs: State, nodes: dict[int, int], by_name: bool = False
) -> dict[str, str]:
    """Our name for each of their lines that we have, though either copy may have more of it.

    A line only grows. If two copies carried it on differently, the two ends pair with nothing,
    and so each copy comes to have both.
    """
    own = ours.oldest_first
    by_id: defaultdict[str, list[str]] = defaultdict(list)
    for name, line in own.items():
        by_id[line.id].append(name)
    unsure = [name for name, line in own.items() if not _has_real_id(line)]

    def candidates() -> Iterator[tuple[tuple[bool, ...], str, str]]:
        for their_name, other in theirs.oldest_first.items():
            reach = other.tip
            while reach not in nodes:
                reach = theirs.tree.parent(reach)
            known = nodes.get(other.tip)
            for name in own if by_name or is_provisional(other.id) else (*by_id[other.id], *unsure):
                line = own[name]
                same_tip = line.tip == known
                if not _may_be_same(line, other, same_tip, by_name):
                    continue
                holds = known is not None and ours.tree.leads_to(known, line.tip)
                if holds or (_may_grow(line, other) and ours.tree.leads_to(line.tip, nodes[reach])):
                    other_id, other_label = line.id != other.id, line.label != other.label
                    doubts = (other_id or not same_tip, other_id, other_label, not same_tip)
                    yield doubts, their_name, name

    pairs: dict[str, str] = {}
    taken = set()
    for _, their_name, name in sorted(candidates(), key=lambda candidate: candidate[0]):
        if their_name not in pairs and name not in taken:
            pairs[their_name] = name
            taken.add(name)
    return pairs


def _has_real_id(line: LineState) -> bool:
    return not (is_derived(line.id) or is_provisional(line.id))


def _named_alike(line: LineState, other: LineState) -> bool:
    return derived_line_id(line.label) == derived_line_id(other.label)


def _may_be_same(line: LineState, other: LineState, same_tip: bool, by_name: bool) -> bool:
    # A record's line is always called `main`, and may not name its player.
    if by_name and other.label == MAIN and other.owner.name is None:
        return True
    if line.owner != other.owner:
        return False
    if by_name or is_provisional(line.id) or is_provisional(other.id):
        return _named_alike(line, other) or same_tip or (by_name and other.label == MAIN)
    # A merge in format 1 gave a line whatever name it had by then.
    both_derived = is_derived(line.id) and is_derived(other.id)
    return line.id == other.id or (both_derived and (same_tip or _named_alike(line, other)))


def _may_grow(line: LineState, other: LineState) -> bool:
    """Whether it is sure enough that they are the same for ours to be carried on."""
    return line.owner == other.owner and (line.id == other.id or _named_alike(line, other))
