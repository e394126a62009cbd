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
        fuller = sizes.count(sizes[0])
        dealt = f"{sizes[0]} to each of the first {fuller} and {sizes[-1]} to the rest"
    if variant.dealt_cells:
        dealt += f"; the last go to cells {', '.join(CELLS[n] for n in variant.dealt_cells)}"
    return [
        f"All {52 * rules.decks} cards are dealt face up to {rules.piles} piles, {dealt}.",
        f"Each suit has {plural(rules.decks, 'foundation')}, built up from ace to king."
        f" {describe_rule('from-home', rules)}",
        f"You have {plural(rules.cells, 'cell')}, each for one card."
        f" {describe_rule('cell-to-cell', rules)}",
        describe_rule("build", rules)
        + ("" if rules.build is Build.NEVER else f" {describe_rule('runs', rules)}"),
        describe_rule("empty-pile", rules),
        "You win when every card is home, and lose when no move is legal.",
    ]


def describe_rule(key: str, rules: Rules) -> str:
    """What the value of one house rule means, in a sentence."""
    only = "only " if rules.empty_pile in (EmptyPile.KINGS, EmptyPile.FROM_CELL) else ""
    doubled = ", doubled for each spare empty pile" if rules.empty_pile is EmptyPile.ANY else ""
    match key:
        case "build" if rules.build is Build.NEVER:
            return "Piles are never built: no card is ever put on another."
        case "build":
            return f"Piles build down {BUILD_ORDER[rules.build]}."
        case "empty-pile":
            return f"An empty pile takes {only}{EMPTY_PILE_TAKES[rules.empty_pile]}."
        case "cell-to-cell":
            may = "may" if rules.cell_to_cell else "may not"
            return f"A card {may} move from one cell to another."
        case "piles":
            return f"The cards are dealt across {rules.piles} piles."
        case "from-home" if rules.from_home:
            return "A foundation's top card may come back, to wherever a pile's could go."
        case "from-home":
            return "Nothing comes back from the foundations."
        case "runs" if rules.runs is Runs.FREE:
            return "A run of any length moves as one."
        case "runs":
            return (
                "A run moves as one if it is no longer than the"
                f" number of empty cells plus one{doubled}."
            )
    raise KeyError(key)


def gist(rules: Rules) -> str:
    """The two rules that most tell these games apart, in a line."""
    order = BUILD_ORDER.get(rules.build)
    build = f"Build down {order}" if order else "No building"
    return f"{build}. {describe_rule('empty-pile', rules)}"
