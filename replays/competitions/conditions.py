"""A competition's rules and deals, and how a game can miss them."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Literal

import attrs

from ...engine import VARIANTS, InputError, Rules, Variant
from ...engine.board import unordered
from ...engine.deals import lay_out
from ...engine.house_rules import HouseRules, house_rules_of, with_house_rules
from ...engine.variants import find_variant
from ...events import Started
from ...events.opening import began_midway
from ..wording import game_title

Refused = Literal["illegal", "tampered", "unreadable", "wrong-deal", "wrong-rules", "borrowed"]


@attrs.frozen
class Conditions:
    """What every entry must play. `deals` gives each deal's number by its cards."""

    variant: Variant
    rules: Rules
    deals: Mapping[Hashable, int]

    @staticmethod
    def of(
        variant: str, deals: Iterable[int], cells: int | None, house_rules: HouseRules | None
    ) -> "Conditions":
        row = find_variant(variant)
        rules = with_house_rules(row, cells, house_rules)
        numbers = {unordered(lay_out(row, rules, number)): number for number in deals}
        if not numbers:
            raise InputError("a competition needs a deal", "Give at least one deal's number.")
        return Conditions(row, rules, numbers)

    def deal_of(self, start: Started) -> int | None:
        """Which of the deals a game is. The cards decide, since a board may come with no number."""
        return self.deals.get(unordered(start.board))

    def missed_by(self, start: Started) -> tuple[Refused, str]:
        """Why a game does not count, given that its rules or its cards are other than these."""
        if start.board.rules != self.rules:
            played = _in_words(VARIANTS[start.variant], start.board.rules)
            return "wrong-rules", f"it is {played}, not {_in_words(self.variant, self.rules)}"
        wanted = "deal " + " or ".join(map(str, self.deals.values()))
        if began_midway(start):
            return "wrong-deal", f"it begins mid-way, not at the start of {wanted}"
        if start.deal is None or start.deal in self.deals.values():
            return "wrong-deal", f"its cards are not those of {wanted}"
        return "wrong-deal", f"it is deal {start.deal}, not {wanted}"


def _in_words(variant: Variant, rules: Rules) -> str:
    changed = house_rules_of(variant, rules)
    return game_title(variant.name, None, rules.cells, changed, always_cells=True)
