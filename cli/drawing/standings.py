"""A competition's standings: for a terminal, as Markdown, and as CSV."""

import re
import sys
from collections.abc import Iterable, Sequence

from ...engine import Status
from ...engine.house_rules import HouseRules, house_rules_of, with_house_rules
from ...engine.variants import find_variant
from ...engine.wording import plural
from ...replays import CompetitionEntry, Standing
from ...replays.front import csv_text, wording
from ..terminal import bold, dim, folded, plain, screen_width, visible_width, wrapped
from .table import draw_table

CANNOT_KNOW = (
    "cardlog cannot know who really played, or whether an unmarked line came from a solver."
    " Take-backs and hints are only those that an entry records."
)
_ORDER = (
    "Most deals won unaided, then most won, then fewest moves in each deal's best win, counted as"
    " single cards."
)
_SAME = "The same line means the same up to which empty cell or pile was used."
_HEADS = ("rank", "player", "wins", "unaided", "moves", "take-backs", "hints")
_NUMBERS = set(_HEADS) - {"player"}
_ENDINGS = {Status.WON: "won in", Status.LOST: "lost after", Status.PLAYING: "unfinished after"}
_LONGEST_NAME = 28
_COPIES_LISTED = 3
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$@#]|:(?=//)|(?<=www)\.")


def competition_title(
    variant: str, deals: Sequence[int], cells: int | None, house_rules: HouseRules
) -> str:
    """Such as `FreeCell with 3 cells, deals 1, 2`."""
    row, numbers = find_variant(variant), list(dict.fromkeys(map(str, deals)))
    changed = house_rules_of(row, with_house_rules(row, cells, house_rules))
    noun = "deals" if numbers[1:] else "deal"
    return f"{wording.game_title(row.name, None, cells, changed)}, {noun} {', '.join(numbers)}"


def draw_standings(title: str, standings: Sequence[Standing]) -> list[str]:
    rows = [_row(standing, _shortened(plain(standing.player))) for standing in standings]
    lines = [*map(bold, wrapped([title])), "", *draw_table(_HEADS, rows, _NUMBERS, keys=2), ""]
    for standing in standings:
        lines += map(bold, _hanging(standing.player, ""))
        for entry in standing.entries:
            lines += _hanging(f"{entry.source}: {_outcome(entry)}", "  ")
    return [*lines, "", *map(dim, wrapped(_small_print(standings)))]


def draw_markdown(title: str, standings: Sequence[Standing]) -> list[str]:
    entries = (
        map(_escaped, (entry.player, entry.source, _outcome(entry)))
        for standing in standings
        for entry in standing.entries
    )
    return [
        f"## {title}",
        "",
        *_markdown_table(_HEADS, (_row(one, _escaped(one.player)) for one in standings)),
        "",
        *_markdown_table(("player", "entry", "result"), entries),
        "",
        " ".join(_small_print(standings)),
    ]


def as_csv(standings: Sequence[Standing]) -> str:
    """A row for each player, under the names that JSON uses."""
    # A file keeps names as they are, but they must not steer a terminal.
    shown = plain if sys.stdout.isatty() else str
    rows: list[Sequence[object]] = [[*(head.replace("-", "") for head in _HEADS), "entries"]]
    for one in standings:
        entries = " | ".join(f"{entry.source}: {_outcome(entry)}" for entry in one.entries)
        counts = one.wins, one.unaided, one.moves, one.takebacks, one.hints
        rows.append([one.rank, shown(one.player), *counts, shown(entries)])
    return csv_text(rows)


def _row(standing: Standing, name: str) -> list[str]:
    counts = standing.moves, standing.takebacks, standing.hints
    shown = [str(count) if standing.wins else "-" for count in counts]
    return [str(standing.rank), name, str(standing.wins), str(standing.unaided), *shown]


def _outcome(entry: CompetitionEntry) -> str:
    if entry.refused:
        return f"refused ({entry.refused}): {entry.reason}"
    how = _ENDINGS[entry.result or Status.PLAYING]
    counts = [plural(entry.moves or 0, "move")]
    counts += [plural(entry.takebacks, "take-back")] if entry.takebacks else []
    counts += [plural(entry.hints, "hint")] if entry.hints else []
    said = [f"deal {entry.deal} {how} {', '.join(counts)}"]
    if copies := entry.same_as:
        more = f" and {len(copies) - _COPIES_LISTED:,} more" if copies[_COPIES_LISTED:] else ""
        said.append(f"the same line as {', '.join(copies[:_COPIES_LISTED])}{more}")
    return "; ".join([*said, *entry.warnings])


def _small_print(standings: Sequence[Standing]) -> list[str]:
    copies = any(entry.same_as for standing in standings for entry in standing.entries)
    return [_ORDER, *([_SAME] if copies else []), CANNOT_KNOW]


def _hanging(text: str, indent: str) -> list[str]:
    return folded(indent + plain(text), screen_width(), f"{indent}  ")


def _shortened(name: str) -> str:
    """The list below the table gives it in full."""
    if visible_width(name) <= _LONGEST_NAME:
        return name
    name = name[:_LONGEST_NAME]
    while visible_width(name) > _LONGEST_NAME - 3:
        name = name[:-1]
    return name + "..."


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", plain(text))


def _markdown_table(heads: Sequence[str], rows: Iterable[Iterable[str]]) -> list[str]:
    rule = ["---:" if head in _NUMBERS else "---" for head in heads]
    return [f"| {' | '.join(row)} |" for row in (map(str.capitalize, heads), rule, *rows)]
