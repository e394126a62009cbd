"""`attempt_in(report.game())` for a record of one line, without making its game.

Encoding and hashing a record's events takes as long as its audit, and ranking needs neither.
"""

from ..auditing.referee import Referee
from ..auditing.report import Report
from ..lines.fingerprint import fingerprint
from .attempt import Attempt


def quick_attempt(report: Report) -> Attempt | None:
    """The attempt in a sound record; None for a log, a reply or a save, which have a history."""
    referee = _referee_of(report)
    if referee is None or report.result is None:
        return None
    start = referee.opening.start
    line = fingerprint(start.board, referee.moves, bool(referee.automatic))
    return Attempt(start, start.player, report.result, line)


def _referee_of(report: Report) -> Referee | None:
    """A plain record's report leaves the making of its game to the referee who played it."""
    maker = getattr(report._make, "__self__", None)
    return maker if isinstance(maker, Referee) else None
