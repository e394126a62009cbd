"""JSON inside a page: putting it in a script element that never runs, and taking it out."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...events.limits import MAX_TEXT

# The elements' ids. Exported pages hold them, so they never change.
LOG = "cardlog-log"
VIEW = "cardlog-view"

# Without `<` nothing can end the element, and ASCII survives a change of encoding.
_UNSAFE = re.compile("[<\x7f-\U0010ffff]")
# A longer line is cut, and ends in a backslash, as no line of JSON does.
WIDTH = 100_000
# How many pieces the longest note makes, at twelve characters for each that is escaped.
MOST_PIECES = 12 * MAX_TEXT // WIDTH + 1
_END = re.compile("</script", re.IGNORECASE)


def _escape(found: re.Match[str]) -> str:
    units = found.group().encode("utf-16-be").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in units)


def embed(lines: Iterable[str]) -> str:
    """Lines of JSON as the text of a script element. Each still means what it did."""
    safe = (_UNSAFE.sub(_escape, line.rstrip("\n")) for line in lines)
    return "\n".join(
        "\\\n".join(line[at : at + WIDTH] for at in range(0, len(line), WIDTH)) for line in safe
    )


def find(rows: Sequence[tuple[int, str]], name: str) -> list[list[tuple[int, str]]]:
    """The lines of each script element with this id, with their numbers in the file."""
    # Browsers that save a page respell its tags, and move them to other lines.
    opening = re.compile(rf"""<script\b[^<>]*\sid=["']?{name}["']?(\s[^<>]*)?>""", re.IGNORECASE)
    blocks: list[list[tuple[int, str]]] = []
    inside = False
    for number, text in rows:
        if not inside and name in text and (tag := opening.search(text)):
            blocks.append([])
            inside, text = True, text[tag.end() :]
        if inside:
            if end := _END.search(text):
                inside, text = False, text[: end.start()]
            blocks[-1].append((number, text))
    return [list(_rejoin(block)) for block in blocks]


def _rejoin(rows: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    pieces: list[str] = []
    for number, text in rows:
        cut = text.endswith("\\") and number != rows[-1][0]
        pieces.append(text[:-1] if cut else text)
        if not cut:
            yield number - len(pieces) + 1, "".join(pieces)
            pieces = []
