"""A reply as a copy of its game: the facts of one line, written out and read back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import attrs

from ....engine import CardlogError, Move
from ....engine.wording import quote
from ....events import Event, Moved, Noted, types
from ....events.chain.codec import decode, encode
from ....events.chain.file_log import FileLog
from ....events.evolve import copied_note_id
from ....events.facts import AnyFact, Fact, Facts, alias, reach
from ....events.lines import identities, is_automatic, labels_in_view
from ....events.merge import Stance, log_of_facts
from ....events.names import MAIN, check_name, check_player, is_provisional, provisional_id
from ....events.notes import EVERY_REVISION, NoteState
from ....events.people import NOBODY, Author, People, Signature, in_order, name_in
from ....events.positions import PositionId, PositionIds
from ....events.state import MAIN_ID, LineKey
from ....events.tree import ROOT
from ....events.types import started_by, starter
from ....events.upcast import line_id
from ...auditing.report import RecordError, Report, with_history
from ...games.game import Game, Position, your_signature
from .. import writers
from ..format import malformed
from ..headers import write_header
from ..writing import WriteRequest
from .reply_details import HELPS, Details, check_moves, check_of, layout_of, pack

# The version of the label that `Line:` gives. Any other outranks it, and `Details:` omits it.
_FROM_HEADER = -1


def _senders(position: Position) -> list[Signature]:
    """The signatures of whoever sends a line, the one that they are called by first."""
    game = position.game
    you = your_signature(game) if game.stored else game.state.lines[position.line].owner.signature
    people = (game.state if name_in(you) else game.state.seen_by(you)).people
    return list(dict.fromkeys([people.resolve(you), *sorted(people.signatures(you), key=in_order)]))


def senders_notes(position: Position) -> list[NoteState]:
    state, senders = position.game.state, _senders(position)
    own = (note for note in state.notes_in_view if note.by in senders)
    return [note for note in own if state.tree.leads_to(note.on, state.lines[position.line].tip)]


def write_reply(position: Position) -> str:
    """The whole of the position's line, with the sender's own notes."""
    game, end = position.game, position.seek(position.length)
    state, tree = game.state, game.state.tree
    line, nodes = state.lines[end.line], [ROOT, *tree.path(end.node)]
    senders, own = _senders(end), senders_notes(end)
    tallies = {by: state.tally_under(by) for by in senders}
    counts = [(by, one.takebacks, one.hints, one.resigned) for by, one in tallies.items()]
    depths, name = {node: at for at, node in enumerate(nodes)}, name_in(senders[0])
    plays = {node: state.play(node, line.owner) for node in nodes[1:]}
    authors = list(dict.fromkeys([line.owner, *(author for author, _ in plays.values())]))
    last = plays[end.node][0] if end.at else line.owner
    latest = state.tally_under(last.signature)
    is_latest = state.is_same(last, line.owner) and latest.left_off == line.tip and not last.solver
    first, known_as = starter(game.start).signature, identities(state)[end.line].label
    people = {*map(state.people.resolve, (first, senders[0], *(by.signature for by in authors)))}
    noted = sorted(
        (depths[key.on], key.id, senders.index(key.owner), state.notes[key])
        for key in state.notes
        if key.on in depths and key.owner in senders and not is_provisional(key.id)
    )

    def packed(node: int, author: Author, moved: Moved) -> int:
        help = None if author.solver else state.tallies[author.signature].helped.get(node)
        return 6 * authors.index(author) + 2 * HELPS.index(help) + moved.auto

    record = _record(game, name, end.moves, [(depths[note.on], note.text) for note in own])
    top = f"Game: {game.id}\nLine: {write_header(known_as)}\n"
    text, in_view = str(writers()["text"].write(WriteRequest(record)).data), labels_in_view(state)
    details = Details(
        layout=layout_of(top + text),
        check=check_of(top + text),
        moves=check_moves(end.moves),
        line=line.key.id,
        starter=first,
        authors=tuple(authors),
        plays=tuple(packed(node, *play) for node, play in plays.items()),
        labels=tuple(
            (depths[on], version, label)
            for (on, version), label in sorted(state.labels_of(line.key).standing.items())
            if on in depths and (line.key.id, label, version) != (MAIN_ID, MAIN, 0)
            if (on, version, label) != (ROOT, _FROM_HEADER, known_as)
            if label in in_view or is_automatic(label)
        ),
        notes=tuple((depths[n.on], check_of(n.text), n.key.id, n.time, n.version) for n in own),
        deleted=tuple((at, id) for at, id, _, note in noted if not note.texts),
        tally=counts[0][1:],
        turn=latest.turn if is_latest else 0,
        solvers=game.start.solver,
        senders=() if senders == [name] else tuple(counts),
        noted_by=tuple(senders.index(note.by) for note in own) if senders[1:] else (),
        tombstones=tuple(
            (at, id, one, by) for at, id, by, note in noted for one in note.tombstones
        ),
        aliases=tuple(
            (new, old, version)
            for (old, new), version in sorted(state.people.aliases.items(), key=str)
            if state.people.resolve(new) in people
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
    start = attrs.evolve(started_by(game.start, sender), date=None, solver=False)
    noted = [Noted(ROOT + at, text) for at, text in dict.fromkeys(texts)]
    return Game(FileLog.of([start, *map(Moved, moves), *noted])).position()


def as_reply(
    report: Report, game: str, label: str, details: Details | None, lineno: int, changed: bool
) -> Report:
    """The report on a sound record, as a copy of `game`. The reply begins at `lineno`."""
    end = report.game().position()
    try:
        check_name(label)
        sender = starter(end.game.start).signature
        if details and changed:
            details = _with_player_settled(details, report.player)
        fitted = details and _fitted(details, end)
        if details and not fitted and not _is_unaided_play_of(sender, details):
            raise without_credit("is of other moves", lineno)
        details = fitted
        reply = _Reply(end, label, details, changed)
        # Through the codec, which holds every value to its limits.
        events = [decode(*encode(event)) for event in reply.log()]
    except (CardlogError, LookupError) as error:
        why = error.message if isinstance(error, CardlogError) else "it does not fit the moves"
        raise malformed(f"this reply's Line: or Details: is wrong: {why}", lineno) from None
    log = attrs.evolve(
        FileLog.written(game, end.game.name, events, started=0),
        identified=bool(details),
        ordered=bool(details and details.turn is not None),
        old=bool(details and details.turn is None),
    )
    name, said = log.state.people.name(reply.senders[0]), report.player
    report = attrs.evolve(with_history(report, log.state), lines=1, player=name, content=log)
    if name == said:
        return report
    warning = f"its Details: say that {quote(name or '')} played, whatever its Player: says"
    return attrs.evolve(report, warnings=(*report.warnings, warning))


def without_credit(problem: str, lineno: int) -> RecordError:
    """To give all the moves to `Player:` might give them the solver's win, or a friend's."""
    return malformed(
        f"this reply's Details: {problem}, so it does not say who played what",
        lineno,
        hint="Ask for it again. Without its Details: line, every move would count as the sender's.",
    )


def _signatures(details: Details, player: Signature) -> list[Signature]:
    """The sender's. `player` is whom `Player:` names, where old releases left it at that."""
    return [by for by, *_ in details.senders] or [None if player == NOBODY else player]


