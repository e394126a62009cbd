"""What an import brought: the difference between a game before and after it."""

from collections.abc import Iterator
from typing import Literal

import attrs

from ...events import State
from ...events.names import is_provisional
from ...events.results import players
from ..games.outline import outline


@attrs.frozen
class News:
    """A new `line`, more `moves` on a known one, or a `note` that is new or has new text.

    It begins after move `at` of `line`. For the first two kinds, `moves` says how many follow.
    """

    kind: Literal["line", "moves", "note"]
    by: str | None
    line: str
    at: int
    text: str | None = None
    moves: int = 0


def find_news(old: State | None, new: State) -> Iterator[News]:
    """`new` has all the events of `old`, and so the same nodes."""
    lines, before = outline(new, range(0)), _names_before(old, new)
    for line in lines:
        if not (old and line.name in before):
            yield News("line", line.by, line.name, line.forks_at, moves=line.length - line.forks_at)
        elif (had := old.tree.depth(old.lines[before[line.name]].tip)) < line.length:
            author, _ = new.tree.play(new.lines[line.name].tip, new.lines[line.name].owner)
            yield News("moves", author.name, line.name, had, moves=line.length - had)
    known = {(note.id, note.text) for note in old.notes.values() if note} if old else set()
    for line in lines:
        for note in line.comments:
            if (note.id, note.text) not in known:
                yield News("note", note.by, line.name, note.at, note.text)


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
