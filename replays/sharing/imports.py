"""Taking audited games into a library: as new games, as longer copies, or by merging."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, Literal

import attrs

from ...engine import CardlogError, InputError, RefusedError
from ...engine.errors import leave_out
from ...engine.wording import plural
from ...events import By, DamagedGameError, DatabaseError, State
from ...events.chain.file_log import FileLog
from ...events.commands import Extend
from ...events.names import check_name
from ...events.storage import UNCHANGED, Repository, Summary
from ...events.types import Read, Received
from ..auditing.report import Report
from ..formats.reading import pipeline
from ..games.game import Game
from ..library.library import Library, find
from ..read_options import ReadOptions
from . import targets
from .arrivals import merge_of, own_continuation
from .news import News, count_withdrawn, find_news, find_renames, find_resignations

BATCH_GAMES = 20
_BATCH_EVENTS = 10_000

Outcome = Literal["added", "extended", "merged", "unchanged", "refused"]


@attrs.frozen
class Imported:
    """What became of one game: its id and name here and what was new, or else the `error`.

    `moves`, `lines` and `notes` sum up the `news`. Lines may also have been `renamed` and notes
    `withdrawn`, and people may have `resigned`.
    """

    report: Report
    outcome: Outcome
    game: str | None = None
    name: str | None = None
    moves: int = 0
    lines: tuple[str, ...] = ()
    notes: int = 0
    error: CardlogError | None = None
    news: tuple[News, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    withdrawn: int = 0
    resigned: tuple[str | None, ...] = ()


def import_games(
    library: Library,
    *paths: str | Path | IO[bytes],
    name: str | None = None,
    options: ReadOptions | None = None,
    into: str | None = None,
) -> list[Imported]:
    """Audit the games in these files, folders and streams, and store each whole or not at all.

    A bad game is refused, and does not stop the others. A single game becomes the one last
    played, and may be given a `name`. With `into`, each is merged into the stored game of that
    name, which must have the same cards and rules. `importing` does the same as a stream.

    >>> library, file = Library(":memory:"), bundled_games()["doublet-cell-win"]
    >>> [imported.outcome for imported in import_games(library, file, file)]
    ['added', 'unchanged']
    """
    return list(importing(library, *paths, name=name, options=options, into=into))


def importing(
    library: Library,
    *paths: str | Path | IO[bytes],
    name: str | None = None,
    options: ReadOptions | None = None,
    into: str | None = None,
) -> Iterator[Imported]:
    """`import_games` in constant memory: a few games are stored at a time, and then reported."""
    options = options or ReadOptions()
    pipeline.check_options(options)
    if into is not None and name is not None:
        raise InputError(
            "a game that is merged into another takes no name", remedy=leave_out("into", "name")
        )
    into_id = None if into is None else find(library, into).game
    found = (record for path in paths for record in targets.in_files(path, options))
    first = list(islice(found, 2))
    if name is not None:
        check_name(name)
        if len(first) > 1:
            raise InputError("a name needs a single game", "Pick one with FILE#1, or give no name.")
    reports = (targets.audit_target(record, options) for record in chain(first, found))
    yield from store_reports(library, reports, name, into_id, select=len(first) == 1)


def store_reports(
    library: Library,
    reports: Iterator[Report],
    name: str | None = None,
    into: str | None = None,
    select: bool = False,
) -> Iterator[Imported]:
    """Store each audited game, or refuse it. `into` is a game's id."""
    kept = 0
    for batch in _batches(reports):
        try:
            done = _store_all(library, batch, name, into, select)
        except DatabaseError as error:
            if kept:
                advice = (error.hint or "").removeprefix(UNCHANGED).strip()
                error.hint = (
                    f"The import stopped after storing {plural(kept, 'game')}. {advice}"
                    " Importing again adds the rest."
                )
            raise
        kept += sum(one.outcome not in ("refused", "unchanged") for one in done)
        yield from done


