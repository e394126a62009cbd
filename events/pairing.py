"""Telling which positions and lines of two copies of a game are the same."""

from collections import defaultdict
from collections.abc import Iterator

from .identities import derived_line_id, is_derived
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
    kin: defaultdict[object, list[tuple[str, LineState]]] = defaultdict(list)
    for name, line in ours.oldest_first.items():
        kin[_family(line, by_name)].append((name, line))

    def candidates() -> Iterator[tuple[tuple[bool, ...], str, str]]:
        for their_name, other in theirs.oldest_first.items():
            reach = other.tip
            while reach not in nodes:
                reach = theirs.tree.parent(reach)
            known = nodes.get(other.tip)
            for name, line in kin[_family(other, by_name)]:
                holds = known is not None and ours.tree.leads_to(known, line.tip)
                if holds or ours.tree.leads_to(line.tip, nodes[reach]):
                    same = line.tip == known
                    if _is_same(line, other, same, holds, by_name):
                        renamed = line.label != other.label
                        yield (renamed, not same, line.id != other.id), their_name, name

    pairs: dict[str, str] = {}
    taken = set()
    for _, their_name, name in sorted(candidates(), key=lambda candidate: candidate[0]):
        if their_name not in pairs and name not in taken:
            pairs[their_name] = name
            taken.add(name)
    return pairs


def _family(line: LineState, by_name: bool) -> object:
    """Only lines of one family can be the same."""
    return None if by_name or is_derived(line.id) else line.id


def _is_same(line: LineState, other: LineState, same_tip: bool, holds: bool, by_name: bool) -> bool:
    named_alike = derived_line_id(line.label) == derived_line_id(other.label)
    if line.owner != other.owner:
        return by_name and holds and other.owner.name is None and other.label == MAIN
    if by_name:
        return named_alike or (holds and other.label == MAIN)
    # A merge in format 1 gave a line whatever name it had by then.
    return line.id == other.id or same_tip or named_alike
