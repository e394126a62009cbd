"""`sync`: keeping a library in step with a folder that others share.

A file's name says its game, who wrote it and what it holds, so no two writers ever give one name
different contents. A game that has changed gets a new file, and its writer removes their old one.
"""

import os
import re
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import groupby
from pathlib import Path
from weakref import WeakKeyDictionary

import attrs

from ...engine import InputError, RefusedError
from ...events import DamagedGameError, State
from ...events.chain.hash_chain import Head
from ...events.facts import Facts, LineLabel, NoteText, facts
from ...events.lines import identities
from ...events.names import is_automatic
from ...events.storage import Repository, Seen, Summary
from ...events.types import Received
from ..auditing.report import Report
from ..formats.native.log_lines import write_log
from ..formats.reading.pipeline import audit_record, find_records
from ..games.findings import Check, Fault
from ..games.game import Game
from ..library.library import Library, find, load
from ..read_options import ReadOptions
from .imports import Imported, Outcome, store_reports
from .saving import flush_to_disk

_NAME = re.compile(
    r"(?P<game>[0-9a-f]{16})-(?P<writer>(?P<database>[0-9a-f]{8})[0-9a-f]{4})-[0-9a-f]{12}\.cardlog"
)
_AS_LOG = ReadOptions(format="log")
_BY_WEIGHT: tuple[Outcome, ...] = ("added", "merged", "extended", "unchanged")
# A database in memory has no file to be known by.
_in_memory: WeakKeyDictionary[Repository, str] = WeakKeyDictionary()


@attrs.frozen
class Synced(Imported):
    """What all the folder's files brought to one game, and whether a file of it was `sent`.

    Its `error` says why it could not be sent. A file that is `refused` has a row of its own.
    """

    sent: bool = False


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
    shared = _Folder(library, Path(folder).expanduser())
    if not all(games):
        raise InputError("a game's name is empty", "Name the games to send.")
    named = {find(library, game).game for game in games}
    shared.take_in()
    rows = [
        shared.send(summary)
        for summary in shared.summaries.values()
        if summary.game in shared.files_of
        or summary.game in named
        or (everything and not summary.hidden)
    ]
    shared.remember()
    return [*shared.refused, *rows]


