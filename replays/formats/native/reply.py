"""A reply: one line and its sender's notes, as a text record that names the game it belongs to."""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from ....events.chain.hash_chain import ID_LENGTH
from ....events.names import MAIN
from ...games.position import public_note
from ...read_options import ReadOptions
from ..format import MAX_TEXT_BYTES, FileLine, Format, malformed
from ..headers import header, read_header, still_in_note
from ..remarks import without_sign_off
from ..writing import Contents, Output, Writer, WriteRequest
from ..written import WrittenGame
from .reply_details import Details, unpack, unwrap
from .reply_log import as_reply, reply_caveats, senders_notes, without_credit, write_reply
from .text import parse_text

_ID = f"[0-9a-f]{{{ID_LENGTH}}}"


def _loosely(word: str) -> str:
    """A word, which wrapping may have broken anywhere."""
    return r"\s*".join(word) + r"\s*"


_TOP = re.compile(rf"{_loosely('Game:')}(?:[0-9a-f]\s*){{{ID_LENGTH}}}{_loosely('Line:')}")
# Someone who types a reply may leave out Line:, and write Game: in any case.
_START = re.compile(rf"{_TOP.pattern}|(?im:^[^\S\n]*game[^\S\n]*:[^\S\n]*{_ID}(?!\w))")
# A note may quote a reply, so notes are matched too, to be passed over.
_START_OR_NOTE = re.compile(rf"({_START.pattern})|\{{(?:[^\\{{}}]|\\\s*.)*+\}}|\\[{{}}\\]")
_DETAILS = re.compile(rf"{_loosely('Details:')}([A-Za-z0-9+/\s]*)\.")


def _split(source: Iterator[FileLine]) -> Iterator[FileLine | None]:
    """Wrapping may have put a reply's start anywhere in a line, so lines are cut too."""
    rows = list(source)
    found = _START_OR_NOTE.finditer("\n".join(text for _, text in rows))
    cuts, offset = deque([match.start() for match in found if match[1]][1:]), 0
    for lineno, text in rows:
        start = 0
        while cuts and cuts[0] < offset + len(text):
            end = cuts.popleft() - offset
            yield from ((lineno, text[start:end]), None)
            start = end
        yield lineno, text[start:] if start else text
        offset += len(text) + 1


def _parse(rows: Sequence[FileLine], options: ReadOptions) -> WrittenGame:
    rows, details, warnings = _as_written(rows)
    first, changed = rows[0][0], bool(warnings)
    named: dict[str, str] = {}
    record, in_note = [], False
    for _, text in rows:
        key, value = header(text) or ("", "")
        is_ours = key in ("game", "line", "details") and key not in named and not in_note
        in_note = not is_ours and still_in_note(text, in_note)
        if is_ours:
            named[key] = read_header(value)
        record.append("" if is_ours else text)
    game, label = named.get("game", "").lower(), named.get("line") or MAIN
    if "details" in named:
        raise without_credit("is damaged", first)
    if changed and not re.fullmatch(_ID, game):
        hint = "Either one can be undone, but not both. Ask for it again."
        raise malformed("this reply was both wrapped and changed", first, hint=hint)
    if not re.fullmatch(_ID, game):
        hint = f"It begins with Game: and the game's id, of {ID_LENGTH} hexadecimal digits."
        raise malformed("this reply does not say which game it is for", first, hint=hint)

    kept, skipped = without_sign_off(record, first, lambda text: False)
    written = parse_text(list(enumerate(kept, first)), options, commands=False)
    if written.variations or written.glyphs:
        lineno, column = written.variations[1].opened if written.variations else (first, None)
        hint = "Take them out. Or take out Game:, Line: and Details:, which leaves a text record."
        message = "a reply holds one line, with no variations or glyphs"
        raise malformed(message, lineno, column, hint)
    written.assumed += skipped
    written.warnings += warnings
    written.finish = lambda report: as_reply(report, game, label, details, first, changed=changed)
    return written


def _as_written(rows: Sequence[FileLine]) -> tuple[Sequence[FileLine], Details | None, list[str]]:
    """The reply's lines without any wrapping, and its details, and any warning."""
    text = "\n".join(row for _, row in rows)
    top = _TOP.search(text)
    found = _DETAILS.search(text, top.end()) if top else None
    # A line's name has no colon, so after one this is not the header but something in a note.
    if not (top and found) or ":" in text[top.end() : found.start()]:
        return rows, None, []
    details = unpack("".join(found[1].split()))
    first = rows[0][0] + text.count("\n", 0, top.start())
    before, after = text[top.start() : found.start()], text[found.end() :]
    if details is None:
        raise without_credit("is damaged", first)
    if restored := unwrap(before + after, details):
        written, rest = restored
        if rest.rstrip().endswith(":"):  # a chat names the sender of the next reply
            rest = rest.rstrip().rpartition("\n")[0]
        first += 1  # as if Details: still had its line
        return list(enumerate((written + rest.lstrip()).split("\n"), first)), details, []
    kept = before + "\n" * found[0].count("\n") + after
    warning = "the reply was changed or cut short after it was written, so it is taken as it reads"
    return list(enumerate(kept.split("\n"), first)), details, [warning]


def _recognises(first_lines: Sequence[str]) -> bool:
    """Only what stands above the first note counts, as a note may quote anything."""
    return bool(_START.search("\n".join(first_lines).partition("{")[0]))


def _write(request: WriteRequest) -> Output:
    position = request.position
    notes = (public_note(position.game.state, note) for note in senders_notes(position))
    return Output(write_reply(position), Contents.of(1, notes), reply_caveats(position))


FORMAT = Format(
    name="reply",
    order=5,
    is_copy=True,
    recognises=_recognises,
    split=_split,
    parse=_parse,
    # Wrapping may break a line anywhere, so a sign-off shows only once that is undone.
    owns=lambda text: True,
    writer=Writer(write=_write, order=60),
    max_bytes=MAX_TEXT_BYTES,
)
