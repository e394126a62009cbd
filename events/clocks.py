"""Time played: a projection apart from the state, since times are in the events' envelopes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .limits import LAST_TIME
from .people import Author, Signature, signature_of
from .state import State
from .types import Event, Moved, Signed, Started

LONGEST_PAUSE = 5 * 60


class Clock(NamedTuple):
    """A person's time from the deal, if they dealt, to their `last` move or their first win.

    If any of their moves is `untimed`, the rest would pass for a quicker game than it was.
    """

    counted: int = 0
    last: int = 0
    has_moved: bool = False
    untimed: bool = False

    @property
    def seconds(self) -> int | None:
        return self.counted if self.has_moved and not self.untimed else None


def together(clocks: Iterable[Clock]) -> Clock:
    """Add up several people's clocks."""
    counted, last, has_moved, untimed = zip(Clock(), *clocks, strict=True)
    return Clock(sum(counted), max(last), any(has_moved), any(untimed))


def run_clocks(
    clocks: dict[Signature, Clock],
    writer: Author,
    events: Sequence[Event],
    times: Sequence[int],
    state: State,
) -> dict[Signature, Clock]:
    """Return each person's clock after the `events` that led to `state`.

    `clocks` are those before the events, and `writer` is whose the first event is.
    """
    clocks, moved = dict(clocks), defaultdict[Signature, list[int]](list)
    resolve, first = state.people.resolve, state.seq - len(events) + 1
    person = resolve(writer.signature)
    for event, time in zip(events, times, strict=True):
        if type(event) is Moved and not (writer.solver or event.solver):
            moved[person].append(time)
        elif type(event) is Signed:
            writer = Author(signature_of(event.by, event.player_id), event.solver)
            person = resolve(writer.signature)
        elif type(event) is Started:
            clocks[person] = Clock(last=time)
    for person, own_times in moved.items():
        plays = (play for win in state.tally(person).wins for play in state.tree.plays(win).items())
        wins = (play.seq for by, play in plays if state.is_same(by, Author(person)))
        end = min((times[seq - first] if seq >= first else -1 for seq in wins), default=LAST_TIME)
        old = clocks.get(person, Clock())
        ticks = [old.last, *sorted(time for time in own_times if time <= end)]
        gaps = (later - earlier for earlier, later in pairwise(ticks))
        counted = old.counted + sum(gap for gap in gaps if 0 < gap <= LONGEST_PAUSE)
        clocks[person] = Clock(counted, ticks[-1], True, old.untimed or 0 in ticks[1:])
    return clocks
