"""One game's log as a file holds it: whole, and never changed."""

from collections.abc import Iterator, Sequence

import attrs

from ..fold import fold
from ..names import default_game_name
from ..people import NOBODY, Author, Signature, id_in, name_in, signature_of
from ..state import State
from ..types import Discarded, Event, Signed, Started, signing, started_by, starter
from ..upcast import upcast
from .codec import decode, encode
from .hash_chain import UNKNOWN_TIME, Entry, Head, content_id, genesis, link, seal, seal_encoded


@attrs.frozen
class FileLog:
    """What a reader makes of a file, and what an import takes in."""

    id: str
    name: str
    events: tuple[Event, ...]
    state: State
    _entries: Sequence[Entry]
    # Another program's save: importing it also takes the player to where it stands.
    stands_where_saved: bool = False
    # Whether its lines and notes have the ids that other copies know them by.
    identified: bool = True
    # Whether it says where its moves come in their player's order of play.
    ordered: bool = True
    # Whether a release before the third wrote it.
    old: bool = False

    @staticmethod
    def of(
        events: Sequence[Event], *, origin: str | None = None, stands_where_saved: bool = False
    ) -> "FileLog":
        """The log of a record that has no id, from its judged events.

        Its id comes from its content and its times are unknown, so every import of it is alike.
        With an `origin`, the id comes from that and the first event alone, so that a longer
        record of the same game has it too. Whatever it leaves unsigned is nobody's.
        """
        encoded = list(map(encode, events))
        content = encoded[:1] if origin else encoded[:]
        # Hash with `solver=False`, so that a record gets the id that older releases gave it.
        if isinstance(start := events[0], Started) and start.solver:
            content[0] = encode(attrs.evolve(start, solver=False))
        game = content_id(content if origin is None else (("origin", origin), content[0]))
        events = list(events)
        for index, event in _signed_anew(events, None, NOBODY):
            events[index], encoded[index] = event, encode(event)
        events = upcast(events, lambda: [UNKNOWN_TIME] * len(encoded))
        state, entries = fold(events), seal_encoded(genesis(game), encoded, UNKNOWN_TIME)
        name = default_game_name(state.start.variant, state.start.deal)
        return FileLog(game, name, events, state, entries, stands_where_saved, False, False)

    @staticmethod
    def written(game: str, name: str, events: Sequence[Event], started: int) -> "FileLog":
        """A copy of a game that was `started` at a known time, from events made just now."""
        [first] = seal(genesis(game), events[:1], started)
        entries = [first, *seal(first.head, events[1:], UNKNOWN_TIME)]
        return FileLog(game, name, tuple(events), fold(events), entries)

    def signed_anew(self, old: Signature, new: Signature) -> "FileLog":
        """This log, with `new` wherever it has the signature `old`."""
        if old not in self.state.people or old == new:
            return self
        # As they are stored, since upcasting a record's note depends on its author.
        events = [decode(entry.type, entry.body) for entry in self._entries]
        changed = {index: encode(event) for index, event in _signed_anew(events, old, new)}
        digest, entries = genesis(self.id).hash, list[Entry]()
        for index, (seq, time, *encoded, _) in enumerate(self._entries):
            tag, body = changed.get(index, encoded)
            entries.append(Entry(seq, time, tag, body, digest := link(digest, time, tag, body)))
        events = list(upcast([decode(entry.type, entry.body) for entry in entries], self.times))
        return attrs.evolve(self, events=tuple(events), state=fold(events), entries=entries)

    @property
    def head(self) -> Head:
        return self._entries[-1].head

    def entries(self) -> Iterator[Entry]:
        """The events in their envelopes."""
        return iter(self._entries)

    def times(self) -> list[int]:
        return [entry.time for entry in self._entries]

    def after(self, head: Head) -> Sequence[Entry]:
        """The entries that follow a head. None do, unless that is in this log's chain."""
        later = self._entries[head.seq :]
        return later if later and (not head.seq or self._entries[head.seq - 1].head == head) else ()


def _signed_anew(
    events: Sequence[Event], old: Signature, new: Signature
) -> Iterator[tuple[int, Event]]:
    """Each event that has the signature `old`, by its index, as it would be with `new`."""
    for index, event in enumerate(events):
        if type(event) is Started and starter(event).signature == old:
            yield index, started_by(event, new)
        elif type(event) is Signed and signature_of(event.by, event.player_id) == old:
            yield index, signing(Author(new, event.solver))
        elif type(event) is Discarded and signature_of(event.by, event.player_id) == old:
            yield index, attrs.evolve(event, by=name_in(new), player_id=id_in(new))
