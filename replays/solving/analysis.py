"""Questions for the solver: can this be won, what is a good move, and where was it lost?"""

from collections.abc import Sequence
from itertools import takewhile

import attrs

from ...engine import Board, InputError, Move, play, solver
from ...engine.board import check_board, take_back, unordered
from ...engine.legality import check_move
from ...engine.moves import is_safe
from ...engine.places import HOME
from ...engine.solver import Solution, Verdict
from .budgets import budget
from .time_limits import HINT_SECONDS, SOLVE_SECONDS, ShouldStop, deadline

_DETOUR_POSITIONS = 20_000


@attrs.frozen
class Hint:
    """A move to try, and the position's verdict.

    If `winnable`, the move starts a win of `moves_left` moves. If `unknown`, it is a guess.
    There is no move when the game is won or cannot be.
    """

    verdict: Verdict
    move: Move | None = None
    moves_left: int | None = None


@attrs.frozen
class Analysis:
    """Where a line was lost. Both numbers count moves from the start, and both are proven.

    `last_winnable` is None if no win was found, and `first_unwinnable` if no loss was proven.
    They differ by one when the losing move is known. `rescue` wins from `last_winnable`.
    """

    last_winnable: int | None
    first_unwinnable: int | None
    rescue: tuple[Move, ...] = ()

    @property
    def losing_move(self) -> int | None:
        """The number of the move that threw the win away, if it is known exactly."""
        if self.last_winnable is None or self.first_unwinnable != self.last_winnable + 1:
            return None
        return self.first_unwinnable


def solve(
    board: Board,
    seconds: float = SOLVE_SECONDS,
    *,
    positions: int | None = None,
    stop: ShouldStop | None = None,
) -> Solution:
    """Find a short win, or prove that there is none.

    The verdict is `unknown` if `seconds` pass, `positions` have been searched, memory runs short
    or `stop()` is true first. Unless time cuts it short, the same call gives the same answer.

    >>> str(solve(deal("doublet-cell", 2217)).verdict), str(solve(deal("doublet-cell", 1)).verdict)
    ('winnable', 'unwinnable')
    """
    if positions is not None and positions < 1:
        raise InputError(f"cannot search {positions} positions", "Give a number above zero.")
    over = deadline(seconds, stop)
    check_board(board)
    return solver.search(board, budget(positions, over), shorten=True)


def hint(
    board: Board,
    seconds: float = HINT_SECONDS,
    *,
    played: Sequence[Move] = (),
    stop: ShouldStop | None = None,
) -> Hint:
    """A good move. Give the moves `played` to reach `board`, so that hints never go in circles."""
    over = deadline(seconds, stop)
    found, earlier = solve(board, seconds, stop=stop), _earlier(board, played)
    if found.verdict is Verdict.UNKNOWN:
        return Hint(found.verdict, solver.guess(board, earlier))
    if not found.moves:
        return Hint(found.verdict)
    moves = found.moves
    if unordered(play(board, moves[0])) in map(unordered, earlier):
        detour = solver.search(board, budget(_DETOUR_POSITIONS, over), shorten=True, avoid=earlier)
        moves = detour.moves or moves
    return Hint(found.verdict, moves[0], len(moves))


def _earlier(board: Board, played: Sequence[Move]) -> list[Board]:
    """The boards that can come again: those since a card last went home for good."""
    boards, comes_back = [], board.rules.from_home
    for move in takewhile(lambda move: comes_back or move.target is not HOME, reversed(played)):
        boards.append(board := take_back(board, move))
    return boards


def analyze(
    start: Board,
    moves: Sequence[Move],
    seconds: float = SOLVE_SECONDS,
    *,
    stop: ShouldStop | None = None,
) -> Analysis:
    """Find the move of a line after which it could no longer be won, and a win from before it.

    `seconds` is for the whole analysis. Raises `IllegalMoveError` if the line is not legal.

    >>> lost = read_game(bundled_games()["doublet-cell-loss"])
    >>> analyze(lost.start.board, lost.position().moves).losing_move
    25
    """
    over = deadline(seconds, stop)
    check_board(start)
    stretches = _stretches(start, moves)
    bounds = _Bounds([stretch.board for stretch in stretches], over)
    bounds.narrow()
    lost = stretches[bounds.lost].first if bounds.lost < len(stretches) else None
    if bounds.won < 0:
        return Analysis(None, lost)
    last = stretches[bounds.won]
    shorter = solver.search(last.board, budget(stop=over), shorten=True)
    return Analysis(last.last, lost, shorter.moves or bounds.win)


@attrs.define
class _Stretch:
    """Positions `first` to `last` of a line, which share one verdict; `board` is the last."""

    first: int
    last: int
    board: Board


def is_harmless(before: Board, move: Move, after: Board) -> bool:
    """Whether a move cannot change the verdict: it is safe, or it can be played backwards."""
    if move.target is HOME and is_safe(before, move.cards[0]):
        return True
    return check_move(after, Move(move.target, move.source, move.cards)) is None


def _stretches(board: Board, moves: Sequence[Move]) -> list[_Stretch]:
    """Cut a line at each move that might lose."""
    stretches = [_Stretch(0, 0, board)]
    for number, move in enumerate(moves, 1):
        before, board = board, play(board, move)
        first = stretches.pop().first if is_harmless(before, move, board) else number
        stretches.append(_Stretch(first, number, board))
    return stretches


class _Bounds:
    """Boards up to `won` are proven winnable, and those from `lost` on unwinnable."""

    def __init__(self, boards: Sequence[Board], over: ShouldStop) -> None:
        self.boards, self.over = boards, over
        self.won, self.lost = -1, len(boards)
        self.win: tuple[Move, ...] = ()

    def narrow(self) -> None:
        """Bisect with ever larger budgets, so that one hard board cannot take all the time."""
        positions, spent_in_full = 4000, True
        while self.lost - self.won > 1 and spent_in_full:
            undecided: dict[int, int] = {}
            while (index := self._next(sorted(undecided))) is not None:
                found = solver.search(self.boards[index], budget(positions, self.over))
                if found.verdict is Verdict.WINNABLE:
                    self.won, self.win = index, found.moves
                elif found.verdict is Verdict.UNWINNABLE:
                    self.lost = index
                else:
                    undecided[index] = found.positions
                if self.over():
                    return
            # A search that ended early ran out of memory, and a larger budget would not help it.
            spent_in_full = positions in undecided.values()
            positions *= 4

    def _next(self, undecided: list[int]) -> int | None:
        """The board to try: the tip first, then the middle of what lies outside the undecided."""
        inside = [index for index in undecided if self.won < index < self.lost]
        tip = len(self.boards) - 1
        if self.won < tip < self.lost and tip not in inside:
            return tip
        edges = [self.won, *inside, self.lost]
        for low, high in (edges[:2], edges[-2:]):
            if high - low > 1:
                return (low + high) // 2
        return None
