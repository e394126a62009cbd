"""A record in the text of a mail or a chat: quoted with `>`, or under a forwarded mail's headers.

Lines are blanked rather than dropped, so that a fault has the line number that an editor shows.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby

import attrs

from .headers import known_key
from .interface import FileLine, Format
from .mail import header_names, is_mail_header
from .notes import ends_in_note, note_end
from .prose import QUOTE_MARK, is_a_record, is_content
from .words import holds_cards

Recognise = Callable[[Sequence[str]], Format | None]

_DEEPEST = 20


@attrs.frozen
class Unwrapped:
    """A file's first lines and the rest, without the mail around them; and what that took."""

    head: list[FileLine]
    rest: Iterator[FileLine]
    assumed: tuple[str, ...] = ()


def unwrap(head: list[FileLine], rest: Iterator[FileLine], recognise: Recognise) -> Unwrapped:
    """Of several records, the least quoted is taken: it is the writer's own."""
    assumed = []
    levels = [_unquoted(text) for _, text in _above_notes(head)]
    quoted = [text for depth, text in levels if depth]
    # One `>` in a grid of cards is a cursor.
    cursor = len(quoted) == 1 and holds_cards(quoted[0])
    if quoted and not (cursor and any(holds_cards(text) for depth, text in levels if not depth)):
        depth = _depth_of_record(levels, recognise)
        rest = _at_depth(chain(head, rest), depth)
        head = [next(rest) for _ in head]
        only = "the record is the part quoted with >, and the text around it was skipped"
        assumed.append(only if depth else "the lines quoted with > were skipped")
    for block in _mail_headers(head):
        head = [(line, "" if line in block else text) for line, text in head]
        assumed.append(f"lines {block[0]}-{block[-1]} are a mail's headers, and were skipped")
    return Unwrapped(head, rest, tuple(assumed))


def _unquoted(text: str, most: int = _DEEPEST) -> tuple[int, str]:
    depth = at = 0
    while depth < most and (mark := QUOTE_MARK.match(text, at)):
        depth, at = depth + 1, mark.end()
    # A line that stands for too long a one must stay what it is.
    return depth, text[at:] if at else text


def _opens_note(text: str, start: int = 0) -> bool:
    return "{" in text and not text.lstrip().startswith('{"') and ends_in_note(text, start)


def _above_notes(head: Sequence[FileLine]) -> Iterator[FileLine]:
    """The rows down to the first note that runs over lines, as that may quote anything."""
    for row in head:
        yield row
        if not QUOTE_MARK.match(row[1]) and _opens_note(row[1]):
            return


def _depth_of_record(levels: Sequence[tuple[int, str]], recognise: Recognise) -> int:
    weak = []
    for depth in sorted({depth for depth, _ in levels}):
        lines = [text for level, text in levels if level == depth]
        if kind := recognise(lines):
            if is_a_record(kind, lines):
                return depth
            weak.append((not kind.last_resort, depth))
    return min(weak, default=(False, 0))[1]


def _at_depth(rows: Iterable[FileLine], depth: int) -> Iterator[FileLine]:
    """The rows quoted so deep, and those that lost their marks when a long line was wrapped."""
    begun = in_note = False
    for line, written in rows:
        level, text = _unquoted(written, depth)
        begun = begun or level == depth
        if not in_note and text:
            aside = level < depth and not (begun and is_content(text))
            text = "" if aside or QUOTE_MARK.match(text) else text
        end = note_end(text) if in_note else -1
        in_note = end is None or _opens_note(text, end + 1)
        yield line, text


def _mail_headers(head: Sequence[FileLine]) -> Iterator[range]:
    """The lines of each block such as a forwarded mail begins with."""
    if not any(text.lstrip("* ")[:5].lower() == "from:" for _, text in head):
        return
    for is_header, group in groupby(_above_notes(head), lambda row: is_mail_header(row[1])):
        block = list(group)
        names = header_names(text for _, text in block)
        if is_header and "from" in names and not names.isdisjoint(("subject", "to")):
            # In among a record's own headers, they are the record's.
            around = (text for line, text in head if line in (block[0][0] - 1, block[-1][0] + 1))
            if not any(map(known_key, around)):
                yield range(block[0][0], block[-1][0] + 1)
