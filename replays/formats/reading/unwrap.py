"""Taking off what people put around a record: quoting, a forwarded mail's headers, a fence's notes.

Lines are blanked rather than dropped, so that a fault has the line number that an editor shows.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, dropwhile, groupby, pairwise

import attrs

from ....events.limits import MAX_LINE
from .. import recognise
from ..format import FileLine, Format
from ..headers import known_key, still_in_note
from ..lexer import DEAL_TITLE, first_where, holds_cards
from ..remarks import QUOTE_MARK, is_notation
from .decoding import Excess
from .mail import header_names

_FIRST_LINES = 200
_DEEPEST_QUOTE = 20
_FENCE = re.compile(r"\s*(?:```+ ?[\w-]*|~~~\w*|\[/?code\])\s*$", re.I)
_SHOWN_HEADERS = {"from", "to", "cc", "bcc", "date", "sent", "subject", "reply-to", "importance"}


@attrs.frozen
class Unwrapped:
    """A file's first lines, by which its format is known, and the rest; and what was skipped."""

    first_lines: list[FileLine]
    rest: Iterator[FileLine]
    assumed: tuple[str, ...] = ()

    def through(
        self, change: Callable[[Iterator[FileLine]], Iterator[FileLine]], said: str
    ) -> "Unwrapped":
        rows = dropwhile(_is_blank, change(chain(self.first_lines, self.rest)))
        return Unwrapped(_first_lines(rows), rows, (*self.assumed, said))


def unwrap(rows: Iterator[FileLine]) -> Unwrapped:
    rows = dropwhile(_is_blank, rows)
    text = Unwrapped(_first_lines(rows), rows)
    if (depth := _quoting_of_record(text.first_lines)) is not None:
        only = "the record is the part quoted with >, and the text around it was skipped"
        said = only if depth else "the lines quoted with > were skipped"
        text = text.through(partial(_at_depth, depth=depth), said)
    for block in _forwarded_headers(text.first_lines):
        first_lines = [(n, "" if n in block else words) for n, words in text.first_lines]
        said = f"lines {block[0]}-{block[-1]} are a mail's headers, and were skipped"
        text = Unwrapped(first_lines, text.rest, (*text.assumed, said))
    if _is_fenced_among_notes(text.first_lines):
        said = "the record is the fenced block, and the notes around it were skipped"
        text = text.through(_in_fences, said)
    return text


def is_a_record(kind: Format, lines: Sequence[str]) -> bool:
    """Whether lines that a format recognises are more than a remark with a date or a few moves."""
    said = (text for text in lines if known_key(text) not in ("date", "result"))
    solid = any(is_notation(text) or kind.owns(text) for text in said)
    return kind.is_copy or (solid and not kind.last_resort)


def _is_blank(row: FileLine) -> bool:
    return not row[1].strip() and not isinstance(row[1], Excess)


def _first_lines(rows: Iterator[FileLine]) -> list[FileLine]:
    first_lines, size, filled = [], 0, 0
    for row in rows:
        first_lines.append(row)
        size, filled = size + len(row[1]) + 10, filled + bool(row[1].strip())
        if filled == _FIRST_LINES or size > MAX_LINE or isinstance(row[1], Excess):
            break
    return first_lines


def _down_to_long_note(first_lines: Sequence[FileLine]) -> Iterator[FileLine]:
    """The rows down to the first note that runs over lines, as that may quote anything."""
    for row in first_lines:
        yield row
        if not QUOTE_MARK.match(row[1]) and still_in_note(row[1], False):
            return


def _unquoted(text: str, most: int = _DEEPEST_QUOTE) -> tuple[int, str]:
    depth = at = 0
    while depth < most and (mark := QUOTE_MARK.match(text, at)):
        depth, at = depth + 1, mark.end()
    # Slicing would turn an `Excess` into an ordinary blank line.
    return depth, text[at:] if at else text


