"""Before a record that does not name its rules is called illegal: trying those it could mean."""

from collections.abc import Callable

import attrs

from ....engine import VARIANTS, Status
from ....engine.errors import give
from ....engine.house_rules import write_house_rules
from ....engine.wording import plural
from ...auditing.report import Report, other_rules
from ...read_options import Guess
from .opening import names_its_variant

# Any rules may last a move or two longer by luck.
_CLEARLY_FURTHER = 5
# How long an unfinished game must stay legal for a remote guess to be more than luck.
_CONVINCING = 20


def under_rules_that_fit(first: Report, read: Callable[[Guess], Report]) -> Report:
    """The report under the best rules that fit; if none does, under the likeliest."""
    if first.verdict != "illegal" or first.variant is None:
        return first
    fits: dict[str, Report] = {}
    likeliest, tried = first, {first.variant: None}
    for guess in other_rules(first):
        # Each variant's plainest rules come first, and only a win can better a fit.
        known = fits.get(guess.variant)
        if known and known.status is Status.WON:
            continue
        report = read(guess)
        won = report.status is Status.WON
        if report.variant is None or (guess.remote and not won and report.moves < _CONVINCING):
            continue
        tried[guess.variant] = None
        if not report.fault:
            fits[guess.variant] = report if won or not known else known
        elif _reach(report) >= _reach(likeliest) + _CLEARLY_FURTHER:
            likeliest = report
    if not fits:
        return _with_hint(likeliest, [VARIANTS[name].title for name in tried if name])
    best, *others = sorted(fits.values(), key=lambda report: report.status is not Status.WON)
    said = [f"it does not fit {_rules(first)}"] + [f"it also fits {_rules(r)}" for r in others]
    return attrs.evolve(best, assumed=(*best.assumed, *said))


def _reach(report: Report) -> int:
    assert report.fault
    return report.fault.move or report.moves


def _rules(report: Report) -> str:
    assert report.variant
    rules = (plural(report.cells or 0, "cell"), write_house_rules(report.house_rules))
    return f"{VARIANTS[report.variant].title} with {' and '.join(filter(None, rules))}"


def _with_hint(report: Report, titles: list[str]) -> Report:
    assert report.fault
    if report.fault.hint or names_its_variant(report):
        return report
    hint = (
        f"The record leaves its rules open, and no likely ones fit ({', '.join(titles)})."
        " If it was played by others, say which."
    )
    return attrs.evolve(
        report,
        fault=attrs.evolve(report.fault, hint=hint, remedy=give("variant", "cells", "house_rules")),
    )
