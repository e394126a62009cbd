"""Choosing deals, and choosing ones that can be won."""

import random
from functools import cache
from pathlib import Path

from ...engine import Build, RefusedError, Rules, Variant
from ...engine.house_rules import HouseRules, with_house_rules
from ...engine.rare_deals import LAST_SCANNED, rare_deals
from ...engine.variants import VARIANTS, find_variant
from ...engine.wording import plural
from .time_limits import ShouldStop, deadline

LAST_PICKED = 1_000_000
SEARCH_SECONDS = 10.0
# Few enough that a hard deal is soon passed over.
_QUICK_POSITIONS = 2000
# Enough to prove FreeCell's deal 11982 lost. With two decks a proof is out of reach anyway.
_PROOF_POSITIONS = 70_000


def wants_winnable(rules: Rules, winnable: bool | None) -> bool:
    """Unless told, only where piles are never built: almost no blind deal can be won there."""
    return rules.build is Build.NEVER if winnable is None else winnable


def pick_deal(
    variant: str,
    cells: int | None = None,
    *,
    winnable: bool,
    house_rules: HouseRules | None = None,
    stop: ShouldStop | None = None,
) -> int:
    """A random deal number; if `winnable`, one that is proven so.

    Raises `RefusedError` if a scan of these rules found none, or ten seconds of searching do not.
    """
    row = find_variant(variant)
    rules = with_house_rules(row, cells, house_rules)
    if not winnable:
        return random.randint(1, LAST_PICKED)
    if _is_listed(row, rules):
        return random.choice(listed_deals())
    if (rare := rare_deals(row, rules)) is not None:
        if not rare:
            raise _none_found(row, rules, LAST_SCANNED[rules.cells])
        return random.choice(rare)

    from ...engine.solver import Verdict, judge_deal
    from .budgets import budget

    over, tried = deadline(SEARCH_SECONDS, stop), 0
    while not over():
        number, tried = random.randint(1, LAST_PICKED), tried + 1
        allowed = budget(_QUICK_POSITIONS, over)
        if judge_deal(row, number, cells, allowed, house_rules=house_rules) is Verdict.WINNABLE:
            return number
    raise _none_found(row, rules, tried)


def _none_found(variant: Variant, rules: Rules, tried: int) -> RefusedError:
    return RefusedError(
        f"found no deal of {variant.title} with {plural(rules.cells, 'cell')} that can be won,"
        f" among {tried:,} tried",
        "Play with more cells, or take any deal.",
    )


def cannot_be_won(
    variant: str, number: int, cells: int | None = None, house_rules: HouseRules | None = None
) -> bool:
    """Whether a short search proves this deal lost. False does not mean that it can be won."""
    from ...engine.solver import Verdict, judge_deal
    from .budgets import budget

    positions = _PROOF_POSITIONS if find_variant(variant).rules.decks == 1 else _QUICK_POSITIONS
    verdict = judge_deal(variant, number, cells, budget(positions), house_rules=house_rules)
    return verdict is Verdict.UNWINNABLE


@cache
def listed_deals() -> tuple[int, ...]:
    """Every Doublet Cell deal up to a million that can be won with four cells."""
    text = Path(__file__).with_name("winnable-doublet-cell.txt").read_text("utf-8")
    return tuple(map(int, text.split()))


def _is_listed(variant: Variant, rules: Rules) -> bool:
    listed = VARIANTS["doublet-cell"]
    return (rules, variant.dealt_cells) == (listed.rules, listed.dealt_cells)
