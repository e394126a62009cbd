"""The first reducer: a game's events, folded into its tree of moves, lines and notes."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple, cast

import attrs

from ..engine import InputError
from ..engine.wording import quote
from .errors import BadEventError
from .limits import check_name
from .tree import ROOT, Tree
from .types import (
    TAGS,
    Branched,
    Event,
    Forked,
    Moved,
    Noted,
    Redone,
    Renamed,
    ShelfEvent,
    Started,
    Switched,
    Undone,
)

MAIN = "main"


class Line(NamedTuple):
    """The node where a line ends, and the node where it stands."""

    tip: int
    cursor: int


@attrs.frozen
class History:
    """All that a game's events add up to. Every leaf of the tree is some line's tip."""

    events: tuple[Event, ...]
    tree: Tree
    lines: Mapping[str, Line]
    line: str
    notes: Mapping[int, tuple[str, ...]]
    former_names: frozenset[str]
    undos: int
    # For a move that was played again: the latest event to play it, which says if it was automatic.
    replayed: Mapping[int, int]

    @property
    def start(self) -> Started:
        return cast(Started, self.events[0])

    @property
    def cursor(self) -> int:
        """The node where the player stands."""
        return self.lines[self.line].cursor

    def moved(self, node: int) -> Moved:
        """The move that leads to a node other than the root, as it was last played."""
        return cast(Moved, self.events[self.replayed.get(node, node) - 1])

    def moves(self, node: int, after: int = ROOT) -> list[Moved]:
        """The moves that lead from its ancestor `after` to `node`, as they were first played."""
        found: list[Event] = []
        for span in self.tree.spans(node, after):
            found += self.events[span.start - 1 : span.stop - 1]
        return cast(list[Moved], found)

    def child(self, node: int, moved: Moved) -> int | None:
        """Where this move leads from `node`, if it has been played there before."""
        return _child(self.tree, self.events, node, moved)


def _child(tree: Tree, events: tuple[Event, ...], node: int, moved: Moved) -> int | None:
    for child in tree.children(node):
        if cast(Moved, events[child - 1]).move == moved.move:
            return child
    return None


def fold(events: Iterable[Event | ShelfEvent], history: History | None = None) -> History:
    """The history after `events`, from nothing or on top of `history`, which is left as it was.

    Raises `BadEventError` if an event names a line or position that cannot be meant. It does not
    judge moves. One call copies the history's index, so fold many events at once.
    """
    new = cast(tuple[Event, ...], tuple(events))
    if history is None:
        if not new or not isinstance(new[0], Started):
            raise BadEventError("the log does not begin with a started event", seq=1)
        history = History(new[:1], Tree(), {MAIN: Line(ROOT, ROOT)}, MAIN, {}, frozenset(), 0, {})
        new = new[1:]
    draft, seq = _Draft(history, new), len(history.events)
    try:
        for kind, run in groupby(new, type):
            if kind is Moved:
                seq += 1
                seq = draft.play(seq, len(list(run)))
            else:
                for event in run:
                    seq += 1
                    draft.apply(event)
    except (BadEventError, InputError) as error:
        seq = getattr(error, "seq", None) or seq
        tag = TAGS[type(draft.events[seq - 1])]
        raise BadEventError(f"event {seq} ({tag}): {error.message}", seq=seq) from None
    return draft.finish()


class _Draft:
    """A private working copy of a history: the only thing that `fold` changes."""

    def __init__(self, history: History, new: tuple[Event, ...]) -> None:
        self.events = history.events + new
        self.tree = history.tree.copy()
        self.lines = dict(history.lines)
        self.line = history.line
        self.notes = dict(history.notes)
        self.former_names = set(history.former_names)
        self.undos = history.undos
        self.replayed = dict(history.replayed)
        self.new_notes: dict[int, list[str]] = {}
        # A renamed line keeps its place in the order, which decides how the tree is drawn.
        self.order: dict[str, int] = {}

    def finish(self) -> History:
        for node, texts in self.new_notes.items():
            self.notes[node] = (*self.notes.get(node, ()), *texts)
        lines = self.lines
        if self.order:
            lines = {name: lines[name] for name in sorted(lines, key=self.order.__getitem__)}
        former = frozenset(self.former_names)
        return History(
            self.events, self.tree, lines, self.line, self.notes, former, self.undos, self.replayed
        )

    def play(self, first: int, count: int) -> int:
        """Apply `count` moved events from seq `first` on, and return the last one's seq."""
        last = first + count - 1
        tip, node = self.lines[self.line]
        # A move that was played here before leads to the same node, on whatever line.
        while first <= last and (
            known := _child(self.tree, self.events, node, cast(Moved, self.events[first - 1]))
        ):
            if node != tip and not self.tree.leads_to(known, tip):
                break
            self.replayed[known] = first
            tip, node, first = known if node == tip else tip, known, first + 1
        if first <= last:
            if node != tip:
                raise BadEventError("the move leaves its line before the tip", seq=first)
            self.tree.grow(node, first, last)
            tip = node = last
        self.lines[self.line] = Line(tip, node)
        return last

    def apply(self, event: Event) -> None:
        tip, cursor = self.lines[self.line]
        match event:
            case Undone(to):
                _require(to < cursor, "that position is not an earlier one")
                self._stand(self.line, to)
                self.undos += 1
            case Redone(to):
                _require(to > cursor, "that position is not a later one")
                self._stand(self.line, to)
            case Switched(line, to):
                self._stand(line, to)
            case Branched(line, to):
                _require(to in self.tree, f"there is no position {to}")
                self._add(line, Line(to, to))
                self.line = line
            case Forked(kept):
                _require(cursor != tip, "the line already ends where it stands")
                self.lines[self.line] = Line(cursor, cursor)
                if kept is not None:
                    self._add(kept, Line(tip, tip))
                elif not self.tree.children(tip):
                    held = any(line.tip == tip for line in self.lines.values())
                    _require(held, "no line keeps the old tip")
            case Renamed(line, name):
                self.order = self.order or {old: at for at, old in enumerate(self.lines)}
                self._add(name, self._find(line))
                self.order[name] = self.order.pop(line)
                del self.lines[line]
                self.line = name if self.line == line else self.line
                self.former_names.add(line)
            case Noted(on, text):
                _require(on in self.tree, f"there is no position {on}")
                self.new_notes.setdefault(on, []).append(text)
            case _:
                raise BadEventError("it does not belong at this point in a game")

    def _find(self, name: str) -> Line:
        _require(name in self.lines, f"there is no line {quote(name)}")
        return self.lines[name]

    def _add(self, name: str, line: Line) -> None:
        check_name(name)
        _require(name not in self.lines, f"there is already a line {quote(name)}")
        if self.order:
            self.order[name] = len(self.lines)
        self.lines[name] = line

    def _stand(self, name: str, node: int) -> None:
        tip = self._find(name).tip
        _require(self.tree.leads_to(node, tip), f"position {node} is not on the line")
        self.lines[name] = Line(tip, node)
        self.line = name


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise BadEventError(otherwise)
