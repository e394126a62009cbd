"""From a reply's record and its details to the log of a copy that has only that line."""

from collections.abc import Iterator

import attrs

from ....engine import CardlogError, Move
from ....engine.wording import quote
from ....events import (
    Branched,
    Counted,
    Deleted,
    Edited,
    Event,
    Moved,
    Noted,
    Renamed,
    Resigned,
    Signed,
    State,
    evolve,
)
from ....events.fold import fold
from ....events.identities import make_id, provisional
from ....events.names import check_name, name_by_author
from ....events.state import MAIN
from ....events.storage.codec import decode, encode
from ....events.storage.file_log import FileLog
from ....events.storage.hash_chain import UNKNOWN_TIME, genesis, seal
from ....events.tree import ROOT, Author
from ...auditing.report import Report, with_history
from ...games.game import Game, Position
from .. import headers, writers
from ..format import malformed
from .reply_details import (
    HELPS,
    Details,
    check_moves,
    check_of,
    layout_of,
    pack,
)


def write_reply(position: Position) -> str:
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
    top = f"Game: {game.id}\nLine: {headers.write_header(line.label)}\n"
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


def reply_caveats(position: Position) -> Iterator[str]:
    """That it holds one line and one person's notes is its purpose, and needs no warning."""
    if date := position.game.start.date:
        yield f"this format leaves out the date {quote(date)}; the log format keeps everything"


def _record(
    game: Game, sender: str | None, moves: list[Move], texts: list[tuple[int, str]]
) -> Position:
    """The end of a game of just these moves and notes."""
    start = attrs.evolve(game.start, player=sender, date=None)
    noted = [Noted(ROOT + at, text) for at, text in dict.fromkeys(texts)]
    return Game(FileLog.of([start, *map(Moved, moves), *noted])).position()


def as_reply(report: Report, game: str, label: str, details: Details | None, line: int) -> Report:
    """The report on a sound record, as a copy of `game` with one line. It starts at `line`."""
    end = report.game().position()
    details = details and fit_details(details, end)
    try:
        check_name(label)
        events = [decode(*encode(each)) for each in reply_events(end, label, details)]
        state, entries = fold(events), seal(genesis(game), events, UNKNOWN_TIME)
    except (CardlogError, LookupError) as error:
        why = error.message if isinstance(error, CardlogError) else "it does not fit the moves"
        raise malformed(f"this reply's Line: or Details: is wrong: {why}", line) from None
    log = FileLog(game, end.game.name, tuple(events), state, entries, identified=bool(details))
    return attrs.evolve(with_history(report, state), lines=1, make=lambda: log)


def fit_details(details: Details, end: Position) -> Details | None:
    """The details, as far as they still describe moves that may have been cut or added to."""
    written, sender = len(details.plays), (end.game.start.player, False)
    if end.at >= written and check_moves(end.moves[:written]) != details.moves:
        return None
    if end.at > written and details.authors[:1] != (sender,):
        return None
    return attrs.evolve(
        details,
        plays=(*details.plays, *[0] * end.at)[: end.at],
        renames=tuple(one for one in details.renames if one[0] <= end.at),
        deleted=tuple(one for one in details.deleted if one[0] <= end.at),
    )


def _assumed(end: Position) -> Details:
    """For a reply with no details: all of it is its `Player:`'s."""
    player = end.game.start.player
    return Details(
        layout="",
        check=0,
        moves=0,
        line="",
        starter=player,
        authors=((player, False),),
        plays=(0,) * end.at,
    )


def _identify_notes(
    step: Position, details: Details
) -> Iterator[tuple[str, list[tuple[str, int | None, int]]]]:
    """Each text at a position, with the id, time and version of every note that says it."""
    checks = list(map(check_of, step.notes))
    for index, (text, check) in enumerate(zip(step.notes, checks, strict=True)):
        alike = [one[2:] for one in details.notes if one[:2] == (step.at, check)]
        # Texts that differ only in white space share a check, so their order tells them apart.
        first = checks[:index].count(check)
        yield text, alike[first : first + 1] if check in checks[index + 1 :] else alike[first:]


def reply_events(end: Position, label: str, details: Details | None) -> Iterator[Event]:
    details = details or _assumed(end)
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
        id = details.line or provisional(make_id(end.board, label))
        yield from say(Branched(name, ROOT, id, label), authors[0])
    nodes = [ROOT]
    for move, play in zip(end.moves, details.plays, strict=True):
        yield from say(Moved(move, bool(play % 2), HELPS[play // 2 % 3]), authors[play // 6])
        nodes.append(state.cursor)
    for at, version, named in details.renames:
        others = {name: by for name, by in state.owners.items() if name != state.line}
        name = name_by_author(named, authors[0].name, others)
        yield from say(Renamed(state.line, name, named, nodes[at], version))
    for step in end.steps():
        for text, known in _identify_notes(step, details):
            for id, time, version in known:
                yield from say(Noted(nodes[step.at], text, id, time), Author(sender))
                if version:
                    yield from say(Edited(nodes[step.at], id, text, version))
            if not known:
                yield from say(Noted(nodes[step.at], text), Author(sender))
    for at, id in details.deleted:
        yield from say(Deleted(nodes[at], id))
    takebacks, hints, resigned = details.tally
    if takebacks or hints:
        yield from say(Counted(takebacks, hints), Author(sender))
    if resigned:
        yield from say(Resigned(), Author(sender))
