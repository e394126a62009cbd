"""What an import brought: the difference between a game before and after it."""

from collections.abc import Container, Iterable, Iterator
from functools import partial
from typing import Literal

import attrs

from ...events import State
from ...events.names import is_provisional
from ...events.people import Signature, name_in
from ...events.results import players
from ...events.state import MarkKey
from ..games.outline import Line, outline


@attrs.frozen
class News:
    """A new `line`, more `moves` on a known one, a `note`, `glyph` or `mark`, or a `deleted` line.

    It begins after move `at` of `line`. For the first two kinds, `moves` says how many follow.
    A note that replaced another text says what that `was`. A deleted line says how many of
    `your_notes` went out of view with it.
    """

    kind: Literal["line", "moves", "note", "glyph", "mark", "deleted"]
    by: str | None
    line: str
    at: int
    text: str | None = None
    moves: int = 0
    was: str | None = None
    your_notes: int = 0


def find_news(old: State | None, new: State, you: Signature) -> Iterator[News]:
    """`new` has all the events of `old`, and so the same nodes."""
    lines, before = outline(new, range(0)), _names_before(old, new)
    for line in lines:
        if not (old and line.name in before):
            yield News("line", line.by, line.name, line.forks_at, moves=line.length - line.forks_at)
        elif (had := old.tree.depth(old.lines[before[line.name]].tip)) < line.length:
            author, _ = new.play(new.lines[line.name].tip, new.lines[line.name].owner)
            by = new.people.name(author.signature)
            yield News("moves", by, line.name, had, moves=line.length - had)
    known = {(note.key, note.text) for note in old.notes_in_view} if old else set()
    standing = {(note.key, note.text) for note in new.all_notes}
    was = {(key.id, new.people.name(key.owner)): text for key, text in known - standing}
    texts = {(key.id, text) for key, text in known}
    ids = {note.id: note.key.id for note in new.all_notes}
    for line in lines:
        for note in line.comments:
            if (ids[note.id], note.text) not in texts:
                replaced = was.get((note.id, note.by))
                yield News("note", note.by, line.name, note.at, note.text, was=replaced)
    if old:
        yield from _new_glyphs_and_marks(old, new, lines)
        yield from _deleted_lines(old, new, set(before.values()), you)


def _new_glyphs_and_marks(old: State, new: State, lines: Iterable[Line]) -> Iterator[News]:
    for line in lines:
        node_at = partial(new.tree.ancestor, new.lines[line.name].tip)
        for one in line.glyphs:
            given = old.glyphs_on(node_at(one.at)).items()
            if (one.by, one.glyph) not in {(new.people.name(by), glyph) for by, glyph in given}:
                yield News("glyph", one.by, line.name, one.at, one.glyph)
        for claim in line.claims:
            key = MarkKey(node_at(claim.last), node_at(claim.first - 1), claim.mark)
            if key not in old.standing_marks:
                yield News("mark", claim.by, line.name, claim.last, claim.mark)


def _deleted_lines(old: State, new: State, kept: Container[str], you: Signature) -> Iterator[News]:
    """A line that only gave way to another with all its moves is not deleted."""
    deleted, people = {end.key for end in new.out_of_view}, new.seen_by(you).people
    unseen = [n for n in new.all_notes if not new.is_in_view(n.on) and people.same(n.by, you)]
    for name, line in old.oldest_first.items():
        if name not in kept and line.key in deleted:
            by = new.people.name(line.owner.signature)
            count = sum(old.tree.leads_to(note.on, line.tip) for note in unseen)
            yield News("deleted", by, name, old.tree.depth(line.tip), your_notes=count)


def find_renames(old: State | None, new: State) -> Iterator[tuple[str, str]]:
    """The old and the new name of each line that has changed its name."""
    return ((was, name) for name, was in _names_before(old, new).items() if was != name)


def find_resignations(old: State | None, new: State) -> Iterator[str | None]:
    """Who has resigned since."""
    for person in players(new):
        signatures = new.people.signatures(person)
        had = old and any(old.tallies[by].resigned for by in signatures if by in old.tallies)
        if new.tally(person).resigned and not had:
            yield name_in(person)


def find_aliases(old: State | None, new: State) -> Iterator[tuple[str | None, str]]:
    """The old and the new name of each person who is now called otherwise."""
    for person in old.people.everyone if old else ():
        if (name := new.people.name(person)) and name != name_in(person):
            yield name_in(person), name


def count_withdrawn(old: State | None, new: State) -> int:
    """How many of the notes that were here have been deleted."""
    # A record's note that gives way to the real one, or is claimed, is not withdrawn.
    left = {(note.on, note.key.id) for note in new.all_notes}
    was_here = (note for note in old.all_notes if not is_provisional(note.id)) if old else ()
    return sum((note.on, note.key.id) not in left for note in was_here)


def _names_before(old: State | None, new: State) -> dict[str, str]:
    """The name that each line had, if it was here. A merge keeps a line's `born`."""
    names = {line.born: name for name, line in old.lines.items()} if old else {}
    return {name: names[line.born] for name, line in new.oldest_first.items() if line.born in names}
