"""`attempt_in(report.game())` for a record of one line, without making its game.

Encoding and hashing a record's events takes as long as its audit, and ranking needs neither.
"""

from ..auditing.report import Report, recorded_line
from ..games.fingerprint import fingerprint
from .attempt import Attempt


def quick_attempt(report: Report) -> Attempt | None:
    """The attempt in a sound record; None for a log, a reply or a save, which have a history."""
    record = recorded_line(report)
    if record is None or report.result is None:
        return None
    line = fingerprint(record.start.board, record.moves, bool(record.automatic))
    return Attempt(record.start, record.start.player, report.result, line)
