"""The games that a long-running front end has open, each by a key that is never a path."""

from collections import OrderedDict
from collections.abc import Callable, Container
from contextlib import suppress
from itertools import count

import attrs

from ...engine import InputError
from ...engine.wording import quote
from ...events.lines import line_named
from ...events.names import UNUSABLE_IN_NAME
from ...events.storage import Repository
from ..games.game import Game, Position
from ..solving.advice import Advice
from ..solving.time_limits import ShouldStop
from .library import Library, load
from .practice import Exercise, exercises, practice, record_practice_help
from .session import Session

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
        Session(advice.asked).take_advice(advice)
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
