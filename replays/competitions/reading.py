"""Auditing a record under a competition's conditions, wherever it does not give its own."""

import attrs

from ...engine import Status
from ...engine.house_rules import house_rules_of
from ..auditing.report import Report
from ..formats.parsing.opening import names_its_variant
from ..read_options import ReadOptions
from ..transfer.targets import Target, audit_target
from .conditions import Conditions

# An audit's warnings about options and unusual rules, which the conditions make needless.
_ABOUT_CONDITIONS = ("`", "played with ", "played under ", "the game began mid-way")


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
        report = audit_target(target, attrs.evolve(options, deal=number))
        if report.deal != number or (report.result is Status.WON and not report.fault):
            break
        tried.append(report)
    else:
        report = max(tried, key=lambda each: (not each.fault, each.moves))
    # It may be sound, but another game: one whose board these rules cannot even lay out, or one
    # that names its variant and takes the usual rules for granted.
    unplayable = report.variant is None
    if report.fault and (unplayable or rules != variant.rules):
        own = audit_target(target, ReadOptions(deal=report.deal))
        if not own.fault and (unplayable or names_its_variant(own)):
            return own
    return report


def warnings_that_matter(report: Report) -> list[str]:
    return [text for text in report.warnings if not text.startswith(_ABOUT_CONDITIONS)]
