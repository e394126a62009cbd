"""`rank`: from whatever people sent to the standings."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path, PurePath

import attrs

from ...engine import InputError, Status
from ...engine.arguments import explains_arguments
from ...engine.house_rules import HouseRules, house_rules_of
from ...events.people import NOBODY, People, folded
from ..auditing.report import Report, names_its_variant
from ..formats.reading.records import Record
from ..games.refs import as_file
from ..library.library import Library
from ..read_options import ReadOptions
from ..sharing.audits import games_in
from ..sharing.targets import StoredRows, Target, audit_target
from .conditions import Conditions
from .entries import CompetitionEntry, Entered, file_of, judge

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


@explains_arguments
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
    found = [one for report in filter(_is_entry, reports) for one in judge(conditions, report)]
    people = _everyone(found, library)
    judged = list(_under_their_players(list(_each_entry_once(found, people)), people))
    by_player: defaultdict[str, list[CompetitionEntry]] = defaultdict(list)
    for entry in _with_copies(judged):
        by_player[folded(entry.player)].append(entry)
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
    warnings.warn(f"{report.source} holds no game, so it is not ranked", stacklevel=4)
    return False


def _everyone(found: Iterable[Entered], library: Library | None) -> People:
    """Who is who, by all that any of the games says, and the library too."""
    everyone = People()
    known = [library.repository().whoami.people] if library else []
    for people in (*known, *(one.people for one in found if one.people)):
        for (old, new), version in people.aliases.items():
            # Unsigned play is a different person's in each game.
            if old is not None and everyone.aliases.get((old, new), -1) < version:
                everyone = everyone.with_alias(old, new, version)
    return everyone


def _each_entry_once(found: Sequence[Entered], people: People) -> Iterator[Entered]:
    """A friend's copy of a game has a player's entry too, or only the beginning of it."""
    kept: defaultdict[object, list[Entered]] = defaultdict(list)
    repeats = set()
    for one in sorted(found, key=lambda one: (-one.plays, not one.is_senders)):
        if one.game and one.by not in (None, NOBODY):
            others = kept[one.game, folded(people.resolve(one.by))]
            # A file that its sender has not named stands for a player of its own.
            is_own_player = one.is_senders and not people.name(one.by) and not one.entry.named
            if not is_own_player and any(_repeats(one, other) for other in others):
                repeats.add(id(one))
            else:
                others.append(one)
    return (one for one in found if id(one) not in repeats)


def _repeats(one: Entered, fuller: Entered) -> bool:
    entry, other = one.entry, fuller.entry
    if not one.is_senders:
        return entry.result is not Status.WON or other.result is Status.WON
    as_other = attrs.evolve(entry, source=other.source, player=other.player, named=other.named)
    return as_other == other and (one.line and one.line.loose) == (
        fuller.line and fuller.line.loose
    )


def _under_their_players(found: Sequence[Entered], people: People) -> Iterator[Entered]:
    """Each entry under its player's present name, or else under a name for its file."""
    folders: defaultdict[str, set[PurePath]] = defaultdict(set)
    for entry in (one.entry for one in found if not (one.entry.named or people.name(one.by))):
        folders[folded(entry.player)].add(file_of(entry.source).parent)
    for one in found:
        entry = one.entry
        name = people.name(entry.player if entry.named else one.by)
        label = name or entry.player
        if not name and len(folders[folded(label)]) > 1:
            label = str(file_of(entry.source).parent / label)
        if not name and not one.is_senders:
            label += " (another player)"
        yield one._replace(entry=attrs.evolve(entry, player=label, named=bool(name)))


def _with_copies(judged: Sequence[Entered]) -> Iterator[CompetitionEntry]:
    alike: defaultdict[object, list[Entered]] = defaultdict(list)
    for one in judged:
        if one.line:
            alike[one.entry.deal, one.line.loose].append(one)
    for entry, line, *_ in judged:
        same = (
            other.source
            for other, its, *_ in (alike[entry.deal, line.loose] if line else [])
            # Nobody copies their own line.
            if other is not entry
            and not (entry.named and folded(other.player) == folded(entry.player))
            if line and its and line.same_as(its)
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
        entries=tuple(entries),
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
    # A record of another deal or other rules is no fault here: the conditions are judged later.
    audit = partial(audit_target, target, may_differ=True)
    tried = []
    for number in conditions.deals.values():
        report = audit(attrs.evolve(options, deal=number))
        if report.deal != number or (report.result is Status.WON and not report.fault):
            break
        tried.append(report)
    else:
        report = max(tried, key=lambda each: (not each.fault, each.moves))
    # It may be sound, but another game: one whose board these rules cannot even lay out, or one
    # that names its variant and takes the usual rules for granted.
    unplayable = report.variant is None
    if report.fault and (unplayable or rules != variant.rules):
        own = audit(ReadOptions(deal=report.deal))
        if not own.fault and (unplayable or names_its_variant(own)):
            return own
    return report
