"""The catalog of a database that may not be written, and so cannot have its table rebuilt."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from ..errors import CorruptPageError, DatabaseError
from .catalog import Catalog
from .log import EventLog
from .summary import Summary, for_player, from_row

T = TypeVar("T")


class ReadersCatalog(Catalog):
    """Answers from the table while that is sound and of this release, and else from the events.

    Then names come from the shelf, and a game is folded only when its summary is asked for.
    """

    def __init__(self, log: EventLog) -> None:
        self._has_table = True
        self._shelved: dict[str, dict[str, Any]] = {}
        self._read_to = 0
        super().__init__(log)

    def by_id(self, game: str) -> Summary | None:
        def folded() -> Summary | None:
            if listed := self._listed("game = ?", game):
                return self._summary(game, listed)
            known = game in self._on_shelf() or game in self._log.games()
            return self._summary(game) if known else None

        return self._either(lambda: Catalog.by_id(self, game), folded)

    def by_name(self, name: str) -> Summary | None:
        def folded() -> Summary | None:
            if listed := self._listed("name = ?", name):
                return self._summary(listed["game"], listed)
            named = (game for game, row in self._on_shelf().items() if row.get("name") == name)
            return next(map(self._summary, named), None)

        return self._either(lambda: Catalog.by_name(self, name), folded)

    def by_prefix(self, prefix: str, most: int) -> list[Summary]:
        def folded() -> list[Summary]:
            matches = sorted(game for game in self._ids() if game.startswith(prefix))
            return list(map(self._summary, matches[:most]))

        return self._either(lambda: Catalog.by_prefix(self, prefix, most), folded)

    def summaries(self) -> list[Summary]:
        return self._either(super().summaries, lambda: list(map(self._summary, self._ids())))

    def summaries_for(self, player: str) -> list[Summary]:
        def folded() -> list[Summary]:
            rows = (self._row(game) | self._shelved.get(game, {}) for game in self._ids())
            return [part for row in rows if (part := for_player(row, player))]

        return self._either(lambda: Catalog.summaries_for(self, player), folded)

    def arrived(self, game: str) -> range:
        """Without the table nothing is marked, which spares reading the whole shelf."""
        return self._either(lambda: Catalog.arrived(self, game), lambda: range(0))

    def names(self) -> list[str]:
        return self._either(
            super().names, lambda: [row.get("name", game) for game, row in self._on_shelf().items()]
        )

    def last_played(self) -> str | None:
        def shelved() -> str | None:
            if listed := self._listed("selected > 0 ORDER BY selected DESC"):
                return str(listed["game"])
            played = [
                (row["selected"], game)
                for game, row in self._on_shelf().items()
                if "selected" in row
            ]
            return max(played)[1] if played else None

        return self._either(super().last_played, shelved)

    def check(self) -> None:
        if self._has_table:
            super().check()

    def rebuild(self, unless_done: bool = False) -> None:
        self._has_table = False

    def reindex(self) -> None:
        self.rebuild()

    def _walk(self) -> None:
        """A reader can wait until it meets a damaged page."""

    def _mend(self) -> None:
        self.rebuild()

    def _either(self, from_table: Callable[[], T], from_events: Callable[[], T]) -> T:
        if self._has_table:
            try:
                return from_table()
            except CorruptPageError:
                self.rebuild()
        with self._connection.transaction(write=False):
            return from_events()

    def _listed(self, where: str, *values: str) -> dict[str, Any] | None:
        """What the shelf says of a game, if another release's table spares us reading all of it."""
        columns = "CAST(game AS TEXT), CAST(name AS TEXT), hidden"
        with suppress(DatabaseError):
            if row := self._connection.row(f"SELECT {columns} FROM games WHERE {where}", *values):
                return dict(zip(("game", "name", "hidden"), row, strict=True))
        return None

    def _on_shelf(self) -> dict[str, dict[str, Any]]:
        """What the shelf says of each game, with whatever writers have added since."""
        self._read_to = self._read_shelf(self._shelved, self._read_to)
        return self._shelved

    def _ids(self) -> list[str]:
        return list(dict.fromkeys([*self._on_shelf(), *self._log.games()]))

    def _summary(self, game: str, listed: dict[str, Any] | None = None) -> Summary:
        return from_row(self._row(game) | (listed or self._shelved.get(game, {})))
