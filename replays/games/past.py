"""A game as it stood at an earlier event or time: a fold over fewer events."""

import re
from bisect import bisect_right
from datetime import datetime
from itertools import accumulate, islice
from time import localtime, strftime

import attrs

from ...engine import InputError
from ...engine.wording import plural, quote
from ...events import Moved, State
from ...events.chain.file_log import FileLog
from ...events.fold import fold
from ...events.storage import StoredLog, now

_WHEN = re.compile(r"(.*)@\{([^{}]*)\}", re.DOTALL)
# Clocks and time zones differ, so only what is further off than this is surely yet to come.
_A_DAY = 24 * 60 * 60


@attrs.frozen
class PastLog(FileLog):
    """The first events of the log `present`."""

    present: StoredLog | FileLog = attrs.field(kw_only=True)

    def refusal(self) -> InputError:
        """For whoever would change it. Positions keep their nodes, so it can say where this is."""
        state, here = self.present.state, self.state
        lines = {here.line: state.lines.get(here.line)} | state.trunk_first
        through = (k for k, v in lines.items() if v and state.tree.leads_to(here.cursor, v.tip))
        line = next(through, None)
        way = f"from {self.name}:{line}@{here.at}" if line else "once its line is restored"
        return InputError(
            f"{self.name}@{{{here.seq}}} is the past, which cannot be changed",
            f"To play on from there, start a branch {way}.",
        )


def split_when(text: str) -> tuple[str, int | datetime | None]:
    """`GAME@{WHEN}` as its game and an event or a time, which is None if there are no braces."""
    if not (found := _WHEN.fullmatch(text)):
        return text, None
    game, when = found[1], found[2].strip()
    try:
        return game, int(when) if re.fullmatch("-?[0-9]+", when) else datetime.fromisoformat(when)
    except ValueError:
        raise InputError(
            f"cannot read {quote(when)} as an event or a time",
            "Give an event's number from the log, as in @{12}, or a time: @{2027-01-02 10:00}.",
        ) from None


def log_as_of(log: StoredLog | FileLog, when: int | datetime) -> PastLog:
    """Raises `InputError`, with the range, for an event or a time outside the game."""
    seq, last = _seq_at(log, when) if isinstance(when, datetime) else when, len(log.events)
    if not 1 <= seq <= last:
        raise InputError(
            f"there is no event {seq}: {log.name} has {plural(last, 'event')}",
            f"Choose from @{{1}} to @{{{last}}}.",
        )
    events, entries = log.events[:seq], list(islice(log.entries(), seq))
    present = log.present if isinstance(log, PastLog) else log
    return PastLog(log.id, log.name, events, fold(events), entries, present=present)


def _seq_at(log: StoredLog | FileLog, when: datetime) -> int:
    # A merged move has the time when it was played, so the times do not always rise.
    times = list(accumulate(log.times(), max))
    first, last = next(filter(None, times), 0), times[-1]
    by_event = f"@{{1}} to @{{{len(times)}}}"
    if not first:
        raise InputError(f"the events of {log.name} have no times", f"Choose from {by_event}.")
    try:
        moment = when.timestamp()
    except (OverflowError, OSError, ValueError):
        moment = 0
    if not first <= moment <= max(last, now()) + _A_DAY:
        begin, end = (strftime("@{%Y-%m-%d %H:%M:%S}", localtime(time)) for time in (first, last))
        raise InputError(
            f"{when} is outside the time of {log.name}",
            f"Choose from {begin} to {end}, or {by_event}.",
        )
    seq = bisect_right(times, moment)
    # Such a move came here only with the events that follow it.
    while isinstance(event := log.events[seq - 1], Moved) and event.on is not None:
        seq -= 1
    return seq


def move_on_no_line(state: State) -> int | None:
    """The first node of a stretch whose end no line reaches, if there is one."""
    tips = {line.tip for line in state.lines.values()} | {end.tip for end in state.out_of_view}
    stray = (
        stretch.first
        for stretch in state.tree.stretches()
        if stretch.moves and stretch.last not in tips and not state.tree.children(stretch.last)
    )
    return next(stray, None)
