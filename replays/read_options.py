"""What the reader of a file can be told."""

from pathlib import Path

import attrs

from ..engine.house_rules import HouseRules, parse_house_rules, write_house_rules
from ..events import Started


@attrs.frozen
class GivenStart:
    """What the file `board` holds, and whether that file `named` its rules."""

    event: Started
    named: bool


@attrs.frozen(kw_only=True)
class ReadOptions:
    """What a file does not say for itself.

    `board` is the path of the opening board, and `format` overrides detection.
    """

    variant: str | None = None
    cells: int | None = None
    deal: int | None = None
    board: Path | None = None
    format: str | None = None
    reading: str | None = None
    house_rules: HouseRules | None = None
    # Takes the place of `board` once that file has been read.
    _start: GivenStart | None = attrs.field(default=None, repr=False)


def given_start(options: ReadOptions) -> GivenStart | None:
    return options._start


def asked_rules(options: ReadOptions) -> HouseRules:
    """The house rules in the options, in their standard spellings."""
    rules = options.house_rules
    return parse_house_rules([write_house_rules(rules)]) if rules else {}
