"""What an import brought: the difference between a game before and after it."""

from collections.abc import Container, Iterable, Iterator
from functools import partial
from typing import Literal

import attrs

from ...events import State
from ...events.names import is_provisional
from ...events.results import players
from ...events.state import MarkKey
from ..games.outline import Line, outline


@attrs.frozen
class News:
    """A new `line`, more `moves` on a known one, a `note`, `glyph` or `mark`, or a `deleted` line.

    It begins after move `at` of `line`. For the first two kinds, `moves` says how many follow.
    A note that replaced another text says what that `was`.
    """

    kind: Literal["line", "moves", "note", "glyph", "mark", "deleted"]
    by: str | None
    line: str
    at: int
    text: str | None = None
    moves: int = 0
    was: str | None = None


def find_news(old: State | None, new: State) -> Iterator[News]:
    """`new` has all the events of `old`, and so the same nodes."""
    lines, before = outline(new, range(0)), _names_before(old, new)
    for line in lines:
        if not (old and line.name in before):
            yield News("line", line.by, line.name, line.forks_at, moves=line.length - line.forks_at)
        elif (had := old.tree.depth(old.lines[before[line.name]].tip)) < line.length:
            author, _ = new.tree.play(new.lines[line.name].tip, new.lines[line.name].owner)
            yield News("moves", author.name, line.name, had, moves=line.length - had)
    old_notes = [note for note in old.notes.values() if note] if old else []
    known = {(note.id, note.text) for note in old_notes}
    was = {(note.id, note.by): note.text for note in old_notes}
    for line in lines:
        for note in line.comments:
            if (note.id, note.text) not in known:
                replaced = was.get((note.id, note.by))
                yield News("note", note.by, line.name, note.at, note.text, was=replaced)
    if old:
        yield from _new_glyphs_and_marks(old, new, lines)
        yield from _deleted_lines(old, new, set(before.values()))


def _new_glyphs_and_marks(old: State, new: State, lines: Iterable[Line]) -> Iterator[News]:
    for line in lines:
        node_at = partial(new.tree.ancestor, new.lines[line.name].tip)
        for one in line.glyphs:
            if old.glyphs_on(node_at(one.at)).get(one.by) != one.glyph:
                yield News("glyph", one.by, line.name, one.at, one.glyph)
        for claim in line.claims:
            key = MarkKey(node_at(claim.last), node_at(claim.first - 1), claim.mark)
            if key not in old.standing_marks:
                yield News("mark", claim.by, line.name, claim.last, claim.mark)


def _deleted_lines(old: State, new: State, kept: Container[str]) -> Iterator[News]:
    """A line that only gave way to another with all its moves is not deleted."""
    deleted = {end.key for end in new.out_of_view}
    for name, line in old.oldest_first.items():
        if name not in kept and line.key in deleted:
            yield News("deleted", line.owner.name, name, old.tree.depth(line.tip))


def find_renames(old: State | None, new: State) -> Iterator[tuple[str, str]]:
    """The old and the new name of each line that has changed its name."""
    return ((was, name) for name, was in _names_before(old, new).items() if was != name)


def find_resignations(old: State | None, new: State) -> Iterator[str | None]:
    """Who has resigned since."""
    for name in players(new):
        if new.tally(name).resigned and not (old and old.tally(name).resigned):
            yield name


def count_withdrawn(old: State | None, new: State) -> int:
    """How many of the notes that were here have been deleted."""
    # A record's note that gives way to the real one is not withdrawn.
    was_here = (key for key, note in old.notes.items() if note) if old else ()
    return sum(not (new.notes[key] or is_provisional(key.id)) for key in was_here)


def _names_before(old: State | None, new: State) -> dict[str, str]:
    """The name that each line had, if it was here. A merge keeps a line's `born`."""
    names = {line.born: name for name, line in old.lines.items()} if old else {}
    return {name: names[line.born] for name, line in new.oldest_first.items() if line.born in names}
