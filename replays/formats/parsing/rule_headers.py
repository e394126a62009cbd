"""The values of headers that several formats have: above all, those that say a game's rules."""

import re
from contextlib import suppress

from ....engine import VARIANTS, InputError, Status
from ....engine.house_rules import parse_house_rules
from ....engine.variants import find_variant
from ....engine.wording import quote
from ....events import Started
from .interface import malformed
from .opening import Declared, at_line

RULE_KEYS = ("variant", "cells", "rules")

_NUMBER = re.compile(r"#?\s*([0-9]{1,12}|[0-9]{1,3}(?:[, ][0-9]{3}){1,3})")
_NEXT_RULE = re.compile(r";|(?<=\w)\s+(?=[\w-]+\s*=)")


def rule_headers(start: Started) -> dict[str, object]:
    """Each header's value, or None where it need not be written."""
    variant, cells = VARIANTS[start.variant], start.board.rules.cells
    return {
        "Variant": variant.title,
        "Cells": None if cells == variant.rules.cells else cells,
        "Rules": start.house_rules,
    }


def declare(declared: Declared, line: int, key: str, value: str) -> None:
    """Take one of the `RULE_KEYS`."""
    with at_line(line):
        if key == "variant":
            declared.variant = find_variant(value)
        elif key == "cells":
            declared.cells = read_number(key, value, line)
            VARIANTS["freecell"].with_cells(declared.cells)
        else:
            declared.house_rules = _house_rules(value.rstrip("."))


def _house_rules(value: str) -> dict[str, str]:
    # A key may have a space in it, so spaces part the rules only if nothing else reads.
    with suppress(InputError):
        return parse_house_rules(value.split(";"))
    return parse_house_rules(_NEXT_RULE.split(value))


def read_number(key: str, value: str, line: int) -> int:
    if match := _NUMBER.fullmatch(value):
        return int(re.sub("[, ]", "", match[1]))
    hint = f"Write a whole number, as in {key.title()}: 4."
    raise malformed(f"cannot read {quote(value)} as a number", line, hint=hint)


def read_result(value: str, line: int) -> Status:
    if value.lower() in set(Status):
        return Status(value.lower())
    hint = "A result is won, lost or playing."
    raise malformed(f"cannot read {quote(value)} as a result", line, hint=hint)
