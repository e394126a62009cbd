"""A game as it goes out to others: its moves, and of the rest only what its holder can see."""

from collections.abc import Iterable, Iterator

from ...engine import InputError
from ...engine.arguments import explains_arguments
from ...events import PromoteLine, State, decide, types
from ...events.chain.file_log import FileLog
from ...events.chain.hash_chain import UNKNOWN_TIME, seal
from ...events.facts import AnyFact, Fact, Facts, others, plays, reach, with_aliases
from ...events.fold import fold
from ...events.lines import ends_of, identities, is_automatic, labels_in_view, line_ends, line_named
from ...events.merge import Stance, log_of_facts, stance
from ...events.names import MAIN
from ...events.people import Author, id_in, in_order
from ...events.positions import PositionIds
from ...events.state import LineKey
from ...events.storage import StoredLog
from ...events.tree import ROOT
from .game import Game, Position, present, your_signature
from .past import PastLog, move_on_no_line


class SomeLines(Game):
    """A copy that has only some of a game's lines, and so numbers its positions differently."""


def clean_copy(position: Position) -> Position:
    """The same position in a game that is fit to send.

    That is the game itself, unless its log holds what the solver showed, or something that is
    no longer in view. Then it is a new log of its facts.
    """
    game, state = position.game, position.game.state
    if is_clean(game):
        claim = _claim(game)
        return _continued(game, claim).position(position.line, position.at) if claim else position
    is_promoted = MAIN in state.lines and identities(state)[MAIN].label != MAIN
    copy = _copy(game, outgoing(game), stance(state), MAIN if is_promoted else None)
    return copy.position(_same_line(state, position.line, copy.state), position.at)


def _claim(game: Game) -> tuple[types.Event, ...]:
    """Events that say that an old game's unsigned play is yours, or a friend would count it."""
    log, you = present(game).log, your_signature(game)
    if not (id_in(you) and isinstance(log, StoredLog) and log.has_own_unsigned_play):
        return ()
    return types.signing(Author(you)), types.Aliased(None, 0)


def _continued(game: Game, events: tuple[types.Event, ...]) -> Game:
    log, state = game.log, fold(events, game.state)
    entries = [*log.entries(), *seal(log.head, events, UNKNOWN_TIME)]
    return Game(FileLog(game.id, game.name, (*game.events, *events), state, entries))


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
    present(game).refresh()
    return clean_copy(position)


def is_clean(game: Game) -> bool:
    """Whether its own log may go out as it is."""
    state = game.state
    is_private = state.shown or state.hidden or remarks_out_of_view(state)
    return not is_private and not words_in(game) - words_in_view(present(game).state)


def words_in(game: Game) -> set[str]:
    """All that people have typed into a log, whatever became of it."""
    return {
        text for event in game.events for text in _texts(event) if text and not is_automatic(text)
    }


def words_in_view(state: State) -> set[str]:
    return {*(note.text for note in state.notes_in_view), *labels_in_view(state), *state.lines}


def _texts(event: types.Event) -> Iterator[str | None]:
    match event:
        case types.Noted(text=text) | types.Edited(text=text):
            yield text
        case types.Forked(kept=name) | types.Reached(line=name) | types.Labelled(label=name):
            yield name
        case types.Branched(line=name, label=label) | types.Renamed(name=name, label=label):
            yield from (name, label)


def is_remark(fact: AnyFact) -> bool:
    """Whether it says something of a position, rather than withdrawing it."""
    match fact.event:
        case types.Noted() | types.Glyphed(glyph=str()) | types.Marked(withdrawn=False):
            return True
    return False


def remarks_out_of_view(state: State) -> set[int]:
    """The nodes that have a note, a glyph or a mark, and that no line passes."""
    noted = (note.on for note in state.all_notes)
    nodes = {*noted, *filter(state.glyphs_on, state.glyphs), *(k.on for k in state.standing_marks)}
    return {node for node in nodes if not state.is_in_view(node)}


def outgoing(game: Game, nodes: Iterable[int] | None = None) -> Facts:
    """The facts that may go out, with the plays of these `nodes` or of all.

    What is out of view is left out, and not withdrawn, so it comes back with its line.
    """
    state, ids = game.state, PositionIds(game.state.tree)
    words, keys = words_in_view(present(game).state), {end.key for end in line_ends(state)}
    unseen = {ids[node] for node in remarks_out_of_view(state)}

    def may_go(fact: AnyFact) -> bool:
        match fact.event:
            case types.Labelled(id=id, label=label) if label and not is_automatic(label):
                return label in words and LineKey(fact.by, id) in keys
            case types.Noted(text=text) if text not in words:
                return False
        return not is_remark(fact) or fact.position not in unseen

    played = plays(state, game.times(), state.tree.nodes() if nodes is None else nodes, ids)
    return Facts(with_aliases(state, (*played, *filter(may_go, others(state, ids)))))


