"""Judging one game: whose entries it holds, whether they count, and what they score."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

import attrs

from ...engine import Status
from ...engine.wording import plural
from ...events import Started, State
from ...events.people import NOBODY, People, Signature, name_in
from ...events.results import Part, borrowed, part_of, players
from ...events.tree import ROOT
from ...events.types import starter
from ..auditing.report import Report, recorded_line, what_is_unusual
from ..formats import formats
from ..games.fingerprint import Fingerprint, fingerprint
from ..games.refs import as_file
from .conditions import Conditions, Refused


@attrs.frozen(kw_only=True)
class CompetitionEntry:
    """One person's play in a game. If it is not `named`, its `player` is its file's name.

    `moves` counts single cards, in the player's shortest win or else the line they last played.
    A game that fails its audit has no `result` or `moves`. If it is `refused`, `reason` says why.
    `same_as` has the sources of entries with this line, up to which empty cell or pile was used.
    """

    source: str
    player: str
    named: bool
    deal: int | None
    result: Status | None = None
    moves: int | None = None
    takebacks: int = 0
    hints: int = 0
    refused: Refused | None = None
    reason: str | None = None
    same_as: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class Entered(NamedTuple):
    """An entry, with the `line` that counts, if any does.

    In a copy of a `game`, it has the signature that it is `by`, that copy's `people`, and how many
    of that person's moves the copy holds. It may be that of someone who did not send the file.
    """

    entry: CompetitionEntry
    line: Fingerprint | None = None
    game: str | None = None
    by: Signature = None
    people: People | None = None
    plays: int = 0
    is_senders: bool = True


def judge(conditions: Conditions, report: Report) -> Iterator[Entered]:
    """The entries in an audited game."""
    if report.fault:
        yield Entered(_failed(report))
        return
    start, played = _plain_record(report) or _whole_game(report)
    deal = conditions.deal_of(start)
    missed = deal is None or start.board.rules != conditions.rules
    # Whatever is unusual is either one of the conditions or the reason for the refusal.
    needless = set(what_is_unusual(start))
    warnings = tuple(text for text in report.warnings if text not in needless)
    for one in played:
        entry = one.entry
        refused, reason = conditions.missed_by(start) if missed else (entry.refused, entry.reason)
        entry = attrs.evolve(
            entry, deal=deal or report.deal, refused=refused, reason=reason, warnings=warnings
        )
        yield one._replace(entry=entry, line=one.line if entry.moves and not refused else None)


def _is_copy(report: Report) -> bool:
    kind = formats().get(report.format or "")
    return kind is None or kind.is_copy


def _sender(state: State) -> Signature:
    """Whoever signed a log last. One that only names who began it may have been handed out."""
    return state.people.resolve(state.writer.signature) if state.seq > 1 else NOBODY


def _signer_of_unsound(report: Report) -> str | None:
    """Nothing in a copy that is tampered with or unreadable can be trusted, nor who signed it."""
    if not _is_copy(report) or (report.format, report.verdict) == ("reply", "illegal"):
        return report.player
    if report.verdict != "illegal":
        return None
    return name_in(_sender(report.legal_part().state))


def file_of(source: str) -> PurePath:
    """The file in a source such as `week.txt#2`."""
    found = as_file(source) if "#" in source else None
    return PurePath(found[0] if found else source)


def _entry_by(name: str | None, report: Report) -> CompetitionEntry:
    source = report.source
    # A stored game's name has no extension, whatever dots are in it.
    stem = source if report.format == "database" else file_of(source).stem
    player = name or stem or source
    return CompetitionEntry(source=source, player=player, named=bool(name), deal=report.deal)


def _failed(report: Report) -> CompetitionEntry:
    fault = report.fault
    assert fault and report.verdict != "legal"
    # A list of moves may name no deal, so say which it was taken for.
    where = f"deal {report.deal}, {fault.where}" if report.deal and fault.move else fault.where
    reason = ": ".join(filter(None, (where, fault.message)))
    return attrs.evolve(
        _entry_by(_signer_of_unsound(report), report), refused=report.verdict, reason=reason
    )


def _scored(report: Report, part: Part, line: Fingerprint) -> Entered:
    """A person's entry. `line` is their best win, or else the line that they last moved on."""
    entry = attrs.evolve(
        _entry_by(part.player, report),
        result=part.result,
        moves=line.singles,
        takebacks=part.takebacks,
        hints=part.hints,
    )
    if part.borrowed:
        reason = f"the solver or someone else played {plural(part.borrowed, 'move')} of it"
        entry = attrs.evolve(entry, refused="borrowed", reason=reason)
    return Entered(entry, line)


def _whole_game(report: Report) -> tuple[Started, list[Entered]]:
    game, is_copy = report.game(), _is_copy(report)
    state, tree = game.state, game.state.tree
    sender = _sender(state) if is_copy else state.people.resolve(starter(state.start).signature)
    movers = [person for person in players(state) if state.tally(person).has_moved]
    if not movers:
        result = Status.LOST if state.tally(sender).resigned else Status.PLAYING
        part = Part(name_in(sender), result, borrowed=tree.size)
        return state.start, [_scored(report, part, _fingerprint_to(state, ROOT))]
    plays = Counter(
        by.signature for node in tree.nodes() for by in state.authors(node) if not by.solver
    )

    def entered(by: Signature) -> Entered:
        is_senders = by in (sender, None) or (sender not in movers and len(movers) == 1)
        id = game.id if is_copy else None
        return _scored(report, part_of(state, by), _best_line(state, by))._replace(
            game=id, by=by, people=state.people, plays=plays[by], is_senders=is_senders
        )

    return state.start, list(map(entered, movers))


def _plain_record(report: Report) -> tuple[Started, list[Entered]] | None:
    """What `_whole_game` gives for one person's bare moves, without the cost of making a log."""
    record = recorded_line(report)
    if record is None or not record.moves or record.origin or record.solver_from is not None:
        return None
    assert report.result
    part = Part(record.start.player, report.result, hints=record.hints, moves=len(record.moves))
    line = fingerprint(record.start.board, record.moves, bool(record.automatic))
    return record.start, [_scored(report, part, line)]


def _best_line(state: State, person: Signature) -> Fingerprint:
    tally = state.tally(person)
    lines = {end: _fingerprint_to(state, end) for end in sorted(tally.wins or [tally.left_off])}
    return lines[min(lines, key=lambda end: (borrowed(state, person, end), lines[end].singles))]


def _fingerprint_to(state: State, end: int) -> Fingerprint:
    tree = state.tree
    automatic = any(tree.moved(node).auto for node in tree.path(end))
    return fingerprint(state.start.board, tree.moves(end), automatic)
