"""Numbered deals, by Microsoft's shuffle."""

import attrs

from .arguments import explains_arguments
from .board import Board
from .cards import DECK, Card, Suit
from .errors import InputError
from .house_rules import HouseRules, with_house_rules
from .rules import EmptyPile, Rules
from .variants import Variant, find_variant

MAX_DEAL = 2**33 - 1


def check_deal(number: int) -> None:
    """Raise `InputError` unless a deal has this number."""
    if not 1 <= number <= MAX_DEAL:
        raise InputError(f"there is no deal {number}", f"Deals run from 1 to {MAX_DEAL}.")


def shuffle(number: int, decks: int) -> list[Card]:
    """The cards of deal `number`, in the order they are dealt."""
    check_deal(number)
    state = number % 2**32
    # The two upper ranges of numbers draw their values differently.
    mask, offset = (0xFFFF, 1) if number >= 2**32 else (0x7FFF, 0x8000 if number >= 2**31 else 0)
    deck, dealt = list(DECK * decks), []
    for left in range(len(deck), 0, -1):
        state = (214013 * state + 2531011) & 0xFFFFFFFF
        index = ((state >> 16 & mask) + offset) % left
        dealt.append(deck[index])
        deck[index] = deck[left - 1]
    return dealt


@explains_arguments
def deal(
    variant: str | Variant,
    number: int,
    cells: int | None = None,
    *,
    house_rules: HouseRules | None = None,
) -> Board:
    """The opening position of a numbered deal; `cells` and `house_rules` change the rules.

    Raises `InputError` if there is no such variant, deal or rule.

    >>> deal("freecell", 1).piles[0]
    ('JD', 'KD', '2S', '4C', '3S', '6D', '6S')
    """
    row = find_variant(variant)
    return lay_out(row, with_house_rules(row, cells, house_rules), number)


def lay_out(variant: Variant, rules: Rules, number: int) -> Board:
    """A numbered deal of a variant, under rules that have the cells which its deal fills."""
    cards = shuffle(number, rules.decks)
    held: list[Card | None] = [None] * rules.cells
    for slot in reversed(variant.dealt_cells):
        held[slot] = cards.pop()
    piles = tuple(tuple(cards[slot :: rules.piles]) for slot in range(rules.piles))
    return Board(rules, piles, tuple(held), ((0,) * rules.decks,) * len(Suit))


def is_fresh(variant: str, board: Board) -> bool:
    """Whether the board has the shape of a deal that no move has touched."""
    row = find_variant(variant)
    # Forecell is FreeCell with its four cells dealt, and only kings on empty piles.
    forecell = row.name == "freecell" and board.rules.empty_pile is EmptyPile.KINGS
    if forecell and list(map(len, board.piles)) == [6] * 8 and all(board.cells):
        return len(board.cells) == 4
    rules = attrs.evolve(row.with_cells(board.rules.cells), piles=board.rules.piles)
    model = lay_out(row, rules, 1)
    return (
        board.cards_home == 0
        and list(map(len, board.piles)) == list(map(len, model.piles))
        and len(board.empty_cells) == len(model.empty_cells)
    )
