"""House rules: changes to a variant's rule values, spelt as players write them."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from .errors import InputError
from .rules import Build, EmptyPile, Rules, Runs
from .variants import Variant
from .wording import near_miss, quote

HouseRules = Mapping[str, str | int]

_YES_OR_NO = {"yes": True, "no": False}
# For each key, the rule value that each of its words stands for.
_VALUES: dict[str, dict[str, Any]] = {
    "build": {value.value: value for value in Build},
    "empty-pile": {value.value: value for value in EmptyPile},
    "cell-to-cell": _YES_OR_NO,
    "piles": {str(count): count for count in range(4, 11)},
    "from-home": _YES_OR_NO,
    "runs": {value.value: value for value in Runs},
}


def house_rule_choices() -> dict[str, list[str]]:
    """Each key, with the words that it takes."""
    return {key: list(words) for key, words in _VALUES.items()}


def parse_house_rules(texts: Iterable[str]) -> dict[str, str]:
    """Read `KEY=VALUE` items; a text may hold several, with commas between.

    >>> parse_house_rules(["Empty_Pile=Kings, piles=9"])
    {'empty-pile': 'kings', 'piles': '9'}
    """
    found: dict[str, str] = {}
    for item in filter(None, (part.strip() for text in texts for part in text.split(","))):
        key, equals, word = item.partition("=")
        if not equals:
            raise InputError(
                f"cannot read {quote(item)} as a house rule",
                "Write KEY=VALUE, such as empty-pile=kings.",
            )
        key, word = _checked(key, word)
        if found.setdefault(key, word) != word:
            raise InputError(f"{key} is given as both {found[key]} and {word}", "Keep one of them.")
    return found


def with_house_rules(variant: Variant, cells: int | None, house_rules: HouseRules | None) -> Rules:
    """The variant's rules with these changes; None changes nothing."""
    rules = variant.with_cells(cells)
    if not house_rules:
        return rules
    checked = (_checked(key, value) for key, value in house_rules.items())
    return attrs.evolve(rules, **{_field(key): _VALUES[key][word] for key, word in checked})


def house_rules_of(variant: Variant, rules: Rules) -> dict[str, str | int]:
    """The house rules by which `rules` differ from the variant's. Cells are not among them."""
    found: dict[str, str | int] = {}
    for key in _VALUES:
        value = getattr(rules, _field(key))
        if value != getattr(variant.rules, _field(key)):
            found[key] = value if key == "piles" else _word(value)
    return found


def write_house_rules(house_rules: HouseRules) -> str:
    """House rules as `parse_house_rules` reads them.

    >>> write_house_rules({"empty-pile": "kings", "from-home": "yes"})
    'empty-pile=kings, from-home=yes'
    """
    return ", ".join(f"{key}={_word(value)}" for key, value in house_rules.items())


def _checked(given_key: str, value: str | int) -> tuple[str, str]:
    """A key and its value in their standard spellings."""
    key, word = _standard(given_key), _standard(_word(value))
    if key not in _VALUES:
        choices = f"The house rules are {', '.join(_VALUES)}."
        guess = "The number of cells is set on its own." if key == "cells" else None
        raise InputError(
            f"there is no house rule {quote(given_key.strip())}",
            f"{guess or near_miss(key, _VALUES) or ''} {choices}".lstrip(),
        )
    if word not in _VALUES[key]:
        hint = "Choose from 4 to 10."
        if key != "piles":
            hint = f"{near_miss(word, _VALUES[key]) or ''} Choose from {', '.join(_VALUES[key])}."
        raise InputError(f"{key} cannot be {quote(_word(value).strip())}", hint.lstrip())
    return key, word


def _standard(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").split()).replace("color", "colour")


def _word(value: str | int) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _field(key: str) -> str:
    return key.replace("-", "_")
