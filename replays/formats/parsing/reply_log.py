"""From a reply's record and its details to the log of a copy that has only that line."""

from collections.abc import Iterator

import attrs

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
from ....events.identities import make_id, provisional
from ....events.names import name_by_author
from ....events.state import MAIN
from ....events.tree import ROOT, Author
from ...game import Position
from .reply_details import HELPS, Details, check_moves, check_of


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
