"""Auditing a record under a competition's conditions, wherever it does not give its own."""

import attrs

from ...engine import Status
from ...engine.house_rules import house_rules_of
from ..auditing.report import Report, names_its_variant
from ..read_options import ReadOptions
from ..sharing.targets import Target, audit_target
from .conditions import Conditions


def audit_under(conditions: Conditions, target: Target) -> Report:
    """The report on a game, as whichever of the deals it fits best if it names none."""
    variant, rules = conditions.variant, conditions.rules
    options = ReadOptions(
        variant=variant.name,
        cells=None if rules.cells == variant.rules.cells else rules.cells,
        house_rules=house_rules_of(variant, rules),
    )
    tried = []
    for number in conditions.deals.values():
        report = _audit(target, attrs.evolve(options, deal=number))
        if report.deal != number or (report.result is Status.WON and not report.fault):
            break
        tried.append(report)
    else:
        report = max(tried, key=lambda each: (not each.fault, each.moves))
    # It may be sound, but another game: one whose board these rules cannot even lay out, or one
    # that names its variant and takes the usual rules for granted.
    unplayable = report.variant is None
    if report.fault and (unplayable or rules != variant.rules):
        own = _audit(target, ReadOptions(deal=report.deal))
        if not own.fault and (unplayable or names_its_variant(own)):
            return own
    return report


def _audit(target: Target, options: ReadOptions) -> Report:
    """A record of another deal or other rules is no fault here: the conditions are judged later."""
    return audit_target(target, options, may_differ=True)
