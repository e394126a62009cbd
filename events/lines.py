"""Which lines a game has, and the id and label of each. The same facts give the same answer.

A line's key only ever gains moves. If two copies carried one key on in different ways, it has
two ends, and each end is shown as a line.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from typing import NamedTuple

from .names import MAIN, composed, is_automatic, is_provisional, make_id, provisional_id, suffixed
from .people import NOBODY, People, Signature, id_in, name_in
from .positions import PositionIds, hash_in
from .state import Labels, LineEnd, LineKey, LineState, State
from .tree import ROOT, Tree
from .types import Discarded, starter


class Identity(NamedTuple):
    """What a line is called in every copy. One owner's labels all differ."""

    id: str
    label: str


def line_named(state: State, text: str) -> str:
    """The name of the line that has this name, or else this id. Raises `InputError` for none."""
    if text not in state.lines:
        for name, identity in identities(state).items():
            if identity.id == text.lower() or composed(name) == composed(text):
                return name
    state.find_line(text)
    return text


def identities(state: State) -> dict[str, Identity]:
    """The id and label of each line, by its name in this copy."""
    found = Lines(state).identify(line.end for line in state.lines.values())
    return {name: found[line.end] for name, line in state.lines.items()}


def deleted_lines(state: State) -> dict[LineEnd, Identity]:
    """The lines that are out of view, and could be restored."""
    shown = {line.end for line in state.lines.values()}
    found = Lines(state).identify(shown) if state.out_of_view else {}
    return {end: identity for end, identity in found.items() if end not in shown}


def line_ends(state: State) -> Iterator[LineEnd]:
    """Where each line in view ends, the trunk first."""
    return (end for line in state.trunk_first.values() for end in ends_of(state, line))


def ends_of(state: State, line: LineState) -> Iterator[LineEnd]:
    """Where a line ends. If someone else carried it on, their part is a line of their own."""
    yield LineEnd(line.key, line.owned)
    if line.owned != line.tip:
        yield LineEnd(LineKey(state.tree.lead(line.tip), provisional_id(MAIN)), line.tip)


def discarded(end: LineEnd, version: int, restored: bool) -> Discarded:
    """Return the event that deletes a line, or restores it."""
    by, solver = end.key.owner
    return Discarded(end.key.id, name_in(by), end.tip, version, solver, restored, id_in(by))


def next_version(state: State, line: LineKey) -> int:
    return 1 + state.labels_of(line).last_version


def unused_labels(state: State, line: LineKey, tips: list[int]) -> list[tuple[int, int]]:
    """Those that someone typed for this key, and that no line bears: at these tips, or deleted."""
    labels = state.labels_of(line)
    typed = [given for given, label in labels.standing.items() if not is_automatic(label)]
    tips = [*tips, *(end.tip for end in state.out_of_view if end.key == line)] if typed else []
    borne = set(_labels_borne(state.tree, labels, tips))
    return [given for given in typed if (given[1], labels.standing[given]) not in borne]


def labels_in_view(state: State) -> set[str]:
    """Those that the lines bear, as their owners typed them."""
    tips = tips_by_key(line_ends(state))
    given = ((state.labels_of(key), tips[key]) for key in tips)
    return {label for each in given for _, label in _labels_borne(state.tree, *each)}


