"""Taking audited games into a library: as new games, as longer copies, or by merging."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, Literal

import attrs

from ...engine import CardlogError, InputError, RefusedError
from ...engine.arguments import explains_arguments
from ...engine.errors import leave_out
from ...engine.wording import plural
from ...events import By, DamagedGameError, DatabaseError, State
from ...events.chain.file_log import FileLog
from ...events.commands import Extend, Merge
from ...events.facts import Facts
from ...events.lines import identities
from ...events.names import check_name
from ...events.people import NOBODY, Signature, id_in
from ...events.storage import UNCHANGED, Repository, StoredLog
from ...events.types import Read, Received, Shared, signers
from ..auditing.report import Report
from ..formats.reading import pipeline
from ..games.game import Game
from ..library.library import Library, find, tidy_name
from ..read_options import ReadOptions
from . import claims, targets
from .arrivals import merge_of, own_continuation
from .news import News, count_withdrawn, find_aliases, find_news, find_renames, find_resignations

BATCH_GAMES = 20
_BATCH_EVENTS = 10_000

Outcome = Literal["added", "extended", "merged", "unchanged", "refused"]


@attrs.frozen
class Imported:
    """What became of one game: its id and name here and what was new, or else the `error`.

    `moves`, `lines` (their names) and `notes` sum up the `news`. Lines may also have been `renamed`
    and some notes `withdrawn`, and people may have `resigned` or be `called` anew; new names come
    in (old, new) pairs. It says if it brought an `unnamed` player of another database.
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
    called: tuple[tuple[str | None, str], ...] = ()
    unnamed: bool = False


@explains_arguments
def import_games(
    library: Library,
    *paths: str | Path | IO[bytes],
    name: str | None = None,
    options: ReadOptions | None = None,
    into: str | None = None,
    mine: bool = False,
    player: str | None = None,
) -> list[Imported]:
    """Audit the games in these files, folders and streams, and store each whole or not at all.

    A bad game is refused, and does not stop the others. A single game becomes the one last
    played, and may be given a `name`. With `into`, each is merged into the stored game of that
    name, which must have the same cards and rules. `importing` does the same as a stream.

    A record that names nobody is nobody's, unless it is said to be `mine` or a `player`'s.

    >>> library, file = Library(":memory:"), bundled_games()["doublet-cell-win"]
    >>> [imported.outcome for imported in import_games(library, file, file)]
    ['added', 'unchanged']
    """
    return list(
        importing(library, *paths, name=name, options=options, into=into, mine=mine, player=player)
    )


@explains_arguments
def importing(
    library: Library,
    *paths: str | Path | IO[bytes],
    name: str | None = None,
    options: ReadOptions | None = None,
    into: str | None = None,
    mine: bool = False,
    player: str | None = None,
) -> Iterator[Imported]:
    """`import_games` in constant memory: a few games are stored at a time, and then reported."""
    options = options or ReadOptions()
    pipeline.check_options(options)
    pipeline.check_files(*paths)
    if into is not None and name is not None:
        raise InputError(
            "a game that is merged into another takes no name", remedy=leave_out("into", "name")
        )
    if mine and player:
        raise InputError(
            "a record is either yours or another player's", remedy=leave_out("mine", "player")
        )
    player = tidy_name(player)
    into_id = None if into is None else find(library, into).game
    found = (record for path in paths for record in targets.in_files(path, options))
    first = list(islice(found, 2))
    if name is not None:
        check_name(name)
        if len(first) > 1:
            raise InputError("a name needs a single game", "Pick one with FILE#1, or give no name.")
    reports = (targets.audit_target(record, options) for record in chain(first, found))
    asked = Asked(name, into_id, len(first) == 1, mine, player)
    yield from (one for one, _ in store_copies(library, ([report] for report in reports), asked))


