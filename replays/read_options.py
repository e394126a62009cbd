"""What the reader of a file can be told."""

from pathlib import Path

import attrs

from ..engine.house_rules import HouseRules
from ..events import Started


@attrs.frozen
class Guess:
    """Rules to try on a record that does not name its own.

    A `remote` guess deals other cards or has more cells than the record shows, so a few legal
    moves prove nothing for it.
    """

    variant: str
    cells: int
    house_rules: HouseRules = attrs.field(hash=False)
    remote: bool = False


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
    # Whether that file named its rules.
    _start_is_named: bool = attrs.field(default=False, repr=False)
    _guess: Guess | None = attrs.field(default=None, repr=False)


def given_start(options: ReadOptions) -> Started | None:
    return options._start


def given_rules(options: ReadOptions) -> Started | None:
    return options._start if options._start_is_named else None


def given_guess(options: ReadOptions) -> Guess | None:
    return options._guess
