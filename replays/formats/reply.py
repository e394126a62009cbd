"""A reply: one line and its sender's notes, as a text record that names the game it belongs to."""

import re
from collections.abc import Iterator, Sequence

import attrs

from ...engine import CardlogError, Move
from ...events import Branched, Deleted, Edited, Event, Moved, Noted, Renamed, Signed, State, evolve
from ...events.fold import fold
from ...events.names import check_name, name_by_author
from ...events.state import MAIN, NoteState
from ...events.storage.codec import decode, encode
from ...events.storage.file_log import FileLog
from ...events.storage.hash_chain import ID_LENGTH, UNKNOWN_TIME, genesis, seal
from ...events.tree import ROOT, Author
from ...events.types import Help
from ..auditing.report import Report, with_history
from ..game import Game, Position
from ..read_options import ReadOptions
from . import formats, writers
from .parsing import notes
from .parsing.headers import header
from .parsing.interface import MAX_TEXT_BYTES, FileLine, Format, Writer, after_the_first, malformed
from .parsing.reply_details import Details, check_of, layout_of, pack, unpack, unwrap

_HELPS: tuple[Help | None, ...] = (None, "hint", "solver")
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
    depths = {node: at for at, node in enumerate(nodes)}
    own = [n for node in nodes for n in state.notes_by_node.get(node, ()) if n.by == sender]
    plays = [tree.play(node, None if line.owner.solver else line.owner) for node in nodes[1:]]
    authors = list(dict.fromkeys([line.owner, *(author for author, _ in plays)]))

    record = _record(game, sender, end.moves, [(depths[note.on], note.text) for note in own])
    top = f"Game: {game.id}\nLine: {notes.write_header(line.label)}\n"
    text = writers()["text"].write(record)
    details = Details(
        layout=layout_of(top + text),
        check=check_of(top + text),
        line=line.id,
        starter=game.start.player,
        authors=tuple(authors),
        plays=tuple(
            6 * authors.index(author) + 2 * _HELPS.index(moved.help) + moved.auto
            for author, moved in plays
        ),
        renames=tuple(
            (depths[naming.on], naming.version, naming.label)
            for naming in sorted(state.namings, key=state.namings.__getitem__)
            if naming.id == line.id and naming.on in depths
        ),
        notes=tuple(_described(note, record.seek(depths[note.on])) for note in own),
        deleted=tuple(
            (depths[on], id)
            for on, id in sorted(state.notes)
            if on in depths and not state.notes[on, id]
        ),
    )
    return f"{top}Details: {pack(details)}\n{text}"


def _record(
    game: Game, sender: str | None, moves: list[Move], texts: list[tuple[int, str]]
) -> Position:
    """The end of a game of just these moves and notes."""
    start = attrs.evolve(game.start, player=sender, date=None)
    noted = [Noted(ROOT + at, text) for at, text in dict.fromkeys(texts)]
    return Game(FileLog.of([start, *map(Moved, moves), *noted])).position()


def _described(note: NoteState, there: Position) -> tuple[int, int, str, int | None, int]:
    return there.at, there.notes.index(note.text), note.id, note.time, note.version


def _read(rows: Sequence[FileLine], options: ReadOptions) -> Report:
    rows, details, warnings = _as_written(rows)
    named: dict[str, str] = {}
    record = []
    for number, text in rows:
        key, value = header(text) or ("", "")
        is_ours = key in ("game", "line") and key not in named
        if is_ours:
            named[key] = notes.read_header(value)
        record.append((number, "" if is_ours else text))
    game, label = named.get("game", "").lower(), named.get("line") or MAIN
    if not re.fullmatch(_ID, game):
        hint = f"It begins with Game: and the game's id, of {ID_LENGTH} hexadecimal digits."
        raise malformed("this reply does not say which game it is for", rows[0][0], hint=hint)

    report = formats()["text"].read(record, options)
    report = attrs.evolve(report, warnings=(*report.warnings, *warnings))
    if report.fault:
        return report
    end = report.game().position()
    # Moves that were added by hand are the sender's, and their line is known only by its name.
    details = details if details and len(details.plays) == end.at else None
    try:
        check_name(label)
        events = [decode(*encode(each)) for each in _events(end, label, details or _assumed(end))]
        state, entries = fold(events), seal(genesis(game), events, UNKNOWN_TIME)
    except (CardlogError, LookupError) as error:
        why = error.message if isinstance(error, CardlogError) else "it does not fit the moves"
        raise malformed(f"this reply's Line: or Details: is wrong: {why}", rows[0][0]) from None
    log = FileLog(game, end.game.name, tuple(events), state, entries, identified=bool(details))
    return attrs.evolve(with_history(report, state), lines=1, make=lambda: log)