@attrs.frozen
class Asked:
    """How to store games. `into` is a game's id, and `select` makes it the game last played.

    Unless it `undoes`, a copy that has only gone back does not take the player with it.
    """

    name: str | None = None
    into: str | None = None
    select: bool = False
    mine: bool = False
    player: str | None = None
    undoes: bool = True

    def claimant(self, repository: Repository) -> Signature:
        """Return the signature of whoever the games are said to be by; None if nothing was said."""
        if self.player:
            return repository.whoami.signature(self.player)
        return repository.signature if self.mine else None


# The reports on some copies of one game. Only one that is alone may have a fault.
Copies = Sequence[Report]


def store_copies(
    library: Library, games: Iterator[Copies], asked: Asked
) -> Iterator[tuple[Imported, Copies]]:
    """Store each game, taking all its copies in at once, which costs no more than their length."""
    kept = 0
    for batch in _batches(games):
        try:
            done = _store_all(library, batch, asked)
        except DatabaseError as error:
            if kept:
                advice = (error.hint or "").removeprefix(UNCHANGED).strip()
                error.hint = (
                    f"The import stopped after storing {plural(kept, 'game')}. {advice}"
                    " Importing again adds the rest."
                )
            raise
        kept += sum(one.outcome not in ("refused", "unchanged") for one in done)
        yield from zip(done, (copies for copies, _ in batch), strict=True)


_Ready = tuple[Copies, list[FileLog] | CardlogError]


def _batches(games: Iterator[Copies]) -> Iterator[list[_Ready]]:
    """Games made ready outside the lock, several to a commit, since each waits for the disk."""
    batch: list[_Ready] = []
    events = 0
    for copies in games:
        try:
            files = [_file_log(report.game()) for report in copies]
            events += sum(len(file.events) for file in files)
            batch.append((copies, files))
        except CardlogError as error:
            batch.append((copies, error))
        if len(batch) == BATCH_GAMES or events >= _BATCH_EVENTS:
            yield batch
            batch, events = [], 0
    if batch:
        yield batch


def _store_all(library: Library, batch: list[_Ready], asked: Asked) -> list[Imported]:
    done = []
    with ExitStack() as stack:
        for (report, *_), files in batch:
            try:
                if isinstance(files, CardlogError):
                    raise files
                # Only now, so that refused games alone make no database.
                repository = library.repository(create=True)
                stack.enter_context(repository.transaction())
                done.append(_store(repository, report, files, asked))
            except (InputError, RefusedError, DamagedGameError) as error:
                done.append(Imported(report, "refused", error=error))
    return done


def _store(
    repository: Repository, report: Report, files: Sequence[FileLog], asked: Asked
) -> Imported:
    """Whatever refuses a game does so before its first write, which lets games share a commit."""
    first, catalog, claimant = files[0], repository.catalog, asked.claimant(repository)
    summary = catalog.by_id(asked.into or first.id)
    if not summary and repository.head(first.id).seq:
        catalog.check()
        summary = catalog.by_id(first.id)
    if not summary or (claimant and not asked.into):
        summary = claims.played_here(repository, first, claimant) or summary
    ours = summary and repository.load(summary)
    before, known = (ours.state, ours.head.seq) if ours else (None, 0)
    if any(file.state.start.board != (before or first.state).start.board for file in files):
        raise _other_cards(report, summary.name if summary else first.name, not asked.into)
    # Another program's save is yours.
    by = claimant or (repository.signature if first.stands_where_saved else None)
    claims_record = claims.is_nobodys_record(first)
    same_game = before if ours and ours.id == first.id else None
    files = [claims.signed(file, same_game, by) for file in files]
    outcome: Outcome = "added"
    if ours:
        outcome = _update(ours, files, asked, claimant if claims_record else None)
    else:
        ours = _add(repository, files, asked)
    aliases = repository.whoami.aliases_for(ours.state.people)
    aliases |= Facts(alias for file in files for alias in claims.aliases(file, ours, claimant))
    if aliases:
        ours.handle(Merge(aliases))
        outcome = "merged" if outcome == "unchanged" else outcome
    if outcome == "extended" and report.format == "reply":
        outcome = "merged"
    imported = _imported(report, outcome, ours, before)
    if summary and imported.news:
        repository.shelve(Received(ours.id, known, ours.head.seq))
        # The game is not marked as new if all that arrived is your own, from another machine.
        if not summary.new and not _others_wrote(ours, known):
            repository.shelve(Read(ours.id))
    return imported


