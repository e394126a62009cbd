"""The games that a long-running front end has open, each by a key that is never a path."""

from collections import OrderedDict
from itertools import count

import attrs

from ...engine import InputError
from ...engine.wording import quote
from ...events.names import UNUSABLE_IN_NAME
from ...events.storage import Repository
from ..games.game import Game, Position
from .library import Library, load
from .practice import practice

_KEPT = 32


@attrs.frozen
class OpenGame:
    """A stored game's `key` is its id. In practice, the `puzzle` is a position of its `source`."""

    key: str
    game: Game
    puzzle: Position | None = None
    source: str | None = None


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
        summary = (
            None if UNUSABLE_IN_NAME.search(key) else catalog.by_id(key) or catalog.by_name(key)
        )
        if summary is None:
            raise InputError(f"there is no game {quote(key, 200)}", "Choose one from the list.")
        found = self._recent.get(summary.game) or OpenGame(
            summary.game, load(self.library, summary)
        )
        found.game.name = summary.name
        return self._use(found)

    def add(self, game: Game) -> OpenGame:
        """Open a game that is at hand. One from a file stays open: it has no other home."""
        if game.stored:
            return self._use(OpenGame(game.id, game))
        key = self._new_key("file")
        return self._files.setdefault(key, OpenGame(key, game))

    def practise(self, source: str, puzzle: Position) -> OpenGame:
        return self._use(OpenGame(self._new_key("practice"), practice(puzzle).game, puzzle, source))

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
