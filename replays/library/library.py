"""A database of games: starting them, finding them, and listing them."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from operator import index
from pathlib import Path
from time import mktime
from typing import Self

import attrs

from ...engine import Board, CardlogError, InputError, Remedy, Status
from ...engine import deal as deal_board
from ...engine.arguments import explains_arguments, methods_explain_arguments
from ...engine.errors import give
from ...engine.house_rules import HouseRules, with_house_rules, write_house_rules
from ...engine.variants import find_variant
from ...engine.wording import near_miss, quote
from ...events import DatabaseError, Start, decide, storage
from ...events.chain.codec import decode, encode
from ...events.chain.hash_chain import new_id
from ...events.errors import BadEventError
from ...events.names import UNUSABLE_IN_NAME, check_player, default_game_name
from ...events.people import folded
from ...events.storage import Repository, Summary
from ...events.types import Hidden
from ..games.game import Game, Position
from ..games.past import split_when
from ..games.refs import as_file, is_content, parse_ref
from ..read_options import ReadOptions
from ..solving.pick_deal import pick_deal
from .search import search

_MATCHES_LISTED = 5


def default_path() -> Path:
    """`CARDLOG_DB`, or else a file in the user's data folder."""
    if chosen := os.environ.get("CARDLOG_DB"):
        return Path(chosen)
    return _data_folder() / "cardlog.db"


def _data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("cardlog", appauthor=False)


def _make_data_folder(folder: Path) -> None:
    """Only the default folder is made: any other that is missing is more likely mistyped."""
    try:
        if not folder.exists() and folder == _data_folder():
            folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DatabaseError(
            f"cannot use {folder}: {error.strerror}", "Choose another file.", give("path")
        ) from None


