"""Rule values, and the variants that are rows of them."""

from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType

import attrs

from .cards import Card
from .errors import InputError, near_miss, quote
from .places import CELLS, PILES


class Build(StrEnum):
    """Which card may be laid on the next higher one in a pile."""

    SAME_SUIT = "same-suit"
    ALTERNATE_COLOURS = "alternate-colours"
    NEVER = "never"


class EmptyPile(StrEnum):
    """What an empty pile takes."""

    ANY = "any"
    KINGS = "kings"
    FROM_CELL = "from-cell"


@attrs.frozen
class Rules:
    """Everything that decides which moves are legal."""

    decks: int
    piles: int
    cells: int
    build: Build
    empty_pile: EmptyPile
    cell_to_cell: bool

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
        return self.build is _ALTERNATE_COLOURS and card.red != below.red


# Looking a member up on its enum is slow, and `builds_on` runs for most moves.
_SAME_SUIT, _ALTERNATE_COLOURS = Build.SAME_SUIT, Build.ALTERNATE_COLOURS


@attrs.frozen
class Variant:
    """A named game: its usual rules, and the cells that take the deal's last cards."""

    name: str
    title: str
    rules: Rules
    dealt_cells: tuple[int, ...] = ()

    def with_cells(self, cells: int | None) -> Rules:
        """The variant's rules with another number of cells; None keeps the usual number."""
        if cells is None or cells == self.rules.cells:
            return self.rules
        rules = attrs.evolve(self.rules, cells=cells)
        least = max(self.dealt_cells, default=-1) + 1
        if cells < least:
            raise InputError(
                f"{self.title} needs at least {least} cells, because its deal puts cards there",
                f"Choose from {least} to {len(CELLS)}.",
            )
        return rules


_ROWS = (
    Variant(
        "bakers-two-deck", "Baker's Two-Deck", Rules(2, 10, 8, Build.SAME_SUIT, EmptyPile.ANY, True)
    ),
    Variant(
        "doublet-cell", "Doublet Cell", Rules(1, 8, 4, Build.NEVER, EmptyPile.FROM_CELL, False)
    ),
    Variant("freecell", "FreeCell", Rules(1, 8, 4, Build.ALTERNATE_COLOURS, EmptyPile.ANY, True)),
    Variant("bakers-game", "Baker's Game", Rules(1, 8, 4, Build.SAME_SUIT, EmptyPile.ANY, True)),
    Variant(
        "eight-off",
        "Eight Off",
        Rules(1, 8, 8, Build.SAME_SUIT, EmptyPile.KINGS, True),
        (0, 2, 4, 6),
    ),
    Variant(
        "seahaven", "Seahaven", Rules(1, 10, 4, Build.SAME_SUIT, EmptyPile.KINGS, True), (1, 2)
    ),
)
VARIANTS: Mapping[str, Variant] = MappingProxyType({row.name: row for row in _ROWS})


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


_BY_LETTERS = {_letters(name): row for row in _ROWS for name in (row.name, row.title)}


def find_variant(name: str) -> Variant:
    """The variant with this short or full name, whatever its case and punctuation."""
    variant = VARIANTS.get(name) or _BY_LETTERS.get(_letters(name))
    if variant is None:
        choices = f"The variants are {', '.join(VARIANTS)}."
        guess = near_miss(name, VARIANTS)
        raise InputError(
            f"there is no variant {quote(name)}", f"{guess} {choices}" if guess else choices
        )
    return variant
