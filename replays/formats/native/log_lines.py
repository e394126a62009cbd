"""A game's log as lines of JSON: a header, then a line for each event."""

import re
from binascii import unhexlify
from collections.abc import Iterator, Sequence
from hashlib import sha256

import attrs

from ....engine import InputError
from ....events import limits, names
from ....events.chain import strict_json
from ....events.chain.hash_chain import ID_LENGTH, Entry, make_entry
from ....events.errors import BadEventError
from ...auditing.check_log import check_log
from ...auditing.report import Report, too_many_events
from ...games.clean_copy import clean_copy
from ...games.findings import Check, Fault
from ...games.game import Game
from ..format import FileLine

VERSIONS = (1, 2, 3, 4)

_HEADER = {"cardlog": int, "game": str, "name": str, "events": int, "seal": str}
_ENVELOPE = {"seq": int, "time": int, "type": str, "body": dict, "hash": str}
_HASH = "[0-9a-f]{64}"
# A move exactly as `write_log` spells it, which is nearly every line and needs no JSON parser.
_PLAIN_MOVE = re.compile(
    r'\{"seq":([1-9][0-9]{0,6}),"time":(0|[1-9][0-9]{0,10}),"type":"moved",'
    r'"body":(\{(?:"auto":true,)?"cards":\["\w\w"(?:,"\w\w")*\],"from":"\w+","to":"\w+"\}),'
    rf'"hash":"({_HASH})"\}}',
    re.ASCII,
)
_WHOLE = re.compile(r'"hash"\s*:\s*"[^"]*"\s*\}\s*$')
_REENCODED = (
    "If an editor or PowerShell's `>` saved it, that may have re-encoded it. Export it again,"
    " naming the file to write instead of redirecting the output."
)


def _seal(head: bytes, version: int, game: str, name: str, events: int) -> str:
    """Ties the header to the end of the chain, so that neither can change alone."""
    return sha256(head + f"{version} {game} {events} {name}".encode()).hexdigest()


def write_log(game: Game) -> Iterator[str]:
    """The game's lines, each with its newline. The same game always gives the same ones."""
    game = clean_copy(game.position()).game
    head = game.log.head
    version = VERSIONS[-1]
    seal = _seal(head.hash, version, game.id, game.name, head.seq)
    yield (
        f'{{"cardlog":{version},"game":"{game.id}","name":{strict_json.dumps(game.name)},'
        f'"events":{head.seq},"seal":"{seal}"}}\n'
    )
    for seq, time, tag, body, digest in game.log.entries():
        yield (
            f'{{"seq":{seq},"time":{time},"type":"{tag}","body":{body},"hash":"{digest.hex()}"}}\n'
        )


def _check_fields(found: dict[str, object], wanted: dict[str, type], what: str) -> None:
    if {key: type(value) for key, value in found.items()} != wanted:
        raise BadEventError(
            f"{what} needs exactly the fields {', '.join(wanted)}, each of its type"
        )


def _entries(rows: Sequence[FileLine]) -> Iterator[Entry]:
    for _, text in rows:
        if plain := _PLAIN_MOVE.fullmatch(text):
            seq, time, body, digest = plain.groups()
            yield make_entry((int(seq), int(time), "moved", body, unhexlify(digest)))
        else:
            yield _entry(text)


def _entry(text: str) -> Entry:
    found = strict_json.loads(text)
    _check_fields(found, _ENVELOPE, "an event")
    if not 0 <= found["time"] <= limits.LAST_TIME:
        raise BadEventError("the event's time is out of range")
    # A hash of the wrong shape is just one more hash that does not match.
    hashed = unhexlify(found["hash"]) if re.fullmatch(_HASH, found["hash"]) else b""
    body = strict_json.dumps(found["body"])
    return Entry(found["seq"], found["time"], found["type"], body, hashed)


def _header(text: str) -> tuple[int, str, str, int, str] | Fault:
    try:
        found = strict_json.loads(text)
        if "seq" in found:
            return Fault(Check.BROKEN_CHAIN, "an event stands where the game's header should")
        version = found.get("cardlog")
        if type(version) is int and version not in VERSIONS:
            return Fault(
                Check.UNSUPPORTED_FORMAT,
                f"this log is in format {version}; this cardlog reads up to {VERSIONS[-1]}",
                hint="A newer cardlog may be able to read it.",
            )
        if found.get("more") is True:
            del found["more"]
        _check_fields(found, _HEADER, "a header")
        if not re.fullmatch(f"[0-9a-f]{{{ID_LENGTH}}}", found["game"]):
            raise BadEventError(f"a game's id is {ID_LENGTH} hexadecimal digits")
        names.check_name(found["name"])
    except (BadEventError, InputError) as error:
        hint = "A .cardlog has one JSON object on each line. Export it again, and do not edit it."
        return Fault(Check.MALFORMED, error.message, hint=hint)
    if found["events"] > limits.MAX_EVENTS:
        return too_many_events().fault
    return found["cardlog"], found["game"], found["name"], found["events"], found["seal"]


def read_log_lines(rows: Sequence[FileLine]) -> Report:
    """The audit of one game's lines."""
    report = _read(rows)
    if fault := report.fault:
        row = next((text for number, text in rows if number == fault.line), "")
        if fault.rule in (Check.BROKEN_CHAIN, Check.MALFORMED) and not row.isascii():
            return attrs.evolve(report, fault=attrs.evolve(fault, hint=fault.hint or _REENCODED))
        return report
    people = report.game().state.people
    longest = max(len(by or "") for one in people.everyone for by in people.signatures(one))
    if longest > limits.MAX_NAME:
        message = f"a player's name has {longest:,} characters; the limit is {limits.MAX_NAME}"
        return Report(verdict="unreadable", fault=Fault(Check.TOO_LARGE, message))
    return report


def _read(rows: Sequence[FileLine]) -> Report:
    (first, text), *rest = [row for row in rows if row[1].strip(" \t`")] or [(1, "")]
    header = _header(text)
    if isinstance(header, Fault):
        broken = header.rule is Check.BROKEN_CHAIN
        fault = attrs.evolve(header, line=first)
        return Report(verdict="tampered" if broken else "unreadable", fault=fault)
    version, game, name, promised, seal = header
    last_line = rest[-1][0] if rest else first
    if rest and len(rest) <= promised and not _WHOLE.search(rest[-1][1]):
        try:
            _entry(rest[-1][1])
        except BadEventError:
            rest.pop()  # half a line is where the file was cut

    def ending(sound: Sequence[Entry]) -> Fault | None:
        if len(sound) < promised:
            message = f"the log is cut off: it has {len(sound):,} of its {promised:,} events"
            return Fault(Check.CUT_OFF, message, line=last_line, hint="Ask for the whole file.")
        if not sound or seal != _seal(sound[-1].hash, version, game, name, promised):
            return Fault(Check.BROKEN_CHAIN, "the header does not match the events", line=first)
        return None

    return check_log(
        game,
        name,
        _entries(rest),
        ending=ending,
        line_of=lambda seq: rest[seq - 1][0],
        old=version < 3,
    )
