"""All that a record or a save says: one line of moves, with notes."""

from collections.abc import Mapping, Sequence, Set

import attrs

from ...engine import Move
from ...events import Counted, Event, Glyphed, Moved, Noted, Started, Undone
from ...events.chain.file_log import FileLog
from ...events.chain.hash_chain import UNKNOWN_TIME, seal
from ...events.fold import fold
from ...events.tree import ROOT
from ...events.types import Glyph


@attrs.frozen
class RecordedLine:
    """A record's one line of play.

    `automatic` holds the indexes of moves. `notes` and `glyphs` are keyed by the number of moves
    played so far. A solver made the moves from index `solver_from` on, if that is given.
    """

    start: Started
    moves: Sequence[Move]
    automatic: Set[int]
    notes: Mapping[int, Sequence[str]]
    glyphs: Mapping[int, Glyph] = attrs.Factory(dict)
    solver_from: int | None = None
    # A save's own counts of the hints given and the moves undone.
    hints: int = 0
    takebacks: int = 0
    # How many of the moves are played, if the rest may only be redone.
    stands_at: int | None = None
    # Only a save has one: whatever tells its game from others of the same cards.
    origin: str | None = None

    def log(self) -> FileLog:
        """The log. It is made only if asked for, since that takes as long as the audit."""
        log = FileLog.of(
            self.events(), origin=self.origin, stands_where_saved=self.origin is not None
        )
        if not self.glyphs:
            return log
        # They are no part of the id, so a record that only gains some is still the same game.
        nodes = [ROOT, *log.state.tree.path(log.state.tip)]
        events = tuple(Glyphed(nodes[at], glyph) for at, glyph in self.glyphs.items())
        return attrs.evolve(
            log,
            events=log.events + events,
            state=fold(events, log.state),
            entries=[*log.entries(), *seal(log.head, events, UNKNOWN_TIME)],
        )

    def events(self) -> list[Event]:
        # From the deal on, the solver is the writer. Later, its moves are marked one by one.
        events: list[Event] = [attrs.evolve(self.start, solver=self.solver_from == 0)]
        solvers = range(self.solver_from or len(self.moves), len(self.moves))
        node, done = ROOT, 0
        for at, texts in (*self.notes.items(), (len(self.moves), ())):
            if at > done:
                events += [
                    Moved(self.moves[n], n in self.automatic, solver=n in solvers)
                    for n in range(done, at)
                ]
                node, done = len(events), at
            events += [Noted(node, text) for text in dict.fromkeys(texts)]
        if self.stands_at is not None and self.stands_at < len(self.moves):
            nodes = [ROOT, *(seq for seq, event in enumerate(events, 1) if type(event) is Moved)]
            events.append(Undone(nodes[self.stands_at]))
        if self.takebacks or self.hints:
            events.append(Counted(self.takebacks, self.hints))
        return events
