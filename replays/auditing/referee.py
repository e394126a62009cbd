"""Playing a record's moves through the rules, whatever format they were written in."""

from collections.abc import Callable, Iterable

import attrs

from ...engine import Board, Move, Place, Refusal, Status, decide, legality, status
from ...engine.board import ScratchBoard
from ...engine.errors import AmbiguousMoveError, UnreadableMoveError
from ...engine.notation import ByCard, ByPlace, Request, parse_move
from ...engine.wording import plural
from ..games.findings import Check, Fault


@attrs.frozen
class Automatic:
    """A move that the record leaves out, because its program made it unasked."""

    request: ByPlace


# A `Fault` stands for a move that could not be read, or that the record itself shows to be wrong.
Playable = str | Request | Move | Automatic | Fault


class Referee:
    """Plays one line from a board. `locate` gives a written move's line and column."""

    def __init__(
        self, board: Board, locate: Callable[[int], tuple[int | None, int | None]]
    ) -> None:
        self.board, self._locate = board, locate
        # The board during `play`, which is quicker to change than `board`.
        self.scratch = ScratchBoard(board)
        self.moves: list[Move] = []
        self.automatic: set[int] = set()

    @property
    def written(self) -> int:
        """How many of the moves played are spelt out in the record."""
        return len(self.moves) - len(self.automatic)

    def play(self, moves: Iterable[Playable]) -> Fault | None:
        """Play the moves, up to the first that cannot be played, and say what is wrong with it."""
        try:
            fault = self._play(moves)
        except UnreadableMoveError as error:
            fault = Fault(Check.UNREADABLE_MOVE, error.message, hint=error.hint)
        except AmbiguousMoveError as error:
            fault = Fault(Check.AMBIGUOUS_MOVE, error.message, hint=error.hint)
        self.board = self.scratch.freeze()
        if not fault or fault.line:
            return fault
        number = fault.move or self.written + 1
        lineno, column = self._locate(number - 1)
        return attrs.evolve(fault, move=number, line=lineno, column=column, board=self.board)

    def _play(self, moves: Iterable[Playable]) -> Fault | None:
        scratch, record, apply = self.scratch, self.moves.append, self.scratch.apply
        for written in moves:
            request = parse_move(written) if isinstance(written, str) else written
            if isinstance(request, Automatic):
                self.automatic.add(len(self.moves))
                request = request.request
            if isinstance(request, ByPlace):
                move = legality.judge(scratch, request.source, request.target, request.count)
            elif isinstance(request, Fault):
                return request
            else:
                move = decide(scratch.freeze(), request)
            if isinstance(move, Refusal):
                return refused(scratch.freeze(), request, move)
            record(move)
            apply((move,))
        return None

    def check_result(self, claimed: Status, lineno: int) -> Fault | None:
        actual = status(self.board)
        if claimed is actual:
            return None
        state = "still being played" if actual is Status.PLAYING else actual
        moves = plural(self.written, "move")
        message = f"the record says {claimed}, but after {moves} the game is {state}"
        return Fault(Check.FALSE_RESULT, message, line=lineno, board=self.board)


def refused(board: Board, request: Request | Move, refusal: Refusal) -> Fault:
    """The rules' refusal as a fault, which marks the cards at issue."""
    marked: tuple[tuple[Place, int], ...]
    if isinstance(request, ByCard):
        piles = ((place, board.cards_at(place)[::-1]) for place in board.places)
        card = request.card
        marked = tuple((place, cards.index(card) + 1) for place, cards in piles if card in cards)
    else:
        marked = ((request.source, request.count or 1), (request.target, 1))
    return Fault(refusal.rule, refusal.message, marked=marked)
