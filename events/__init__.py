"""Event sourcing: `decide` turns a command into events, and `evolve` folds them into a state.

Both are pure. Under them, `storage` keeps the events.
"""

# `__all__` says which of the commands and events are public.
# ruff: noqa: F403, F405
from .commands import *
from .decide import decide
from .errors import DamagedGameError, DatabaseError
from .evolve import evolve
from .state import State
from .types import *

__all__ = [
    "AddLine",
    "AddNote",
    "Aliased",
    "Branch",
    "Branched",
    "By",
    "Command",
    "Counted",
    "DamagedGameError",
    "DatabaseError",
    "DeleteLine",
    "DeleteNote",
    "Deleted",
    "Discarded",
    "Dropped",
    "EditNote",
    "Edited",
    "Event",
    "Forked",
    "Glyphed",
    "Helped",
    "Hinted",
    "Labelled",
    "LeftOff",
    "LetGo",
    "Marked",
    "Moved",
    "Noted",
    "PlayMove",
    "PlayMoves",
    "PromoteLine",
    "Reached",
    "Redo",
    "Redone",
    "Removed",
    "RenameLine",
    "Renamed",
    "Resign",
    "Resigned",
    "RestoreLine",
    "SetGlyph",
    "Shown",
    "Signed",
    "Start",
    "Started",
    "State",
    "Switch",
    "Switched",
    "TakeHint",
    "TakeLine",
    "TakeVerdicts",
    "TookBack",
    "Undo",
    "Undone",
    "decide",
    "evolve",
]
