"""Event sourcing: `decide` turns a command into events, and `evolve` folds them into a state.

Both are pure. Under them, `storage` keeps the events.
"""

from .commands import (
    AddLine,
    AddNote,
    Branch,
    Command,
    PlayMove,
    PlayMoves,
    Redo,
    RenameLine,
    Start,
    Switch,
    Undo,
)
from .decide import decide
from .errors import DamagedGameError, DatabaseError
from .evolve import evolve
from .state import State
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
    "AddLine",
    "AddNote",
    "Branch",
    "Branched",
    "Command",
    "DamagedGameError",
    "DatabaseError",
    "Event",
    "Forked",
    "Moved",
    "Noted",
    "PlayMove",
    "PlayMoves",
    "Redo",
    "Redone",
    "RenameLine",
    "Renamed",
    "Start",
    "Started",
    "State",
    "Switch",
    "Switched",
    "Undo",
    "Undone",
    "decide",
    "evolve",
]