@methods_explain_arguments
class Library:
    """The games in one SQLite file, by default the command line's. It is a context manager.

    The file is opened when first needed, and made only when a game is first stored. The path
    `":memory:"` keeps nothing, and ignores `CARDLOG_PLAYER`. A writer waits up to `timeout` seconds
    for its turn. A library and its games raise `DatabaseError` in any thread but the one that
    opened it, so give each thread its own.
    Changes are signed by `player`, or else `CARDLOG_PLAYER`, or else the name given to `whoami`.
    """

    path: Path
    readonly: bool

    @explains_arguments
    def __init__(
        self,
        path: str | Path | None = None,
        *,
        readonly: bool = False,
        timeout: float = storage.TIMEOUT,
        player: str | None = None,
    ) -> None:
        self.path = Path(os.path.expanduser(path or default_path()))  # noqa: PTH111
        self.readonly, self._timeout = readonly, timeout
        self._opened: Repository | None = None
        # A test's library in memory gives the same games, whoever runs it. A command gives a Path.
        named = None if path == ":memory:" else os.environ.get("CARDLOG_PLAYER")
        self._player = tidy_name(player or named)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file. The library opens it again if it is used; its old games cannot."""
        if self._opened:
            self._opened.close()
            self._opened = None

    def repository(self, create: bool = False, cut_short: bool = False) -> Repository:
        """The database, opened if need be. It is for cardlog's own use, and is not public."""
        path, opened = self.path, self._opened
        # A missing file reads as empty, until it is wanted or someone else has made it.
        if opened and not (opened.missing and (create or os.path.lexists(path))):
            return opened
        if create and not self.readonly:
            _make_data_folder(path.parent)
        repository = Repository(
            None if str(path) == ":memory:" else path,
            self._player,
            readonly=self.readonly,
            create=create,
            timeout=self._timeout,
            cut_short=cut_short,
        )
        if opened and repository.missing:
            # The file is still empty, and callers may be holding the repository that they have.
            repository.close()
            return opened
        self.close()
        self._opened = repository
        return repository

    def refresh(self) -> None:
        """Take in a name that another program has given to `whoami` since this one read it."""
        self.repository().reread_player()

    @property
    def player(self) -> str | None:
        """The name of who signs the changes made through this library; None if they have none."""
        return self._player or self.repository().player

    def whoami(self, name: str | None, was: str | None = None) -> int:
        """Say who plays in this database from now on. Returns how many games that changed.

        A first name is what your play so far is called by. A further one is another person's,
        unless you say who you `was`: then what they played and wrote is yours too.

        >>> library = Library(":memory:", player="Nroth")
        >>> _ = library.new("freecell", 1).move("1a")
        >>> library.whoami("North", was="Nroth"), library.summary().player
        (1, 'North')
        """
        name, was = tidy_name(name), tidy_name(was)
        if was and not name:
            raise InputError(
                f"{quote(was)} can be claimed only under a name", "Give your name too."
            )
        return self.repository(create=True).introduce(name, was)

    def new(
        self,
        variant: str,
        deal: int | None = None,
        *,
        board: Board | None = None,
        cells: int | None = None,
        name: str | None = None,
        winnable: bool | None = None,
        difficulty: str | None = None,
        house_rules: HouseRules | None = None,
    ) -> Game:
        """Start a game from a numbered deal, a board, or else a random deal.

        A random deal is one that can be won if `winnable`, which is Doublet Cell's default.
        With a `difficulty` (`easy`, `medium` or `hard`) it can be won, and has that grade.
        Raises `InputError` for an unknown variant, deal or rule, or a name that is taken.

        >>> library = Library(":memory:")
        >>> library.new("bakers-two-deck", deal=1)
        <Game bakers-two-deck-1>
        >>> [(summary.name, summary.moves) for summary in library.games()]
        [('bakers-two-deck-1', 0)]
        """
        row, is_chosen = find_variant(variant), deal is not None or board is not None
        if difficulty is not None and (is_chosen or winnable is False):
            raise InputError(
                "a difficulty picks a deal that can be won,"
                " so it goes with no other choice of cards",
                "Give only one of them.",
            )
        if board is None:
            if deal is None:
                deal = pick_deal(
                    row, cells, winnable=winnable, difficulty=difficulty, house_rules=house_rules
                )
            board = deal_board(row, deal, cells, house_rules=house_rules)
        elif cells not in (None, board.rules.cells):
            raise InputError(f"the board has {board.rules.cells} cells, not {cells}")
        elif house_rules and with_house_rules(row, board.rules.cells, house_rules) != board.rules:
            raise InputError(f"the board is not under the rules {write_house_rules(house_rules)}")
        start = Start(row.name, deal, board)
        _try_out(start)
        game, repository = new_id(), self.repository(create=True)
        with repository.transaction():
            if name is None:
                name = repository.free_name(game, default_game_name(start.variant, start.deal))
            signed = attrs.evolve(start, player=repository.signature)
            return Game(repository.add(game, name, signed, select=True))

    def game(self, name: str | None = None) -> Game:
        """The game with this name or id prefix; by default, the game last played.

        With `@{WHEN}` after it, it is the game `as_of` that event or time. Raises
        `InputError` if there is no such game, and `DamagedGameError` if it cannot be read.
        """
        name, when = split_when(name or "")
        game = load(self, find(self, name))
        return game if when is None else game.as_of(when)

    def last_played(self) -> str | None:
        """The id of the game last played, if there is one."""
        return self.repository().catalog.last_played()

    def resolve(
        self, ref: str | Path | None = None, options: ReadOptions | None = None
    ) -> Position:
        """The position that a REF names, in a stored game or a file. Stores nothing.

        >>> library = Library(":memory:")
        >>> _ = library.new("freecell", 1, name="first").move("1a 1b")
        >>> library.resolve("first:main@1").notation
        '1a'
        """
        if isinstance(ref, str) and is_content(ref):
            hint = "To read what is in memory, call read_game(io.BytesIO(text.encode()))."
            raise InputError(f"a stored game or a path is wanted, not the text {quote(ref)}", hint)
        # A Path is always a file, even if a game has its name.
        parts = parse_ref(str(ref.absolute()) if isinstance(ref, Path) else ref or "")
        name, when = (parts.game, None) if as_file(parts.game) else split_when(parts.game)
        if file := file_meant(self, name):
            from ..formats.reading.pipeline import read_game

            game = read_game(*file, options=options)
            return parts.locate(game if when is None else game.as_of(when))
        return parts.locate(self.game(parts.game))

    def games(
        self,
        variant: str | None = None,
        status: str | None = None,
        *,
        hidden: bool = False,
        player: str | None = None,
        result: str | None = None,
        everyone: bool = False,
        find: str | None = None,
        deal: int | None = None,
        since: date | None = None,
        recent: bool = False,
    ) -> Iterator[Summary]:
        """A summary of each game, oldest first, without folding any. `hidden` includes those.

        Each sums up your part, if you have one, or with `everyone` the whole game. With a `player`,
        only the games that they have a part in are given, each summing up that part.

        Each word of `find` is sought in what a list shows, and in players, line names and notes.
        `since` keeps those played on or after that day. `recent` puts the latest first.
        """
        variant = variant if variant is None else find_variant(variant).name
        statuses = (*Status, storage.DAMAGED)
        for kind, word in (("status", status), ("result", result)):
            if word is not None and word.lower() not in statuses:
                raise InputError(f"there is no {kind} {quote(word)}", f"Use {', '.join(statuses)}.")
        repository = self.repository()
        you, other = repository.signature, player and repository.whoami.signature(player)
        whose = partial(storage.for_everyone if everyone else storage.for_you, you=you)
        sum_up = partial(storage.for_player, player=other, you=you) if other else whose
        games = repository.catalog.summaries(sum_up, recent)
        if other and folded(other) != folded(you):  # only your own wins are measured against par
            games = [attrs.evolve(game, over_par=None) for game in games]
        if find:
            games = list(search(self.repository(), games, find))
        deal = deal if deal is None else index(deal)  # text would silently match no game
        start = mktime(since.timetuple()) if since else None
        return (
            game
            for game in games
            if variant in (None, game.variant)
            and (status is None or status.lower() == game.status)
            and (result is None or result.lower() == game.result)
            and (hidden or not game.hidden)
            and deal in (None, game.deal)
            and (start is None or (game.played or 0) >= start)
        )

    def summary(self, name: str | None = None) -> Summary:
        """The row of `games` for one game; by default, the game last played."""
        game, repository = find(self, name), self.repository()
        yours = partial(storage.for_you, you=repository.signature)
        return repository.catalog.by_id(game.game, yours) or game

    def hide(self, name: str | None = None, hidden: bool = True) -> Summary:
        """Leave a game out of `games`, or with `hidden=False` bring it back; return its summary."""
        game, repository = find(self, name), self.repository()
        if game.hidden != hidden:
            repository.shelve(Hidden(game.game, bool(hidden)))
        return self.summary(game.name)

    def reindex(self) -> None:
        """Rebuild the catalog of names and summaries from the events, even if it is damaged."""
        self.repository().catalog.reindex()


