"""What can go wrong with events and their database."""

from ..engine import CardlogError


class DatabaseError(CardlogError):
    """The database cannot be used: foreign, newer, locked, full, read-only or damaged."""


class DamagedGameError(DatabaseError):
    """One game's rows cannot be trusted. Other games are not affected."""


class ReadOnlyError(DatabaseError):
    """The database may not be written. So nobody can play in it, with help or without."""


class CorruptPageError(DatabaseError):
    """SQLite cannot read part of the file. Games in other parts may be sound."""


class BadEventError(CardlogError):
    """An event is malformed, or makes no sense where it stands; `seq` says which, if known."""

    def __init__(self, message: str, hint: str | None = None, seq: int | None = None) -> None:
        super().__init__(message, hint)
        self.seq = seq


class UnknownEventError(BadEventError):
    """An event's type is not one that this version knows."""


class BrokenChainError(BadEventError):
    """An event is missing, out of order, or not the one that its hash was made from."""


def require(holds: bool, otherwise: str) -> None:
    """Raise `BadEventError` with this message unless a condition holds."""
    if not holds:
        raise BadEventError(otherwise)
