"""Rule values: all that differs from one game to another."""

from enum import StrEnum

import attrs

from .cards import Card
from .errors import InputError
from .places import CELLS, PILES


class Build(StrEnum):
    """Which card may be laid on the next higher one in a pile."""

    SAME_SUIT = "same-suit"
    ALTERNATE_COLOURS = "alternate-colours"
    ANY_SUIT = "any-suit"
    NEVER = "never"


class EmptyPile(StrEnum):
    """What an empty pile takes."""

    ANY = "any"
    KINGS = "kings"
    FROM_CELL = "from-cell"
    NONE = "none"


class Runs(StrEnum):
    """Whether a run needs the room to be carried card by card."""

    LIMITED = "limited"
    FREE = "free"


@attrs.frozen
class Rules:
    """Everything that decides which moves are legal."""

    decks: int
    piles: int
    cells: int
    build: Build
    empty_pile: EmptyPile
    cell_to_cell: bool
    from_home: bool = False
    runs: Runs = Runs.LIMITED

    def __attrs_post_init__(self) -> None:
        for name, count, least, most in (
            ("decks", self.decks, 1, 2),
            ("piles", self.piles, 1, len(PILES)),
            ("cells", self.cells, 0, len(CELLS)),
        ):
            if not least <= count <= most:
                raise InputError(
                    f"a game cannot have {count} {name}", f"Choose from {least} to {most}."
                )

    def builds_on(self, card: Card, below: Card) -> bool:
        """Whether `card` may lie on `below` as part of a run."""
        if card.rank + 1 != below.rank:
            return False
        if self.build is _SAME_SUIT:
            return card.suit is below.suit
        if self.build is _ALTERNATE_COLOURS:
            return card.red != below.red
        return self.build is Build.ANY_SUIT


# Looking a member up on its enum is slow, and `builds_on` runs for most moves.
_SAME_SUIT, _ALTERNATE_COLOURS = Build.SAME_SUIT, Build.ALTERNATE_COLOURS
