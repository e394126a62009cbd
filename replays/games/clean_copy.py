"""A game as it goes out to others: all of its facts or some, and no withdrawn text."""

from collections.abc import Iterable, Iterator

import attrs
from rpds import HashTrieMap

from ...engine import InputError
from ...events import (
    Branched,
    Edited,
    Event,
    Forked,
    Labelled,
    Noted,
    PromoteLine,
    Reached,
    Renamed,
    State,
    decide,
)
from ...events.chain.file_log import FileLog
from ...events.facts import (
    DEAL,
    Fact,
    Facts,
    LastLine,
    LineDeletion,
    LineLabel,
    LineReach,
    MoveMade,
    Totals,
    facts,
)
from ...events.fold import fold
from ...events.lines import ends_of, identities, line_named, position_ids
from ...events.merge import Stance, log_of_facts, stance
from ...events.names import MAIN, is_automatic
from ...events.state import Labels, LineKey
from ...events.tree import ROOT
from .game import Game, Position, present
from .past import PastLog, move_on_no_line


class SomeLines(Game):
    """A copy that has only some of a game's lines, and so numbers its positions differently."""


def clean_copy(position: Position) -> Position:
    """The same position in a game that is fit to send.

    That is the game itself, unless its log holds text that was withdrawn or replaced, or hides
    another's line. Then it is a new log of the same facts.
    """
    game, state = position.game, position.game.state
    said = {text for event in game.events for text in _texts(event) if text}
    if not state.hidden and all(map(is_automatic, said - _still_said(state))):
        return position
    is_promoted = MAIN in state.lines and identities(state)[MAIN].label != MAIN
    copy = _copy(game, facts(state, game.times()), stance(state), MAIN if is_promoted else None)
    return copy.position(_same_line(state, position.line, copy.state), position.at)


def past_to_send(position: Position) -> Position:
    """A position of a game's past, in a copy without the text that has since left the game.

    That text is left out, not withdrawn: it may be in view again, and in other copies.
    """
    game = position.game
    if not isinstance(game.log, PastLog):
        return position
    # In the middle of a merge, moves have come and their line has not.
    while stray := move_on_no_line(game.state):
        position = (game := game.as_of(stray - 1)).position()
    said = {text for event in game.events for text in _texts(event) if text}
    if all(map(is_automatic, said - _in_view_now(game))):
        return position
    state = _state_to_send(game)
    copy = _copy(game, facts(state, game.times()), stance(state), None)
    return copy.position(_same_line(state, position.line, copy.state), position.at)


def _in_view_now(past: Game) -> set[str]:
    (now := present(past)).refresh()
    said = ((line.name, line.label, *(text for _, text in line.notes)) for line in now.lines())
    return {text for texts in said for text in texts}


def _state_to_send(game: Game) -> State:
    state = game.state
    if not isinstance(game.log, PastLog):
        return state
    kept = _in_view_now(game)
    notes = {key: note for key, note in state.notes.items() if not note or note.text in kept}
    labels: dict[LineKey, Labels] = {
        line: HashTrieMap(
            {at: one for at, one in given.items() if not one or one in kept or is_automatic(one)}
        )
        for line, given in state.labels.items()
    }
    return attrs.evolve(state, notes=HashTrieMap(notes), labels=HashTrieMap(labels))


def only_lines(game: Game, lines: Iterable[str]) -> Game:
    """A copy with only these lines and what is said on them, the first as its trunk.

    Whoever played on them keeps their credit and counts, and the copy merges as any other does.
    """
    state, tree = _state_to_send(game), game.state.tree
    names = [line_named(state, line) for line in lines]
    if not names:
        raise InputError("no line was named", "Name the trunk first.")
    ids = position_ids(tree)
    ends = [end for name in names for end in ends_of(state, state.lines[name])]
    on_lines = {ids[node] for end in ends for node in (ROOT, *tree.path(end.tip))}
    known = [fact for fact in facts(state, game.times()) if getattr(fact, "on", DEAL) in on_lines]
    reaches = [LineReach(end.key, ids[end.tip]) for end in ends]
    keys, plays = {end.key for end in ends}, [fact for fact in known if isinstance(fact, MoveMade)]
    # Where someone last moved on a line that is left out, their last move on these stands in.
    depths = {id: tree.depth(node) for node, id in ids.items() if id in on_lines}
    guesses = [LastLine(p.by.name, p.on, 0, depths[p.on]) for p in plays if not p.by.solver]
    people = {guess.by for guess in guesses}
    totals = [
        Totals(by, state.tally(by).takebacks, state.tally(by).hints)
        for by in sorted(people, key=str)
    ]

    def belongs(fact: Fact) -> bool:
        if isinstance(fact, LineLabel):
            return fact.line in keys
        if isinstance(fact, LineReach | LineDeletion):
            return False
        return hasattr(fact, "on") or getattr(fact, "by", None) in people

    trunk = state.lines[names[0]]
    at_its_end = Stance(trunk.key, ids[trunk.tip], ids[trunk.tip])
    chosen = Facts((*reaches, *filter(belongs, known), *guesses, *totals))
    return SomeLines(_copy(game, chosen, at_its_end, names[0]).log)


def _copy(game: Game, known: Facts, stand: Stance, trunk: str | None) -> Game:
    events = log_of_facts(game.start, known, stand)
    if trunk:
        state = fold(events)
        events += decide(state, PromoteLine(_same_line(game.state, trunk, state)))
    return Game(FileLog.written(game.id, game.name, events, game.times()[0]))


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


def _same_line(state: State, name: str, copy: State) -> str:
    """The copy's name for a line, which may be another."""
    own = state.lines[name]
    node = copy.tree.find(state.tree.moves(own.tip))
    through = [
        (line.key != own.key, line.born, name)
        for name, line in copy.lines.items()
        if node and copy.tree.leads_to(node, line.tip)
    ]
    return min(through)[-1]
