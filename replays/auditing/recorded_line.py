"""All that a plain record says: one line of moves, with notes. It becomes a log only if asked."""

from collections.abc import Mapping, Sequence, Set

import attrs

from ...engine import Move
from ...events import Event, Moved, Noted, Started
from ...events.storage.file_log import FileLog
from ...events.tree import ROOT


@attrs.frozen
class RecordedLine:
    """`automatic` has moves' indexes, and `notes` go by how many moves stand before them.

    A solver made the moves from index `solver_from` on, if that is given.
    """

    start: Started
    moves: Sequence[Move]
    automatic: Set[int]
    notes: Mapping[int, Sequence[str]]
    solver_from: int | None = None

    def __call__(self) -> FileLog:
        return FileLog.of(self.events())

    def events(self) -> list[Event]:
        events: list[Event] = [self.start]
        node, done = ROOT, 0
        for at, texts in (*self.notes.items(), (len(self.moves), ())):
            if at > done:
                events += [Moved(self.moves[n], n in self.automatic) for n in range(done, at)]
                node, done = len(events), at
            events += [Noted(node, text) for text in dict.fromkeys(texts)]
        return events
