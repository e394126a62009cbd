"""A game as it goes out to others: with no text that its author has withdrawn or replaced."""

from collections.abc import Iterator

from ...events import Branched, Edited, Event, Forked, Labelled, Noted, Reached, Renamed, State
from ...events.facts import facts
from ...events.merge import log_of_facts, stance
from ...events.names import is_automatic
from ...events.storage import FileLog
from .game import Game, Position


def clean_copy(position: Position) -> Position:
    """The same position in a game that is fit to send.

    That is the game itself, unless its log holds such text. Then it is a log of the same facts.
    """
    game, state = position.game, position.game.state
    said = {text for event in game.events for text in _texts(event) if text}
    if all(map(is_automatic, said - _still_said(state))):
        return position
    times = game.times()
    events = log_of_facts(state.start, facts(state, times), stance(state))
    copy = Game(FileLog.written(game.id, game.name, events, times[0]))
    return copy.position(_same_line(position, copy), position.at)


def _texts(event: Event) -> Iterator[str | None]:
    match event:
        case Noted(text=text) | Edited(text=text) | Forked(kept=text) | Reached(line=text):
            yield text
        case Branched(line=name, label=label) | Renamed(name=name, label=label):
            yield from (name, label)
        case Labelled(label=label):
            yield label


def _still_said(state: State) -> set[str | None]:
    notes = {note.text for note in state.notes.values() if note}
    labels = {label for given in state.labels.values() for label in given.values()}
    return {*notes, *labels, *state.lines}


def _same_line(position: Position, copy: Game) -> str:
    """The copy's name for the position's line, which may be another."""
    own = position.game.state.lines[position.line]
    node = copy.state.tree.find(position.game.state.tree.moves(own.tip))
    through = [
        (line.key != own.key, line.born, name)
        for name, line in copy.state.lines.items()
        if node and copy.state.tree.leads_to(node, line.tip)
    ]
    return min(through)[-1]
