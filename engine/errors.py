"""The errors that every layer raises: a cause, a hint at what to do, and a remedy."""

from typing import Literal

import attrs

Action = Literal[
    "give",  # one of the settings in `about`, which are named as the library's arguments are
    "leave-out",  # likewise
    "name-file",  # to write to
    "list-moves",
    "list-lines",
    "list-games",
    "start-game",
    "import",
    "audit",
    "solve",
    "reindex",
    "salvage",  # the game in `about`, or else all
    "export",  # `about` has a format, and perhaps a REF
]


@attrs.frozen
class Remedy:
    """What would put an error right. Each front end words it for its own controls."""

    action: Action
    about: tuple[str, ...] = ()


def give(*settings: str) -> Remedy:
    return Remedy("give", settings)


def leave_out(*settings: str) -> Remedy:
    return Remedy("leave-out", settings)


class CardlogError(Exception):
    """Anything cardlog can explain. `message` says what and where; `hint`, what to do.

    Neither names a command, an option or a button: that is what the `remedy` is for.
    """

    message: str
    hint: str | None
    remedy: Remedy | None
    # The id of the rule that a move broke, or of the check that a file failed.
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
