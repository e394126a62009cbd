"""Judging one game: whose entries it holds, whether they count, and what they score."""

from collections.abc import Iterator
from pathlib import PurePath

import attrs

from ...engine import Status
from ...engine.wording import plural
from ...events import Started, State
from ...events.results import Part, borrowed, part_of, players
from ...events.tree import ROOT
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


def judge(
    conditions: Conditions, report: Report
) -> Iterator[tuple[CompetitionEntry, Fingerprint | None]]:
    """The entries in an audited game, each with the line that counts, if any does."""
    if report.fault:
        yield _failed(report), None
        return
    start, attempts = _plain_record(report) or _whole_game(report)
    deal = conditions.deal_of(start)
    missed = deal is None or start.board.rules != conditions.rules
    # Whatever is unusual is either one of the conditions or the reason for the refusal.
    needless = set(what_is_unusual(start))
    warnings = tuple(text for text in report.warnings if text not in needless)
    for attempt in attempts:
        part, line = attempt.part, attempt.line
        refused, reason = conditions.missed_by(start) if missed else (None, None)
        if part.borrowed and not missed:
            refused = "borrowed"
            reason = f"the solver or someone else played {plural(part.borrowed, 'move')} of it"
        entry = attrs.evolve(
            _entry_by(part.player, report),
            deal=deal or report.deal,
            result=part.result,
            moves=line.singles,
            takebacks=part.takebacks,
            hints=part.hints,
            refused=refused,
            reason=reason,
            warnings=warnings,
        )
        yield entry, line if line.singles and not refused else None


def _sender(report: Report) -> str | None:
    """Who a record says it is from. A log names whoever started it, who may have handed it out."""
    kind = formats().get(report.format or "")
    return report.player if kind and not kind.is_copy else None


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
    return attrs.evolve(_entry_by(_sender(report), report), refused=report.verdict, reason=reason)


@attrs.frozen
class Attempt:
    """`line` is the person's best win, or else the line that they last moved on."""

    part: Part
    line: Fingerprint


def _whole_game(report: Report) -> tuple[Started, list[Attempt]]:
    state = report.game().state
    return state.start, list(attempts_in(state)) or [no_attempt(state, _sender(report))]


def _plain_record(report: Report) -> tuple[Started, list[Attempt]] | None:
    """What `_whole_game` gives for one person's bare moves, without the cost of making a log."""
    record = recorded_line(report)
    if record is None or not record.moves or record.origin or record.solver_from is not None:
        return None
    assert report.result
    part = Part(record.start.player, report.result, hints=record.hints, moves=len(record.moves))
    line = fingerprint(record.start.board, record.moves, bool(record.automatic))
    return record.start, [Attempt(part, line)]


def attempts_in(state: State) -> Iterator[Attempt]:
    """One for each person who moved."""
    for name in players(state):
        tally = state.tally(name)
        if tally.has_moved:
            ends = tally.wins or [tally.left_off]
            lines = {end: _fingerprint_to(state, end) for end in sorted(ends)}
            best = min(lines, key=lambda end: (borrowed(state, name, end), lines[end].singles))
            yield Attempt(part_of(state, name), lines[best])


def no_attempt(state: State, player: str | None) -> Attempt:
    """What stands in for an attempt in a game where no person moved."""
    result = Status.LOST if state.tally(player).resigned else Status.PLAYING
    part = Part(player, result, borrowed=state.tree.size)
    return Attempt(part, _fingerprint_to(state, ROOT))


def _fingerprint_to(state: State, end: int) -> Fingerprint:
    tree = state.tree
    automatic = any(tree.moved(node).auto for node in tree.path(end))
    return fingerprint(state.start.board, tree.moves(end), automatic)