class _Folder:
    """One sync: `take_in`, then `send` each game, then `remember`."""

    def __init__(self, library: Library, path: Path) -> None:
        self._library, self._path = library, path
        self._stamps = _list_files(path)
        _check_outside(library, path)
        self._real_path = path.resolve()
        self._recalled = library.repository().seen_in(self._real_path)
        self._seen: dict[str, Seen] = {}
        self._writer = ""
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
        for name, seen in self._recalled.items():
            if seen.stamp == self._stamps.get(name) and seen.games.keys() <= self.summaries.keys():
                self._seen[name] = seen
                for game in seen.games:
                    self.files_of[game].append(name)
            else:
                self._disturbed.update(seen.games)
        unread = sorted(name for name in self._stamps.keys() - self._seen.keys() if _is_log(name))
        stored = store_reports(self._library, (r for name in unread for r in self._audit(name)))
        for name, results in groupby(stored, lambda imported: _file_of(imported.report)):
            self._note_file(name, results)

        repository = self._library.repository()
        for game, arrivals in self._arrivals.items():
            self._mark_new(repository, game, arrivals)
            if summary := repository.catalog.by_id(game):
                self.summaries[game] = summary
        self._writer = _writer_id(repository, self._real_path)
        for name in self._stamps.keys() - self._seen.keys():
            if name.startswith(f".{self._writer}-") and name.endswith(".tmp"):
                with suppress(OSError):  # a draft that a killed sync left
                    (self._path / name).unlink()
            elif (parts := _NAME.fullmatch(name)) and parts["writer"] == self._writer:
                # Our own file is damaged, so its game needs writing again.
                self.files_of.setdefault(parts["game"], [])
                self._disturbed.add(parts["game"])

    def _audit(self, name: str) -> Iterator[Report]:
        path = self._path / name
        if self._stamps[name]:
            for record in find_records(path, _AS_LOG):
                yield audit_record(record, _AS_LOG)
        else:
            # Following a link could bring in, and so send out, a game that was never shared.
            fault = Fault(Check.UNREADABLE_FILE, "this is a link, a folder or a device, not a file")
            yield Report(verdict="unreadable", source=str(path), fault=fault)

    def _note_file(self, name: str, results: Iterator[Imported]) -> None:
        games, is_whole = dict[str, int](), True
        for imported in results:
            # Without its game, so that a large folder need not fit in memory.
            slim = attrs.evolve(imported, report=attrs.evolve(imported.report, content=None))
            if imported.game is None:
                self.refused.append(Synced(**attrs.asdict(slim, recurse=False)))
                is_whole = False
                continue
            games[imported.game] = 0
            self._arrivals[imported.game].append(slim)
            self._heads[name, imported.game] = imported.report.game().log.head
        self._disturbed.update(games)
        for game in games:
            self.files_of[game].append(name)
        if is_whole:
            self._seen[name] = Seen(self._stamps[name], games)

    def _mark_new(self, repository: Repository, game: str, arrivals: Sequence[Imported]) -> None:
        """Each import marks only its own news, and none marks a game that is added."""
        had = self.summaries[game].events if game in self.summaries else 0
        summary = repository.catalog.by_id(game)
        if not summary or summary.events == had or (had and not summary.new):
            return
        authors = {news.by for one in arrivals for news in one.news if news.moves or news.text}
        authors.update(part.player for part in summary.players)
        is_marked = repository.catalog.arrived(game) == range(had + 1, summary.events + 1)
        if not is_marked and (had or authors - {repository.player}):
            repository.shelve(Received(game, had, summary.events))

    def send(self, summary: Summary) -> Synced:
        """Write a game out, if the folder lacks any of it."""
        game, files = summary.game, self.files_of[summary.game]
        if (
            files
            and summary.events
            and game not in self._disturbed
            and all(self._seen[name].games[game] == summary.events for name in files)
        ):
            return self._row(summary)
        try:
            sent = not self._has_this_very_log(game) and self._update(load(self._library, summary))
        except (InputError, RefusedError, DamagedGameError) as error:
            self._settle(game, 0)
            return attrs.evolve(self._row(summary), error=error)
        self._settle(game, summary.events)
        return attrs.evolve(self._row(summary), sent=sent)

    def _has_this_very_log(self, game: str) -> bool:
        """Whether a file just read is our log to the last event, and we have no other to remove."""
        head, files = self._library.repository().head(game), self.files_of[game]
        same = {name for name in files if self._heads.get((name, game)) == head}
        return bool(same) and not any(self._is_ours(name) for name in files if name not in same)

    def _update(self, game: Game) -> bool:
        """Returns whether a file was written."""
        if not self.files_of[game.id]:
            self._write(game)
            return True
        lacking = known = facts(game.state, game.times())
        texts, names = _texts(known), _private_names(game.state)
        withdrawn, superseded = set[str](), set[str]()
        for name, copy in self._copies(game.id):
            told = facts(copy.state, copy.times())
            is_ours = self._is_ours(name)
            if _texts(told) - texts or (is_ours and _private_names(copy.state) - names):
                withdrawn.update([name] if is_ours else [])
                continue
            lacking -= told
            superseded.update([name] if f"-{self._writer}-" in name else [])
        # Older files go only when a fuller one comes. Else twins might each remove the other's.
        stale = (withdrawn | superseded) - {self._write(game)} if lacking else withdrawn
        for name in sorted(stale):
            self._remove(name, game.id)
        return bool(lacking)

    def _copies(self, game: str) -> Iterator[tuple[str, Game]]:
        """The files that a sync wrote of this game, and that have been taken in whole."""
        for name in self.files_of[game]:
            seen = self._seen.get(name)
            if seen and list(seen.games) == [game] and _NAME.fullmatch(name):
                [report, *more] = self._audit(name)
                if not (report.fault or more) and report.game().id == game:
                    yield name, report.game()

    def _is_ours(self, name: str) -> bool:
        """Whether this database wrote it, to this folder or to a copy of it."""
        parts = _NAME.fullmatch(name)
        return bool(parts and self._writer.startswith(parts["database"]))

    def _write(self, game: Game) -> str:
        content = "".join(write_log(game)).encode()
        name = f"{game.id}-{self._writer}-{sha256(content).hexdigest()[:12]}.cardlog"
        path = self._path / name
        if not _NAME.fullmatch(name):
            raise DamagedGameError(f"game {game.name} is damaged: its id is not one")
        try:
            _put(content, path, path.with_name(f".{self._writer}-{secrets.token_hex(4)}.tmp"))
            self._stamps[name] = _stamp(path.lstat())
        except OSError as error:
            raise InputError(
                f"cannot write {game.name} to {self._path}: {error.strerror}",
                "Check that the folder is writable and has room.",
            ) from None
        self._seen[name] = Seen(self._stamps[name], {game.id: 0})
        self.files_of[game.id] = [name, *(old for old in self.files_of[game.id] if old != name)]
        return name

    def _remove(self, name: str, game: str) -> None:
        # So that its successor survives a power cut. Not every system can flush a folder.
        with suppress(OSError):
            flush_to_disk(self._path, os.O_RDONLY)
        try:
            (self._path / name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(
                f"cannot remove {self._path / name}, which is out of date: {error.strerror}",
                "Check that the folder is writable.",
            ) from None
        del self._seen[name]
        self.files_of[game].remove(name)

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
            source=os.path.join(self._path, *files[:1]),  # noqa: PTH118 (a Path takes far longer)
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


def _list_files(folder: Path) -> dict[str, str]:
    """Each name in the folder with its stamp, which is empty for anything but a plain file."""
    stamps = {}
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):  # it went while we looked
                    is_file = entry.is_file(follow_symlinks=False)
                    stamps[entry.name] = _stamp(entry.stat()) if is_file else ""
    except FileNotFoundError:
        raise InputError(
            f"there is no folder {folder}",
            "Check the path, and that its drive is plugged in. A new folder must be made first.",
        ) from None
    except NotADirectoryError:
        raise InputError(f"{folder} is not a folder", "Name the folder that is shared.") from None
    except OSError as error:
        raise InputError(f"cannot read the folder {folder}: {error.strerror}") from None
    return stamps


