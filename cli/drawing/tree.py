"""A game's lines, drawn as a tree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import typer

from ...engine.wording import plural
from ...replays import Line
from ..terminal import bold, dim, glyph, plain
from .position import credit, mark_in_words, status_word

# Deeper lines are drawn at this depth, and name their parent instead.
_DEEPEST = 8


def draw_tree(lines: Sequence[Line]) -> Iterator[str]:
    children: defaultdict[str | None, list[Line]] = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.forks_at):
        children[line.parent].append(line)
    tee, corner, bar = glyph("├─ ", "|- "), glyph("└─ ", "`- "), glyph("│  ", "|  ")

    waiting = [(line, "", "", 0) for line in children[None]]
    while waiting:
        line, lead, indent, depth = waiting.pop()
        yield dim(lead) + _describe(line, name_parent=depth > _DEEPEST)
        below = children[line.name]
        for claim in line.claims:
            moves = f"@{claim.first}" + (f"-{claim.last}" if claim.last > claim.first else "")
            doubt = "" if claim.proved else credit(claim.by) + dim(", not checked here")
            marked = moves + mark_in_words(claim.mark)[1:] + doubt
            yield dim(indent + (bar if below else "   ")) + marked
        for note in line.comments:
            text = typer.style(f"{{{plain(note.text)}}}", italic=True) + credit(note.by)
            about = f"@{note.at} {text}  {dim(plain(note.id))}{_mark(note.new)}"
            yield dim(indent + (bar if below else "   ")) + about
        for child in reversed(below):
            last = child is below[-1]
            further = "" if depth >= _DEEPEST else "   " if last else bar
            waiting.append((child, indent + (corner if last else tee), indent + further, depth + 1))


def _describe(line: Line, name_parent: bool) -> str:
    parts = [plural(line.length, "move"), status_word(line.status)]
    if line.parent is not None:
        parts.insert(0, f"from {plain(line.parent) if name_parent else ''}@{line.forks_at}")
    if line.solver or line.by is not None:
        parts.append("by the solver" if line.solver else credit(line.by).lstrip())
    here = f"  {glyph('◀', '<-')} you are at @{line.at}" if line.current else ""
    marks = _mark(line.new) + (here and typer.style(here, fg="cyan"))
    return f"{bold(plain(line.name))}  {', '.join(parts)}{marks}"


def _mark(new: bool) -> str:
    return typer.style("  new", fg="yellow", bold=True) if new else ""