def name_left_behind(library: Library, name: str | None, was: str | None = None) -> str | None:
    """The database's present name, if `whoami` with these would be someone else."""
    whoami = library.repository().whoami
    new = {folded(whoami.signature(one)) for one in map(tidy_name, (name, was)) if one}
    return None if folded(whoami.signature(whoami.player)) in new else whoami.player


def load(library: Library, summary: Summary) -> Game:
    return Game(library.repository().load(summary))


def by_activity(library: Library, games: Iterable[Summary]) -> list[tuple[int, Summary]]:
    """Each game with when it was last played or imported, the latest first.

    Unlike `played`, this is known for a record that has no times of its own.
    """
    taken_in, last = library.repository().catalog.taken_in(), library.last_played()
    timed = [(max(game.played or 0, taken_in.get(game.game, 0)), game) for game in games]
    return sorted(timed, key=lambda one: (one[0], one[1].game == last), reverse=True)


def is_solvers(game: Summary) -> bool:
    """Whether only a solver has played it. Its win is no one's, so the result does not say."""
    return bool(game.moves and not game.players and game.status != "damaged")


def what_arrived(game: Game) -> Position | None:
    """The first move that the latest import brought to a game, or else the first note."""
    state, lines = game.state, game.lines()
    for line in (line for line in lines if line.new):
        arrived = game._stored_log().repository.catalog.arrived(game.id)
        path = enumerate(state.tree.path(state.lines[line.name].tip), 1)
        at = next((at for at, node in path if node in arrived), line.length)
        return game.position(line.name, at)
    notes = ((line.name, note.at) for line in lines for note in line.comments if note.new)
    return next((game.position(*place) for place in notes), None)


