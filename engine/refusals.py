"""Why a move is not allowed."""

from enum import StrEnum

import attrs

from .errors import RefusedError, Remedy


class Rule(StrEnum):
    """The stable id of each rule that a move can break."""

    NO_SUCH_PLACE = "no-such-place"
    FROM_HOME = "from-home"
    SAME_PLACE = "same-place"
    EMPTY_SOURCE = "empty-source"
    ONE_CARD = "one-card"
    CELL_FULL = "cell-full"
    CELL_TO_CELL = "cell-to-cell"
    FOUNDATION_ORDER = "foundation-order"
    NO_BUILDING = "no-building"
    BUILD_ORDER = "build-order"
    WRONG_COUNT = "wrong-count"
    NOT_A_RUN = "not-a-run"
    RUN_TOO_LONG = "run-too-long"
    KINGS_ONLY = "kings-only"
    FROM_CELL_ONLY = "from-cell-only"
    NO_REFILL = "no-refill"
    CARD_NOT_FREE = "card-not-free"
    NO_EMPTY_PILE = "no-empty-pile"
    WRONG_CARDS = "wrong-cards"


@attrs.frozen
class Refusal:
    """The rule that a move breaks, and a sentence that tells the player why."""

    rule: Rule
    message: str


class IllegalMoveError(RefusedError):
    """A `Refusal`, raised by the calls that play moves rather than judge them."""

    refusal: Refusal

    def __init__(self, refusal: Refusal, move: str = "the move", hint: str | None = None) -> None:
        super().__init__(f"{move} is illegal: {refusal.message}", hint, Remedy("list-moves"))
        self.refusal, self.rule = refusal, refusal.rule

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.refusal,), {**vars(self), "args": self.args}