def _quoting_of_record(first_lines: Sequence[FileLine]) -> int | None:
    """How deeply the record is quoted; None if nothing is. The least quoted is the sender's own."""
    levels = [_unquoted(text) for _, text in _down_to_long_note(first_lines)]
    quoted = [text for depth, text in levels if depth]
    # One `>` in a grid of cards is a web game's cursor.
    cursor = len(quoted) == 1 and holds_cards(quoted[0])
    if not quoted or (cursor and any(holds_cards(text) for depth, text in levels if not depth)):
        return None
    doubtful = []
    for depth in sorted({depth for depth, _ in levels}):
        lines = [text for level, text in levels if level == depth]
        if kind := recognise(lines):
            if is_a_record(kind, lines):
                return depth
            doubtful.append((not kind.last_resort, depth))
    return min(doubtful, default=(False, 0))[1]


def _at_depth(rows: Iterable[FileLine], depth: int) -> Iterator[FileLine]:
    """The rows quoted so deep, and those that lost their marks when a long line was wrapped."""
    begun = in_note = False
    for lineno, written in rows:
        level, text = _unquoted(written, depth)
        begun = begun or level == depth
        if not in_note and text:
            aside = level < depth and not (begun and is_notation(text))
            text = "" if aside or QUOTE_MARK.match(text) else text
        in_note = still_in_note(text, in_note)
        yield lineno, text


def _forwarded_headers(first_lines: Sequence[FileLine]) -> Iterator[range]:
    """The lines of each block such as a forwarded mail begins with."""
    if not any(text.lstrip("* ")[:5].lower() == "from:" for _, text in first_lines):
        return
    rows, texts = _down_to_long_note(first_lines), dict(first_lines)
    for _, group in groupby(rows, lambda row: header_names([row[1]]).isdisjoint(_SHOWN_HEADERS)):
        block = list(group)
        names = header_names(text for _, text in block)
        if "from" in names and not names.isdisjoint(("subject", "to")):
            above, below = block[0][0] - 1, block[-1][0] + 1
            # In among a record's own headers, they are the record's.
            if not any(known_key(texts.get(lineno, "")) for lineno in (above, below)):
                yield range(above + 1, below)


def _is_fenced_among_notes(first_lines: Sequence[FileLine]) -> bool:
    lines = [text for _, text in first_lines]
    first = first_where(list(_down_to_long_note(first_lines)), _FENCE.match)
    if first is None:
        return False
    fences = [n for n in range(first, len(lines)) if _FENCE.match(lines[n])]
    edges = [-1, *fences, len(lines)]
    blocks = [lines[above + 1 : below] for above, below in pairwise(edges)]
    notes = (text for outside in blocks[::2] for text in outside if text.strip())
    return any(map(recognise, blocks[1::2])) and not all(map(_belongs_with_fence, notes))


def _belongs_with_fence(text: str) -> bool:
    """Headers, or the moves under a fenced board, are part of the record though outside it."""
    deal = DEAL_TITLE.match(text) and not text.lstrip().startswith("# ")
    return bool(deal or text.lstrip()[:1] == "{") or is_notation(re.sub("[{}<>]", " ", text))


def _in_fences(rows: Iterator[FileLine]) -> Iterator[FileLine]:
    """The fenced blocks that hold a record, and any notation outside them."""
    in_note = False
    for lineno, text in rows:
        if in_note or not _FENCE.match(text):
            kept = in_note or not text or _belongs_with_fence(text)
            in_note = kept and still_in_note(text, in_note)
            yield lineno, text if kept else ""
            continue
        yield lineno, text
        block = _up_to_fence(rows)
        first_lines = _first_lines(block)
        is_record = len(first_lines) > 1 and recognise([text for _, text in first_lines])
        for inner, words in chain(first_lines, block):
            yield inner, words if is_record else ""


def _up_to_fence(rows: Iterator[FileLine]) -> Iterator[FileLine]:
    in_note = False
    for row in rows:
        yield row
        if not in_note and _FENCE.match(row[1]):
            return
        in_note = still_in_note(row[1], in_note)
