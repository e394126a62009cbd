"""Reading the log event by event: one game's, or as a feed, every game's."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, islice

import attrs

from ...engine import Board, InputError, write_move
from ...engine.arguments import explains_arguments
from ...engine.board import ScratchBoard
from ...events import DamagedGameError, Event, Moved, State, evolve
from ...events.chain.hash_chain import Entry
from ...events.fold import fold
from ...events.types import Help
from ..games.game import Game
from .library import Library, every_game, load


# Without slots, which would make each of its many fields slower to set.
@attrs.frozen(slots=False)
class Logged:
    """An event of the `game` with this id. `time` is in Unix seconds, or None if it is not known.

    `at` is the move number that the event concerns, or else where it leaves the player.
    It is `by` whoever was writing. A move has its `notation`, any `help`, and the `board` after it.
    """

    game: str
    seq: int
    time: int | None
    hash: str
    at: int
    event: Event
    by: str | None
    notation: str | None = None
    help: Help | None = None
    board: Board | None = attrs.field(default=None, repr=False)


@explains_arguments
def read_log(
    source: Game | Library, after: int | Mapping[str, int] | None = None
) -> Iterator[Logged]:
    """The events of a game, or of each of a library's games in turn, oldest first.

    Only those `after` a `seq` are given: one for all games, or one for each game's id. A damaged
    game raises `DamagedGameError`, but only once the others have been read.
    """

    def seen(game: str) -> int:
        seq = after.get(game, 0) if isinstance(after, Mapping) else after or 0
        if seq < 0:
            raise InputError(f"there is no event {seq}", "Events are counted from 1.")
        return seq

    if isinstance(source, Game):
        yield from _read(source, seen(source.id))
        return
    damage = None
    for summary in every_game(source):
        try:
            if not 0 < summary.events <= seen(summary.game):
                yield from _read(load(source, summary), seen(summary.game))
        except DamagedGameError as error:
            damage = damage or error
    if damage:
        raise damage


def _read(game: Game, after: int) -> Iterator[Logged]:
    id, events, entries = game.id, game.events, islice(game.log.entries(), after, None)
    # Each event is by what its writer is called now.
    people = game.state.people
    state: State | None = fold(events[:after]) if after else None
    # Moves that follow each other on a line need only a board each, and no state.
    for is_run, group in groupby(events[after:], lambda one: type(one) is Moved and not one.on):
        run = tuple(group)
        if state and is_run:
            yield from _moves(game, state, state.cursor, run, entries)
            state = fold(run, state) if state.seq + len(run) < len(events) else state
            continue
        for event in run:
            before, state = state, evolve(state, event)
            if before and isinstance(event, Moved) and event.on:
                yield from _moves(game, before, event.on, (event,), entries)
                continue
            seq, time, _, _, digest = next(entries)
            at = state.tree.depth(getattr(event, "on", None) or getattr(event, "to", state.cursor))
            by = people.name(state.writer.signature)
            yield Logged(id, seq, time or None, digest.hex(), at, event, by)


def _moves(
    game: Game, state: State, node: int, run: Sequence[Event], entries: Iterator[Entry]
) -> Iterator[Logged]:
    writer, at, board = state.writer, state.tree.depth(node), state.board_at(node)
    scratch, by = ScratchBoard(board), game.state.people.name(writer.signature)
    for event, (seq, time, _, _, digest) in zip(run, entries, strict=False):
        assert isinstance(event, Moved)
        notation = write_move(board, event.move)
        scratch.apply((event.move,))
        board, at = scratch.freeze(), at + 1
        help = "solver" if writer.solver or event.solver else event.help
        yield Logged(game.id, seq, time or None, digest.hex(), at, event, by, notation, help, board)
