"""Where a game's lines end, and which ends are shown. The same facts give the same answer."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from ..names import MAIN, is_provisional, provisional_id
from ..people import NOBODY, Signature, id_in, name_in
from ..state import LineEnd, LineKey, LineState, State
from ..tree import ROOT
from ..types import Discarded, starter


def line_ends(state: State) -> Iterator[LineEnd]:
    """Yield where each line in view ends, the trunk first."""
    return (end for line in state.trunk_first.values() for end in ends_of(state, line))


def ends_of(state: State, line: LineState) -> Iterator[LineEnd]:
    """Yield where a line ends. If someone else carried it on, their part is a line of its own."""
    yield LineEnd(line.key, line.owned)
    if line.owned != line.tip:
        yield LineEnd(LineKey(state.tree.lead(line.tip), provisional_id(MAIN)), line.tip)


def tips_by_key(ends: Iterable[LineEnd]) -> dict[LineKey, list[int]]:
    """Group the tips of some ends by their key."""
    tips: defaultdict[LineKey, list[int]] = defaultdict(list)
    for key, tip in ends:
        tips[key].append(tip)
    return tips


def discarded(end: LineEnd, version: int, restored: bool) -> Discarded:
    """Return the event that deletes a line, or restores it."""
    by, solver = end.key.owner
    return Discarded(end.key.id, name_in(by), end.tip, version, solver, restored, id_in(by))


def precedence(state: State, key: LineKey) -> tuple[object, ...]:
    """Sort real lines before a record's, people's before the solver's, and the starter's first."""
    by = key.owner.signature
    is_later = by != starter(state.start).signature
    return by == NOBODY, is_provisional(key.id), key.owner.solver, is_later, key.id, by or ""


class EndFinder:
    """Works out the ends of lines in one state, walking its tree at most once."""

    def __init__(self, state: State) -> None:
        self.state, self._tree = state, state.tree

    @cached_property
    def order(self) -> dict[int, int]:
        """Numbers the nodes alike in every copy, each just before those that follow from it."""
        tree, order, waiting = self._tree, dict[int, int](), [ROOT]

        def by_move(node: int) -> tuple[str, str, int]:
            move = tree.moved(node).move
            return move.source, move.target, move.count

        while waiting:
            order[node := waiting.pop()] = len(order)
            waiting += sorted(tree.children(node), key=by_move, reverse=True)
        return order

    def in_order(self, nodes: Iterable[int]) -> list[int]:
        """Sort nodes by `order`, without repeats."""
        nodes = set(nodes)
        # Nearly every key has one end, and then the tree need not be walked.
        return sorted(nodes, key=self.order.__getitem__) if len(nodes) > 1 else list(nodes)

    def first_through(self, node: int, tips: list[int]) -> int | None:
        """Return the first of `tips`, which are `in_order`, that passes a node, or None."""
        if len(tips) > 1:
            start = bisect_left(tips, self.order[node], key=self.order.__getitem__)
            tips = tips[start : start + 1]
        return tips[0] if tips and self._tree.leads_to(node, tips[0]) else None

    def to_show(self, reached: Iterable[LineEnd]) -> list[LineEnd]:
        """Return the ends to show as lines, given all the positions that keys have reached.

        A spare end, which a fork let go or which came from a record, is shown only while no other
        line of its owner's holds its moves, or if it is nobody's, no other line at all. So a move
        is out of view only if its line was deleted.
        """
        gone = self.state.out_of_view
        once_shown = sorted({*self.state.let_go, *self.state.deleted, *gone}, key=str)
        ends = self._without_spares(self.ends([*reached, *once_shown]))
        # Copies may between them have deleted every line, and a game must have one.
        left_out = set(gone)
        return [end for end in ends if end not in left_out] or [min(ends, key=self._canonical)]

    def _canonical(self, end: LineEnd) -> tuple[object, ...]:
        """Rank a line that is only hidden here before one that every copy has deleted."""
        deletion = self.state.deleted.get(end)
        return bool(deletion and deletion.holds), self.order[end.tip], str(end.key)

    def ends(self, reached: Iterable[LineEnd]) -> list[LineEnd]:
        """Return those of these that their key has not gone beyond."""
        by_key = tips_by_key(reached).items()
        return [LineEnd(key, tip) for key, nodes in by_key for tip in self._furthest(nodes)]

    def _without_spares(self, ends: list[LineEnd]) -> list[LineEnd]:
        spare = {end for end in ends if end in self.state.let_go or is_provisional(end.key.id)}
        if not spare:
            return ends
        held: defaultdict[Signature, list[int]] = defaultdict(list)
        resolve, order = self.state.people.resolve, self.order.__getitem__

        def hold(end: LineEnd) -> None:
            for owner in {resolve(end.key.owner.signature), NOBODY}:
                insort(held[owner], end.tip, key=order)

        for end in sorted(set(ends) - spare, key=lambda end: order(end.tip)):
            hold(end)
        for end in sorted(
            spare, key=lambda end: (-order(end.tip), precedence(self.state, end.key))
        ):
            if self.first_through(end.tip, held[resolve(end.key.owner.signature)]) is None:
                hold(end)
                spare.remove(end)
        return [end for end in ends if end not in spare]

    def _furthest(self, nodes: list[int]) -> Iterator[int]:
        nodes = self.in_order(nodes)
        for node, following in zip(nodes, [*nodes[1:], None], strict=True):
            if following is None or not self._tree.leads_to(node, following):
                yield node
