"""The state: all that a game's events add up to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

import attrs
from rpds import HashTrieMap, HashTrieSet

from ..engine import Board, InputError, Remedy
from ..engine.wording import quote
from .errors import require
from .names import MAIN, make_id
from .notes import NoteKey, NoteState, Register
from .people import NOBODY, Author, People, Signature, in_order
from .tallies import Tally, combined
from .tree import Tree
from .types import Glyph, Help, Hinted, Mark, Marked, Moved, Shown, Started

# The id of the line that every game begins with.
MAIN_ID = make_id(MAIN)

_NO_PART = Tally()


class LineKey(NamedTuple):
    """What every copy knows a line by. With its owner in it, nobody can name another's line."""

    owner: Author
    id: str


class LineState(NamedTuple):
    """A line ends at the node `tip`, and stands at `cursor`. The event `born` made it.

    Its owner took it as far as `owned`. That is its tip, unless a log shows someone else
    carrying it on, which `decide` does not allow.
    """

    key: LineKey
    tip: int
    cursor: int
    born: int
    owned: int

    @staticmethod
    def new(key: LineKey, tip: int, born: int) -> LineState:
        return LineState(key, tip, tip, born, tip)

    @property
    def owner(self) -> Author:
        return self.key.owner

    @property
    def end(self) -> LineEnd:
        return LineEnd(self.key, self.tip)


class LineEnd(NamedTuple):
    """One line. Copies may have carried a key on in different ways, each to a tip of its own."""

    key: LineKey
    tip: int


class Deletion(NamedTuple):
    """Whether a line is deleted: a last-writer-wins register, by `version`."""

    version: int = 0
    holds: bool = False


class MarkKey(NamedTuple):
    on: int
    since: int
    mark: Mark


class Labels(NamedTuple):
    """The labels that a key has been given, each by a node that its line passed and a version."""

    standing: HashTrieMap[tuple[int, int], str] = HashTrieMap()
    tombstones: HashTrieSet[tuple[int, int]] = HashTrieSet()
    last_version: int = 0
    # How many lines have had this key here. Copies may have carried it on in different ways.
    lines: int = 0

    @property
    def is_empty(self) -> bool:
        return not (self.standing or self.tombstones)

    def with_label(self, on: int, version: int, label: str | None) -> Labels:
        """Return these with one more version of a label. None is a tombstone for that version."""
        at, labels = (on, version), self._replace(last_version=max(version, self.last_version))
        if label is None:
            return labels._replace(
                standing=self.standing.discard(at), tombstones=self.tombstones.insert(at)
            )
        return labels._replace(
            standing=self.standing.insert(at, label), tombstones=self.tombstones.discard(at)
        )