@explains_arguments
def only_lines(game: Game, lines: Iterable[str]) -> Game:
    """A copy with only these lines and what is said on them, the first as its trunk.

    Whoever played on them keeps their credit and counts, and the copy merges as any other does.
    """
    state, ids = game.state, PositionIds(game.state.tree)
    names = [line_named(state, line) for line in lines]
    if not names:
        raise InputError("no line was named", "Name the trunk first.")
    ends = [end for name in names for end in ends_of(state, state.lines[name])]
    nodes = sorted(state.tree.on_the_way(end.tip for end in ends))
    known, on_lines = outgoing(game, nodes[1:]), {ids[node] for node in nodes}
    keys = {end.key for end in ends}
    moves = known.of(types.Moved)
    people = {state.people.resolve(play.by.signature) for play in moves if not play.by.solver}

    def belongs(fact: AnyFact) -> bool:
        match fact.event:
            case types.Reached() | types.LetGo() | types.Discarded():
                return False
            case _ if not fact.positions <= on_lines:
                return False
            case types.Labelled(id=id):
                return (fact.by, id) in keys
        return hasattr(fact.event, "on") or state.people.resolve(fact.by.signature) in people

    trunk = state.lines[names[0]]
    reaches = [reach(end.key, ids[end.tip]) for end in ends]
    chosen = _with_credit(state, ids, [*reaches, *filter(belongs, known)], moves)
    at_its_end = Stance(trunk.key, ids[trunk.tip], ids[trunk.tip])
    return SomeLines(_copy(game, chosen, at_its_end, names[0]).log)


def only_facts(game: Game, wanted: Facts) -> Game:
    """A copy that says these facts, with the moves that lead to them on the beginnings of lines."""
    state, tree, ids = game.state, game.state.tree, PositionIds(game.state.tree)
    nodes = ids.find(wanted.positions)
    ends = wanted.ends(nodes)
    in_view, cut_off = list(line_ends(state)), {fact.line for fact in wanted.of(types.Discarded)}
    # A label goes out only with a line that bears it.
    labelled = {fact.line for fact in wanted.of(types.Labelled)} - {end.key for end in ends}
    ends += [end for end in in_view if end.key in labelled]
    shown = tree.on_the_way(end.tip for end in set(ends).intersection(in_view))
    held = tree.on_the_way(end.tip for end in ends)
    for node in sorted(nodes.values(), reverse=True):
        is_seen = state.is_in_view(node)
        if node not in (shown if is_seen else held) or not ends:
            lines = in_view if is_seen else state.out_of_view
            end = next(end for end in lines if tree.leads_to(node, end.tip))
            # Otherwise its beginning would be taken for that of the line which was deleted.
            ends.append(end := end if end.key in cut_off else end._replace(tip=node))
            held |= (way := tree.on_the_way([end.tip]))
            shown |= way if is_seen else set()
    held -= {ROOT, *(nodes[play.position] for play in wanted.of(types.Moved))}
    times = game.times()
    leading = [
        play
        for node in sorted(held)
        for play in plays(state, times, [node], ids)
        if play.by == tree.lead(node)
    ]
    nodes |= {ids[node]: node for node in held}
    moves = sorted((*leading, *wanted.of(types.Moved)), key=lambda play: nodes[play.position])
    reaches = [reach(end.key, ids[end.tip]) for end in ends]
    here = state.lines[state.line]
    stand = stance(state) if here.end in ends else Stance(ends[0].key, *[reaches[0].position] * 2)
    return _copy(game, _with_credit(state, ids, [*moves, *reaches, *wanted], moves), stand, None)


def _with_credit(
    state: State, ids: PositionIds, some: Iterable[AnyFact], moves: list[Fact[types.Moved]]
) -> Facts:
    """Some facts, and what keeps those who played its `moves` from seeming to have done better."""
    nodes = ids.find(play.position for play in moves)
    credit: list[AnyFact] = []
    for play in (play for play in moves if not play.by.solver):
        on = play.position
        # Where someone last moved on a line that is left out, their last move on these stands in.
        credit.append(Fact(play.by, types.LeftOff(on, 0)))
        if help := state.tallies[play.by.signature].helped.get(nodes[on]):
            credit.append(Fact(play.by, types.Helped(on, help)))
    people = {state.people.resolve(fact.by.signature) for fact in credit}
    for by in sorted(state.tallies, key=in_order):
        if state.people.resolve(by) in people:
            tally = state.tallies[by]
            credit.append(Fact(Author(by), types.Counted(tally.takebacks, tally.hints)))
    return Facts(with_aliases(state, (*some, *credit)))


def _copy(game: Game, known: Facts, stand: Stance, trunk: str | None) -> Game:
    sender = your_signature(game) if present(game).stored else game.state.writer.signature
    # Whoever has only passed a game on is not named in it.
    writer = Author(sender) if sender in game.state.people else None
    events = log_of_facts(game.start, known, stand, writer)
    events += _claim(game)
    if trunk:
        state = fold(events)
        events += decide(state, PromoteLine(_same_line(game.state, trunk, state)))
    return Game(FileLog.written(game.id, game.name, events, game.times()[0]))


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
