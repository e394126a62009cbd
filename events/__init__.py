"""Events, their reducers and codec, and the append-only SQLite log."""

from .errors import DamagedGameError, DatabaseError
from .types import (
    Branched,
    Event,
    Forked,
    Moved,
    Noted,
    Redone,
    Renamed,
    Started,
    Switched,
    Undone,
)

__all__ = [
    "Branched",
    "DamagedGameError",
    "DatabaseError",
    "Event",
    "Forked",
    "Moved",
    "Noted",
    "Redone",
    "Renamed",
    "Started",
    "Switched",
    "Undone",
]
