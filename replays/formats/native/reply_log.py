"""A reply as a copy of its game: the facts of one line, written out and read back."""

from collections import defaultdict
from collections.abc import Iterator

import attrs

from ....engine import CardlogError, Move
from ....engine.wording import quote
from ....events import Event, Moved, Noted
from ....events.chain.codec import decode, encode
from ....events.chain.file_log import FileLog
from ....events.evolve import copied_note_id
from ....events.facts import (
    DEAL,
    Fact,
    Facts,
    HadHelp,
    LastLine,
    LineLabel,
    LineReach,
    MoveMade,
    NoteText,
    PositionId,
    Resignation,
    Totals,
)
from ....events.lines import identities, position_ids
from ....events.merge import Stance, log_of_facts
from ....events.names import MAIN, check_name, check_player, is_provisional, provisional_id
from ....events.state import MAIN_ID, LineKey
from ....events.tree import ROOT, Author
from ....events.upcast import line_id
from ...auditing.report import RecordError, Report, with_history
from ...games.game import Game, Position
from .. import writers
from ..format import malformed
from ..headers import write_header
from .reply_details import HELPS, Details, check_moves, check_of, layout_of, pack

# The version of the label that `Line:` gives. Any other outranks it, and `Details:` omits it.
_FROM_HEADER = -1