def _is_unaided_play_of(player: Signature, details: Details) -> bool:
    own = _signatures(details, player)
    hints = details.tally[1] + sum(hints for _, _, hints, _ in details.senders)
    return all(by in own and not solver for by, solver in details.authors) and not hints


def _with_player_settled(details: Details, player: str | None) -> Details:
    """A name that was added to an unnamed player's reply signs its line."""
    owner, solver = details.authors[0]
    sender = _signatures(details, None)[0]
    if not player or solver or name_in(sender) or owner != sender:
        return details
    signed = ((player, False) if author == (owner, False) else author for author in details.authors)
    senders = ((player, *details.tally), *details.senders[1:])
    return attrs.evolve(details, authors=tuple(signed), senders=senders)


def _fitted(details: Details, end: Position) -> Details | None:
    """The details, as far as they still describe moves that may have been cut or added to."""
    written, own = len(details.plays), _signatures(details, starter(end.game.start).signature)
    if end.at >= written and check_moves(end.moves[:written]) != details.moves:
        return None
    if end.at > written and details.authors[0] not in [(by, False) for by in own]:
        return None
    return attrs.evolve(
        details,
        plays=(*details.plays, *[0] * end.at)[: end.at],
        labels=tuple(one for one in details.labels if one[0] <= end.at),
        deleted=tuple(one for one in details.deleted if one[0] <= end.at),
        tombstones=details.tombstones
        and tuple(one for one in details.tombstones if one[0] <= end.at),
        turn=details.turn if end.at == written else None,
    )


