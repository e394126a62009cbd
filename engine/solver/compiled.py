"""Boards into the compiled search, and its moves out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import NamedTuple

from ..board import AnyBoard, Board, Move, ScratchBoard
from ..cards import DECK, KING, Card
from ..errors import InputError
from ..places import CELLS, HOME, PILES
from ..rules import Build, EmptyPile, Rules, Runs
from .budget import Budget, OutOfBudgetError
from .scoring import Guide, Scoring, family
from .tuned import FINDING, SHORTENING

try:
    from . import _kernel
except ImportError:
    IS_BUILT = False
else:
    IS_BUILT = True

_CODES: dict[Card | None, int] = {None: 0} | {card: card.suit << 4 | card.rank for card in DECK}
_CARDS = {_CODES[card]: card for card in DECK}
_PLACES = (*PILES, *CELLS, HOME)
_WINNABLE, _UNKNOWN = 1, 2
_MOVE_END = b"\xff"
_MOST = 2**62
_DEAREST = 20_000  # the kernel takes no greater number, and looks for no win near so long
_DEALS_A_SCAN = 50_000  # a hundredth of a second or so, which Ctrl-C has to wait for


class Answer(NamedTuple):
    """A win; or if a loss is explained, the furthest line and how high each foundation gets."""

    wins: bool
    line: bytes  # for `read_line`
    heights: bytes


def find_line(
    board: Board,
    budget: Budget,
    avoid: Iterable[Board] = (),
    explain: bool = False,
    weights: Scoring | None = None,
) -> Answer:
    """Search to a verdict. Raises `OutOfBudgetError`."""
    with _refusals():
        verdict, positions, line, heights = _kernel.search(
            _pack_rules(board.rules),
            _pack(board),
            tuple(map(_pack, avoid)),
            weights or FINDING[family(board.rules)],
            explain,
            _positions_left(budget),
            min(budget.memory, _MOST),
            budget.stop,
        )
    return Answer(_settle_up(budget, verdict, positions), line, heights)


def shorten(
    board: Board,
    win: Sequence[Move],
    budget: Budget,
    avoid: Iterable[Board] = (),
    prove: bool = True,
    weights: tuple[Scoring, Guide] | None = None,
) -> tuple[list[Move], int]:
    """A win that is no longer than this one of single moves, and a length that none is under.

    Unless it is to `prove` that bound, every position is spent on the win.
    """
    rules, scratch = board.rules, ScratchBoard(board)
    # The kernel leaves out of its costs the one move home that each card makes in any win.
    boards, costs = [_pack(board)], [0]
    for move in win:
        scratch.apply((move,))
        boards.append(_pack(scratch))
        costs.append(min(costs[-1] + (move.target is not HOME) + (move.source is HOME), _DEAREST))
    scoring, guide = weights or SHORTENING[family(rules)]
    with _refusals():
        positions, start, line, at_least = _kernel.shorten(
            _pack_rules(rules),
            tuple(boards),
            tuple(costs),
            tuple(map(_pack, avoid)),
            scoring,
            guide,
            prove,
            _positions_left(budget),
            min(budget.memory, _MOST),
            budget.stop,
        )
    budget.spent += positions
    return [*win[:start], *read_line(line)], len(DECK) * rules.decks - board.cards_home + at_least


def read_line(line: bytes) -> list[Move]:
    """The kernel's win as moves, which have yet to be judged."""
    return list(map(_read_move, line.split(_MOVE_END)[:-1]))


def order_home(board: Board, budget: Budget) -> list[Card] | None:
    """As `python.digging.order_home`."""
    verdict, positions, order = _kernel.dig(
        _pack_rules(board.rules), _pack(board), _positions_left(budget), budget.stop
    )
    return [_CARDS[code] for code in order] if _settle_up(budget, verdict, positions) else None


def scan(rules: Rules, first: int, last: int) -> Iterator[int]:
    """The deals of a range for which `python.digging.can_win_deal` is true."""
    while first <= last:
        end = min(first + _DEALS_A_SCAN, last + 1)
        first = _kernel.scan(_pack_rules(rules), first, end)
        if first < end:
            yield first
            first += 1


def _positions_left(budget: Budget) -> int:
    return _MOST if budget.limit is None else min(budget.limit - budget.spent, _MOST)


def _settle_up(budget: Budget, verdict: int, positions: int) -> bool:
    budget.spent += positions
    if verdict == _UNKNOWN:
        raise OutOfBudgetError
    return verdict == _WINNABLE


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(f"cannot search: {error}") from error


# Making a move costs more than finding it, and the same ones come up again and again.
@lru_cache(maxsize=2**15)
def _read_move(packed: bytes) -> Move:
    return Move(_PLACES[packed[0]], _PLACES[packed[1]], tuple(_CARDS[code] for code in packed[2:]))


@cache
def _pack_rules(rules: Rules) -> tuple[int, int, int, int, int, bool, bool]:
    build, takes = list(Build).index(rules.build), list(EmptyPile).index(rules.empty_pile)
    free_runs = rules.runs is Runs.FREE
    return rules.decks, rules.piles, rules.cells, build, takes, rules.from_home, free_runs


def _pack(board: AnyBoard) -> bytes:
    code = _CODES.__getitem__
    home = [height for heights in board.foundations for height in (KING, *heights)[-2:]]
    piles = b"\0".join([bytes(map(code, pile)) for pile in board.piles])
    return bytes((*home, *map(code, board.cells))) + piles
