"""A game's lines, drawn as a tree."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence

import typer

from ...engine.wording import plural
from ...replays import DeletedLine, Line, Note
from ...replays.front import wording
from ..terminal import bold, dim, folded, glyph, plain, room
from .position import draw_glyphs, mark_in_words, new_mark, status_word

# Deeper lines are drawn at this depth, and name their parent instead.
_DEEPEST = 8


def draw_tree(lines: Sequence[Line]) -> Iterator[str]:
    children: defaultdict[str | None, list[Line]] = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.forks_at):
        children[line.parent].append(line)
    tee, corner, bar = glyph("├─ ", "|- "), glyph("└─ ", "`- "), glyph("│  ", "|  ")

    width, has_yours = room(sys.stdout), any(line.yours for line in lines)
    waiting = [(line, "", "", 0) for line in children[None]]
    while waiting:
        line, lead, indent, depth = waiting.pop()
        below = children[line.name]
        under = dim(indent + (bar if below else "   "))
        yield from folded(
            dim(lead) + _describe(line, depth > _DEEPEST, has_yours), width, f"{under}  "
        )
        for remark in _remarks(line):
            yield from folded(under + remark, width, f"{under}  ")
        for child in reversed(below):
            last = child is below[-1]
            further = "" if depth >= _DEEPEST else "   " if last else bar
            waiting.append((child, indent + (corner if last else tee), indent + further, depth + 1))


def _remarks(line: Line) -> Iterator[str]:
    """A row for each of a line's marks, glyphs and notes."""
    for claim in line.claims:
        moves = f"@{claim.first}" + (f"-{claim.last}" if claim.last > claim.first else "")
        doubt = "" if claim.proved else wording.credit(claim.by) + dim(", not checked here")
        yield moves + mark_in_words(claim.mark)[1:] + doubt
    for opinion in line.glyphs:
        yield f"@{opinion.at}{draw_glyphs([opinion])[1:]}"
    yield from map(_note, line.comments)


def _note(note: Note) -> str:
    text = typer.style(f"{{{plain(note.text)}}}", italic=True) + wording.credit(note.by)
    return f"@{note.at} {text}  {dim(plain(note.id))}{new_mark(note.new)}"


def draw_deleted(lines: Sequence[DeletedLine], how_to_restore: str) -> Iterator[str]:
    if lines:
        yield from ("", f"Deleted lines, which `{plain(how_to_restore)}` brings back:")
    for line in lines:
        moves = plural(line.length, "move")
        yield f"  {line.id}  {plain(line.label)}, {moves}{wording.author(line)}"
        for note in line.comments:
            yield from folded(f"    {_note(note)}", room(sys.stdout), "      ")


def _describe(line: Line, name_parent: bool, beside_yours: bool) -> str:
    parts = [plural(line.length, "move"), status_word(line.status)]
    if line.parent is not None:
        parts.insert(0, f"from {plain(line.parent) if name_parent else ''}@{line.forks_at}")
    if author := wording.author(line):
        parts.append(author.lstrip())
    elif beside_yours and not line.yours:
        parts.append("not yours")
    here = f"  {glyph('◀', '<-')} you are at @{line.at}" if line.current else ""
    marks = new_mark(line.new) + (here and typer.style(here, fg="cyan"))
    return f"{bold(plain(line.name))}  {', '.join(parts)}{marks}"
