"""A reply: one line and its sender's notes, as a text record that names the game it belongs to."""

import re
from collections.abc import Iterator, Sequence

import attrs

from ...engine import CardlogError, Move
from ...engine.wording import quote
from ...events import (
    Moved,
    Noted,
)
from ...events.fold import fold
from ...events.names import check_name
from ...events.state import MAIN
from ...events.storage.codec import decode, encode
from ...events.storage.file_log import FileLog
from ...events.storage.hash_chain import ID_LENGTH, UNKNOWN_TIME, genesis, seal
from ...events.tree import ROOT
from ..auditing.report import Report, with_history
from ..game import Game, Position
from ..read_options import ReadOptions
from . import formats, writers
from .parsing import notes
from .parsing.headers import header
from .parsing.interface import MAX_TEXT_BYTES, FileLine, Format, Writer, after_the_first, malformed
from .parsing.reply_details import (
    HELPS,
    Details,
    check_moves,
    check_of,
    layout_of,
    pack,
    unpack,
    unwrap,
)
from .parsing.reply_log import fit_details, reply_events

_ID = f"[0-9a-f]{{{ID_LENGTH}}}"
_GAME = re.compile(rf"\s*game\s*:\s*({_ID})(?!\w)", re.I)


def _loosely(word: str) -> str:
    """A word, which wrapping may have broken anywhere."""
    return r"\s*".join(word) + r"\s*"


_TOP = re.compile(rf"{_loosely('Game:')}(?:[0-9a-f]\s*){{{ID_LENGTH}}}{_loosely('Line:')}")
_DETAILS = re.compile(rf"{_loosely('Details:')}([A-Za-z0-9+/\s]*)\.")


def write(position: Position) -> str:
    """The whole of the position's line, with the sender's own notes."""
    game, end = position.game, position.seek(position.length)
    state, tree = game.state, game.state.tree
    line, nodes = state.lines[end.line], [ROOT, *tree.path(end.node)]
    sender = game.player if game.stored else line.owner.name
    tally = state.results.tally(sender)
    depths = {node: at for at, node in enumerate(nodes)}
    own = [n for node in nodes for n in state.notes_by_node.get(node, ()) if n.by == sender]
    plays = [tree.play(node, line.owner) for node in nodes[1:]]
    authors = list(dict.fromkeys([line.owner, *(author for author, _ in plays)]))

    record = _record(game, sender, end.moves, [(depths[note.on], note.text) for note in own])
    top = f"Game: {game.id}\nLine: {notes.write_header(line.label)}\n"
    text = writers()["text"].write(record)
    details = Details(
        layout=layout_of(top + text),
        check=check_of(top + text),
        moves=check_moves(end.moves),
        line=line.id,
        starter=game.start.player,
        authors=tuple(authors),
        plays=tuple(
            6 * authors.index(author) + 2 * HELPS.index(moved.help) + moved.auto
            for author, moved in plays
        ),
        renames=tuple(
            (depths[naming.on], naming.version, naming.label)
            for naming in sorted(state.namings, key=state.namings.__getitem__)
            if naming.id == line.id and naming.on in depths
        ),
        notes=tuple((depths[n.on], check_of(n.text), n.id, n.time, n.version) for n in own),
        tally=(tally.takebacks, tally.hints, tally.resigned),
        deleted=tuple(
            (depths[on], id)
            for on, id in sorted(state.notes)
            if on in depths and not state.notes[on, id]
        ),
    )
    return f"{top}Details: {pack(details)}\n{text}"


def _caveats(position: Position) -> Iterator[str]:
    """That it holds one line and one person's notes is its purpose, and needs no warning."""
    if date := position.game.start.date:
        yield f"this format leaves out the date {quote(date)}; `format=log` keeps everything"


def _record(
    game: Game, sender: str | None, moves: list[Move], texts: list[tuple[int, str]]
) -> Position:
    """The end of a game of just these moves and notes."""
    start = attrs.evolve(game.start, player=sender, date=None)
    noted = [Noted(ROOT + at, text) for at, text in dict.fromkeys(texts)]
    return Game(FileLog.of([start, *map(Moved, moves), *noted])).position()


def _read(rows: Sequence[FileLine], options: ReadOptions) -> Report:
    rows, details, warnings = _as_written(rows)
    named: dict[str, str] = {}
    record = []
    for number, text in rows:
        key, value = header(text) or ("", "")
        is_ours = key in ("game", "line", "details") and key not in named
        if is_ours:
            named[key] = notes.read_header(value)
        record.append((number, "" if is_ours else text))
    game, label = named.get("game", "").lower(), named.get("line") or MAIN
    if "details" in named:
        warnings = ["the reply's Details: is damaged, so all of it is taken as its Player:'s"]
    if details and warnings and not re.fullmatch(_ID, game):
        hint = "Either one can be undone, but not both. Ask for it again."
        raise malformed("this reply was both wrapped and changed", rows[0][0], hint=hint)
    if not re.fullmatch(_ID, game):
        hint = f"It begins with Game: and the game's id, of {ID_LENGTH} hexadecimal digits."
        raise malformed("this reply does not say which game it is for", rows[0][0], hint=hint)

    report = formats()["text"].read(record, options)
    report = attrs.evolve(report, warnings=(*report.warnings, *warnings))
    if report.fault:
        return report
    end = report.game().position()
    details = details and fit_details(details, end)
    try:
        check_name(label)
        events = [decode(*encode(each)) for each in reply_events(end, label, details)]
        state, entries = fold(events), seal(genesis(game), events, UNKNOWN_TIME)
    except (CardlogError, LookupError) as error:
        why = error.message if isinstance(error, CardlogError) else "it does not fit the moves"
        raise malformed(f"this reply's Line: or Details: is wrong: {why}", rows[0][0]) from None
    log = FileLog(game, end.game.name, tuple(events), state, entries, identified=bool(details))
    return attrs.evolve(with_history(report, state), lines=1, make=lambda: log)


def _as_written(rows: Sequence[FileLine]) -> tuple[Sequence[FileLine], Details | None, list[str]]:
    """The reply's lines without any wrapping, and its details, and any warning."""
    text = "\n".join(line for _, line in rows)
    top = _TOP.search(text)
    found = _DETAILS.search(text, top.end()) if top else None
    # A line's name has no colon, so after one this is not the header but something in a note.
    if not (top and found) or ":" in text[top.end() : found.start()]:
        return rows, None, []
    details, first = unpack("".join(found[1].split())), rows[0][0]
    before, after = text[: found.start()], text[found.end() :]
    if details and (restored := unwrap(before[top.start() :] + after, details)):
        written, rest = restored
        first += text.count("\n", 0, top.start()) + 1  # as if Details: still had its line
        return list(enumerate((written + rest.lstrip()).split("\n"), first)), details, []
    kept = before + "\n" * found[0].count("\n") + after
    warning = "the reply was changed or cut short after it was written, so it is taken as it reads"
    return list(enumerate(kept.split("\n"), first)), details, [warning]


def _recognises(head: Sequence[str]) -> bool:
    """Only what stands above the first note counts, as a note may quote anything."""
    text = "\n".join(head).partition("{")[0]
    return bool(_TOP.search(text) or any(map(_GAME.match, text.split("\n"))))


FORMATS = (
    Format(
        name="reply",
        order=5,
        sealed=True,
        recognises=_recognises,
        starts_game=after_the_first(_GAME.match),
        read=_read,
        writer=Writer(write=write, order=60, caveats=_caveats),
        max_bytes=MAX_TEXT_BYTES,
    ),
)
