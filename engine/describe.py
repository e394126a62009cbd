"""Rule values in words."""

from .deals import deal
from .house_rules import HouseRules
from .legality import BUILD_ORDER
from .places import CELLS
from .rules import Build, EmptyPile, Rules, Runs
from .variants import Variant
from .wording import plural

BUILDING = {
    Build.SAME_SUIT: "same suit",
    Build.ALTERNATE_COLOURS: "alternate colours",
    Build.ANY_SUIT: "any suit",
    Build.NEVER: "never",
}
EMPTY_PILE_TAKES = {
    EmptyPile.ANY: "any card or run",
    EmptyPile.KINGS: "a king or its run",
    EmptyPile.FROM_CELL: "a card from a cell",
    EmptyPile.NONE: "nothing",
}


def describe(
    variant: Variant, cells: int | None = None, house_rules: HouseRules | None = None
) -> list[str]:
    """How a variant is played, a paragraph to a rule."""
    board = deal(variant, 1, cells, house_rules=house_rules)
    rules, sizes = board.rules, [len(pile) for pile in board.piles]
    dealt = f"{sizes[0]} to a pile"
    if sizes[-1] != sizes[0]:
        dealt = (
            f"{sizes[0]} to each of the first {sizes.count(sizes[0])} and {sizes[-1]} to the rest"
        )
    if variant.dealt_cells:
        dealt += f"; the last go to cells {', '.join(CELLS[n] for n in variant.dealt_cells)}"
    back = "Nothing comes back from there."
    if rules.from_home:
        back = "A foundation's top card may come back, to wherever a pile's could go."
    only = "only " if rules.empty_pile in (EmptyPile.KINGS, EmptyPile.FROM_CELL) else ""
    return [
        f"All {52 * rules.decks} cards are dealt face up to {rules.piles} piles, {dealt}.",
        f"Each suit has {plural(rules.decks, 'foundation')}, built up from ace to king. {back}",
        f"You have {plural(rules.cells, 'cell')}, each for one card. A card"
        f" {'may' if rules.cell_to_cell else 'may not'} move from one cell to another.",
        _building(rules),
        f"An empty pile takes {only}{EMPTY_PILE_TAKES[rules.empty_pile]}.",
        "You win when every card is home, and lose when no move is legal.",
    ]


def _building(rules: Rules) -> str:
    if rules.build is Build.NEVER:
        return "Piles are never built: no card is ever put on another."
    way = f"Piles build down {BUILD_ORDER[rules.build]}."
    if rules.runs is Runs.FREE:
        return f"{way} A run of any length moves as one."
    limit = ", doubled for each spare empty pile" if rules.empty_pile is EmptyPile.ANY else ""
    return (
        f"{way} A run moves as one if it is no longer than the"
        f" number of empty cells plus one{limit}."
    )
