"""The games that a long-running front end has open, each by a key that is never a path."""

from collections import OrderedDict
from collections.abc import Callable, Container
from contextlib import suppress
from itertools import count

import attrs

from ...engine import InputError
from ...engine.wording import quote
from ...events.errors import DatabaseError, ReadOnlyError
from ...events.lines import identities, line_named
from ...events.names import UNUSABLE_IN_NAME
from ...events.storage import Repository, Summary
from ..games.game import Game, Position
from ..solving.advice import Advice
from ..solving.review import Review
from ..solving.time_limits import ShouldStop
from .help import record_help
from .library import Library, by_activity, load, what_arrived
from .practice import Exercise, exercises, practice, record_practice_help

_KEPT = 32


@attrs.frozen
class OpenGame:
    """A stored game's `key` is its id. In practice, the `exercise` is from the game `source`."""

    key: str
    game: Game
    exercise: Exercise | None = None
    source: str | None = None

    def position(self, line: str | None, node: int) -> Position:
        """The position at a node: on the `line` with this id or name, if it still passes there."""
        state = self.game.state
        with suppress(InputError):
            name = line_named(state, line or state.line)
            if state.tree.leads_to(node, state.lines[name].tip):
                return self.game.position(name, state.tree.depth(node))
        return self.game.position(state.line_through(node), state.tree.depth(node))


def exercise_id(exercise: Exercise) -> str:
    return f"{exercise.position.game.id} {exercise.position.node} {bool(exercise.waste)}"


def line_id(position: Position) -> str:
    """The id of a position's line, which outlasts a change of name."""
    return identities(position.game.state)[position.line].id


def keep_review(found: Review) -> str | None:
    """Save a review where that is possible. Returns the id of its better line, if it has one."""
    game = found.position.game
    if game.stored:
        with suppress(ReadOnlyError):
            # The better moves are shown only in the line that is saved.
            found.take(waste=False, rescue=False)
            if name := found.save():
                return line_id(game.position(name))
    return None


class OpenGames:
    """The most recently used stay in memory, so that each look costs only what is new."""

    def __init__(self, library: Library) -> None:
        self.library, self._numbers = library, count(1)
        self._recent: OrderedDict[str, OpenGame] = OrderedDict()
        self._files: dict[str, OpenGame] = {}

    def find(self, key: str) -> OpenGame:
        """The game with this key, or the stored one with this name, as it now is."""
        found = self._files.get(key) or self._recent.get(key)
        if found and key.startswith("-"):
            return self._use(found)
        catalog = self._repository().catalog
        is_usable = not UNUSABLE_IN_NAME.search(key)
        summary = (catalog.by_id(key) or catalog.by_name(key)) if is_usable else None
        if summary is None:
            raise InputError(f"there is no game {quote(key, 200)}", "Choose one from the list.")
        id = summary.game
        found = self._recent.get(id) or OpenGame(id, load(self.library, summary))
        found.game.name = summary.name
        return self._use(found)

    def summary(self, id: str) -> Summary | None:
        """That of the stored game with this id, which is not loaded."""
        catalog = self.library.repository().catalog
        return None if UNUSABLE_IN_NAME.search(id) else catalog.by_id(id)

    def listed(
        self, show: str, variant: str | None, find: str
    ) -> tuple[list[tuple[int, Summary]], int]:
        """The games to list, `by_activity`, and how many that fit the filters are hidden.

        `show` may be a result, or `new` for games with an unread answer, or `hidden`.
        """

        def is_shown(game: Summary) -> bool:
            """An answer to a hidden game is listed until it has been read."""
            if show == "hidden":
                return game.hidden
            return game.new or not (game.hidden or show == "new")

        result = None if show in ("", "new", "hidden") else show
        fit = list(self.library.games(variant, hidden=True, result=result, find=find, recent=True))
        return by_activity(self.library, filter(is_shown, fit)), sum(game.hidden for game in fit)

    def arrive(self, key: str, line: str | None, at: int) -> Position | None:
        """Where to open a game: `at` a move of a `line`, or else at a friend's unread answer.

        The answer then counts as read. Returns None if there is neither.
        """
        game, position = self.find(key).game, None
        if line:
            with suppress(InputError):  # the line has been deleted or cut back since
                position = game.position(line, at)
        if game.stored and (listed := self.summary(game.id)) and listed.new:
            position = position or what_arrived(game)
            with suppress(DatabaseError):  # a game can be looked at even if nothing can be written
                game.mark_read()
        return position

    def add(self, game: Game) -> OpenGame:
        """Open a game that is at hand. One from a file stays open: it has no other home."""
        if game.stored:
            return self._use(OpenGame(game.id, game))
        key = self._new_key("file")
        return self._files.setdefault(key, OpenGame(key, game))

    def exercise_search(
        self, end: Position | None, done: Container[str]
    ) -> Callable[[ShouldStop], Exercise | None]:
        """A search for the first that is not `done`, on the way to `end` or else in any game.

        It reads the database through a library of its own, so that it may run in any thread.
        """
        path, player = self.library.path, self.library.player

        def first_in(library: Library, stop: ShouldStop | None) -> Exercise | None:
            source = end or library
            if end and end.game.stored:
                source = OpenGame("", library.game(end.game.id)).position(end.line, end.node)
            found = exercises(source, stop=stop)
            return next((one for one in found if exercise_id(one) not in done), None)

        def search(stop: ShouldStop) -> Exercise | None:
            with Library(path, readonly=True, player=player) as own:
                return first_in(own, stop)

        if str(path) != ":memory:":
            return search
        found = first_in(self.library, None)  # no other library could see these games
        return lambda stop: found

    def practise(self, exercise: Exercise, source: str | None = None) -> OpenGame:
        """Open a copy that is not kept. `source` is the key of a game that is not stored."""
        before = exercise.position
        key, source = self._new_key("practice"), source or before.game.id
        return self._use(OpenGame(key, practice(before).game, exercise, source))

    def take_advice(self, key: str, advice: Advice) -> None:
        """Record what the solver is about to show. In practice, it is help in the game itself."""
        found = self.find(key)
        record_help(advice.asked, advice.take)
        if found.exercise and found.source:
            start = found.exercise.position
            with suppress(InputError):  # its line has been deleted
                in_source = self.find(found.source).position(start.line, start.node)
                record_practice_help(in_source, advice)

    def revision(self) -> str:
        """It changes when any game of the library does, and costs nothing like listing them."""
        repository = self._repository()
        return str((repository.missing, *repository.revision()))

    def _repository(self) -> Repository:
        repository = self.library.repository()
        repository.reread_player()
        return repository

    def _new_key(self, kind: str) -> str:
        """No game's name starts with a dash."""
        return f"-{kind}-{next(self._numbers)}"

    def _use(self, found: OpenGame) -> OpenGame:
        found.game.refresh()
        self._recent[found.key] = found
        self._recent.move_to_end(found.key)
        if len(self._recent) > _KEPT:
            self._recent.popitem(last=False)
        return found
