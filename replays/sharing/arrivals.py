"""What an audited file tells a stored game: the command that takes it in."""

from collections.abc import Iterator
from functools import cache, partial

import attrs

from ...events import Signed, State
from ...events.chain.file_log import FileLog
from ...events.commands import Extend, Merge
from ...events.evolve import copied_note_id
from ...events.facts import (
    DEAL,
    Fact,
    Facts,
    LastLine,
    LineLabel,
    LineReach,
    MoveMade,
    NoteText,
    Opinion,
    PositionId,
    Totals,
    facts,
)
from ...events.lines import identities, line_ends, position_ids, tips_by_key
from ...events.merge import stance
from ...events.names import is_provisional, provisional_id
from ...events.state import LineKey
from ...events.storage import StoredLog
from ...events.tree import ROOT, Author
from ...events.upcast import is_old_news


def own_continuation(ours: StoredLog, file: FileLog, you: str | None) -> Extend | None:
    """If the file is this very log with more of your own play, that is taken as it stands."""
    if not file.after(ours.head):
        return None
    later = file.events[ours.head.seq :]
    # Whoever wrote last here goes on writing, unless the next event says otherwise.
    writers = {event.by for event in later if isinstance(event, Signed)}
    writers |= set() if isinstance(later[0], Signed) else {ours.state.writer.name}
    is_own = writers == {you} and _stands_on_own_line(file.state, you)
    return Extend(later) if is_own else None


def merge_of(ours: StoredLog, file: FileLog, you: str | None) -> tuple[Merge | None, bool]:
    """The merge that adds a file's facts, if there is one, and whether it has all of ours too."""
    known, told = facts(ours.state, ours.times()), facts(file.state, file.times())
    if not file.identified:
        told = Facts(_as_a_record(told, file.state, ours.state, you))
    if not file.ordered:
        told = _as_latest_play(told, known, ours.state)
    new = told - known
    if file.old and is_old_news(new, file.state, ours.state):
        return None, False
    is_ahead = bool(new) and file.identified and not _missed_by(file.state, known - told)
    # You go along with a copy that has simply been played on, on your line or the one you are on.
    line, here = (state.lines[state.line] for state in (file.state, ours.state))
    played_on = is_ahead and any(fact.by == line.owner.name for fact in new.of(LastLine))
    may_follow = _stands_on_own_line(file.state, you) or line.key == here.key
    played_on &= bool(file.after(ours.head)) or _passes(file.state, ours.state)
    follow = (played_on or file.stands_where_saved) and may_follow
    return Merge(new, stance(file.state) if follow else None), is_ahead


def _passes(copy: State, ours: State) -> bool:
    """Whether the line that a copy stands on passes where we stand."""
    here = copy.tree.find(ours.tree.moves(ours.cursor))
    return here is not None and copy.tree.leads_to(here, copy.tip)


def _missed_by(copy: State, lacks: Facts) -> bool:
    """Whether a copy lacks any of these. Where a line once ended is no news if it has gone on."""
    nodes = {id: node for node, id in position_ids(copy.tree).items()}
    tips = tips_by_key([*line_ends(copy), *copy.let_go, *copy.out_of_view])

    def is_passed(fact: Fact) -> bool:
        if not isinstance(fact, LineReach) or fact.let_go or fact.on not in nodes:
            return isinstance(fact, Totals)
        return any(copy.tree.leads_to(nodes[fact.on], tip) for tip in tips.get(fact.line, ()))

    return not all(map(is_passed, lacks))


def _stands_on_own_line(state: State, you: str | None) -> bool:
    owner = state.lines[state.line].owner
    return not owner.solver and owner.name in (you, None)


def _as_a_record(told: Facts, record: State, ours: State, you: str | None) -> Iterator[Fact]:
    """A record has no ids, and may well repeat what is here under real ones.

    So its line says nothing of moves that are on a line of its player's here, or on any line if
    it names nobody.
    """
    ids, our_ids = position_ids(record.tree), position_ids(ours.tree)
    our_nodes = {id: node for node, id in our_ids.items()}
    held_by = cache(partial(_on_lines_of, ours))
    known_as = {
        (ours.lines[name].owner, label): ours.lines[name]
        for name, (_, label) in identities(ours).items()
    }
    nodes = {id: node for node, id in ids.items()}
    on_own_lines = cache(partial(_on_lines_of, record))

    def is_held(on: PositionId, player: str | None) -> bool:
        return our_nodes.get(on) in held_by(player)

    for name, (_, label) in sorted(
        identities(record).items(), key=lambda one: record.lines[one[0]].born
    ):
        line = record.lines[name]
        tip = ids[line.tip]
        if is_held(tip, line.owner.name):
            continue
        # It may carry on a line of that name, if the line is yours to change.
        own = known_as.get((line.owner, label))
        if (
            own
            and record.tree.leads_to(nodes.get(our_ids[own.tip], 0), line.tip)
            and (own.owner.name in (you, None) or is_provisional(own.id))
        ):
            yield LineReach(own.key, tip)
        else:
            key = LineKey(line.owner, provisional_id(label))
            yield from (LineReach(key, tip), LineLabel(key, DEAL, 0, label))
    for fact in told:
        match fact:
            case MoveMade(on=on, by=Author(by)) if is_held(on, by) and nodes[on] in on_own_lines(
                by
            ):
                pass
            case Opinion(on, by, glyph) if on in our_nodes:
                # A record speaks for its player, and you may have changed your own glyph in it.
                # Anyone else's may be out of date, so it counts only if they have given none.
                version, was = ours.glyph_by(our_nodes[on], by)
                if glyph != was and by in (you, None, record.start.player):
                    yield Opinion(on, by, glyph, version + 1)
                elif (version, was) == (0, None):
                    yield fact
            case LineReach() | LineLabel() | NoteText():
                pass
            case _:
                yield fact
    for notes in record.notes_by_node.values():
        for note in notes:
            id = copied_note_id(record.tree, note.on, note.text)
            yield NoteText(ids[note.on], id, note.by, note.text)


def _on_lines_of(state: State, player: str | None) -> set[int]:
    nodes = {ROOT}
    for key, tip in (*line_ends(state), *state.out_of_view):
        node = tip if player in (None, key.owner.name) else ROOT
        while node not in nodes:
            nodes.add(node)
            node = state.tree.parent(node)
    return nodes


def _as_latest_play(told: Facts, known: Facts, ours: State) -> Facts:
    """With no order of play given, moves that are news are taken to be their player's latest."""
    played = {fact.key for fact in known.of(MoveMade)}
    moved = {fact.by.name for fact in told.of(MoveMade) if fact.key not in played}
    latest = (
        attrs.evolve(fact, turn=ours.tally(fact.by).turn + 1)
        for fact in told.of(LastLine)
        if fact.by in moved and fact.turn
    )
    others = (fact for fact in told if not isinstance(fact, LastLine) or not fact.turn)
    return Facts((*others, *latest))
