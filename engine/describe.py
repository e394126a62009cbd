"""Rule values in words."""

from .deals import deal
from .places import CELLS
from .rules import Build, EmptyPile
from .variants import Variant
from .wording import plural

BUILDING = {
    Build.SAME_SUIT: "same suit",
    Build.ALTERNATE_COLOURS: "alternate colours",
    Build.NEVER: "never",
}
EMPTY_PILE_TAKES = {
    EmptyPile.ANY: "any card or run",
    EmptyPile.KINGS: "a king or its run",
    EmptyPile.FROM_CELL: "a card from a cell",
}


def describe(variant: Variant, cells: int | None = None) -> list[str]:
    """How a variant is played, a paragraph to a rule."""
    rules = variant.with_cells(cells)
    sizes = [len(pile) for pile in deal(variant, 1).piles]
    dealt = f"{sizes[0]} to a pile"
    if sizes[-1] != sizes[0]:
        dealt = (
            f"{sizes[0]} to each of the first {sizes.count(sizes[0])} and {sizes[-1]} to the rest"
        )
    if variant.dealt_cells:
        dealt += f"; the last go to cells {', '.join(CELLS[n] for n in variant.dealt_cells)}"
    said = [
        f"All {52 * rules.decks} cards are dealt face up to {rules.piles} piles, {dealt}.",
        f"Each suit has {plural(rules.decks, 'foundation')}, built up from ace to king."
        " Nothing comes back from there.",
        f"You have {plural(rules.cells, 'cell')}, each for one card. A card"
        f" {'may' if rules.cell_to_cell else 'may not'} move from one cell to another.",
    ]
    if rules.build is Build.NEVER:
        said.append("Piles are never built: no card is ever put on another.")
    else:
        limit = ", doubled for each spare empty pile" if rules.empty_pile is EmptyPile.ANY else ""
        way = "in the same suit" if rules.build is Build.SAME_SUIT else "in alternate colours"
        said.append(
            f"Piles build down {way}. A run moves as one if it is no longer than the"
            f" number of empty cells plus one{limit}."
        )
    only = "" if rules.empty_pile is EmptyPile.ANY else "only "
    return [
        *said,
        f"An empty pile takes {only}{EMPTY_PILE_TAKES[rules.empty_pile]}.",
        "You win when every card is home, and lose when no move is legal.",
    ]
