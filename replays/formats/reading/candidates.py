"""The one place that tries what a record may mean: each spelling, start and reading."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

import attrs

from ....engine import Board, Move, legality
from ....engine.board import apply_moves, unordered
from ....engine.errors import leave_out
from ....engine.places import HOME
from ...auditing.referee import Playable, Referee
from ...auditing.report import RecordError
from ...auditing.variations import Judged, judge_variations
from ...games.findings import Check, Fault
from ...read_options import ReadOptions
from ..format import malformed
from ..written import Reading, WrittenGame
from .starts import PossibleStart, places_moved, possible_starts

# The moves chosen so far, as a linked list: the last, and those before it.
_Path = tuple[Move, "_Path"] | None


@attrs.frozen
class Trial:
    """How far the referee got under one start and one reading, and what stopped it."""

    game: WrittenGame
    start: PossibleStart
    reading: Reading
    referee: Referee
    fault: Fault | None
    # Whether a search had to choose what some move means.
    chose: bool = False
    # One for each of the game's `variations`, if all are legal.
    variations: Sequence[Judged] = ()

    @property
    def won(self) -> bool:
        return not self.fault and legality.is_won(self.referee.board)

    @property
    def spare(self) -> int:
        """How many moves are written after the win."""
        return len(self.game.moves) - self.referee.written if self.won else 0

    @property
    def illegal(self) -> bool:
        return self.fault is not None and self.fault.accuses


def try_candidates(game: WrittenGame, options: ReadOptions) -> list[Trial]:
    """The trials, the likeliest first. A record that is legal as it stands gets no others."""
    if game.variations:
        game = _as_written(game)
    starts = possible_starts(game, options)
    trials = _each_reading(game, next(starts))
    if any(not trial.fault or trial.fault.rule is Check.UNDECIDED for trial in trials):
        return trials
    if any(trial.illegal for trial in trials):
        trials += _each_start(game, starts)
    for respelt in _respellings(game, trials[0].start.event.deal):
        with suppress(RecordError):
            trials += _each_start(respelt, possible_starts(respelt, options))
    return trials


def _as_written(game: WrittenGame) -> WrittenGame:
    """Variations and commands belong to the text record, which spells out every move."""
    readings = [each for each in game.readings if not (each.follow or each.choices)]
    if not readings:
        raise malformed(
            "a record with variations or commands has every move written, so it has no readings",
            remedy=leave_out("reading"),
        )
    return attrs.evolve(game, readings=readings[:1])


def _each_start(game: WrittenGame, starts: Iterable[PossibleStart]) -> list[Trial]:
    trials: list[Trial] = []
    won: set[str] = set()
    for start in starts:
        # A variant's plainest rules come first, and nothing betters a win.
        if start.event.variant not in won and not (start.probe and won):
            tried = _each_reading(game, start)
            won.update(start.event.variant for trial in tried if trial.won)
            trials += tried
    return trials


def _each_reading(game: WrittenGame, start: PossibleStart) -> list[Trial]:
    trials = []
    for reading in game.readings:
        trial = _trial(game, start, reading)
        # Accept one move left over: people often write a last move that their program made itself.
        wins = trial.won and trial.spare <= 1
        if wins or not reading.must_win:
            trials.append(trial)
        if (wins and not game.if_several_fit) or (reading.suffices and not trial.fault):
            break
    return trials


def _respellings(game: WrittenGame, deal: int | None) -> Iterator[WrittenGame]:
    """The game as it would be if its words are in a notation that only looks like ours."""
    words = game.moves
    if game.own_notation or not words or not all(isinstance(word, str) for word in words):
        return
    every_word = chain(words, *(variation.words for variation in game.variations))
    if any(_ten_for_zero(word) != word for word in every_word):
        yield _respelt(game, _ten_for_zero, "0 is pile 10")
    moves = places_moved(game)
    sources, targets = {move.source for move in moves}, {move.target for move in moves}
    # Cards go to f, but none goes home, leaves f or uses the cell before it.
    if "f" in targets and "f" not in sources and targets.isdisjoint((HOME, "e")):
        yield _respelt(game, partial(re.sub, r"(?<=.)[fF]$", HOME), "f is a foundation")
    if words[0] == str(deal) and not (game.notes or game.glyphs or game.variations):
        for skipped in (1, 2) if words[1:] and words[1].isdigit() else (1,):
            yield _without_first(game, skipped)


def _ten_for_zero(word: str) -> str:
    """0 is the key for pile 10 in cardlog's own player."""
    move = re.fullmatch(r"(\w)-?(\w)(v\w+)?", word) if "0" in word else None
    if not move or "0" not in move.group(1, 2):
        return word
    return f"{move[1]}-{move[2]}".replace("0", "10") + (move[3] or "")