def existing(library: Library) -> Repository:
    """For a backup or an audit, which must not pass for complete on a mistyped path."""
    repository = library.repository()
    if repository.missing and not os.path.lexists(library.path):
        raise DatabaseError(f"there is no database at {library.path}", "Check the path.")
    return repository


def every_game(library: Library) -> Iterator[Summary]:
    repository = existing(library)
    repository.catalog.check()
    return iter(repository.catalog.summaries())


def file_meant(library: Library, text: str) -> tuple[str, int | None] | None:
    """The file or folder that `text` names. Raises `InputError` if it names a stored game too."""
    file = as_file(text) if text else None
    if file and not UNUSABLE_IN_NAME.search(text) and text != "-":
        # A file can be read even when the database cannot.
        with suppress(DatabaseError):
            if game := _stored_as(library, text):
                # Its whole id is the one word for a game that a file is unlikely to share.
                by_id = "rename the file" if text == game.game else f"write its id, {game.game}"
                kind = "folder" if Path(text).is_dir() else "file"
                raise InputError(
                    f"{text} is both a stored game and a {kind}",
                    f"For the {kind}, write ./{text}; for the game, {by_id}.",
                )
    return file


def _stored_as(library: Library, word: str) -> Summary | None:
    """The game with this name, or with an id that the word is surely meant as the start of."""
    catalog = library.repository().catalog
    # A file named `1` or `a` would begin some id in any large database.
    by_id = catalog.by_prefix(word, 1) if re.fullmatch("[0-9a-f]{4,}", word) else []
    return catalog.by_name(word) or next(iter(by_id), None)


def find(library: Library, name: str | None) -> Summary:
    """The summary of the game with this name or id prefix, or of the game last played."""
    catalog = library.repository().catalog
    if not name:
        if summary := catalog.by_id(catalog.last_played() or ""):
            return summary
        raise InputError(
            f"no game has been played yet in {library.path}",
            "Name one, or start one.",
            Remedy("start-game"),
        )
    if split_when(name)[1] is not None:
        library.game(name).check_stored()
    if not UNUSABLE_IN_NAME.search(name) and (summary := catalog.by_name(name)):
        return summary
    is_id = re.fullmatch("[0-9a-f]+", name.lower())
    matches = catalog.by_prefix(name.lower(), _MATCHES_LISTED + 1) if is_id else []
    if len(matches) == 1:
        return matches[0]
    if matches:
        listed = ", ".join(f"{game.game} ({game.name})" for game in matches[:_MATCHES_LISTED])
        raise InputError(
            f"more than one game's id starts with {name}",
            f"Give more of it: {listed}{', ...' if matches[_MATCHES_LISTED:] else '.'}",
        )
    if as_file(name):
        raise InputError(
            f"{name} is a file, not a stored game", "Import it first.", Remedy("import")
        )
    guess = _part_of_a_ref(library, name) or near_miss(name, catalog.names())
    raise InputError(
        f"there is no game or file {quote(name, 200)}",
        guess,
        None if guess else Remedy("list-games"),
    )


def _part_of_a_ref(library: Library, word: str) -> str | None:
    """A hint for a line's name or a move number that lacks its mark."""
    with suppress(CardlogError):
        if word in library.game().state.lines:
            return f"For the line of that name, write :{word}"
    return f"For the position after that move, write :@{word}" if word.isdecimal() else None


def tidy_name(player: str | None) -> str | None:
    """A player's name as it is stored. Raises `InputError` if it cannot be one."""
    if not player:
        return None
    check_player(player)
    return player.strip()


def _try_out(start: Start) -> None:
    """Done first, so that a refusal makes no file and nothing unreadable is stored."""
    try:
        decode(*encode(*decide(None, start)))
    except BadEventError as error:
        raise InputError(error.message, "Give whole numbers for the deal and the cells.") from None
