"""How hard a deal is: how often a careful but fallible player, who takes nothing back, wins it.

The player uses only whole numbers, so a grade depends on no machine and no kernel.
"""

from enum import StrEnum

import attrs

from ..arguments import explains_arguments
from ..board import Board
from .kernels import load

TRIES = 20
_EASY_WINS = 6
_SLIP = 1400  # the most by which the player misjudges a step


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


@explains_arguments
def grade(board: Board) -> Grade:
    """The grade of a position. One that cannot be won comes out `hard`, so solve it first."""
    player = load(None).Player(board, _SLIP)
    return Grade(sum(player.wins() for _ in range(TRIES)))
