"""The errors that every layer raises: a cause, and a hint at what to do."""


class CardlogError(Exception):
    """Anything cardlog can explain. `message` says what and where; `hint`, what to do."""

    message: str
    hint: str | None

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class InputError(CardlogError):
    """The call or its input cannot be understood."""


class UnreadableMoveError(InputError):
    """The text is not a move in any notation."""


class AmbiguousMoveError(InputError):
    """Twin cards, or several cards at home, give the move more than one meaning; see the hint."""


class RefusedError(CardlogError):
    """The request is understood, and the rules or the game's history say no."""
