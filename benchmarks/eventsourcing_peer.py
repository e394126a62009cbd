"""The same games in the `eventsourcing` library: an aggregate, on SQLite, checking nothing."""

import time
from collections.abc import Sequence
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


def open_app(path: str) -> Application[UUID]:
    # It turns on WAL itself, and leaves SQLite's full sync on: the same durability as ours.
    return Application(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": path})


def save_batched(path: str, games: Sequence[Plain]) -> tuple[float, list[UUID]]:
    """One save for each game, as an import has one transaction for each."""
    began, ids = time.perf_counter(), []
    app = open_app(path)
    for piles, moves in games:
        game = Solitaire(piles)
        for move in moves:
            game.move(*move)
        app.save(game)
        ids.append(game.id)
    app.close()
    return time.perf_counter() - began, ids


def rebuild(path: str, ids: Sequence[UUID]) -> float:
    began = time.perf_counter()
    app = open_app(path)
    home = sum(len(app.repository.get(game).places["h"]) for game in ids)
    spent = time.perf_counter() - began
    assert home == 104 * len(ids)
    return spent


def save_singly(app: Application[UUID], played: Plain) -> float:
    piles, moves = played
    game = Solitaire(piles)
    app.save(game)
    began = time.perf_counter()
    for move in moves:
        game.move(*move)
        app.save(game)
    return time.perf_counter() - began