class _Reply:
    """The facts in a reply. With no details, all of it is taken as its `Player:`'s."""

    def __init__(self, end: Position, label: str, details: Details | None, changed: bool) -> None:
        self.end, self.label, self.is_identified = end, label, details is not None
        player = starter(end.game.start).signature
        self.details = details or Details(
            "", 0, 0, provisional_id(label), player, ((player, False),), (0,) * end.at
        )
        self.authors = [Author(*author) for author in self.details.authors]
        self.line = LineKey(self.authors[0], line_id(self.details.line))
        # Anyone can edit `Player:`, so in a changed reply it gives way to the line's owner.
        named = self.line.owner.signature if changed else player
        self.senders = _signatures(details, named) if details else [player]
        tree = end.game.state.tree
        self.nodes, ids = [ROOT, *tree.path(end.node)], PositionIds(tree)
        self.positions: list[PositionId] = [ids[node] for node in self.nodes]

    def log(self) -> tuple[Event, ...]:
        details, tip = self.details, self.positions[-1]
        aliases = [alias(*one) for one in details.aliases]
        named = (details.starter, *self.senders, *(author.signature for author in self.authors))
        for name in filter(None, (*named, *(by for one in details.aliases for by in one[:2]))):
            check_player(name)
        start = attrs.evolve(self.end.game.start, solver=details.solvers)
        start = started_by(start, details.starter)
        facts = Facts((*aliases, *self._plays(), *self._lines(), *self._notes(), *self._tallies()))
        return log_of_facts(start, facts, Stance(self.line, tip, tip), Author(self.senders[0]))

    def _plays(self) -> Iterator[AnyFact]:
        positions, details = self.positions, self.details
        for at, (move, play) in enumerate(zip(self.end.moves, details.plays, strict=True), 1):
            by, help = self.authors[play // 6], HELPS[play // 2 % 3]
            yield Fact(by, Moved(move, auto=bool(play % 2), on=positions[at - 1]))
            if help and not by.solver:
                yield Fact(by, types.Helped(positions[at], help))
            # Turn 0 is a guess, which stands only until that person's own order of play is known.
            if not by.solver:
                yield Fact(by, types.LeftOff(positions[at], 0))
        last = self.authors[details.plays[-1] // 6] if self.end.at else None
        if last and not last.solver and self._is_owner(last):
            turn = 1 if details.turn is None else details.turn
            yield Fact(last, types.LeftOff(positions[-1], turn))

    def _is_owner(self, author: Author) -> bool:
        owner = self.line.owner
        people = People().meeting(author.signature).meeting(owner.signature)
        for new, old, version in self.details.aliases:
            people = people.with_alias(old, new, version)
        return not owner.solver and people.same(author.signature, owner.signature)

    def _lines(self) -> Iterator[AnyFact]:
        if self.is_identified:
            first = Author(self.details.starter, self.details.solvers)
            yield reach(LineKey(first, MAIN_ID), ROOT)
        yield reach(self.line, self.positions[-1])
        for at, version, label in (*self.details.labels, (0, _FROM_HEADER, self.label)):
            labelled = types.Labelled(self.line.id, self.positions[at], version, label)
            yield Fact(self.line.owner, labelled)

    def _notes(self) -> Iterator[AnyFact]:
        details, state = self.details, self.end.game.state
        described = defaultdict[tuple[int, int], list[tuple[str, Signature, int, int]]](list)
        signers = details.noted_by or [0] * len(details.notes)
        for (at, check, id, time, version), by in zip(details.notes, signers, strict=False):
            described[at, check].append((id, self.senders[by], version, time or 0))
        for at, node in enumerate(self.nodes):
            texts = [note.text for note in state.notes_by_node.get(node, ())]
            # Texts that differ only in white space share a check, so their order tells them apart.
            last = {check_of(text): text for text in texts}
            for text in texts:
                alike = described[at, check_of(text)]
                own = alike[:] if last[check_of(text)] == text else alike[:1]
                del alike[:1]
                copied = copied_note_id(state.tree, node, text), self.senders[0], 0, 0
                for id, signer, version, time in own or [copied]:
                    yield Fact(Author(signer), Noted(self.positions[at], text, id, time, version))
        for at, id, revision, by in self._tombstones():
            tombstone = types.Deleted(self.positions[at], id, revision=revision)
            yield Fact(Author(self.senders[by]), tombstone)

    def _tombstones(self) -> Iterable[tuple[int, str, str, int]]:
        details = self.details
        if details.tombstones is not None:
            return details.tombstones
        edited = ((at, id, version) for at, _, id, _, version in details.notes if at <= self.end.at)
        return [
            *((at, id, EVERY_REVISION, 0) for at, id in details.deleted),
            *((at, id, str(version - 1), 0) for at, id, version in edited if version),
        ]

    def _tallies(self) -> Iterator[AnyFact]:
        each = self.details.senders or [(self.senders[0], *self.details.tally)]
        for by, takebacks, hints, resigned in each:
            yield Fact(Author(by), types.Counted(takebacks, hints))
            if resigned:
                yield Fact(Author(by), types.Resigned())
        for id in self.details.takebacks:
            yield Fact(Author(self.senders[0]), types.TookBack(id))