def _respelt(game: WrittenGame, ours: Callable[[str], str], meaning: str) -> WrittenGame:
    return attrs.evolve(
        game,
        moves=[*map(ours, game.moves)],
        variations=[attrs.evolve(one, words=[*map(ours, one.words)]) for one in game.variations],
        assumed=[*game.assumed, meaning],
    )


def _without_first(game: WrittenGame, count: int) -> WrittenGame:
    what = "number is the deal" if count == 1 else "two numbers are the deal and a count"
    return attrs.evolve(
        game,
        moves=game.moves[count:],
        locate=lambda index: game.locate(index + count),
        assumed=[*game.assumed, f"the first {what}"],
    )


def _trial(game: WrittenGame, start: PossibleStart, reading: Reading) -> Trial:
    referee = Referee(start.event.board, game.locate)
    moves: Iterable[Playable] = game.moves
    chose = gave_up = False
    if reading.choices:
        moves, chose, gave_up = _search(start.event.board, game.moves, reading)
    elif reading.follow:
        moves = reading.follow(game.moves, referee.scratch)
    fault = referee.play(moves) or (referee.check_result(*game.result) if game.result else None)
    if fault and gave_up:
        message = "the moves leave too much open, and the search for their meaning gave up"
        hint = "Have the solver write more, as fc-solve does with -snx in place of -sn."
        fault = Fault(Check.UNDECIDED, message, hint=hint)
    if game.variations and not fault:
        judged = judge_variations(game.variations, start.event.board, referee)
        if not isinstance(judged, Fault):
            return Trial(game, start, reading, referee, None, variations=judged)
        fault = judged
    return Trial(game, start, reading, referee, fault, chose)


def _search(
    board: Board, written: Sequence[Any], reading: Reading
) -> tuple[list[Move | Fault], bool, bool]:
    """Depth first, the first choices that play the whole record, or else as much as any can.

    Gives those moves and any fault after them, whether there was a choice, and whether it gave up.
    """
    assert reading.choices
    stack: list[tuple[int, Board, _Path]] = [(0, board, None)]
    seen: set[Hashable] = set()
    best: _Path = None
    stuck: Sequence[Move | Fault] = ()
    reached, left, chose = -1, reading.budget + len(written) + 1, False
    while stack and left > 0:
        (index, board, path), left = stack.pop(), left - 1
        ended = index == len(written)
        meanings = () if ended else reading.choices(board, written[index])
        moves = [move for move in meanings if isinstance(move, Move)]
        finished = ended and (legality.is_won(board) or not reading.seeks_a_win)
        if index > reached or finished:
            reached, best, stuck = index, path, meanings[:1]
        if finished:
            stack = []
        elif len(moves) > 1:
            # Moves that name cards and not places play alike whichever cell a card is in.
            key = (index, board if reading.seeks_a_win else unordered(board))
            moves, chose = [] if key in seen else moves, True
            seen.add(key)
        stack += [(index + 1, apply_moves(board, (m,)), (m, path)) for m in reversed(moves)]
    played: list[Move | Fault] = []
    while best:
        move, best = best
        played.append(move)
    if stack and reached < len(written):
        stuck = [Fault(Check.UNDECIDED, "")]
    return [*reversed(played), *stuck], chose, bool(stack)
