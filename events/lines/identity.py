"""The id and the label that users see for each line. The same facts give the same answer."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

from ...engine import InputError
from ...engine.wording import near_miss, quote
from ..names import MAIN, composed, make_id, suffixed
from ..people import People, Signature
from ..positions import PositionIds, hash_in
from ..state import Labels, LineEnd, LineKey, State
from ..tree import ROOT, Tree
from .ends import EndFinder, line_ends, precedence, tips_by_key
from .naming import is_automatic

_LINES_LISTED = 10


class Identity(NamedTuple):
    """What a line is called in every copy. One owner's labels all differ."""

    id: str
    label: str


def line_named(state: State, text: str) -> str:
    """Return the name of the line with this name, or else this id.

    Raises `InputError`, with the names that there are, if there is no such line.
    """
    if text in state.lines:
        return text
    for name, identity in identities(state).items():
        if identity.id == text.lower() or composed(name) == composed(text):
            return name
    names = list(state.oldest_first)
    listed = ", ".join(names[:_LINES_LISTED]) + (", ..." if names[_LINES_LISTED:] else ".")
    hint = f"{near_miss(text, names) or ''} The lines are {listed}".lstrip()
    raise InputError(f"there is no line {quote(text)}", hint)


def identities(state: State) -> dict[str, Identity]:
    """Return the id and label of each line, by its name in this copy."""
    found = identify(EndFinder(state), (line.end for line in state.lines.values()))
    return {name: found[line.end] for name, line in state.lines.items()}


def deleted_lines(state: State) -> dict[LineEnd, Identity]:
    """Return the identity of each line that is out of view, and could be restored."""
    shown = {line.end for line in state.lines.values()}
    found = identify(EndFinder(state), shown) if state.out_of_view else {}
    return {end: identity for end, identity in found.items() if end not in shown}


def identify(finder: EndFinder, ends: Iterable[LineEnd]) -> dict[LineEnd, Identity]:
    """Return the identity of each end, and of those out of view, so that no id shifts."""
    state, ends = finder.state, set(ends)
    if gone := state.out_of_view:
        ends.update(finder.ends([*ends, *gone]))
    found: dict[LineEnd, Identity] = {}
    ids, by_key = PositionIds(state.tree), tips_by_key(ends)
    for key in sorted(by_key, key=lambda key: precedence(state, key)):
        tips = finder.in_order(by_key[key])
        borne = _labels_borne(state.tree, state.labels_of(key), tips)
        for tip, before, (_, label) in zip(tips, [None, *tips], borne, strict=False):
            # A key's further ends are told apart by where each leaves the one before it.
            parting = hash_in(ids[_parting(state.tree, tip, before)]).hex() if before else None
            found[LineEnd(key, tip)] = Identity(make_id(*key, parting), label)
    # A line that is deleted in every copy gives up its label.
    deleted = {end for end, deletion in state.deleted.items() if deletion.holds}
    standing = {end: found[end] for end in found if end not in deleted}
    return found | _numbered(standing, state.people)


def _parting(tree: Tree, tip: int, other: int) -> int:
    """Return the first node on the way to `tip` that is not on the way to `other`."""
    while not tree.leads_to(parent := tree.parent(tip), other):
        tip = parent
    return tip


def next_version(state: State, line: LineKey) -> int:
    """Return a version that outranks every label that this key has had."""
    return 1 + state.labels_of(line).last_version


def unused_labels(state: State, line: LineKey, tips: list[int]) -> list[tuple[int, int]]:
    """List the labels typed for a key that no line bears, at these tips or deleted."""
    labels = state.labels_of(line)
    typed = [given for given, label in labels.standing.items() if not is_automatic(label)]
    tips = [*tips, *(end.tip for end in state.out_of_view if end.key == line)] if typed else []
    borne = set(_labels_borne(state.tree, labels, tips))
    return [given for given in typed if (given[1], labels.standing[given]) not in borne]


def labels_in_view(state: State) -> set[str]:
    """Return the labels that the lines bear, as their owners typed them."""
    tips = tips_by_key(line_ends(state))
    given = ((state.labels_of(key), tips[key]) for key in tips)
    return {label for each in given for _, label in _labels_borne(state.tree, *each)}


def _labels_borne(tree: Tree, labels: Labels, tips: list[int]) -> Iterator[tuple[int, str]]:
    """Yield for each tip the highest version given on the way to it, with its label.

    If all of those have tombstones, the line bears the highest that its key has anywhere.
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
    """Number all but the first of one owner's lines that have the same label."""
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