def _stamp(stat: os.stat_result) -> str:
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def _is_log(name: str) -> bool:
    return name.lower().endswith(".cardlog") and not name.startswith(".")


def _file_of(report: Report) -> str:
    """The name of the file in a source such as `club/all.cardlog#2`."""
    return re.sub(r"#\d+\Z", "", Path(report.source).name)


def _check_outside(library: Library, folder: Path) -> None:
    if str(library.path) == ":memory:":
        return
    for parent in Path(os.path.realpath(library.path)).parents:
        with suppress(OSError):
            if parent.samefile(folder):
                raise InputError(
                    f"{folder} holds the database, {library.path}",
                    "A database is damaged by being synced. Keep it outside the shared folder.",
                )


def _writer_id(repository: Repository, folder: Path) -> str:
    """Eight digits for the database, and four for this copy of the folder.

    They come from where the database's file is, as anything stored in it would be copied with it.
    Two copies of a folder get different files, since git cannot merge two successors of one.
    """
    if (path := repository.path) and not repository.missing:
        database = f"{path.resolve()} {path.stat().st_ino}"
    else:
        database = _in_memory.setdefault(repository, secrets.token_hex())
    first, second = (sha256(os.fsencode(part)).hexdigest() for part in (database, folder))
    return first[:8] + second[:4]


def _put(content: bytes, path: Path, draft: Path) -> None:
    """Whole or not at all. Unlike `save`, this never follows a link that stands at the path."""
    try:
        with draft.open("xb") as file:
            file.write(content)
        flush_to_disk(draft, os.O_RDWR)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _texts(known: Facts) -> set[str]:
    """All that people have written and not withdrawn."""
    labels = {fact.label for fact in known.of(LineLabel) if fact.label}
    notes = {fact.text for fact in known.of(NoteText) if fact.text}
    return notes | {label for label in labels if not is_automatic(label)}


def _private_names(state: State) -> set[str]:
    """What this copy alone calls some lines. That is no fact, but a log shows it."""
    return {
        name
        for name, (_, label) in identities(state).items()
        if not name.startswith(label) and not is_automatic(name)
    }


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
    )
