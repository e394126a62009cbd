"""`sync`: keeping a library in step with a folder that others share.

Each writer keeps one file of each game: its own facts, those that no other file holds, and the
moves that lead to them. When the game changes it adds a new file, and removes its old one.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import attrs

from ...engine import InputError, RefusedError
from ...engine.arguments import explains_arguments
from ...events import DamagedGameError
from ...events.chain.hash_chain import Head
from ...events.storage import Repository, Seen, Summary
from ...events.types import Received, starter
from ..auditing.report import Report
from ..formats.native.log_lines import write_log
from ..formats.reading.pipeline import audit_record, find_records
from ..games.findings import Check, Fault
from ..games.game import Game
from ..library.library import Library, find, load
from ..read_options import ReadOptions
from .imports import Asked, Imported, Outcome, store_copies
from .sync_folder import Folder, game_in, writer_ids, writer_in
from .sync_plan import LONG_LINE, Plan

_AS_LOG = ReadOptions(format="log")
_BY_WEIGHT: tuple[Outcome, ...] = ("added", "merged", "extended", "unchanged")


@attrs.frozen
class Synced(Imported):
    """What all the folder's files brought to one game, and whether a file of it was `sent`.

    Its `error` says why it could not be sent. A file that is `refused` has a row of its own. Your
    own import of a record is `held_back` until you name it. The files that are `left` are out of
    date, and could not be removed, or have words that you withdrew and are someone else's.
    """

    sent: bool = False
    held_back: bool = False
    left: tuple[str, ...] = ()


@explains_arguments
def sync(
    library: Library, folder: str | Path, *games: str, everything: bool = False
) -> list[Synced]:
    """Take in a folder's logs, and write out whatever the folder lacks of its games.

    The `games` that are named go out too, and with `everything` all that are not hidden. A bad
    file is refused, and does not stop the others. The game last played stays the same.

    >>> from tempfile import TemporaryDirectory
    >>> laptop, desktop = Library(":memory:"), Library(":memory:")
    >>> _ = laptop.new("freecell", 1, name="first")
    >>> with TemporaryDirectory() as folder:
    ...     [there], [here] = sync(laptop, folder, "first"), sync(desktop, folder)
    >>> there.sent, here.outcome, here.name
    (True, 'added', 'first')
    """
    shared = _Sync(library, Folder(Path(folder).expanduser()))
    if not all(games):
        raise InputError("a game's name is empty", "Name the games to send.")
    named = {find(library, game).game for game in games}
    shared.take_in()
    named |= {game for game, one in shared.summaries.items() if everything and not one.hidden}
    rows = [
        shared.send(summary, is_named=game in named)
        for game, summary in shared.summaries.items()
        if game in shared.files_of or game in named
    ]
    shared.remember()
    return [*shared.refused, *rows]


class _Sync:
    """One sync: `take_in`, then `send` each game, then `remember`."""

    def __init__(self, library: Library, folder: Folder) -> None:
        self._library, self._folder, self._real_path = library, folder, folder.path.resolve()
        if str(library.path) != ":memory:":
            folder.check_outside(library.path)
        self._seen: dict[str, Seen] = {}
        self._writers: list[str] = []
        self._own_records: set[str] = set()
        self._arrivals: defaultdict[str, list[Imported]] = defaultdict(list)
        # Where the log ends, for each file and game that has been read in this sync.
        self._heads: dict[tuple[str, str], Head] = {}
        # The games of which a file has come, changed or gone since the last sync.
        self._disturbed: set[str] = set()
        self.summaries = {one.game: one for one in library.repository().catalog.summaries()}
        self.files_of: defaultdict[str, list[str]] = defaultdict(list)
        self.refused: list[Synced] = []

    def take_in(self) -> None:
        """Audit and store every log that is new or has changed."""
        stamps = self._folder.stamps
        for name, seen in self._library.repository().seen_in(self._real_path).items():
            if seen.stamp == stamps.get(name) and seen.games.keys() <= self.summaries.keys():
                self._seen[name] = seen
                for game in seen.games:
                    self.files_of[game].append(name)
            else:
                self._disturbed.update(seen.games)
        unread = sorted(self._folder.logs - self._seen.keys())
        self._seen |= {name: Seen(stamps.get(name, ""), {}) for name in unread}
        games = self._by_game(unread)
        for imported, reports in store_copies(self._library, games, Asked(undoes=False)):
            self._note(imported, reports)

        repository = self._library.repository()
        for game in self._arrivals:
            self._mark_new(repository, game)
            if summary := repository.catalog.by_id(game):
                self.summaries[game] = summary
        self._writers = writer_ids(repository, self._real_path)
        self._own_records = repository.catalog.own_records()
        self._folder.remove_drafts(self._writers[0])
        for name in unread:
            if name not in self._seen and self._is_ours(name):
                # Our own file is damaged, so its game needs writing again.
                self.files_of.setdefault(game := game_in(name), [])
                self._own_records.discard(game)
                self._disturbed.add(game)

    def _by_game(self, names: list[str]) -> Iterator[list[Report]]:
        """The copies of each game together, and any other report alone.

        Files that were read before come too, since each may hold only its writer's part.
        """
        for game, files in groupby(names, game_in):
            is_short = game in self.summaries and self.summaries[game].events <= LONG_LINE
            before = self.files_of.get(game, []) if is_short else []
            copies = [report for name in before if (report := self._copy(name, game))]
            for report in (report for name in files for report in self._audit(name)):
                if game and _is_copy(report, game, copies):
                    copies.append(report)
                else:
                    yield [report]
            if copies:
                yield sorted(copies, key=_fullness, reverse=True)

    def _audit(self, name: str) -> Iterator[Report]:
        path = self._folder.path / name
        if self._folder.stamps.get(name):
            yield from (audit_record(record, _AS_LOG) for record in find_records(path, _AS_LOG))
            return
        # Following a link could bring in, and so send out, a game that was never shared.
        fault = Fault(Check.UNREADABLE_FILE, "this is a link, a folder or a device, not a file")
        if name in self._folder.not_downloaded:
            hint = "In Finder, choose Keep Downloaded for the folder, and sync again."
            fault = Fault(Check.UNREADABLE_FILE, "iCloud has not downloaded this file", hint=hint)
        yield Report(verdict="unreadable", source=str(path), fault=fault)

    def _note(self, imported: Imported, reports: Sequence[Report]) -> None:
        # Without its game, so that a large folder need not fit in memory.
        slim = attrs.evolve(imported, report=attrs.evolve(imported.report, content=None))
        if (game := imported.game) is None:
            self.refused.append(Synced(**attrs.asdict(slim, recurse=False)))
            for report in reports:
                self._seen.pop(_file_of(report), None)
            return
        self._arrivals[game].append(slim)
        self._disturbed.add(game)
        for report in reports:
            name = _file_of(report)
            self._heads[name, game] = report.game().log.head
            if name not in self.files_of[game]:
                self.files_of[game].append(name)
            if name in self._seen:
                self._seen[name].games[game] = 0

    def _mark_new(self, repository: Repository, game: str) -> None:
        """Each import marks only its own news, and none marks a game that is added."""
        had = self.summaries[game].events if game in self.summaries else 0
        summary = repository.catalog.by_id(game)
        if not summary or summary.events == had or (had and not summary.new):
            return
        is_marked = repository.catalog.arrived(game) == range(had + 1, summary.events + 1)
        if not is_marked and (had or repository.catalog.has_others(game, repository.signature)):
            repository.shelve(Received(game, had, summary.events))

    def send(self, summary: Summary, is_named: bool) -> Synced:
        """Write a game out, if the folder lacks any of it."""
        game, files = summary.game, self.files_of[summary.game]
        # Anyone who has the same record has its id, so only a file of ours says that it is shared.
        is_unshared = game in self._own_records and not any(map(self._is_ours, files))
        if is_unshared and not is_named:
            return attrs.evolve(self._row(summary), held_back=True)
        if not is_unshared and self._is_settled(summary):
            return self._row(summary)
        sent, left = False, list[str]()
        try:
            if is_unshared or not self._has_this_very_log(game):
                sent, left = self._update(load(self._library, summary), must_write=is_unshared)
        except (InputError, RefusedError, DamagedGameError) as error:
            self._settle(game, 0)
            return attrs.evolve(self._row(summary), error=error)
        self._settle(game, 0 if left else summary.events)
        paths = tuple(str(self._folder.path / name) for name in left)
        return attrs.evolve(self._row(summary), sent=sent, left=paths)

    def _is_settled(self, summary: Summary) -> bool:
        """Whether the folder had all of a game at the last sync, and neither has changed since."""
        if summary.game in self._disturbed or not summary.events:
            return False
        seen = map(self._seen.get, self.files_of[summary.game])
        return {one and one.games[summary.game] for one in seen} == {summary.events}

    def _has_this_very_log(self, game: str) -> bool:
        """Whether the game's files are all others', and each is our log to the last event."""
        head, files = self._library.repository().head(game), self.files_of[game]
        heads = {self._heads.get((name, game)) for name in files}
        return heads == {head} and not any(map(self._is_ours, files))

    def _update(self, game: Game, must_write: bool) -> tuple[bool, list[str]]:
        """Returns whether a file was written, and which are left although out of date."""
        if not self.files_of[game.id]:
            return self._write(game) is not None, []
        plan, had = Plan(game), list(self.files_of[game.id])
        for name in had:
            if report := self._copy(name, game.id):
                plan.add(name, report.game(), self._is_ours(name), writer_in(name) in self._writers)
            del report  # a long game's must be gone before the next is read
        stale, name = plan.stale, ""
        # A record stays shared only while it has a file of ours.
        must_write |= bool(plan.own_files[1:] or (stale and game.id in self._own_records))
        if copy := plan.to_write(anyway=must_write):
            name = self._write(copy)
            stale = [old for old in (*stale, *plan.own_files) if old != name]
        left = [old for old in stale if not self._remove(old, game.id)]
        return name not in ("", *had), plan.left + left

    def _copy(self, name: str, game: str) -> Report | None:
        """The report on a file that holds this game alone, and has been taken in whole."""
        if name not in self._seen or list(self._seen[name].games) != [game]:
            return None
        [report, *more] = self._audit(name)
        return report if _is_copy(report, game, []) and not more else None

    def _is_ours(self, name: str) -> bool:
        """Whether this database wrote it, to this or any other copy of the folder."""
        return writer_in(name)[:8] in [one[:8] for one in self._writers]

    def _write(self, game: Game) -> str:
        if not re.fullmatch("[0-9a-f]{16}", game.id):
            raise DamagedGameError(f"game {game.name} is damaged: its id is not one")
        files = self.files_of[game.id]
        try:
            name = self._folder.write(game.id, self._writers[0], write_log(game), sound=files)
        except OSError as error:
            raise InputError(
                f"cannot write {game.name} to {self._folder.path}: {error.strerror}",
                "Check that the folder is writable and has room.",
            ) from None
        self._seen[name] = Seen(self._folder.stamps.get(name, ""), {game.id: 0})
        self.files_of[game.id] = [name, *(old for old in files if old != name)]
        return name

    def _remove(self, name: str, game: str) -> bool:
        if is_gone := self._folder.remove(name):
            del self._seen[name]
            self.files_of[game].remove(name)
        return is_gone

    def _settle(self, game: str, events: int) -> None:
        for name in self.files_of[game]:
            if seen := self._seen.get(name):
                seen.games[game] = events
        self._disturbed.add(game)

    def _row(self, summary: Summary) -> Synced:
        if summary.game in self._arrivals:
            return _together(self._arrivals[summary.game])
        files = self.files_of[summary.game]
        report = Report(
            verdict="legal",
            source=os.path.join(self._folder.path, *files[:1]),  # noqa: PTH118 (a Path takes far longer)
            format="log",
            variant=summary.variant,
            deal=summary.deal,
            cells=summary.cells,
            player=summary.player,
        )
        return Synced(report, "unchanged", summary.game, summary.name)

    def remember(self) -> None:
        if self._disturbed:
            self._library.repository().remember(self._real_path, self._seen)


def _is_copy(report: Report, game: str, copies: list[Report]) -> bool:
    if report.fault or report.game().id != game:
        return False
    return all(report.game().start.board == other.game().start.board for other in copies[:1])


def _fullness(report: Report) -> tuple[bool, int]:
    """A game that is new here begins as the file of whoever began it, or else as the longest."""
    state = report.game().state
    return state.people.same(state.writer.signature, starter(state.start).signature), state.seq


def _file_of(report: Report) -> str:
    """The name of the file in a source such as `club/all.cardlog#2`."""
    return re.sub(r"#\d+\Z", "", Path(report.source).name)


def _together(arrivals: Sequence[Imported]) -> Synced:
    """One row for all the files of a game. Its report is that of the last to bring anything."""
    last = next((one for one in reversed(arrivals) if one.outcome != "unchanged"), arrivals[0])
    return Synced(
        last.report,
        min((one.outcome for one in arrivals), key=_BY_WEIGHT.index),
        last.game,
        last.name,
        moves=sum(one.moves for one in arrivals),
        lines=tuple(line for one in arrivals for line in one.lines),
        notes=sum(one.notes for one in arrivals),
        news=tuple(news for one in arrivals for news in one.news),
        renamed=tuple(pair for one in arrivals for pair in one.renamed),
        withdrawn=sum(one.withdrawn for one in arrivals),
        resigned=tuple(name for one in arrivals for name in one.resigned),
        called=tuple(pair for one in arrivals for pair in one.called),
        unnamed=any(one.unnamed for one in arrivals),
    )
