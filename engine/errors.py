"""The errors that every layer raises: a cause, a hint at what to do, and a remedy."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import attrs

Action = Literal[
    "give",
    "leave-out",
    "name-file",  # to write to
    "list-moves",
    "list-lines",
    "list-games",
    "start-game",
    "import",
    "audit",
    "solve",
    "reindex",
    "salvage",
    "export",
]


@attrs.frozen
class Remedy:
    """What would put an error right. Each front end words it for its own controls.

    To `give` or `leave-out`, `about` names settings as the library's arguments do, such as `deal`.
    To `export`, it has a format and perhaps a REF; to `salvage`, a game, or nothing for all.
    """

    action: Action
    about: tuple[str, ...] = ()


def give(*settings: str) -> Remedy:
    return Remedy("give", settings)


def leave_out(*settings: str) -> Remedy:
    return Remedy("leave-out", settings)


class CardlogError(Exception):
    """Anything cardlog can explain. `message` says what and where; `hint`, what to do.

    Neither names a command, an option or a button: that is what the `remedy` is for.
    `rule` is the id of the rule that a move broke, or of the check that a file failed.
    """

    message: str
    hint: str | None
    remedy: Remedy | None
    rule: str | None = None

    def __init__(self, message: str, hint: str | None = None, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.message, self.hint, self.remedy = message, hint, remedy


class InputError(CardlogError):
    """The call or its input cannot be understood."""


class UnreadableMoveError(InputError):
    """The text is not a move in any notation."""


class AmbiguousMoveError(InputError):
    """Twin cards, or several cards at home, give the move more than one meaning; see the hint."""


class RefusedError(CardlogError):
    """The request is understood, and the rules or the game's history say no."""


@contextmanager
def explaining_os_errors(failure: str, hint: str | None = None) -> Iterator[None]:
    """Raise an `OSError` as an `InputError`, with the system's reason after the `failure`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{failure}: {error.strerror}", hint) from None
