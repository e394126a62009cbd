"""The database. This is its one door: no other layer imports the modules behind it."""

from .connection import TIMEOUT
from .failures import UNCHANGED
from .repository import Repository, StoredLog, now
from .seen_files import Seen
from .sqlite_file import side_file, size_of, uri_of
from .summary import DAMAGED, Summary, for_everyone, for_player, for_you

__all__ = [
    "DAMAGED",
    "TIMEOUT",
    "UNCHANGED",
    "Repository",
    "Seen",
    "StoredLog",
    "Summary",
    "for_everyone",
    "for_player",
    "for_you",
    "now",
    "side_file",
    "size_of",
    "uri_of",
]
