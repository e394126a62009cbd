"""The named games. Each is one row of rule values."""

from collections.abc import Mapping
from types import MappingProxyType

import attrs

from .errors import InputError
from .places import CELLS
from .rules import Build, EmptyPile, Rules
from .wording import near_miss, quote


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


# Never change these: audits hold recorded games against them.
_FREECELL = Rules(
    decks=1,
    piles=8,
    cells=4,
    build=Build.ALTERNATE_COLOURS,
    empty_pile=EmptyPile.ANY,
    cell_to_cell=True,
)
_DOUBLET_CELL = attrs.evolve(
    _FREECELL, build=Build.NEVER, empty_pile=EmptyPile.FROM_CELL, cell_to_cell=False
)
_BAKERS = attrs.evolve(_FREECELL, build=Build.SAME_SUIT)
_TWO_DECK = attrs.evolve(_BAKERS, decks=2, piles=10, cells=8)
_EIGHT_OFF = attrs.evolve(_BAKERS, cells=8, empty_pile=EmptyPile.KINGS)
_SEAHAVEN = attrs.evolve(_BAKERS, piles=10, empty_pile=EmptyPile.KINGS)
_ROWS = (
    Variant("bakers-two-deck", "Baker's Two-Deck", _TWO_DECK),
    Variant("doublet-cell", "Doublet Cell", _DOUBLET_CELL),
    Variant("freecell", "FreeCell", _FREECELL),
    Variant("bakers-game", "Baker's Game", _BAKERS),
    Variant("eight-off", "Eight Off", _EIGHT_OFF, dealt_cells=(0, 2, 4, 6)),
    Variant("seahaven", "Seahaven", _SEAHAVEN, dealt_cells=(1, 2)),
)
VARIANTS: Mapping[str, Variant] = MappingProxyType({row.name: row for row in _ROWS})


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


_BY_LETTERS = {_letters(name): row for row in _ROWS for name in (row.name, row.title)}


def find_variant(name: str | Variant) -> Variant:
    """The variant with this short or full name, whatever its case and punctuation."""
    if isinstance(name, Variant):
        return name
    variant = VARIANTS.get(name) or _BY_LETTERS.get(_letters(name))
    if variant is None:
        choices = f"The variants are {', '.join(VARIANTS)}."
        guess = near_miss(name, VARIANTS)
        raise InputError(
            f"there is no variant {quote(name)}", f"{guess} {choices}" if guess else choices
        )
    return variant
