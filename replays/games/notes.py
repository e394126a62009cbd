"""A note with its author."""

import attrs

from ...events import State
from ...events.state import NoteState


@attrs.frozen
class Note:
    """A comment on the position after `at` moves. `time` is when it was written, if known.

    It is `new` if the latest import brought or changed it.
    """

    at: int
    id: str
    by: str | None
    time: int | None
    text: str
    new: bool = False


def public_note(state: State, note: NoteState, arrived: range = range(0)) -> Note:
    at = state.tree.depth(note.on)
    return Note(at, note.id, note.by, note.time, note.text, note.changed in arrived)
