"""Choosing deals, and choosing ones that can be won."""

import random
from functools import cache
from pathlib import Path

from ...engine import Build, InputError, RefusedError, Rules, Variant
from ...engine.deals import lay_out
from ...engine.house_rules import HouseRules, with_house_rules
from ...engine.rare_deals import LAST_SCANNED, rare_deals
from ...engine.variants import VARIANTS, find_variant
from ...engine.wording import plural, quote
from .time_limits import ShouldStop, deadline

LAST_PICKED = 1_000_000
SEARCH_SECONDS = 10.0
# Few enough that a hard deal is soon passed over.
_QUICK_POSITIONS = 2000
# Enough to prove FreeCell's deal 11982 lost. With two decks a proof is out of reach anyway.
_PROOF_POSITIONS = 70_000


def wants_winnable(rules: Rules, winnable: bool | None) -> bool:
    """Whether to pick a winnable deal. The default is yes where piles are never built, since
    almost no blind deal can be won there.
    """
    return rules.build is Build.NEVER if winnable is None else winnable


def pick_deal(
    variant: str | Variant,
    cells: int | None = None,
    *,
    winnable: bool | None,
    difficulty: str | None = None,
    house_rules: HouseRules | None = None,
    stop: ShouldStop | None = None,
) -> int:
    """A random deal number. If `winnable`, or of some `difficulty`, it is proven winnable.

    Raises `RefusedError` if a scan of these rules found none, or ten seconds of searching do not.
    """
    row = find_variant(variant)
    rules = with_house_rules(row, cells, house_rules)
    if difficulty is None and not wants_winnable(rules, winnable):
        return random.randint(1, LAST_PICKED)
    known = listed_deals() if _is_usual("doublet-cell", row, rules) else rare_deals(row, rules)
    if known and difficulty is None:
        return random.choice(known)

    # Loaded only now, so that dealing from a list does not wait for the solver.
    from ...engine.solver import Difficulty, Verdict, grade, judge_deal
    from .budgets import budget

    wanted = difficulty and difficulty.lower()
    if wanted not in (None, *Difficulty):
        raise InputError(
            f"there is no difficulty {quote(str(difficulty))}", f"Use {', '.join(Difficulty)}."
        )
    if wanted == Difficulty.EASY and _is_usual("bakers-two-deck", row, rules):
        return random.choice(listed_deals("easy-bakers-two-deck"))

    def has_grade(number: int) -> bool:
        return not wanted or grade(lay_out(row, rules, number)).difficulty == wanted

    if known is not None:
        for number in filter(has_grade, random.sample(known, len(known))):
            return number
        raise _none_found(row, rules, wanted, LAST_SCANNED.get(rules.cells, LAST_PICKED))
    over, tried = deadline(SEARCH_SECONDS, stop), 0
    while not over():
        number, tried = random.randint(1, LAST_PICKED), tried + 1
        allowed = budget(_QUICK_POSITIONS, over)
        verdict = judge_deal(row, number, cells, allowed, house_rules=house_rules)
        if verdict is Verdict.WINNABLE and has_grade(number):
            return number
    raise _none_found(row, rules, wanted, tried)


def _none_found(variant: Variant, rules: Rules, difficulty: str | None, tried: int) -> RefusedError:
    kind = f"{difficulty} deal" if difficulty else "deal"
    return RefusedError(
        f"found no {kind} of {variant.title} with {plural(rules.cells, 'cell')} that can be won,"
        f" among {tried:,} tried",
        "Choose another difficulty, or another number of cells."
        if difficulty
        else "Play with more cells, or take any deal.",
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
def listed_deals(name: str = "winnable-doublet-cell") -> tuple[int, ...]:
    """Deals that are too rare to look for while a player waits.

    By default, every Doublet Cell deal up to a million that can be won with four cells.
    """
    return tuple(map(int, Path(__file__).with_name(f"{name}.txt").read_text("utf-8").split()))


def _is_usual(name: str, variant: Variant, rules: Rules) -> bool:
    """Whether this is the variant of that name, with its own cells and no house rule."""
    usual = VARIANTS[name]
    return (rules, variant.dealt_cells) == (usual.rules, usual.dealt_cells)
