"""Taking audited games into a library: as new games, as longer copies, or by merging."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Literal

import attrs

from ..engine import CardlogError, InputError, RefusedError
from ..events import DamagedGameError
from ..events.chain import seal
from ..events.history import History
from ..events.limits import check_name
from ..events.shelf import Summary
from ..events.store import Store, evolve
from ..events.types import Named
from . import reading, sources
from .formats.base import ReadOptions
from .game import Game, check_game_name, entries_of, head_of, now, state_of
from .library import Library, store_of
from .merge import merge
from .naming import free_game_name
from .report import Report

BATCH_GAMES = 20
_BATCH_EVENTS = 10_000

Outcome = Literal["added", "extended", "merged", "unchanged", "refused"]


@attrs.frozen
class Imported:
    """What became of one game: its id and name here and what was new, or else the `error`."""

    report: Report
    outcome: Outcome
    game: str | None = None
    name: str | None = None
    moves: int = 0
    lines: tuple[str, ...] = ()
    notes: int = 0
    error: CardlogError | None = None


def import_games(
    library: Library,
    *paths: str | Path,
    name: str | None = None,
    options: ReadOptions | None = None,
) -> list[Imported]:
    """Audit the games in these files and folders, and store each whole or not at all.

    A bad game is refused, and does not stop the others. A single game becomes the one last
    played, and may be given a `name`. `importing` does the same as a stream.
    """
    return list(importing(library, *paths, name=name, options=options))


def importing(
    library: Library,
    *paths: str | Path,
    name: str | None = None,
    options: ReadOptions | None = None,
) -> Iterator[Imported]:
    """`import_games` in constant memory: a few games are stored at a time, and then reported."""
    options = options or ReadOptions()
    reading.check_options(options)
    found = (source for path in paths for source in sources.in_files(path, options))
    first = list(islice(found, 2))
    if name is not None:
        check_name(name)
        if len(first) > 1:
            raise InputError("--name needs a single game", "Pick one with FILE#1, or leave it out.")
    reports = (sources.examine(source, options) for source in chain(first, found))
    for batch in _batches(reports):
        yield from _store_all(library, batch, name, select=len(first) == 1)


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
    select: bool,
) -> list[Imported]:
    done = []
    with ExitStack() as stack:
        for report, game in batch:
            try:
                if isinstance(game, CardlogError):
                    raise game
                # Only now, so that refused games alone make no database.
                store = store_of(library, create=True)
                stack.enter_context(store.connection.transaction())
                done.append(_store(store, game, report, name, select))
            except (InputError, RefusedError, DamagedGameError) as error:
                done.append(Imported(report, "refused", error=error))
    return done


def _store(store: Store, theirs: Game, report: Report, name: str | None, select: bool) -> Imported:
    """Whatever refuses a game does so before its first write, which lets games share a commit."""
    summary, time = store.shelf.by_id(theirs.id), now()
    if not summary and store.log.head(theirs.id).seq:
        store.shelf.check()
        summary = store.shelf.by_id(theirs.id)
    if summary:
        imported = _update(store, summary, theirs, report)
    else:
        if name:
            check_game_name(store, name, theirs.id)
        name = name or free_game_name(theirs.name, theirs.id, store.shelf.by_name)
        store.shelf.record(time, Named(theirs.id, name))
        store.append(theirs.id, list(entries_of(theirs)), state_of(theirs))
        imported = _news(report, "added", theirs.id, name, None, state_of(theirs).history)
    if select:
        store.shelf.select(time, theirs.id)
    return imported


def _update(store: Store, summary: Summary, theirs: Game, report: Report) -> Imported:
    ours, head = store.load(summary)
    copy, end = list(entries_of(theirs)), head_of(theirs)
    outcome: Outcome
    if end.seq > head.seq and copy[head.seq - 1].head == head:
        outcome, state, entries = "extended", state_of(theirs), copy[head.seq :]
    elif store.log.hash_at(theirs.id, end.seq) == end.hash:
        outcome, state, entries = "unchanged", ours, []
    elif theirs.start.board != ours.history.start.board:
        raise RefusedError(
            f"{report.source} has the id of {summary.name}, but other cards or rules",
            "To keep both, export it as text and import that.",
        )
    else:
        events = merge(ours.history, state_of(theirs).history)
        outcome = "merged" if events else "unchanged"
        state, entries = evolve(ours, events), seal(head, events, now())
    if entries:
        store.append(theirs.id, entries, state)
    return _news(report, outcome, theirs.id, summary.name, ours.history, state.history)


def _news(
    report: Report, outcome: Outcome, game: str, name: str, old: History | None, new: History
) -> Imported:
    def sizes(history: History | None) -> tuple[int, int]:
        return (history.tree.size, sum(map(len, history.notes.values()))) if history else (0, 0)

    (old_moves, old_notes), (moves, notes) = sizes(old), sizes(new)
    lines = tuple(line for line in new.lines if not old or line not in old.lines)
    return Imported(report, outcome, game, name, moves - old_moves, lines, notes - old_notes)
