"""Keeping events: as JSON, in a hash chain, in SQLite. `repository` ties these together."""

from .file_log import FileLog
from .repository import StoredLog

__all__ = ["FileLog", "StoredLog"]
