"""How a game opens: the variant, house rules and deal that it names, held to its board."""

import attrs

from ..engine import VARIANTS, Board, InputError
from ..engine.board import check_board
from ..engine.deals import is_fresh, lay_out
from ..engine.house_rules import (
    house_rules_of,
    parse_house_rules,
    with_house_rules,
    write_house_rules,
)
from ..engine.wording import quote
from .people import Signature
from .types import Started, started_by


class FalseVariantError(InputError):
    """The board's rules are not those of the variant named."""


class FalseDealError(InputError):
    """The board's cards are not those of the deal named."""


def started_on(
    variant: str, deal: int | None, board: Board, player: Signature = None, date: str | None = None
) -> Started:
    """Make the first event of a game, naming whatever house rules its board has."""
    row = VARIANTS.get(variant)
    changed = write_house_rules(house_rules_of(row, board.rules)) if row else None
    return started_by(Started(variant, deal, board, None, date, changed or None), player)


def house_rules(start: Started) -> dict[str, str | int]:
    """Return the rule values, other than cells, that a game says it has changed."""
    return read_house_rules(start.house_rules)


def read_house_rules(text: str | None) -> dict[str, str | int]:
    """Parse house rules as `Started` serialises them. Raises `InputError` if they are malformed."""
    named = parse_house_rules([text]) if text else {}
    return {key: int(word) if word.isdecimal() else word for key, word in named.items()}


def check_start(start: Started) -> None:
    """Check a game's first event against its board.

    Raises `FalseVariantError` or `FalseDealError` for a false name, and `InputError` for a wrong
    deck.
    """
    variant, rules = VARIANTS.get(start.variant), start.board.rules
    if variant is None:
        raise FalseVariantError(f"there is no variant {quote(start.variant)}")
    try:
        if with_house_rules(variant, rules.cells, house_rules(start)) != rules:
            raise InputError(f"the recorded rules are not those of {variant.title}")
    except InputError as error:
        raise FalseVariantError(error.message) from None
    try:
        if start.deal is not None and lay_out(variant, rules, start.deal) != start.board:
            raise InputError(f"the cards are not those of {variant.title} deal {start.deal}")
    except InputError as error:
        check_board(start.board)
        raise FalseDealError(error.message) from None
    # A numbered deal was just compared card by card, so only other boards need their deck counted.
    if start.deal is None:
        check_board(start.board)


def began_midway(start: Started) -> bool:
    """Whether the opening board is not a fresh deal."""
    if start.deal is not None or start.variant not in VARIANTS:
        return False
    # Some programs list a deal from its rightmost pile.
    mirrored = attrs.evolve(start.board, piles=start.board.piles[::-1])
    return not any(is_fresh(start.variant, board) for board in (start.board, mirrored))