def write_reply(position: Position) -> str:
    """The whole of the position's line, with the sender's own notes."""
    game, end = position.game, position.seek(position.length)
    state, tree = game.state, game.state.tree
    line, nodes = state.lines[end.line], [ROOT, *tree.path(end.node)]
    sender = game.player if game.stored else line.owner.name
    tally, owners = state.tally(sender), state.tally(line.owner.name)
    depths = {node: at for at, node in enumerate(nodes)}
    own = [n for node in nodes for n in state.notes_by_node.get(node, ()) if n.by == sender]
    plays = {node: tree.play(node, line.owner) for node in nodes[1:]}
    authors = list(dict.fromkeys([line.owner, *(author for author, _ in plays.values())]))

    def packed(node: int, author: Author, moved: Moved) -> int:
        help = None if author.solver else state.tally(author.name).helped.get(node)
        return 6 * authors.index(author) + 2 * HELPS.index(help) + moved.auto

    record = _record(game, sender, end.moves, [(depths[note.on], note.text) for note in own])
    known_as = identities(state)[end.line].label
    top = f"Game: {game.id}\nLine: {write_header(known_as)}\n"
    text = writers()["text"].write(record)
    details = Details(
        layout=layout_of(top + text),
        check=check_of(top + text),
        moves=check_moves(end.moves),
        line=line.id,
        starter=game.start.player,
        authors=tuple(authors),
        plays=tuple(packed(node, *play) for node, play in plays.items()),
        labels=tuple(
            (depths[on], version, label)
            for (on, version), label in sorted(state.labels.get(line.key, {}).items())
            if label and on in depths and (line.id, label, version) != (MAIN_ID, MAIN, 0)
            if (on, version, label) != (ROOT, _FROM_HEADER, known_as)
        ),
        notes=tuple((depths[n.on], check_of(n.text), n.id, n.time, n.version) for n in own),
        deleted=tuple(
            sorted(
                (depths[key.on], key.id)
                for key, note in state.notes.items()
                if key.on in depths and key.owner == sender and not (note or is_provisional(key.id))
            )
        ),
        tally=(tally.takebacks, tally.hints, tally.resigned),
        turn=owners.turn if owners.left_off == line.tip and not line.owner.solver else 0,
        solvers=game.start.solver,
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
    start = attrs.evolve(game.start, player=sender, date=None, solver=False)
    noted = [Noted(ROOT + at, text) for at, text in dict.fromkeys(texts)]
    return Game(FileLog.of([start, *map(Moved, moves), *noted])).position()


def as_reply(
    report: Report, game: str, label: str, details: Details | None, lineno: int, changed: bool
) -> Report:
    """The report on a sound record, as a copy of `game`. The reply begins at the file's `line`."""
    end = report.game().position()
    try:
        check_name(label)
        if details and changed:
            details = _with_player_settled(details, report.player)
        fitted = details and _fitted(details, end)
        if details and not fitted and not _is_unaided_play_of(report.player, details):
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
    report = attrs.evolve(with_history(report, log.state), lines=1, content=log)
    if reply.sender == report.player:
        return report
    warning = f"its Details: say that {quote(reply.sender or '')} played, whatever its Player: says"
    return attrs.evolve(report, player=reply.sender, warnings=(*report.warnings, warning))


def without_credit(problem: str, lineno: int) -> RecordError:
    """To give all the moves to `Player:` might give them the solver's win, or a friend's."""
    return malformed(
        f"this reply's Details: {problem}, so it does not say who played what",
        lineno,
        hint="Ask for it again. Without its Details: line, every move would count as the sender's.",
    )


def _is_unaided_play_of(player: str | None, details: Details) -> bool:
    _, hints, _ = details.tally
    return details.authors == ((player, False),) and not hints


def _with_player_settled(details: Details, player: str | None) -> Details:
    """A name that was added to an anonymous reply signs its line."""
    if details.authors[0] != (None, False):
        return details
    signed = ((player, False) if author == (None, False) else author for author in details.authors)
    return attrs.evolve(details, authors=tuple(signed))


def _fitted(details: Details, end: Position) -> Details | None:
    """The details, as far as they still describe moves that may have been cut or added to."""
    written, sender = len(details.plays), (end.game.start.player, False)
    if end.at >= written and check_moves(end.moves[:written]) != details.moves:
        return None
    if end.at > written and details.authors[:1] != (sender,):
        return None
    return attrs.evolve(
        details,
        plays=(*details.plays, *[0] * end.at)[: end.at],
        labels=tuple(one for one in details.labels if one[0] <= end.at),
        deleted=tuple(one for one in details.deleted if one[0] <= end.at),
        turn=details.turn if end.at == written else None,
    )


class _Reply:
    """The facts in a reply. With no details, all of it is taken as its `Player:`'s."""

    def __init__(self, end: Position, label: str, details: Details | None, changed: bool) -> None:
        self.end, self.label, self.is_identified = end, label, details is not None
        player = end.game.start.player
        self.details = details or Details(
            "", 0, 0, provisional_id(label), player, ((player, False),), (0,) * end.at
        )
        self.authors = [Author(*author) for author in self.details.authors]
        self.line = LineKey(self.authors[0], line_id(self.details.line))
        # Anyone can edit `Player:`, so in a changed reply it gives way to the line's owner.
        self.sender = self.line.owner.name if changed else player
        tree = end.game.state.tree
        self.nodes, ids = [ROOT, *tree.path(end.node)], position_ids(tree)
        self.positions: list[PositionId] = [ids[node] for node in self.nodes]

    def log(self) -> tuple[Event, ...]:
        details, tip = self.details, self.positions[-1]
        for name in filter(None, (details.starter, *(author.name for author in self.authors))):
            check_player(name)
        start = attrs.evolve(self.end.game.start, player=details.starter, solver=details.solvers)
        facts = Facts((*self._plays(), *self._lines(), *self._notes(), *self._tally()))
        return log_of_facts(start, facts, Stance(self.line, tip, tip))

    def _plays(self) -> Iterator[Fact]:
        positions, details = self.positions, self.details
        for at, (move, play) in enumerate(zip(self.end.moves, details.plays, strict=True), 1):
            by, help = self.authors[play // 6], HELPS[play // 2 % 3]
            yield MoveMade(positions[at - 1], positions[at], move, by, auto=bool(play % 2))
            if help and not by.solver:
                yield HadHelp(positions[at], by.name, help)
            # Turn 0 is a guess, which stands only until that person's own order of play is known.
            if not by.solver:
                yield LastLine(by.name, positions[at], 0, at)
        if (
            self.end.at
            and not self.line.owner.solver
            and self.authors[details.plays[-1] // 6] == self.line.owner
        ):
            turn = 1 if details.turn is None else details.turn
            yield LastLine(self.line.owner.name, positions[-1], turn, self.end.at)

    def _lines(self) -> Iterator[Fact]:
        if self.is_identified:
            starter = Author(self.details.starter, self.details.solvers)
            yield LineReach(LineKey(starter, MAIN_ID), DEAL)
        yield LineReach(self.line, self.positions[-1])
        for at, version, label in self.details.labels:
            yield LineLabel(self.line, self.positions[at], version, label)
        yield LineLabel(self.line, DEAL, _FROM_HEADER, self.label)

    def _notes(self) -> Iterator[Fact]:
        described: defaultdict[tuple[int, int], list[tuple[str, int | None, int]]] = defaultdict(
            list
        )
        for at, check, id, time, version in self.details.notes:
            described[at, check].append((id, time, version))
        state = self.end.game.state
        for at, node in enumerate(self.nodes):
            texts = [note.text for note in state.notes_by_node.get(node, ())]
            # Texts that differ only in white space share a check, so their order tells them apart.
            last = {check_of(text): text for text in texts}
            for text in texts:
                alike = described[at, check_of(text)]
                own = alike[:] if last[check_of(text)] == text else alike[:1]
                del alike[:1]
                for id, time, version in own or [(copied_note_id(state.tree, node, text), 0, 0)]:
                    yield NoteText(self.positions[at], id, self.sender, text, version, time or 0)
        for at, id in self.details.deleted:
            yield NoteText(self.positions[at], id, self.sender)

    def _tally(self) -> Iterator[Fact]:
        takebacks, hints, resigned = self.details.tally
        yield Totals(self.sender, takebacks, hints)
        if resigned:
            yield Resignation(self.sender)
