"""The `.cardlog` file: the whole logs of one game or of many."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile

from ...events.errors import BadEventError
from ...events.limits import MAX_EVENTS, MAX_LINE
from ...events.storage import strict_json
from .parsing.headers import known_key
from .parsing.interface import FileLine, Format, Writer
from .parsing.log_lines import read_log_lines, write_log

_HEADER_KEY = re.compile(r'\s*\{.*(?<!\\)"cardlog"\s*:')
_EVENT_KEY = re.compile(r'\s*\{.*"seq"\s*:')
_BODY_KEY = re.compile(r'"body"\s*:\s*\{')


def _with_more(text: str) -> str:
    """A game's lines, marked as followed by another game, so that a cut between them shows."""
    return text.replace("}\n", ',"more":true}\n', 1)


def _promises_more(lines: Sequence[str]) -> bool:
    with suppress(BadEventError):
        return strict_json.loads(next(filter(str.strip, lines), "")).get("more") is True
    return False


def _split(rows: Iterator[FileLine]) -> Iterator[FileLine | None]:
    """Each header starts a game. A title above the first is no part of it."""
    for row in dropwhile(lambda row: "{" not in row[1], rows):
        if '"cardlog"' in row[1] and _HEADER_KEY.match(row[1]):
            yield None
        yield row


def _recognises(head: Sequence[str]) -> bool:
    # Under a text record's headers, braces are a note unless they nest as an event's do.
    if any(map(known_key, head)) and not any(map(_BODY_KEY.search, head)):
        return False
    # A web page holds a log too, but under its markup.
    first = next((text for text in head if "{" in text or "<" in text), "")
    # One that was laid out over many lines is still ours, to be refused for what it is.
    reflowed = first.strip(" \t[") == "{" and any('"cardlog":' in text for text in head)
    return reflowed or bool(_HEADER_KEY.match(first.lstrip("[")) or _EVENT_KEY.match(first))


FORMATS = (
    Format(
        name="log",
        order=10,
        sealed=True,
        recognises=_recognises,
        split=_split,
        read=lambda rows, options: read_log_lines(rows),
        promises_more=_promises_more,
        # Whatever a database can hold.
        max_bytes=(MAX_EVENTS + 1) * MAX_LINE,
        writer=Writer(
            write=lambda position: "".join(write_log(position.game)),
            order=10,
            extensions=(".cardlog",),
            whole_game=True,
            followed=_with_more,
        ),
    ),
)