def _as_written(rows: Sequence[FileLine]) -> tuple[Sequence[FileLine], Details | None, list[str]]:
    """The reply's lines without any wrapping, and its details, if those still describe it."""
    text = "\n".join(line for _, line in rows)
    top = _TOP.search(text)
    found = _DETAILS.search(text, top.end()) if top else None
    if not (top and found):
        return rows, None, []
    details, first = unpack("".join(found[1].split())), rows[0][0]
    before, after = text[: found.start()], text[found.end() :]
    if details and (restored := unwrap(before[top.start() :] + after, details)):
        written, rest = restored
        first += text.count("\n", 0, top.start()) + 1  # as if Details: still had its line
        return list(enumerate((written + rest.lstrip()).split("\n"), first)), details, []
    kept = before + "\n" * found[0].count("\n") + after
    warning = "the reply was changed or cut short after it was written, so it is taken as it reads"
    return list(enumerate(kept.split("\n"), first)), None, [warning]


def _assumed(end: Position) -> Details:
    """For a reply with no details: all of it is its `Player:`'s."""
    player = end.game.start.player
    return Details(
        layout="", check=0, line="", starter=player, authors=((player, False),), plays=(0,) * end.at
    )


def _events(end: Position, label: str, details: Details) -> Iterator[Event]:
    """The log of a copy that has only this line."""
    start, sender = attrs.evolve(end.game.start, player=details.starter), end.game.start.player
    state: State = evolve(None, start)
    yield start

    def say(event: Event, author: Author | None = None) -> Iterator[Event]:
        nonlocal state
        if author and author != state.writer:
            yield from say(Signed(*author))
        state = evolve(state, event)
        yield event

    authors, main = [Author(*author) for author in details.authors], state.lines[MAIN]
    if (details.line or label, authors[0]) not in ((main.id, main.owner), (MAIN, main.owner)):
        name = name_by_author(label, authors[0].name, state.owners)
        yield from say(Branched(name, ROOT, details.line or label, label), authors[0])
    nodes = [ROOT]
    for move, play in zip(end.moves, details.plays, strict=True):
        yield from say(Moved(move, bool(play % 2), _HELPS[play // 2 % 3]), authors[play // 6])
        nodes.append(state.cursor)
    for at, version, named in details.renames:
        others = {name: by for name, by in state.owners.items() if name != state.line}
        name = name_by_author(named, authors[0].name, others)
        yield from say(Renamed(state.line, name, named, nodes[at], version))
    texts = [step.notes for step in end.steps()]
    described = {(at, index) for at, index, *_ in details.notes}
    for at, index, id, time, version in details.notes:
        yield from say(Noted(nodes[at], texts[at][index], id, time), Author(sender))
        if version:
            yield from say(Edited(nodes[at], id, texts[at][index], version))
    for at, there in enumerate(texts):
        for index, text in enumerate(there):
            if (at, index) not in described:
                yield from say(Noted(nodes[at], text), Author(sender))
    for at, id in details.deleted:
        yield from say(Deleted(nodes[at], id))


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
        writer=Writer(write=write, order=60),
        max_bytes=MAX_TEXT_BYTES,
    ),
)
