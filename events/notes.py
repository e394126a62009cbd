"""A note and its texts. It is a multi-value register: texts that nothing replaces all stay.

Each text is named by its revision. An edit or a withdrawal leaves a tombstone for the revision
that its author saw, so it cannot touch a text that was written in another copy meanwhile.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

from rpds import HashTrieMap, HashTrieSet

from .names import is_provisional, make_id
from .people import Signature

# The revision of a note's first text. As a tombstone, a bare version covers all up to it.
FIRST = "0"
EVERY_REVISION = "999999999"


def revision_of(version: int, text: str) -> str:
    """Name a note's text by its version and a checksum, so that rival edits differ."""
    return f"{version}.{crc32(text.encode())}" if version else FIRST


class NoteKey(NamedTuple):
    """What every copy knows a note by. A provisional note has no `owner`."""

    on: int
    id: str
    owner: Signature

    @staticmethod
    def of(on: int, id: str, by: Signature) -> NoteKey:
        return NoteKey(on, id, None if is_provisional(id) else by)


class Text(NamedTuple):
    """What a note says after `version` edits, since the event `changed`."""

    version: int
    text: str
    changed: int


class NoteState(NamedTuple):
    """One text of a note, as people see it. Only the first of a note's texts has the key's id."""

    key: NoteKey
    id: str
    by: Signature
    time: int | None
    born: int
    version: int
    text: str
    changed: int

    @property
    def on(self) -> int:
        return self.key.on

    @property
    def revision(self) -> str:
        return revision_of(self.version, self.text)


class Register(NamedTuple):
    """All that is known of one note. The event `born` brought it; 0 if only tombstones came."""

    by: Signature = None
    time: int | None = None
    born: int = 0
    texts: HashTrieMap[str, Text] = HashTrieMap()
    # Every version up to `floor` has a tombstone, and so has each of the later revisions here.
    floor: int = -1
    buried: HashTrieSet[str] = HashTrieSet()
    # What it said, if format 3 withdrew it with its line. Restoring that line writes it again.
    set_aside: str | None = None

    @property
    def tombstones(self) -> list[str]:
        later = (one for one in self.buried if _version_in(one) > self.floor)
        return [*[str(self.floor)] * (self.floor >= 0), *sorted(later)]

    @property
    def last_version(self) -> int:
        return max(map(_version_in, (*self.texts, *self.buried, str(self.floor))))

    def is_gone(self, revision: str) -> bool:
        """Whether a revision has a tombstone."""
        return revision in self.buried or _version_in(revision) <= self.floor

    def with_text(self, text: Text) -> Register:
        """Return the register with one more text, unless that has a tombstone."""
        revision = revision_of(text.version, text.text)
        if self.is_gone(revision):
            return self
        return self._replace(texts=self.texts.insert(revision, text))

    def without(self, revision: str) -> Register:
        """Return the register with a tombstone for a revision, or for all up to a bare version."""
        if "." in revision:
            return self._replace(
                texts=self.texts.discard(revision), buried=self.buried.insert(revision)
            )
        if (floor := int(revision)) <= self.floor:
            return self
        texts = {key: text for key, text in self.texts.items() if text.version > floor}
        return self._replace(texts=HashTrieMap(texts), floor=floor)

    def standing(self, key: NoteKey) -> Iterator[NoteState]:
        """Yield each text that has no tombstone, the latest version first."""
        for index, text in enumerate(sorted(self.texts.values(), reverse=True)):
            id = make_id(key.id, revision_of(text.version, text.text)) if index else key.id
            yield NoteState(key, id, self.by, self.time, self.born, *text)


def _version_in(revision: str) -> int:
    return int(revision.partition(".")[0])