class Lines:
    """Answers questions about the ends of lines in one state."""

    def __init__(self, state: State) -> None:
        self._state, self._tree = state, state.tree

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

    @cached_property
    def _position_ids(self) -> PositionIds:
        return PositionIds(self._tree)

    def in_order(self, nodes: Iterable[int]) -> list[int]:
        nodes = set(nodes)
        # Nearly every key has one end, and then the tree need not be walked.
        return sorted(nodes, key=self.order.__getitem__) if len(nodes) > 1 else list(nodes)

    def first_through(self, node: int, tips: list[int]) -> int | None:
        """The first of `tips`, which are `in_order`, that passes a node."""
        if len(tips) > 1:
            start = bisect_left(tips, self.order[node], key=self.order.__getitem__)
            tips = tips[start : start + 1]
        return tips[0] if tips and self._tree.leads_to(node, tips[0]) else None

    def to_show(self, reached: Iterable[LineEnd]) -> list[LineEnd]:
        """Of all the positions that keys have reached, the ends that are lines.

        A line that a fork let go, or that came from a record, is shown only while no other line
        of its owner's holds its moves, or if it is nobody's, no other line at all. So a move is out
        of view only if its line was deleted.
        """
        gone = self._state.out_of_view
        once_shown = sorted({*self._state.let_go, *self._state.deleted, *gone}, key=str)
        ends = self._needed(self._ends([*reached, *once_shown]))
        # Copies may between them have deleted every line, and a game must have one.
        left_out = set(gone)
        return [end for end in ends if end not in left_out] or [min(ends, key=self._canonical)]

    def _canonical(self, end: LineEnd) -> tuple[object, ...]:
        return self.order[end.tip], str(end.key)

    def _ends(self, reached: Iterable[LineEnd]) -> list[LineEnd]:
        by_key = tips_by_key(reached).items()
        return [LineEnd(key, tip) for key, nodes in by_key for tip in self._furthest(nodes)]

    def _needed(self, ends: list[LineEnd]) -> list[LineEnd]:
        spare = {end for end in ends if end in self._state.let_go or is_provisional(end.key.id)}
        if not spare:
            return ends
        held: defaultdict[Signature, list[int]] = defaultdict(list)
        resolve, order = self._state.people.resolve, self.order.__getitem__

        def hold(end: LineEnd) -> None:
            for owner in {resolve(end.key.owner.signature), NOBODY}:
                insort(held[owner], end.tip, key=order)

        for end in sorted(set(ends) - spare, key=lambda end: order(end.tip)):
            hold(end)
        for end in sorted(spare, key=lambda end: (-order(end.tip), self._precedence(end.key))):
            if self.first_through(end.tip, held[resolve(end.key.owner.signature)]) is None:
                hold(end)
                spare.remove(end)
        return [end for end in ends if end not in spare]

    def _furthest(self, nodes: list[int]) -> Iterator[int]:
        nodes = self.in_order(nodes)
        for node, following in zip(nodes, [*nodes[1:], None], strict=True):
            if following is None or not self._tree.leads_to(node, following):
                yield node

    def identify(self, ends: Iterable[LineEnd]) -> dict[LineEnd, Identity]:
        """Lines that are out of view are identified too, so that those in view keep their ids."""
        state, ends = self._state, set(ends)
        if gone := state.out_of_view:
            ends.update(self._ends([*ends, *gone]))
        found: dict[LineEnd, Identity] = {}
        for key, nodes in sorted(
            tips_by_key(ends).items(), key=lambda one: self._precedence(one[0])
        ):
            tips, labels = self.in_order(nodes), state.labels_of(key)
            borne = _labels_borne(self._tree, labels, tips)
            for tip, before, (_, label) in zip(tips, [None, *tips], borne, strict=False):
                parting = self._parting(tip, before).hex() if before else None
                found[LineEnd(key, tip)] = Identity(make_id(*key, parting), label)
        # A line that is deleted in every copy gives up its label.
        deleted = {end for end, deletion in state.deleted.items() if deletion.holds}
        standing = {end: found[end] for end in found if end not in deleted}
        return found | _numbered(standing, state.people)

    def _precedence(self, key: LineKey) -> tuple[object, ...]:
        """A real line before a record's, a person's before the solver's, the starter's first."""
        by = key.owner.signature
        is_later = by != starter(self._state.start).signature
        return by == NOBODY, is_provisional(key.id), key.owner.solver, is_later, key.id, by or ""

    def _parting(self, tip: int, other: int) -> bytes:
        """The first position on the way to `tip` that is not on the way to `other`."""
        while not self._tree.leads_to(parent := self._tree.parent(tip), other):
            tip = parent
        return hash_in(self._position_ids[tip])


def tips_by_key(ends: Iterable[LineEnd]) -> dict[LineKey, list[int]]:
    tips: defaultdict[LineKey, list[int]] = defaultdict(list)
    for key, tip in ends:
        tips[key].append(tip)
    return tips


def _labels_borne(tree: Tree, labels: Labels, tips: list[int]) -> Iterator[tuple[int, str]]:
    """For each tip, the highest version given on the way to it, with its label.

    If all of those are withdrawn, the line bears the highest that its key has anywhere.
    """
    given = sorted((version, label, on) for (on, version), label in labels.standing.items())
    highest = given[-1][:2] if given else (0, MAIN)
    if len(tips) == 1:
        on_the_way = (one[:2] for one in reversed(given) if tree.leads_to(one[2], tips[0]))
        yield next(on_the_way, highest)
        return
    # With many tips, each node is visited once rather than each label tried on each tip.
    at = {on: (version, label) for version, label, on in given}
    best = {ROOT: at.get(ROOT)}
    for tip in tips:
        way, node = [], tip
        while node not in best:
            way.append(node)
            node = tree.parent(node)
        borne = best[node]
        for node in reversed(way):
            best[node] = borne = max(filter(None, (borne, at.get(node))), default=None)
        yield borne or highest


def _numbered(found: dict[LineEnd, Identity], people: People) -> dict[LineEnd, Identity]:
    """Of one owner's lines with one label, all but the first get a number."""
    owners = {end: people.resolve(end.key.owner.signature) for end in found}
    wanted = {(owners[end], identity.label) for end, identity in found.items()}
    numbers: dict[tuple[Signature, str], Iterator[int]] = {}
    for end, (id, label) in found.items():
        owner = owners[end]
        if (owner, label) in numbers:
            numbered = (suffixed(label, number) for number in numbers[owner, label])
            found[end] = Identity(id, next(new for new in numbered if (owner, new) not in wanted))
        numbers.setdefault((owner, label), count(2))
    return found
