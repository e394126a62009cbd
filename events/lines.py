"""Which lines a game has, and the id and label of each. The same facts give the same answer.

A line's key only ever gains moves. If two copies carried one key on in different ways, it has
two ends, and each end is shown as a line.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import sha256
from itertools import count
from typing import NamedTuple

from rpds import HashTrieMap

from .names import MAIN, is_automatic, is_provisional, make_id, provisional_id, suffixed
from .state import Labels, LineKey, State
from .tree import ROOT, Tree


class LineEnd(NamedTuple):
    key: LineKey
    tip: int


class Identity(NamedTuple):
    """What a line is called in every copy. One owner's labels all differ."""

    id: str
    label: str


def position_ids(tree: Tree) -> dict[int, bytes]:
    """What every copy calls each node: a hash of the moves that lead to it from the deal."""
    ids = {ROOT: b""}
    for stretch in tree.stretches():
        id = ids[stretch.parent]
        for node, moved in enumerate(stretch.moves, stretch.first):
            move = moved.move
            spelt = f"{move.source} {move.target} {len(move.cards)}"
            ids[node] = id = sha256(id + spelt.encode()).digest()[:16]
    return ids


def line_named(state: State, text: str) -> str:
    """The name of the line that has this name, or else this id. Raises `InputError` for none."""
    if text not in state.lines:
        for name, identity in identities(state).items():
            if identity.id == text.lower():
                return name
    state.find_line(text)
    return text


def identities(state: State) -> dict[str, Identity]:
    """The id and label of each line, by its name in this copy."""
    ends = {name: LineEnd(line.key, line.tip) for name, line in state.lines.items()}
    found = Lines(state).identify(ends.values())
    return {name: found[end] for name, end in ends.items()}


def line_ends(state: State) -> Iterator[LineEnd]:
    """Where each line ends, oldest first. What someone added to another's line is their own."""
    for line in state.oldest_first.values():
        yield LineEnd(line.key, line.owned)
        if line.owned != line.tip:
            yield LineEnd(LineKey(state.tree.play(line.tip)[0], provisional_id(MAIN)), line.tip)


def next_version(state: State, line: LineKey) -> int:
    return 1 + max((version for _, version in state.labels.get(line) or ()), default=0)


def unused_labels(state: State, line: LineKey) -> list[tuple[int, int]]:
    """Those that someone typed for this key, and that none of its lines now bears."""
    labels = state.labels.get(line) or HashTrieMap()
    typed = [given for given, label in labels.items() if label and not is_automatic(label)]
    tips = [each.tip for each in state.lines.values() if each.id == line.id] if typed else []
    borne = set(_labels_borne(state.tree, labels, tips))
    return [given for given in typed if (given[1], labels[given]) not in borne]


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
    def _position_ids(self) -> dict[int, bytes]:
        return position_ids(self._tree)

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
        of its owner's holds its moves. So no move is ever left without a line.
        """
        ends = [
            LineEnd(key, tip)
            for key, nodes in tips_by_key(reached).items()
            for tip in self._furthest(nodes)
        ]
        spare = {end for end in ends if end in self._state.let_go or is_provisional(end.key.id)}
        if not spare:
            return ends
        held: defaultdict[str | None, list[int]] = defaultdict(list)
        for end in sorted(set(ends) - spare, key=lambda end: self.order[end.tip]):
            held[end.key.owner.name].append(end.tip)
        for end in sorted(spare, key=lambda end: (-self.order[end.tip], _precedence(end.key))):
            tips = held[end.key.owner.name]
            if self.first_through(end.tip, tips) is None:
                insort(tips, end.tip, key=self.order.__getitem__)
                spare.remove(end)
        return [end for end in ends if end not in spare]

    def _furthest(self, nodes: list[int]) -> Iterator[int]:
        nodes = self.in_order(nodes)
        for node, following in zip(nodes, [*nodes[1:], None], strict=True):
            if following is None or not self._tree.leads_to(node, following):
                yield node

    def identify(self, ends: Iterable[LineEnd]) -> dict[LineEnd, Identity]:
        found: dict[LineEnd, Identity] = {}
        for key, nodes in sorted(tips_by_key(ends).items(), key=lambda one: _precedence(one[0])):
            tips, labels = self.in_order(nodes), self._state.labels.get(key) or HashTrieMap()
            borne = _labels_borne(self._tree, labels, tips)
            for tip, before, (_, label) in zip(tips, [None, *tips], borne, strict=False):
                parting = self._parting(tip, before).hex() if before else None
                found[LineEnd(key, tip)] = Identity(make_id(*key, parting), label)
        return _numbered(found)

    def _parting(self, tip: int, other: int) -> bytes:
        """The first position on the way to `tip` that is not on the way to `other`."""
        while not self._tree.leads_to(parent := self._tree.parent(tip), other):
            tip = parent
        return self._position_ids[tip]


def tips_by_key(ends: Iterable[LineEnd]) -> dict[LineKey, list[int]]:
    tips: defaultdict[LineKey, list[int]] = defaultdict(list)
    for key, tip in ends:
        tips[key].append(tip)
    return tips


def _precedence(key: LineKey) -> tuple[bool, bool, str]:
    """A real line comes before a record's, and a person's before the solver's."""
    return is_provisional(key.id), key.owner.solver, key.id


def _labels_borne(tree: Tree, labels: Labels, tips: list[int]) -> Iterator[tuple[int, str]]:
    """For each tip, the highest version given on the way to it, with its label.

    If all of those are withdrawn, the line bears the highest that its key has anywhere.
    """
    given = sorted((version, label, on) for (on, version), label in labels.items() if label)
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


def _numbered(found: dict[LineEnd, Identity]) -> dict[LineEnd, Identity]:
    """Of one owner's lines with one label, all but the first get a number."""
    wanted = {(end.key.owner.name, identity.label) for end, identity in found.items()}
    numbers: dict[tuple[str | None, str], Iterator[int]] = {}
    for end, (id, label) in found.items():
        owner = end.key.owner.name
        if (owner, label) in numbers:
            numbered = (suffixed(label, number) for number in numbers[owner, label])
            found[end] = Identity(id, next(new for new in numbered if (owner, new) not in wanted))
        numbers.setdefault((owner, label), count(2))
    return found
