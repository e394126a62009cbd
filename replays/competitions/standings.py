"""`rank`: from whatever people sent to the standings."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path, PurePath

import attrs

from ...engine import InputError, Status
from ...engine.house_rules import HouseRules, house_rules_of
from ..auditing.report import Report, names_its_variant, recorded_line
from ..formats.reading.records import Record
from ..games.fingerprint import Fingerprint
from ..games.refs import as_file
from ..library.library import Library
from ..read_options import ReadOptions
from ..sharing.audits import games_in
from ..sharing.targets import StoredRows, Target, audit_target
from .conditions import Conditions
from .entries import CompetitionEntry, file_of, judge

# A file that is named like a game is somebody's entry, even if it cannot be read.
_RECORDS = {
    *("", ".board", ".cardlog", ".eml", ".htm", ".html"),
    *(".json", ".kpat", ".pso", ".sol", ".txt"),
}
_WHAT_TO_NAME = "Name the entries' files, or a folder that holds them."


@attrs.frozen
class Standing:
    """A player's row. `moves`, `takebacks` and `hints` add up their best win of each deal.

    `unaided` counts those of their `wins` that they had no help with.
    """

    rank: int
    player: str
    wins: int
    unaided: int
    moves: int
    takebacks: int
    hints: int
    entries: tuple[CompetitionEntry, ...]


def rank(
    *targets: str | Path,
    variant: str,
    deals: Iterable[int],
    cells: int | None = None,
    house_rules: HouseRules | None = None,
    library: Library | None = None,
) -> list[Standing]:
    """Rank the players of the games in these files and folders, best first. Changes nothing.

    Most unaided wins comes first, then most wins, then fewest moves; equals share a rank. A game
    that is unsound, borrowed, or not one of these deals under these rules is refused. With a
    `library`, a target may be a stored game. Raises `InputError` for a target that names no game
    at all, and warns of each file that it passes over as no entry.

    >>> [best] = rank(bundled_games()["doublet-cell-win"], variant="doublet-cell", deals=[2217])
    >>> best.rank, best.player, best.wins, best.moves
    (1, 'doublet-cell-win', 1, 85)
    """
    conditions = Conditions.of(variant, deals, cells, house_rules)
    reports = (audit_under(conditions, one) for one in _games(targets, library))
    judged = list(_each_entry_once(conditions, filter(_is_entry, reports)))
    by_player: defaultdict[str, list[CompetitionEntry]] = defaultdict(list)
    for entry in _with_copies(judged):
        by_player["".join(entry.player.casefold().split())].append(entry)
    rows = list(map(_unranked, by_player.values()))
    rows.sort(key=lambda row: (_score(row), row.player.casefold(), row.player))
    standings: list[Standing] = []
    for _, equals in groupby(rows, _score):
        place = len(standings) + 1
        standings += [attrs.evolve(row, rank=place) for row in equals]
    return standings


def _games(targets: Sequence[str | Path], library: Library | None) -> Iterator[Target]:
    """Each game once. A slip in naming them must not pass for somebody's refused entry."""
    if not targets:
        raise InputError("there is nothing to rank", _WHAT_TO_NAME)
    seen: set[Path | str] = set()
    for target in targets:
        for found in games_in(library, target, ReadOptions()):
            if isinstance(found, Report) and found.fault:
                raise InputError(f"{found.source}: {found.fault.message}", _WHAT_TO_NAME)
            if isinstance(found, Record) and found.fault and not as_file(str(target)):
                raise InputError(f"{target}: there is no such file or folder", _WHAT_TO_NAME)
            key = (
                found.summary.game
                if isinstance(found, StoredRows)
                else Path(found.source).absolute()
            )
            if key not in seen:
                seen.add(key)
                yield found


def _is_entry(report: Report) -> bool:
    """A folder may also hold a README, the rules or a picture, which are nobody's entry."""
    file = file_of(report.source)
    if report.variant or report.format == "database" or report.verdict != "unreadable":
        return True
    if file.suffix.lower() in _RECORDS and not file.stem.lower().startswith("readme"):
        return True
    warnings.warn(f"{report.source} holds no game, so it is not ranked", stacklevel=3)
    return False


def _each_entry_once(
    conditions: Conditions, reports: Iterable[Report]
) -> Iterator[tuple[CompetitionEntry, Fingerprint | None]]:
    """A shared folder has a player's entry in each friend's copy of the game."""
    seen: set[object] = set()
    for report in reports:
        is_copy = not report.fault and recorded_line(report) is None
        for entry, line in judge(conditions, report):
            if is_copy and entry.named:
                key = report.game().id, attrs.evolve(entry, source=""), line and line.loose
                if key in seen:
                    continue
                seen.add(key)
            yield entry, line


def _with_copies(
    judged: Sequence[tuple[CompetitionEntry, Fingerprint | None]],
) -> Iterator[CompetitionEntry]:
    alike: defaultdict[object, list[tuple[CompetitionEntry, Fingerprint]]] = defaultdict(list)
    for entry, line in judged:
        if line:
            alike[entry.deal, line.loose].append((entry, line))
    for entry, line in judged:
        others = alike[entry.deal, line.loose] if line else []
        # Nobody copies their own line.
        others = [one for one in others if not (entry.named and one[0].player == entry.player)]
        same = (
            one.source for one, its in others if one is not entry and line and line.same_as(its)
        )
        yield attrs.evolve(entry, same_as=tuple(dict.fromkeys(same)))


def _unranked(entries: list[CompetitionEntry]) -> Standing:
    wins = [entry for entry in entries if entry.result is Status.WON and not entry.refused]
    best: dict[int | None, CompetitionEntry] = {}
    for entry in sorted(wins, key=lambda win: (win.hints > 0, win.moves, win.hints, win.takebacks)):
        best.setdefault(entry.deal, entry)
    return Standing(
        rank=0,
        # Of the ways in which they spelt it, one that they wrote is better than a file's name.
        player=min(entries, key=lambda entry: not entry.named).player,
        wins=len(best),
        unaided=sum(not win.hints for win in best.values()),
        moves=sum(win.moves or 0 for win in best.values()),
        takebacks=sum(win.takebacks for win in best.values()),
        hints=sum(win.hints for win in best.values()),
        entries=_with_namesakes_noted(entries),
    )


def _with_namesakes_noted(entries: list[CompetitionEntry]) -> tuple[CompetitionEntry, ...]:
    """`north/game.txt` and `south/game.txt` are ranked as one player, who may well be two."""
    folders: set[PurePath] = {file_of(one.source).parent for one in entries if not one.named}
    warning = "it names no player, and is taken with the files of its name in other folders"
    return tuple(
        attrs.evolve(one, warnings=(*one.warnings, warning))
        if len(folders) > 1 and not one.named
        else one
        for one in entries
    )


def _score(row: Standing) -> tuple[int, int, int]:
    return -row.unaided, -row.wins, row.moves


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
