"""What audited files tell a stored game: the command that takes them in."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

import attrs

from ...events import State, types
from ...events.chain.file_log import FileLog
from ...events.commands import Extend, Merge
from ...events.evolve import copied_note_id
from ...events.facts import AnyFact, Fact, Facts, alias, facts, nodes_apart, reach, shared_start
from ...events.lines import identities, line_ends, tips_by_key
from ...events.merge import stance
from ...events.names import is_provisional, provisional_id
from ...events.notes import NoteKey
from ...events.people import NOBODY, Author, Signature, signature_of
from ...events.positions import PositionIds
from ...events.results import players
from ...events.state import LineKey, LineState
from ...events.storage import StoredLog
from ...events.tree import ROOT
from ...events.upcast import is_old_news
from ..auditing.variations import OPENS_VARIATION

_OF_LINES = types.Reached | types.LetGo | types.Labelled


def own_continuation(ours: StoredLog, file: FileLog, you: Signature) -> Extend | None:
    """If the file is this very log with more of your own play, that is taken as it stands."""
    later = file.events[ours.head.seq :] if file.after(ours.head) else ()
    if all(isinstance(event, types.Signed | types.Aliased) for event in later):
        return None
    # Whoever wrote last here goes on writing, unless the next event says otherwise.
    writers = types.signers(later)
    if not isinstance(later[0], types.Signed):
        writers.add(ours.state.writer.signature)
    # Unsigned events go on only from unsigned play, which counts as yours.
    people = (ours.state.seen_by(you) if None in writers else file.state).people
    is_own = all(people.same(by, you) for by in writers) and _stands_on_own_line(file.state, you)
    return Extend(later) if is_own else None


def merge_of(
    ours: StoredLog, files: Sequence[FileLog], you: Signature, claimant: Signature = None
) -> tuple[Merge, bool]:
    """The merge that adds the files' facts, and whether between them they have all of ours too.

    A `claimant` is said to have played a record, whatever this copy has of it as nobody's.
    """
    state, times = ours.state, ours.times()
    files = [_as_known_here(file, state) for file in files]
    # Only the plays in which the logs may differ are listed, as a long game has very many.
    shared = [shared_start(ours.events, times, file.events, file.times()) for file in files]
    said = [
        facts(file.state, file.times(), nodes_apart(file.state, state, start))
        for file, start in zip(files, shared, strict=True)
    ]
    played = (play.position for one in said for play in one.of(types.Moved))
    nodes = {*PositionIds(state.tree).find(played).values()}
    known = facts(state, times, sorted(nodes - {ROOT}))
    told = Facts(
        fact
        for file, its in zip(files, said, strict=True)
        for fact in _told(file, its, ours, known, you, claimant)
    )
    new = told - known
    is_ahead = bool(new) and all(file.identified for file in files)
    is_ahead = is_ahead and nodes.issuperset(nodes_apart(state, state, max(shared)))
    is_ahead = is_ahead and not _missed_by(files, known - told)
    moved = {fact.by.signature for fact in new.of(types.LeftOff)}

    def is_followed(file: FileLog) -> bool:
        """You go along with a copy that has simply been played on, on your line or this one."""
        line, people = file.state.lines[file.state.line], file.state.people
        played_on = is_ahead and any(people.same(by, line.owner.signature) for by in moved)
        played_on = played_on and _has_gone_on(file, ours)
        may_follow = _stands_on_own_line(file.state, you) or line.key == state.lines[state.line].key
        return (played_on or file.stands_where_saved) and may_follow

    stand = next((stance(file.state) for file in files if is_followed(file)), None)
    # Unsigned play that first comes once you have signed your own is not yours.
    is_foreign = None not in state.people and state.people.resolve(you) in players(state)
    if new and is_foreign and any(file.state.has_unsigned_play for file in files):
        new |= Facts([alias(NOBODY, None, 0)])
    return Merge(new, stand), is_ahead


def _as_known_here(file: FileLog, ours: State) -> FileLog:
    """A record that old releases stored as unsigned is stored as nobody's now."""
    theirs, here = (types.starter(state.start).signature for state in (file.state, ours))
    return file.signed_anew(theirs, here) if {theirs, here} == {None, NOBODY} else file


def _told(
    file: FileLog, told: Facts, ours: StoredLog, known: Facts, you: Signature, claimant: Signature
) -> Iterable[AnyFact]:
    if not file.identified:
        told = Facts(_Record(file.state, ours, you, claimant).facts(told))
    if not file.ordered:
        told = _as_latest_play(told, known, ours.state)
    if file.old and is_old_news(told - known, file.state, ours.state):
        return ()
    # Each copy decides for itself whose unsigned play is.
    return (fact for fact in told if not _claims_unsigned_play(fact.event))


