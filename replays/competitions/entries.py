"""Judging one entry: whose it is, whether it counts, and what it scores."""

from pathlib import PurePath

import attrs

from ...engine import Status
from ..auditing.report import Report, what_is_unusual
from ..formats import formats
from ..games.fingerprint import Fingerprint
from ..games.refs import as_file
from .attempt import attempt_in, entrant
from .conditions import Conditions, Refused
from .quick_attempt import quick_attempt

_SOLVERS_FORMATS = ("fc-solve", "macroxue", "hart")


@attrs.frozen(kw_only=True)
class CompetitionEntry:
    """One game that was sent in. If it is not `named`, its `player` is its file's name.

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


def judge(conditions: Conditions, report: Report) -> tuple[CompetitionEntry, Fingerprint | None]:
    """The entry that an audited game makes, and the line that counts, if any does."""
    if report.fault:
        return _failed(report), None
    attempt = quick_attempt(report) or attempt_in(report.game())
    start, line, deal = attempt.start, attempt.line, conditions.deal_of(attempt.start)
    refused, reason = None, None
    if deal is None or start.board.rules != conditions.rules:
        refused, reason = conditions.missed_by(start)
    # Whatever is unusual is either one of the conditions or the reason for the refusal.
    needless = set(what_is_unusual(start))
    warnings = [text for text in (*report.warnings, *attempt.warnings) if text not in needless]
    if report.format in _SOLVERS_FORMATS:
        warnings.append(f"it is written as the solver {report.format} writes")
    entry = attrs.evolve(
        _entry_by(attempt.player, report),
        deal=deal or report.deal,
        result=attempt.result,
        moves=line.singles,
        takebacks=attempt.takebacks,
        hints=attempt.hints,
        refused=refused,
        reason=reason,
        warnings=tuple(warnings),
    )
    return entry, line if line.singles and not refused else None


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
    fault, name = report.fault, report.player
    assert fault and report.verdict != "legal"
    kind = formats().get(report.format or "")
    if report.variant and (kind is None or kind.sealed):
        # The report names whoever started a log; its sound part shows who went on to play.
        name = entrant(attrs.evolve(report, fault=None).game())
    # A list of moves may name no deal, so say which it was taken for.
    where = f"deal {report.deal}, {fault.where}" if report.deal and fault.move else fault.where
    reason = ": ".join(filter(None, (where, fault.message)))
    return attrs.evolve(_entry_by(name, report), refused=report.verdict, reason=reason)
