"""Ranking a competition's entries."""

from ... import replays
from ...engine import InputError
from ...engine.house_rules import parse_house_rules
from ...engine.wording import quote
from ..call import Call
from ..command import command
from ..drawing import standings as drawing
from ..options import CELLS, HOUSE_RULES, option, targets_argument, variant_option
from ..shells import with_wildcards
from ..terminal import remark, say, say_file, say_json

_FORMATS = ("markdown", "csv")


@command()
def rank(
    call: Call,
    targets: list[str] = targets_argument(default=...),
    variant: str = variant_option("The game that entries must play.", "--variant", default=...),
    deals: list[int] = option("N", "A deal that counts. Repeatable.", "--deal", default=...),
    cells: int | None = CELLS,
    rules: list[str] | None = HOUSE_RULES,
    format: str | None = option("NAME", "markdown or csv. Default: a plain table."),
) -> None:
    """Audit a competition's entries, and print the standings.

    Example: cardlog rank entries --variant freecell --deal 1
    """
    if format is not None and format not in _FORMATS:
        raise InputError(
            f"there is no format {quote(format)} for standings", "Use markdown or csv."
        )
    if format and call.as_json:
        raise InputError("--format and --json both say how to print", "Pass only one.")
    house_rules = parse_house_rules(rules or ())
    standings = replays.rank(
        *with_wildcards(targets),
        variant=variant,
        deals=deals,
        cells=cells,
        house_rules=house_rules,
        library=call.library,
    )
    title = drawing.competition_title(variant, deals, cells, house_rules)
    if call.as_json:
        say_json(*standings)
        remark(drawing.CANNOT_KNOW)
    elif format == "csv":
        say_file(drawing.as_csv(standings))
        remark(drawing.CANNOT_KNOW)
    elif format == "markdown":
        say_file("\n".join(drawing.draw_markdown(title, standings)) + "\n")
    else:
        say(*drawing.draw_standings(title, standings))
