"""Which deals of a range can be won."""

import math
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal

import attrs

from ... import replays
from ...engine import InputError
from ...engine.house_rules import house_rules_of, parse_house_rules, with_house_rules
from ...engine.variants import find_variant
from ...engine.wording import plural, quote
from ...replays.front import SURVEY_SECONDS, game_title
from ..call import Call
from ..command import command
from ..options import HOUSE_RULES, VARIANT, option
from ..progress import Progress
from ..terminal import bold, dim, remark, say

# Such as 1000, 1,000 or 1_000; and a range of them, with any dash or with two dots.
_NUMBER = r"\s*([0-9]{1,20}|[0-9]{1,3}(?:[,_][0-9]{3}){1,6})\s*"
_RANGE = re.compile(f"{_NUMBER}(?:(?:[-\u2010-\u2014]|\\.\\.){_NUMBER})?")
# How many deals of each verdict the summary names.
_NAMED = 6


@command(without="--db")
def survey(
    call: Call,
    variant: str = VARIANT,
    deals: str = option("A-B", "The deals, such as 1-1000.", default=...),
    cells: str | None = option("A-B", "The number of cells, or a range of them such as 3-8."),
    rule: list[str] | None = HOUSE_RULES,
    jobs: int | None = option("N", "How many processes. Default: one a core.", "--jobs", "-j"),
    seconds: float = option("S", "The time for each deal.", default=SURVEY_SECONDS),
    only: Literal["winnable", "unwinnable", "unknown"] | None = option(
        "VERDICT", "List just the winnable, unwinnable or unknown deals."
    ),
    resume: Path | None = option("FILE", "Keep progress in this file, and go on from it."),
    scheduler: str | None = option("ADDRESS", "Run on this Dask cluster."),
) -> None:
    """Find out which deals of a range can be won.

    Example: cardlog survey doublet-cell --deals 1-10000
    """
    numbers = _read_range(deals, "deals", "1-1000")
    kind = find_variant(variant)
    cell_counts = None if cells is None else _read_range(cells, "cells", "3-8")
    house_rules = parse_house_rules(rule or ())
    rows = replays.survey_rows(
        variant,
        numbers[0],
        numbers[-1],
        cell_counts,
        seconds=seconds,
        jobs=jobs,
        scheduler=scheduler,
        resume=resume,
        house_rules=house_rules,
    )
    changed = house_rules_of(kind, with_house_rules(kind, None, house_rules))
    width = len(cell_counts) if cell_counts else 1
    tallies: defaultdict[int, _Tally] = defaultdict(_Tally)

    def title(cells: int) -> str:
        return game_title(kind.name, None, cells, house_rules, always_cells=width > 1)

    def summaries() -> list[str]:
        return [line for n, t in tallies.items() for line in _summary(title(n), numbers[0], t)]

    began, done, wins = time.monotonic(), 0, 0
    try:
        with Progress() as progress:
            for row in rows:
                if row.verdict == only or (call.as_json and only is None):
                    progress.clear()
                    fields = {"variant": kind.name, "house_rules": changed} | row._asdict()
                    call.answer(fields, f"{row.deal} {row.cells}" if width > 1 else str(row.deal))
                tallies[row.cells].add(row)
                done, wins = done + 1, wins + (row.verdict == replays.Verdict.WINNABLE)
                spent = time.monotonic() - began
                progress.update(
                    f"{done:,} of {len(numbers) * width:,}: {wins:,} won, {spent:.0f} s"
                )
    except KeyboardInterrupt:
        rest = f"--deals {numbers[0] + done // width}-{numbers[-1]}"
        how = "run the same command again" if resume else f"use {rest}"
        remark(*summaries(), f"Interrupted. To go on, {how}.")
        raise
    (remark if call.as_json or only else say)(*summaries())


def _read_range(text: str, what: str, example: str) -> range:
    match = _RANGE.fullmatch(text)
    if not match:
        raise InputError(
            f"cannot read {quote(text)} as a range of {what}",
            f"Write it like {example}, or one number.",
        )
    first, last = (int(re.sub("[,_]", "", part or match[1])) for part in match.groups())
    if first > last:
        raise InputError(f"the {what} {first}-{last} run backwards", f"Write {last}-{first}.")
    return range(first, last + 1)


@attrs.frozen
class _Tally:
    """For one number of cells: how many deals have each verdict, and the first few that do."""

    counts: Counter["replays.Verdict"] = attrs.Factory(Counter)
    named: dict["replays.Verdict", list[int]] = attrs.Factory(dict)

    def add(self, row: "replays.SurveyRow") -> None:
        self.counts[row.verdict] += 1
        if self.counts[row.verdict] <= _NAMED:
            self.named.setdefault(row.verdict, []).append(row.deal)


def _summary(title: str, first: int, tally: _Tally) -> list[str]:
    counts, named = tally.counts, tally.named
    total = counts.total()
    if not total:
        return []
    lines = [f"{bold(title)}, deals {first}-{first + total - 1}"]
    for verdict in replays.Verdict:
        more = " ..." if counts[verdict] > _NAMED else ""
        numbers = " ".join(map(str, named.get(verdict, ()))) + more
        row = f"  {verdict:<10}  {counts[verdict]:>{len(f'{total:,}')},}"
        lines.append(f"{row}  {dim(f'({numbers})')}" if numbers else row)
    # A larger sample earns more decimals: one for 1,000 deals, two for 10,000.
    places = min(4, max(1, math.ceil(math.log10(total)) - 2))
    low, high = replays.win_rate(counts)
    rate = counts[replays.Verdict.WINNABLE] / total
    least = "at least " if counts[replays.Verdict.UNKNOWN] else ""
    lines.append(
        f"Win rate: {least}{rate:.{places}%} of {plural(total, 'deal')}"
        f" (95% interval {low:.{places}%} to {high:.{places}%})."
    )
    return lines
