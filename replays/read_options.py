"""What the reader of a file can be told."""

from pathlib import Path

import attrs

from ..engine.house_rules import HouseRules
from ..events import Started


@attrs.frozen(kw_only=True)
class ReadOptions:
    """What a file does not say for itself. `format` overrides detection."""

    variant: str | None = None
    cells: int | None = None
    deal: int | None = None
    board: Path | None = None
    format: str | None = None
    reading: str | None = None
    house_rules: HouseRules | None = None
    # What the file `board` holds, filled in before a format is asked to read.
    _start: Started | None = attrs.field(default=None, repr=False)


def given_start(options: ReadOptions) -> Started | None:
    return options._start
