"""From a file's lines to its records: finding the format, and cutting between the games."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import attrs

from ...auditing.report import RecordError
from ...games.findings import AuditVerdict, Check, Fault
from .. import formats, recognise
from ..format import STOCK_GAME, SUPPORTED, Format, declined, too_large, unsupported
from ..headers import known_key
from ..lexer import DEAL_TITLE
from ..remarks import without_sign_off
from .decoding import Excess, RawFile
from .unwrap import Unwrapped

_LINK = re.compile(r"(?:^\W*|=|: )(?:https?://|www\.)", re.I)
_STOCK = re.compile(r"^\s*(?:talon|stock|waste)\s*:|<(?:10|[2-9atjqk])[cdhs]>", re.I)


@attrs.frozen
class Record:
    """One game's lines, the first of them line `first` of its file; or the `fault` instead."""

    source: str = ""
    format: str | None = None
    first: int = 1
    rows: Sequence[str] = attrs.field(default=(), repr=False)
    fault: Fault | None = None
    # What was skipped above the record, and below it.
    assumed: tuple[str, ...] = ()
    sign_off: tuple[str, ...] = ()
    # Whether the file has another record after this one.
    followed: bool = False
    verdict: AuditVerdict = "unreadable"


def binary_record(file: RawFile) -> Record | None:
    """The whole file as one record, if it is in a binary format."""
    for kind in formats().values():
        if kind.signature and re.match(kind.signature, file.first_bytes, re.S):
            data = file.whole(kind.max_bytes, f"a {kind.name} file")
            return Record(format=kind.name, rows=(data.decode("latin-1"),))
    return None


def cut_records(text: Unwrapped, forced: Format | None) -> Iterator[Record]:
    """Raises `RecordError` if the file is of no known format. A game too large is not kept."""
    kind = _format_of(text, forced)
    lines: list[str] = []
    first, size, fault = 1, 0, None

    def record(followed: bool) -> Record:
        kept, said = without_sign_off(lines, first, kind.owns, kind.has_glyphs)
        return Record("", kind.name, first, kept, fault, text.assumed, tuple(said), followed)

    for row in kind.split(chain(text.first_lines, text.rest)):
        if row is None:
            if fault or any(map(str.strip, lines)):
                yield record(followed=True)
            lines, size, fault = [], 0, None
        elif not fault:
            number, written = row
            if not lines:
                first = number
            lines.append(written)
            size += len(written if written.isascii() else written.encode(errors="replace")) + 1
            if isinstance(written, Excess):
                lines, fault = [], Fault(Check.TOO_LARGE, written.limit, line=number)
            elif size > kind.max_bytes or len(lines) > kind.max_lines:
                lines, fault = [], Fault(Check.TOO_LARGE, kind.limit, line=number)
    cut_off = kind.promises_more(lines)
    yield record(followed=cut_off)
    if cut_off:
        message, last = "the file is cut off: more games should follow", first + len(lines) - 1
        yield Record(fault=Fault(Check.CUT_OFF, message, line=last), verdict="tampered")


def _format_of(unwrapped: Unwrapped, forced: Format | None) -> Format:
    first_lines = unwrapped.first_lines
    lines = [text for _, text in first_lines]
    top = next((text.strip() for text in lines if text.strip()), "")
    kind = (forced or recognise(lines)) if top else None
    is_sure = forced or (kind and kind.is_copy)
    if not is_sure and any(map(_STOCK.search, _outside_notes(lines))):
        raise unsupported(STOCK_GAME)
    if kind:
        return kind
    if first_lines and isinstance(last := first_lines[-1][1], Excess):
        raise too_large(last.limit, first_lines[-1][0])
    if not top:
        why = "has only quoted text or a mail's headers" if unwrapped.assumed else "is empty"
        raise RecordError(Fault(Check.UNREADABLE_FILE, f"the file {why}", hint=SUPPORTED))
    if top[0] not in "<{" and any(map(_LINK.search, lines)):
        hint = "Open the link, and save the solution or the board that the page shows as text."
        raise declined("this is a link, not a game, and cardlog fetches nothing", hint)
    looks = {"<": "HTML or XML", "{": "JSON", "[": "JSON or PGN"}.get(top[0], "text")
    raise unsupported(f"{looks} of an unknown kind")


def _outside_notes(lines: Sequence[str]) -> Iterator[str]:
    """What stands before the first note, less the headers: either may quote anything."""
    for text in lines:
        if not known_key(text) and not DEAL_TITLE.match(text):
            before, brace, _ = text.partition("{")
            yield before
            if brace:
                return
