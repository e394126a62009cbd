"""Questions for the solver: can this be won, with which moves, and where and why was it lost?"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import takewhile

import attrs

from ...engine import Board, InputError, Move, legal_moves, play, solver
from ...engine.arguments import explains_arguments
from ...engine.board import apply_moves, check_board, take_back, unordered
from ...engine.legality import check_move
from ...engine.moves import is_safe
from ...engine.places import HOME
from ...engine.solver import Solution, Verdict, Why
from .budgets import budget
from .time_limits import HINT_SECONDS, SOLVE_SECONDS, ShouldStop, deadline

_DETOUR_POSITIONS = 20_000
# Searches go in rounds, each with four times the positions, so no hard board takes all the time.
_FIRST_ROUND = 4000
# The share of an analysis's time that may go on judging the other moves at the losing one.
_INSTEAD_SHARE = 0.2


@attrs.frozen
class Hint:
    """A move to try, and the position's verdict.

    If `winnable`, the move starts a win of `moves_left` single moves. If `unknown`, it is a guess.
    There is no move when the game is won or cannot be.
    """

    verdict: Verdict
    move: Move | None = None
    moves_left: int | None = None


@attrs.frozen(kw_only=True)
class WhyMoveLost(Why):
    """Why the position after a `move` is lost.

    Of the other choices there, those `instead` are proven to keep the win, and those `as_bad`
    to lose it.
    """

    move: Move
    instead: tuple[Move, ...]
    as_bad: tuple[Move, ...] = ()

    @property
    def text(self) -> str:
        """The reason in words, beginning with the move."""
        return self.text_after(self.move)


@attrs.frozen
class Analysis:
    """Where a line was lost. Both numbers count moves from the start, and both are proven.

    `last_winnable` is None if no win was found, and `first_unwinnable` if no loss was proven.
    They differ by one when the losing move is known. `rescue` wins from `last_winnable`.
    `why` explains the position at `first_unwinnable`, if there was time to.
    """

    last_winnable: int | None
    first_unwinnable: int | None
    rescue: tuple[Move, ...] = ()
    why: Why | None = None

    @property
    def losing_move(self) -> int | None:
        """The number of the move that threw the win away, if it is known exactly."""
        if self.last_winnable is None or self.first_unwinnable != self.last_winnable + 1:
            return None
        return self.first_unwinnable


@explains_arguments
def solve(
    board: Board,
    seconds: float = SOLVE_SECONDS,
    *,
    positions: int | None = None,
    stop: ShouldStop | None = None,
) -> Solution:
    """Find a short win, in single moves, or prove that there is none and say why.

    The verdict is `unknown` if `seconds` pass, `positions` have been searched, memory runs short
    or `stop()` is true first. Unless time cuts it short, the same call gives the same answer.
    Raises `InputError` for a limit that is not above zero, or a board with the wrong cards.

    >>> str(solve(deal("doublet-cell", 2217)).verdict), str(solve(deal("doublet-cell", 1)).verdict)
    ('winnable', 'unwinnable')
    """
    if positions is not None and positions < 1:
        raise InputError(f"cannot search {positions} positions", "Give a number above zero.")
    over = deadline(seconds, stop)
    check_board(board)
    return solver.search(board, budget(positions, over), shorten=True, explain=True)


@explains_arguments
def hint(
    board: Board,
    seconds: float = HINT_SECONDS,
    *,
    played: Sequence[Move] = (),
    stop: ShouldStop | None = None,
) -> Hint:
    """A good move. Give the moves `played` to reach `board`, so that hints never go in circles."""
    over = deadline(seconds, stop)
    check_board(board)
    found, earlier = solver.search(board, budget(stop=over)), _earlier(board, played)
    if found.verdict is Verdict.UNKNOWN:
        return Hint(found.verdict, solver.guess(board, earlier, kernel=found.kernel))
    if not found.moves:
        return Hint(found.verdict)
    moves = _shortened(board, found.moves, over)
    if unordered(play(board, moves[0])) in map(unordered, earlier):
        detour = solver.search(board, budget(_DETOUR_POSITIONS, over), avoid=earlier)
        moves = _shortened(board, detour.moves, over, earlier) if detour.moves else moves
    return Hint(found.verdict, moves[0], len(moves))


def _shortened(
    board: Board, win: Sequence[Move], over: ShouldStop, avoid: Sequence[Board] = ()
) -> tuple[Move, ...]:
    return solver.find_par(board, win, budget(stop=over), avoid=avoid, prove=False).moves


def _earlier(board: Board, played: Sequence[Move]) -> list[Board]:
    """The boards that can come again: those since a card last went home for good."""
    boards, comes_back = [], board.rules.from_home
    for move in takewhile(lambda move: comes_back or move.target is not HOME, reversed(played)):
        boards.append(board := take_back(board, move))
    return boards


@explains_arguments
def can_be_won(
    board: Board, seconds: float = HINT_SECONDS, *, stop: ShouldStop | None = None
) -> Verdict:
    """Whether a board can be won: just the verdict, which gives no move away."""
    check_board(board)
    return solver.search(board, budget(stop=deadline(seconds, stop))).verdict


@explains_arguments
def move_verdicts(
    board: Board, seconds: float = HINT_SECONDS, *, stop: ShouldStop | None = None
) -> dict[Move, Verdict]:
    """For each legal move, whether the game can still be won after it. `seconds` is for them all.

    >>> board = read_game(bundled_games()["doublet-cell-loss"]).position(at=24).board
    >>> sorted(set(map(str, move_verdicts(board).values())))
    ['unwinnable', 'winnable']
    """
    over, here = deadline(seconds, stop), unordered(board)
    check_board(board)
    boards, keys = {here: board}, {}
    for move in legal_moves(board):
        after = apply_moves(board, (move,))
        keys[move] = here if _is_harmless(board, move, after) else unordered(after)
        boards.setdefault(keys[move], after)
    found: dict[Hashable, Verdict] = {}
    positions, spent_in_full = _FIRST_ROUND, True
    while spent_in_full and not over():
        spent_in_full = False
        for key in [key for key in boards if key not in found]:
            solution = solver.search(boards[key], budget(positions, over))
            if solution.verdict is Verdict.UNKNOWN:
                spent_in_full |= solution.positions == positions
            elif key == here and solution.verdict is Verdict.UNWINNABLE:
                return dict.fromkeys(keys, Verdict.UNWINNABLE)
            else:
                found[key] = solution.verdict
                if solution.verdict is Verdict.WINNABLE:
                    found[here] = Verdict.WINNABLE
        positions *= 4
    return {move: found.get(key, Verdict.UNKNOWN) for move, key in keys.items()}


def distinct(board: Board, moves: Iterable[Move]) -> tuple[Move, ...]:
    """Each choice once: a move to any empty cell or pile is given as one to the first."""
    first = {place: empty[0] for empty in (board.empty_cells, board.empty_piles) for place in empty}
    aimed = (attrs.evolve(move, target=first.get(move.target, move.target)) for move in moves)
    return tuple(dict.fromkeys(aimed))


def real_choices(board: Board, moves: Sequence[Move]) -> tuple[Move, ...]:
    """Those worth naming as an answer. A move from cell to cell changes nothing."""
    real = [move for move in moves if not (move.source.is_cell and move.target.is_cell)]
    return distinct(board, real or moves)


def why_lost(
    board: Board, seconds: float = SOLVE_SECONDS, *, stop: ShouldStop | None = None
) -> Why | Verdict:
    """Why a board cannot be won; or its verdict, if it is not proven lost."""
    found = solver.search(board, budget(stop=deadline(seconds, stop)), explain=True)
    return found.why or found.verdict


@explains_arguments
def analyze(
    start: Board,
    moves: Sequence[Move],
    seconds: float = SOLVE_SECONDS,
    *,
    stop: ShouldStop | None = None,
) -> Analysis:
    """Find the move of a line after which it could no longer be won, why, and a win before it.

    `seconds` is for the whole analysis. Raises `IllegalMoveError` if the line is not legal.

    >>> lost = read_game(bundled_games()["doublet-cell-loss"])
    >>> analyze(lost.start.board, lost.position().moves).losing_move
    25
    """
    over = deadline(seconds, stop)
    found = find_loss(start, moves, over)
    won, lost, rescue = found.last_winnable, found.first_unwinnable, found.rescue
    why = None if lost is None else why_lost(play(start, *moves[:lost]), seconds, stop=over)
    why = why if isinstance(why, Why) else None
    if won is not None:
        before = play(start, *moves[:won])
        rescue = _shortened(before, rescue, over)
        if why and found.losing_move:
            judged = move_verdicts(before, seconds * _INSTEAD_SHARE, stop=over)
            judged[rescue[0]] = Verdict.WINNABLE
            instead = tuple(move for move in judged if judged[move] is Verdict.WINNABLE)
            as_bad = tuple(move for move in judged if judged[move] is Verdict.UNWINNABLE)
            found_why = attrs.asdict(why, recurse=False)
            why = WhyMoveLost(**found_why, move=moves[won], instead=instead, as_bad=as_bad)
    return Analysis(won, lost, rescue, why)


def find_loss(start: Board, moves: Sequence[Move], over: ShouldStop) -> Analysis:
    """The quick part of an analysis: no `why`, and a `rescue` that may be long."""
    check_board(start)
    ends = _stretch_ends(start, moves)
    won, lost, win = _bisect(list(ends.values()), over)
    lasts = list(ends)
    firsts = [0, *(last + 1 for last in lasts[:-1]), None]
    return Analysis(lasts[won] if won >= 0 else None, firsts[lost], win)


def _is_harmless(before: Board, move: Move, after: Board) -> bool:
    """Whether a move cannot change the verdict: it is safe, or it can be played backwards."""
    if move.target is HOME and is_safe(before, move.cards[0]):
        return True
    return check_move(after, Move(move.target, move.source, move.cards)) is None


def _stretch_ends(board: Board, moves: Sequence[Move]) -> dict[int, Board]:
    """Cut a line at each move that might lose. Gives each stretch's last board, by move number."""
    ends = {0: board}
    for number, move in enumerate(moves, 1):
        before, board = board, play(board, move)
        if _is_harmless(before, move, board):
            del ends[number - 1]
        ends[number] = board
    return ends


