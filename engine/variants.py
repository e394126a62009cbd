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


# Never change a row: audits hold recorded games against it.
_ROWS = (
    Variant(
        name="bakers-two-deck",
        title="Baker's Two-Deck",
        rules=Rules(
            decks=2,
            piles=10,
            cells=8,
            build=Build.SAME_SUIT,
            empty_pile=EmptyPile.ANY,
            cell_to_cell=True,
        ),
    ),
    Variant(
        name="doublet-cell",
        title="Doublet Cell",
        rules=Rules(
            decks=1,
            piles=8,
            cells=4,
            build=Build.NEVER,
            empty_pile=EmptyPile.FROM_CELL,
            cell_to_cell=False,
        ),
    ),
    Variant(
        name="freecell",
        title="FreeCell",
        rules=Rules(
            decks=1,
            piles=8,
            cells=4,
            build=Build.ALTERNATE_COLOURS,
            empty_pile=EmptyPile.ANY,
            cell_to_cell=True,
        ),
    ),
    Variant(
        name="bakers-game",
        title="Baker's Game",
        rules=Rules(
            decks=1,
            piles=8,
            cells=4,
            build=Build.SAME_SUIT,
            empty_pile=EmptyPile.ANY,
            cell_to_cell=True,
        ),
    ),
    Variant(
        name="eight-off",
        title="Eight Off",
        rules=Rules(
            decks=1,
            piles=8,
            cells=8,
            build=Build.SAME_SUIT,
            empty_pile=EmptyPile.KINGS,
            cell_to_cell=True,
        ),
        dealt_cells=(0, 2, 4, 6),
    ),
    Variant(
        name="seahaven",
        title="Seahaven",
        rules=Rules(
            decks=1,
            piles=10,
            cells=4,
            build=Build.SAME_SUIT,
            empty_pile=EmptyPile.KINGS,
            cell_to_cell=True,
        ),
        dealt_cells=(1, 2),
    ),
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
