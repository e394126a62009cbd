"""A game's lines, arranged by where each leaves another."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Container, Iterator

import attrs

from ...engine import Status, status
from ...events import State
from ...events.lines import deleted_lines, identities
from ...events.people import Signature
from ...events.state import MarkKey
from ...events.tree import ROOT, Tree
from ...events.types import Mark
from .position import Note, Opinion, opinions, public_note


@attrs.frozen
class Claim:
    """A mark on moves `first` to `last`. Until `proved` here, it is only its author's word."""

    first: int
    last: int
    mark: Mark
    by: str | None
    proved: bool


@attrs.frozen
class Line:
    """A line of play. It shares its first `forks_at` moves with the earlier line `parent`.

    It stands `at` a move and ends after `length`, with `status`. `notes` pairs move numbers with
    texts, and leaves out those on the moves that it shares; `comments` gives the same in full.
    It is `by` a person, or the `solver` made it for them. It is `new` if the latest import brought
    it or carried it on. `marks` gives the first and last move of each marked stretch, and its mark;
    `claims` gives the same in full. These and `glyphs` also leave out the shared moves. Its `name`
    is this copy's, but its `id` and `label` are alike in every copy. It is `yours` if it is by you,
    or the solver made it for you.
    """

    name: str
    parent: str | None
    forks_at: int
    length: int
    at: int
    status: Status
    current: bool
    notes: tuple[tuple[int, str], ...]
    comments: tuple[Note, ...] = ()
    by: str | None = None
    solver: bool = False
    new: bool = False
    marks: tuple[tuple[int, int, Mark], ...] = ()
    claims: tuple[Claim, ...] = ()
    glyphs: tuple[Opinion, ...] = ()
    id: str = ""
    label: str = ""
    yours: bool = attrs.field(default=False, eq=False)


@attrs.frozen
class DeletedLine:
    """A line that is out of view. Its moves are still in the log.

    `comments` are those of your notes that are out of view with it.
    """

    id: str
    label: str
    by: str | None
    solver: bool
    length: int
    comments: tuple[Note, ...] = ()


def deleted(state: State, is_yours: Callable[[Signature], bool]) -> Iterator[DeletedLine]:
    tree, found = state.tree, deleted_lines(state)
    unseen = [n for n in state.all_notes if not state.is_in_view(n.on) and is_yours(n.by)]
    for (key, tip), (id, label) in found.items():
        notes = tuple(public_note(state, note) for note in unseen if tree.leads_to(note.on, tip))
        by = state.people.name(key.owner.signature)
        yield DeletedLine(id, label, by, key.owner.solver, tree.depth(tip), notes)


class _FirstLines:
    """The first line through each node. For each stretch, it lists how far each line got."""

    def __init__(self, tree: Tree, first_line: str) -> None:
        self._tree = tree
        self._runs: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
        self._runs[tree.stretch(ROOT).first].append((ROOT, first_line))

    def assign(self, node: int, line: str) -> int:
        """Give `line` the nodes up to `node` that no line has yet. Returns where it forks."""
        while True:
            stretch = self._tree.stretch(node)
            runs = self._runs[stretch.first]
            reached = runs[-1][0] if runs else 0
            if node > reached:
                runs.append((node, line))
            if reached:
                return min(node, reached)
            node = stretch.parent

    def line_at(self, node: int) -> str | None:
        """None if only a deleted line passes the node."""
        runs = self._runs[self._tree.stretch(node).first]
        index = bisect_left(runs, (node, ""))
        return runs[index][1] if index < len(runs) else None


def outline(
    state: State,
    arrived: range,
    proved: Container[MarkKey] = (),
    is_yours: Callable[[Signature], bool] = lambda by: False,
) -> list[Line]:
    """Every line, the trunk first. The events that `arrived` are those of the latest import."""
    tree, lines, known_as = state.tree, state.trunk_first, identities(state)
    first = next(iter(lines))
    firsts = _FirstLines(tree, first)
    forks = {name: firsts.assign(line.tip, name) for name, line in lines.items()}
    notes: defaultdict[str | None, list[Note]] = defaultdict(list)
    for node, there in state.notes_by_node.items():
        notes[firsts.line_at(node)] += [public_note(state, note, arrived) for note in there]
    claims: defaultdict[str | None, list[Claim]] = defaultdict(list)
    glyphs: defaultdict[str | None, list[Opinion]] = defaultdict(list)
    for node in sorted(state.glyphs):
        glyphs[firsts.line_at(node)] += opinions(state, node)
    marks = state.standing_marks
    for key in sorted(marks, key=lambda key: (tree.depth(key.since), tree.depth(key.on), key.mark)):
        moves = tree.depth(key.since) + 1, tree.depth(key.on)
        claim = Claim(*moves, key.mark, state.people.name(marks[key]), key in proved)
        claims[firsts.line_at(key.on)].append(claim)
    return [
        Line(
            name=name,
            parent=None if name == first else firsts.line_at(forks[name]),
            forks_at=tree.depth(forks[name]),
            length=tree.depth(line.tip),
            at=tree.depth(line.cursor),
            status=status(state.board_at(line.tip)),
            current=name == state.line,
            notes=tuple((note.at, note.text) for note in notes[name]),
            comments=tuple(notes[name]),
            by=state.people.name(line.owner.signature),
            solver=line.owner.solver,
            new=line.born in arrived or line.tip in arrived,
            marks=tuple((one.first, one.last, one.mark) for one in claims[name]),
            claims=tuple(claims[name]),
            glyphs=tuple(glyphs[name]),
            id=known_as[name].id,
            label=known_as[name].label,
            yours=is_yours(line.owner.signature),
        )
        for name, line in lines.items()
    ]
