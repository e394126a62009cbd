"""From a file's bytes to its games' lines: unpacking, finding the format, and cutting."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile
from typing import NoReturn

import attrs

from ....events.limits import MAX_LINE
from ...auditing.report import RecordError
from ...games.findings import AuditVerdict, Check, Fault
from . import mail
from .file_lines import Excess, OpenFile
from .headers import known_key
from .interface import FileLine, Format
from .prose import is_a_record
from .quoting import unwrap
from .unsupported import SUPPORTED, refuse_other_games, unknown
from .words import DEAL_TITLE

_HEAD_LINES = 200


@attrs.frozen
class Record:
    """One game's lines, the first of them line `first` of its file; or why there are none.

    `assumed` says what was skipped on the way to them.
    """

    source: str
    format: str | None = None
    first: int = 1
    rows: Sequence[str] = attrs.field(default=(), repr=False)
    fault: Fault | None = None
    verdict: AuditVerdict = "unreadable"
    assumed: tuple[str, ...] = ()


# A game, and whether another follows it.
Games = Iterator[tuple[Record, bool]]


def games_in(file: OpenFile, kinds: Sequence[Format], forced: Format | None) -> Games:
    """Each game in a file. Raises `RecordError` if it is of none of these kinds."""
    if mail.is_mail(file.head.decode(file.encoding, "replace")):
        data = file.whole(mail.MAX_MAIL_BYTES, "a mail")
        if file.encoding != "utf-8":
            data = data.decode(file.encoding, "replace").encode()
        return _in_mail(mail.parts_of(data), kinds, forced)
    return _in_plain_file(file, kinds, forced)


def _in_mail(parts: Sequence[mail.Part], kinds: Sequence[Format], forced: Format | None) -> Games:
    found: list[tuple[mail.Part, list[Record]]] = []
    refusals: list[Fault] = []
    for part in parts:
        try:
            # Even a format that is asked for is not forced on a covering note or a picture.
            games = list(_in_plain_file(OpenFile(io.BytesIO(part.data)), kinds, None))
            if forced:
                games = list(_in_plain_file(OpenFile(io.BytesIO(part.data)), kinds, forced))
            found.append((part, [record for record, _ in games]))
        except RecordError as error:
            refusals += [attrs.evolve(error.fault, message=f"{part.name}: {error}")] * part.attached
    if any(part.attached for part, _ in found):
        found = [
            (part, games)
            for part, games in found
            if part.attached or _is_more_than_a_note(games[0], kinds)
        ]
    if not found:
        nothing = Fault(Check.UNSUPPORTED_FORMAT, "this mail holds no game", hint=SUPPORTED)
        raise RecordError(refusals[0] if refusals else nothing)
    read = [part for part, _ in found]
    skipped = dict.fromkeys(part.name for part in parts if part not in read and part.data.strip())
    said = [f"no game is in {' or '.join([*skipped][:5])}"] if skipped else []
    records = [
        attrs.evolve(record, assumed=(f"the record is in {part.name}", *said, *record.assumed))
        for part, games in found
        for record in games
    ]
    return ((record, number < len(records)) for number, record in enumerate(records, 1))


def _is_more_than_a_note(record: Record, kinds: Sequence[Format]) -> bool:
    return any(kind.name == record.format and is_a_record(kind, record.rows) for kind in kinds)


def _in_plain_file(file: OpenFile, kinds: Sequence[Format], forced: Format | None) -> Games:
    for kind in kinds:
        if kind.signature and re.match(kind.signature, file.head, re.S):
            data = file.whole(kind.max_bytes, f"a {kind.name} file")
            yield Record("", kind.name, rows=(data.decode("latin-1"),)), False
            return
    rows = dropwhile(lambda row: not (row[1].strip() or _excess(row)), file.rows())
    head = _head(rows)
    text = unwrap(head, rows, lambda lines: _recognise(lines, kinds))
    kind = _detect(text.head, kinds, forced) or _refuse(head)
    yield from _cut(kind, chain(text.head, text.rest), text.assumed)


def _head(rows: Iterator[FileLine]) -> list[FileLine]:
    head, size, filled = [], 0, 0
    for row in rows:
        head.append(row)
        size, filled = size + len(row[1]) + 10, filled + bool(row[1].strip())
        if filled == _HEAD_LINES or size > MAX_LINE or _excess(row):
            break
    return head


def _recognise(lines: Sequence[str], kinds: Sequence[Format]) -> Format | None:
    # A sealed format is asked first, whatever its order.
    asked = sorted(kinds, key=lambda kind: not kind.sealed)
    return next((kind for kind in asked if kind.recognises(lines)), None)


def _detect(
    head: Sequence[FileLine], kinds: Sequence[Format], forced: Format | None
) -> Format | None:
    lines = [line for _, line in head]
    if not any(map(str.strip, lines)):
        return None
    kind = forced or _recognise(lines, kinds)
    if not forced and not (kind and kind.sealed):
        refuse_other_games(list(_without_free_text(lines)))
    return kind


def _refuse(head: Sequence[FileLine]) -> NoReturn:
    if head and (fault := _excess(head[-1])):
        raise RecordError(fault)
    raise unknown([text for _, text in head])


def _without_free_text(lines: Sequence[str]) -> Iterator[str]:
    """What stands before the first note, less the headers: either may quote anything."""
    for line in lines:
        if not known_key(line) and not DEAL_TITLE.match(line):
            before, brace, _ = line.partition("{")
            yield before
            if brace:
                return


def _excess(row: FileLine) -> Fault | None:
    line, text = row
    return Fault(Check.TOO_LARGE, text.limit, line=line) if isinstance(text, Excess) else None


def _marked(kind: Format, rows: Iterator[FileLine]) -> Iterator[FileLine | None]:
    starts = kind.starts_game()
    for row in rows:
        if starts(row[1]):
            yield None
        yield row


def _cut(kind: Format, rows: Iterator[FileLine], assumed: tuple[str, ...]) -> Games:
    """A game that is too large is skipped, not kept."""
    lines: list[str] = []
    first, size, fault = 1, 0, None
    for row in kind.split(rows) if kind.split else _marked(kind, rows):
        if row is None:
            if fault or any(map(str.strip, lines)):
                yield Record("", kind.name, first, lines, fault, assumed=assumed), True
            lines, size, fault = [], 0, None
        elif not fault:
            number, line = row
            if not lines:
                first = number
            lines.append(line)
            size += len(line if line.isascii() else line.encode()) + 1
            if isinstance(line, Excess):
                lines, fault = [], _excess(row)
            elif size > kind.max_bytes or len(lines) > kind.max_lines:
                lines, fault = [], Fault(Check.TOO_LARGE, kind.limit, line=number)
    cut = kind.promises_more(lines)
    yield Record("", kind.name, first, lines, fault, assumed=assumed), cut
    if cut:
        message, last = "the file is cut off: more games should follow", first + len(lines) - 1
        yield Record("", fault=Fault(Check.CUT_OFF, message, line=last), verdict="tampered"), False