def _claims_unsigned_play(event: types.Event) -> bool:
    return isinstance(event, types.Aliased) and signature_of(event.was, event.player_id) is None


def _has_gone_on(file: FileLog, ours: StoredLog) -> bool:
    """Whether a copy has been played on from where we stand, and has not just gone back."""
    copy = file.state
    here = copy.tree.find(ours.state.tree.moves(ours.state.cursor))
    if here is None or (here != copy.cursor and copy.tree.leads_to(copy.cursor, here)):
        return False
    return bool(file.after(ours.head)) or copy.tree.leads_to(here, copy.tip)


def _missed_by(files: Sequence[FileLog], lacks: Facts) -> bool:
    """Whether the copies lack any of these. A line's old end is no news if it has gone on."""
    reaches = lacks.of(types.Reached)
    if len(lacks) > len(reaches) + len(lacks.of(types.Counted)) + len(lacks.of(types.Aliased)):
        return True
    for file in files:
        reaches = list(_not_passed(reaches, file.state))
    return bool(reaches)


def _not_passed(reaches: list[Fact[types.Reached]], copy: State) -> Iterator[Fact[types.Reached]]:
    nodes = PositionIds(copy.tree).find(fact.position for fact in reaches)
    tips = tips_by_key([*line_ends(copy), *copy.let_go, *copy.out_of_view])
    for fact in reaches:
        node = nodes.get(fact.position, 0)
        if not any(copy.tree.leads_to(node, tip) for tip in tips.get(fact.line, ())):
            yield fact


def _stands_on_own_line(state: State, you: Signature) -> bool:
    owner = state.lines[state.line].owner
    return not owner.solver and state.seen_by(you).people.same(owner.signature, you)


