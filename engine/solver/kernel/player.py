"""Playing with no search: always the step that looks best, and never one back."""

from collections.abc import Sequence

import cython

from ...board import Board, Move
from ..budget import Budget
from .bits import LOW_32
from .line import write_line
from .meter import Meter
from .native import Const, Int
from .piles import Piles
from .position import Position
from .score import score_position
from .steps import LONG_SHOT, Steps, take_step
from .store import Store
from .weights import Weights

PATIENCE = cython.declare(Const, 12)  # steps with no card going home, after which it gives up


@cython.cclass
class Player:
    """It misjudges each step by less than `slip`, in the same way for every deal."""

    board: Board
    piles: Piles
    steps: Steps
    here: Position
    there: Position
    slip: Int
    chance: Int

    def __init__(self, board: Board, slip: Int = 1, avoid: Sequence[Board] = ()) -> None:
        self.board, self.slip, self.chance = board, slip, 1
        self.piles = Piles(board.rules, Weights(), Meter(Budget()))
        self.steps = Steps(self.piles, False, bool(avoid))
        self.here, self.there = Position(self.piles, board), Position(self.piles)
        self.there.avoid(avoid)

    def guess(self) -> Move | None:
        """The first move of a board that has no safe one, if any step is open."""
        step = self._choose(Store(self.piles.meter))
        return write_line(self.here, self.board, [step], False)[0] if step else None

    def wins(self) -> bool:
        """Play the board once more, and say whether that won."""
        passed, idle = Store(self.piles.meter), 0
        self.here = Position(self.piles, self.board)
        self.here.send_safe_cards()
        with self.piles.meter:
            while (out := self.here.cards_out()) and idle < PATIENCE:
                passed.add(self.here, 0, 0, 0)
                if not (step := self._choose(passed)):
                    break
                take_step(self.here, step)
                self.here.empty_cells()
                idle = idle + 1 if self.here.cards_out() >= out else 0
        return not self.here.cards_out()

    @cython.cfunc
    def _choose(self, passed: Store) -> Int:
        """The step that looks best of those to a new position, or 0."""
        best = least = 0
        for at in range(self.steps.find(self.here, self.piles.cells)):
            step = self.steps.found[at, 0]
            self.there.copy(self.here)
            take_step(self.there, step)
            if not self.there.avoids:
                self.there.empty_cells()
            self.chance = 214013 * self.chance + 2531011 & LOW_32
            score = score_position(self.there, self.piles, self.piles.weights)
            score += (self.chance >> 16) % self.slip
            score += (step >> LONG_SHOT) * self.piles.weights.long_shot
            is_better = not best or score < least
            if is_better and not self.there.trespassed and not passed.has(self.there):
                best, least = step, score
        return best