def _batches(reports: Iterator[Report]) -> Iterator[list[tuple[Report, Game | CardlogError]]]:
    """Games made ready outside the lock, several to a commit, since each waits for the disk."""
    batch: list[tuple[Report, Game | CardlogError]] = []
    events = 0
    for report in reports:
        try:
            game = report.game()
            events += len(game.events)
            batch.append((report, game))
        except CardlogError as error:
            batch.append((report, error))
        if len(batch) == BATCH_GAMES or events >= _BATCH_EVENTS:
            yield batch
            batch, events = [], 0
    if batch:
        yield batch


def _store_all(
    library: Library,
    batch: list[tuple[Report, Game | CardlogError]],
    name: str | None,
    into: str | None,
    select: bool,
) -> list[Imported]:
    done = []
    with ExitStack() as stack:
        for report, game in batch:
            try:
                if isinstance(game, CardlogError):
                    raise game
                # Only now, so that refused games alone make no database.
                repository = library.repository(create=True)
                stack.enter_context(repository.transaction())
                done.append(_store(repository, game, report, name, into, select))
            except (InputError, RefusedError, DamagedGameError) as error:
                done.append(Imported(report, "refused", error=error))
    return done


def _store(
    repository: Repository,
    theirs: Game,
    report: Report,
    name: str | None,
    into: str | None,
    select: bool,
) -> Imported:
    """Whatever refuses a game does so before its first write, which lets games share a commit."""
    summary = repository.catalog.by_id(into or theirs.id)
    if not summary and repository.head(theirs.id).seq:
        repository.catalog.check()
        summary = repository.catalog.by_id(theirs.id)
    if summary:
        return _update(repository, summary, theirs, report, select)
    name = name or repository.free_name(theirs.id, theirs.name)
    repository.add(theirs.id, name, Extend(theirs.events), select, _file_log(theirs))
    return _imported(report, "added", theirs.id, name, None, theirs.state)


def _update(
    repository: Repository, summary: Summary, theirs: Game, report: Report, select: bool
) -> Imported:
    ours, file, you = repository.load(summary), _file_log(theirs), repository.player
    before, known = ours.state, ours.head.seq
    if theirs.start.board != before.start.board:
        raise _other_cards(report, summary, same_id=theirs.id == ours.id)
    outcome: Outcome = "unchanged"
    if extend := own_continuation(ours, file, you):
        outcome = "extended"
        ours.handle(extend, select=select, copy=file)
    elif file.head == ours.head and len(before.lines) == 1:
        ours.handle(select=select)  # the very same log, as when a backup is imported again
    else:
        merge, is_ahead = merge_of(ours, file, you)
        if ours.handle(*([By(you, merge)] if merge else []), select=select)[1]:
            # Another program's save has no ids, so it counts as `extended` if it adds no line.
            same_lines = len(ours.state.lines) == len(before.lines)
            is_ahead = same_lines if file.stands_where_saved else is_ahead
            outcome = "extended" if is_ahead and report.format != "reply" else "merged"
    imported = _imported(report, outcome, ours.id, summary.name, before, ours.state)
    if imported.news:
        repository.shelve(Received(ours.id, known, ours.head.seq))
        # The game is not marked as new if all that arrived is your own, from another machine.
        if you and not summary.new and all(news.by == you for news in imported.news):
            repository.shelve(Read(ours.id))
    return imported


def _file_log(game: Game) -> FileLog:
    log = game.log
    assert isinstance(log, FileLog), "only files are imported"
    return log


def _other_cards(report: Report, summary: Summary, same_id: bool) -> RefusedError:
    if same_id:
        return RefusedError(
            f"{report.source} has the id of {summary.name}, but other cards or rules",
            "To keep both, export it as text and import that.",
        )
    return RefusedError(
        f"{report.source} has other cards or rules than {summary.name}",
        "Import it as a game of its own.",
        leave_out("into"),
    )


def _imported(
    report: Report, outcome: Outcome, game: str, name: str, old: State | None, new: State
) -> Imported:
    news = tuple(find_news(old, new))
    return Imported(
        report,
        outcome,
        game,
        name,
        moves=new.tree.size - (old.tree.size if old else 0),
        lines=tuple(each.line for each in news if each.kind == "line"),
        notes=sum(each.kind == "note" for each in news),
        news=news,
        renamed=tuple(find_renames(old, new)),
        resigned=tuple(find_resignations(old, new)),
        withdrawn=count_withdrawn(old, new),
    )