class _Record:
    """A record has no ids, and may well repeat what is here under real ones.

    So its line says nothing of moves that are on a line of its player's here, or on any line if
    it names nobody.
    """

    def __init__(self, record: State, log: StoredLog, you: Signature, claimant: Signature) -> None:
        ours = log.state
        self._had = {(one.on, one.glyph) for one in log.events if isinstance(one, types.Glyphed)}
        self._record, self._ours, self._you, self._claimant = record, ours, you, claimant
        self._ids, self._our_ids = PositionIds(record.tree), PositionIds(ours.tree)
        self._nodes = {self._ids[node]: node for node in record.tree.nodes()}
        self._our_nodes = self._our_ids.find(self._nodes)
        self._on_lines_of, self._on_own_lines = _on_lines_of(ours), _on_lines_of(record)

    def facts(self, told: Facts) -> Iterator[AnyFact]:
        lines, plays = list(self._lines()), list(filter(self._is_new, told.of(types.Moved)))
        yield from (*lines, *plays, *self._notes())
        movers = {fact.by.signature for fact in (*lines, *plays)}
        for fact in told:
            if isinstance(fact.event, types.Glyphed):
                yield from self._glyph(fact.event, fact.by.signature)
            elif self._is_taken_as_told(fact, has_moved=fact.by.signature in movers):
                yield fact
        if self._claimant:
            yield from self._handed_over()

    def _is_taken_as_told(self, fact: AnyFact, has_moved: bool) -> bool:
        ours, by = self._ours, fact.by.signature
        match fact.event:
            # Unless it adds play of nobody's, it is someone's game with the names left out.
            case types.Helped() | types.LeftOff() | types.Counted() if by == NOBODY:
                return has_moved
            # A record has one name for a person who may have several signatures here.
            case types.Helped(on, help):
                return ours.help_with(self._our_nodes.get(on, 0), fact.by) not in (help, "hint")
            case types.LeftOff():
                return has_moved or not ours.tally(by).has_moved
            case types.Counted(takebacks, hints):
                return takebacks > ours.tally(by).takebacks or hints > ours.tally(by).hints
        return not isinstance(fact.event, types.Moved | _OF_LINES | types.Noted | types.Deleted)

    def _is_new(self, play: Fact[types.Moved]) -> bool:
        by, node = play.by.signature, self._our_nodes.get(play.position)
        if not node or self._ours.has_played(play.by, node):
            return not node
        is_on_own_line = self._nodes[play.position] in self._on_own_lines(by)
        return bool(self._claimant) or not (is_on_own_line and node in self._on_lines_of(by))

    def _lines(self) -> Iterator[AnyFact]:
        record, ours, owners = self._record, self._ours, self._ours.owners
        known_as = {
            (owners[name], ours.lines[name].owner.solver, label): ours.lines[name]
            for name, (_, label) in identities(ours).items()
        }
        labels = identities(record)
        for name, line in record.oldest_first.items():
            tip, label, by = self._ids[line.tip], labels[name].label, line.owner.signature
            if self._our_nodes.get(tip) in self._on_lines_of(by):
                continue
            own = known_as.get((ours.people.resolve(by), line.owner.solver, label))
            if own and self._carries_on(line, own):
                yield reach(own.key, tip)
            else:
                key = LineKey(line.owner, provisional_id(label))
                yield reach(key, tip)
                yield Fact(key.owner, types.Labelled(key.id, ROOT, 0, label))

    def _carries_on(self, line: LineState, own: LineState) -> bool:
        """Whether the record's line goes on from ours of that name, which is yours to change."""
        end, by = self._our_ids[own.tip], line.owner.signature
        goes_on = end == ROOT or self._record.tree.leads_to(self._nodes.get(end, 0), line.tip)
        return goes_on and (self._ours.may_change(by, self._you) or is_provisional(own.key.id))

    def _notes(self) -> Iterator[AnyFact]:
        for note in self._record.notes_in_view:
            on, id = self._ids[note.on], copied_note_id(self._record.tree, note.on, note.text)
            is_known = NoteKey(self._our_nodes.get(on, 0), id, None) in self._ours.notes
            keeps_id = note.id.endswith(OPENS_VARIATION) and not is_known
            yield Fact(Author(note.by), types.Noted(on, note.text, note.id if keeps_id else id))

    def _glyph(self, event: types.Glyphed, by: Signature) -> Iterator[AnyFact]:
        """It may be out of date. So it replaces only yours or nobody's, and only if it is new."""
        ours, node = self._ours, self._our_nodes.get(event.on, 0)
        version, was = ours.glyph_by(node, by)
        if (node, event.glyph) in self._had and (version or was or by == NOBODY):
            return
        if (version, was) == (0, None):
            yield Fact(Author(by), event)
        elif ours.may_change(by, self._you):
            yield Fact(Author(by), attrs.evolve(event, version=version + 1))

    def _handed_over(self) -> Iterator[AnyFact]:
        """The record's lines, notes and glyphs that are here as nobody's become the claimant's."""
        ours, record, by = self._ours, self._record, self._claimant
        in_record = {node: self._nodes.get(id, 1) for id, node in self._our_nodes.items()}
        for line in ours.lines.values():
            if line.owner.signature == NOBODY and line.tip in in_record:
                yield Fact(line.owner, types.LetGo(line.key.id, self._our_ids[line.tip]))
        for note in ours.all_notes:
            there = record.notes_by_node.get(in_record.get(note.on, 0), ())
            is_in_it = note.version or any(one.text == note.text for one in there)
            if note.by == NOBODY and there and is_in_it and not is_provisional(note.id):
                on, id = self._our_ids[note.on], note.key.id
                yield Fact(Author(by), types.Noted(on, note.text, id, note.time, note.version))
                yield Fact(Author(NOBODY), types.Deleted(on, id, revision=note.revision))
        for node in ours.glyphs:
            version, glyph = ours.glyph_by(node, NOBODY)
            if glyph and in_record.get(node) in record.glyphs:
                yield Fact(Author(NOBODY), types.Glyphed(self._our_ids[node], None, version + 1))


def _on_lines_of(state: State) -> Callable[[Signature], set[int]]:
    """Gives the nodes on a person's lines, or for nobody, on anyone's."""
    tips, resolve = defaultdict[Signature, list[int]](list), state.people.resolve
    for key, tip in (*line_ends(state), *state.out_of_view):
        for person in {resolve(key.owner.signature), NOBODY, None}:
            tips[person].append(tip)
    return cache(lambda by: state.tree.on_the_way(tips[resolve(by) if by else None]))


def _as_latest_play(told: Facts, known: Facts, ours: State) -> Facts:
    """With no order of play given, moves that are news are taken to be their player's latest."""
    played = {fact.key for fact in known.of(types.Moved)}
    moved = {fact.by.signature for fact in told.of(types.Moved) if fact.key not in played}
    latest = (
        Fact(fact.by, types.LeftOff(fact.position, ours.tally(fact.by.signature).turn + 1))
        for fact in told.of(types.LeftOff)
        if fact.by.signature in moved and fact.event.turn
    )
    others = (
        fact for fact in told if not isinstance(fact.event, types.LeftOff) or not fact.event.turn
    )
    return Facts((*others, *latest))
