"""The `.cardlog` file: the whole logs of one game or of many."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import attrs

from ....events.chain import strict_json
from ....events.errors import BadEventError
from ....events.limits import MAX_EVENTS, MAX_LINE
from ...auditing.report import Report
from ...read_options import ReadOptions
from ..format import FileLine, Format
from ..headers import known_key
from ..lexer import as_title, first_where
from ..writing import Output, Writer, WriteRequest, whole_log
from .log_lines import read_log_lines, write_log

_HEADER_KEY = re.compile(r'\s*\{.*(?<!\\)"cardlog"\s*:')
_EVENT_KEY = re.compile(r'\s*\{.*"seq"\s*:')
_MARKUP = re.compile(r"<(?:!|/?[a-z][a-z0-9]*[\s>])", re.I)
_BODY_KEY = re.compile(r'"body"\s*:\s*\{')


def _write(request: WriteRequest) -> Output:
    game = request.position.game
    return Output("".join(write_log(game)), whole_log(game))


def _with_more(text: str) -> str:
    """A game's lines, marked as followed by another game, so that a cut between them shows."""
    return text.replace("}\n", ',"more":true}\n', 1)


def _promises_more(lines: Sequence[str]) -> bool:
    with suppress(BadEventError):
        header = next((text for text in lines if "{" in text), "")
        return strict_json.loads(header).get("more") is True
    return False


def _split(rows: Iterator[FileLine]) -> Iterator[FileLine | None]:
    """Each header starts a game. A title stays with the first."""
    begun = False
    for row in rows:
        if begun and '"cardlog"' in row[1] and _HEADER_KEY.match(row[1]):
            yield None
        begun = begun or "{" in row[1]
        yield row


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> Report:
    first = first_where(rows, lambda text: "{" in text) or 0
    report = read_log_lines(rows[first:])
    return attrs.evolve(report, assumed=(*as_title(rows[:first]), *report.assumed))


def _recognises(first_lines: Sequence[str]) -> bool:
    # Under a text record's headers, braces are a note unless they nest as an event's do.
    if any(map(known_key, first_lines)) and not any(map(_BODY_KEY.search, first_lines)):
        return False
    # A web page holds a log too, but under its markup.
    first = next((text for text in first_lines if "{" in text or _MARKUP.search(text)), "")
    # One that was laid out over many lines is still ours, to be refused for what it is.
    reflowed = first.strip(" \t[") == "{" and any('"cardlog":' in text for text in first_lines)
    # A game in the json format may number its moves with "seq", but has no "body".
    is_event = _EVENT_KEY.match(first) and (_BODY_KEY.search(first) or '"moves"' not in first)
    return reflowed or bool(_HEADER_KEY.match(first.lstrip("[")) or is_event)


FORMAT = Format(
    name="log",
    order=10,
    is_copy=True,
    recognises=_recognises,
    split=_split,
    parse=_parse,
    promises_more=_promises_more,
    # Whatever a database can hold.
    max_bytes=(MAX_EVENTS + 1) * MAX_LINE,
    writer=Writer(
        write=_write, order=10, extensions=(".cardlog",), whole_game=True, followed=_with_more
    ),
)
