"""Which deals of a range can be won."""

import math
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from ... import replays
from ...engine import InputError
from ...engine.house_rules import parse_house_rules
from ...engine.variants import find_variant
from ...engine.wording import plural, quote
from ...replays.solving.time_limits import SURVEY_SECONDS
from ..drawing.position import game_title
from ..options import AsJson, Cells, HouseRuleOptions, VariantArgument
from ..progress import Progress
from ..terminal import bold, dim, remark, say, say_json

app = typer.Typer()


_NUMBER = r"\s*([0-9]{1,20}|[0-9]{1,3}(?:[,_][0-9]{3}){1,6})\s*"
_RANGE = re.compile(f"{_NUMBER}(?:(?:[-\u2010-\u2014]|\\.\\.){_NUMBER})?")
_NAMED = 6


@app.command()
def survey(
    variant: VariantArgument,
    deals: Annotated[str, typer.Option(metavar="A-B", help="The deals, such as 1-1000.")],
    cells: Cells = None,
    rule: HouseRuleOptions = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", metavar="N", help="How many processes. Default: one a core."),
    ] = None,
    seconds: Annotated[
        float, typer.Option(metavar="S", help="The time for each deal.")
    ] = SURVEY_SECONDS,
    only: Annotated[
        Literal["winnable", "unwinnable", "unknown"] | None,
        typer.Option(help="List just the deals with this verdict, one a line."),
    ] = None,
    resume: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep progress in this file, and go on from it."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find out which deals of a range can be won.

    Example: cardlog survey doublet-cell --deals 1-10000
    """
    first, last = _read_range(deals)
    house_rules = parse_house_rules(rule or ())
    results = replays.survey(
        variant,
        first,
        last,
        cells,
        seconds=seconds,
        jobs=jobs,
        scheduler=scheduler,
        resume=resume,
        house_rules=house_rules,
    )
    title = game_title(find_variant(variant).name, None, cells, house_rules)
    counts: Counter[replays.Verdict] = Counter()
    named: defaultdict[replays.Verdict, list[int]] = defaultdict(list)
    began = time.monotonic()
    try:
        with Progress() as progress:
            for done, (number, verdict) in enumerate(results, 1):
                if verdict == only or (as_json and only is None):
                    progress.clear()
                    if as_json:
                        say_json({"deal": number, "verdict": verdict})
                    else:
                        say(str(number))
                counts[verdict] += 1
                if counts[verdict] <= _NAMED:
                    named[verdict].append(number)
                wins, spent = counts[replays.Verdict.WINNABLE], time.monotonic() - began
                progress.update(f"{done:,} of {last - first + 1:,}: {wins:,} won, {spent:.0f} s")
    except KeyboardInterrupt:
        rest = f"--deals {first + counts.total()}-{last}"
        how = "run the same command again" if resume else f"use {rest}"
        remark(*_summary(title, first, counts, named), f"Interrupted. To go on, {how}.")
        raise
    (remark if as_json or only else say)(*_summary(title, first, counts, named))


def _read_range(text: str) -> tuple[int, int]:
    match = _RANGE.fullmatch(text)
    if not match:
        raise InputError(
            f"cannot read {quote(text)} as a range of deals", "Write it like 1-1000, or one number."
        )
    first, last = (int(re.sub("[,_]", "", part or match[1])) for part in match.groups())
    return first, last


def _summary(
    title: str,
    first: int,
    counts: Counter["replays.Verdict"],
    named: dict["replays.Verdict", list[int]],
) -> list[str]:
    total = counts.total()
    if not total:
        return []
    lines = [f"{bold(title)}, deals {first}-{first + total - 1}"]
    for verdict in replays.Verdict:
        more = " ..." if counts[verdict] > _NAMED else ""
        numbers = " ".join(map(str, named.get(verdict, ()))) + more
        row = f"  {verdict:<10}  {counts[verdict]:>{len(f'{total:,}')},}"
        lines.append(f"{row}  {dim(f'({numbers})')}" if numbers else row)
    # As many decimals as the sample can tell apart.
    places = min(4, max(1, math.ceil(math.log10(total)) - 2))
    low, high = replays.win_rate(counts)
    rate = counts[replays.Verdict.WINNABLE] / total
    least = "at least " if counts[replays.Verdict.UNKNOWN] else ""
    lines.append(
        f"Win rate: {least}{rate:.{places}%} of {plural(total, 'deal')}"
        f" (95% interval {low:.{places}%} to {high:.{places}%})."
    )
    return lines
