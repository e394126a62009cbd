"""Holding a game's labels, its variant and its deal number, against its opening board."""

from ..engine import VARIANTS, InputError, deal
from ..engine.board import check_board
from ..engine.wording import quote
from .types import Started


class FalseVariantError(InputError):
    """The board's rules are not those of the variant named."""


class FalseDealError(InputError):
    """The board's cards are not those of the deal named."""


def check_start(start: Started) -> None:
    """Raise one of the errors above for a false label, or `InputError` for a wrong deck."""
    variant, rules = VARIANTS.get(start.variant), start.board.rules
    if variant is None:
        raise FalseVariantError(f"there is no variant {quote(start.variant)}")
    try:
        if variant.with_cells(rules.cells) != rules:
            raise InputError(f"the recorded rules are not those of {variant.title}")
    except InputError as error:
        raise FalseVariantError(error.message) from None
    try:
        if start.deal is not None and deal(variant, start.deal, rules.cells) != start.board:
            raise InputError(f"the cards are not those of {variant.title} deal {start.deal}")
    except InputError as error:
        check_board(start.board)
        raise FalseDealError(error.message) from None
    # A true deal's deck needs no counting.
    if start.deal is None:
        check_board(start.board)
