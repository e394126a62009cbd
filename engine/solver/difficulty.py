"""How hard a deal is: how often a careful but fallible player, who takes nothing back, wins it.

The player is plain Python and whole numbers, so a grade depends on no machine and no kernel.
"""

from collections.abc import Iterator
from enum import StrEnum

import attrs

from ..board import Board, apply_moves
from ..moves import safe_moves
from .python.packed import ALL_HOME, PackedBoard, PileTable
from .python.steps import steps

TRIES = 20
_EASY_WINS = 6
_SLIP = 700  # the most by which the player misjudges a move; what two cards in cells cost
_PATIENCE = 25  # moves with no card going home, after which the player gives up


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


@attrs.frozen
class Grade:
    """How many of `TRIES` games the player `wins`."""

    wins: int

    @property
    def difficulty(self) -> Difficulty:
        if self.wins >= _EASY_WINS:
            return Difficulty.EASY
        return Difficulty.MEDIUM if self.wins else Difficulty.HARD

    @property
    def text(self) -> str:
        """The grade and its reason, in a sentence."""
        return (
            f"{self.difficulty.capitalize()}: a careful but fallible player,"
            f" who takes nothing back, wins {self.wins or 'none'} of {TRIES} tries."
        )


def grade(board: Board) -> Grade:
    """The grade of a position. One that cannot be won comes out `hard`, so solve it first."""
    table = PileTable(board.rules)
    start, slips = table.pack(apply_moves(board, safe_moves(board))), _slips()
    return Grade(sum(_wins(table, start, slips) for _ in range(TRIES)))


def _wins(table: PileTable, position: PackedBoard, slips: Iterator[int]) -> bool:
    """One try: always the move that looks best, but never back to an earlier position."""
    seen, homes, idle = {position}, {position[2]}, 0
    while position[2] != ALL_HOME:
        judged = sorted((score + next(slips), step) for score, step in steps(table, position))
        ways = (table.after(position, step) for _, step in judged)
        after = next((way for way in ways if way not in seen), None)
        if after is None or idle == _PATIENCE:
            return False
        position, idle = after, idle + 1 if after[2] in homes else 0
        seen.add(position)
        homes.add(position[2])
    return True


def _slips() -> Iterator[int]:
    """The same misjudgements for every deal, from the generator that shuffles the cards."""
    state = 1
    while True:
        state = (214013 * state + 2531011) % 2**32
        yield (state >> 16) % _SLIP