def _bisect(boards: Sequence[Board], over: ShouldStop) -> tuple[int, int, tuple[Move, ...]]:
    """The last board proven winnable, the first proven lost, and a win from the former.

    An index outside `boards` means none. A board that is too hard for a round is passed over.
    """
    won, lost, win = -1, len(boards), tuple[Move, ...]()
    positions, spent_in_full = _FIRST_ROUND, True
    while lost - won > 1 and spent_in_full:
        undecided: dict[int, int] = {}
        while (index := _next_to_try(won, lost, len(boards) - 1, undecided)) is not None:
            found = solver.search(boards[index], budget(positions, over))
            if found.verdict is Verdict.WINNABLE:
                won, win = index, found.moves
            elif found.verdict is Verdict.UNWINNABLE:
                lost = index
            else:
                undecided[index] = found.positions
            if over():
                return won, lost, win
        # A search that ended early ran out of memory, and a larger budget would not help it.
        spent_in_full = positions in undecided.values()
        positions *= 4
    return won, lost, win


def _next_to_try(won: int, lost: int, tip: int, undecided: Iterable[int]) -> int | None:
    """The last board first; then halfway from either bound to the nearest undecided board."""
    inside = sorted(index for index in undecided if won < index < lost)
    if won < tip < lost and tip not in inside:
        return tip
    edges = [won, *inside, lost]
    for low, high in (edges[:2], edges[-2:]):
        if high - low > 1:
            return (low + high) // 2
    return None