# Without slots, which would make each of its many fields slower to set.
@attrs.frozen(slots=False)
class State:
    """A game after `seq` events. The player stands on `line`, and sees `board`.

    Only `start`, `seq`, `line`, `at` and `board` are public. A state never changes.
    """

    # The collections are persistent: the next state shares them, and changes nothing in them.
    start: Started
    board: Board
    tree: Tree
    # By their names in this copy. Every leaf of the tree is the tip of one, or of a deleted one.
    lines: HashTrieMap[str, LineState]
    labels: HashTrieMap[LineKey, Labels]
    # Whose the next event is.
    writer: Author
    people: People
    line: str = MAIN
    seq: int = 1
    # Each line that a fork did not keep, with its tip.
    let_go: HashTrieSet[LineEnd] = attrs.Factory(HashTrieSet)
    # Lines that are deleted in every copy, and those of others that are hidden only in this one.
    deleted: HashTrieMap[LineEnd, Deletion] = attrs.Factory(HashTrieMap)
    hidden: HashTrieSet[LineEnd] = attrs.Factory(HashTrieSet)
    notes: HashTrieMap[NoteKey, Register] = attrs.Factory(HashTrieMap)
    # For each node, the glyph given under each signature, with its version.
    glyphs: HashTrieMap[int, HashTrieMap[Signature, tuple[int, Glyph | None]]] = attrs.Factory(
        HashTrieMap
    )
    # The latest word on each mark, and who gave it.
    marks: HashTrieMap[MarkKey, tuple[Marked, Signature]] = attrs.Factory(HashTrieMap)
    # What the solver has shown here, and to whom. It is no fact, so no other copy hears of it.
    shown: HashTrieSet[tuple[Hinted | Shown, Signature]] = attrs.Factory(HashTrieSet)
    tallies: HashTrieMap[Signature, Tally] = attrs.Factory(HashTrieMap)

    @property
    def cursor(self) -> int:
        """The node where the player stands."""
        return self.lines[self.line].cursor

    @property
    def tip(self) -> int:
        """The node where the current line ends."""
        return self.lines[self.line].tip

    @property
    def at(self) -> int:
        """How many moves lead to where the player stands."""
        return self.tree.depth(self.cursor)

    @property
    def oldest_first(self) -> dict[str, LineState]:
        """The lines, in the order they were made."""
        return dict(sorted(self.lines.items(), key=lambda named: named[1].born))

    @property
    def trunk_first(self) -> dict[str, LineState]:
        """The lines as they are listed: `main`, which the others leave, and then oldest first."""
        return ({MAIN: self.lines[MAIN]} if MAIN in self.lines else {}) | self.oldest_first

    @property
    def out_of_view(self) -> list[LineEnd]:
        """The lines that are deleted or hidden."""
        deleted = {end for end, deletion in self.deleted.items() if deletion.holds}
        return sorted(deleted.union(self.hidden), key=str)

    @property
    def owners(self) -> dict[str, Signature]:
        """The person whose each line is, by its name."""
        resolve = self.people.resolve
        return {name: resolve(line.owner.signature) for name, line in self.lines.items()}

    def is_in_view(self, node: int) -> bool:
        """Whether a line passes a node. What is said of any other is neither shown nor sent."""
        return node not in self._nodes_out_of_view

    @cached_property
    def _nodes_out_of_view(self) -> set[int]:
        if not (gone := self.out_of_view):
            return set()
        tips = (line.tip for line in self.lines.values())
        return self.tree.on_the_way(end.tip for end in gone) - self.tree.on_the_way(tips)

    @cached_property
    def all_notes(self) -> list[NoteState]:
        """Oldest first, with those that are out of view."""
        notes = (note for key, one in self.notes.items() for note in one.standing(key))
        return sorted(notes, key=lambda note: (note.time or 0, note.born))

    @cached_property
    def notes_by_node(self) -> Mapping[int, tuple[NoteState, ...]]:
        """The notes that are in view, oldest first."""
        found: defaultdict[int, list[NoteState]] = defaultdict(list)
        for note in self.all_notes:
            if self.is_in_view(note.on):
                found[note.on].append(note)
        return MappingProxyType({node: tuple(notes) for node, notes in sorted(found.items())})

    @property
    def notes_in_view(self) -> Iterator[NoteState]:
        return (note for there in self.notes_by_node.values() for note in there)

    @property
    def standing_marks(self) -> dict[MarkKey, Signature]:
        """The marks that have not been withdrawn, each with its author."""
        return {key: by for key, (marked, by) in sorted(self.marks.items()) if not marked.withdrawn}

    def tally_under(self, signature: Signature) -> Tally:
        """Return the tally of one signature, without the person's others."""
        return self.tallies.get(signature) or _NO_PART

    def tallies_of(self, person: Signature) -> list[Tally]:
        """Return the tally of each of a person's signatures that has one."""
        signatures = sorted(self.people.signatures(person), key=lambda by: (by != person, by or ""))
        return [self.tallies[by] for by in signatures if by in self.tallies] or [_NO_PART]

    def tally(self, person: Signature) -> Tally:
        """Return a person's tally, over all their signatures."""
        return combined(self.tallies_of(person), self.tree)

    def help_with(self, node: int, author: Author) -> Help | None:
        """Return the help that a person had with the move to a node, if any."""
        given = (one.helped.get(node) for one in self.tallies_of(author.signature))
        return None if author.solver else min(filter(None, given), default=None)

    def is_same(self, one: Author, other: Author) -> bool:
        return one.solver == other.solver and self.people.same(one.signature, other.signature)

    def has_played(self, author: Author, node: int) -> bool:
        return bool(self._plays_by(author, node))

    def _plays_by(self, author: Author, node: int) -> list[Author]:
        plays, signatures = self.tree.plays(node), self.people.signatures(author.signature)
        return [by for each in signatures if (by := Author(each, author.solver)) in plays]

    def play(self, node: int, owner: Author | None = None) -> tuple[Author, Moved]:
        """Return the play to show on `owner`'s line: theirs, else a person's, else the solver's."""
        plays, by = self.tree.plays(node), self.tree.lead(node)
        # A solver's line begins with the moves of whoever asked it, so those are shown first.
        if len(plays) > 1 and owner and not owner.solver:
            by = min(self._plays_by(owner, node), key=str, default=by)
        return by, plays[by].moved

    def authors(self, node: int) -> dict[Author, Moved]:
        """Return each person or solver who played the move to a node, with their play."""
        plays, resolve = self.tree.plays(node), self.people.resolve
        in_turn = sorted(plays, key=str, reverse=True) if len(plays) > 1 else plays
        people = {Author(resolve(by.signature), by.solver): plays[by].moved for by in in_turn}
        if len(people) > 1 and self.is_record_claimed:
            people.pop(Author(NOBODY), None)
        return people

    @cached_property
    def is_record_claimed(self) -> bool:
        """Whether what was nobody's play has become someone's, with its lines."""
        tally = self.tallies.get(NOBODY)
        if not tally or any(line.owner.signature == NOBODY for line in self.lines.values()):
            return False
        leads = (self.tree.lead(end) for end in (tally.left_off, *tally.wins))
        return all(by.signature != NOBODY for by in leads)

    def glyph_by(self, node: int, person: Signature) -> tuple[int, Glyph | None]:
        """Return the version of a person's glyph for a move, and the glyph."""
        given = self.glyphs.get(node) or HashTrieMap()
        own = (given[by] for by in self.people.signatures(person) if by in given)
        return max(own, key=lambda one: (one[0], one[1] or ""), default=(0, None))

    def glyphs_on(self, node: int) -> dict[Signature, Glyph]:
        """Return each person's glyph for the move to a node."""
        people = sorted({*map(self.people.resolve, self.glyphs.get(node) or ())}, key=in_order)
        return {by: glyph for by in people if (glyph := self.glyph_by(node, by)[1])}

    def may_change(self, owner: Signature, you: Signature) -> bool:
        """Whether you may change a line or a note of `owner`'s: if it is yours, or nobody's."""
        return self.people.resolve(owner) in (self.people.resolve(you), NOBODY, None)

    @property
    def has_unsigned_play(self) -> bool:
        """Whether an old release left something unsigned, and no one here has claimed it."""
        return None in self.people and self.people.resolve(None) is None

    def seen_by(self, you: Signature) -> State:
        """Return this state, with any play that an old release left unsigned taken as yours."""
        if you is None or not self.has_unsigned_play:
            return self
        return attrs.evolve(self, people=self.people.with_alias(None, you, 0))

    def who(self, by: Signature) -> str:
        """Name a person for a message."""
        name = self.people.name(by)
        return quote(name) if name else "another player"

    def board_at(self, node: int) -> Board:
        return self.board if node == self.cursor else self.tree.board(node)

    def labels_of(self, line: LineKey) -> Labels:
        return self.labels.get(line) or Labels()

    def require_node(self, node: int) -> int:
        """Return a node that an event names. Raises `BadEventError` if the tree lacks it."""
        require(node in self.tree, f"there is no position {node}")
        return node

    def line_through(self, node: int) -> str:
        """Name the first line that passes a node. Raises `InputError` if only deleted ones do."""
        for name, line in self.trunk_first.items():
            if self.tree.leads_to(node, line.tip):
                return name
        raise InputError("that position is on a deleted line", "Restore the line first.")

    def find_note(self, id: str) -> NoteState:
        """Find the note whose id starts with this. Raises `InputError` unless exactly one does."""
        start = id.strip().lower()
        found = [note for note in self.all_notes if start and note.id.startswith(start)]
        if len({note.id for note in found}) != 1:
            problem = "more than one note's id starts with" if found else "there is no note"
            raise InputError(f"{problem} {quote(id)}", remedy=Remedy("list-lines"))
        you = self.writer.signature
        return min(found, key=lambda note: (not self.may_change(note.by, you), note.born))

    def writers_note(self, on: int, id: str) -> NoteKey | None:
        """Find the note with this id that the writer may change, if there is one."""
        you = self.writer.signature
        owners = (you, *self.people.signatures(you), NOBODY, None)
        return next((key for by in owners if (key := NoteKey(on, id, by)) in self.notes), None)
