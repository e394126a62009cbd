"""The same games in the `eventsourcing` library: an aggregate, on SQLite, checking nothing.

Each piece of work yields after every game, for `common.take_turns`.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from cardlog.engine import Board, Move


class Solitaire(Aggregate):
    @event("Dealt")
    def __init__(self, piles: list[list[str]]) -> None:
        self.places = {str(number): list(pile) for number, pile in enumerate(piles, 1)}
        self.places |= {place: [] for place in "abcdefgkh"}

    @event("Moved")
    def move(self, source: str, target: str, cards: list[str]) -> None:
        del self.places[source][-len(cards) :]
        self.places[target] += cards


Plain = tuple[list[list[str]], list[tuple[str, str, list[str]]]]


def plain(board: Board, moves: Sequence[Move]) -> Plain:
    """A game as bare strings, so that the peer's time includes no work of ours."""
    steps = [(str(m.source), str(m.target), list(map(str, m.cards))) for m in moves]
    return [list(map(str, pile)) for pile in board.piles], steps


def _open(path: Path) -> Application[UUID]:
    # It turns on WAL itself, and leaves SQLite's full sync on: the same durability as ours.
    settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
    return Application(env=settings)


def save_batched(path: Path, games: Sequence[Plain], size: int) -> Iterator[UUID]:
    """`size` games to a save, which is one transaction."""
    app = _open(path)
    for first in range(0, len(games), size):
        batch = []
        for piles, moves in games[first : first + size]:
            batch.append(game := Solitaire(piles))
            for move in moves:
                game.move(*move)
        app.save(*batch)
        yield from (game.id for game in batch)
    app.close()


def rebuild(path: Path, ids: Sequence[UUID]) -> Iterator[None]:
    app = _open(path)
    for game in ids:
        assert len(app.repository.get(game).places["h"]) == 104
        yield
    app.close()


def save_singly(path: Path, games: Sequence[Plain]) -> Iterator[None]:
    app = _open(path)
    for piles, moves in games:
        game = Solitaire(piles)
        app.save(game)
        for move in moves:
            game.move(*move)
            app.save(game)
        yield
    app.close()