def _add(repository: Repository, files: Sequence[FileLog], asked: Asked) -> StoredLog:
    first, *rest = files
    name = asked.name or repository.free_name(first.id, first.name)
    ours = repository.add(first.id, name, Extend(first.events), asked.select, first)
    if first.identified and not next(first.entries()).time:
        repository.shelve(Shared(first.id))
    if rest:
        _update(ours, rest, asked, claimant=None)
    return ours


def _update(
    ours: StoredLog, files: Sequence[FileLog], asked: Asked, claimant: Signature
) -> Outcome:
    select = asked.select
    file, you, lines = files[0], ours.repository.signature, len(ours.state.lines)
    extend = own_continuation(ours, file, you) if len(files) == 1 else None
    if extend and (asked.undoes or file.state.tree.size > ours.state.tree.size):
        ours.handle(extend, select=select, copy=file)
        return "extended"
    if lines == 1 and all(file.head == ours.head for file in files):
        ours.handle(select=select)  # the very same log, as when a backup is imported again
        return "unchanged"
    merge, is_ahead = merge_of(ours, files, you, claimant)
    # Nothing at all is written for an old file that was merged before.
    is_void = not (merge.new or merge.stand) and file.old
    if not ours.handle(*([] if is_void else [By(you, merge)]), select=select)[1]:
        return "unchanged"
    # Another program's save has no ids, so it counts as `extended` if it adds no line.
    is_ahead = len(ours.state.lines) == lines if file.stands_where_saved else is_ahead
    return "extended" if is_ahead else "merged"


def _others_wrote(ours: StoredLog, after: int) -> bool:
    """Whether anyone but you has signed an event after the one with this `seq`."""
    you = ours.repository.signature
    people = ours.state.seen_by(you).people
    return not all(people.same(by, you) for by in signers(ours.events[after:]))


def _file_log(game: Game) -> FileLog:
    log = game.log
    assert isinstance(log, FileLog), "only files are imported"
    return log


def _other_cards(report: Report, name: str, same_id: bool) -> RefusedError:
    if same_id:
        return RefusedError(
            f"{report.source} has the id of {name}, but other cards or rules",
            "To keep both, export it as text and import that.",
        )
    return RefusedError(
        f"{report.source} has other cards or rules than {name}",
        "Import it as a game of its own.",
        leave_out("into"),
    )


def _imported(report: Report, outcome: Outcome, ours: StoredLog, old: State | None) -> Imported:
    new, you = ours.state, ours.repository.signature
    news = tuple(find_news(old, new, you))
    met = (one for one in new.people.everyone if not (old and one in old.people))
    return Imported(
        report,
        outcome,
        ours.id,
        ours.name,
        moves=new.tree.size - (old.tree.size if old else 0),
        lines=tuple(each.line for each in news if each.kind == "line"),
        notes=sum(each.kind == "note" for each in news),
        news=news,
        renamed=tuple(find_renames(old, new)),
        resigned=tuple(find_resignations(old, new)),
        withdrawn=count_withdrawn(old, new),
        called=tuple(find_aliases(old, new)),
        unnamed=any(id_in(one) and one not in (NOBODY, new.people.resolve(you)) for one in met),
    )


def where_news_is(game: Game, imported: Imported, is_answer: bool) -> tuple[str, int] | None:
    """The line's id and the move at which an answer begins, or your own new moves end, if any."""
    first = next((news for news in imported.news if news.kind != "deleted"), None)
    stands_there = imported.outcome == "added" or (imported.outcome == "extended" and not is_answer)
    if first and not stands_there and (line := identities(game.state).get(first.line)):
        return line.id, first.at + (bool(first.moves) if is_answer else first.moves)
    return None
